/* Instruction selection. */
#ifndef CGEN_SELECT_SELECT_H
#define CGEN_SELECT_SELECT_H

#include "00-support/compilation.h"

#include <cgen/selection.h>

/* Makes the compilation's machine function, with one block for each position of the lane plan.
 * A phi's sources are in the order of the plan's predecessors. A block with a uniform branch ends
 * in a conditional branch, to its first successor. One with a divergent branch ends in a MARK of
 * the mask of the lanes that go there, which is negated if they are those outside it. */
void select_instructions(Compilation *compilation);

extern const CgenSelectionServices selection_services;

#endif
