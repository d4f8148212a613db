/* Compiles the inputs of one call with one session, and writes their outputs and messages. */
#ifndef CGEN_TOOLS_BATCH_H
#define CGEN_TOOLS_BATCH_H

#include <cgen.h>

typedef struct Task {
    CgenSource source;
    char *output; /* its path; NULL to write none */
    CgenResult *result;
} Task;

/* Returns whether all succeeded. `options.threads` is for all tasks together. */
bool run_batch(CgenSession *session, CgenOptions options, Task *tasks, uint32_t count);

#endif
