/* Shorthand for reading and building IR from hooks:
 *
 *     ir_binary(context, CGEN_OP_ADD, INTRINSIC(context, CGEN_I32, "amdgcn.sffbh", value), one); */
#ifndef AMDGPU_LOWERING_BUILD_H
#define AMDGPU_LOWERING_BUILD_H

#include "../family.h"

#include <string.h>

static inline const CgenNode *ir_node(CgenContext *context, CgenValue value) {
    return context->ir->node(context, value);
}

static inline CgenType ir_type(CgenContext *context, CgenValue value) {
    return ir_node(context, value)->type;
}

/* Where in the input the instruction that is being legalised lies. */
static inline CgenLocation ir_place(CgenContext *context) {
    return context->ir->location(context, 0);
}

/* Whether the value is a constant; if so, sets `bits`. */
static inline bool ir_is_constant(CgenContext *context, CgenValue value, uint64_t *bits) {
    const CgenNode *node = ir_node(context, value);
    *bits = node->detail.bits;
    return node->operation == CGEN_OP_CONSTANT;
}

/* The operands of a CgenNode, within its initialiser. */
#define IR_OPERANDS(...)                    \
    .operands = (CgenValue[]){__VA_ARGS__}, \
    .operand_count = sizeof((CgenValue[]){__VA_ARGS__}) / sizeof(CgenValue)

/* Takes further fields of the CgenNode. */
#define IR_BUILD(context, operator, result, ...) \
    (context)->ir->build(                        \
        context, &(CgenNode){.operation = (uint16_t)(operator), .type = (result), __VA_ARGS__})

/* The name is a literal without `llvm.`, and it is an error if the description lacks it. */
static inline uint32_t intrinsic_operator(CgenContext *context, const char *name) {
    return CGEN_OP_INTRINSIC + required_name(context, CGEN_NAME_INTRINSIC, name);
}

static inline bool is_intrinsic(CgenContext *context, const CgenNode *node, const char *name) {
    return node->operation >= CGEN_OP_INTRINSIC &&
           node->operation - CGEN_OP_INTRINSIC == find_name(context, CGEN_NAME_INTRINSIC, name);
}

#define INTRINSIC(context, result, name, ...) \
    IR_BUILD(context, intrinsic_operator(context, name), result, IR_OPERANDS(__VA_ARGS__))

/* An intrinsic without operands. */
static inline CgenValue ir_query(CgenContext *context, CgenType type, const char *name) {
    return IR_BUILD(context, intrinsic_operator(context, name), type);
}

static inline CgenValue ir_constant(CgenContext *context, CgenType type, uint64_t bits) {
    return IR_BUILD(context, CGEN_OP_CONSTANT, type, .detail.bits = bits);
}

static inline CgenValue ir_word(CgenContext *context, uint32_t bits) {
    return ir_constant(context, CGEN_I32, bits);
}

static inline CgenValue ir_undef(CgenContext *context, CgenType type) {
    return IR_BUILD(context, CGEN_OP_UNDEF, type);
}

static inline CgenValue ir_f32(CgenContext *context, float number) {
    uint32_t bits;
    memcpy(&bits, &number, sizeof bits);
    return ir_constant(context, CGEN_F32, bits);
}

static inline CgenValue ir_f64(CgenContext *context, double number) {
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return ir_constant(context, CGEN_F64, bits);
}

static inline CgenValue ir_convert(CgenContext *context, CgenOperator operation, CgenType type,
                                   CgenValue value) {
    return IR_BUILD(context, operation, type, IR_OPERANDS(value));
}

static inline CgenValue ir_bitcast(CgenContext *context, CgenType type, CgenValue value) {
    return ir_convert(context, CGEN_OP_BITCAST, type, value);
}

/* These four give the type of their first operand. */
static inline CgenValue ir_unary(CgenContext *context, CgenOperator operation, CgenValue value) {
    return ir_convert(context, operation, ir_type(context, value), value);
}

static inline CgenValue ir_binary(CgenContext *context, CgenOperator operation, CgenValue left,
                                  CgenValue right) {
    return IR_BUILD(context, operation, ir_type(context, left), IR_OPERANDS(left, right));
}

static inline CgenValue ir_with(CgenContext *context, CgenOperator operation, CgenValue left,
                                uint64_t constant) {
    return ir_binary(context, operation, left,
                     ir_constant(context, ir_type(context, left), constant));
}

static inline CgenValue ir_fma(CgenContext *context, CgenValue left, CgenValue right,
                               CgenValue addend) {
    return IR_BUILD(context, CGEN_OP_FMA, ir_type(context, left), IR_OPERANDS(left, right, addend));
}

/* Of integers or of floats. */
static inline CgenValue ir_compare(CgenContext *context, uint32_t predicate, CgenValue left,
                                   CgenValue right) {
    CgenTypeKind kind = CGEN_KIND_OF(ir_type(context, left));
    return IR_BUILD(context, kind == CGEN_KIND_FLOAT ? CGEN_OP_FCMP : CGEN_OP_ICMP, CGEN_I1,
                    IR_OPERANDS(left, right), .detail.bits = predicate);
}

static inline CgenValue ir_select(CgenContext *context, CgenValue condition, CgenValue chosen,
                                  CgenValue otherwise) {
    return IR_BUILD(context, CGEN_OP_SELECT, ir_type(context, chosen),
                    IR_OPERANDS(condition, chosen, otherwise));
}

static inline CgenValue ir_pack(CgenContext *context, CgenType type, CgenValue low,
                                CgenValue high) {
    return IR_BUILD(context, CGEN_OP_PACK, type, IR_OPERANDS(low, high));
}

static inline CgenValue ir_part(CgenContext *context, CgenType type, CgenValue value,
                                uint32_t word) {
    return IR_BUILD(context, CGEN_OP_PART, type, IR_OPERANDS(value), .detail.bits = word);
}

static inline CgenValue ir_load(CgenContext *context, CgenType type, CgenValue address,
                                AddressSpace space, uint32_t alignment, uint32_t flags) {
    return IR_BUILD(context, CGEN_OP_LOAD, type, IR_OPERANDS(address), .flags = flags,
                    .detail.access = {.space = (uint8_t)space,
                                      .alignment_log2 = (uint8_t)__builtin_ctz(alignment)});
}

#endif
