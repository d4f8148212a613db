/* Division without a divider. By a constant, it is a multiplication by the reciprocal, rounded up
 * and with just enough bits (Granlund and Montgomery); by anything else, it is a loop that finds
 * one bit each time, for the widths that the family has no better way for. */
#include "06-legalise/legaliser.h"

__extension__ typedef unsigned __int128 Product;

/* x / d is x * factor >> (width + shift). */
typedef struct Reciprocal {
    Product factor;
    uint32_t shift;
} Reciprocal;

/* The factor may have one bit more than `width`, if dividends have all of them. */
static Reciprocal find_reciprocal(uint64_t divisor, uint32_t width, uint32_t dividend_bits) {
    for (uint32_t shift = 0;; shift++) {
        Product one = (Product)1 << (width + shift);
        Product factor = one / divisor + 1;
        if (factor * divisor - one <= one >> dividend_bits)
            return (Reciprocal){factor, shift};
    }
}

static uint32_t significant_bits(Legaliser *self, Value value) {
    uint32_t width = CGEN_WIDTH_OF(type_at(self, value));
    uint64_t possible = ~known_bits(self->function, value).zeros & low_bits(width);
    return 64 - (uint32_t)__builtin_clzll(possible | 1);
}

static Value unsigned_quotient(Legaliser *self, Value dividend, uint64_t divisor) {
    Type type = type_at(self, dividend);
    uint32_t width = CGEN_WIDTH_OF(type);
    uint32_t twos = (uint32_t)__builtin_ctzll(divisor);
    if (is_power_of_two(divisor))
        return with_constant(self, CGEN_OP_LSHR, dividend, twos);
    if (divisor >> (width - 1))
        return convert(self, CGEN_OP_ZEXT, type, compare_with(self, AT_LEAST, dividend, divisor));
    Reciprocal reciprocal = find_reciprocal(divisor, width, significant_bits(self, dividend));
    bool is_too_long = reciprocal.factor >> width;
    if (is_too_long && twos)
        return unsigned_quotient(self, with_constant(self, CGEN_OP_LSHR, dividend, twos),
                                 divisor >> twos);
    Value high = with_constant(self, CGEN_OP_UMUL_HIGH, dividend, (uint64_t)reciprocal.factor);
    if (!is_too_long)
        return with_constant(self, CGEN_OP_LSHR, high, reciprocal.shift);
    /* The factor's top bit adds the dividend, and the sum is halved before it can overflow. */
    Value half = with_constant(self, CGEN_OP_LSHR, binary(self, CGEN_OP_SUB, dividend, high), 1);
    return with_constant(self, CGEN_OP_LSHR, binary(self, CGEN_OP_ADD, half, high),
                         reciprocal.shift - 1);
}

static Value signed_quotient(Legaliser *self, Value dividend, uint64_t magnitude) {
    uint32_t width = CGEN_WIDTH_OF(type_at(self, dividend));
    if (magnitude == 1 || significant_bits(self, dividend) < width)
        return unsigned_quotient(self, dividend, magnitude);
    if (is_power_of_two(magnitude)) {
        Value bias = magnitude == 2 ? with_constant(self, CGEN_OP_LSHR, dividend, width - 1)
                                    : with_constant(self, CGEN_OP_AND, sign_mask(self, dividend),
                                                    magnitude - 1);
        return with_constant(self, CGEN_OP_ASHR, binary(self, CGEN_OP_ADD, dividend, bias),
                             (uint32_t)__builtin_ctzll(magnitude));
    }
    Reciprocal reciprocal = find_reciprocal(magnitude, width, width - 1);
    Value high = with_constant(self, CGEN_OP_SMUL_HIGH, dividend, (uint64_t)reciprocal.factor);
    if (reciprocal.factor >> (width - 1))
        high = binary(self, CGEN_OP_ADD, high, dividend);
    return binary(self, CGEN_OP_ADD, with_constant(self, CGEN_OP_ASHR, high, reciprocal.shift),
                  with_constant(self, CGEN_OP_LSHR, dividend, width - 1));
}

/* Where nothing remains, an odd divisor is undone by its inverse modulo 2^64. */
static Value exact_quotient(Legaliser *self, CgenOperator shift, Value dividend, uint64_t divisor) {
    uint32_t twos = (uint32_t)__builtin_ctzll(divisor);
    uint64_t odd = divisor >> twos;
    uint64_t inverse = odd;
    while (inverse * odd != 1)
        inverse *= 2 - inverse * odd;
    return with_constant(self, CGEN_OP_MUL, with_constant(self, shift, dividend, twos), inverse);
}

static bool is_division(const Node *node) {
    return node->operation >= CGEN_OP_UDIV && node->operation <= CGEN_OP_SREM;
}

static bool is_signed(const Node *node) {
    return node->operation == CGEN_OP_SDIV || node->operation == CGEN_OP_SREM;
}

static bool wants_remainder(const Node *node) {
    return node->operation >= CGEN_OP_UREM;
}

Value divide_by_constant(Legaliser *self, const Node *node) {
    if (!is_division(node) || !is_constant(self->function, node->operands[1]))
        return 0;
    uint32_t width = CGEN_WIDTH_OF(node->type);
    Value dividend = node->operands[0];
    uint64_t divisor = constant_bits(self->function, node->operands[1]);
    if (!divisor)
        return value_undef(self->function, node->type);
    if (node->operation == CGEN_OP_UREM && is_power_of_two(divisor))
        return with_constant(self, CGEN_OP_AND, dividend, divisor - 1);
    if (width > 64 && (is_signed(node) || !is_power_of_two(divisor)))
        return 0;
    bool is_negative = is_signed(node) && divisor >> (width - 1);
    uint64_t magnitude = is_negative ? -divisor & low_bits(width) : divisor;
    Value quotient;
    if (node->flags & CGEN_FLAG_EXACT)
        quotient = exact_quotient(self, is_signed(node) ? CGEN_OP_ASHR : CGEN_OP_LSHR, dividend,
                                  magnitude);
    else
        quotient =
            (is_signed(node) ? signed_quotient : unsigned_quotient)(self, dividend, magnitude);
    if (wants_remainder(node))
        return binary(self, CGEN_OP_SUB, dividend,
                      with_constant(self, CGEN_OP_MUL, quotient, magnitude));
    return is_negative ? negated(self, quotient) : quotient;
}

static Value divide_magnitudes(Legaliser *self, const Node *node) {
    Value signs[2];
    Value magnitudes[2];
    for (uint32_t index = 0; index < 2; index++) {
        signs[index] = sign_mask(self, node->operands[index]);
        magnitudes[index] = unary(self, CGEN_OP_ABS, node->operands[index]);
    }
    if (wants_remainder(node))
        return negated_if(self, signs[0], binary(self, CGEN_OP_UREM, magnitudes[0], magnitudes[1]));
    return negated_if(self, binary(self, CGEN_OP_XOR, signs[0], signs[1]),
                      binary(self, CGEN_OP_UDIV, magnitudes[0], magnitudes[1]));
}

/* The dividend's bits move into the remainder, and the quotient's take their place. The remainder
 * cannot overflow, as it is never more than the bits that have moved. */
static Value divide_bit_by_bit(Legaliser *self, const Node *node) {
    Value divisor = node->operands[1];
    Value start[] = {node->operands[0], constant(self, node->type, 0),
                     word(self, CGEN_WIDTH_OF(node->type))};
    Loop loop = begin_loop(self, 0, start, COUNT_OF(start));
    Value bits = loop.variables[0];
    Value remainder =
        ternary(self, CGEN_OP_FSHL, loop.variables[1], bits, constant(self, node->type, 1));
    Value fits = compare(self, AT_LEAST, remainder, divisor);
    Value next[] = {binary(self, CGEN_OP_OR, with_constant(self, CGEN_OP_SHL, bits, 1),
                           convert(self, CGEN_OP_ZEXT, node->type, fits)),
                    choose(self, fits, binary(self, CGEN_OP_SUB, remainder, divisor), remainder),
                    with_constant(self, CGEN_OP_SUB, loop.variables[2], 1)};
    end_loop(self, &loop, compare_with(self, UNEQUAL, next[2], 0), next);
    return next[wants_remainder(node)];
}

static Value divide_low_words(Legaliser *self, const Node *node) {
    Value low = binary(self, CGEN_OP_UDIV, word_at(self, node->operands[0], 0),
                       word_at(self, node->operands[1], 0));
    return convert(self, CGEN_OP_ZEXT, node->type, low);
}

static Value divide_in_full(Legaliser *self, const Node *node) {
    self->is_dividing_in_full = true;
    Value quotient = legalise(self, node);
    self->is_dividing_in_full = false;
    return quotient;
}

/* The quotient's two ways keep it from being numbered, so the latest is kept for its remainder. */
static Value quotient_by_size(Legaliser *self, const Node *node, Value upper) {
    Node division = *node;
    division.operation = is_signed(node) ? CGEN_OP_SDIV : CGEN_OP_UDIV;
    Quotient wanted = {division.operation, node->operands[0], node->operands[1],
                       self->function->cursor.block, self->quotient.value};
    if (memcmp(&wanted, &self->quotient, sizeof wanted) == 0)
        return wanted.value;
    wanted.value = expand_both_ways(self, &division, compare_with(self, CGEN_EQUAL, upper, 0),
                                    divide_low_words, divide_in_full);
    wanted.block = self->function->cursor.block;
    self->quotient = wanted;
    return wanted.value;
}

static bool fits_a_word(Legaliser *self, const Node *node, Value operand) {
    return is_signed(node) ? sign_bits(self->function, operand) > WORD_BITS + 1
                           : significant_bits(self, operand) <= WORD_BITS;
}

Value divide_by_size(Legaliser *self, const Node *node) {
    if (!is_division(node) || node->type != CGEN_I64 || !self->compilation->options.optimisation ||
        self->is_dividing_in_full)
        return 0;
    Value dividend = node->operands[0], divisor = node->operands[1];
    if (fits_a_word(self, node, dividend) && fits_a_word(self, node, divisor))
        return 0;
    Value upper = binary(self, CGEN_OP_OR, word_at(self, dividend, 1), word_at(self, divisor, 1));
    Value quotient = quotient_by_size(self, node, upper);
    return wants_remainder(node)
               ? binary(self, CGEN_OP_SUB, dividend, binary(self, CGEN_OP_MUL, quotient, divisor))
               : quotient;
}

Value expand_division(Legaliser *self, const Node *node) {
    if (!is_division(node))
        return 0;
    return is_signed(node) ? divide_magnitudes(self, node) : divide_bit_by_bit(self, node);
}
