/* One walk in the order of the blocks takes each loop's phis to be scalar. Where the loop then
 * shows otherwise, a second step follows the users of those phis. */
#include "08-banks/banks.h"

#include "03-ir/operators.h"
#include "03-ir/uses.h"
#include "07-uniformity/uniformity.h"
#include "08-banks/match.h"

#include <cgen/selection.h>

static bool has_pattern(const Matcher *matcher, Value value, CgenGoal goal) {
    Match match;
    match_begin(matcher, &match, value, goal);
    return match_next(matcher, &match);
}

/* A lane mask of a uniform boolean can be tested, but is no operand for another boolean. */
static bool operands_are_scalar(const Matcher *matcher, const Node *node) {
    uint32_t moved = 0;
    if (node->operation >= CGEN_OP_INTRINSIC)
        moved =
            target_intrinsic(matcher->target, node->operation - CGEN_OP_INTRINSIC)->scalar_operands;
    for (uint32_t index = 0; index < node->operand_count; index++, moved >>= 1) {
        uint32_t bank = node_at(matcher->function, node->operands[index])->bank;
        if (!(moved & 1) &&
            (bank == CGEN_BANK_VECTOR || (bank == CGEN_BANK_MASK && node->type == CGEN_I1)))
            return false;
    }
    return true;
}

static bool has_computed_operand(const Function *function, const Node *node) {
    for (uint32_t index = 0; index < node->operand_count; index++)
        if (instruction_at(function, node->operands[index])->block)
            return true;
    return false;
}

/* Whether a scalar pattern asks for a per-lane operand, to bring the value back. */
static bool returns_to_scalar(const Matcher *matcher, Value value) {
    Match match;
    match_begin(matcher, &match, value, CGEN_GOAL_SCALAR);
    if (!match_next(matcher, &match) || match.pattern->node_count < 2)
        return false;
    const CgenPatternNode *operand =
        TARGET_RECORDS(matcher->target, CgenPatternNode, CGEN_SECTION_PATTERN_NODES) +
        match.pattern->first_node + 1;
    return operand->condition == CGEN_CONDITION_BANK && operand->high == CGEN_BANK_VECTOR;
}

static bool is_scalar_operation(const Matcher *matcher, Value value, const Node *node) {
    if (node->operation >= CGEN_OP_INTRINSIC &&
        operator_properties(matcher->function->compilation, node->operation) &
            CGEN_OPERATOR_UNIFORM)
        return true;
    if (!operands_are_scalar(matcher, node))
        return returns_to_scalar(matcher, value);
    if (has_pattern(matcher, value, CGEN_GOAL_SCALAR))
        return true;
    if (node->type == CGEN_I1)
        return has_pattern(matcher, value, CGEN_GOAL_FLAG);
    /* What the family selects from nothing but constants is one of the wave's own values. */
    return !has_computed_operand(matcher->function, node) &&
           !has_pattern(matcher, value, CGEN_GOAL_VECTOR);
}

static bool is_scalar(const Matcher *matcher, Value value, const Node *node) {
    Compilation *compilation = matcher->function->compilation;
    switch (node->operation) {
    case CGEN_OP_COPY:
        return node->detail.index != COPY_PLAIN || operands_are_scalar(matcher, node);
    case CGEN_OP_PHI:
    case CGEN_OP_PACK:
    case CGEN_OP_PART:
    case CGEN_OP_BITCAST:
    case CGEN_OP_FREEZE:
        return operands_are_scalar(matcher, node);
    case CGEN_OP_LOAD:
        return operands_are_scalar(matcher, node) &&
               compilation->family->selection->is_scalar_load(&compilation->context, value);
    case CGEN_OP_PARAMETER:
    case CGEN_OP_CALL:
    case CGEN_OP_INLINE_ASSEMBLY:
        return node->type != CGEN_I1;
    default:
        return is_scalar_operation(matcher, value, node);
    }
}

/* Returns whether the value is not scalar. */
static bool choose_bank(const Matcher *matcher, Value value) {
    Node *node = node_at(matcher->function, value);
    if (!node->divergent && node->type != CGEN_VOID && is_scalar(matcher, value, node))
        node->bank = CGEN_BANK_SCALAR;
    else
        node->bank = node->type == CGEN_I1 ? CGEN_BANK_MASK : CGEN_BANK_VECTOR;
    return node->bank != CGEN_BANK_SCALAR;
}

static bool leaves_scalar_bank(const Matcher *matcher, Value value) {
    return node_at(matcher->function, value)->bank == CGEN_BANK_SCALAR &&
           choose_bank(matcher, value);
}

static void revise_users(const Matcher *matcher, Ids revised, Arena *scratch) {
    const Function *function = matcher->function;
    Uses uses = uses_new(function, scratch);
    for (Value value = 1; value < function->values.count; value++)
        if (node_at(function, value)->bank == CGEN_BANK_SCALAR &&
            instruction_at(function, value)->block)
            uses_add(&uses, function, value);
    while (revised.count) {
        Value value = POP(revised);
        FOR_EACH_USE(uses, value, use)
            if (leaves_scalar_bank(matcher, use->user))
                PUSH(scratch, revised, use->user);
    }
}

void choose_banks(Compilation *compilation) {
    if (compilation->target->lanes == 1)
        return; /* every value is scalar, as it was built */
    Function *function = compilation->function;
    const LanePlan *plan = function->lane_plan;
    Matcher matcher = matcher_new(function, NULL);
    for (Position position = 0; position < plan->count; position++) {
        FOR_EACH_VALUE(function, plan->blocks[position].block, value) {
            choose_bank(&matcher, value);
        }
    }
    Ids revised = {0};
    for (Position position = 0; position < plan->count; position++) {
        if (plan->blocks[position].loop != position)
            continue;
        FOR_EACH_VALUE(function, plan->blocks[position].block, value) {
            if (node_at(function, value)->operation != CGEN_OP_PHI)
                break;
            if (leaves_scalar_bank(&matcher, value))
                PUSH(&compilation->scratch, revised, value);
        }
    }
    if (revised.count)
        revise_users(&matcher, revised, &compilation->scratch);
}
