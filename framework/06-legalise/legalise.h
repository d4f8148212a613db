#ifndef CGEN_LEGALISE_LEGALISE_H
#define CGEN_LEGALISE_LEGALISE_H

#include "00-support/compilation.h"

/* Rewrites the current function with the types and operations that the family declares legal
 * (cgen/lowering.h). Leaves dead and repeated values for the optimiser. */
void legalise_function(Compilation *compilation);

#endif
