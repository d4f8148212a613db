/* Memory serves atomics on one address one after another. Where all lanes apply the same operand to
 * the same address, the first does so once for all of them, and each lane works out what it would
 * have found in its turn. */
#include "05-simplify/fold.h"
#include "07-uniformity/steps.h"

#include <cgen/memory.h>
#include <cgen/selection.h>

static const uint8_t operators[CGEN_ATOMIC_USUB_SAT + 1] = {
    [CGEN_ATOMIC_ADD] = CGEN_OP_ADD,   [CGEN_ATOMIC_SUB] = CGEN_OP_SUB,
    [CGEN_ATOMIC_XOR] = CGEN_OP_XOR,   [CGEN_ATOMIC_AND] = CGEN_OP_AND,
    [CGEN_ATOMIC_OR] = CGEN_OP_OR,     [CGEN_ATOMIC_MAX] = CGEN_OP_SMAX,
    [CGEN_ATOMIC_MIN] = CGEN_OP_SMIN,  [CGEN_ATOMIC_UMAX] = CGEN_OP_UMAX,
    [CGEN_ATOMIC_UMIN] = CGEN_OP_UMIN,
};

static bool is_sum(CgenOperator operation) {
    return operation == CGEN_OP_ADD || operation == CGEN_OP_SUB;
}

/* A generic address may lead to memory of which each lane has its own. */
static bool can_combine(const Function *function, const Node *node, Position position) {
    if (node->operation != CGEN_OP_ATOMIC || node->flags & CGEN_FLAG_VOLATILE ||
        node->detail.access.space == function->compilation->family->memory->generic_space)
        return false;
    CgenOperator operation = operators[node->detail.access.atomic];
    return operation && (node->type == CGEN_I32 || (node->type == CGEN_I64 && is_sum(operation))) &&
           !diverges_at(function, node->operands[0], position) &&
           !diverges_at(function, node->operands[1], position);
}

/* Whether lanes come here by being equal to something, as one does that is chosen by its number. */
static bool seems_to_have_one_lane(const Function *function, const PlannedBlock *block) {
    if (block->predecessors.count != 1)
        return false;
    const PlannedBlock *before = &function->lane_plan->blocks[block->predecessors.items[0]];
    if (!before->branch_diverges)
        return false;
    const Node *branch = terminator_node(function, before->block);
    const Node *test = node_at(function, branch->operands[0]);
    uint32_t wanted =
        node_blocks(branch)[0] == block->block ? CGEN_EQUAL : CGEN_LESS | CGEN_GREATER;
    return test->operation == CGEN_OP_ICMP && test->detail.predicate == wanted;
}

/* The operand that does the work of `count` lanes, if there is at least one. */
static Value repeated(Function *function, CgenOperator operation, Value operand, Value count) {
    if (operation == CGEN_OP_XOR)
        count = build_with_constant(function, CGEN_OP_AND, count, 1);
    else if (!is_sum(operation))
        return operand;
    if (type_of(function, operand) == CGEN_I64)
        count = build_pack(function, CGEN_I64,
                           (Value[]){count, value_constant(function, CGEN_I32, 0)}, 2);
    return build_binary(function, CGEN_OP_MUL, count, operand);
}

static void combine(Function *function, Value value) {
    Compilation *compilation = function->compilation;
    const CgenSelectionHooks *hooks = compilation->family->selection;
    Node node = *node_at(function, value);
    CgenOperator operation = operators[node.detail.access.atomic];
    Value operand = value_resolve(function, node.operands[1]);
    Block before = instruction_at(function, value)->block;
    Block after = block_split(function, value);
    Block alone = block_new(function);
    cursor_before(function, value);
    cursor_at_end(function, before);
    Value rank = hooks->count_lanes(&compilation->context, true);
    node.operands[1] =
        repeated(function, operation, operand, hooks->count_lanes(&compilation->context, false));
    Value is_first = insert_compare(function, CGEN_EQUAL, rank, 0);
    insert_branch(function, is_first, alone, after);

    cursor_at_end(function, alone);
    Value old = value_insert(function, &node);
    insert_jump(function, after);

    cursor_before(function, value);
    old = insert_operation(function, CGEN_OP_PHI, node.type, 0, 2,
                           (Value[]){old, value_undef(function, node.type), alone, before});
    old = insert_operation(function, CGEN_OP_COPY, node.type, COPY_FIRST_LANE, 1, &old);
    Value found =
        build_binary(function, operation, old, repeated(function, operation, operand, rank));
    if (!is_sum(operation) && operation != CGEN_OP_XOR)
        found = build_select(function, is_first, old, found);
    node_at(function, found)->divergent = true;
    value_replace(function, value, found);
}

/* Going backward, each split moves only what lies before the last one. */
bool combine_atomics(Function *function) {
    const LanePlan *plan = function->lane_plan;
    const Compilation *compilation = function->compilation;
    if (!compilation->options.optimisation || !compilation->family->selection->count_lanes ||
        !function_may_have(function, CGEN_OP_ATOMIC))
        return false;
    bool has_changed = false;
    for (Position position = plan->count; position--;) {
        FOR_EACH_VALUE_BACKWARD(function, plan->blocks[position].block, value) {
            if (can_combine(function, node_at(function, value), position) &&
                !seems_to_have_one_lane(function, &plan->blocks[position])) {
                combine(function, value);
                has_changed = true;
            }
        }
    }
    if (has_changed)
        remove_dead_values(function);
    return has_changed;
}
