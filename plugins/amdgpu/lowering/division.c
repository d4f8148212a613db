/* Floating-point division and square root, as cheap as the flags, the tolerance and the denormal
 * mode allow. The hardware's single-precision estimates are good to one unit in the last place,
 * but flush denormals; its double-precision ones have about half the bits. */
#include "lowering/lowering.h"

static CgenValue real(CgenContext *context, CgenType type, double number) {
    return type == CGEN_F64 ? ir_f64(context, number) : ir_f32(context, (float)number);
}

static CgenValue product(CgenContext *context, CgenValue left, CgenValue right) {
    return ir_binary(context, CGEN_OP_FMUL, left, right);
}

/* goal - left * right, rounded once. */
static CgenValue residual(CgenContext *context, CgenValue goal, CgenValue left, CgenValue right) {
    return ir_fma(context, ir_unary(context, CGEN_OP_FNEG, left), right, goal);
}

CgenValue refined_reciprocal(CgenContext *context, CgenValue divisor, uint32_t steps) {
    CgenType type = ir_type(context, divisor);
    CgenValue inverse = INTRINSIC(context, type, "amdgcn.rcp", divisor);
    while (steps--)
        inverse = ir_fma(context, residual(context, real(context, type, 1), divisor, inverse),
                         inverse, inverse);
    return inverse;
}

static CgenValue corrected_quotient(CgenContext *context, CgenValue dividend, CgenValue divisor,
                                    uint32_t steps) {
    CgenValue inverse = refined_reciprocal(context, divisor, steps);
    CgenValue quotient = product(context, dividend, inverse);
    return ir_fma(context, residual(context, dividend, divisor, quotient), inverse, quotient);
}

/* 1 or -1 if the value is that, else 0. */
static int32_t unit_sign(CgenContext *context, CgenValue value) {
    uint32_t width = CGEN_WIDTH_OF(ir_type(context, value));
    uint64_t one = width == 16 ? 0x3c00 : width == 32 ? 0x3f800000 : UINT64_C(0x3ff) << 52;
    uint64_t bits;
    if (!ir_is_constant(context, value, &bits))
        return 0;
    return (bits == one) - (bits == (one | UINT64_C(1) << (width - 1)));
}

static CgenValue times_dividend(CgenContext *context, const CgenNode *node, CgenValue inverse) {
    int32_t sign = unit_sign(context, node->operands[0]);
    if (sign)
        return sign > 0 ? inverse : ir_unary(context, CGEN_OP_FNEG, inverse);
    return IR_BUILD(context, CGEN_OP_FMUL, node->type, IR_OPERANDS(node->operands[0], inverse),
                    .flags = node->flags);
}

/* A reciprocal of a root is one instruction, where the two may be contracted. */
static CgenValue raw_reciprocal(CgenContext *context, const CgenNode *node) {
    const CgenNode *divisor = ir_node(context, node->operands[1]);
    if (node->flags & divisor->flags & CGEN_FLAG_CONTRACT &&
        is_intrinsic(context, divisor, "amdgcn.sqrt")) {
        CgenValue radicand = divisor->operands[0];
        return INTRINSIC(context, node->type, "amdgcn.rsq", radicand);
    }
    return refined_reciprocal(context, node->operands[1], 0);
}

/* The fractions are divided, so that nothing is denormal until the last step. */
static CgenValue divide_fractions(CgenContext *context, CgenValue dividend, CgenValue divisor) {
    CgenValue result =
        refined_reciprocal(context, ir_unary(context, CGEN_OP_FREXP_FRACTION, divisor), 0);
    CgenValue exponent = ir_word(context, 0);
    if (unit_sign(context, dividend) <= 0) {
        result = product(context, ir_unary(context, CGEN_OP_FREXP_FRACTION, dividend), result);
        exponent = ir_convert(context, CGEN_OP_FREXP_EXPONENT, CGEN_I32, dividend);
    }
    exponent = ir_binary(context, CGEN_OP_SUB, exponent,
                         ir_convert(context, CGEN_OP_FREXP_EXPONENT, CGEN_I32, divisor));
    return ir_binary(context, CGEN_OP_LDEXP, result, exponent);
}

/* A huge divisor is scaled down, or its reciprocal would be flushed. */
static CgenValue divide_flushing(CgenContext *context, CgenValue dividend, CgenValue divisor) {
    CgenValue magnitude = ir_unary(context, CGEN_OP_FABS, divisor);
    CgenValue is_huge = ir_compare(context, CGEN_GREATER, magnitude, ir_f32(context, 0x1p96F));
    CgenValue scale = ir_select(context, is_huge, ir_f32(context, 0x1p-32F), ir_f32(context, 1));
    CgenValue inverse = refined_reciprocal(context, product(context, divisor, scale), 0);
    return product(context, scale, product(context, dividend, inverse));
}

/* Selection writes the sequence, and needs a 1 of the same type for it. */
static CgenValue exact_quotient(CgenContext *context, const CgenNode *node) {
    return INTRINSIC(context, node->type, "amdgpu.divide", node->operands[0], node->operands[1],
                     real(context, node->type, 1));
}

static CgenValue divide_singles(CgenContext *context, const CgenNode *node) {
    CgenValue dividend = node->operands[0];
    CgenValue divisor = node->operands[1];
    float tolerance = node->detail.tolerance;
    bool flushes = !denormal_mode(context, CGEN_F32);
    bool is_reciprocal = tolerance >= 1 &&
                         (unit_sign(context, dividend) || node->flags & CGEN_FLAG_ALLOW_RECIPROCAL);
    if (node->flags & CGEN_FLAG_APPROXIMATE || (is_reciprocal && flushes))
        return times_dividend(context, node, raw_reciprocal(context, node));
    if (is_reciprocal)
        return times_dividend(context, node,
                              divide_fractions(context, ir_f32(context, 1), divisor));
    if (tolerance >= 2.5F)
        return (flushes ? divide_flushing : divide_fractions)(context, dividend, divisor);
    return exact_quotient(context, node);
}

/* No quotient of halves is so near a rounding boundary that single precision could cross it. */
static CgenValue divide_halves(CgenContext *context, const CgenNode *node) {
    if (node->flags & (CGEN_FLAG_APPROXIMATE | CGEN_FLAG_ALLOW_RECIPROCAL) ||
        unit_sign(context, node->operands[0]))
        return times_dividend(context, node, raw_reciprocal(context, node));
    CgenValue dividend = ir_convert(context, CGEN_OP_FPEXT, CGEN_F32, node->operands[0]);
    CgenValue divisor = ir_convert(context, CGEN_OP_FPEXT, CGEN_F32, node->operands[1]);
    CgenValue quotient = ir_convert(context, CGEN_OP_FPTRUNC, CGEN_F16,
                                    corrected_quotient(context, dividend, divisor, 0));
    return INTRINSIC(context, CGEN_F16, "amdgcn.div.fixup", quotient, node->operands[1],
                     node->operands[0]);
}

/* The reciprocal of a power of two mirrors its exponent around the bias of 15. */
static CgenValue divide_by_half_constant(CgenContext *context, const CgenNode *node,
                                         uint64_t bits) {
    uint64_t exponent = bits >> 10 & 31;
    if (bits & 0x3ff || !exponent || exponent >= 30)
        return 0;
    return times_dividend(context, node,
                          ir_constant(context, CGEN_F16, (bits & 0x8000) | (30 - exponent) << 10));
}

/* A constant's reciprocal will do if it is exact, or if it is allowed and the error is. */
static CgenValue divide_by_constant(CgenContext *context, const CgenNode *node) {
    uint64_t bits;
    if (!ir_is_constant(context, node->operands[1], &bits))
        return 0;
    if (node->type == CGEN_F16)
        return divide_by_half_constant(context, node, bits);
    double divisor;
    float single;
    memcpy(&divisor, &bits, sizeof divisor);
    memcpy(&single, &bits, sizeof single);
    bool is_single = node->type == CGEN_F32;
    divisor = is_single ? single : divisor;
    bool is_exact = !(bits << (is_single ? 41 : 12));
    bool is_allowed = node->flags & (CGEN_FLAG_ALLOW_RECIPROCAL | CGEN_FLAG_APPROXIMATE) ||
                      node->detail.tolerance >= 2.5F;
    double magnitude = __builtin_fabs(divisor);
    if (!(is_exact || is_allowed) || !(magnitude >= 0x1p-126 && magnitude <= 0x1p126))
        return 0;
    return times_dividend(context, node, real(context, node->type, 1 / divisor));
}

CgenValue lower_division(CgenContext *context, const CgenNode *node) {
    CgenValue result = divide_by_constant(context, node);
    if (result)
        return result;
    if (node->type != CGEN_F64)
        return node->type == CGEN_F32 ? divide_singles(context, node)
                                      : divide_halves(context, node);
    if (node->flags & CGEN_FLAG_APPROXIMATE)
        return corrected_quotient(context, node->operands[0], node->operands[1], 2);
    return exact_quotient(context, node);
}

/* Goldschmidt's iteration improves the root and half its reciprocal together; exact residuals
 * then settle the last bit. Zero and infinity would come out as NaN, so they go round it. */
static CgenValue iterate_root(CgenContext *context, CgenValue radicand, uint32_t corrections) {
    CgenType type = ir_type(context, radicand);
    CgenValue half = real(context, type, 0.5);
    CgenValue estimate = INTRINSIC(context, type, "amdgcn.rsq", radicand);
    CgenValue root = product(context, radicand, estimate);
    CgenValue slope = product(context, estimate, half);
    CgenValue error = residual(context, half, slope, root);
    root = ir_fma(context, root, error, root);
    slope = ir_fma(context, slope, error, slope);
    while (corrections--)
        root = ir_fma(context, residual(context, radicand, root, root), slope, root);
    CgenValue is_own_root = IR_BUILD(context, CGEN_OP_IS_FPCLASS, CGEN_I1, IR_OPERANDS(radicand),
                                     .detail.bits = CLASS_ZERO | CLASS_POSITIVE_INFINITY);
    return ir_select(context, is_own_root, radicand, root);
}

static CgenValue raw_root(CgenContext *context, const CgenNode *node, CgenValue radicand) {
    return IR_BUILD(context, intrinsic_operator(context, "amdgcn.sqrt"), node->type,
                    IR_OPERANDS(radicand), .flags = node->flags);
}

/* A tiny radicand is scaled up first: above the denormals, or so far that residuals are. */
CgenValue lower_square_root(CgenContext *context, const CgenNode *node) {
    CgenValue radicand = node->operands[0];
    bool is_single = node->type == CGEN_F32;
    bool is_rough = is_single && node->detail.tolerance >= 1;
    if (node->type == CGEN_F16 || (is_single && node->flags & CGEN_FLAG_APPROXIMATE) ||
        (is_rough && !may_be_denormal(context, radicand)))
        return raw_root(context, node, radicand);
    int32_t exponent = is_single ? 64 : 256;
    CgenValue is_tiny = ir_compare(context, CGEN_LESS, radicand,
                                   real(context, node->type, is_single ? 0x1p-64 : 0x1p-767));
    radicand = scaled_if(context, is_tiny, radicand, exponent);
    CgenValue root = is_rough ? raw_root(context, node, radicand)
                              : iterate_root(context, radicand, is_single ? 1 : 2);
    return scaled_if(context, is_tiny, root, -exponent / 2);
}
