/* The branches and lane-mask operations that the framework writes by itself. */
#ifndef CGEN_MACHINE_CONTROL_H
#define CGEN_MACHINE_CONTROL_H

#include "09-machine/machine.h"

#include <cgen/selection.h>

/* CGEN_NOT_FOUND if the target has none. */
int32_t control_operation(const MachineFunction *machine, CgenControl control);
MachineInstruction *emit_control(MachineFunction *machine, CgenControl control, Operand *operands,
                                 uint32_t count);

#define EMIT_CONTROL(machine, control, ...)                  \
    emit_control(machine, control, (Operand[]){__VA_ARGS__}, \
                 sizeof((Operand[]){__VA_ARGS__}) / sizeof(Operand))

Operand new_mask(MachineFunction *machine);
Operand active_lanes(const MachineFunction *machine);

static inline Operand block_operand(uint32_t block) {
    return (Operand){.kind = CGEN_OPERAND_BLOCK, .id = block};
}

/* The operand that names a branch's target, or NULL if the instruction is no branch. */
static inline Operand *branch_target(const MachineInstruction *instruction) {
    for (uint32_t index = 0; index < instruction->operand_count; index++)
        if (instruction->operands[index].kind == CGEN_OPERAND_BLOCK)
            return &instruction->operands[index];
    return NULL;
}

#endif
