/* Rules for putting values together and taking them apart: bit casts, words, elements, members and
 * the halves of an i64.  */
#include "05-simplify/rules.h"

/* How far an extraction looks through a chain of insertions, or along a tuple. */
enum { CHAIN_LIMIT = 64 };

static uint32_t bits_of(const Function *function, Type type) {
    return type_bits(function->compilation->module, type);
}

static bool is_tuple(const Function *function, Type type) {
    return type_is_vector(type) && bits_of(function, type) > 32;
}

static bool is_pointer(Type type) {
    return CGEN_KIND_OF(type) == CGEN_KIND_POINTER;
}

/* The word whose low half this one has as its high half, with zeros below; or 0. */
static Value raised_half(Function *function, Value word) {
    Form form = form_of(function, word);
    if (is_with_constant(&form, CGEN_OP_SHL) && form.constant == 16)
        return form.left;
    if (is_with_constant(&form, CGEN_OP_AND) && form.constant == (uint32_t)UINT16_MAX << 16)
        return build_shift(function, CGEN_OP_LSHR, form.left, 16);
    return 0;
}

/* Long vectors are shuffled as words. Whatever takes one of those as a pair wants to see halves. */
static Value pair_of_halves(Function *function, Type type, const Form *joined) {
    for (uint32_t side = 0; side < 2; side++) {
        Value low = side ? joined->right : joined->left;
        if (facts_of(function, low).zeros >> 16 != UINT16_MAX)
            continue;
        Value high = raised_half(function, side ? joined->left : joined->right);
        if (!high)
            continue;
        Value halves[2] = {low, high};
        for (uint32_t index = 0; index < 2; index++)
            halves[index] =
                build_unary(function, CGEN_OP_BITCAST, CGEN_ELEMENT_OF(type), halves[index]);
        return fold_build(function, &(Node){.operation = CGEN_OP_COMPOSE,
                                            .type = type,
                                            .operand_count = 2,
                                            .operands = halves});
    }
    return 0;
}

static Value word_as_halves(Function *function, Type type, Value word) {
    Form form = form_of(function, word);
    if (CGEN_LENGTH_OF(type) == 2)
        return form.operation == CGEN_OP_OR ? pair_of_halves(function, type, &form) : 0;
    Value simplest = simplest_in_bits(function, word, UINT16_MAX);
    return simplest != word ? build_unary(function, CGEN_OP_BITCAST, type, simplest) : 0;
}

Value fold_bitcast(Function *function, const Node *node) {
    Value operand = node->operands[0];
    Node inner = *node_at(function, operand);
    if (inner.type == node->type)
        return operand;
    switch (inner.operation) {
    case CGEN_OP_UNDEF:
        return value_undef(function, node->type);
    case CGEN_OP_CONSTANT:
        return value_constant(function, node->type, inner.detail.bits);
    case CGEN_OP_BITCAST: {
        Value source = operand_of(function, operand, 0);
        Type type = type_of(function, source);
        if (type == node->type)
            return source;
        bool has_pointer = is_pointer(type) || is_pointer(node->type);
        return has_pointer ? 0 : build_unary(function, CGEN_OP_BITCAST, node->type, source);
    }
    case CGEN_OP_PACK:
    case CGEN_OP_PART:
        if (!function->folder->is_legal ||
            bits_of(function, inner.type) != bits_of(function, node->type))
            return 0;
        inner.type = node->type;
        return fold_build(function, &inner);
    default:
        return function->folder->is_legal && inner.type == CGEN_I32 &&
                       CGEN_WIDTH_OF(node->type) == 16
                   ? word_as_halves(function, node->type, operand)
                   : 0;
    }
}

static Value part_of_pack(Function *function, const Node *part, const Node *pack) {
    uint32_t first = part->detail.index;
    uint32_t end = first + type_words(function, part->type);
    uint32_t start = 0;
    uint32_t opening = UINT32_MAX; /* the operand with which the part starts */
    for (uint32_t index = 0; index < pack->operand_count && index < CHAIN_LIMIT; index++) {
        Value operand = value_resolve(function, pack->operands[index]);
        uint32_t next = start + type_words(function, type_of(function, operand));
        if (start <= first && end <= next)
            return build_part(function, part->type, operand, first - start);
        if (start == first)
            opening = index;
        if (next == end && opening < index)
            return build_pack(function, part->type, pack->operands + opening, index - opening + 1);
        start = next;
    }
    return 0;
}

/* A word that is widened and shifted up is two plain shifts, and needs no pair to start from. */
static Value word_of_raised(Function *function, const Node *part, const Form *shift) {
    Form widened = form_of(function, shift->left);
    if (!shift->has_constant || shift->constant - 1 >= 31 || widened.operation != CGEN_OP_PACK ||
        !widened.right || !is_number(function, widened.right, 0))
        return 0;
    Value low = build_word(function, shift->left, 0);
    uint32_t amount = (uint32_t)shift->constant;
    return part->detail.index ? build_shift(function, CGEN_OP_LSHR, low, 32 - amount)
                              : build_shift(function, CGEN_OP_SHL, low, amount);
}

Value fold_part(Function *function, const Node *node) {
    Value operand = node->operands[0];
    Node whole = *node_at(function, operand);
    uint32_t first = node->detail.index;
    if (whole.type == node->type)
        return operand;
    switch (whole.operation) {
    case CGEN_OP_UNDEF:
        return value_undef(function, node->type);
    case CGEN_OP_CONSTANT:
        return value_constant(function, node->type,
                              first < 2 ? whole.detail.bits >> first * 32 : 0);
    case CGEN_OP_PART:
        return build_part(function, node->type, whole.operands[0], whole.detail.index + first);
    case CGEN_OP_PACK: {
        Value result = part_of_pack(function, node, &whole);
        if (result)
            return result;
        break;
    }
    case CGEN_OP_BITCAST:
        if (function->folder->is_legal)
            return build_part(function, node->type, whole.operands[0], first);
        break;
    case CGEN_OP_SHL:
        if (function->folder->is_legal && whole.type == CGEN_I64 && node->type == CGEN_I32) {
            Form shift = form_of(function, operand);
            return word_of_raised(function, node, &shift);
        }
        break;
    default:
        break;
    }
    if (type_words(function, whole.type) == type_words(function, node->type) &&
        !is_tuple(function, whole.type) && !is_tuple(function, node->type))
        return build_unary(function, CGEN_OP_BITCAST, node->type, operand);
    return 0;
}

static Value pack_of_parts(Function *function, const Node *pack) {
    Value whole = 0;
    uint32_t first = 0;
    uint32_t next = 0;
    for (uint32_t index = 0; index < pack->operand_count; index++) {
        const Node *part = node_at(function, pack->operands[index]);
        if (part->operation != CGEN_OP_PART)
            return 0;
        if (!index) {
            whole = value_resolve(function, part->operands[0]);
            first = next = part->detail.index;
        }
        if (value_resolve(function, part->operands[0]) != whole || part->detail.index != next)
            return 0;
        next += type_words(function, part->type);
    }
    return build_part(function, pack->type, whole, first);
}

/* Where no operand is computed. Each takes up a multiple of `step` bits. */
static Value join_constants(Function *function, const Node *node, uint32_t step) {
    uint64_t bits = 0;
    uint64_t position = 0;
    bool is_undefined = true;
    for (uint32_t index = 0; index < node->operand_count; index++) {
        const Node *operand = node_at(function, node->operands[index]);
        if (operand->operation != CGEN_OP_UNDEF && operand->operation != CGEN_OP_CONSTANT)
            return 0;
        is_undefined &= operand->operation == CGEN_OP_UNDEF;
        bits |= position < 64 ? operand->detail.bits << position : 0;
        position += round_up(bits_of(function, operand->type), step);
    }
    if (is_undefined)
        return value_undef(function, node->type);
    return position <= 64 && !is_tuple(function, node->type)
               ? value_constant(function, node->type, bits)
               : 0;
}

Value fold_pack(Function *function, const Node *node) {
    if (node->operand_count == 1)
        return build_part(function, node->type, node->operands[0], 0);
    Value result = join_constants(function, node, 32);
    return result ? result : pack_of_parts(function, node);
}

/* The value from which this is element or member number `index`, or 0. */
static Value extracted_from(const Function *function, Value value, uint32_t index) {
    Form form = form_of(function, value);
    bool matches = form.operation == CGEN_OP_EXTRACT_MEMBER
                       ? node_at(function, value)->detail.index == index
                       : is_with_constant(&form, CGEN_OP_EXTRACT_ELEMENT) && form.constant == index;
    return matches ? form.left : 0;
}

Value fold_compose(Function *function, const Node *node) {
    if (!node->operand_count)
        return 0;
    Value whole = extracted_from(function, node->operands[0], 0);
    for (uint32_t index = 1; whole && index < node->operand_count; index++)
        if (extracted_from(function, node->operands[index], index) != whole)
            whole = 0;
    if (whole && type_of(function, whole) == node->type)
        return whole;
    return function->folder->is_legal ? join_constants(function, node, 1) : 0;
}

static Value member_of(Function *function, Type type, Value whole, uint64_t index) {
    const Node *node = node_at(function, whole);
    if (node->operation == CGEN_OP_COMPOSE && index < node->operand_count)
        return operand_of(function, whole, (uint32_t)index);
    if (node->operation == CGEN_OP_UNDEF)
        return value_undef(function, type);
    if (node->operation != CGEN_OP_CONSTANT || (node->detail.bits && !type_is_vector(node->type)))
        return 0;
    uint64_t position = node->detail.bits && index < 64 ? index * bits_of(function, type) : 64;
    return value_constant(function, type, position < 64 ? node->detail.bits >> position : 0);
}

Value fold_extract(Function *function, const Node *node) {
    Form extract = form_of_node(function, node);
    if (extract.right && !extract.has_constant)
        return 0;
    uint64_t index = extract.right ? extract.constant : node->detail.index;
    Value whole = extract.left;
    for (uint32_t step = 0; step < CHAIN_LIMIT; step++) {
        const Node *insertion = node_at(function, whole);
        uint64_t place = insertion->detail.index;
        if (insertion->operation == CGEN_OP_INSERT_ELEMENT &&
            is_constant(function, operand_of(function, whole, 2)))
            place = constant_bits(function, operand_of(function, whole, 2));
        else if (insertion->operation != CGEN_OP_INSERT_MEMBER)
            break;
        if (place == index)
            return operand_of(function, whole, 1);
        whole = operand_of(function, whole, 0);
    }
    return member_of(function, node->type, whole, index);
}

static Value shift_across_halves(Function *function, const Form *shift) {
    uint32_t amount = (uint32_t)shift->constant - 32;
    Value zero = value_constant(function, CGEN_I32, 0);
    Value word = build_word(function, shift->left, shift->operation != CGEN_OP_SHL);
    Value moved = build_shift(function, shift->operation, word, amount);
    if (shift->operation == CGEN_OP_SHL)
        return build_pair(function, zero, moved);
    return build_pair(
        function, moved,
        shift->operation == CGEN_OP_ASHR ? build_shift(function, CGEN_OP_ASHR, word, 31) : zero);
}

static bool fits_a_word(Facts facts) {
    return facts.zeros >> 32 == UINT32_MAX;
}

/* An addend whose low word is zero leaves the other's low word alone. */
static Value add_to_high_word(Function *function, Value value, Value addend) {
    if ((uint32_t)facts_of(function, addend).zeros != UINT32_MAX)
        return 0;
    Value low = build_word(function, value, 0);
    Value high = build_word(function, value, 1);
    return build_pair(function, low,
                      build_binary(function, CGEN_OP_ADD, high, build_word(function, addend, 1)));
}

Value fold_wide_integer(Function *function, const Node *node) {
    Form form = form_of_node(function, node);
    bool is_shift = form.operation >= CGEN_OP_SHL && form.operation <= CGEN_OP_ASHR;
    if (is_shift && form.has_constant && form.constant >= 32)
        return shift_across_halves(function, &form);
    if (!is_shift && form.operation > CGEN_OP_MUL)
        return 0;
    bool is_narrow = fits_a_word(*facts_of_node(function, node));
    if (is_shift)
        is_narrow &= facts_of(function, form.right).zeros >> 5 & 1 &&
                     (form.operation == CGEN_OP_SHL || fits_a_word(facts_of(function, form.left)));
    if (is_narrow) {
        Value left = build_word(function, form.left, 0);
        Value right = is_shift ? form.right : build_word(function, form.right, 0);
        bool cannot_wrap = form.operation != CGEN_OP_SUB && form.operation <= CGEN_OP_SHL &&
                           fits_a_word(facts_of(function, form.left)) &&
                           fits_a_word(facts_of(function, form.right)) == !is_shift;
        Value low =
            build_flagged(function, form.operation == CGEN_OP_ASHR ? CGEN_OP_LSHR : form.operation,
                          left, right, cannot_wrap ? CGEN_FLAG_NO_UNSIGNED_WRAP : 0);
        return build_pair(function, low, value_constant(function, CGEN_I32, 0));
    }
    if (form.operation != CGEN_OP_ADD)
        return 0;
    Value result = add_to_high_word(function, form.left, form.right);
    return result ? result : add_to_high_word(function, form.right, form.left);
}
