/* Vectors and aggregates: their own operators mostly just rearrange stand-ins, and arithmetic is
 * done on each element, on each legal pair, or, where it is bitwise, on each word. */
#include "06-legalise/legaliser.h"

enum { OPERAND_LIMIT = 3 };

static bool is_undef(const Legaliser *self, Value value) {
    return node_at(self->function, value)->operation == CGEN_OP_UNDEF;
}

static Value with_member(Legaliser *self, Value whole, uint64_t index, Value member) {
    Type type = type_at(self, whole);
    if (index >= member_count(self, type))
        return value_undef(self->function, type);
    Value *members = members_of(self, whole);
    members[index] = member;
    return from_members(self, type, members);
}

/* Whether an element at a run-time index is cheaper to reach by shifting the whole vector. */
static bool is_shiftable(const Legaliser *self, Type type) {
    return CGEN_WIDTH_OF(type) < WORD_BITS && CGEN_WIDTH_OF(type) > 1 &&
           is_power_of_two(CGEN_WIDTH_OF(type)) && bits_of(self, type) <= 64;
}

static Value as_whole_words(Legaliser *self, Value vector) {
    Type type = CGEN_INTEGER(words_of(self, type_at(self, vector)) * WORD_BITS);
    return words_as(self, type, vector, 0);
}

/* A tree of selects, with one level for each bit of the index. */
static Value choose_element(Legaliser *self, Value vector, Value index) {
    Value *choices = members_of(self, vector);
    for (uint32_t count = CGEN_LENGTH_OF(type_at(self, vector)), bit = 1; count > 1; bit *= 2) {
        Value is_odd = compare_with(self, UNEQUAL, with_constant(self, CGEN_OP_AND, index, bit), 0);
        for (uint32_t at = 0; at < count; at += 2)
            choices[at / 2] =
                at + 1 < count ? choose(self, is_odd, choices[at + 1], choices[at]) : choices[at];
        count = (count + 1) / 2;
    }
    return choices[0];
}

static Value extract_element(Legaliser *self, Type type, Value vector, Value index) {
    if (is_constant(self->function, index)) {
        uint64_t at = constant_bits(self->function, index);
        return at < CGEN_LENGTH_OF(type_at(self, vector)) ? member_at(self, vector, (uint32_t)at)
                                                          : value_undef(self->function, type);
    }
    index = resized(self, CGEN_I32, index, EXTENSION_ZEROS);
    if (!is_shiftable(self, type_at(self, vector)))
        return choose_element(self, vector, index);
    Value shift = with_constant(self, CGEN_OP_MUL, index, CGEN_WIDTH_OF(type));
    return bits_as(self, type, binary(self, CGEN_OP_LSHR, as_whole_words(self, vector), shift), 0);
}

static Value insert_by_shifting(Legaliser *self, Value vector, Value element, Value index) {
    uint32_t width = CGEN_WIDTH_OF(type_at(self, vector));
    Value old = as_whole_words(self, vector);
    Value mask = binary(self, CGEN_OP_SHL, constant(self, type_at(self, old), low_bits(width)),
                        with_constant(self, CGEN_OP_MUL, index, width));
    Value copies = with_constant(self, CGEN_OP_MUL, last_word(self, element, EXTENSION_ZEROS),
                                 UINT32_MAX / low_bits(width));
    copies = from_words(self, type_at(self, old), (Value[]){copies, copies});
    Value change = binary(self, CGEN_OP_AND, binary(self, CGEN_OP_XOR, old, copies), mask);
    return bits_as(self, type_at(self, vector), binary(self, CGEN_OP_XOR, old, change), 0);
}

static Value insert_element(Legaliser *self, Value vector, Value element, Value index) {
    if (is_constant(self->function, index))
        return with_member(self, vector, constant_bits(self->function, index), element);
    Type type = type_at(self, vector);
    index = resized(self, CGEN_I32, index, EXTENSION_ZEROS);
    if (is_shiftable(self, type) && !is_undef(self, vector))
        return insert_by_shifting(self, vector, element, index);
    Value *members = members_of(self, vector);
    for (uint32_t at = 0; at < CGEN_LENGTH_OF(type); at++)
        members[at] = choose(self, compare_with(self, CGEN_EQUAL, index, at), element, members[at]);
    return from_members(self, type, members);
}

static Value shuffle(Legaliser *self, const Node *node) {
    uint32_t length = CGEN_LENGTH_OF(type_at(self, node->operands[0]));
    Value *members = new_values(self, CGEN_LENGTH_OF(node->type));
    for (uint32_t index = 0; index < CGEN_LENGTH_OF(node->type); index++) {
        uint32_t from = (uint32_t)node->detail.mask[index];
        members[index] = from < 2 * length
                             ? member_at(self, node->operands[from / length], from % length)
                             : value_undef(self->function, CGEN_ELEMENT_OF(node->type));
    }
    return from_members(self, node->type, members);
}

static Value combine(Legaliser *self, const Node *reduction, Value left, Value right) {
    return BUILD(self, reduction->detail.index, reduction->type, OPERANDS(left, right),
                 .flags = reduction->flags);
}

/* With a start value the order is fixed; without, a tree is shallower. */
static Value reduce(Legaliser *self, const Node *node) {
    Value vector = node->operands[node->operand_count - 1];
    Value *members = members_of(self, vector);
    uint32_t count = CGEN_LENGTH_OF(type_at(self, vector));
    if (node->operand_count == 2) {
        Value result = node->operands[0];
        for (uint32_t index = 0; index < count; index++)
            result = combine(self, node, result, members[index]);
        return result;
    }
    for (uint32_t step = 1; step < count; step *= 2)
        for (uint32_t index = 0; index + step < count; index += 2 * step)
            members[index] = combine(self, node, members[index], members[index + step]);
    return members[0];
}

/* Registers hold no poison, so only undef has to be pinned down. */
static Value freeze(Legaliser *self, Value value) {
    Type type = type_at(self, value);
    if (is_undef(self, value))
        return constant(self, type, 0);
    if (!is_held_as_members(self, value))
        return value;
    Value *members = members_of(self, value);
    for (uint32_t index = 0; index < member_count(self, type); index++)
        members[index] = freeze(self, members[index]);
    return from_members(self, type, members);
}

static Value bitcast(Legaliser *self, Type type, Value value) {
    Type source = type_at(self, value);
    const Instruction *instruction = instruction_at(self->function, value);
    if (source == type)
        return value;
    if (instruction->node.operation == CGEN_OP_CONSTANT)
        return constant(self, type, instruction->node.detail.bits);
    if (instruction->node.operation == CGEN_OP_UNDEF)
        return value_undef(self->function, type);
    if (instruction->block && bits_of(self, source) % WORD_BITS == 0)
        return from_chunks(self, type, &value, 1, EXTENSION_JUNK);
    if (instruction->node.operation == CGEN_OP_PACK)
        return from_chunks(self, type, instruction->node.operands, instruction->node.operand_count,
                           instruction->node.flags);
    return bits_as(self, type, value, 0);
}

static Value pack(Legaliser *self, const Node *node) {
    Ids words = {0};
    for (uint32_t index = 0; index < node->operand_count; index++) {
        Value operand = node->operands[index];
        for (uint32_t at = 0; at < words_of(self, type_at(self, operand)); at++)
            PUSH(self->arena, words, word_at(self, operand, at));
    }
    return from_words(self, node->type, words.items);
}

Value legalise_structure(Legaliser *self, const Node *node) {
    const Value *operands = node->operands;
    switch (node->operation) {
    case CGEN_OP_COMPOSE:
        return from_members(self, node->type,
                            arena_copy(self->arena, operands, node->operand_count * sizeof(Value)));
    case CGEN_OP_EXTRACT_ELEMENT:
        return extract_element(self, node->type, operands[0], operands[1]);
    case CGEN_OP_INSERT_ELEMENT:
        return insert_element(self, operands[0], operands[1], operands[2]);
    case CGEN_OP_SHUFFLE:
        return shuffle(self, node);
    case CGEN_OP_EXTRACT_MEMBER:
        return member_at(self, operands[0], node->detail.index);
    case CGEN_OP_INSERT_MEMBER:
        return with_member(self, operands[0], node->detail.index, operands[1]);
    case CGEN_OP_REDUCE:
        return reduce(self, node);
    case CGEN_OP_PACK:
        return pack(self, node);
    case CGEN_OP_PART:
        return bits_as(self, node->type, operands[0], node->detail.index * WORD_BITS);
    case CGEN_OP_BITCAST:
        return bitcast(self, node->type, operands[0]);
    case CGEN_OP_FREEZE:
        return freeze(self, operands[0]);
    default:
        return operands[0];
    }
}

Value split_select(Legaliser *self, const Node *node) {
    Value condition = node->operands[0];
    Value chosen = node->operands[1];
    Value otherwise = node->operands[2];
    if (splits_by_member(node->type)) {
        Value *members = members_of(self, chosen);
        for (uint32_t index = 0; index < member_count(self, node->type); index++)
            members[index] =
                choose(self, condition, members[index], member_at(self, otherwise, index));
        return from_members(self, node->type, members);
    }
    Value *words = all_words(self, chosen);
    uint32_t count = words_of(self, node->type);
    for (uint32_t index = 0; index < count; index++)
        words[index] = choose(self, condition, words[index], word_at(self, otherwise, index));
    return from_chunks(self, node->type, words, count,
                       extension_of(self, chosen) & extension_of(self, otherwise));
}

static Value on_element(Legaliser *self, const Node *node, uint32_t index) {
    Value operands[OPERAND_LIMIT];
    for (uint32_t at = 0; at < node->operand_count; at++) {
        Value operand = node->operands[at];
        if (at && operand == node->operands[0])
            operands[at] = operands[0]; /* so that a rotation is still seen as one */
        else
            operands[at] =
                type_is_vector(type_at(self, operand)) ? member_at(self, operand, index) : operand;
    }
    return rebuild(self, node, CGEN_ELEMENT_OF(node->type), operands);
}

/* Does the operation on each word of the operands, seen as a value of `type`. */
static Value on_words(Legaliser *self, const Node *node, Type type) {
    uint32_t count = words_of(self, node->type);
    Value *words = new_values(self, count);
    for (uint32_t index = 0; index < count; index++) {
        if (type != CGEN_I32 && 2 * index + 1 == CGEN_LENGTH_OF(node->type)) {
            words[index] = word_at(self, on_element(self, node, 2 * index), 0);
            break;
        }
        Value operands[OPERAND_LIMIT];
        for (uint32_t at = 0; at < node->operand_count; at++)
            operands[at] = words_as(self, type, node->operands[at], index);
        words[index] = rebuild(self, node, type, operands);
    }
    return from_words(self, node->type, words);
}

static bool is_bitwise_on_packed_elements(const Legaliser *self, const Node *node) {
    return node->operation >= CGEN_OP_AND && node->operation <= CGEN_OP_XOR &&
           !splits_by_member(node->type) && !is_held_as_members(self, node->operands[0]);
}

Value split_vector_operation(Legaliser *self, const Node *node) {
    if (is_bitwise_on_packed_elements(self, node)) {
        Node plain = *node;
        plain.flags = 0; /* they say nothing of the spare bits */
        return on_words(self, &plain, CGEN_I32);
    }
    Type pair = CGEN_VECTOR(CGEN_ELEMENT_OF(node->type), 2);
    bool has_pairs = CGEN_WIDTH_OF(pair) == 16 && type_at(self, node->operands[0]) == node->type;
    bool is_packed = !is_held_as_members(self, node->operands[0]);
    /* Integers that are apart already are as cheap to compute apart as to pack. */
    if (has_pairs && is_legal(self, node->operation, pair, pair) &&
        (is_packed || CGEN_KIND_OF(pair) != CGEN_KIND_INTEGER))
        return on_words(self, node, pair);
    if (has_pairs && is_packed && node->operation >= CGEN_OP_FNEG &&
        node->operation <= CGEN_OP_COPYSIGN)
        return change_sign(self, node);
    Value *members = new_values(self, CGEN_LENGTH_OF(node->type));
    for (uint32_t index = 0; index < CGEN_LENGTH_OF(node->type); index++)
        members[index] = on_element(self, node, index);
    return from_members(self, node->type, members);
}
