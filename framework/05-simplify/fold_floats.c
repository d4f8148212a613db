/* Rules for floats: signs, which are mere bits, and constant factors. */
#include "05-simplify/rules.h"

Value fold_float_sign(Function *function, const Node *node) {
    Form inner = form_of(function, node->operands[0]);
    bool is_negation = node->operation == CGEN_OP_FNEG;
    if (inner.operation == CGEN_OP_CONSTANT && !type_is_vector(node->type) &&
        CGEN_WIDTH_OF(node->type) <= 64) {
        uint64_t sign = UINT64_C(1) << (CGEN_WIDTH_OF(node->type) - 1);
        uint64_t bits = constant_bits(function, node->operands[0]);
        return value_constant(function, node->type, is_negation ? bits ^ sign : bits & ~sign);
    }
    if (inner.operation == CGEN_OP_FNEG)
        return is_negation ? inner.left
                           : build_unary(function, CGEN_OP_FABS, node->type, inner.left);
    bool is_unchanged = inner.operation == CGEN_OP_UNDEF
                            ? is_negation
                            : inner.operation == CGEN_OP_FABS && !is_negation;
    return is_unchanged ? node->operands[0] : 0;
}

/* The value of two constants' operation, or 0 if it is not to be folded. */
static Value evaluated(Function *function, CgenOperator operation, Value left, Value right) {
    return evaluate_floats(function, &(Node){.operation = (uint16_t)operation,
                                             .type = type_of(function, left),
                                             .operand_count = 2,
                                             .operands = (Value[]){left, right}});
}

static bool is_one(const Form *product) {
    return (product->type == CGEN_F32 && product->constant == 0x3f800000) ||
           (product->type == CGEN_F64 && product->constant == UINT64_C(0x3ff) << 52);
}

/* For FMUL, and for the product within FMA and FMULADD. */
Value fold_float_product(Function *function, const Node *node) {
    Form product = form_of_node(function, node);
    if (!product.has_constant)
        return 0;
    if (is_one(&product) && node->operand_count == 3 && function->folder->is_legal)
        return build_flagged(function, CGEN_OP_FADD, product.left, node->operands[2], node->flags);
    Form inner = form_of(function, product.left);
    if (!is_with_constant(&inner, CGEN_OP_FMUL) ||
        !(inner.flags & node->flags & CGEN_FLAG_REASSOCIATE))
        return 0;
    Value factor = evaluated(function, CGEN_OP_FMUL, inner.right, product.right);
    Node shorter = *node;
    shorter.flags &= inner.flags;
    shorter.operands = (Value[]){inner.left, factor, node->operands[node->operand_count - 1]};
    return factor ? fold_build(function, &shorter) : 0;
}
