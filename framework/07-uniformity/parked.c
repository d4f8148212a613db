/* A parked lane keeps its per-lane registers, but scalars and lane masks go on changing under it.
 * So what it needs from a loop that runs on without it is copied to a per-lane register while it is
 * still active, and booleans that meet in an awaited block travel as words. */
#include "07-uniformity/steps.h"

typedef struct Keeper {
    Function *function;
    const LanePlan *plan;
    Position *last_safe; /* by Position: after this block, its values need keeping */
    Value *kept;         /* by Value: the per-lane copy, once there is one */
} Keeper;

static Value divergent(const Function *function, Value value) {
    node_at(function, value)->divergent = true;
    return value;
}

static Value boolean_to_word(Function *function, Value boolean) {
    const Node *node = node_at(function, boolean);
    if (node->operation == CGEN_OP_CONSTANT || node->operation == CGEN_OP_UNDEF)
        return value_intern(function, node->operation, CGEN_I32, node->detail.bits);
    return divergent(function, insert_operation(function, CGEN_OP_ZEXT, CGEN_I32, 0, 1, &boolean));
}

static Value word_to_boolean(Function *function, Value word) {
    return divergent(function, insert_compare(function, CGEN_LESS | CGEN_GREATER, word, 0));
}

/* A value that is per-lane already is copied too, which costs nothing. That keeps selection from
 * computing it anew from operands that were not kept. */
static Value kept_copy(const Keeper *keeper, Value value) {
    Function *function = keeper->function;
    if (!keeper->kept[value]) {
        cursor_after(function, value);
        Value word = type_of(function, value) == CGEN_I1 ? boolean_to_word(function, value) : value;
        keeper->kept[value] =
            divergent(function, insert_operation(function, CGEN_OP_COPY, type_of(function, word), 0,
                                                 1, &word));
    }
    return keeper->kept[value];
}

static void keep_operands(const Keeper *keeper, Value user, Position position) {
    Function *function = keeper->function;
    Node node = *node_at(function, user);
    for (uint32_t index = 0; index < node.operand_count; index++) {
        Value operand = node.operands[index];
        Block home = instruction_at(function, operand)->block;
        Block from = node.operation == CGEN_OP_PHI ? node_blocks(&node)[index] : 0;
        Position use = from ? keeper->plan->position_of[from] : position;
        if (!home || use <= keeper->last_safe[keeper->plan->position_of[home]])
            continue;
        Value copy = kept_copy(keeper, operand);
        cursor_before(function, from ? terminator_of(function, from) : user);
        node.operands[index] =
            type_of(function, operand) == CGEN_I1 ? word_to_boolean(function, copy) : copy;
    }
}

/* Returns where the first of them ends, or NO_POSITION if no loop leaks lanes. */
static Position find_safe_stretches(const Keeper *keeper) {
    Position first_end = NO_POSITION;
    for (Position position = 0; position < keeper->plan->count; position++) {
        const PlannedBlock *block = &keeper->plan->blocks[position];
        Position around = block->loop == position ? block->outer_loop : block->loop;
        keeper->last_safe[position] = block->leaks_lanes      ? block->latch
                                      : around != NO_POSITION ? keeper->last_safe[around]
                                                              : NO_POSITION;
        if (keeper->last_safe[position] < first_end)
            first_end = keeper->last_safe[position];
    }
    return first_end;
}

static void keep_values_that_leave_loops(Function *function) {
    Arena *scratch = &function->compilation->scratch;
    const LanePlan *plan = function->lane_plan;
    Keeper keeper = {function, plan, NEW_UNSET(scratch, Position, plan->count), NULL};
    Position first_end = find_safe_stretches(&keeper);
    if (first_end == NO_POSITION)
        return;
    uint32_t count = function->values.count; /* the copies come after these */
    keeper.kept = NEW_ARRAY(scratch, Value, count);
    for (Value value = 1; value < count; value++) {
        Block block = instruction_at(function, value)->block;
        /* Before the end of the first loop that leaks, only a phi can take anything from one. */
        if (block && (plan->position_of[block] > first_end || is_phi(function, value)))
            keep_operands(&keeper, value, plan->position_of[block]);
    }
}

/* The phi becomes the comparison of a new phi of words, so its users stay as they are. */
static void widen_boolean_phi(Function *function, Value value) {
    Node phi = *node_at(function, value);
    for (uint32_t index = 0; index < phi.operand_count; index++) {
        cursor_before(function, terminator_of(function, node_blocks(&phi)[index]));
        phi.operands[index] = boolean_to_word(function, phi.operands[index]);
    }
    phi.type = CGEN_I32;
    cursor_before(function, value);
    Value words = value_insert(function, &phi);
    cursor_after(function, value);
    value_move_to_cursor(function, value);
    phi.operands[0] = words;
    phi.operands[1] = value_constant(function, CGEN_I32, 0);
    note_operator(function, CGEN_OP_ICMP);
    *node_at(function, value) = (Node){.operation = CGEN_OP_ICMP,
                                       .divergent = true,
                                       .type = CGEN_I1,
                                       .operand_count = 2,
                                       .operands = phi.operands,
                                       .detail.bits = CGEN_LESS | CGEN_GREATER};
}

void preserve_parked_values(Function *function) {
    const LanePlan *plan = function->lane_plan;
    for (Position position = 0; position < plan->count; position++) {
        if (!plan->blocks[position].is_awaited)
            continue;
        FOR_EACH_VALUE(function, plan->blocks[position].block, value) {
            if (!is_phi(function, value))
                break;
            if (type_of(function, value) == CGEN_I1)
                widen_boolean_phi(function, value);
        }
    }
    keep_values_that_leave_loops(function);
}
