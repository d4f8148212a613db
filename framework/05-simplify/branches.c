/* If-conversion. A branch around a few instructions costs more than doing them on both paths, all
 * the more where lanes may part at it. */
#include "05-simplify/passes.h"
#include "05-simplify/rules.h"

enum { SPECULATION_LIMIT = 4, SELECT_LIMIT = 4, JOIN_LIMIT = 4, TOO_COSTLY = 100 };

static uint32_t speculation_cost(const Function *function, Block arm) {
    uint32_t cost = 0;
    FOR_EACH_VALUE(function, arm, value) {
        const Node *node = node_at(function, value);
        if (node->operation == CGEN_OP_JUMP || cost > SPECULATION_LIMIT)
            break;
        if (!is_movable(function, node) || node->operation >= CGEN_OP_INTRINSIC)
            return TOO_COSTLY;
        cost += is_free(function, node) ? 0 : type_words(function, node->type);
    }
    return cost;
}

/* Where an arm of a branch goes on to; the arm itself if others lead to it. */
static Block end_of_arm(const Function *function, const Graph *graph, Block arm) {
    const Node *terminator = terminator_node(function, arm);
    bool is_arm =
        graph->blocks[arm].predecessors.count == 1 && terminator->operation == CGEN_OP_JUMP;
    return is_arm ? node_blocks(terminator)[0] : arm;
}

static Value *phi_operand(const Function *function, Value value, Block source) {
    const Node *phi = node_at(function, value);
    uint32_t index = 0;
    while (node_blocks(phi)[index] != source)
        index++;
    return &phi->operands[index];
}

static uint32_t select_cost(const Function *function, Block join, const Block sources[2]) {
    uint32_t cost = 0;
    FOR_EACH_VALUE(function, join, phi) {
        if (!is_operation(function, phi, CGEN_OP_PHI))
            break;
        Type type = type_of(function, phi);
        if (*phi_operand(function, phi, sources[0]) != *phi_operand(function, phi, sources[1]))
            cost += type_is_vector(type) || CGEN_WIDTH_OF(type) == 16 ? TOO_COSTLY
                                                                      : type_words(function, type);
    }
    return cost;
}

static Value select_by_words(Function *function, Value condition, Value chosen, Value otherwise) {
    Type type = type_of(function, chosen);
    if (chosen == otherwise || type_words(function, type) == 1)
        return build_select(function, condition, chosen, otherwise);
    Value words[2];
    for (uint32_t index = 0; index < 2; index++) {
        Value word = build_word(function, chosen, index);
        words[index] =
            build_select(function, condition, word, build_word(function, otherwise, index));
    }
    return build_pack(function, type, words, 2);
}

/* Both edges stay, and bring the same values, until tidying finds the condition constant. */
static void flatten(Function *function, Block head, Block join, const Block sources[2]) {
    Value branch = terminator_of(function, head);
    cursor_before(function, branch);
    for (uint32_t side = 0; side < 2; side++)
        while (sources[side] != head && !starts_with(function, sources[side], CGEN_OP_JUMP))
            value_move_to_cursor(function, function->blocks.items[sources[side]].first);
    FOR_EACH_VALUE(function, join, phi) {
        if (!is_operation(function, phi, CGEN_OP_PHI))
            break;
        Value *chosen = phi_operand(function, phi, sources[0]);
        Value *otherwise = phi_operand(function, phi, sources[1]);
        *chosen = *otherwise =
            select_by_words(function, operand_of(function, branch, 0), *chosen, *otherwise);
    }
    Value direct = value_constant(function, CGEN_I1, sources[0] == head);
    node_at(function, branch)->operands[0] = direct;
}

static bool convert_branch(Function *function, const Graph *graph, Block head) {
    const Node *branch = terminator_node(function, head);
    if (branch->operation != CGEN_OP_BRANCH)
        return false;
    const Block *arms = node_blocks(branch);
    Block join = end_of_arm(function, graph, arms[0]);
    if (arms[0] == arms[1] || join != end_of_arm(function, graph, arms[1]) ||
        graph->blocks[join].predecessors.count > JOIN_LIMIT)
        return false;
    Block sources[2];
    uint32_t cost = 0;
    for (uint32_t side = 0; side < 2; side++) {
        sources[side] = arms[side] == join ? head : arms[side];
        cost += arms[side] == join ? 0 : speculation_cost(function, arms[side]);
    }
    if (cost > SPECULATION_LIMIT || select_cost(function, join, sources) > SELECT_LIMIT)
        return false;
    flatten(function, head, join, sources);
    return true;
}

bool convert_branches(Function *function, const Graph *graph) {
    bool changed = false;
    for (uint32_t position = 0; position < graph->order.count; position++)
        changed |= convert_branch(function, graph, graph->order.items[position]);
    return changed;
}
