#include "13-allocate/frame.h"

#include "01-target/target.h"
#include "03-ir/function.h"
#include "09-machine/demand.h"

#include <cgen/memory.h>

static void add_operands(const Target *target, const MachineInstruction *instruction,
                         CgenRegisterUse *use) {
    FOR_EACH_OPERAND(instruction, operand) {
        if (is_lone(operand, CGEN_OPERAND_REGISTER, 0)) {
            set_add(&use->named, operand->id);
            continue;
        }
        if (operand->kind != CGEN_OPERAND_REGISTER)
            continue;
        if (operand->flags & (CGEN_OPERAND_DEFINE | CGEN_OPERAND_CLOBBER))
            cgen_set_add(&use->written, operand->id, operand->size);
        if (!(operand->flags & CGEN_OPERAND_CLOBBER) || is_pseudo(instruction) ||
            !operation_has_trait(target, instruction->operation, CGEN_TRAIT_CALL))
            cgen_set_add(&use->named, operand->id, operand->size);
    }
}

/* The trait of operations that need the register after their first source to exist, on processors
 * where the parameter of the same name is set; else CGEN_NOT_FOUND. */
static int32_t overreaching_trait(const Target *target) {
    int32_t parameter = target_find(target, CGEN_NAME_PARAMETER, "reads_past_source");
    return parameter != CGEN_NOT_FOUND && target_parameter(target, (uint32_t)parameter)
               ? target_find(target, CGEN_NAME_TRAIT, "reads_past_source")
               : CGEN_NOT_FOUND;
}

static void add_overreach(const Target *target, uint32_t trait,
                          const MachineInstruction *instruction, CgenRegisterUse *use) {
    if (is_pseudo(instruction) || !operation_has_trait(target, instruction->operation, trait))
        return;
    Operand source =
        instruction->operands[target_operation(target, instruction->operation)->result_count];
    CgenBank bank = target->banks[target->vector_bank];
    if (source.kind == CGEN_OPERAND_REGISTER && source.id - bank.first + 1 < bank.count &&
        source.id >= bank.first)
        cgen_set_add(&use->named, source.id + 1, 1);
}

RegisterTally begin_tally(const Target *target) {
    return (RegisterTally){target, overreaching_trait(target), {.size = sizeof(CgenRegisterUse)}};
}

void tally_registers(RegisterTally *tally, const MachineInstruction *instruction) {
    add_operands(tally->target, instruction, &tally->use);
    if (tally->overreaching != CGEN_NOT_FOUND)
        add_overreach(tally->target, (uint32_t)tally->overreaching, instruction, &tally->use);
}

static CgenRegisterUse find_register_use(const MachineFunction *machine) {
    RegisterTally tally = begin_tally(machine->compilation->target);
    for (uint32_t block = 0; block < machine->blocks.count; block++) {
        const Code *code = &machine->blocks.items[block].code;
        for (uint32_t index = 0; index < code->count; index++)
            tally_registers(&tally, &code->items[index]);
    }
    return tally.use;
}

void build_frame(Compilation *compilation) {
    MachineFunction *machine = compilation->machine;
    const CgenProgramHooks *hooks = compilation->family->program;
    bool is_kernel = compilation->family->memory->is_kernel(&compilation->context,
                                                            compilation->function->symbol);
    CgenRegisterUse use =
        is_kernel ? (CgenRegisterUse){.size = sizeof use} : find_register_use(machine);
    Code prologue = {0};
    machine->output = &prologue;
    machine->origin = 0;
    hooks->prologue(&compilation->context, &use);
    if (prologue.count) {
        Code *entry = &machine->blocks.items[0].code;
        for (uint32_t index = 0; index < entry->count; index++)
            PUSH(machine->arena, prologue, entry->items[index]);
        *entry = prologue;
    }
    for (uint32_t index = 0; index < machine->blocks.count; index++) {
        MachineBlock *block = &machine->blocks.items[index];
        if (block->successors[WAVE_EDGES].count || !block->code.count)
            continue;
        MachineInstruction last = POP(block->code);
        machine->output = &block->code;
        hooks->epilogue(&compilation->context, &last);
        PUSH(machine->arena, block->code, last);
    }
    machine->output = NULL;
}
