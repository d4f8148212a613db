/* The way into the folder. Rules that need no analysis apply whenever an instruction is built;
 * those that ask for known bits, or take an i64 apart, wait until the function is legal. */
#include "01-target/target.h"
#include "03-ir/operators.h"
#include "05-simplify/numbering.h"
#include "05-simplify/rules.h"

/* How deeply rules may build through other rules. */
enum { DEPTH_LIMIT = 16 };

static Value fold_freeze(Function *function, const Node *node) {
    Value operand = node->operands[0];
    if (is_undef(function, operand) && CGEN_KIND_OF(node->type) != CGEN_KIND_AGGREGATE)
        return value_constant(function, node->type, 0);
    return is_constant(function, operand) ? operand : 0;
}

static Rule *const rules[CGEN_OP_IS_FPCLASS + 1] = {
    [CGEN_OP_FREEZE] = fold_freeze,
    [CGEN_OP_SELECT] = fold_select,
    [CGEN_OP_POINTER_ADD] = fold_pointer_add,
    [CGEN_OP_COMPOSE] = fold_compose,
    [CGEN_OP_EXTRACT_ELEMENT] = fold_extract,
    [CGEN_OP_EXTRACT_MEMBER] = fold_extract,
    [CGEN_OP_PACK] = fold_pack,
    [CGEN_OP_PART] = fold_part,
    [CGEN_OP_TRUNC] = fold_extension,
    [CGEN_OP_ZEXT] = fold_extension,
    [CGEN_OP_SEXT] = fold_extension,
    [CGEN_OP_BITCAST] = fold_bitcast,
    [CGEN_OP_ICMP] = fold_compare,
    [CGEN_OP_FMUL] = fold_float_product,
    [CGEN_OP_FMA] = fold_float_product,
    [CGEN_OP_FMULADD] = fold_float_product,
    [CGEN_OP_FNEG] = fold_float_sign,
    [CGEN_OP_FABS] = fold_float_sign,
};

static bool is_integer_arithmetic(uint32_t operation) {
    return operation >= CGEN_OP_ADD && operation < CGEN_OP_ICMP;
}

static bool has_only_constants(const Function *function, const Node *node) {
    for (uint32_t index = node->operand_count; index--;)
        if (!is_constant(function, node->operands[index]))
            return false;
    return true;
}

/* Constants are put last, so this is rare, and easy to foresee. */
static inline bool starts_with_constant(const Function *function, const Node *node) {
    return RARELY(node->operand_count && is_constant(function, node->operands[0]));
}

static inline bool has_constant_on_the_left(const Function *function, const Node *node) {
    return starts_with_constant(function, node) && node->operand_count >= 2 &&
           !is_constant(function, node->operands[1]);
}

OUT_OF_LINE static void put_constant_on_the_right(const Function *function, Node *node) {
    Value *operands = node->operands;
    if (node->operation == CGEN_OP_ICMP || node->operation == CGEN_OP_FCMP) {
        uint32_t order = node->detail.predicate & (CGEN_LESS | CGEN_GREATER);
        if (order == CGEN_LESS || order == CGEN_GREATER)
            node->detail.predicate ^= CGEN_LESS | CGEN_GREATER;
    } else if (!(operator_properties(function->compilation, node->operation) &
                 CGEN_OPERATOR_COMMUTATIVE)) {
        return;
    }
    Value constant = operands[0];
    operands[0] = operands[1];
    operands[1] = constant;
}

static Value apply_rules(Function *function, const Node *node) {
    uint32_t operation = node->operation;
    Value result = 0;
    if (starts_with_constant(function, node) && operation >= CGEN_OP_TRUNC &&
        has_only_constants(function, node)) {
        bool is_integer = operation <= CGEN_OP_SEXT || is_integer_arithmetic(operation);
        result = is_integer ? evaluate_integers(function, node) : evaluate_floats(function, node);
    }
    if (!result && rules[operation])
        return rules[operation](function, node);
    if (result || !is_integer_arithmetic(operation) || !is_small_integer(node->type))
        return result;
    result = fold_integer(function, node);
    if (!result && node->type == CGEN_I64 && function->folder->is_legal &&
        function->compilation->target->register_words == 1)
        result = fold_wide_integer(function, node);
    return result;
}

static Value simplify(Function *function, const Node *node) {
    Folder *folder = folder_of(function);
    if (node->operation >= COUNT_OF(rules) || folder->depth == DEPTH_LIMIT)
        return 0;
    folder->depth++;
    Value result = apply_rules(function, node);
    folder->depth--;
    return result;
}

/* The value for a node that no rule simplifies: a constant if all its bits are known, else an
 * equal one that has been numbered, else `own`, else a new one. */
static Value number(Function *function, const Node *node, Value own) {
    const Facts *facts = NULL;
    bool compares = node->operation == CGEN_OP_ICMP || node->operation == CGEN_OP_FCMP;
    if (is_small_integer(node->type) && !compares) {
        facts = facts_of_node(function, node);
        if ((facts->zeros | facts->ones) == low_bits(CGEN_WIDTH_OF(node->type)) &&
            !node_has_effects(function->compilation, node))
            return value_constant(function, node->type, facts->ones);
    }
    Value *slot = numbering_slot(function->folder->numbering, function, node);
    Value value = slot ? *slot : 0;
    if (value) {
        /* One value serves both, so it is known only by what both promise. */
        Node *shared = node_at(function, value);
        shared->flags &= node->flags;
        if (facts && shared->flags != node->flags)
            facts = facts_of_node(function, shared);
    } else {
        value = own ? own : value_insert(function, node);
    }
    if (slot)
        *slot = value;
    if (facts)
        facts_record(function, value, facts);
    return value;
}

Value fold_build(Function *function, const Node *node) {
    if (node->operation == CGEN_OP_CONSTANT)
        return value_constant(function, node->type, node->detail.bits);
    if (node->operation <= CGEN_OP_SYMBOL)
        return value_intern(function, node->operation, node->type, node->detail.bits);
    if (node->operation == CGEN_OP_PHI || node_block_count(node))
        return value_insert(function, node);
    Node copy;
    if (any_operand(node, is_replaced, function) || has_constant_on_the_left(function, node)) {
        copy = *node;
        copy.operands =
            arena_copy(function->arena, node->operands, node->operand_count * sizeof(Value));
        resolve_operands(function, &copy);
        if (has_constant_on_the_left(function, &copy))
            put_constant_on_the_right(function, &copy);
        node = &copy;
    }
    Value result = simplify(function, node);
    if (result)
        return result;
    return function->folder->numbering ? number(function, node, 0) : value_insert(function, node);
}

void fold_value(Function *function, Value value) {
    if (has_constant_on_the_left(function, node_at(function, value)))
        put_constant_on_the_right(function, node_at(function, value));
    Node copy = *node_at(function, value);
    Value result = simplify(function, &copy);
    if (!result && function->folder->numbering)
        result = number(function, &copy, value);
    if (result && result != value)
        value_replace(function, value, result);
}
