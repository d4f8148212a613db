/* Integers that do not fill their words. An operation is done at the next multiple of a word, and
 * its result remembers what the spare bits hold, so they are cleaned only for a use that looks at
 * them. */
#include "06-legalise/legaliser.h"

static Value widened(Legaliser *self, Type type, Value value, Extension extension) {
    uint32_t known = words_of(self, type_at(self, value));
    uint32_t count = words_of(self, type);
    Value *words = new_values(self, count);
    for (uint32_t index = 0; index + 1 < known; index++)
        words[index] = word_at(self, value, index);
    Value last = words[known - 1] = last_word(self, value, extension);
    for (uint32_t index = known; index < count; index++)
        words[index] = extension == EXTENSION_SIGNS ? sign_mask(self, last) : word(self, 0);
    uint32_t spare = extension == EXTENSION_ZEROS ? EXTENSION_ZEROS | EXTENSION_SIGNS : extension;
    return from_chunks(self, type, words, count, spare);
}

Value resized(Legaliser *self, Type type, Value value, Extension extension) {
    Type source = type_at(self, value);
    if (source == type)
        return value;
    return CGEN_WIDTH_OF(type) < CGEN_WIDTH_OF(source) ? bits_as(self, type, value, 0)
                                                       : widened(self, type, value, extension);
}

typedef struct Promotion {
    Legaliser *self;
    const Node *node;
    Type wide;
    uint32_t width, spare;
} Promotion;

static Value operand(const Promotion *promotion, uint32_t index, Extension extension) {
    Legaliser *self = promotion->self;
    Value value = promotion->node->operands[index];
    /* Small negative constants are the cheaper ones to encode. */
    if (extension == EXTENSION_JUNK && is_constant(self->function, value) &&
        promotion->node->operation <= CGEN_OP_MUL)
        extension = EXTENSION_SIGNS;
    return resized(self, promotion->wide, value, extension);
}

static Value narrowed(const Promotion *promotion, Value value, uint32_t extension) {
    Legaliser *self = promotion->self;
    return from_chunks(self, promotion->node->type, all_words(self, value),
                       words_of(self, promotion->wide), extension);
}

/* The same operation on extended operands. */
static Value on_extended(const Promotion *promotion, Extension extension) {
    const Node *node = promotion->node;
    Value operands[2];
    for (uint32_t index = 0; index < node->operand_count; index++)
        operands[index] = operand(promotion, index, extension);
    Node wide = *node;
    wide.flags &= CGEN_FLAG_EXACT;
    return rebuild(promotion->self, &wide,
                   node->operation == CGEN_OP_ICMP ? CGEN_I1 : promotion->wide, operands);
}

static uint32_t common_extension(const Promotion *promotion) {
    const Value *operands = promotion->node->operands;
    return extension_of(promotion->self, operands[0]) & extension_of(promotion->self, operands[1]);
}

static Value promote_bitwise(const Promotion *promotion) {
    const Node *node = promotion->node;
    uint32_t extension = common_extension(promotion);
    if (node->operation == CGEN_OP_AND)
        for (uint32_t index = 0; index < 2; index++)
            extension |= extension_of(promotion->self, node->operands[index]) & EXTENSION_ZEROS;
    return narrowed(promotion, on_extended(promotion, EXTENSION_JUNK), extension);
}

/* Extending by sign keeps the unsigned order too. */
static Value promote_comparison(const Promotion *promotion) {
    bool by_sign = promotion->node->detail.predicate & CGEN_SIGNED ||
                   common_extension(promotion) == EXTENSION_SIGNS;
    return on_extended(promotion, by_sign ? EXTENSION_SIGNS : EXTENSION_ZEROS);
}

static Value shift_amount(const Promotion *promotion) {
    Legaliser *self = promotion->self;
    Value amount = promotion->node->operands[1];
    if (!is_power_of_two(promotion->width))
        return resized(self, promotion->wide, amount, EXTENSION_ZEROS);
    return with_constant(self, CGEN_OP_AND, word_at(self, amount, 0), promotion->width - 1);
}

static Value promote_shift(const Promotion *promotion, Extension extension) {
    Value shifted = binary(promotion->self, promotion->node->operation,
                           operand(promotion, 0, extension), shift_amount(promotion));
    return narrowed(promotion, shifted, extension);
}

static Value at_top(const Promotion *promotion, uint32_t index) {
    return with_constant(promotion->self, CGEN_OP_SHL, operand(promotion, index, EXTENSION_JUNK),
                         promotion->spare);
}

static Value from_top(const Promotion *promotion, Value value, Extension extension) {
    CgenOperator shift = extension == EXTENSION_SIGNS ? CGEN_OP_ASHR : CGEN_OP_LSHR;
    return narrowed(promotion, with_constant(promotion->self, shift, value, promotion->spare),
                    extension);
}

/* At the top of the word, a value overflows when the word does. */
static Value promote_saturating(const Promotion *promotion, Extension extension) {
    CgenOperator operation = promotion->node->operation;
    Value second = operation >= CGEN_OP_USHL_SAT ? operand(promotion, 1, EXTENSION_ZEROS)
                                                 : at_top(promotion, 1);
    return from_top(promotion, binary(promotion->self, operation, at_top(promotion, 0), second),
                    extension);
}

static Value promote_count(const Promotion *promotion) {
    Legaliser *self = promotion->self;
    const Node *node = promotion->node;
    bool is_leading = node->operation == CGEN_OP_CTLZ;
    Value bits = is_leading ? at_top(promotion, 0) : operand(promotion, 0, EXTENSION_JUNK);
    if (!(node->flags & CGEN_FLAG_NONZERO)) {
        Value stop = with_constant(self, CGEN_OP_SHL, constant(self, promotion->wide, 1),
                                   is_leading ? promotion->spare - 1 : promotion->width);
        bits = binary(self, CGEN_OP_OR, bits, stop);
    }
    Value count =
        BUILD(self, node->operation, promotion->wide, OPERANDS(bits), .flags = CGEN_FLAG_NONZERO);
    return narrowed(promotion, count, EXTENSION_ZEROS);
}

static Value promote_high_product(const Promotion *promotion, Extension extension) {
    Value product = binary(promotion->self, promotion->node->operation, at_top(promotion, 0),
                           operand(promotion, 1, extension));
    return narrowed(promotion, product, extension);
}

/* Arithmetic on one bit is logic. Gives 0 for what is rare enough to go through a word. */
static Value as_logic(Legaliser *self, const Node *node) {
    const Value *operands = node->operands;
    switch (node->operation) {
    case CGEN_OP_ADD:
    case CGEN_OP_SUB:
        return binary(self, CGEN_OP_XOR, operands[0], operands[1]);
    case CGEN_OP_MUL:
    case CGEN_OP_UMIN:
    case CGEN_OP_SMAX:
        return binary(self, CGEN_OP_AND, operands[0], operands[1]);
    case CGEN_OP_UMAX:
    case CGEN_OP_SMIN:
        return binary(self, CGEN_OP_OR, operands[0], operands[1]);
    case CGEN_OP_FSHL:
    case CGEN_OP_FSHR:
        return operands[node->operation == CGEN_OP_FSHR];
    case CGEN_OP_ICMP:
        if (node->detail.predicate != UNEQUAL && node->detail.predicate != CGEN_EQUAL)
            return 0;
        return with_constant(self, CGEN_OP_XOR, binary(self, CGEN_OP_XOR, operands[0], operands[1]),
                             node->detail.predicate == CGEN_EQUAL);
    default:
        return 0;
    }
}

static Value promote(const Promotion *promotion, Extension extension) {
    switch (promotion->node->operation) {
    case CGEN_OP_AND:
    case CGEN_OP_OR:
    case CGEN_OP_XOR:
        return promote_bitwise(promotion);
    case CGEN_OP_ICMP:
        return promote_comparison(promotion);
    case CGEN_OP_SHL:
    case CGEN_OP_LSHR:
    case CGEN_OP_ASHR:
        return promote_shift(promotion, extension);
    case CGEN_OP_UADD_SAT:
    case CGEN_OP_SADD_SAT:
    case CGEN_OP_SSUB_SAT:
    case CGEN_OP_USHL_SAT:
    case CGEN_OP_SSHL_SAT:
        return promote_saturating(promotion, extension);
    case CGEN_OP_CTLZ:
    case CGEN_OP_CTTZ:
        return promote_count(promotion);
    case CGEN_OP_UMUL_HIGH:
    case CGEN_OP_SMUL_HIGH:
        return promote_high_product(promotion, extension);
    case CGEN_OP_BSWAP:
    case CGEN_OP_BITREVERSE:
        return from_top(promotion, on_extended(promotion, EXTENSION_JUNK), EXTENSION_ZEROS);
    case CGEN_OP_ABS:
        return narrowed(promotion, on_extended(promotion, EXTENSION_SIGNS), EXTENSION_ZEROS);
    case CGEN_OP_FSHL:
    case CGEN_OP_FSHR:
    case CGEN_OP_POINTER_ADD:
        return expand_integer_operation(promotion->self, promotion->node);
    default:
        return narrowed(promotion, on_extended(promotion, extension), extension);
    }
}

/* How an operation that looks at the spare bits wants them, and leaves them. */
static const uint8_t extensions[CGEN_OP_ICMP + 1] = {
    [CGEN_OP_UMUL_HIGH] = EXTENSION_ZEROS, [CGEN_OP_SMUL_HIGH] = EXTENSION_SIGNS,
    [CGEN_OP_UDIV] = EXTENSION_ZEROS,      [CGEN_OP_SDIV] = EXTENSION_SIGNS,
    [CGEN_OP_UREM] = EXTENSION_ZEROS,      [CGEN_OP_SREM] = EXTENSION_SIGNS,
    [CGEN_OP_LSHR] = EXTENSION_ZEROS,      [CGEN_OP_ASHR] = EXTENSION_SIGNS,
    [CGEN_OP_UMIN] = EXTENSION_ZEROS,      [CGEN_OP_SMIN] = EXTENSION_SIGNS,
    [CGEN_OP_UMAX] = EXTENSION_ZEROS,      [CGEN_OP_SMAX] = EXTENSION_SIGNS,
    [CGEN_OP_UADD_SAT] = EXTENSION_ZEROS,  [CGEN_OP_SADD_SAT] = EXTENSION_SIGNS,
    [CGEN_OP_USUB_SAT] = EXTENSION_ZEROS,  [CGEN_OP_SSUB_SAT] = EXTENSION_SIGNS,
    [CGEN_OP_USHL_SAT] = EXTENSION_ZEROS,  [CGEN_OP_SSHL_SAT] = EXTENSION_SIGNS,
    [CGEN_OP_CTPOP] = EXTENSION_ZEROS,
};

Value promote_operation(Legaliser *self, const Node *node) {
    uint32_t width = CGEN_WIDTH_OF(type_at(self, node->operands[0]));
    Value logic = width == 1 ? as_logic(self, node) : 0;
    if (logic)
        return logic;
    uint32_t wide = (uint32_t)round_up(width, WORD_BITS);
    if (wide > CGEN_TYPE_FIELD_MAX)
        return 0;
    Promotion promotion = {self, node, CGEN_INTEGER(wide), width, wide - width};
    return promote(&promotion, extensions[node->operation]);
}
