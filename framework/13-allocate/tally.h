/* Gathers the registers that instructions name and write. */
#ifndef CGEN_ALLOCATE_TALLY_H
#define CGEN_ALLOCATE_TALLY_H

#include "09-machine/demand.h"

#include <cgen/program.h>

typedef struct Tally {
    const Target *target;
    int32_t overreaching; /* the trait of operations that read past their first source, if any do */
    CgenRegisterUse use;
    bool seen[2][REGISTER_LIMIT]; /* the lone registers that are read and written, which `use` has
                                     yet to get */
} Tally;

void begin_tally(Tally *tally, const Target *target);
CgenRegisterUse finish_tally(Tally *tally);

void tally_operand(Tally *tally, const MachineInstruction *instruction, const Operand *operand);
void tally_overreach(Tally *tally, const MachineInstruction *instruction);

static inline void tally_registers(Tally *tally, const MachineInstruction *instruction) {
    FOR_EACH_OPERAND(instruction, operand) {
        if (operand->kind != CGEN_OPERAND_REGISTER)
            continue;
        if (operand->size == 1 && !(operand->flags & CGEN_OPERAND_CLOBBER))
            tally->seen[operand->flags & CGEN_OPERAND_DEFINE][operand->id] = true;
        else
            tally_operand(tally, instruction, operand);
    }
    if (tally->overreaching != CGEN_NOT_FOUND)
        tally_overreach(tally, instruction);
}

#endif
