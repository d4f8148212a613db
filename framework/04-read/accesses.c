/* LLVM's instructions on memory and addresses, as operations of the IR. */
#include "04-read/reader.h"

#include "00-support/bits.h"
#include "03-ir/print.h"

#include <glib.h>

/* An element address becomes one POINTER_ADD for each variable index, then one for the sum of the
 * constant ones, where selection can find it. */
typedef struct Walk {
    Value address;
    Type offset_type;
    uint32_t flags;
    uint64_t constant;
} Walk;

static Value add_flagged(Reader *reader, CgenOperator operation, uint32_t flags, Value left,
                         Value right) {
    return reader_add(reader, &(Node){.operation = operation,
                                      .flags = flags,
                                      .type = type_of(reader->function, left),
                                      .operands = (Value[]){left, right},
                                      .operand_count = 2});
}

static Value scale(Reader *reader, Value value, uint64_t factor, uint32_t flags) {
    Type type = type_of(reader->function, value);
    factor &= low_bits(CGEN_WIDTH_OF(type));
    if (factor == 1)
        return value;
    if (!is_power_of_two(factor))
        return add_flagged(reader, CGEN_OP_MUL, flags, value, reader_number(reader, type, factor));
    Value amount = reader_number(reader, type, (uint64_t)__builtin_ctzll(factor));
    return add_flagged(reader, CGEN_OP_SHL, flags, value, amount);
}

static void add_index(Reader *reader, Walk *walk, Value index, uint64_t stride) {
    const Node *node = node_at(reader->function, index);
    Type type = node->type;
    if (node->operation == CGEN_OP_CONSTANT) {
        uint32_t width = MIN(CGEN_WIDTH_OF(type), 64);
        walk->constant += (uint64_t)sign_extend(node->detail.bits, width) * stride;
        return;
    }
    if (!stride)
        return;
    index = reader_resize(reader, index, CGEN_WIDTH_OF(walk->offset_type), CGEN_OP_SEXT);
    if (type_is_vector(walk->offset_type) && !type_is_vector(type))
        index = reader_splat(reader, walk->offset_type, index);
    index = scale(reader, index, stride, walk->flags);
    /* Without the constant that came before it, a negative index may leave the object. */
    if (walk->constant && !(walk->flags & CGEN_FLAG_NO_UNSIGNED_WRAP))
        walk->flags = 0;
    walk->address = add_flagged(reader, CGEN_OP_POINTER_ADD, walk->flags, walk->address, index);
}

/* A vector of addresses may name its field by a vector. */
static uint64_t field_number(const Reader *reader, Value index) {
    const Node *node = node_at(reader->function, index);
    if (node->operation == CGEN_OP_COMPOSE) {
        for (uint32_t element = 1; element < node->operand_count; element++)
            if (node->operands[element] != node->operands[0])
                return UINT64_MAX;
        node = node_at(reader->function, node->operands[0]);
    }
    return node->operation == CGEN_OP_CONSTANT ? node->detail.bits : UINT64_MAX;
}

static Type enter_member(Reader *reader, Walk *walk, Type type, Value index) {
    const Module *module = reader->module;
    bool is_aggregate = CGEN_KIND_OF(type) == CGEN_KIND_AGGREGATE;
    if (is_aggregate && aggregate_of(module, type)->offsets) {
        uint64_t field = field_number(reader, index);
        if (field >= type_member_count(module, type))
            refuse(reader, "an index into %s must be the constant number of one of its members",
                   type_text(reader->compilation, type));
        walk->constant += type_member_offset(module, type, field);
        return type_member(module, type, field);
    }
    if (!is_aggregate && (!type_is_vector(type) || type_bits(module, CGEN_ELEMENT_OF(type)) % 8))
        refuse(reader, "there is an index too many: %s has no members to address",
               type_text(reader->compilation, type));
    add_index(reader, walk, index, type_member_offset(module, type, 1));
    return type_member(module, type, 0);
}

/* The length of the operands that are vectors, or 0. */
static uint32_t check_address_operands(Reader *reader, const Value *operands, uint32_t count) {
    uint32_t length = 0;
    for (uint32_t index = 0; index < count; index++) {
        Type type = type_of(reader->function, operands[index]);
        if (CGEN_KIND_OF(type) != (index ? CGEN_KIND_INTEGER : CGEN_KIND_POINTER) ||
            (length && CGEN_LENGTH_OF(type) && length != CGEN_LENGTH_OF(type)))
            refuse(reader,
                   "'getelementptr' takes a pointer and integers, or vectors of them of one "
                   "length; operand %u is %s",
                   index + 1, type_text(reader->compilation, type));
        length |= CGEN_LENGTH_OF(type);
    }
    return length;
}

Value reader_element_address(Reader *reader, Type indexed, uint32_t flags, const Value *operands,
                             uint32_t count) {
    uint32_t length = check_address_operands(reader, operands, count);
    Type base = type_of(reader->function, operands[0]);
    uint32_t width = reader->module->spaces[CGEN_SPACE_OF(base)].index_bits;
    Walk walk = {operands[0], CGEN_VECTOR(CGEN_INTEGER(width), length), flags, 0};
    if (length && !type_is_vector(base))
        walk.address = reader_splat(reader, CGEN_VECTOR(base, length), walk.address);
    if (count > 1)
        add_index(reader, &walk, operands[1], reader_size_of(reader, indexed));
    for (uint32_t position = 2; position < count; position++)
        indexed = enter_member(reader, &walk, indexed, operands[position]);
    if (!(walk.constant & low_bits(width)))
        return walk.address;
    Value offset = reader_number(reader, walk.offset_type, walk.constant);
    return add_flagged(reader, CGEN_OP_POINTER_ADD, walk.flags, walk.address, offset);
}

/* Generators that know nothing of address spaces get a cast from the stack's. */
Value reader_alloca(Reader *reader, Type element, Value count, uint32_t alignment, uint32_t space) {
    Function *function = reader->function;
    uint32_t stack = reader->module->stack_space;
    uint32_t width = reader->module->spaces[stack].index_bits;
    if (space && space != stack)
        refuse(reader, "an alloca lies in address space %u, not %u", stack, space);
    uint64_t size = reader_size_of(reader, element);
    if (count && type_of(function, count) != CGEN_INTEGER(CGEN_WIDTH_OF(type_of(function, count))))
        refuse(reader, "an alloca's number of elements is an integer");
    bool is_fixed = !count || node_at(function, count)->operation == CGEN_OP_CONSTANT;
    uint64_t repeats = count && is_fixed ? node_at(function, count)->detail.bits : 1;
    if (__builtin_mul_overflow(size, repeats, &size) || size > low_bits(width - 1))
        refuse(reader, "this alloca is larger than the limit of 2^%u bytes", width - 1);
    Value bytes = is_fixed
                      ? value_constant(function, CGEN_INTEGER(width), size)
                      : scale(reader, reader_resize(reader, count, width, CGEN_OP_ZEXT), size, 0);
    Node node = {.operation = CGEN_OP_ALLOCA,
                 .type = CGEN_POINTER(stack),
                 .operands = &bytes,
                 .operand_count = 1};
    node.detail.access.space = (uint8_t)stack;
    node.detail.access.alignment_log2 =
        (uint8_t)__builtin_ctz(alignment ? alignment : type_alignment(reader->module, element));
    Value address = reader_add(reader, &node);
    return space == stack ? address
                          : READER_ADD(reader, CGEN_OP_SPACE_CAST, CGEN_POINTER(space), address);
}

static uint32_t add_scope(Reader *reader, Name name) {
    Module *module = reader->module;
    if (module->scopes.count > UINT8_MAX)
        refuse(reader, "there are more synchronisation scopes than the limit of %d", UINT8_MAX);
    PUSH(reader->kept, module->scopes, reader_keep(reader, name));
    return module->scopes.count - 1;
}

static uint8_t scope_number(Reader *reader, Name name) {
    return name.length ? (uint8_t)reader_enlist(reader, LIST_OF_SCOPES, name, add_scope) : 0;
}

static CgenOrdering ordering_of(Reader *reader, const MemoryAccess *access) {
    enum {
        PLAIN = 1 << CGEN_ORDER_NONE | 1 << CGEN_ORDER_UNORDERED,
        MONOTONIC = 1 << CGEN_ORDER_MONOTONIC,
        ACQUIRING = 1 << CGEN_ORDER_ACQUIRE | 1 << CGEN_ORDER_ACQUIRE_RELEASE,
        RELEASING = 1 << CGEN_ORDER_RELEASE | 1 << CGEN_ORDER_ACQUIRE_RELEASE,
    };
    uint32_t forbidden = access->operation == CGEN_OP_LOAD    ? RELEASING
                         : access->operation == CGEN_OP_STORE ? ACQUIRING
                         : access->operation == CGEN_OP_FENCE ? PLAIN | MONOTONIC
                                                              : PLAIN;
    CgenOrdering success = access->ordering;
    CgenOrdering failure = access->failure_ordering;
    if (forbidden >> success & 1 ||
        (access->operation == CGEN_OP_COMPARE_SWAP && (PLAIN | RELEASING) >> failure & 1))
        refuse(reader, "this instruction cannot have this memory ordering");
    return success == CGEN_ORDER_RELEASE && failure == CGEN_ORDER_ACQUIRE
               ? CGEN_ORDER_ACQUIRE_RELEASE
               : MAX(success, failure);
}

/* Sets the node's operands, type and place in memory. */
static void describe_place(Reader *reader, const MemoryAccess *access, Node *node) {
    const Function *function = reader->function;
    bool is_load = access->operation == CGEN_OP_LOAD;
    Type type = is_load ? access->type : type_of(function, access->operands[1]);
    reader_check_value_type(reader, type);
    node->type = access->operation == CGEN_OP_STORE ? CGEN_VOID : type;
    node->operand_count = is_load ? 1 : access->operation == CGEN_OP_COMPARE_SWAP ? 3 : 2;
    node->operands = (Value *)access->operands;
    uint32_t alignment = access->alignment;
    if (access->ordering) {
        if (CGEN_KIND_OF(type) == CGEN_KIND_AGGREGATE || type_bits(reader->module, type) < 8 ||
            !is_power_of_two(type_bits(reader->module, type)))
            refuse(reader, "an atomic access is to a power of two of bytes, not to %s",
                   type_text(reader->compilation, type));
        alignment = alignment ? alignment : type_bits(reader->module, type) / 8;
    }
    node->detail.access.alignment_log2 =
        (uint8_t)__builtin_ctz(alignment ? alignment : type_alignment(reader->module, type));
    node->detail.access.space = (uint8_t)CGEN_SPACE_OF(type_of(function, access->operands[0]));
}

Value reader_access(Reader *reader, const MemoryAccess *access) {
    Node node = {.operation = access->operation, .flags = access->flags};
    node.detail.access = (CgenAccess){.ordering = ordering_of(reader, access),
                                      .scope = scope_number(reader, access->scope),
                                      .atomic = access->atomic};
    if (access->operation != CGEN_OP_FENCE)
        describe_place(reader, access, &node);
    Value value = reader_add(reader, &node);
    if (access->operation != CGEN_OP_COMPARE_SWAP)
        return node.type == CGEN_VOID ? 0 : value;
    Value has_swapped = reader_compare(reader, CGEN_EQUAL, value, access->operands[1]);
    Type pair = reader_structure_type(reader, (Type[]){node.type, CGEN_I1}, 2, false);
    Value result = READER_ADD(reader, CGEN_OP_COMPOSE, pair, value, has_swapped);
    reader->principal = value;
    return result;
}
