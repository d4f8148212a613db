/* Exponentials, logarithms and trigonometry. The hardware has them in base two and in turns, good
 * to one unit in the last place, and without denormals in single precision. */
#include "lowering/lowering.h"

static const double log2_of_e = 1.4426950408889634;
static const double log2_of_ten = 3.321928094887362;
static const double turns_in_radian = 0.15915494309189535;

static CgenValue add(CgenContext *context, CgenValue left, CgenValue right) {
    return ir_binary(context, CGEN_OP_FADD, left, right);
}

static CgenValue times(CgenContext *context, CgenValue value, double factor) {
    return factor == 1 ? value
                       : ir_binary(context, CGEN_OP_FMUL, value, ir_f32(context, (float)factor));
}

static CgenValue is_below(CgenContext *context, CgenValue value, double limit) {
    return ir_compare(context, CGEN_LESS, value, ir_f32(context, (float)limit));
}

static CgenValue either(CgenContext *context, CgenValue condition, double number) {
    return ir_select(context, condition, ir_f32(context, (float)number), ir_f32(context, 0));
}

bool may_be_denormal(CgenContext *context, CgenValue value) {
    const CgenNode *node = ir_node(context, value);
    switch (node->operation) {
    case CGEN_OP_FPEXT:
    case CGEN_OP_UITOFP:
    case CGEN_OP_SITOFP:
    case CGEN_OP_FREXP_FRACTION:
        return false;
    default:
        return denormal_mode(context, CGEN_F32) & DENORMALS_IN;
    }
}

CgenValue scaled_if(CgenContext *context, CgenValue condition, CgenValue value, int32_t exponent) {
    return ir_binary(
        context, CGEN_OP_LDEXP, value,
        ir_select(context, condition, ir_word(context, (uint32_t)exponent), ir_word(context, 0)));
}

/* What rounding lost when `rounded` was made from the value and the factor, the factor's own
 * rounding included. */
static CgenValue product_error(CgenContext *context, CgenValue value, double factor,
                               CgenValue rounded) {
    float leading = (float)factor;
    CgenValue error =
        ir_fma(context, value, ir_f32(context, leading), ir_unary(context, CGEN_OP_FNEG, rounded));
    return ir_fma(context, value, ir_f32(context, (float)(factor - leading)), error);
}

static CgenValue raw_power_of_two(CgenContext *context, CgenValue exponent) {
    return INTRINSIC(context, CGEN_F32, "amdgcn.exp2", exponent);
}

static CgenValue power_of_two(CgenContext *context, CgenValue exponent) {
    if (!(denormal_mode(context, CGEN_F32) & DENORMALS_OUT))
        return raw_power_of_two(context, exponent);
    CgenValue is_tiny = is_below(context, exponent, -126);
    CgenValue power =
        raw_power_of_two(context, add(context, exponent, either(context, is_tiny, 64)));
    return scaled_if(context, is_tiny, power, -64);
}

/* The exponent's whole part goes to ldexp, so that its fraction keeps all bits. */
static CgenValue exponential(CgenContext *context, const CgenNode *node, double log2_of_base) {
    CgenValue value = node->operands[0];
    CgenValue exponent = times(context, value, log2_of_base);
    if (log2_of_base == 1 || node->flags & CGEN_FLAG_APPROXIMATE)
        return power_of_two(context, exponent);
    CgenValue whole = ir_unary(context, CGEN_OP_RINT, exponent);
    CgenValue fraction = ir_binary(context, CGEN_OP_FSUB, exponent, whole);
    CgenValue power = raw_power_of_two(
        context, add(context, fraction, product_error(context, value, log2_of_base, exponent)));
    power = ir_binary(context, CGEN_OP_LDEXP, power,
                      ir_convert(context, CGEN_OP_FPTOSI, CGEN_I32, whole));
    /* Far out of range, the fraction is meaningless. */
    power = ir_select(context, is_below(context, value, -256), ir_f32(context, 0), power);
    if (node->flags & CGEN_FLAG_NO_INFINITIES)
        return power;
    return ir_select(context, ir_compare(context, CGEN_GREATER, value, ir_f32(context, 256)),
                     ir_f32(context, __builtin_inff()), power);
}

static CgenValue change_base(CgenContext *context, CgenValue logarithm, double factor,
                             uint32_t flags) {
    CgenValue rounded = times(context, logarithm, factor);
    if (factor == 1 || flags & CGEN_FLAG_APPROXIMATE)
        return rounded;
    CgenValue exact = add(context, rounded, product_error(context, logarithm, factor, rounded));
    if (flags & CGEN_FLAG_NO_INFINITIES)
        return exact;
    CgenValue is_finite =
        is_below(context, ir_unary(context, CGEN_OP_FABS, logarithm), __builtin_inf());
    return ir_select(context, is_finite, exact, logarithm);
}

static CgenValue logarithm(CgenContext *context, CgenValue value, double log2_of_base,
                           uint32_t flags) {
    CgenValue is_tiny = may_be_denormal(context, value) ? is_below(context, value, 0x1p-126) : 0;
    if (is_tiny)
        value = scaled_if(context, is_tiny, value, 32);
    CgenValue result = change_base(context, INTRINSIC(context, CGEN_F32, "amdgcn.log", value),
                                   1 / log2_of_base, flags);
    return is_tiny ? ir_binary(context, CGEN_OP_FSUB, result,
                               either(context, is_tiny, 32 / log2_of_base))
                   : result;
}

static CgenValue has_fraction(CgenContext *context, CgenValue value) {
    return ir_compare(context, UNEQUAL, ir_unary(context, CGEN_OP_FTRUNC, value), value);
}

/* The legacy product of zero and anything is zero, which gives 1 for 1^y and for x^0. */
static CgenValue power(CgenContext *context, CgenValue base, CgenValue exponent) {
    CgenValue bits = logarithm(context, ir_unary(context, CGEN_OP_FABS, base), 1, 0);
    CgenValue magnitude =
        power_of_two(context, INTRINSIC(context, CGEN_F32, "amdgcn.fmul.legacy", exponent, bits));
    CgenValue is_broken = has_fraction(context, exponent);
    CgenValue is_odd = ir_binary(context, CGEN_OP_XOR,
                                 has_fraction(context, times(context, exponent, 0.5)), is_broken);
    CgenValue result = ir_select(context, is_odd,
                                 ir_binary(context, CGEN_OP_COPYSIGN, magnitude, base), magnitude);
    CgenValue is_negative = IR_BUILD(context, CGEN_OP_IS_FPCLASS, CGEN_I1, IR_OPERANDS(base),
                                     .detail.bits = CLASS_NEGATIVE_FINITE);
    return ir_select(context, ir_binary(context, CGEN_OP_AND, is_negative, is_broken),
                     ir_f32(context, __builtin_nanf("")), result);
}

static CgenValue trigonometric(CgenContext *context, const CgenNode *node) {
    CgenValue turns = times(context, node->operands[0], turns_in_radian);
    if (has_feature(context, "trig-reduced-range"))
        turns = INTRINSIC(context, CGEN_F32, "amdgcn.fract", turns);
    return INTRINSIC(context, CGEN_F32,
                     node->operation == CGEN_OP_SIN ? "amdgcn.sin" : "amdgcn.cos", turns);
}

/* For a half, the roughest way in single precision is more than good enough. */
static CgenValue of_half(CgenContext *context, const CgenNode *node, bool is_exponential,
                         double log2_of_base) {
    if (log2_of_base == 1)
        return INTRINSIC(context, CGEN_F16, is_exponential ? "amdgcn.exp2" : "amdgcn.log",
                         node->operands[0]);
    CgenValue value = ir_convert(context, CGEN_OP_FPEXT, CGEN_F32, node->operands[0]);
    value = is_exponential ? raw_power_of_two(context, times(context, value, log2_of_base))
                           : logarithm(context, value, log2_of_base, CGEN_FLAG_APPROXIMATE);
    return ir_convert(context, CGEN_OP_FPTRUNC, CGEN_F16, value);
}

CgenValue lower_elementary_function(CgenContext *context, const CgenNode *node) {
    uint32_t operation = node->operation;
    if (operation < CGEN_OP_SIN || node->type == CGEN_F64)
        return 0;
    if (operation <= CGEN_OP_COS || operation == CGEN_OP_POW) {
        if (node->type != CGEN_F32)
            return 0;
        return operation == CGEN_OP_POW ? power(context, node->operands[0], node->operands[1])
                                        : trigonometric(context, node);
    }
    bool is_exponential = operation < CGEN_OP_LOG;
    double log2_of_base = (double[]){
        log2_of_e, 1, log2_of_ten}[operation - (is_exponential ? CGEN_OP_EXP : CGEN_OP_LOG)];
    if (node->type == CGEN_F16)
        return of_half(context, node, is_exponential, log2_of_base);
    return is_exponential ? exponential(context, node, log2_of_base)
                          : logarithm(context, node->operands[0], log2_of_base, node->flags);
}
