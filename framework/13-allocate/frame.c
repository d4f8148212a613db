#include "13-allocate/frame.h"

#include "03-ir/function.h"
#include "13-allocate/tally.h"

#include <cgen/memory.h>

static CgenRegisterUse find_register_use(const MachineFunction *machine) {
    Tally tally;
    begin_tally(&tally, machine->compilation->target);
    for (uint32_t block = 0; block < machine->blocks.count; block++) {
        const Code *code = &machine->blocks.items[block].code;
        for (uint32_t index = 0; index < code->count; index++)
            tally_registers(&tally, &code->items[index]);
    }
    return finish_tally(&tally);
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
