/* From the lane plan to the wave's real control flow. */
#ifndef CGEN_RECONVERGE_RECONVERGE_H
#define CGEN_RECONVERGE_RECONVERGE_H

#include "00-support/compilation.h"

/* Adds the blocks, wave edges and mask operations that 09-machine/machine.h promises. */
void reconverge(Compilation *compilation);
/* Once registers are assigned: removes the blocks that stayed empty, and writes the jumps. */
void lay_out_blocks(Compilation *compilation);

#endif
