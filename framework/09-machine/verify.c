/* The rules of machine.h for the function's stage, and the target's rules for each instruction. */
#include "09-machine/control.h"
#include "09-machine/demand.h"
#include "09-machine/inspect.h"

#include "02-encoding/encoding.h"
#include "03-ir/function.h"

typedef struct Verifier {
    const MachineFunction *machine;
    uint32_t *homes; /* by unit: one more than the first block that defines it */
    uint32_t block;
    const MachineInstruction *instruction;
} Verifier;

void fail_verification(const MachineFunction *machine, uint32_t block,
                       const MachineInstruction *instruction, const char *fault) {
    Compilation *compilation = machine->compilation;
    Text text = {0};
    Writer writer = {&compilation->scratch, &text};
    if (instruction) {
        write_text(writer, ", at `");
        print_machine_instruction(writer, machine, instruction);
        write_text(writer, "`");
    }
    fail(compilation, instruction ? instruction->location : 0,
         "bad machine code: %s (@%s, b%u%.*s)", fault,
         symbol_at(compilation->module, compilation->function->symbol)->name, block,
         (int)text.count, text.count ? text.items : "");
}

static void require(const Verifier *verifier, bool holds, const char *fault) {
    if (!holds)
        fail_verification(verifier->machine, verifier->block, verifier->instruction, fault);
}

static bool lists(const Successors *blocks, uint32_t block) {
    for (uint32_t index = 0; index < blocks->count; index++)
        if (blocks->items[index] == block)
            return true;
    return false;
}

static void verify_edges(const Verifier *verifier, EdgeSet edges) {
    const MachineFunction *machine = verifier->machine;
    const MachineBlock *block = &machine->blocks.items[verifier->block];
    const Ids *predecessors = &block->predecessors[edges];
    require(verifier,
            has_edges(block, edges) || !(predecessors->count + block->successors[edges].count),
            "a wave block has lane edges");
    for (uint32_t index = 0; index < predecessors->count; index++) {
        require(verifier, predecessors->items[index] < machine->blocks.count,
                "an edge comes from no block");
        const Successors *siblings =
            &machine->blocks.items[predecessors->items[index]].successors[edges];
        require(verifier, lists(siblings, verifier->block), "a predecessor does not lead here");
        require(verifier,
                machine->stage == STAGE_SELECTED || machine->stage == STAGE_LAID_OUT ||
                    predecessors->count == 1 || siblings->count == 1,
                "an edge into the block is critical");
        require(verifier,
                !count_phis(block) || siblings->count > 1 || siblings->place == (uint16_t)index,
                "a predecessor is mistaken about its place");
    }
}

static void verify_units(const Verifier *verifier, const Operand *operand) {
    const MachineFunction *machine = verifier->machine;
    require(verifier, machine->stage < STAGE_EXPANDED, "units are left after expansion");
    require(verifier,
            operand->id && operand->size &&
                operand->id + operand->size <= machine->unit_banks.count,
            "an operand names no units");
    require(verifier,
            bank_of(machine, operand->id) == bank_of(machine, operand->id + operand->size - 1),
            "a tuple spans two banks");
    require(verifier,
            machine->stage == STAGE_SELECTED || has_edges(&machine->blocks.items[verifier->block],
                                                          unit_edges(machine, operand->id)),
            "a wave block names per-lane units");
}

static void verify_definitions(const Verifier *verifier, const MachineInstruction *instruction) {
    FOR_EACH_OPERAND(instruction, operand) {
        if (is_virtual_source(operand) && !is_phi(instruction))
            for (uint32_t word = 0; word < operand->size; word++)
                require(verifier, verifier->homes[operand->id + word],
                        "a unit is read before it is defined");
    }
    FOR_EACH_OPERAND(instruction, operand) {
        require(verifier,
                !is_virtual_result(operand) || operand == instruction->operands ||
                    !(instruction->flags & INSTRUCTION_LONE_RESULT),
                "a further result is hidden from the passes");
        for (uint32_t word = 0; is_virtual_result(operand) && word < operand->size; word++) {
            uint32_t *home = &verifier->homes[operand->id + word];
            require(verifier, !*home || verifier->machine->stage >= STAGE_SPILLED,
                    "a unit is defined twice");
            *home = *home ? *home : verifier->block + 1;
        }
    }
}

static void verify_phi(const Verifier *verifier, const MachineInstruction *phi) {
    const MachineFunction *machine = verifier->machine;
    const MachineBlock *block = &machine->blocks.items[verifier->block];
    require(verifier, phi == block->code.items || is_phi(phi - 1), "a phi follows other code");
    require(verifier, phi->operand_count && is_virtual_result(phi->operands),
            "a phi has no result");
    if (machine->stage == STAGE_SELECTED)
        return;
    uint32_t edges = phi_predecessors(machine, block, phi)->count;
    require(verifier, edges > 1 && phi->operand_count == edges + 1,
            "a phi does not have one source for each of several edges");
}

static void verify_copy(const Verifier *verifier, const MachineInstruction *copy) {
    require(verifier, copy->operand_count >= 2, "a copy has no source");
    uint32_t words = 0;
    for (uint32_t index = 1; index < copy->operand_count; index++)
        words += copy->operands[index].size;
    require(verifier,
            words == copy->operands[0].size ||
                (copy->operand_count == 2 && !is_virtual(&copy->operands[1])),
            "a copy's sources do not add up to its result");
}

/* The target sees assigned units as their registers. */
static void verify_operation(const Verifier *verifier, const MachineInstruction *instruction) {
    const MachineFunction *machine = verifier->machine;
    Arena *scratch = &machine->compilation->scratch;
    ArenaMark mark = arena_mark(scratch);
    MachineInstruction *seen =
        arena_copy(scratch, instruction,
                   sizeof *instruction * (instruction->flags & CGEN_INSTRUCTION_PAIRED ? 2 : 1));
    seen->operands = arena_copy(scratch, seen->operands, seen->operand_count * sizeof(Operand));
    FOR_EACH_OPERAND(seen, operand) {
        if (!is_virtual(operand))
            continue;
        if (machine->stage == STAGE_ASSIGNED) {
            operand->kind = CGEN_OPERAND_REGISTER;
            operand->id = fixed_register(operand);
        }
        operand->value = machine->stage == STAGE_ASSIGNED ? 0 : (uint32_t)operand->value;
    }
    Objection objection =
        check_instruction(machine->compilation->target, seen, machine->unit_banks.items);
    require(verifier, !objection.message, objection.message);
    arena_release(scratch, mark);
}

/* Waits and hazards learn from a tied source that its register is read. */
static void verify_ties(const Verifier *verifier, const MachineInstruction *instruction) {
    FOR_EACH_OPERAND(instruction, operand) {
        if (!(operand->flags & CGEN_OPERAND_TIED) || operand->kind != CGEN_OPERAND_REGISTER)
            continue;
        const Operand *partner = tied_partner(instruction, operand);
        require(verifier, partner && partner->id == operand->id,
                "a tied register lacks its partner, or is another");
    }
}

static void verify_instruction(const Verifier *verifier, const MachineInstruction *instruction) {
    const Code *code = &verifier->machine->blocks.items[verifier->block].code;
    FOR_EACH_OPERAND(instruction, operand) {
        if (is_virtual(operand))
            verify_units(verifier, operand);
    }
    verify_definitions(verifier, instruction);
    if (verifier->machine->stage >= STAGE_EXPANDED)
        verify_ties(verifier, instruction);
    require(verifier,
            !is_pseudo(instruction) || instruction->operation == CGEN_PSEUDO_MARK ||
                verifier->machine->stage < STAGE_EXPANDED,
            "a pseudo-operation is left after expansion");
    bool is_partner = instruction != code->items && instruction[-1].flags & CGEN_INSTRUCTION_PAIRED;
    if (is_phi(instruction))
        verify_phi(verifier, instruction);
    else if (instruction->operation == CGEN_PSEUDO_COPY)
        verify_copy(verifier, instruction);
    else if (!is_pseudo(instruction) && !is_partner)
        verify_operation(verifier, instruction);
}

static void verify_branch(const Verifier *verifier, const MachineBlock *block) {
    /* Emission makes a far branch a sequence that ends in a label. */
    if (block->successors[WAVE_EDGES].count < 2 ||
        (block->code.count && is_pseudo(&LAST(block->code)) && LAST(block->code).operand_count &&
         branch_target(&LAST(block->code))))
        return;
    require(verifier,
            block->code.count && !is_pseudo(&LAST(block->code)) &&
                operation_has_trait(verifier->machine->compilation->target,
                                    LAST(block->code).operation, CGEN_TRAIT_BRANCH),
            "a block with two successors does not end in a branch");
}

void verify_machine_function(const MachineFunction *machine) {
    Verifier verifier = {
        .machine = machine,
        .homes = NEW_ARRAY(&machine->compilation->scratch, uint32_t, machine->unit_banks.count)};
    for (; verifier.block < machine->blocks.count; verifier.block++) {
        const MachineBlock *block = &machine->blocks.items[verifier.block];
        verifier.instruction = NULL;
        verify_edges(&verifier, WAVE_EDGES);
        if (machine->stage != STAGE_SELECTED)
            verify_edges(&verifier, LANE_EDGES);
        verify_branch(&verifier, block);
        for (uint32_t index = 0; index < block->code.count; index++) {
            verifier.instruction = &block->code.items[index];
            verify_instruction(&verifier, verifier.instruction);
        }
    }
}
