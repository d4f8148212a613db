/* Rules for comparisons, selects, and changes of an integer's width. */
#include "05-simplify/rules.h"

enum { UNEQUAL = CGEN_LESS | CGEN_GREATER, ANY_ORDER = UNEQUAL | CGEN_EQUAL };

static Value build_not(Function *function, Value condition) {
    return build_with_constant(function, CGEN_OP_XOR, condition, 1);
}

Value fold_not(Function *function, Value condition) {
    Node node = *node_at(function, condition);
    if (node.operation != CGEN_OP_ICMP && node.operation != CGEN_OP_FCMP)
        return 0;
    if (!function->folder->is_legal)
        return 0;
    node.detail.predicate ^=
        node.operation == CGEN_OP_FCMP ? ANY_ORDER | CGEN_UNORDERED : ANY_ORDER;
    return fold_build(function, &node);
}

/* A value that is one of two constants, as a condition says. */
typedef struct Choice {
    Value condition; /* 0 for any other value */
    uint64_t chosen, otherwise;
} Choice;

static Choice as_choice(const Function *function, Value value) {
    Form form = form_of(function, value);
    if (!form.left || type_of(function, form.left) != CGEN_I1)
        return (Choice){0};
    if (form.operation == CGEN_OP_ZEXT || form.operation == CGEN_OP_SEXT)
        return (Choice){form.left,
                        form.operation == CGEN_OP_ZEXT ? 1 : low_bits(CGEN_WIDTH_OF(form.type)), 0};
    if (!is_with_constant(&form, CGEN_OP_SELECT))
        return (Choice){0};
    Value otherwise = operand_of(function, value, 2);
    return is_constant(function, otherwise)
               ? (Choice){form.left, form.constant, constant_bits(function, otherwise)}
               : (Choice){0};
}

/* Whether logic on two widened conditions gives other than zero; or 0 for any other value. */
static Value test_widened_logic(Function *function, const Form *logic) {
    if (logic->operation < CGEN_OP_AND || logic->operation > CGEN_OP_XOR)
        return 0;
    Choice left = as_choice(function, logic->left);
    Choice right = as_choice(function, logic->right);
    if (!left.condition || !right.condition || left.otherwise || right.otherwise || !left.chosen ||
        left.chosen != right.chosen)
        return 0;
    return build_binary(function, logic->operation, left.condition, right.condition);
}

Value join_widened_conditions(Function *function, const Form *logic) {
    Form left = form_of(function, logic->left);
    if (left.operation != CGEN_OP_ZEXT && left.operation != CGEN_OP_SEXT)
        return 0;
    Value condition = test_widened_logic(function, logic);
    return condition ? build_unary(function, left.operation, logic->type, condition) : 0;
}

/* The float that a comparison with this predicate tests alone, or 0. */
static Value tested_alone(Function *function, Value condition, uint32_t predicate) {
    Form compare = form_of(function, condition);
    bool is_alone = compare.right == compare.left || (compare.has_constant && !compare.constant);
    return compare.operation == CGEN_OP_FCMP &&
                   node_at(function, condition)->detail.predicate == predicate && is_alone
               ? compare.left
               : 0;
}

Value join_nan_tests(Function *function, const Form *logic) {
    uint32_t predicate = logic->operation == CGEN_OP_OR ? CGEN_UNORDERED : ANY_ORDER;
    Value left = tested_alone(function, logic->left, predicate);
    Value right = tested_alone(function, logic->right, predicate);
    if (logic->operation == CGEN_OP_XOR || !left || !right ||
        type_of(function, left) != type_of(function, right))
        return 0;
    return build_compare(function, predicate, left, right);
}

static Value compare_with_constant(Function *function, const Form *compare, uint32_t predicate) {
    uint32_t width = CGEN_WIDTH_OF(type_of(function, compare->left));
    if (is_constant(function, compare->left))
        return value_constant(function, CGEN_I1,
                              integers_compare(predicate, width,
                                               constant_bits(function, compare->left),
                                               compare->constant));
    Choice choice = as_choice(function, compare->left);
    if (choice.condition) {
        bool if_true = integers_compare(predicate, width, choice.chosen, compare->constant);
        if (if_true == integers_compare(predicate, width, choice.otherwise, compare->constant))
            return value_constant(function, CGEN_I1, if_true);
        return if_true ? choice.condition : build_not(function, choice.condition);
    }
    Form left = form_of(function, compare->left);
    if (compare->constant || (predicate != CGEN_EQUAL && predicate != UNEQUAL))
        return 0;
    Value is_nonzero = test_widened_logic(function, &left);
    if (is_nonzero)
        return predicate == UNEQUAL ? is_nonzero : build_not(function, is_nonzero);
    bool is_difference = left.operation == CGEN_OP_SUB || left.operation == CGEN_OP_XOR;
    return is_difference ? build_compare(function, predicate, left.left, left.right) : 0;
}

/* The outcomes that the known bits leave open. */
static uint32_t possible_outcomes(Facts left, Facts right, bool is_signed) {
    uint64_t all = low_bits(CGEN_WIDTH_OF(left.type));
    uint64_t bias = is_signed ? all / 2 + 1 : 0;
    uint64_t left_least = (left.ones & ~bias) | (left.zeros & bias);
    uint64_t right_least = (right.ones & ~bias) | (right.zeros & bias);
    uint64_t left_most = left_least | (all & ~(left.zeros | left.ones));
    uint64_t right_most = right_least | (all & ~(right.zeros | right.ones));
    bool differ = (left.ones & right.zeros) || (left.zeros & right.ones);
    return (left_least < right_most ? CGEN_LESS : 0) |
           (left_most > right_least ? CGEN_GREATER : 0) | (differ ? 0 : CGEN_EQUAL);
}

static Value compare_by_facts(Function *function, const Form *compare, uint32_t predicate) {
    Facts left = facts_of(function, compare->left);
    Facts right = facts_of(function, compare->right);
    uint32_t outcomes = possible_outcomes(left, right, predicate & CGEN_SIGNED);
    if (!(outcomes & predicate) || !(outcomes & ~predicate))
        return value_constant(function, CGEN_I1, (outcomes & predicate) != 0);
    if (left.type != CGEN_I64)
        return 0;
    if ((left.zeros & right.zeros) >> 32 == UINT32_MAX)
        predicate &= ~(uint32_t)CGEN_SIGNED;
    else if (left.sign_bits <= 32 || right.sign_bits <= 32)
        return 0;
    Value low = build_word(function, compare->left, 0);
    return build_compare(function, predicate, low, build_word(function, compare->right, 0));
}

Value fold_compare(Function *function, const Node *node) {
    Form compare = form_of_node(function, node);
    uint32_t predicate = node->detail.predicate;
    if (!is_small_integer(type_of(function, compare.left)))
        return 0;
    if (compare.left == compare.right)
        return value_constant(function, CGEN_I1, predicate & CGEN_EQUAL);
    Value result = compare.has_constant ? compare_with_constant(function, &compare, predicate) : 0;
    return result || !function->folder->is_legal ? result
                                                 : compare_by_facts(function, &compare, predicate);
}

static Value select_among_conditions(Function *function, Value condition, Value chosen,
                                     Value otherwise) {
    if (is_number(function, otherwise, 0) || otherwise == condition)
        return build_binary(function, CGEN_OP_AND, condition, chosen);
    if (is_number(function, chosen, 1) || chosen == condition)
        return build_binary(function, CGEN_OP_OR, condition, otherwise);
    if (is_constant(function, chosen))
        return build_binary(function, CGEN_OP_AND, build_not(function, condition), otherwise);
    if (is_constant(function, otherwise))
        return build_binary(function, CGEN_OP_OR, build_not(function, condition), chosen);
    return 0;
}

/* What an arm of a select comes to, given that the condition leads to it. */
static Value arm_under(const Function *function, const Node *select, uint32_t arm) {
    Value value = select->operands[arm];
    bool repeats = is_operation(function, value, CGEN_OP_SELECT) &&
                   operand_of(function, value, 0) == select->operands[0];
    return repeats ? operand_of(function, value, arm) : value;
}

Value fold_select(Function *function, const Node *node) {
    Value condition = node->operands[0];
    Value chosen = arm_under(function, node, 1);
    Value otherwise = arm_under(function, node, 2);
    if (chosen == otherwise || is_undef(function, otherwise) || is_undef(function, condition))
        return chosen;
    if (is_undef(function, chosen))
        return otherwise;
    if (type_of(function, condition) != CGEN_I1)
        return 0;
    if (is_constant(function, condition))
        return constant_bits(function, condition) ? chosen : otherwise;
    Form form = form_of(function, condition);
    if (is_with_constant(&form, CGEN_OP_XOR) && form.constant)
        return build_select(function, form.left, otherwise, chosen);
    if (chosen != node->operands[1] || otherwise != node->operands[2])
        return build_select(function, condition, chosen, otherwise);
    return node->type == CGEN_I1 ? select_among_conditions(function, condition, chosen, otherwise)
                                 : 0;
}

Value fold_extension(Function *function, const Node *node) {
    Value operand = node->operands[0];
    Form inner = form_of(function, operand);
    if (inner.type == node->type)
        return operand;
    if (inner.operation == CGEN_OP_UNDEF)
        return node->operation == CGEN_OP_TRUNC ? value_undef(function, node->type)
                                                : value_constant(function, node->type, 0);
    bool is_extended = inner.operation == CGEN_OP_ZEXT || inner.operation == CGEN_OP_SEXT;
    if (node->operation == CGEN_OP_TRUNC && is_extended &&
        type_of(function, inner.left) == node->type)
        return inner.left;
    return 0;
}
