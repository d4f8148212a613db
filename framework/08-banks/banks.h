/* Where each value lives. Uniform is not the same as scalar: a value is scalar only if the scalar
 * unit can compute it from scalar operands. A scalar boolean is a mask of all lanes or none. */
#ifndef CGEN_BANKS_BANKS_H
#define CGEN_BANKS_BANKS_H

#include "00-support/compilation.h"

/* Sets each node's `bank`. */
void choose_banks(Compilation *compilation);

#endif
