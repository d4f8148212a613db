/* Prologues and epilogues, which depend on the registers that a function was assigned. */
#ifndef CGEN_ALLOCATE_FRAME_H
#define CGEN_ALLOCATE_FRAME_H

#include "09-machine/machine.h"

#include <cgen/program.h>

CgenRegisterUse find_register_use(const MachineFunction *machine);
void build_frame(Compilation *compilation);

#endif
