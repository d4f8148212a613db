/* Conversions that involve a float, from those between a word, f32 and f64, and between f32 and
 * f16. Each result is rounded as if in one step. */
#include "06-legalise/legaliser.h"

#include <math.h>

static bool is_single_or_double(Type type) {
    return type == CGEN_F32 || type == CGEN_F64;
}

/* Rounds to the neighbour whose last bit is set, which keeps for a second rounding the knowledge
 * that something was lost. */
static Value single_rounded_to_odd(Legaliser *self, Value value) {
    Value nearest = convert(self, CGEN_OP_FPTRUNC, CGEN_F32, value);
    Value kept = unary(self, CGEN_OP_FABS, convert(self, CGEN_OP_FPEXT, CGEN_F64, nearest));
    Value wanted = unary(self, CGEN_OP_FABS, value);
    Value went_up = compare(self, CGEN_GREATER, kept, wanted);
    Value is_inexact = compare(self, UNEQUAL, kept, wanted);
    Value bits = binary(self, CGEN_OP_SUB, word_at(self, nearest, 0),
                        convert(self, CGEN_OP_ZEXT, CGEN_I32, went_up));
    bits = binary(self, CGEN_OP_OR, bits, convert(self, CGEN_OP_ZEXT, CGEN_I32, is_inexact));
    return from_words(self, CGEN_F32, &bits);
}

static Value round_to_bfloat(Legaliser *self, Value value, uint32_t flags) {
    Value bits = word_at(self, value, 0);
    Value parity = with_constant(self, CGEN_OP_AND, with_constant(self, CGEN_OP_LSHR, bits, 16), 1);
    Value rounded =
        with_constant(self, CGEN_OP_ADD, binary(self, CGEN_OP_ADD, bits, parity), 0x7fff);
    if (!(flags & CGEN_FLAG_NO_NANS))
        rounded = choose(self, compare(self, CGEN_UNORDERED, value, value),
                         with_constant(self, CGEN_OP_OR, bits, 1U << 22), rounded);
    return bits_as(self, CGEN_BF16, rounded, 16);
}

static Value truncate_float(Legaliser *self, const Node *node, Type source) {
    Value value = node->operands[0];
    if (source == CGEN_F32 && node->type == CGEN_BF16)
        return round_to_bfloat(self, value, node->flags);
    if (source != CGEN_F64 || node->type == CGEN_F32)
        return 0;
    Value single = node->flags & CGEN_FLAG_APPROXIMATE
                       ? convert(self, CGEN_OP_FPTRUNC, CGEN_F32, value)
                       : single_rounded_to_odd(self, value);
    return rebuild(self, node, node->type, &single);
}

static Value extend_float(Legaliser *self, Type type, Value value) {
    if (type == CGEN_F64 && CGEN_WIDTH_OF(type_at(self, value)) == 16)
        return convert(self, CGEN_OP_FPEXT, type, convert(self, CGEN_OP_FPEXT, CGEN_F32, value));
    if (type != CGEN_F32 || type_at(self, value) != CGEN_BF16)
        return 0;
    Value bits = with_constant(self, CGEN_OP_SHL, word_at(self, value, 0), 16);
    return from_words(self, type, &bits);
}

/* Moves the leading one to the top, and converts as many words as the float has. The last bit of
 * those tells whether anything lay below them. */
static Value normalise_and_convert(Legaliser *self, Type type, Value value) {
    uint32_t kept = CGEN_WIDTH_OF(type);
    uint32_t dropped = CGEN_WIDTH_OF(type_at(self, value)) - kept;
    Value upper = bits_as(self, CGEN_INTEGER(dropped), value, kept);
    Value shift = word_at(self, unary(self, CGEN_OP_CTLZ, upper), 0);
    Value normal = binary(self, CGEN_OP_SHL, value, shift);
    Value below = bits_as(self, CGEN_INTEGER(dropped), normal, 0);
    Value sticky = resized(self, CGEN_INTEGER(kept), with_constant(self, CGEN_OP_UMIN, below, 1),
                           EXTENSION_ZEROS);
    Value top =
        binary(self, CGEN_OP_OR, bits_as(self, CGEN_INTEGER(kept), normal, dropped), sticky);
    return binary(self, CGEN_OP_LDEXP, convert(self, CGEN_OP_UITOFP, type, top),
                  binary(self, CGEN_OP_SUB, word(self, dropped), shift));
}

static bool fits_in_word(Legaliser *self, Value value, bool is_signed) {
    uint32_t width = CGEN_WIDTH_OF(type_at(self, value));
    if (width != 64)
        return width <= WORD_BITS;
    return is_signed ? sign_bits(self->function, value) > WORD_BITS
                     : known_bits(self->function, value).zeros >> WORD_BITS == UINT32_MAX;
}

static Value wide_integer_to_float(Legaliser *self, CgenOperator operation, Type type,
                                   Value value) {
    if (type == CGEN_F64 && type_at(self, value) == CGEN_I64)
        return ternary(self, CGEN_OP_FMA, convert(self, operation, type, word_at(self, value, 1)),
                       real(self, type, 0x1p32),
                       convert(self, CGEN_OP_UITOFP, type, word_at(self, value, 0)));
    if (operation == CGEN_OP_UITOFP)
        return normalise_and_convert(self, type, value);
    Value magnitude = convert(self, CGEN_OP_UITOFP, type, unary(self, CGEN_OP_ABS, value));
    Value sign = last_word(self, value, EXTENSION_JUNK);
    return binary(self, CGEN_OP_COPYSIGN, magnitude, from_words(self, type, (Value[]){sign, sign}));
}

static Value integer_to_float(Legaliser *self, CgenOperator operation, Type type, Value value) {
    bool is_signed = operation == CGEN_OP_SITOFP;
    Extension extension = is_signed ? EXTENSION_SIGNS : EXTENSION_ZEROS;
    uint32_t width = CGEN_WIDTH_OF(type_at(self, value));
    /* What f32 cannot hold exactly is too large for f16, but not for bfloat. */
    if (CGEN_WIDTH_OF(type) == 16)
        return convert(
            self, CGEN_OP_FPTRUNC, type,
            convert(self, operation, type == CGEN_F16 || width <= 24 ? CGEN_F32 : CGEN_F64, value));
    if (width == WORD_BITS || !is_single_or_double(type))
        return 0;
    if (width == 1)
        return choose(self, value, real(self, type, is_signed ? -1 : 1), real(self, type, 0));
    if (fits_in_word(self, value, is_signed))
        return convert(self, operation, type, resized(self, CGEN_I32, value, extension));
    value = resized(self, CGEN_INTEGER(round_up(width, WORD_BITS)), value, extension);
    return wide_integer_to_float(self, operation, type, value);
}

static int32_t exponent_limit(Type type) {
    return type == CGEN_F32 ? 128 : 1024;
}

/* Takes the words off a whole number from the top. Each step is exact, unless the number is
 * negative and has fewer bits than the two lowest words. */
static Value peel_words(Legaliser *self, CgenOperator top_conversion, Type type, Value value) {
    Type source = type_at(self, value);
    uint32_t count = words_of(self, type);
    Value *words = new_values(self, count);
    Value rest = unary(self, CGEN_OP_FTRUNC, value);
    for (uint32_t index = count - 1; index; index--) {
        int32_t exponent = (int32_t)index * WORD_BITS;
        words[index] = word(self, 0);
        if (exponent >= exponent_limit(source))
            continue;
        Value digit =
            unary(self, CGEN_OP_FLOOR,
                  binary(self, CGEN_OP_FMUL, rest, real(self, source, ldexp(1, -exponent))));
        words[index] = convert(self, top_conversion, CGEN_I32, digit);
        rest = ternary(self, CGEN_OP_FMA, digit, real(self, source, -ldexp(1, exponent)), rest);
    }
    words[0] = convert(self, CGEN_OP_FPTOUI, CGEN_I32, rest);
    return from_words(self, type, words);
}

static Value float_to_integer(Legaliser *self, CgenOperator operation, Type type, Value value) {
    Type source = type_at(self, value);
    bool is_signed = operation == CGEN_OP_FPTOSI;
    if (type != CGEN_I32 && (CGEN_WIDTH_OF(type) < WORD_BITS || source == CGEN_F16))
        return resized(self, type, convert(self, operation, CGEN_I32, value),
                       is_signed ? EXTENSION_SIGNS : EXTENSION_ZEROS);
    if (CGEN_WIDTH_OF(source) == 16)
        return convert(self, operation, type, convert(self, CGEN_OP_FPEXT, CGEN_F32, value));
    if (type == CGEN_I32 || !is_single_or_double(source))
        return 0;
    if (!is_signed || (source == CGEN_F64 && CGEN_WIDTH_OF(type) <= 64))
        return peel_words(self, operation, type, value);
    Value sign = sign_mask(self, last_word(self, value, EXTENSION_JUNK));
    return negated_if(self, resized(self, type, sign, EXTENSION_SIGNS),
                      convert(self, CGEN_OP_FPTOUI, type, unary(self, CGEN_OP_FABS, value)));
}

static Value clamp_word(Legaliser *self, Type type, Value value, bool is_signed) {
    uint64_t largest = low_bits(CGEN_WIDTH_OF(type) - is_signed);
    value = with_constant(self, is_signed ? CGEN_OP_SMIN : CGEN_OP_UMIN, value, largest);
    if (is_signed)
        value = with_constant(self, CGEN_OP_SMAX, value, ~largest);
    return from_chunks(self, type, &value, 1, is_signed ? EXTENSION_SIGNS : EXTENSION_ZEROS);
}

static Value saturate(Legaliser *self, CgenOperator operation, Type type, Value value) {
    Type source = type_at(self, value);
    bool is_signed = operation == CGEN_OP_FPTOSI_SAT;
    if (CGEN_WIDTH_OF(source) == 16)
        return convert(self, operation, type, convert(self, CGEN_OP_FPEXT, CGEN_F32, value));
    if (CGEN_WIDTH_OF(type) < WORD_BITS)
        return clamp_word(self, type, convert(self, operation, CGEN_I32, value), is_signed);
    int32_t exponent = (int32_t)CGEN_WIDTH_OF(type) - is_signed;
    double limit = exponent < exponent_limit(source) ? ldexp(1, exponent) : INFINITY;
    Value largest = with_constant(self, CGEN_OP_LSHR, all_ones(self, type), is_signed);
    Value least = binary(self, CGEN_OP_XOR, largest, all_ones(self, type));
    Value result = convert(self, is_signed ? CGEN_OP_FPTOSI : CGEN_OP_FPTOUI, type, value);
    result =
        choose(self, compare(self, AT_LEAST, value, real(self, source, limit)), largest, result);
    result =
        choose(self, compare(self, CGEN_GREATER, value, real(self, source, is_signed ? -limit : 0)),
               result, least);
    return is_signed ? choose(self, compare(self, CGEN_UNORDERED, value, value),
                              constant(self, type, 0), result)
                     : result;
}

Value expand_conversion(Legaliser *self, const Node *node) {
    Value value = node->operands[0];
    switch (node->operation) {
    case CGEN_OP_FPTRUNC:
        return truncate_float(self, node, type_at(self, value));
    case CGEN_OP_FPEXT:
        return extend_float(self, node->type, value);
    case CGEN_OP_UITOFP:
    case CGEN_OP_SITOFP:
        return integer_to_float(self, node->operation, node->type, value);
    case CGEN_OP_FPTOUI:
    case CGEN_OP_FPTOSI:
        return float_to_integer(self, node->operation, node->type, value);
    default:
        return saturate(self, node->operation, node->type, value);
    }
}
