#include "09-machine/machine.h"

#include "01-target/target.h"

MachineFunction *machine_new(Compilation *compilation) {
    MachineFunction *machine = NEW(&compilation->function_arena, MachineFunction);
    machine->compilation = compilation;
    machine->arena = &compilation->function_arena;
    machine_new_units(machine, 0, 1);
    return machine;
}

/* Fills in operands of its own, with the flags that the description gives them. Returns how many
 * are results. */
static uint32_t copy_operands(MachineFunction *machine, const MachineInstruction *instruction,
                              Operand *operands) {
    const Operand *given = instruction->operands;
    const CgenOperandInfo *infos = NULL;
    uint32_t described = 0, results = 0, count = instruction->operand_count;
    if (!is_pseudo(instruction)) {
        const Target *target = machine->compilation->target;
        infos = operation_operands(target, instruction->operation);
        described = target_operation(target, instruction->operation)->operand_count;
        if (described > count)
            fail(machine->compilation, machine->location, "'%s' was given %u of its %u operands",
                 operation_name(target, instruction->operation), count, described);
    }
    for (uint32_t index = 0; index < count; index++) {
        uint8_t flags = given[index].flags | (index < described ? infos[index].flags : 0);
        operands[index] = given[index];
        operands[index].flags = flags;
        results += flags & CGEN_OPERAND_DEFINE;
    }
    return results;
}

MachineInstruction *machine_emit(MachineFunction *machine, const MachineInstruction *instruction) {
    uint32_t count = instruction->operand_count,
             flags = instruction->flags & ~INSTRUCTION_LONE_RESULT;
    Operand *operands = NEW_UNSET(machine->arena, Operand, count);
    uint32_t results = copy_operands(machine, instruction, operands);
    if (count && results == (operands[0].flags & CGEN_OPERAND_DEFINE))
        flags |= INSTRUCTION_LONE_RESULT;
    if (instruction->operation == CGEN_PSEUDO_COPY || instruction->operation == CGEN_PSEUDO_PHI)
        operands[0].flags |= CGEN_OPERAND_DEFINE;
    machine_add(machine, instruction->operation, flags, operands, count);
    MachineInstruction *copy = &LAST(*machine->output);
    copy->form = instruction->form;
    if (instruction->location)
        copy->location = instruction->location;
    if (instruction->origin)
        copy->origin = instruction->origin;
    return copy;
}

static uint32_t serve_new_units(CgenContext *context, uint32_t bank, uint32_t count) {
    return machine_new_units(compilation_of(context)->machine, bank, count);
}

static uint32_t serve_bank_of(CgenContext *context, uint32_t unit) {
    return compilation_of(context)->machine->unit_banks.items[unit];
}

static void serve_emit(CgenContext *context, const CgenInstruction *instruction) {
    machine_emit(compilation_of(context)->machine, instruction);
}

const CgenMachineServices machine_services = {
    .size = sizeof machine_services,
    .new_units = serve_new_units,
    .bank_of = serve_bank_of,
    .emit = serve_emit,
};
