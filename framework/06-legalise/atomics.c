/* Atomic operations that are not one instruction: a loop around a compare-and-swap, on the whole
 * word if the value is smaller. */
#include "06-legalise/legaliser.h"

static const uint8_t operators[CGEN_ATOMIC_USUB_SAT + 1] = {
    [CGEN_ATOMIC_ADD] = CGEN_OP_ADD,          [CGEN_ATOMIC_SUB] = CGEN_OP_SUB,
    [CGEN_ATOMIC_AND] = CGEN_OP_AND,          [CGEN_ATOMIC_OR] = CGEN_OP_OR,
    [CGEN_ATOMIC_XOR] = CGEN_OP_XOR,          [CGEN_ATOMIC_USUB_SAT] = CGEN_OP_USUB_SAT,
    [CGEN_ATOMIC_MAX] = CGEN_OP_SMAX,         [CGEN_ATOMIC_MIN] = CGEN_OP_SMIN,
    [CGEN_ATOMIC_UMAX] = CGEN_OP_UMAX,        [CGEN_ATOMIC_UMIN] = CGEN_OP_UMIN,
    [CGEN_ATOMIC_FADD] = CGEN_OP_FADD,        [CGEN_ATOMIC_FSUB] = CGEN_OP_FSUB,
    [CGEN_ATOMIC_FMAX] = CGEN_OP_MAXNUM,      [CGEN_ATOMIC_FMIN] = CGEN_OP_MINNUM,
    [CGEN_ATOMIC_FMAXIMUM] = CGEN_OP_MAXIMUM, [CGEN_ATOMIC_FMINIMUM] = CGEN_OP_MINIMUM,
};

/* What the operation stores where it finds `old`. */
static Value updated(Legaliser *self, const Node *node, Value old) {
    Value operand = node->operands[1];
    if (node->operation == CGEN_OP_COMPARE_SWAP)
        return choose(self, compare(self, CGEN_EQUAL, old, operand), node->operands[2], old);
    switch (node->detail.access.atomic) {
    case CGEN_ATOMIC_XCHG:
        return operand;
    case CGEN_ATOMIC_NAND:
        return binary(self, CGEN_OP_XOR, binary(self, CGEN_OP_AND, old, operand),
                      all_ones(self, node->type));
    case CGEN_ATOMIC_UINC_WRAP:
        return choose(self, compare(self, AT_LEAST, old, operand), constant(self, node->type, 0),
                      with_constant(self, CGEN_OP_ADD, old, 1));
    case CGEN_ATOMIC_UDEC_WRAP:
        return binary(self, CGEN_OP_UMIN, with_constant(self, CGEN_OP_SUB, old, 1), operand);
    case CGEN_ATOMIC_USUB_COND:
        return binary(self, CGEN_OP_UMIN, binary(self, CGEN_OP_SUB, old, operand), old);
    default:
        return binary(self, operators[node->detail.access.atomic], old, operand);
    }
}

static CgenAccess plain_access(CgenAccess access) {
    return (CgenAccess){.space = access.space, .alignment_log2 = access.alignment_log2};
}

static Value update_unshared(Legaliser *self, const Node *node) {
    Node access = {.operation = CGEN_OP_LOAD,
                   .flags = node->flags & CGEN_FLAG_VOLATILE,
                   .type = node->type,
                   OPERANDS(node->operands[0]),
                   .detail.access = plain_access(node->detail.access)};
    Value old = legalise(self, &access);
    BUILD(self, CGEN_OP_STORE, CGEN_VOID, OPERANDS(node->operands[0], updated(self, node, old)),
          .flags = access.flags, .detail = access.detail);
    return old;
}

/* The words that hold the value, and where in them it lies. */
typedef struct Cell {
    Type type;
    Value address, shift;
    CgenAccess access;
} Cell;

static Cell cell_of(Legaliser *self, const Node *node) {
    Cell cell = {CGEN_INTEGER(words_of(self, node->type) * WORD_BITS), node->operands[0],
                 word(self, 0), node->detail.access};
    cell.access.atomic = 0;
    if (cell.access.alignment_log2 >= 2)
        return cell;
    Value *words = all_words(self, cell.address);
    cell.shift = with_constant(self, CGEN_OP_SHL, with_constant(self, CGEN_OP_AND, words[0], 3), 3);
    words[0] = with_constant(self, CGEN_OP_AND, words[0], ~UINT32_C(3));
    cell.address = from_words(self, type_at(self, cell.address), words);
    cell.access.alignment_log2 = 2;
    return cell;
}

static Value read_cell(Legaliser *self, const Cell *cell, Type type, Value contents) {
    return bits_as(self, type, binary(self, CGEN_OP_LSHR, contents, cell->shift), 0);
}

static Value write_cell(Legaliser *self, const Cell *cell, Value contents, Value value) {
    uint32_t bits = bits_of(self, type_at(self, value));
    if (bits >= WORD_BITS)
        return convert(self, CGEN_OP_BITCAST, cell->type, value);
    Value mask = binary(self, CGEN_OP_SHL, word(self, (uint32_t)low_bits(bits)), cell->shift);
    Value placed = binary(self, CGEN_OP_SHL, last_word(self, value, EXTENSION_ZEROS), cell->shift);
    Value others =
        binary(self, CGEN_OP_AND, contents, with_constant(self, CGEN_OP_XOR, mask, UINT32_MAX));
    return binary(self, CGEN_OP_OR, others, placed);
}

static Value update_natively(Legaliser *self, Node node) {
    node.detail.access.bytes = (uint8_t)(bits_of(self, node.type) / 8);
    return legalise_opaque(self, &node);
}

static Value update_in_loop(Legaliser *self, const Node *node) {
    Cell cell = cell_of(self, node);
    Value guess = BUILD(self, CGEN_OP_LOAD, cell.type, OPERANDS(cell.address),
                        .detail.access = plain_access(cell.access));
    Loop loop = begin_loop(self, 0, &guess, 1);
    Value expected = loop.variables[0];
    Value wanted = updated(self, node, read_cell(self, &cell, node->type, expected));
    Node swap = {.operation = CGEN_OP_COMPARE_SWAP,
                 .flags = node->flags,
                 .type = cell.type,
                 OPERANDS(cell.address, expected, write_cell(self, &cell, expected, wanted)),
                 .detail.access = cell.access};
    if (!self->hooks->is_native_atomic(self->context, &swap))
        fail(self->compilation, self->function->cursor.location,
             "%s has no atomic operation on %u bits", self->context->host->processor(self->context),
             bits_of(self, cell.type));
    Value found = update_natively(self, swap);
    end_loop(self, &loop, compare(self, UNEQUAL, found, expected), &found);
    return read_cell(self, &cell, node->type, found);
}

static Value update_shared(Legaliser *self, const Node *node) {
    return self->hooks->is_native_atomic(self->context, node) ? update_natively(self, *node)
                                                              : update_in_loop(self, node);
}

Value legalise_atomic(Legaliser *self, const Node *node) {
    uint32_t bytes = bits_of(self, node->type) / 8;
    if (bytes >> node->detail.access.alignment_log2 > 1)
        fail(self->compilation, self->function->cursor.location,
             "an atomic operation on %u bytes needs that alignment", bytes);
    Value is_unshared = self->hooks->is_unshared(self->context, node);
    return expand_both_ways(self, node, is_unshared, update_unshared, update_shared);
}
