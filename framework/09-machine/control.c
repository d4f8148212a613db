#include "09-machine/control.h"

#include "01-target/target.h"

int32_t control_operation(const MachineFunction *machine, CgenControl control) {
    Compilation *compilation = machine->compilation;
    return compilation->family->selection->control(&compilation->context, control);
}

MachineInstruction *emit_control(MachineFunction *machine, CgenControl control, Operand *operands,
                                 uint32_t count) {
    int32_t operation = control_operation(machine, control);
    if (operation == CGEN_NOT_FOUND)
        fail(machine->compilation, machine->location,
             "the plugin has no instruction for CgenControl number %d", control);
    return machine_emit(machine, &(MachineInstruction){.operation = (uint16_t)operation,
                                                       .operands = operands,
                                                       .operand_count = (uint16_t)count});
}

Operand new_mask(MachineFunction *machine) {
    const Target *target = machine->compilation->target;
    return virtual_operand(machine_new_units(machine, target->mask_bank, target->mask_size),
                           target->mask_size);
}

Operand active_lanes(const MachineFunction *machine) {
    const Compilation *compilation = machine->compilation;
    return register_operand(compilation->family->selection->active_lanes,
                            compilation->target->mask_size);
}
