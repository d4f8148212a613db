/* Integer operations in terms of simpler ones of the same width, whatever that is. */
#include "06-legalise/legaliser.h"

Value all_ones(Legaliser *self, Type type) {
    if (CGEN_WIDTH_OF(type) <= 64)
        return constant(self, type, UINT64_MAX);
    return resized(self, type, word(self, UINT32_MAX), EXTENSION_SIGNS);
}

Value sign_mask(Legaliser *self, Value value) {
    return with_constant(self, CGEN_OP_ASHR, value, CGEN_WIDTH_OF(type_at(self, value)) - 1);
}

Value negated_if(Legaliser *self, Value mask, Value value) {
    return binary(self, CGEN_OP_SUB, binary(self, CGEN_OP_XOR, value, mask), mask);
}

static Value inverted(Legaliser *self, Value value) {
    return binary(self, CGEN_OP_XOR, value, all_ones(self, type_at(self, value)));
}

/* The signed limit on the side of the value's sign. */
static Value limit_toward(Legaliser *self, Value value) {
    Value largest = with_constant(self, CGEN_OP_LSHR, all_ones(self, type_at(self, value)), 1);
    return binary(self, CGEN_OP_XOR, sign_mask(self, value), largest);
}

static Value saturate_signed(Legaliser *self, CgenOperator operation, Value left, Value right) {
    Value result = binary(self, operation, left, right);
    Value has_fallen = compare(self, CGEN_LESS | CGEN_SIGNED, result, left);
    uint32_t lowering = operation == CGEN_OP_ADD ? CGEN_LESS : CGEN_GREATER;
    Value should_fall = compare_with(self, lowering | CGEN_SIGNED, right, 0);
    return choose(self, binary(self, CGEN_OP_XOR, has_fallen, should_fall),
                  limit_toward(self, left), result);
}

static Value saturate_shift(Legaliser *self, CgenOperator back, Value value, Value amount) {
    Value shifted = binary(self, CGEN_OP_SHL, value, amount);
    Value fits = compare(self, CGEN_EQUAL, binary(self, back, shifted, amount), value);
    return choose(self, fits, shifted,
                  back == CGEN_OP_ASHR ? limit_toward(self, value)
                                       : all_ones(self, type_at(self, value)));
}

static Value left_funnel_by_right(Legaliser *self, Value high, Value low, Value amount) {
    if (is_constant(self->function, amount) &&
        constant_bits(self->function, amount) % WORD_BITS == 0)
        return high;
    if (high == low || is_constant(self->function, amount))
        return ternary(self, CGEN_OP_FSHR, high, low, negated(self, amount));
    return ternary(self, CGEN_OP_FSHR, with_constant(self, CGEN_OP_LSHR, high, 1),
                   ternary(self, CGEN_OP_FSHR, high, low, word(self, 1)), inverted(self, amount));
}

/* The other operand is shifted in two steps, since the rest may be the whole width. */
static Value funnel_by_shifts(Legaliser *self, const Node *node) {
    bool is_left = node->operation == CGEN_OP_FSHL;
    uint32_t width = CGEN_WIDTH_OF(node->type);
    Value amount = with_constant(self, CGEN_OP_UREM, node->operands[2], width);
    Value rest = binary(self, CGEN_OP_SUB, constant(self, node->type, width - 1), amount);
    CgenOperator forward = is_left ? CGEN_OP_SHL : CGEN_OP_LSHR;
    CgenOperator backward = is_left ? CGEN_OP_LSHR : CGEN_OP_SHL;
    Value filling = with_constant(self, backward, node->operands[is_left], 1);
    return binary(self, CGEN_OP_OR, binary(self, forward, node->operands[!is_left], amount),
                  binary(self, backward, filling, rest));
}

/* The offset is added to as many low bits as it has itself. */
static Value add_to_wide_pointer(Legaliser *self, Value base, Value offset) {
    Type type = type_at(self, base);
    Value low = resized(self, type_at(self, offset), base, EXTENSION_JUNK);
    Value sum = resized(self, type, binary(self, CGEN_OP_ADD, low, offset), EXTENSION_ZEROS);
    Value mask = resized(self, type, all_ones(self, type_at(self, offset)), EXTENSION_ZEROS);
    return binary(self, CGEN_OP_OR, binary(self, CGEN_OP_AND, base, inverted(self, mask)), sum);
}

static Value extreme(Legaliser *self, uint32_t predicate, Value left, Value right) {
    return choose(self, compare(self, predicate, left, right), left, right);
}

/* The low half of every group of twice this many bits: 0x5555..., 0x3333..., and so on. */
static Value low_halves(Legaliser *self, Value value, uint32_t bits) {
    return with_constant(self, CGEN_OP_AND, value, UINT32_MAX / ((1U << bits) + 1));
}

static Value high_halves(Legaliser *self, Value value, uint32_t bits) {
    return low_halves(self, with_constant(self, CGEN_OP_LSHR, value, bits), bits);
}

/* This and the next two take a word, since wider integers are split first. */
static Value count_ones(Legaliser *self, Value value) {
    for (uint32_t bits = 1; bits < WORD_BITS; bits *= 2)
        value = binary(self, CGEN_OP_ADD, low_halves(self, value, bits),
                       high_halves(self, value, bits));
    return value;
}

static Value count_leading_zeros(Legaliser *self, Value value) {
    for (uint32_t bits = 1; bits < WORD_BITS; bits *= 2)
        value = binary(self, CGEN_OP_OR, value, with_constant(self, CGEN_OP_LSHR, value, bits));
    return unary(self, CGEN_OP_CTPOP, inverted(self, value));
}

static Value reverse_groups(Legaliser *self, Value value, uint32_t bits) {
    for (; bits < WORD_BITS; bits *= 2) {
        Value raised = with_constant(self, CGEN_OP_SHL, low_halves(self, value, bits), bits);
        value = binary(self, CGEN_OP_OR, raised, high_halves(self, value, bits));
    }
    return value;
}

Value expand_integer_operation(Legaliser *self, const Node *node) {
    Value left = node->operands[0];
    Value right = node->operands[node->operand_count > 1];
    switch (node->operation) {
    case CGEN_OP_UMIN:
        return extreme(self, CGEN_LESS, left, right);
    case CGEN_OP_UMAX:
        return extreme(self, CGEN_GREATER, left, right);
    case CGEN_OP_SMIN:
        return extreme(self, CGEN_LESS | CGEN_SIGNED, left, right);
    case CGEN_OP_SMAX:
        return extreme(self, CGEN_GREATER | CGEN_SIGNED, left, right);
    case CGEN_OP_ABS:
        return negated_if(self, sign_mask(self, left), left);
    case CGEN_OP_CTPOP:
        return count_ones(self, left);
    case CGEN_OP_CTLZ:
        return count_leading_zeros(self, left);
    case CGEN_OP_CTTZ:
        return unary(self, CGEN_OP_CTPOP,
                     binary(self, CGEN_OP_AND, inverted(self, left),
                            with_constant(self, CGEN_OP_SUB, left, 1)));
    case CGEN_OP_BSWAP:
        return reverse_groups(self, left, 8);
    case CGEN_OP_BITREVERSE:
        return reverse_groups(self, left, 1);
    case CGEN_OP_UADD_SAT:
        return binary(self, CGEN_OP_ADD, binary(self, CGEN_OP_UMIN, left, inverted(self, right)),
                      right);
    case CGEN_OP_USUB_SAT:
        return binary(self, CGEN_OP_SUB, binary(self, CGEN_OP_UMAX, left, right), right);
    case CGEN_OP_SADD_SAT:
        return saturate_signed(self, CGEN_OP_ADD, left, right);
    case CGEN_OP_SSUB_SAT:
        return saturate_signed(self, CGEN_OP_SUB, left, right);
    case CGEN_OP_USHL_SAT:
        return saturate_shift(self, CGEN_OP_LSHR, left, right);
    case CGEN_OP_SSHL_SAT:
        return saturate_shift(self, CGEN_OP_ASHR, left, right);
    case CGEN_OP_FSHL:
        if (node->type == CGEN_I32 && is_legal(self, CGEN_OP_FSHR, CGEN_I32, CGEN_I32))
            return left_funnel_by_right(self, left, right, node->operands[2]);
        return funnel_by_shifts(self, node);
    case CGEN_OP_FSHR:
        return funnel_by_shifts(self, node);
    case CGEN_OP_POINTER_ADD:
        return add_to_wide_pointer(self, left, right);
    default:
        return expand_division(self, node);
    }
}
