/* Taking values apart and putting them together: by member, or by word of their packed bits.
 *
 * Every function here takes a value in any of its forms: a constant, undef, a legal value, a tuple,
 * or a stand-in. */
#include "06-legalise/legaliser.h"

Type without_pointers(const Legaliser *self, Type type) {
    if (CGEN_KIND_OF(type) != CGEN_KIND_POINTER)
        return type;
    return CGEN_VECTOR(CGEN_INTEGER(bits_of(self, CGEN_ELEMENT_OF(type))), CGEN_LENGTH_OF(type));
}

Type tuple_type(Legaliser *self, uint32_t words) {
    if (words > CGEN_TYPE_FIELD_MAX)
        fail(self->compilation, self->function->cursor.location,
             "a value of more than %u words does not fit in registers; keep it in memory",
             CGEN_TYPE_FIELD_MAX);
    return words > 1 ? CGEN_VECTOR(CGEN_I32, words) : words ? CGEN_I32 : CGEN_VOID;
}

uint32_t member_count(Legaliser *self, Type type) {
    return is_aggregate(type) ? (uint32_t)type_member_count(self->module, type)
                              : CGEN_LENGTH_OF(type);
}

Type member_type(const Legaliser *self, Type type, uint32_t index) {
    return is_aggregate(type) ? without_pointers(self, type_member(self->module, type, index))
                              : CGEN_ELEMENT_OF(type);
}

bool splits_by_member(Type type) {
    return is_aggregate(type) ||
           (CGEN_LENGTH_OF(type) && (CGEN_WIDTH_OF(type) == 1 || CGEN_WIDTH_OF(type) > 16));
}

static Value new_stand_in(Legaliser *self, Node node) {
    Function *function = self->function;
    PUSH(function->arena, function->values, (Instruction){.node = node});
    return function->values.count - 1;
}

static bool is_stand_in(const Legaliser *self, Value value, CgenOperator form) {
    const Instruction *instruction = instruction_at(self->function, value);
    return instruction->node.operation == form && !instruction->block;
}

bool is_held_as_members(const Legaliser *self, Value value) {
    return is_stand_in(self, value, CGEN_OP_COMPOSE);
}

/* Between legal types or tuples that fill the same number of words. */
static Value reinterpret(Legaliser *self, Type type, Value value) {
    const Node *node = node_at(self->function, value);
    if (node->type == type)
        return value;
    if (node->operation == CGEN_OP_BITCAST && type_at(self, node->operands[0]) == type)
        return node->operands[0];
    if (bits_of(self, type) < WORD_BITS && node->type != CGEN_I32)
        value = reinterpret(self, CGEN_I32, value);
    return build_unary(self->function, CGEN_OP_BITCAST, type, value);
}

static Value join(Legaliser *self, Type type, const Value *chunks, uint32_t count) {
    return count == 1 ? reinterpret(self, type, chunks[0])
                      : build_pack(self->function, type, chunks, count);
}

Value from_chunks(Legaliser *self, Type type, const Value *chunks, uint32_t count,
                  uint32_t extension) {
    if (type == CGEN_I1) {
        Value bit = reinterpret(self, CGEN_I32, chunks[0]);
        return compare_with(self, UNEQUAL,
                            extension ? bit : with_constant(self, CGEN_OP_AND, bit, 1), 0);
    }
    if (is_legal_type(self, type))
        return join(self, type, chunks, count);
    if (count == 1 && type_at(self, chunks[0]) == type)
        return chunks[0];
    Value *operands = arena_copy(self->arena, chunks, count * sizeof *chunks);
    return new_stand_in(self, (Node){.operation = CGEN_OP_PACK,
                                     .flags = extension,
                                     .type = type,
                                     .operand_count = count,
                                     .operands = operands});
}

Value from_words(Legaliser *self, Type type, const Value *words) {
    return from_chunks(self, type, words, words_of(self, type), EXTENSION_JUNK);
}

Value from_members(Legaliser *self, Type type, Value *members) {
    Node node = {.operation = CGEN_OP_COMPOSE,
                 .type = type,
                 .operand_count = member_count(self, type),
                 .operands = members};
    Value stand_in = new_stand_in(self, node);
    return is_legal_type(self, type) ? words_as(self, type, stand_in, 0) : stand_in;
}

uint32_t extension_of(const Legaliser *self, Value value) {
    const Node *node = node_at(self->function, value);
    if (node->operation == CGEN_OP_CONSTANT) {
        uint32_t bits = bits_of(self, node->type);
        bool is_negative = bits <= 64 && node->detail.bits >> (bits - 1);
        return is_negative ? EXTENSION_ZEROS : EXTENSION_ZEROS | EXTENSION_SIGNS;
    }
    if (node->type == CGEN_I1)
        return EXTENSION_ZEROS;
    return is_stand_in(self, value, CGEN_OP_PACK) ? node->flags : EXTENSION_JUNK;
}

Value last_word(Legaliser *self, Value value, Extension extension) {
    Type type = type_at(self, value);
    if (type == CGEN_I1 && extension == EXTENSION_SIGNS)
        return build_unary(self->function, CGEN_OP_SEXT, CGEN_I32, value);
    uint32_t spare = -bits_of(self, type) % WORD_BITS;
    Value last = word_at(self, value, words_of(self, type) - 1);
    if (!spare || extension == EXTENSION_JUNK || extension_of(self, value) & extension)
        return last;
    if (extension == EXTENSION_ZEROS)
        return with_constant(self, CGEN_OP_AND, last, UINT32_MAX >> spare);
    if (sign_bits(self->function, last) > spare)
        return last;
    return with_constant(self, CGEN_OP_ASHR, with_constant(self, CGEN_OP_SHL, last, spare), spare);
}

/* `width` bits of `source` from bit `from` on, on their way to bit `to` of a word. */
typedef struct Field {
    Value source;
    uint32_t from, to, width;
} Field;

static Field field_in(Legaliser *self, Value source, uint32_t from, uint32_t to, uint32_t width) {
    const Node *node = node_at(self->function, source);
    if (node->operation == CGEN_OP_LSHR && is_constant(self->function, node->operands[1])) {
        uint64_t shift = constant_bits(self->function, node->operands[1]);
        if (shift + from + width <= WORD_BITS)
            return (Field){node->operands[0], from + (uint32_t)shift, to, width};
    }
    return (Field){source, from, to, width};
}

/* Lists the fields that make one word of a vector. Neighbours from one source count as one, so
 * elements that go back to where they came from cost nothing. */
static uint32_t find_fields(Legaliser *self, const Node *vector, uint32_t index, Field *fields) {
    uint32_t width = CGEN_WIDTH_OF(vector->type);
    uint32_t end = smaller(bits_of(self, vector->type), (index + 1) * WORD_BITS);
    uint32_t count = 0;
    for (uint32_t at = index * WORD_BITS, length; at < end; at += length) {
        Value element = vector->operands[at / width];
        uint32_t from = at % width;
        length = smaller(smaller(width - from, WORD_BITS - from % WORD_BITS), end - at);
        if (node_at(self->function, element)->operation == CGEN_OP_UNDEF)
            continue;
        Field field = field_in(self, word_at(self, element, from / WORD_BITS), from % WORD_BITS,
                               at % WORD_BITS, length);
        Field *last = count ? &fields[count - 1] : NULL;
        if (last && last->source == field.source && field.from - last->from == field.to - last->to)
            last->width = field.to + length - last->to;
        else
            fields[count++] = field;
    }
    return count;
}

/* Nothing lies above the last field, so it may bring its junk along. */
static Value place_field(Legaliser *self, Field field, bool is_last) {
    uint64_t mask = is_last ? UINT32_MAX : low_bits(field.width);
    if (field.from == field.to)
        return with_constant(self, CGEN_OP_AND, field.source, mask << field.to);
    Value low = with_constant(self, CGEN_OP_LSHR, field.source, field.from);
    return with_constant(self, CGEN_OP_SHL, with_constant(self, CGEN_OP_AND, low, mask), field.to);
}

static bool came_from_word(const Legaliser *self, Value value) {
    return node_at(self->function, value)->operation == CGEN_OP_BITCAST;
}

/* A word of two 16-bit elements that were computed as such, where the machine has that pair. */
static Value compose_pair(Legaliser *self, const Node *vector, uint32_t index) {
    Type element = CGEN_ELEMENT_OF(vector->type);
    Value *pair = vector->operands + (size_t)2 * index;
    if (CGEN_WIDTH_OF(element) != 16 || 2 * index + 1 >= vector->operand_count ||
        !is_legal(self, CGEN_OP_COMPOSE, CGEN_VECTOR(element, 2), element) ||
        (came_from_word(self, pair[0]) && came_from_word(self, pair[1])) ||
        (is_constant(self->function, pair[0]) && is_constant(self->function, pair[1])))
        return 0;
    return fold_build(self->function, &(Node){.operation = CGEN_OP_COMPOSE,
                                              .type = CGEN_VECTOR(element, 2),
                                              OPERANDS(pair[0], pair[1])});
}

static Value assemble_word(Legaliser *self, const Node *vector, uint32_t index) {
    Value result = compose_pair(self, vector, index);
    if (result)
        return result;
    Field fields[WORD_BITS];
    uint32_t count = find_fields(self, vector, index, fields);
    for (uint32_t at = 0; at < count; at++) {
        Value placed = place_field(self, fields[at], at + 1 == count);
        result = at ? BUILD(self, CGEN_OP_OR, CGEN_I32, OPERANDS(placed, result),
                            .flags = CGEN_FLAG_DISJOINT)
                    : placed;
    }
    return count ? result : value_undef(self->function, CGEN_I32);
}

static Value gather_words(Legaliser *self, Type type, Value whole, uint32_t first) {
    uint32_t count = words_of(self, type);
    Value *words = new_values(self, count);
    for (uint32_t index = 0; index < count; index++)
        words[index] = word_at(self, whole, first + index);
    return build_pack(self->function, type, words, count);
}

static Value words_of_members(Legaliser *self, Type type, Value whole, uint32_t first) {
    Node vector = *node_at(self->function, whole);
    Type element = CGEN_ELEMENT_OF(vector.type);
    uint32_t count = words_of(self, type);
    uint32_t each = CGEN_WIDTH_OF(element) % WORD_BITS ? 0 : words_of(self, element);
    if (each && first % each + count <= each)
        return words_as(self, type, vector.operands[first / each], first % each);
    if (each && first % each == 0 && count % each == 0 && is_legal_type(self, element))
        return build_pack(self->function, type, vector.operands + first / each, count / each);
    return count == 1 ? reinterpret(self, type, assemble_word(self, &vector, first))
                      : gather_words(self, type, whole, first);
}

static Value words_of_chunks(Legaliser *self, Type type, Value whole, uint32_t first) {
    Node pack = *node_at(self->function, whole);
    uint32_t index = 0;
    uint32_t within = first;
    if (pack.operand_count == words_of(self, pack.type))
        index = first, within = 0;
    while (within >= words_of(self, type_at(self, pack.operands[index])))
        within -= words_of(self, type_at(self, pack.operands[index++]));
    if (within + words_of(self, type) <= words_of(self, type_at(self, pack.operands[index])))
        return words_as(self, type, pack.operands[index], within);
    return gather_words(self, type, whole, first);
}

Value words_as(Legaliser *self, Type type, Value whole, uint32_t first) {
    const Instruction *instruction = instruction_at(self->function, whole);
    const Node *node = &instruction->node;
    if (node->operation == CGEN_OP_CONSTANT)
        return constant(self, type, first < 2 ? node->detail.bits >> first * WORD_BITS : 0);
    if (node->operation == CGEN_OP_UNDEF)
        return value_undef(self->function, type);
    if (!instruction->block && node->operation == CGEN_OP_PACK)
        return words_of_chunks(self, type, whole, first);
    if (!instruction->block && node->operation == CGEN_OP_COMPOSE)
        return words_of_members(self, type, whole, first);
    if (node->type == CGEN_I1)
        return reinterpret(self, type, build_unary(self->function, CGEN_OP_ZEXT, CGEN_I32, whole));
    if (words_of(self, node->type) == words_of(self, type))
        return reinterpret(self, type, whole);
    return build_part(self->function, type, whole, first);
}

Value word_at(Legaliser *self, Value whole, uint32_t index) {
    return words_as(self, CGEN_I32, whole, index);
}

Value *all_words(Legaliser *self, Value whole) {
    uint32_t count = words_of(self, type_at(self, whole));
    Value *words = new_values(self, count);
    for (uint32_t index = 0; index < count; index++)
        words[index] = word_at(self, whole, index);
    return words;
}

Value bits_as(Legaliser *self, Type type, Value whole, uint32_t offset) {
    uint32_t bits = bits_of(self, type);
    uint32_t first = offset / WORD_BITS;
    uint32_t shift = offset % WORD_BITS;
    if (!shift && bits % WORD_BITS == 0 && is_legal_type(self, type))
        return words_as(self, type, whole, first);
    uint32_t count = words_of(self, type);
    Value *words = new_values(self, count);
    for (uint32_t index = 0; index < count; index++) {
        Value low = word_at(self, whole, first + index);
        if (!shift)
            words[index] = low;
        else if (shift + bits - index * WORD_BITS <= WORD_BITS)
            words[index] = with_constant(self, CGEN_OP_LSHR, low, shift);
        else
            words[index] = ternary(self, CGEN_OP_FSHR, word_at(self, whole, first + index + 1), low,
                                   word(self, shift));
    }
    return from_words(self, type, words);
}

Value member_at(Legaliser *self, Value whole, uint32_t index) {
    const Node *node = node_at(self->function, whole);
    if (node->operation == CGEN_OP_COMPOSE)
        return node->operands[index];
    Type type = member_type(self, node->type, index);
    if (node->operation == CGEN_OP_UNDEF)
        return value_undef(self->function, type);
    uint32_t offset = is_aggregate(node->type) ? 64 : index * CGEN_WIDTH_OF(type);
    if (node->operation == CGEN_OP_CONSTANT)
        return constant(self, type, offset < 64 ? node->detail.bits >> offset : 0);
    if (is_legal(self, CGEN_OP_EXTRACT_ELEMENT, type, node->type))
        return fold_build(self->function, &(Node){.operation = CGEN_OP_EXTRACT_ELEMENT,
                                                  .type = type,
                                                  OPERANDS(whole, word(self, index))});
    if (CGEN_WIDTH_OF(type) == 16 && is_stand_in(self, whole, CGEN_OP_PACK) &&
        node->operand_count == words_of(self, node->type) &&
        type_at(self, node->operands[index / 2]) == CGEN_VECTOR(type, 2))
        return member_at(self, node->operands[index / 2], index % 2);
    return bits_as(self, type, whole, offset);
}

Value *members_of(Legaliser *self, Value whole) {
    const Node *node = node_at(self->function, whole);
    if (node->operation == CGEN_OP_COMPOSE)
        return arena_copy(self->arena, node->operands, node->operand_count * sizeof(Value));
    uint32_t count = member_count(self, type_at(self, whole));
    Value *members = new_values(self, count);
    for (uint32_t index = 0; index < count; index++)
        members[index] = member_at(self, whole, index);
    return members;
}
