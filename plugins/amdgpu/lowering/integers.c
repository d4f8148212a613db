/* Integer division, short products and bit counts. There is no divider, so a quotient is estimated
 * from below with the floating-point reciprocal, and then raised while the remainder allows. */
#include "lowering/lowering.h"

/* Up to here, one multiplication in single precision gives the exact quotient. */
enum { SHORT_DIVIDEND_BITS = 21 };

typedef struct Division {
    CgenValue divisor, quotient, remainder;
} Division;

CgenValue resize(CgenContext *context, CgenType type, CgenValue value) {
    bool grows = CGEN_WIDTH_OF(type) > CGEN_WIDTH_OF(ir_type(context, value));
    return ir_convert(context, grows ? CGEN_OP_ZEXT : CGEN_OP_TRUNC, type, value);
}

static bool fits(CgenContext *context, CgenValue value, uint32_t bits, bool is_signed) {
    uint32_t width = CGEN_WIDTH_OF(ir_type(context, value));
    if (is_signed)
        return context->ir->sign_bits(context, value) >= width - bits;
    uint64_t zeros;
    uint64_t ones;
    context->ir->known_bits(context, value, &zeros, &ones);
    return !(~zeros << (64 - width) >> (64 - width) >> bits);
}

static void take_multiple(CgenContext *context, Division *division, CgenValue times) {
    division->quotient = ir_binary(context, CGEN_OP_ADD, division->quotient, times);
    division->remainder = ir_binary(context, CGEN_OP_SUB, division->remainder,
                                    ir_binary(context, CGEN_OP_MUL, times, division->divisor));
}

static void take_one_if_it_fits(CgenContext *context, Division *division) {
    CgenValue fits = ir_compare(context, AT_LEAST, division->remainder, division->divisor);
    CgenValue less = ir_binary(context, CGEN_OP_SUB, division->remainder, division->divisor);
    CgenValue more = ir_with(context, CGEN_OP_ADD, division->quotient, 1);
    division->quotient = ir_select(context, fits, more, division->quotient);
    division->remainder = ir_select(context, fits, less, division->remainder);
}

/* With a half added to the dividend, the true quotient is at least 0.5 / divisor from any whole
 * number, which is more than the error of the reciprocal and the product. */
static void divide_short(CgenContext *context, Division *division, bool is_signed) {
    CgenOperator to_float = is_signed ? CGEN_OP_SITOFP : CGEN_OP_UITOFP;
    CgenValue dividend = ir_convert(context, to_float, CGEN_F32, division->remainder);
    CgenValue divisor = ir_convert(context, to_float, CGEN_F32, division->divisor);
    CgenValue half = ir_f32(context, 0.5F);
    if (is_signed)
        half = ir_binary(context, CGEN_OP_COPYSIGN, half, dividend);
    dividend = ir_binary(context, CGEN_OP_FADD, dividend, half);
    CgenValue quotient =
        ir_binary(context, CGEN_OP_FMUL, dividend, refined_reciprocal(context, divisor, 0));
    take_multiple(
        context, division,
        ir_convert(context, is_signed ? CGEN_OP_FPTOSI : CGEN_OP_FPTOUI, CGEN_I32, quotient));
}

/* 2^32 / divisor, from below, is sharpened by one Newton step in integers. The quotient is then
 * at most two short. */
static void divide_words(CgenContext *context, Division *division) {
    CgenValue divisor = division->divisor;
    CgenValue estimate =
        refined_reciprocal(context, ir_convert(context, CGEN_OP_UITOFP, CGEN_F32, divisor), 0);
    estimate = ir_binary(context, CGEN_OP_FMUL, estimate, ir_f32(context, 0x1p32F - 512));
    CgenValue inverse = ir_convert(context, CGEN_OP_FPTOUI, CGEN_I32, estimate);
    CgenValue negated = ir_binary(context, CGEN_OP_SUB, ir_word(context, 0), divisor);
    CgenValue error = ir_binary(context, CGEN_OP_MUL, negated, inverse);
    inverse = ir_binary(context, CGEN_OP_ADD, inverse,
                        ir_binary(context, CGEN_OP_UMUL_HIGH, inverse, error));
    take_multiple(context, division,
                  ir_binary(context, CGEN_OP_UMUL_HIGH, division->remainder, inverse));
    take_one_if_it_fits(context, division);
    take_one_if_it_fits(context, division);
}

/* In double precision all rounding errors stay below 2^-50, so the scaled reciprocal errs low. The
 * first estimate leaves a quotient below 2^17, and the second is at most one short. */
static void divide_pairs(CgenContext *context, Division *division) {
    CgenValue inverse = refined_reciprocal(
        context, ir_convert(context, CGEN_OP_UITOFP, CGEN_F64, division->divisor), 2);
    inverse = ir_binary(context, CGEN_OP_FMUL, inverse, ir_f64(context, 1 - 0x1p-49));
    for (uint32_t bits = 64; bits >= 32; bits -= 32) {
        CgenValue dividend = ir_convert(context, CGEN_OP_UITOFP, CGEN_F64, division->remainder);
        CgenValue estimate = ir_convert(context, CGEN_OP_FPTOUI, CGEN_INTEGER(bits),
                                        ir_binary(context, CGEN_OP_FMUL, dividend, inverse));
        take_multiple(context, division, resize(context, CGEN_I64, estimate));
    }
    take_one_if_it_fits(context, division);
}

static CgenValue divide_as_words(CgenContext *context, const CgenNode *node, bool is_signed) {
    CgenValue dividend = resize(context, CGEN_I32, node->operands[0]);
    CgenValue result =
        ir_binary(context, node->operation, dividend, resize(context, CGEN_I32, node->operands[1]));
    return ir_convert(context, is_signed ? CGEN_OP_SEXT : CGEN_OP_ZEXT, CGEN_I64, result);
}

CgenValue lower_integer_division(CgenContext *context, const CgenNode *node) {
    bool is_signed = node->operation == CGEN_OP_SDIV || node->operation == CGEN_OP_SREM;
    bool wants_remainder = node->operation >= CGEN_OP_UREM;
    CgenValue dividend = node->operands[0];
    CgenValue divisor = node->operands[1];
    /* The most negative word over -1 does not fit a word. */
    if (node->type == CGEN_I64 && fits(context, dividend, is_signed ? 30 : 32, is_signed) &&
        fits(context, divisor, is_signed ? 31 : 32, is_signed))
        return divide_as_words(context, node, is_signed);
    Division division = {divisor, ir_constant(context, node->type, 0), dividend};
    if (node->type == CGEN_I32 && fits(context, dividend, SHORT_DIVIDEND_BITS, is_signed))
        divide_short(context, &division,
                     is_signed && !(fits(context, dividend, 31, false) &&
                                    fits(context, divisor, 31, false)));
    else if (is_signed)
        return 0;
    else if (node->type == CGEN_I32)
        divide_words(context, &division);
    else
        divide_pairs(context, &division);
    return wants_remainder ? division.remainder : division.quotient;
}

/* The 24-bit multiplier is four times as fast, and junk above a factor does not reach the bits that
 * count. A constant factor is left for the optimiser to see. */
CgenValue rewrite_short_product(CgenContext *context, const CgenNode *node) {
    uint64_t bits;
    if (CGEN_LENGTH_OF(node->type) || CGEN_WIDTH_OF(node->type) > 24 || node->type == CGEN_I1 ||
        ir_is_constant(context, node->operands[0], &bits) ||
        ir_is_constant(context, node->operands[1], &bits))
        return 0;
    return INTRINSIC(context, node->type, "amdgpu.mul.short", node->operands[0], node->operands[1]);
}

/* The hardware gives all ones for zero, which loses against any count. */
CgenValue lower_bit_count(CgenContext *context, const CgenNode *node) {
    bool is_leading = node->operation == CGEN_OP_CTLZ;
    const char *search = is_leading ? "amdgpu.clz" : "amdgpu.ctz";
    CgenValue value = node->operands[0];
    CgenValue count =
        INTRINSIC(context, CGEN_I32, search,
                  ir_part(context, CGEN_I32, value, is_leading && node->type == CGEN_I64));
    if (node->type == CGEN_I64) {
        CgenValue further =
            INTRINSIC(context, CGEN_I32, search, ir_part(context, CGEN_I32, value, !is_leading));
        count = ir_binary(context, CGEN_OP_UMIN, count, ir_with(context, CGEN_OP_OR, further, 32));
    }
    if (!(node->flags & CGEN_FLAG_NONZERO))
        count = ir_with(context, CGEN_OP_UMIN, count, CGEN_WIDTH_OF(node->type));
    return resize(context, node->type, count);
}
