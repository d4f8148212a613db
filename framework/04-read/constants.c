/* Constants become instructions in a function, and bytes and references in a variable. The depth
 * of recursion is bounded by that of types and by LARGEST_EXPRESSION. */
#include "04-read/reader.h"

#include "00-support/bits.h"
#include "03-ir/print.h"

#include <glib.h>
#include <inttypes.h>

static uint32_t words_in(Type integer) {
    return (CGEN_WIDTH_OF(integer) + 31) / 32;
}

Constant constant_integer(Type type, uint32_t *words) {
    uint32_t count = words_in(type);
    words[count - 1] &= (uint32_t)low_bits(CGEN_WIDTH_OF(type) - (count - 1) * 32);
    while (count > 1 && !words[count - 1])
        count--;
    if (count > 2)
        return (Constant){.kind = CONSTANT_WORDS, .type = type, .words = words};
    return (Constant){.type = type, .bits = words[0] | (count > 1 ? (uint64_t)words[1] << 32 : 0)};
}

static bool is_zero(const Constant *constant) {
    return constant->kind == CONSTANT_BITS && !constant->bits;
}

static void check_members(Reader *reader, const Constant *constant) {
    Type type = constant->type;
    bool is_splat = constant->kind == CONSTANT_SPLAT;
    if (!type_is_vector(type) && (is_splat || CGEN_KIND_OF(type) != CGEN_KIND_AGGREGATE))
        refuse(reader, "this is no constant of type %s", type_text(reader->compilation, type));
    if (!is_splat && constant->count != type_member_count(reader->module, type))
        refuse(reader, "this constant has %u members, and its type %s has %" PRIu64,
               constant->count, type_text(reader->compilation, type),
               type_member_count(reader->module, type));
    for (uint32_t index = 0; index < constant->count; index++)
        reader_expect_type(reader, constant->members[index].type,
                           type_member(reader->module, type, index));
}

Constant constant_finish(Reader *reader, Constant constant) {
    bool is_expression = constant.kind == CONSTANT_EXPRESSION;
    bool all_zero = !is_expression;
    bool all_undef = !is_expression;
    uint64_t weight = is_expression;
    for (uint32_t index = 0; index < constant.count; index++) {
        const Constant *member = &constant.members[index];
        weight = is_expression ? weight + member->weight : MAX(weight, member->weight);
        all_zero &= is_zero(member);
        all_undef &= member->kind == CONSTANT_UNDEF;
    }
    if (weight > LARGEST_EXPRESSION)
        refuse(reader, "this constant has more operations than the limit of %d",
               LARGEST_EXPRESSION);
    if (!is_expression)
        check_members(reader, &constant);
    if (all_zero || all_undef)
        return (Constant){.kind = all_zero ? CONSTANT_BITS : CONSTANT_UNDEF, .type = constant.type};
    constant.weight = (uint16_t)weight;
    return constant;
}

/* Of a constant whose type has members, and that is no expression. */
static Constant member_of(const Reader *reader, const Constant *constant, uint32_t index) {
    if (constant->kind == CONSTANT_MEMBERS || constant->kind == CONSTANT_SPLAT)
        return constant->members[constant->kind == CONSTANT_MEMBERS ? index : 0];
    Constant member = {.kind = constant->kind == CONSTANT_UNDEF ? CONSTANT_UNDEF : CONSTANT_BITS,
                       .type = type_member(reader->module, constant->type, index)};
    size_t size = CGEN_WIDTH_OF(member.type) / 8;
    if (constant->kind == CONSTANT_BYTES)
        memcpy(&member.bits, constant->bytes + index * size, size);
    return member;
}

static Value wide_integer_value(Reader *reader, const Constant *constant) {
    uint32_t count = words_in(constant->type);
    Node pack = {.operation = CGEN_OP_PACK,
                 .type = CGEN_INTEGER(count * 32),
                 .operand_count = count,
                 .operands = NEW_UNSET(reader->local, Value, count)};
    for (uint32_t index = 0; index < count; index++)
        pack.operands[index] = value_constant(reader->function, CGEN_I32, constant->words[index]);
    return reader_resize(reader, reader_add(reader, &pack), CGEN_WIDTH_OF(constant->type),
                         CGEN_OP_ZEXT);
}

static Value composite_value(Reader *reader, const Constant *constant) {
    uint32_t count = (uint32_t)type_member_count(reader->module, constant->type);
    Node node = {.operation = CGEN_OP_COMPOSE,
                 .type = constant->type,
                 .operand_count = count,
                 .operands = NEW_UNSET(reader->local, Value, count)};
    for (uint32_t index = 0; index < count; index++) {
        Constant member = member_of(reader, constant, index);
        node.operands[index] = constant_value(reader, &member);
    }
    return reader_add(reader, &node);
}

static Value expression_value(Reader *reader, const Constant *constant) {
    Value *operands = NEW_UNSET(reader->local, Value, constant->count);
    for (uint32_t index = 0; index < constant->count; index++)
        operands[index] = constant_value(reader, &constant->members[index]);
    Value value = reader_operation(reader, constant->operation, 0, constant->type, constant->detail,
                                   operands, constant->count);
    reader_expect_type(reader, type_of(reader->function, value), constant->type);
    return value;
}

Value constant_value(Reader *reader, const Constant *constant) {
    reader_check_value_type(reader, constant->type);
    switch (constant->kind) {
    case CONSTANT_BITS:
        return value_intern(reader->function, CGEN_OP_CONSTANT, constant->type, constant->bits);
    case CONSTANT_UNDEF:
        return value_undef(reader->function, constant->type);
    case CONSTANT_SYMBOL:
        return value_intern(reader->function, CGEN_OP_SYMBOL, constant->type, constant->bits);
    case CONSTANT_WORDS:
        return wide_integer_value(reader, constant);
    case CONSTANT_EXPRESSION:
        return expression_value(reader, constant);
    default:
        return composite_value(reader, constant);
    }
}

int32_t *constant_shuffle_mask(Reader *reader, const Constant *mask, uint32_t limit) {
    uint32_t length = CGEN_LENGTH_OF(mask->type);
    if (!length || CGEN_ELEMENT_OF(mask->type) != CGEN_I32 || mask->weight)
        refuse(reader, "a shuffle's mask is a vector of plain i32 constants");
    int32_t *indices = NEW_UNSET(reader->kept, int32_t, length);
    for (uint32_t index = 0; index < length; index++) {
        Constant member = member_of(reader, mask, index);
        if (member.bits >= limit)
            refuse(reader, "the mask names element %" PRIu64 " of %u", member.bits, limit);
        indices[index] = member.kind == CONSTANT_UNDEF ? -1 : (int32_t)member.bits;
    }
    return indices;
}

/* Initialisers. */

/* A number, or a symbol's address plus a number. */
typedef struct Address {
    CgenSymbol symbol;
    uint64_t addend;
} Address;

static _Noreturn void refuse_expression(Reader *reader) {
    refuse(reader, "an initialiser can hold numbers, and addresses plus numbers; this is neither");
}

static Address evaluate(Reader *reader, const Constant *constant);

static uint64_t element_offset(Reader *reader, const Constant *constant) {
    Type type = constant->detail;
    uint64_t offset = 0;
    for (uint32_t position = 1; position < constant->count; position++) {
        const Constant *operand = &constant->members[position];
        Address index = evaluate(reader, operand);
        if (index.symbol || CGEN_KIND_OF(operand->type) != CGEN_KIND_INTEGER)
            refuse_expression(reader);
        uint64_t number = (uint64_t)sign_extend(index.addend, CGEN_WIDTH_OF(operand->type));
        bool is_aggregate = CGEN_KIND_OF(type) == CGEN_KIND_AGGREGATE;
        bool is_structure = is_aggregate && aggregate_of(reader->module, type)->offsets;
        if (position == 1) {
            offset = number * reader_size_of(reader, type);
            continue;
        }
        if (is_structure ? number >= type_member_count(reader->module, type)
                         : !is_aggregate && !type_is_vector(type))
            refuse(reader, "%s has no such member", type_text(reader->compilation, type));
        offset += type_member_offset(reader->module, type, number);
        type = type_member(reader->module, type, number);
    }
    return offset;
}

static Address evaluate_expression(Reader *reader, const Constant *constant) {
    Address first = evaluate(reader, constant->members);
    uint32_t from = type_bits(reader->module, constant->members->type);
    uint32_t to = type_bits(reader->module, constant->type);
    Address second = constant->count == 2 ? evaluate(reader, constant->members + 1) : (Address){0};
    switch (constant->operation) {
    case LLVM_ELEMENT_ADDRESS:
        return (Address){first.symbol, first.addend + element_offset(reader, constant)};
    case CGEN_OP_ADD:
        if (first.symbol && second.symbol)
            break;
        return (Address){first.symbol | second.symbol, first.addend + second.addend};
    case CGEN_OP_SUB:
        if (second.symbol && second.symbol != first.symbol)
            break;
        return (Address){first.symbol ^ second.symbol, first.addend - second.addend};
    case CGEN_OP_SPACE_CAST: /* between spaces of different sizes, it is the machine's business */
    case CGEN_OP_BITCAST:
        if (from != to)
            break;
        return first;
    case LLVM_POINTER_TO_INTEGER:
    case LLVM_INTEGER_TO_POINTER:
    case CGEN_OP_TRUNC:
        if (first.symbol && from != to)
            break;
        return first;
    }
    refuse_expression(reader);
}

static Address evaluate(Reader *reader, const Constant *constant) {
    Type type = constant->type;
    if (CGEN_KIND_OF(type) == CGEN_KIND_AGGREGATE || type_is_vector(type) ||
        type_bits(reader->module, type) > 64)
        refuse_expression(reader);
    if (constant->kind == CONSTANT_SYMBOL)
        return (Address){(CgenSymbol)constant->bits, 0};
    if (constant->kind != CONSTANT_EXPRESSION)
        return (Address){0, constant->bits};
    Address address = evaluate_expression(reader, constant);
    if (!address.symbol)
        address.addend &= low_bits(type_bits(reader->module, type));
    return address;
}

typedef struct Image {
    Reader *reader;
    Symbol *symbol;
    uint8_t *bytes;
} Image;

/* The bits at the place are zero. Only the elements of vectors can start within a byte. */
static void put_bits(const Image *image, uint64_t place, const void *source, uint64_t count) {
    if (place % 8 == 0 && count % 8 == 0) {
        memcpy(image->bytes + place / 8, source, count / 8);
        return;
    }
    for (uint64_t bit = 0; bit < count; bit++, place++)
        image->bytes[place / 8] |= (((const uint8_t *)source)[bit / 8] >> bit % 8 & 1) << place % 8;
}

/* `place` is in bits. */
static void put_constant(const Image *image, uint64_t place, const Constant *constant) {
    Reader *reader = image->reader;
    const Module *module = reader->module;
    Type type = constant->type;
    if (is_zero(constant) || constant->kind == CONSTANT_UNDEF)
        return;
    if (constant->kind == CONSTANT_BITS) {
        put_bits(image, place, &constant->bits, MIN(type_bits(module, type), 64));
    } else if (constant->kind == CONSTANT_WORDS) {
        put_bits(image, place, constant->words, type_bits(module, type));
    } else if (constant->kind == CONSTANT_BYTES) {
        put_bits(image, place, constant->bytes, type_store_size(module, type) * 8);
    } else if (constant->kind == CONSTANT_MEMBERS || constant->kind == CONSTANT_SPLAT) {
        for (uint32_t index = 0; index < type_member_count(module, type); index++) {
            Constant member = member_of(reader, constant, index);
            uint64_t offset = type_is_vector(type)
                                  ? (uint64_t)index * type_bits(module, member.type)
                                  : type_member_offset(module, type, index) * 8;
            put_constant(image, place + offset, &member);
        }
    } else {
        Address address = evaluate(reader, constant);
        if (address.symbol)
            PUSH(reader->kept, image->symbol->references,
                 (Reference){place / 8, type_bits(module, type) / 8, address.symbol,
                             (int64_t)address.addend});
        else
            put_bits(image, place, &address.addend, type_bits(module, type));
    }
}

void reader_initialise(Reader *reader, CgenSymbol id, const Constant *constant) {
    Symbol *symbol = symbol_at(reader->module, id);
    uint64_t size = reader_size_of(reader, constant->type);
    symbol->is_undefined = constant->kind == CONSTANT_UNDEF;
    if (!is_zero(constant) && !symbol->is_undefined) {
        if (size > LARGEST_INITIALISER)
            refuse(reader, "this initialiser is larger than the limit of 1 GiB");
        Image image = {reader, symbol, arena_take_zeroed(reader->kept, size)};
        put_constant(&image, 0, constant);
        if (symbol->kind == SYMBOL_VARIABLE)
            symbol->bytes = image.bytes;
    }
    if (symbol->kind == SYMBOL_ALIAS &&
        (symbol->references.count != 1 || constant->type != CGEN_POINTER(symbol->space)))
        refuse(reader, "an alias stands for a symbol's address");
}
