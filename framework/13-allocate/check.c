/* The checker works backward from each use, and shares no analysis with the allocator. A use makes
 * a claim: that this register holds that unit. A move hands a claim to its source, and a phi to its
 * source on each edge. The unit's definition must settle the claim; any other write to the register
 * refutes it, and so does a different claim on the same one. Claims on per-lane places follow the
 * lane edges, and all others the wave edges, until nothing changes. */
#include "13-allocate/check.h"
#include "13-allocate/slots.h"

#include "09-machine/inspect.h"

/* A unit, or CONSTANT and a word; 0 where nothing is claimed. */
typedef uint64_t Content;
#define CONSTANT (UINT64_C(1) << 32)

/* A place is a register, or beyond those a slot. */
typedef struct Claim {
    uint32_t place;
    Content content;
} Claim;

typedef ARRAY(Claim) Claims;

typedef struct Checker {
    const MachineFunction *machine;
    Arena *arena;
    uint32_t *homes;  /* by unit: one more than the first block that defines or stores it */
    Claims *at_start; /* by block, after its phis */
    Content *claimed; /* by place */
    Ids places;       /* that have been claimed in this block, perhaps several times */
    uint32_t *phi_of; /* by unit: its index in its block, if it is a phi */
    uint32_t block;
    const MachineInstruction *instruction;
} Checker;

static _Noreturn void refute(const Checker *checker, uint32_t place, const char *how) {
    Content content = checker->claimed[place];
    bool is_slot = place >= REGISTER_LIMIT;
    fail_verification(
        checker->machine, checker->block, checker->instruction,
        arena_format(checker->arena, "%s %u is later read as %s%u, but %s",
                     is_slot ? "slot" : "register", is_slot ? place - REGISTER_LIMIT : place,
                     content & CONSTANT ? "the constant " : "%", (uint32_t)content, how));
}

static uint32_t slot_place(const Checker *checker, Unit owner) {
    const Allocation *allocation = checker->machine->allocation;
    bool is_per_lane = unit_edges(checker->machine, owner) == LANE_EDGES;
    return REGISTER_LIMIT + allocation->slots.items[owner] +
           (is_per_lane ? allocation->spills.scalar_slots : 0);
}

static EdgeSet place_edges(const Checker *checker, uint32_t place) {
    if (place < REGISTER_LIMIT)
        return bank_edges(checker->machine, place / BANK_SPAN);
    return place - REGISTER_LIMIT < checker->machine->allocation->spills.scalar_slots ? WAVE_EDGES
                                                                                      : LANE_EDGES;
}

static void claim(Checker *checker, uint32_t place, Content content) {
    if (!content || checker->claimed[place] == content)
        return;
    if (checker->claimed[place])
        refute(checker, place, "also as something else");
    if (!has_edges(&checker->machine->blocks.items[checker->block], place_edges(checker, place)))
        fail_verification(checker->machine, checker->block, checker->instruction,
                          "a per-lane value is read outside the lane blocks");
    checker->claimed[place] = content;
    PUSH(checker->arena, checker->places, place);
}

static Content withdraw(Checker *checker, uint32_t place) {
    Content content = checker->claimed[place];
    checker->claimed[place] = 0;
    return content;
}

static void settle(Checker *checker, uint32_t place, Content written) {
    if (checker->claimed[place] && checker->claimed[place] != written)
        refute(checker, place, "is overwritten here");
    checker->claimed[place] = 0;
}

static Content content_of(const Operand *word) {
    if (word->kind == CGEN_OPERAND_IMMEDIATE)
        return CONSTANT | (uint32_t)word->value;
    return is_virtual(word) ? word->id : 0;
}

static uint32_t register_of(const Operand *operand) {
    return is_virtual(operand) ? fixed_register(operand) : operand->id;
}

static void check_constraints(const Checker *checker, const Operand *operand) {
    const MachineInstruction *instruction = checker->instruction;
    const char *fault = NULL;
    if (!is_fixed(operand))
        fault = "an operand has no register";
    else if (fixed_register(operand) / BANK_SPAN != bank_of(checker->machine, operand->id))
        fault = "an operand lies in the wrong bank";
    const Operand *partner =
        operand->flags & CGEN_OPERAND_TIED ? tied_partner(instruction, operand) : NULL;
    if (partner && register_of(partner) != fixed_register(operand))
        fault = "tied operands lie apart";
    FOR_EACH_OPERAND(instruction, source) {
        if (operand->flags & CGEN_OPERAND_EARLY && is_virtual_source(source) && !partner &&
            register_of(source) < register_of(operand) + operand->size &&
            register_of(operand) < register_of(source) + source->size)
            fault = "an early result overlaps a source";
    }
    if (fault)
        fail_verification(checker->machine, checker->block, instruction, fault);
}

static void pass_ordinary(Checker *checker, const MachineInstruction *instruction) {
    FOR_EACH_OPERAND(instruction, operand) {
        if (is_virtual(operand))
            check_constraints(checker, operand);
        for (uint32_t word = 0; is_virtual_result(operand) && word < operand->size; word++)
            settle(checker, fixed_register(operand) + word, operand->id + word);
    }
    FOR_EACH_OPERAND(instruction, operand) {
        for (uint32_t word = 0; destroys_registers(operand) && word < operand->size; word++)
            settle(checker, operand->id + word, 0);
    }
    FOR_EACH_OPERAND(instruction, operand) {
        for (uint32_t word = 0; is_virtual_source(operand) && word < operand->size; word++)
            claim(checker, fixed_register(operand) + word, operand->id + word);
    }
}

/* Whether a copy is one that assignment added. */
static bool is_move(const MachineInstruction *instruction) {
    const Operand *operands = instruction->operands;
    return instruction->operation == CGEN_PSEUDO_COPY &&
           operands[0].kind == CGEN_OPERAND_REGISTER && operands[0].size == 1 &&
           !is_virtual(&operands[1]);
}

static void pass_instruction(Checker *checker, const MachineInstruction *instruction) {
    const Operand *first = &instruction->operands[0], *second = &instruction->operands[1];
    checker->instruction = instruction;
    if (instruction->operation == PSEUDO_SWAP) {
        Content in_first = withdraw(checker, first->id), in_second = withdraw(checker, second->id);
        claim(checker, first->id, in_second);
        claim(checker, second->id, in_first);
    } else if (is_move(instruction) && second->kind == CGEN_OPERAND_REGISTER) {
        claim(checker, second->id, withdraw(checker, first->id));
    } else if (is_move(instruction)) {
        settle(checker, first->id, content_of(second));
    } else {
        pass_ordinary(checker, instruction);
    }
    if (instruction->operation == PSEUDO_SPILL)
        settle(checker, slot_place(checker, slot_owner(instruction)), slot_owner(instruction));
    if (instruction->operation == PSEUDO_RELOAD)
        claim(checker, slot_place(checker, slot_owner(instruction)), slot_owner(instruction));
}

/* What a claim at the start of a block asks of one of its predecessors. */
static Content across_edge(Checker *checker, uint32_t successor, Claim carried, EdgeSet edges) {
    const Code *code = &checker->machine->blocks.items[successor].code;
    Content content = carried.content;
    if (content & CONSTANT || checker->homes[content] != successor + 1)
        return content;
    uint32_t index = checker->phi_of[content];
    const Operand *result = index < code->count ? code->items[index].operands : NULL;
    if (!result || !is_phi(&code->items[index]) || result->id != content ||
        fixed_register(result) != carried.place) {
        checker->block = successor;
        checker->claimed[carried.place] = content;
        refute(checker, carried.place, "the unit is defined elsewhere in this block");
    }
    const MachineBlock *block = &checker->machine->blocks.items[checker->block];
    return content_of(&result[1 + block->successors[edges].place]);
}

static void gather_claims(Checker *checker, EdgeSet edges) {
    const Successors *successors =
        &checker->machine->blocks.items[checker->block].successors[edges];
    for (uint32_t edge = 0; edge < successors->count; edge++) {
        const Claims *claims = &checker->at_start[successors->items[edge]];
        for (uint32_t index = 0; index < claims->count; index++) {
            Claim carried = claims->items[index];
            if (place_edges(checker, carried.place) != edges)
                continue;
            Content content = across_edge(checker, successors->items[edge], carried, edges);
            /* A wave may go around a scalar's definition. */
            if (edges == LANE_EDGES || content & CONSTANT ||
                checker->homes[content] <= checker->block + 1)
                claim(checker, carried.place, content);
        }
    }
}

/* Returns whether the claims at the block's start have grown. */
static bool pass_block(Checker *checker, uint32_t number) {
    const MachineBlock *block = &checker->machine->blocks.items[number];
    checker->block = number;
    checker->instruction = NULL;
    gather_claims(checker, WAVE_EDGES);
    gather_claims(checker, LANE_EDGES);
    for (uint32_t index = block->code.count, phis = count_phis(block); index-- > phis;)
        pass_instruction(checker, &block->code.items[index]);

    Claims *claims = &checker->at_start[number];
    uint32_t before = claims->count;
    claims->count = 0;
    checker->instruction = NULL;
    while (checker->places.count) {
        uint32_t place = POP(checker->places);
        if (checker->claimed[place] && number == 0)
            refute(checker, place, "nothing has written it");
        if (checker->claimed[place])
            PUSH(checker->arena, *claims, (Claim){place, withdraw(checker, place)});
    }
    return claims->count != before;
}

static void note_definition(Checker *checker, Unit unit, uint32_t block, uint32_t index) {
    if (checker->homes[unit])
        return;
    checker->homes[unit] = block + 1;
    checker->phi_of[unit] = index;
}

static void find_definitions(Checker *checker, uint32_t block) {
    const Code *code = &checker->machine->blocks.items[block].code;
    for (uint32_t index = 0; index < code->count; index++) {
        if (code->items[index].operation == PSEUDO_SPILL)
            note_definition(checker, slot_owner(&code->items[index]), block, index);
        FOR_EACH_OPERAND(&code->items[index], operand) {
            for (uint32_t word = 0; is_virtual_result(operand) && word < operand->size; word++)
                note_definition(checker, operand->id + word, block, index);
        }
    }
}

void check_assignment(const MachineFunction *machine) {
    Arena *arena = scratch_of(machine);
    const CgenSpillArea *spills = &machine->allocation->spills;
    Checker checker = {
        .machine = machine,
        .arena = arena,
        .homes = NEW_ARRAY(arena, uint32_t, machine->unit_banks.count),
        .phi_of = NEW_ARRAY(arena, uint32_t, machine->unit_banks.count),
        .at_start = NEW_ARRAY(arena, Claims, machine->blocks.count),
        .claimed =
            NEW_ARRAY(arena, Content, REGISTER_LIMIT + spills->scalar_slots + spills->lane_slots),
    };
    for (uint32_t block = 0; block < machine->blocks.count; block++)
        find_definitions(&checker, block);
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (uint32_t block = machine->blocks.count; block-- > 0;)
            has_changed |= pass_block(&checker, block);
    }
}
