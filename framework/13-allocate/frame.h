/* Prologues and epilogues, which depend on the registers that a function was assigned. */
#ifndef CGEN_ALLOCATE_FRAME_H
#define CGEN_ALLOCATE_FRAME_H

#include "01-target/target.h"
#include "09-machine/machine.h"

#include <cgen/program.h>

/* Gathers the registers that instructions name and write. */
typedef struct RegisterTally {
    const Target *target;
    int32_t overreaching; /* the trait of operations that read past their first source, if any do */
    CgenRegisterUse use;
} RegisterTally;

RegisterTally begin_tally(const Target *target);
void tally_registers(RegisterTally *tally, const MachineInstruction *instruction);

void build_frame(Compilation *compilation);

#endif
