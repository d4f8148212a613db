/* From units in SSA form to registers, in the order of these passes. */
#ifndef CGEN_ALLOCATE_ALLOCATE_H
#define CGEN_ALLOCATE_ALLOCATE_H

#include "00-support/compilation.h"

/* Removes the copies that a change of names makes needless, splits the other copies and the phis
 * into single units, and measures the demand for registers. */
void coalesce(Compilation *compilation);
/* Keeps values in slots wherever more are alive than there are registers. */
void spill(Compilation *compilation);
/* Fixes every virtual operand to registers, and adds the moves that this takes. */
void assign_registers(Compilation *compilation);
/* Leaves nothing but registers and the description's operations. */
void expand(Compilation *compilation);

#endif
