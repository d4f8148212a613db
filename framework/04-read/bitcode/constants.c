/* Constants. One may name another that comes later, so those that name any are made on demand. */
#include "04-read/bitcode/tables.h"

#include "00-support/bits.h"

enum {
    CODE_TYPE = 1,
    CODE_NULL = 2,
    CODE_UNDEF = 3,
    CODE_INTEGER = 4,
    CODE_WIDE_INTEGER = 5,
    CODE_FLOAT = 6,
    CODE_AGGREGATE = 7,
    CODE_STRING = 8,
    CODE_TERMINATED_STRING = 9,
    CODE_BINARY = 10,
    CODE_CAST = 11,
    CODE_OLD_ADDRESS = 12,
    CODE_SELECT = 13,
    CODE_COMPARE = 17,
    CODE_OLD_ADDRESS_IN_BOUNDS = 20,
    CODE_DATA = 22,
    CODE_OLD_ADDRESS_IN_RANGE = 24,
    CODE_POISON = 26,
    CODE_ASSEMBLY = 30,
    CODE_ADDRESS_IN_RANGE = 31,
    CODE_ADDRESS = 32,
};

static bool is_float(Type type) {
    return CGEN_KIND_OF(type) == CGEN_KIND_FLOAT || CGEN_KIND_OF(type) == CGEN_KIND_BFLOAT;
}

uint32_t take_cast_operation(Record *record) {
    static const uint8_t casts[] = {CGEN_OP_TRUNC,
                                    CGEN_OP_ZEXT,
                                    CGEN_OP_SEXT,
                                    CGEN_OP_FPTOUI,
                                    CGEN_OP_FPTOSI,
                                    CGEN_OP_UITOFP,
                                    CGEN_OP_SITOFP,
                                    CGEN_OP_FPTRUNC,
                                    CGEN_OP_FPEXT,
                                    LLVM_POINTER_TO_INTEGER,
                                    LLVM_INTEGER_TO_POINTER,
                                    CGEN_OP_BITCAST,
                                    CGEN_OP_SPACE_CAST,
                                    LLVM_POINTER_TO_INTEGER};
    return casts[take_index(record, COUNT_OF(casts))];
}

uint32_t take_binary_operation(Record *record, Type type) {
    static const uint8_t integers[] = {CGEN_OP_ADD,  CGEN_OP_SUB,  CGEN_OP_MUL,  CGEN_OP_UDIV,
                                       CGEN_OP_SDIV, CGEN_OP_UREM, CGEN_OP_SREM, CGEN_OP_SHL,
                                       CGEN_OP_LSHR, CGEN_OP_ASHR, CGEN_OP_AND,  CGEN_OP_OR,
                                       CGEN_OP_XOR};
    static const uint8_t floats[COUNT_OF(integers)] = {
        CGEN_OP_FADD, CGEN_OP_FSUB, CGEN_OP_FMUL, [4] = CGEN_OP_FDIV, [6] = CGEN_OP_FREM};
    uint32_t code = take_index(record, COUNT_OF(integers));
    return is_float(type) && floats[code] ? floats[code] : integers[code];
}

uint32_t take_predicate(Record *record, uint32_t *operation) {
    enum { FLOAT_COUNT = 16, FIRST_INTEGER = 32 };
    enum { G = CGEN_GREATER, L = CGEN_LESS, E = CGEN_EQUAL, S = CGEN_SIGNED };
    static const uint8_t integers[] = {E,     G | L, G,         G | E, L,
                                       L | E, S | G, S | G | E, S | L, S | L | E};
    uint32_t code = take_index(record, FIRST_INTEGER + COUNT_OF(integers));
    *operation = code < FIRST_INTEGER ? CGEN_OP_FCMP : CGEN_OP_ICMP;
    return code < FIRST_INTEGER ? code % FLOAT_COUNT : integers[code - FIRST_INTEGER];
}

static Arena *arena_for(const Bitcode *bitcode, uint64_t id) {
    return bitcode->reader->function && id >= bitcode->global_count ? bitcode->reader->local
                                                                    : bitcode->reader->file;
}

static Constant read_wide_integer(Arena *arena, Record *record, Type type) {
    uint32_t count = (CGEN_WIDTH_OF(type) + 63) / 64;
    uint32_t *words = NEW_ARRAY(arena, uint32_t, count * 2);
    for (uint32_t index = 0; index < count && operands_left(record); index++) {
        uint64_t word = take_signed(record);
        words[index * 2] = (uint32_t)word;
        words[index * 2 + 1] = (uint32_t)(word >> 32);
    }
    return constant_integer(type, words);
}

/* A vector's type makes it a splat. */
static Constant read_number(Bitcode *bitcode, Arena *arena, Record *record, Type type) {
    Constant number = {.type = CGEN_ELEMENT_OF(type)};
    if (record->code == CODE_FLOAT ? !is_float(type) : CGEN_KIND_OF(type) != CGEN_KIND_INTEGER)
        refuse(bitcode->reader, "a number has a type that is not supported");
    if (record->code == CODE_WIDE_INTEGER)
        number = read_wide_integer(arena, record, number.type);
    else
        number.bits = (record->code == CODE_FLOAT ? take_operand(record) : take_signed(record)) &
                      low_bits(CGEN_WIDTH_OF(type));
    if (!type_is_vector(type))
        return number;
    return constant_finish(bitcode->reader,
                           (Constant){.kind = CONSTANT_SPLAT,
                                      .type = type,
                                      .count = 1,
                                      .members = arena_copy(arena, &number, sizeof number)});
}

static Constant read_data(Bitcode *bitcode, Arena *arena, Record *record, Type type) {
    const Module *module = bitcode->reader->module;
    uint64_t count = operands_left(record) + (record->code == CODE_TERMINATED_STRING);
    bool is_list = type_is_vector(type) || (CGEN_KIND_OF(type) == CGEN_KIND_AGGREGATE &&
                                            !aggregate_of(module, type)->offsets);
    Type element = is_list && count && type_member_count(module, type) == count
                       ? type_member(module, type, 0)
                       : CGEN_VOID;
    uint32_t width = CGEN_WIDTH_OF(element);
    if ((!is_float(element) && CGEN_KIND_OF(element) != CGEN_KIND_INTEGER) ||
        type_is_vector(element) || width < 8 || width > 64 || !is_power_of_two(width))
        refuse_damage(record->stream, "a list of numbers does not fit its type");
    uint8_t *bytes = arena_take(arena, count * width / 8);
    for (uint64_t index = 0; index < count; index++) {
        uint64_t number = take_optional(record);
        memcpy(bytes + index * width / 8, &number, width / 8);
    }
    return (Constant){.kind = CONSTANT_BYTES, .type = type, .bytes = bytes};
}

static ValueEntry read_assembly(Bitcode *bitcode, Record *record, Type type) {
    Reader *reader = bitcode->reader;
    ValueEntry entry = {.kind = ENTRY_ASSEMBLY, .type = type};
    take_operand(record);
    entry.assembly.has_side_effects = take_operand(record) & 1;
    entry.assembly.text = take_text(record, reader->kept, take_operand(record)).text;
    entry.assembly.constraints = take_text(record, reader->kept, take_operand(record)).text;
    return entry;
}

static ValueEntry read_constant(Bitcode *bitcode, Record *record, Type type) {
    Arena *arena = arena_for(bitcode, bitcode->values.count);
    ValueEntry entry = {.kind = ENTRY_CONSTANT, .type = type, .constant.type = type};
    switch (record->code) {
    case CODE_NULL:
        break;
    case CODE_UNDEF:
    case CODE_POISON:
        entry.constant.kind = CONSTANT_UNDEF;
        break;
    case CODE_INTEGER:
    case CODE_WIDE_INTEGER:
    case CODE_FLOAT:
        entry.constant = read_number(bitcode, arena, record, type);
        break;
    case CODE_STRING:
    case CODE_TERMINATED_STRING:
    case CODE_DATA:
        entry.constant = read_data(bitcode, arena, record, type);
        break;
    case CODE_ASSEMBLY:
        return read_assembly(bitcode, record, type);
    default:
        entry.kind = ENTRY_RECORD;
        entry.record.code = record->code;
        entry.record.count = operands_left(record);
        entry.record.operands =
            arena_copy(arena, record->next, entry.record.count * sizeof(uint64_t));
    }
    return entry;
}

void read_constants(Bitcode *bitcode, BitBlock *block) {
    Type type = CGEN_I32;
    for (Record record; next_record(block, &record);) {
        if (record.code == CODE_TYPE) {
            type = take_type(bitcode, &record);
        } else {
            ValueEntry entry = read_constant(bitcode, &record, type);
            PUSH(bitcode->reader->file, bitcode->values, entry);
        }
    }
}

/* Where in a record the values are that it names. */
typedef struct Operands {
    const uint64_t *first;
    uint32_t count, stride;
} Operands;

static Operands take_operands(Record *record, uint32_t count, uint32_t stride) {
    if (!count || operands_left(record) < count * stride)
        refuse_damage(record->stream, "a constant lacks operands");
    record->next += count * stride;
    return (Operands){record->next - (count - 1) * stride - 1, count, stride};
}

static Operands take_address(Bitcode *bitcode, Record *record, Constant *constant) {
    constant->operation = LLVM_ELEMENT_ADDRESS;
    constant->detail = take_type(bitcode, record);
    bool is_plain = record->code == CODE_OLD_ADDRESS || record->code == CODE_OLD_ADDRESS_IN_BOUNDS;
    for (int hints = is_plain ? 0 : record->code == CODE_ADDRESS_IN_RANGE ? 4 : 1; hints; hints--)
        take_operand(record);
    return take_operands(record, operands_left(record) / 2, 2);
}

static Operands take_expression(Bitcode *bitcode, Record *record, Constant *constant) {
    switch (record->code) {
    case CODE_AGGREGATE:
        constant->kind = CONSTANT_MEMBERS;
        return take_operands(record, operands_left(record), 1);
    case CODE_BINARY:
        constant->operation = (uint8_t)take_binary_operation(record, constant->type);
        return take_operands(record, 2, 1);
    case CODE_CAST:
        constant->operation = (uint8_t)take_cast_operation(record);
        return take_operands(record, 1, 2);
    case CODE_SELECT:
        constant->operation = CGEN_OP_SELECT;
        return take_operands(record, 3, 1);
    case CODE_COMPARE: {
        take_operand(record);
        Operands operands = take_operands(record, 2, 1);
        uint32_t operation;
        constant->detail = take_predicate(record, &operation);
        constant->operation = (uint8_t)operation;
        return operands;
    }
    case CODE_OLD_ADDRESS:
    case CODE_OLD_ADDRESS_IN_BOUNDS:
    case CODE_OLD_ADDRESS_IN_RANGE:
    case CODE_ADDRESS_IN_RANGE:
    case CODE_ADDRESS:
        return take_address(bitcode, record, constant);
    default:
        refuse(bitcode->reader, "this kind of constant is not supported");
    }
}

static const Constant *make_constant(Bitcode *bitcode, uint64_t id, uint32_t depth) {
    ValueEntry *entry = id < bitcode->values.count ? &bitcode->values.items[id] : NULL;
    if (!entry || entry->kind > ENTRY_RECORD)
        refuse(bitcode->reader, "a constant is expected, and not an instruction or intrinsic");
    if (entry->kind == ENTRY_CONSTANT)
        return &entry->constant;
    if (depth == DEEPEST_NESTING)
        refuse(bitcode->reader, "a constant is nested deeper than the limit of %d",
               DEEPEST_NESTING);
    Record record = {.stream = &bitcode->stream,
                     .code = entry->record.code,
                     .next = entry->record.operands,
                     .end = entry->record.operands + entry->record.count};
    Constant constant = {.kind = CONSTANT_EXPRESSION, .type = entry->type};
    Operands operands = take_expression(bitcode, &record, &constant);
    Constant *members = NEW_UNSET(arena_for(bitcode, id), Constant, operands.count);
    for (uint32_t index = 0; index < operands.count; index++) {
        uint64_t member = operands.first[index * operands.stride];
        if (arena_for(bitcode, member) != arena_for(bitcode, id) && member > id)
            refuse_damage(&bitcode->stream, "a module's constant names a function's");
        members[index] = *make_constant(bitcode, member, depth + 1);
    }
    constant.members = members;
    constant.count = operands.count;
    entry->constant = constant_finish(bitcode->reader, constant);
    entry->kind = ENTRY_CONSTANT;
    return &entry->constant;
}

const Constant *constant_at(Bitcode *bitcode, uint64_t id) {
    return make_constant(bitcode, id, 0);
}
