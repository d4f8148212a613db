/* Shorthands for fold_build. */
#include "05-simplify/rules.h"

static Value build(Function *function, CgenOperator operation, Type type, const Value *operands,
                   uint32_t count, uint64_t detail) {
    return fold_build(function, &(Node){.operation = (uint16_t)operation,
                                        .type = type,
                                        .operand_count = count,
                                        .operands = (Value *)operands,
                                        .detail.bits = detail});
}

Value build_unary(Function *function, CgenOperator operation, Type type, Value operand) {
    return build(function, operation, type, &operand, 1, 0);
}

Value build_binary(Function *function, CgenOperator operation, Value left, Value right) {
    return build(function, operation, type_of(function, left), (Value[]){left, right}, 2, 0);
}

Value build_ternary(Function *function, CgenOperator operation, Value first, Value second,
                    Value third) {
    return build(function, operation, type_of(function, first), (Value[]){first, second, third}, 3,
                 0);
}

Value build_with_constant(Function *function, CgenOperator operation, Value left, uint64_t right) {
    return build_binary(function, operation, left,
                        value_constant(function, type_of(function, left), right));
}

Value build_compare(Function *function, uint32_t predicate, Value left, Value right) {
    Type type = type_of(function, left);
    bool is_float = CGEN_KIND_OF(type) == CGEN_KIND_FLOAT || CGEN_KIND_OF(type) == CGEN_KIND_BFLOAT;
    return build(function, is_float ? CGEN_OP_FCMP : CGEN_OP_ICMP,
                 CGEN_VECTOR(CGEN_I1, CGEN_LENGTH_OF(type)), (Value[]){left, right}, 2, predicate);
}

Value build_select(Function *function, Value condition, Value chosen, Value otherwise) {
    return build(function, CGEN_OP_SELECT, type_of(function, chosen),
                 (Value[]){condition, chosen, otherwise}, 3, 0);
}

Value build_part(Function *function, Type type, Value whole, uint32_t first_word) {
    return build(function, CGEN_OP_PART, type, &whole, 1, first_word);
}

Value build_pack(Function *function, Type type, const Value *parts, uint32_t count) {
    return build(function, CGEN_OP_PACK, type, parts, count, 0);
}

Value build_flagged(Function *function, CgenOperator operation, Value left, Value right,
                    uint32_t flags) {
    return fold_build(function, &(Node){.operation = (uint16_t)operation,
                                        .flags = flags,
                                        .type = type_of(function, left),
                                        .operand_count = 2,
                                        .operands = (Value[]){left, right}});
}

Value build_shift(Function *function, CgenOperator operation, Value value, uint32_t amount) {
    return build_binary(function, operation, value, value_constant(function, CGEN_I32, amount));
}

Value build_pair(Function *function, Value low, Value high) {
    return build_pack(function, CGEN_I64, (Value[]){low, high}, 2);
}
