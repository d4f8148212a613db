/* The table of types. One that cgen lacks is opaque, and so only an error where it is used. */
#include "04-read/bitcode/tables.h"

#include <glib.h>

enum {
    TYPE_COUNT = 1,
    TYPE_VOID = 2,
    TYPE_FLOAT = 3,
    TYPE_DOUBLE = 4,
    TYPE_INTEGER = 7,
    TYPE_TYPED_POINTER = 8,
    TYPE_HALF = 10,
    TYPE_ARRAY = 11,
    TYPE_VECTOR = 12,
    TYPE_METADATA = 16,
    TYPE_STRUCTURE = 18,
    TYPE_STRUCTURE_NAME = 19,
    TYPE_NAMED_STRUCTURE = 20,
    TYPE_FUNCTION = 21,
    TYPE_TOKEN = 22,
    TYPE_BFLOAT = 23,
    TYPE_POINTER = 25,
};

const TypeEntry *take_type_entry(Bitcode *bitcode, Record *record) {
    return &bitcode->types.items[take_index(record, bitcode->types.count)];
}

Type take_type(Bitcode *bitcode, Record *record) {
    const TypeEntry *entry = take_type_entry(bitcode, record);
    if (entry->is_function || entry->type == CGEN_VOID)
        refuse_damage(record->stream, "a value has a type that no value can have");
    return entry->type;
}

uint32_t decode_alignment(Bitcode *bitcode, uint64_t coded) {
    return coded ? reader_alignment(bitcode->reader, UINT64_C(1) << MIN(coded - 1, 63)) : 0;
}

static Type read_structure(Bitcode *bitcode, Record *record) {
    bool is_packed = take_operand(record);
    uint32_t count = operands_left(record);
    Type *members = NEW_UNSET(bitcode->reader->local, Type, count);
    for (uint32_t index = 0; index < count; index++)
        members[index] = take_type(bitcode, record);
    return reader_structure_type(bitcode->reader, members, count, is_packed);
}

static TypeEntry read_function_type(Bitcode *bitcode, Record *record) {
    TypeEntry entry = {.is_function = true, .is_variadic = take_operand(record)};
    entry.type = take_type_entry(bitcode, record)->type;
    entry.parameter_count = operands_left(record);
    uint32_t *parameters = NEW_UNSET(bitcode->reader->file, uint32_t, entry.parameter_count);
    for (uint32_t index = 0; index < entry.parameter_count; index++)
        parameters[index] = take_index(record, bitcode->types.count);
    entry.parameters = parameters;
    return entry;
}

static Type read_type(Bitcode *bitcode, Record *record) {
    Reader *reader = bitcode->reader;
    switch (record->code) {
    case TYPE_VOID:
        return CGEN_VOID;
    case TYPE_TOKEN:
        return TOKEN_TYPE;
    case TYPE_HALF:
        return CGEN_F16;
    case TYPE_BFLOAT:
        return CGEN_BF16;
    case TYPE_FLOAT:
        return CGEN_F32;
    case TYPE_DOUBLE:
        return CGEN_F64;
    case TYPE_INTEGER:
        return reader_integer_type(reader, take_operand(record));
    case TYPE_TYPED_POINTER:
        take_operand(record);
        return reader_pointer_type(reader, take_optional(record));
    case TYPE_POINTER:
        return reader_pointer_type(reader, take_operand(record));
    case TYPE_ARRAY:
    case TYPE_VECTOR: {
        uint64_t count = take_operand(record);
        Type element = take_type(bitcode, record);
        if (take_optional(record))
            refuse(reader, "scalable vectors are not supported");
        return record->code == TYPE_ARRAY ? reader_array_type(reader, element, count)
                                          : reader_vector_type(reader, element, count);
    }
    case TYPE_STRUCTURE:
    case TYPE_NAMED_STRUCTURE:
        return read_structure(bitcode, record);
    default:
        return reader_opaque_type(reader);
    }
}

void read_type_table(Bitcode *bitcode, BitBlock *block) {
    for (Record record; next_record(block, &record);) {
        if (record.code == TYPE_COUNT || record.code == TYPE_STRUCTURE_NAME)
            continue;
        TypeEntry entry = record.code == TYPE_FUNCTION
                              ? read_function_type(bitcode, &record)
                              : (TypeEntry){.type = read_type(bitcode, &record),
                                            .is_metadata = record.code == TYPE_METADATA};
        PUSH(bitcode->reader->file, bitcode->types, entry);
    }
}
