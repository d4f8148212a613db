/* Integers of two words or more, word by word. Sums and comparisons go two words at a time, since
 * those are legal on i64. */
#include "06-legalise/legaliser.h"

static Value bitwise(Legaliser *self, const Node *node) {
    Value *words = all_words(self, node->operands[0]);
    for (uint32_t index = 0; index < words_of(self, node->type); index++)
        words[index] = rebuild(self, node, CGEN_I32,
                               (Value[]){words[index], word_at(self, node->operands[1], index)});
    return from_words(self, node->type, words);
}

/* Two words from this one on, or the last one alone. */
static Value limb_at(Legaliser *self, Value value, uint32_t index) {
    bool is_alone = index + 1 == words_of(self, type_at(self, value));
    return words_as(self, is_alone ? CGEN_I32 : CGEN_I64, value, index);
}

static Value add_or_subtract(Legaliser *self, const Node *node) {
    uint32_t count = words_of(self, node->type);
    uint32_t wrapped = node->operation == CGEN_OP_ADD ? CGEN_LESS : CGEN_GREATER;
    Value *limbs = new_values(self, (count + 1) / 2);
    Value carry = constant(self, CGEN_I1, 0);
    for (uint32_t index = 0; index < count; index += 2) {
        Value left = limb_at(self, node->operands[0], index);
        Value partial =
            binary(self, node->operation, left, limb_at(self, node->operands[1], index));
        Value whole = limbs[index / 2] =
            binary(self, node->operation, partial,
                   convert(self, CGEN_OP_ZEXT, type_at(self, left), carry));
        carry = compare(self, wrapped, partial, left);
        if (whole != partial)
            carry = binary(self, CGEN_OP_OR, carry, compare(self, wrapped, whole, partial));
    }
    return from_chunks(self, node->type, limbs, (count + 1) / 2, EXTENSION_JUNK);
}

/* The highest limb in which the two differ decides. */
static Value compare_limbs(Legaliser *self, const Node *node) {
    uint32_t count = words_of(self, type_at(self, node->operands[0]));
    Value result = 0;
    for (uint32_t index = 0; index < count; index += 2) {
        Value left = limb_at(self, node->operands[0], index);
        Value right = limb_at(self, node->operands[1], index);
        uint32_t predicate = node->detail.predicate & (index + 2 < count ? ~CGEN_SIGNED : ~0);
        Value here = compare(self, predicate, left, right);
        if (index && predicate == CGEN_EQUAL)
            result = binary(self, CGEN_OP_AND, result, here);
        else if (index && predicate == UNEQUAL)
            result = binary(self, CGEN_OP_OR, result, here);
        else
            result =
                index ? choose(self, compare(self, CGEN_EQUAL, left, right), result, here) : here;
    }
    return result;
}

static Value as_pair(Legaliser *self, Value low) {
    return convert(self, CGEN_OP_ZEXT, CGEN_I64, low);
}

/* Long multiplication, to `count` words. A product of words and two more words fit in two. */
static Value *multiply(Legaliser *self, Value left, Value right, uint32_t count) {
    uint32_t length = words_of(self, type_at(self, left));
    const Value *multiplicand = all_words(self, left);
    Value *product = new_values(self, count);
    for (uint32_t index = 0; index < count; index++)
        product[index] = word(self, 0);
    for (uint32_t row = 0; row < length; row++) {
        Value factor = as_pair(self, word_at(self, right, row));
        Value carry = word(self, 0);
        for (uint32_t column = 0; column < length && row + column < count; column++) {
            Value sum = binary(self, CGEN_OP_MUL, as_pair(self, multiplicand[column]), factor);
            sum = binary(self, CGEN_OP_ADD, sum, as_pair(self, product[row + column]));
            sum = binary(self, CGEN_OP_ADD, sum, as_pair(self, carry));
            product[row + column] = word_at(self, sum, 0);
            carry = word_at(self, sum, 1);
        }
        if (row + length < count)
            product[row + length] = carry;
    }
    return product;
}

static Value high_product(Legaliser *self, const Node *node) {
    uint32_t count = words_of(self, node->type);
    const Value *operands = node->operands;
    Value high =
        from_words(self, node->type, multiply(self, operands[0], operands[1], 2 * count) + count);
    /* Read as unsigned, a negative factor adds the other one to the upper half. */
    for (uint32_t index = 0; index < 2 && node->operation == CGEN_OP_SMUL_HIGH; index++)
        high =
            binary(self, CGEN_OP_SUB, high,
                   binary(self, CGEN_OP_AND, sign_mask(self, operands[index]), operands[!index]));
    return high;
}

static Value funnel_words(Legaliser *self, bool is_left, Value own, Value next, Value amount) {
    if (next == word(self, 0))
        return binary(self, is_left ? CGEN_OP_SHL : CGEN_OP_LSHR, own, amount);
    return is_left ? ternary(self, CGEN_OP_FSHL, own, next, amount)
                   : ternary(self, CGEN_OP_FSHR, next, own, amount);
}

/* Shifts `value` by less than its width, with `filling` coming in behind it: first by whole words,
 * a power of two at a time, and then by the bits that remain. */
static Value funnel(Legaliser *self, bool is_left, Value value, Value filling, Value amount) {
    Type type = type_at(self, value);
    uint32_t count = words_of(self, type);
    Value *line = new_values(self, (size_t)2 * count); /* from the end that is shifted out */
    for (uint32_t index = 0; index < 2 * count; index++)
        line[index] = word_at(self, index < count ? value : filling,
                              is_left ? count - 1 - index % count : index % count);
    for (uint32_t step = 1U << (31 - __builtin_clz(count - 1)); step; step /= 2) {
        Value bit = with_constant(self, CGEN_OP_AND, amount, (uint64_t)step * WORD_BITS);
        Value moves = compare_with(self, UNEQUAL, bit, 0);
        for (uint32_t index = 0; index < count + step && index + step < 2 * count; index++)
            line[index] = choose(self, moves, line[index + step], line[index]);
    }
    Value *words = new_values(self, count);
    for (uint32_t index = 0; index < count; index++)
        words[is_left ? count - 1 - index : index] =
            funnel_words(self, is_left, line[index], line[index + 1], amount);
    return from_words(self, type, words);
}

/* Either way round, the bits that leave at one end are those that the opposite shift keeps. */
static Value rotate(Legaliser *self, const Node *node, Value amount) {
    bool is_left = node->operation == CGEN_OP_FSHL;
    Value parts[2];
    for (uint32_t side = 0; side < 2; side++) {
        Value own = side == is_left ? amount : binary(self, CGEN_OP_SUB, word(self, 0), amount);
        parts[side] = binary(self, side ? CGEN_OP_SHL : CGEN_OP_LSHR, node->operands[0],
                             with_constant(self, CGEN_OP_AND, own, CGEN_WIDTH_OF(node->type) - 1));
    }
    return binary(self, CGEN_OP_OR, parts[0], parts[1]);
}

static Value funnel_shift(Legaliser *self, const Node *node) {
    bool is_left = node->operation == CGEN_OP_FSHL;
    Value amount = node->operands[2];
    uint32_t width = CGEN_WIDTH_OF(node->type);
    if (is_constant(self->function, amount))
        amount = word(self, (uint32_t)(constant_bits(self->function, amount) % width));
    else if (node->operands[0] == node->operands[1] &&
             is_legal(self, CGEN_OP_SHL, node->type, node->type))
        return rotate(self, node, word_at(self, amount, 0));
    else if (!is_power_of_two(width))
        amount = with_constant(self, CGEN_OP_UREM, amount, width);
    return funnel(self, is_left, node->operands[!is_left], node->operands[is_left],
                  word_at(self, amount, 0));
}

/* A shift of two words by one or more leaves the bits of only one. */
static Value shift_across(Legaliser *self, CgenOperator operation, Value value, Value amount) {
    bool is_left = operation == CGEN_OP_SHL;
    Value source = word_at(self, value, !is_left);
    Value words[2];
    words[is_left] = binary(self, operation, source, with_constant(self, CGEN_OP_AND, amount, 31));
    words[!is_left] = operation == CGEN_OP_ASHR ? sign_mask(self, source) : word(self, 0);
    return from_words(self, CGEN_I64, words);
}

static Value shift(Legaliser *self, const Node *node) {
    Value value = node->operands[0];
    Value amount = word_at(self, node->operands[1], 0);
    if (node->type == CGEN_I64 && known_bits(self->function, amount).ones & WORD_BITS)
        return shift_across(self, node->operation, value, amount);
    if (is_legal(self, node->operation, node->type, node->type))
        return rebuild(self, node, node->type, (Value[]){value, amount});
    Value filling = word(self, 0);
    if (node->operation == CGEN_OP_ASHR)
        filling = sign_mask(self, last_word(self, value, EXTENSION_JUNK));
    return funnel(self, node->operation == CGEN_OP_SHL, value,
                  resized(self, node->type, filling, EXTENSION_SIGNS), amount);
}

static Value count_bits(Legaliser *self, const Node *node) {
    uint32_t count = words_of(self, node->type);
    Value total = 0;
    for (uint32_t index = 0; index < count; index++) {
        /* The word at which counting starts comes last, and overrules the others. */
        uint32_t at = node->operation == CGEN_OP_CTTZ ? count - 1 - index : index;
        Value bits = word_at(self, node->operands[0], at);
        Value here = BUILD(self, node->operation, CGEN_I32, OPERANDS(bits),
                           .flags = index ? CGEN_FLAG_NONZERO : 0);
        if (!index)
            total = here;
        else if (node->operation == CGEN_OP_CTPOP)
            total = binary(self, CGEN_OP_ADD, total, here);
        else
            total = choose(self, compare_with(self, UNEQUAL, bits, 0), here,
                           with_constant(self, CGEN_OP_ADD, total, WORD_BITS));
    }
    return resized(self, node->type, total, EXTENSION_ZEROS);
}

static Value reverse(Legaliser *self, const Node *node) {
    uint32_t count = words_of(self, node->type);
    Value *words = new_values(self, count);
    for (uint32_t index = 0; index < count; index++)
        words[count - 1 - index] =
            unary(self, node->operation, word_at(self, node->operands[0], index));
    return from_words(self, node->type, words);
}

Value split_wide_operation(Legaliser *self, const Node *node) {
    switch (node->operation) {
    case CGEN_OP_AND:
    case CGEN_OP_OR:
    case CGEN_OP_XOR:
        return bitwise(self, node);
    case CGEN_OP_ADD:
    case CGEN_OP_SUB:
        return add_or_subtract(self, node);
    case CGEN_OP_ICMP:
        return compare_limbs(self, node);
    case CGEN_OP_MUL:
        return from_words(
            self, node->type,
            multiply(self, node->operands[0], node->operands[1], words_of(self, node->type)));
    case CGEN_OP_UMUL_HIGH:
    case CGEN_OP_SMUL_HIGH:
        return high_product(self, node);
    case CGEN_OP_SHL:
    case CGEN_OP_LSHR:
    case CGEN_OP_ASHR:
        return shift(self, node);
    case CGEN_OP_FSHL:
    case CGEN_OP_FSHR:
        return funnel_shift(self, node);
    case CGEN_OP_CTPOP:
    case CGEN_OP_CTLZ:
    case CGEN_OP_CTTZ:
        return count_bits(self, node);
    case CGEN_OP_BSWAP:
    case CGEN_OP_BITREVERSE:
        return reverse(self, node);
    default:
        return 0;
    }
}
