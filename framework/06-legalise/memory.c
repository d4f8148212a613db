/* Loads and stores in the largest pieces that their alignment allows, and block transfers as loads
 * and stores. */
#include "06-legalise/legaliser.h"

#include <cgen/memory.h>

enum {
    PIECE_LIMIT = 16,   /* bytes; the optimiser merges pieces where the machine has wider ones */
    GROUP_BYTES = 64,   /* what a block transfer holds in registers at a time */
    INLINE_LIMIT = 512, /* a longer transfer is a loop */
    CHUNK_LIMIT = 16,   /* finding a word among more chunks than this would be slow */
};

static Type index_type(const Legaliser *self, uint32_t space) {
    return CGEN_INTEGER(self->module->spaces[space].index_bits);
}

static Value displaced(Legaliser *self, Value address, Value offset) {
    return BUILD(self, CGEN_OP_POINTER_ADD, type_at(self, address), OPERANDS(address, offset),
                 .flags = CGEN_FLAG_NO_UNSIGNED_WRAP | CGEN_FLAG_NO_SIGNED_WRAP);
}

static uint8_t alignment_at(uint32_t alignment_log2, uint64_t offset) {
    return (uint8_t)__builtin_ctzll(offset | UINT64_C(1) << alignment_log2);
}

/* The same access, further on. `operands` has room for an address and a value. */
static Node access_at(Legaliser *self, const Node *node, uint64_t offset, Value *operands) {
    Node piece = *node;
    CgenAccess *access = &piece.detail.access;
    piece.operands = operands;
    operands[0] = node->operands[0];
    if (offset)
        operands[0] =
            displaced(self, operands[0], constant(self, index_type(self, access->space), offset));
    access->alignment_log2 = alignment_at(access->alignment_log2, offset);
    return piece;
}

/* The piece at `offset` of an access of `size` bytes. No piece straddles a word of the value. */
static Node next_piece(Legaliser *self, const Node *node, uint32_t offset, uint32_t size,
                       Value *operands) {
    Node piece = access_at(self, node, offset, operands);
    CgenAccess *access = &piece.detail.access;
    access->bytes =
        (uint8_t)smaller(size - offset, offset % WORD_BYTES ? -offset % WORD_BYTES : PIECE_LIMIT);
    access->bytes = (uint8_t)self->compilation->family->memory->widest_access(
        self->context, *access, CGEN_BANK_VECTOR);
    if (access->ordering && access->bytes < size)
        fail(self->compilation, self->function->cursor.location,
             "no instruction accesses %u bytes atomically at an alignment of %u", size,
             1U << access->alignment_log2);
    return piece;
}

static Type piece_type(Legaliser *self, Type whole, uint32_t bytes) {
    if (bytes * 8 == bits_of(self, whole) && bytes >= WORD_BYTES && is_legal_type(self, whole))
        return whole;
    return tuple_type(self, (bytes + WORD_BYTES - 1) / WORD_BYTES);
}

static Value access_members(Legaliser *self, const Node *node, Type type) {
    uint32_t count = member_count(self, type);
    Value *members = new_values(self, count);
    for (uint32_t index = 0; index < count; index++) {
        Value operands[2];
        Node part = access_at(self, node, type_member_offset(self->module, type, index), operands);
        if (node->operation == CGEN_OP_LOAD)
            part.type = member_type(self, type, index);
        else
            operands[1] = member_at(self, node->operands[1], index);
        members[index] = legalise(self, &part);
    }
    return from_members(self, type, members);
}

static Value from_loaded_chunks(Legaliser *self, Type type, const Value *chunks, uint32_t count) {
    uint32_t extension = bits_of(self, type) % 8 ? EXTENSION_JUNK : EXTENSION_ZEROS;
    if (count <= CHUNK_LIMIT)
        return from_chunks(self, type, chunks, count, extension);
    Ids words = {0};
    for (uint32_t index = 0; index < count; index++)
        for (uint32_t at = 0; at < words_of(self, type_at(self, chunks[index])); at++)
            PUSH(self->arena, words, word_at(self, chunks[index], at));
    return from_chunks(self, type, words.items, words.count, extension);
}

Value legalise_load(Legaliser *self, const Node *node) {
    if (node->detail.access.bytes)
        return lower_or_keep(self, node);
    if (is_aggregate(node->type))
        return access_members(self, node, node->type);
    uint32_t size = (bits_of(self, node->type) + 7) / 8;
    Value *chunks = new_values(self, words_of(self, node->type));
    uint32_t count = 0;
    for (uint32_t offset = 0; offset < size;) {
        Value address;
        Node piece = next_piece(self, node, offset, size, &address);
        piece.type = piece_type(self, node->type, piece.detail.access.bytes);
        Value loaded = lower_or_keep(self, &piece);
        if (offset % WORD_BYTES)
            loaded =
                binary(self, CGEN_OP_OR, chunks[--count],
                       with_constant(self, CGEN_OP_SHL, loaded, (uint64_t)offset % WORD_BYTES * 8));
        chunks[count++] = loaded;
        offset += piece.detail.access.bytes;
    }
    return from_loaded_chunks(self, node->type, chunks, count);
}

static Value bytes_at(Legaliser *self, Value value, uint32_t offset, uint32_t bytes) {
    Type type = type_at(self, value);
    if (bytes >= WORD_BYTES)
        return words_as(self, piece_type(self, type, bytes), value, offset / WORD_BYTES);
    if (is_held_as_members(self, value) && CGEN_WIDTH_OF(type) == bytes * 8 && offset % bytes == 0)
        return word_at(self, member_at(self, value, offset / bytes), 0);
    return with_constant(self, CGEN_OP_LSHR, word_at(self, value, offset / WORD_BYTES),
                         (uint64_t)offset % WORD_BYTES * 8);
}

/* The spare bits of the last byte are stored as zeros. */
static Value in_whole_bytes(Legaliser *self, Value value) {
    uint32_t bits = bits_of(self, type_at(self, value));
    if (bits % 8 == 0)
        return value;
    Value *words = all_words(self, value);
    words[bits / WORD_BITS] = last_word(self, value, EXTENSION_ZEROS);
    return from_words(self, tuple_type(self, bits / WORD_BITS + 1), words);
}

Value legalise_store(Legaliser *self, const Node *node) {
    Type type = type_at(self, node->operands[1]);
    if (node->detail.access.bytes)
        return lower_or_keep(self, node);
    if (is_aggregate(type))
        return access_members(self, node, type);
    uint32_t size = (bits_of(self, type) + 7) / 8;
    Value value = in_whole_bytes(self, node->operands[1]);
    for (uint32_t offset = 0; offset < size;) {
        Value operands[2];
        Node piece = next_piece(self, node, offset, size, operands);
        operands[1] = bytes_at(self, value, offset, piece.detail.access.bytes);
        lower_or_keep(self, &piece);
        offset += piece.detail.access.bytes;
    }
    return value;
}

typedef struct Transfer {
    const Node *node;
    Value length;
    Value is_backward; /* for a move that may overlap; else 0 */
    Value pattern;     /* for a MEMSET, a word of its byte */
} Transfer;

static Value access_bytes(Legaliser *self, const Transfer *transfer, Node access, Value base,
                          Value offset) {
    Type index = index_type(self, access.detail.access.space);
    access.operands[0] = displaced(self, base, resized(self, index, offset, EXTENSION_ZEROS));
    access.flags = transfer->node->flags & (CGEN_FLAG_VOLATILE | CGEN_FLAG_NONTEMPORAL);
    return legalise(self, &access);
}

/* The offset is a multiple of `grain`. */
static void transfer_bytes(Legaliser *self, const Transfer *transfer, Value offset, uint64_t grain,
                           uint32_t bytes) {
    const Node *node = transfer->node;
    if (transfer->is_backward) {
        Value mirrored = binary(self, CGEN_OP_SUB, transfer->length, offset);
        offset = choose(self, transfer->is_backward,
                        with_constant(self, CGEN_OP_SUB, mirrored, bytes), offset);
        grain |= bytes | ~known_bits(self->function, transfer->length).zeros;
    }
    Node access = {.operation = CGEN_OP_LOAD, .type = CGEN_VECTOR(CGEN_I8, bytes), OPERANDS(0, 0)};
    access.detail.access.alignment_log2 = alignment_at(node->detail.access.alignment_log2, grain);
    if (transfer->pattern) {
        Value words[GROUP_BYTES / WORD_BYTES];
        for (size_t index = 0; index < COUNT_OF(words); index++)
            words[index] = transfer->pattern;
        access.operands[1] = from_words(self, access.type, words);
    } else {
        access.operand_count = 1;
        access.detail.access.space = SOURCE_SPACE(node->detail.access);
        access.operands[1] = access_bytes(self, transfer, access, node->operands[1], offset);
    }
    access.operation = CGEN_OP_STORE;
    access.type = CGEN_VOID;
    access.operand_count = 2;
    access.detail.access.space = node->detail.access.space;
    access_bytes(self, transfer, access, node->operands[0], offset);
}

static void transfer_in_loop(Legaliser *self, const Transfer *transfer, Value start, Value end,
                             uint32_t step) {
    Loop loop = begin_loop(self, compare(self, UNEQUAL, start, end), &start, 1);
    transfer_bytes(self, transfer, loop.variables[0], step, step);
    Value next = with_constant(self, CGEN_OP_ADD, loop.variables[0], step);
    end_loop(self, &loop, compare(self, UNEQUAL, next, end), &next);
}

static void transfer_fixed_length(Legaliser *self, const Transfer *transfer, uint64_t length) {
    Type type = type_at(self, transfer->length);
    uint64_t done = length > INLINE_LIMIT ? length - length % GROUP_BYTES : 0;
    if (done)
        transfer_in_loop(self, transfer, constant(self, type, 0), constant(self, type, done),
                         GROUP_BYTES);
    for (; done < length; done += GROUP_BYTES)
        transfer_bytes(self, transfer, constant(self, type, done), done,
                       smaller((uint32_t)(length - done), GROUP_BYTES));
}

static Value generic_address(Legaliser *self, Value address, uint32_t space) {
    uint32_t generic = self->compilation->family->memory->generic_space;
    if (space == generic)
        return address;
    return BUILD(self, CGEN_OP_SPACE_CAST, without_pointers(self, CGEN_POINTER(generic)),
                 OPERANDS(address), .detail.bits = CGEN_CAST_SPACES(space, generic));
}

/* Whether a move has to start at the end, or 0 if the order cannot matter. */
static Value starts_at_end(Legaliser *self, const Node *node) {
    uint32_t target = node->detail.access.space;
    uint32_t source = SOURCE_SPACE(node->detail.access);
    const Value *operands = node->operands;
    if (node->operation != CGEN_OP_MEMMOVE ||
        !self->compilation->family->memory->may_alias(target, source) ||
        (is_constant(self->function, operands[2]) &&
         constant_bits(self->function, operands[2]) <= GROUP_BYTES))
        return 0;
    if (target == source)
        return compare(self, CGEN_GREATER, operands[0], operands[1]);
    return compare(self, CGEN_GREATER, generic_address(self, operands[0], target),
                   generic_address(self, operands[1], source));
}

Value expand_block_transfer(Legaliser *self, const Node *node) {
    Value length = node->operands[2];
    bool is_fixed = is_constant(self->function, length);
    uint64_t bytes = constant_bits(self->function, length);
    Type type =
        is_fixed && bytes <= UINT32_MAX ? CGEN_I32 : index_type(self, node->detail.access.space);
    Transfer transfer = {node, resized(self, type, length, EXTENSION_ZEROS),
                         starts_at_end(self, node), 0};
    if (node->operation == CGEN_OP_MEMSET)
        transfer.pattern = with_constant(
            self, CGEN_OP_MUL, last_word(self, node->operands[1], EXTENSION_ZEROS), 0x01010101);
    if (is_fixed) {
        transfer_fixed_length(self, &transfer, bytes);
    } else {
        Value bulk = with_constant(self, CGEN_OP_AND, transfer.length, -(uint64_t)PIECE_LIMIT);
        transfer_in_loop(self, &transfer, constant(self, type, 0), bulk, PIECE_LIMIT);
        transfer_in_loop(self, &transfer, bulk, transfer.length, 1);
    }
    return length;
}
