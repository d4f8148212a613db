/* Floating-point operations that the machine lacks: on the bits where only the sign or the class
 * matters, in single precision for the 16-bit types, and else from simpler operations. */
#include "06-legalise/legaliser.h"

#define SIGN_OF_WORD UINT32_C(0x80000000)

Value real(Legaliser *self, Type type, double number) {
    union {
        float number;
        uint32_t bits;
    } single = {(float)number};
    union {
        double number;
        uint64_t bits;
    } twice = {number};
    return constant(self, type, type == CGEN_F32 ? single.bits : twice.bits);
}

Value change_sign(Legaliser *self, const Node *node) {
    uint32_t count = words_of(self, node->type);
    uint32_t sign = SIGN_OF_WORD >> -CGEN_WIDTH_OF(node->type) % WORD_BITS;
    bool is_vector = type_is_vector(node->type);
    sign |= is_vector ? SIGN_OF_WORD : 0;
    Value *words = all_words(self, node->operands[0]);
    for (uint32_t at = is_vector ? 0 : count - 1; at < count; at++) {
        words[at] = node->operation == CGEN_OP_FNEG
                        ? with_constant(self, CGEN_OP_XOR, words[at], sign)
                        : with_constant(self, CGEN_OP_AND, words[at], ~sign);
        if (node->operation == CGEN_OP_COPYSIGN)
            words[at] = binary(
                self, CGEN_OP_OR, words[at],
                with_constant(self, CGEN_OP_AND, word_at(self, node->operands[1], at), sign));
    }
    return from_words(self, node->type, words);
}

/* Of a 16-bit type. Each class is a range of magnitudes. */
static Value classify(Legaliser *self, Value value, uint64_t classes) {
    uint32_t normal = type_at(self, value) == CGEN_F16 ? 1U << 10 : 1U << 7;
    uint32_t infinity = 0x8000 - normal;
    const struct {
        uint32_t start, positive, negative; /* the last two are bits of LLVM's mask */
    } ranges[] = {{0, 6, 5},
                  {1, 7, 4},
                  {normal, 8, 3},
                  {infinity, 9, 2},
                  {infinity + 1, 0, 0},
                  {infinity + normal / 2, 1, 1},
                  {0x8000, 0, 0}};
    Value bits = last_word(self, value, EXTENSION_ZEROS);
    Value result = constant(self, CGEN_I1, 0);
    for (size_t index = 0; index + 1 < COUNT_OF(ranges); index++) {
        bool positive = classes >> ranges[index].positive & 1;
        bool negative = classes >> ranges[index].negative & 1;
        if (!positive && !negative)
            continue;
        Value tested = positive && negative ? with_constant(self, CGEN_OP_AND, bits, 0x7fff) : bits;
        tested =
            with_constant(self, CGEN_OP_SUB, tested, ranges[index].start + (positive ? 0 : 0x8000));
        result = binary(
            self, CGEN_OP_OR, result,
            compare_with(self, CGEN_LESS, tested, ranges[index + 1].start - ranges[index].start));
    }
    return result;
}

/* Single precision has more than twice the bits, so rounding twice does no harm to a sum, product,
 * quotient or root. A fused sum needs more. */
static Value in_wider_type(Legaliser *self, const Node *node, Type narrow) {
    Type wide = node->operation == CGEN_OP_FMA && narrow == CGEN_F16 ? CGEN_F64 : CGEN_F32;
    Value operands[3];
    for (uint32_t index = 0; index < node->operand_count; index++) {
        Value operand = node->operands[index];
        operands[index] = type_at(self, operand) == narrow
                              ? convert(self, CGEN_OP_FPEXT, wide, operand)
                              : operand;
    }
    if (node->type != narrow)
        return rebuild(self, node, node->type, operands);
    return BUILD(self, CGEN_OP_FPTRUNC, narrow, OPERANDS(rebuild(self, node, wide, operands)),
                 .flags = node->flags);
}

static Value round_away(Legaliser *self, Value value) {
    Type type = type_at(self, value);
    Value whole = unary(self, CGEN_OP_FTRUNC, value);
    Value fraction = unary(self, CGEN_OP_FABS, binary(self, CGEN_OP_FSUB, value, whole));
    Value step = choose(self, compare(self, AT_LEAST, fraction, real(self, type, 0.5)),
                        real(self, type, 1), real(self, type, 0));
    return binary(self, CGEN_OP_FADD, whole, binary(self, CGEN_OP_COPYSIGN, step, value));
}

static Value less_whole_multiple(Legaliser *self, Value value, Value divisor, uint32_t flags) {
    Value quotient =
        BUILD(self, CGEN_OP_FDIV, type_at(self, value), OPERANDS(value, divisor), .flags = flags);
    return ternary(self, CGEN_OP_FMA,
                   unary(self, CGEN_OP_FNEG, unary(self, CGEN_OP_FTRUNC, quotient)), divisor,
                   value);
}

static Value exponent_of(Legaliser *self, Value value) {
    return convert(self, CGEN_OP_FREXP_EXPONENT, CGEN_I32, value);
}

/* Exact long division. Each round scales the divisor up until the quotient is a short whole number;
 * rounding may make that one too large. A NaN ends the loop. */
static Value exact_remainder(Legaliser *self, Value dividend, Value divisor) {
    Type type = type_at(self, dividend);
    Value start = unary(self, CGEN_OP_FABS, dividend);
    divisor = unary(self, CGEN_OP_FABS, divisor);
    Value floor =
        with_constant(self, CGEN_OP_ADD, exponent_of(self, divisor), type == CGEN_F32 ? 20 : 48);
    Loop loop = begin_loop(self, 0, &start, 1);
    Value excess = binary(self, CGEN_OP_SUB, exponent_of(self, loop.variables[0]), floor);
    Value step = binary(self, CGEN_OP_LDEXP, divisor, with_constant(self, CGEN_OP_SMAX, excess, 0));
    Value rest = less_whole_multiple(self, loop.variables[0], step, 0);
    rest = choose(self, compare_with(self, CGEN_LESS, rest, 0),
                  binary(self, CGEN_OP_FADD, rest, step), rest);
    end_loop(self, &loop, compare(self, AT_LEAST, rest, divisor), &rest);
    return choose(self, compare(self, CGEN_LESS, start, divisor), dividend,
                  binary(self, CGEN_OP_COPYSIGN, rest, dividend));
}

static Value power_by_squaring(Legaliser *self, Value base, Value magnitude) {
    Value result = real(self, type_at(self, base), 1);
    if (is_constant(self->function, magnitude)) {
        for (uint64_t bits = constant_bits(self->function, magnitude); bits; bits /= 2) {
            result = bits & 1 ? binary(self, CGEN_OP_FMUL, result, base) : result;
            base = binary(self, CGEN_OP_FMUL, base, base);
        }
        return result;
    }
    Loop loop = begin_loop(self, 0, (Value[]){result, base, magnitude}, 3);
    const Value *now = loop.variables;
    Value next[] = {choose(self, convert(self, CGEN_OP_TRUNC, CGEN_I1, now[2]),
                           binary(self, CGEN_OP_FMUL, now[0], now[1]), now[0]),
                    binary(self, CGEN_OP_FMUL, now[1], now[1]),
                    with_constant(self, CGEN_OP_LSHR, now[2], 1)};
    end_loop(self, &loop, compare_with(self, UNEQUAL, next[2], 0), next);
    return next[0];
}

static Value integer_power(Legaliser *self, const Node *node) {
    Value exponent = resized(self, CGEN_I32, node->operands[1], EXTENSION_SIGNS);
    Value power = power_by_squaring(self, node->operands[0], unary(self, CGEN_OP_ABS, exponent));
    Value inverse = BUILD(self, CGEN_OP_FDIV, node->type,
                          OPERANDS(real(self, node->type, 1), power), .flags = node->flags);
    return choose(self, compare_with(self, CGEN_LESS | CGEN_SIGNED, exponent, 0), inverse, power);
}

static Value scale_by_word(Legaliser *self, Value value, Value exponent) {
    Type type = type_at(self, exponent);
    if (CGEN_WIDTH_OF(type) > WORD_BITS) {
        Value least = resized(self, type, word(self, SIGN_OF_WORD), EXTENSION_SIGNS);
        exponent = binary(self, CGEN_OP_SMAX,
                          with_constant(self, CGEN_OP_SMIN, exponent, INT32_MAX), least);
    }
    return binary(self, CGEN_OP_LDEXP, value, resized(self, CGEN_I32, exponent, EXTENSION_SIGNS));
}

static Value expand_at_own_type(Legaliser *self, const Node *node) {
    const Value *operands = node->operands;
    switch (node->operation) {
    case CGEN_OP_ROUND:
        return round_away(self, operands[0]);
    case CGEN_OP_FREM:
        return node->flags & CGEN_FLAG_APPROXIMATE
                   ? less_whole_multiple(self, operands[0], operands[1], node->flags)
                   : exact_remainder(self, operands[0], operands[1]);
    case CGEN_OP_POWI:
        return integer_power(self, node);
    case CGEN_OP_LDEXP:
        return type_at(self, operands[1]) == CGEN_I32
                   ? 0
                   : scale_by_word(self, operands[0], operands[1]);
    case CGEN_OP_FREXP_EXPONENT:
        return node->type == CGEN_I32
                   ? 0
                   : resized(self, node->type, exponent_of(self, operands[0]), EXTENSION_SIGNS);
    default:
        return 0;
    }
}

Value expand_float_operation(Legaliser *self, const Node *node) {
    Type type = type_at(self, node->operands[0]);
    if (node->operation >= CGEN_OP_FNEG && node->operation <= CGEN_OP_COPYSIGN)
        return change_sign(self, node);
    if (CGEN_WIDTH_OF(type) == 16)
        return node->operation == CGEN_OP_IS_FPCLASS
                   ? classify(self, node->operands[0], node->detail.bits)
                   : in_wider_type(self, node, type);
    return type == CGEN_F32 || type == CGEN_F64 ? expand_at_own_type(self, node) : 0;
}
