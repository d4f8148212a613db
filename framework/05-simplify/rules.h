/* What the folder's files share: its state, and the vocabulary in which rules are written. */
#ifndef CGEN_SIMPLIFY_RULES_H
#define CGEN_SIMPLIFY_RULES_H

#include "00-support/bits.h"
#include "05-simplify/fold.h"

/* What is known about an integer. */
typedef struct Facts {
    uint64_t zeros, ones;
    uint32_t sign_bits;
    Type type; /* of the value when these were worked out; 0 if they were not */
} Facts;

typedef struct Folder {
    ARRAY(const Facts *) facts;  /* by Value; NULL where nothing is known */
    struct Numbering *numbering; /* while values are being numbered */
    uint32_t depth;              /* of rules that are building their results */
    bool is_legal;               /* the function is legal, and its phis are complete */
} Folder;

static inline Folder *folder_of(Function *function) {
    if (!function->folder)
        function->folder = NEW(function->arena, Folder);
    return function->folder;
}

/* An instruction as rules see it: a copy, which stays good while they build. */
typedef struct Form {
    uint32_t operation, flags;
    Type type;
    Value left, right; /* the first two operands, or 0 */
    bool has_constant; /* whether `right` is one */
    uint64_t constant;
} Form;

static inline Value operand_of(const Function *function, Value value, uint32_t index) {
    return value_resolve(function, node_at(function, value)->operands[index]);
}

static inline Form form_of_node(const Function *function, const Node *node) {
    Form form = {.operation = node->operation, .flags = node->flags, .type = node->type};
    if (node->operation == CGEN_OP_PHI || !node->operand_count)
        return form;
    form.left = value_resolve(function, node->operands[0]);
    if (node->operand_count > 1) {
        form.right = value_resolve(function, node->operands[1]);
        form.has_constant = is_constant(function, form.right);
        form.constant = constant_bits(function, form.right);
    }
    return form;
}

static inline Form form_of(const Function *function, Value value) {
    return form_of_node(function, node_at(function, value));
}

static inline bool is_with_constant(const Form *form, CgenOperator operation) {
    return form->operation == operation && form->has_constant;
}

static inline bool is_operation(const Function *function, Value value, CgenOperator operation) {
    return node_at(function, value)->operation == operation;
}

static inline bool is_undef(const Function *function, Value value) {
    return is_operation(function, value, CGEN_OP_UNDEF);
}

static inline bool is_number(const Function *function, Value value, uint64_t bits) {
    return is_constant(function, value) && constant_bits(function, value) == bits;
}

/* Whether a type is a scalar integer that fits a constant's bits. */
static inline bool is_small_integer(Type type) {
    return CGEN_KIND_OF(type) == CGEN_KIND_INTEGER && type <= CGEN_I64;
}

static inline uint32_t type_words(const Function *function, Type type) {
    return (type_bits(function->compilation->module, type) + 31) / 32;
}

Value build_flagged(Function *function, CgenOperator operation, Value left, Value right,
                    uint32_t flags);
/* A shift by a constant, of an i32 or in legal IR. */
Value build_shift(Function *function, CgenOperator operation, Value value, uint32_t amount);
/* The i64 of two words. */
Value build_pair(Function *function, Value low, Value high);

static inline Value build_word(Function *function, Value whole, uint32_t index) {
    return build_part(function, CGEN_I32, whole, index);
}

/* Simplifies an instruction whose operands are resolved, with the cursor before it. It is replaced
 * if a simpler value equals it, or one that has been numbered. */
void fold_value(Function *function, Value value);

/* A rule returns a simpler value that equals the node, or 0. The node is the caller's copy. */
typedef Value Rule(Function *function, const Node *node);

Rule evaluate_integers, evaluate_floats; /* where all operands are constants */
Rule fold_integer, fold_wide_integer, fold_pointer_add;
Rule fold_compare, fold_select, fold_extension, fold_float_sign, fold_float_product;
Rule fold_bitcast, fold_pack, fold_part, fold_compose, fold_extract;

bool integers_compare(uint32_t predicate, uint32_t width, uint64_t left, uint64_t right);
/* The opposite of an i1, if it can be had without an XOR; else 0. */
Value fold_not(Function *function, Value condition);
/* One comparison for the AND or OR of two that each ask whether a float is a NaN; or 0. */
Value join_nan_tests(Function *function, const Form *logic);
/* Logic on two conditions that are widened alike, as one that is widened; or 0. */
Value join_widened_conditions(Function *function, const Form *logic);
/* Whether it is an ADD, or an OR that cannot carry. */
bool is_sum(Function *function, const Form *form);
/* An operand of `value`, or one further up, that equals it in these bits; else `value`. */
Value simplest_in_bits(Function *function, Value value, uint64_t bits);

Facts facts_of(Function *function, Value value);
/* From those of the operands. The node is of a small integer type, and is not a phi. */
const Facts *facts_of_node(Function *function, const Node *node);
/* The facts must last as long as the function, as those above do. */
void facts_record(Function *function, Value value, const Facts *facts);

static inline bool is_not_negative(Function *function, Value value) {
    return facts_of(function, value).zeros >> (CGEN_WIDTH_OF(type_of(function, value)) - 1) & 1;
}

#endif
