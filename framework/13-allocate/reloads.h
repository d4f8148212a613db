#ifndef CGEN_ALLOCATE_RELOADS_H
#define CGEN_ALLOCATE_RELOADS_H

#include "09-machine/machine.h"

/* Moves the reloads of per-lane values up within their blocks. Registers must be assigned. */
void lift_reloads(MachineFunction *machine);

#endif
