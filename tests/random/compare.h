/* Judges a batch of programs: cgen's code must write what the reference does. */
#ifndef RANDOM_COMPARE_H
#define RANDOM_COMPARE_H

#include "generate/program.h"

/* It lies in memory that all processes share. */
typedef struct Tally {
    _Atomic uint64_t passed;
    _Atomic uint64_t llc_agreed, llc_differed; /* with the host */
    _Atomic uint64_t instructions, traits[TRAIT_COUNT];
} Tally;

typedef struct Trial {
    Tally *tally;
    const char *command; /* that repeats a seed, if the seed is added */
    const char *passes;  /* of opt, for the IR that cgen gets; or NULL */
    GBytes *code;        /* to run in place of cgen's, or NULL */
} Trial;

/* Prints each failure. A crash or a hang is one too. If llc's code is to run as well, all programs
 * are for one chip. */
void judge_batch(const Trial *, const Program *programs, int count, bool asks_llc);

#endif
