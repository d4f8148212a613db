/* Types within their limits. Aggregates with the same layout are one type, whatever their names. */
#include "04-read/reader.h"

#include "00-support/bits.h"
#include "03-ir/print.h"

#include <glib.h>
#include <inttypes.h>

Type reader_integer_type(Reader *reader, uint64_t width) {
    if (!width || width > WIDEST_INTEGER)
        refuse(reader, "an integer has 1 to %d bits, not %" PRIu64, WIDEST_INTEGER, width);
    return CGEN_INTEGER(width);
}

Type reader_pointer_type(Reader *reader, uint64_t space) {
    if (space >= SPACE_COUNT)
        refuse(reader, "address space %" PRIu64 " is beyond the limit of %d", space,
               SPACE_COUNT - 1);
    return CGEN_POINTER(space);
}

Type reader_vector_type(Reader *reader, Type element, uint64_t length) {
    if (!length || length > LONGEST_VECTOR)
        refuse(reader, "a vector has 1 to %d elements, not %" PRIu64, LONGEST_VECTOR, length);
    if (element == CGEN_VOID || CGEN_KIND_OF(element) == CGEN_KIND_AGGREGATE ||
        type_is_vector(element))
        refuse(reader, "a vector's elements are integers, floats or pointers, not %s",
               type_text(reader->compilation, element));
    return CGEN_VECTOR(element, length);
}

static uint64_t weight_of(const Module *module, Type type) {
    return CGEN_KIND_OF(type) == CGEN_KIND_AGGREGATE ? aggregate_of(module, type)->weight
                                                     : CGEN_LENGTH_OF(type);
}

static bool is_sized(const Module *module, Type type) {
    return type != CGEN_VOID && type_alignment(module, type);
}

typedef enum Form { FORM_OPAQUE, FORM_ARRAY, FORM_STRUCTURE, FORM_PACKED } Form;

/* Its bytes are the name under which an aggregate is listed. */
typedef struct Key {
    uint64_t count;
    Form form;
    Type members[];
} Key;

static void lay_out(Reader *reader, Aggregate *aggregate, Form form) {
    const Module *module = reader->module;
    uint64_t distinct = form == FORM_ARRAY ? 1 : aggregate->count;
    uint64_t repeats = form == FORM_ARRAY ? aggregate->count : 1;
    uint64_t *offsets = form == FORM_ARRAY ? NULL : NEW_UNSET(reader->kept, uint64_t, distinct);
    uint64_t weight = 0;
    aggregate->alignment = 1;
    for (uint64_t index = 0; index < distinct; index++) {
        Type member = aggregate->members[index];
        uint32_t alignment = form == FORM_PACKED ? 1 : type_alignment(module, member);
        uint64_t size = type_size(module, member);
        aggregate->size = round_up(aggregate->size, alignment);
        if (offsets)
            offsets[index] = aggregate->size;
        if (aggregate->size > LARGEST_TYPE || (size && repeats > LARGEST_TYPE / size))
            refuse(reader, "this type is larger than the limit of 2^48 bytes");
        aggregate->size += size * repeats;
        aggregate->alignment = MAX(aggregate->alignment, alignment);
        weight += MIN((weight_of(module, member) + 1) * MIN(repeats, UINT32_MAX), UINT32_MAX);
        if (CGEN_KIND_OF(member) == CGEN_KIND_AGGREGATE)
            aggregate->depth = MAX(aggregate->depth, aggregate_of(module, member)->depth);
    }
    if (++aggregate->depth > DEEPEST_NESTING)
        refuse(reader, "this type is nested deeper than the limit of %d", DEEPEST_NESTING);
    aggregate->size = round_up(aggregate->size, aggregate->alignment);
    aggregate->weight = (uint32_t)MIN(weight, UINT32_MAX);
    aggregate->offsets = offsets;
}

static uint32_t add_aggregate(Reader *reader, Name name) {
    const Key *key = (const Key *)name.text;
    Aggregate aggregate = {.members = key->members, .count = key->count};
    if (key->form != FORM_OPAQUE)
        lay_out(reader, &aggregate, key->form);
    PUSH(reader->kept, reader->module->aggregates, aggregate);
    return CGEN_SCALAR(CGEN_KIND_AGGREGATE, reader->module->aggregates.count - 1);
}

static Type intern(Reader *reader, Form form, const Type *members, uint32_t distinct,
                   uint64_t count) {

    for (uint32_t index = 0; index < distinct; index++) {
        if (members[index] == CGEN_VOID)
            refuse(reader, "an array or structure cannot hold void");
        if (!is_sized(reader->module, members[index]))
            return reader_opaque_type(reader);
    }
    ArenaMark mark = arena_mark(reader->local);
    uint32_t size = offsetof(Key, members) + distinct * sizeof(Type);
    Key *key = arena_take(reader->local, sizeof *key + distinct * sizeof(Type));
    *key = (Key){count, form};
    copy_values(key->members, members, distinct);
    Type type = reader_enlist(reader, LIST_OF_AGGREGATES, (Name){(char *)key, size}, add_aggregate);
    arena_release(reader->local, mark);
    return type;
}

Type reader_array_type(Reader *reader, Type element, uint64_t count) {
    return intern(reader, FORM_ARRAY, &element, 1, count);
}

Type reader_structure_type(Reader *reader, const Type *members, uint32_t count, bool is_packed) {
    return intern(reader, is_packed ? FORM_PACKED : FORM_STRUCTURE, members, count, count);
}

Type reader_opaque_type(Reader *reader) {
    return intern(reader, FORM_OPAQUE, NULL, 0, 0);
}

uint64_t reader_size_of(Reader *reader, Type type) {
    if (!is_sized(reader->module, type))
        refuse(reader, "a type with a size is needed here, and this one is %s",
               type == CGEN_VOID ? "void" : "opaque, not supported, or contains itself");
    return type_size(reader->module, type);
}

void reader_check_value_type(Reader *reader, Type type) {
    if (type != CGEN_VOID && CGEN_KIND_OF(type) != CGEN_KIND_AGGREGATE)
        return;
    reader_size_of(reader, type);
    if (weight_of(reader->module, type) > MOST_MEMBERS_IN_VALUE)
        refuse(reader, "a value of type %s has more members than the limit of %d; use llvm.memcpy",
               type_text(reader->compilation, type), MOST_MEMBERS_IN_VALUE);
}

void reader_expect_type(Reader *reader, Type found, Type expected) {
    if (found != expected)
        refuse(reader, "this has the type %s, where %s is expected",
               type_text(reader->compilation, found), type_text(reader->compilation, expected));
}

uint32_t reader_alignment(Reader *reader, uint64_t bytes) {
    if (!is_power_of_two(bytes) || bytes > UINT64_C(1) << 32)
        refuse(reader, "an alignment is a power of two up to 2^32, not %" PRIu64, bytes);
    return (uint32_t)MIN(bytes, 1u << 30);
}
