/* What the parts that work on several threads have in common. */
#ifndef CGEN_SUPPORT_PARALLEL_H
#define CGEN_SUPPORT_PARALLEL_H

#include "00-support/compilation.h"

enum { MOST_THREADS = 256 };

/* Makes `branch` a compilation with the input and the output of `main`, and with arenas,
 * diagnostics and a place to fail of its own. What it allocates lasts as long as `main`. */
void compilation_branch(Compilation *branch, const Compilation *main);

/* Returns when all have returned. The caller's thread is one of them, so the work gets done even if
 * the system grants no other. */
void run_on_threads(uint32_t thread_count, void *(*work)(void *), void *data);

#endif
