#include "09-machine/machine.h"

#include "01-target/target.h"

MachineFunction *machine_new(Compilation *compilation) {
    MachineFunction *machine = NEW(&compilation->function_arena, MachineFunction);
    machine->compilation = compilation;
    machine->arena = &compilation->function_arena;
    machine_new_units(machine, 0, 1);
    return machine;
}

/* Gives the instruction operands of its own, with the flags that the description gives them. */
static void copy_operands(MachineFunction *machine, MachineInstruction *instruction) {
    const Operand *given = instruction->operands;
    Operand *operands = NEW_UNSET(machine->arena, Operand, instruction->operand_count);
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
    for (uint32_t index = 0; index < described; index++) {
        operands[index] = given[index];
        results += (operands[index].flags |= infos[index].flags) & CGEN_OPERAND_DEFINE;
    }
    for (uint32_t index = described; index < count; index++) {
        operands[index] = given[index];
        results += given[index].flags & CGEN_OPERAND_DEFINE;
    }
    bool has_lone_result = count && results == (operands[0].flags & CGEN_OPERAND_DEFINE);
    if (instruction->operation == CGEN_PSEUDO_COPY || instruction->operation == CGEN_PSEUDO_PHI)
        operands[0].flags |= CGEN_OPERAND_DEFINE;
    instruction->operands = operands;
    instruction->flags &= ~INSTRUCTION_LONE_RESULT;
    if (has_lone_result)
        instruction->flags |= INSTRUCTION_LONE_RESULT;
}

MachineInstruction *machine_emit(MachineFunction *machine, const MachineInstruction *instruction) {
    PUSH(machine->arena, *machine->output, *instruction);
    MachineInstruction *copy = &LAST(*machine->output);
    copy->location = copy->location ? copy->location : machine->location;
    copy->origin = copy->origin ? copy->origin : machine->origin;
    copy_operands(machine, copy);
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
