#include "10-select/phis.h"

struct Phis {
    Selector *selector;
    const LanePlan *plan;
    uint32_t (*edge_numbers)[2]; /* by Position: its place among each successor's predecessors */
};

static bool is_phi(const Function *function, Value value) {
    return node_at(function, value)->operation == CGEN_OP_PHI;
}

static bool reads_by_words(const Selector *selector, const Node *user) {
    return user->operation == CGEN_OP_ADD || user->operation == CGEN_OP_SUB ||
           user->operation == CGEN_OP_PHI ||
           (user->operation == CGEN_OP_PART && words_in(selector, user->type) == 1);
}

static bool is_split(const void *homes, Value value) {
    return ((const Home *)homes)[value].is_split;
}

/* A phi of a wide integer need not be a tuple, unless something is likely to read it as one. */
static void choose_split_phis(Selector *selector, const Ids *wide) {
    const Function *function = selector->function;
    for (uint32_t index = 0; index < wide->count; index++)
        selector->homes[wide->items[index]].is_split = true;
    for (Value value = 1; wide->count && value < function->values.count; value++) {
        const Instruction *user = instruction_at(function, value);
        if (user->block && any_operand(&user->node, is_split, selector->homes) &&
            !reads_by_words(selector, &user->node))
            for (uint32_t index = 0; index < user->node.operand_count; index++)
                selector->homes[user->node.operands[index]].is_split = false;
    }
}

/* Puts the operands in the order of the predecessors, whose places are in `numbers`. */
static void sort_operands(const Node *phi, const uint32_t *numbers) {
    Block *blocks = node_blocks(phi);
    for (uint32_t index = 0; index < phi->operand_count; index++) {
        for (uint32_t place = 0; (place = numbers[blocks[index]]) != index;) {
            Value operand = phi->operands[index];
            Block block = blocks[index];
            phi->operands[index] = phi->operands[place];
            blocks[index] = blocks[place];
            phi->operands[place] = operand;
            blocks[place] = block;
        }
    }
}

static void number_edges(Phis *phis, Position position, uint32_t *numbers) {
    const Ids *predecessors = &phis->plan->blocks[position].predecessors;
    for (uint32_t number = 0; number < predecessors->count; number++) {
        Position source = predecessors->items[number];
        const PlannedBlock *from = &phis->plan->blocks[source];
        phis->edge_numbers[source][from->successors[0] != position] = numbers[from->block] = number;
    }
}

static void create_phi(Selector *selector, Value value, Code *code) {
    MachineFunction *machine = selector->machine;
    const Instruction *phi = instruction_at(selector->function, value);
    if (phi->node.operand_count >= UINT16_MAX)
        fail(selector->compilation, phi->location, "a phi may have at most %d operands",
             UINT16_MAX - 1);
    Operand whole = value_result(selector, value);
    uint32_t size = selector->homes[value].is_split ? 1 : whole.size;
    for (uint32_t word = 0; word < whole.size; word += size) {
        MachineInstruction instruction = {.operation = CGEN_PSEUDO_PHI,
                                          .operand_count = (uint16_t)(1 + phi->node.operand_count),
                                          .location = phi->location,
                                          .origin = value};
        instruction.operands = NEW_ARRAY(machine->arena, Operand, instruction.operand_count);
        instruction.operands[0] = as_result(virtual_operand(whole.id + word, size));
        PUSH(machine->arena, *code, instruction);
    }
}

Phis *create_phis(Selector *selector) {
    Arena *scratch = &selector->compilation->scratch;
    const Function *function = selector->function;
    const LanePlan *plan = function->lane_plan;
    Phis *phis = NEW(scratch, Phis);
    *phis = (Phis){selector, plan, arena_take(scratch, plan->count * sizeof *phis->edge_numbers)};
    uint32_t *numbers = NEW_UNSET(scratch, uint32_t, function->blocks.count);
    Ids all = {0};
    Ids wide = {0};
    for (Position position = 0; position < plan->count; position++) {
        number_edges(phis, position, numbers);
        FOR_EACH_VALUE(function, plan->blocks[position].block, value) {
            if (!is_phi(function, value))
                break;
            sort_operands(node_at(function, value), numbers);
            PUSH(scratch, all, value);
            if (type_of(function, value) == CGEN_I64)
                PUSH(scratch, wide, value);
        }
    }
    choose_split_phis(selector, &wide);
    for (uint32_t index = 0; index < all.count; index++) {
        Position position = plan->position_of[instruction_at(function, all.items[index])->block];
        create_phi(selector, all.items[index], &selector->machine->blocks.items[position].code);
    }
    return phis;
}

/* A move on the edge of a branch needs a block of its own, and under a divergent branch a mask as
 * well. One that is sure to be needed is cheaper before the branch, unless that is in a loop. */
static bool moves_before_branch(const PlannedBlock *from, const PlannedBlock *to) {
    return from->successor_count == 2 &&
           (from->branch_diverges || from->loop_depth <= to->loop_depth);
}

static void feed_edge(Phis *phis, const PlannedBlock *from, Position target, uint32_t number) {
    Selector *selector = phis->selector;
    const Code *code = &selector->machine->blocks.items[target].code;
    bool moves_early = moves_before_branch(from, &phis->plan->blocks[target]);
    for (uint32_t index = 0; index < code->count; index++) {
        const MachineInstruction *phi = &code->items[index];
        if (phi->operation != CGEN_PSEUDO_PHI)
            break;
        const Operand *result = &phi->operands[0];
        Value value = node_at(selector->function, phi->origin)->operands[number];
        Operand source = value_source(
            selector, value, result->id - selector->homes[phi->origin].first, result->size);
        if (source.kind != CGEN_OPERAND_NONE &&
            (moves_early || (source.kind == CGEN_OPERAND_IMMEDIATE && source.size > 2)))
            source = move_to_bank(selector->machine, source, bank_of_value(selector, phi->origin));
        phi->operands[1 + number] = source;
    }
}

void feed_phis(Phis *phis, Position position) {
    const PlannedBlock *from = &phis->plan->blocks[position];
    for (uint32_t edge = 0; edge < from->successor_count; edge++)
        feed_edge(phis, from, from->successors[edge], phis->edge_numbers[position][edge]);
}
