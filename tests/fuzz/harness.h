/* What the fuzzers share. Each defines `try_input`, and is linked with libFuzzer. */
#ifndef CGEN_FUZZ_HARNESS_H
#define CGEN_FUZZ_HARNESS_H

#include "judge.h"

void try_input(CgenSession *session, CgenSource input);

/* Takes the input's last byte off, and lets it choose the processor, the level and the output. */
CgenOptions take_options(CgenSource *input);

#endif
