#include "09-machine/machine.h"

#include "01-target/target.h"

MachineFunction *machine_new(Compilation *compilation) {
    MachineFunction *machine = NEW(&compilation->function_arena, MachineFunction);
    machine->compilation = compilation;
    machine->arena = &compilation->function_arena;
    machine_new_units(machine, 0, 1);
    return machine;
}

Unit machine_new_units(MachineFunction *machine, uint32_t bank, uint32_t count) {
    Unit first = machine->unit_banks.count;
    RESERVE(machine->arena, machine->unit_banks, first + count);
    for (uint32_t index = 0; index < count; index++)
        machine->unit_banks.items[first + index] = (uint8_t)bank;
    machine->unit_banks.count += count;
    return first;
}

MachineInstruction *machine_emit(MachineFunction *machine, const MachineInstruction *instruction) {
    MachineInstruction copy = *instruction;
    copy.operands = NEW_UNSET(machine->arena, Operand, copy.operand_count);
    for (uint32_t index = 0; index < copy.operand_count; index++)
        copy.operands[index] = instruction->operands[index];
    if (!is_pseudo(&copy)) {
        const Target *target = machine->compilation->target;
        const CgenOperandInfo *infos = operation_operands(target, copy.operation);
        uint32_t count = target_operation(target, copy.operation)->operand_count;
        if (count > copy.operand_count)
            fail(machine->compilation, machine->location, "'%s' was given %u of its %u operands",
                 operation_name(target, copy.operation), copy.operand_count, count);
        for (uint32_t index = 0; index < count; index++)
            copy.operands[index].flags |= infos[index].flags;
    } else if (copy.operation == CGEN_PSEUDO_COPY || copy.operation == CGEN_PSEUDO_PHI) {
        copy.operands[0].flags |= CGEN_OPERAND_DEFINE;
    }
    copy.location = copy.location ? copy.location : machine->location;
    copy.origin = copy.origin ? copy.origin : machine->origin;
    PUSH(machine->arena, *machine->output, copy);
    return &LAST(*machine->output);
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
