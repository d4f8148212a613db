/* Device libraries keep variants of a function for several processors, each marked with the
 * features that it needs, and choose between them by tests that may survive until run time. */
#ifndef CGEN_READ_INCOMPATIBLE_H
#define CGEN_READ_INCOMPATIBLE_H

#include "00-support/compilation.h"

/* Gives a body that only traps, with a warning, to each internal function that uses the target's
 * intrinsics and declares that it needs instructions which the processor never has. */
void trap_in_incompatible_functions(Compilation *compilation);

#endif
