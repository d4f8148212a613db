/* The data layout, and the sizes that follow from it. Vectors and floats are aligned to their size,
 * rounded up to a power of two; so are integers, up to the widest that the layout names. */
#include "03-ir/module.h"

#include "00-support/bits.h"
#include "00-support/text.h"

#include <glib.h>

enum { LAYOUT_FIELDS = 5 };

/* Reads the numbers of an item such as "p7:160:256:256:32". Those left out are 0. */
static void read_layout_fields(const char *item, uint32_t fields[LAYOUT_FIELDS]) {
    for (uint32_t index = 0; index < LAYOUT_FIELDS && (!index || *item == ':'); index++)
        item = scan_digits(item + 1, &fields[index]);
}

static void apply_layout_item(Module *module, const char *item) {
    uint32_t fields[LAYOUT_FIELDS] = {0};
    read_layout_fields(item, fields);
    if (*item == 'p' && fields[0] < SPACE_COUNT)
        module->spaces[fields[0]] = (SpaceLayout){
            .pointer_bits = (uint16_t)fields[1],
            .index_bits = (uint16_t)(fields[4] ? fields[4] : fields[1]),
            .alignment = (uint16_t)(fields[2] / 8),
        };
    else if (*item == 'i')
        module->widest_integer_alignment = MAX(module->widest_integer_alignment, fields[1] / 8);
    else if (*item == 'A')
        module->stack_space = fields[0];
    else if (*item == 'G')
        module->global_space = fields[0];
}

Module *module_new(Arena *arena, const char *data_layout) {
    Module *module = NEW(arena, Module);
    module->spaces[0] = (SpaceLayout){64, 64, 8};
    module->widest_integer_alignment = 4;
    for (const char *item = data_layout; *item; item += *item == '-') {
        apply_layout_item(module, item);
        item += strcspn(item, "-");
    }
    for (uint32_t space = 1; space < SPACE_COUNT; space++)
        if (!module->spaces[space].pointer_bits)
            module->spaces[space] = module->spaces[0];
    PUSH(arena, module->symbols, (Symbol){0});
    PUSH(arena, module->scopes, "");
    return module;
}

uint64_t type_store_size(const Module *module, Type type) {
    if (CGEN_KIND_OF(type) == CGEN_KIND_AGGREGATE)
        return aggregate_of(module, type)->size;
    return (type_bits(module, type) + 7) / 8;
}

uint64_t type_size(const Module *module, Type type) {
    if (CGEN_KIND_OF(type) == CGEN_KIND_AGGREGATE)
        return aggregate_of(module, type)->size;
    uint64_t mask = type_alignment(module, type) - 1;
    return (type_store_size(module, type) + mask) & ~mask;
}

uint32_t type_alignment(const Module *module, Type type) {
    if (CGEN_KIND_OF(type) == CGEN_KIND_AGGREGATE)
        return aggregate_of(module, type)->alignment;
    if (CGEN_KIND_OF(type) == CGEN_KIND_POINTER && !CGEN_LENGTH_OF(type))
        return module->spaces[CGEN_SPACE_OF(type)].alignment;
    uint32_t size = (uint32_t)type_store_size(module, type);
    uint32_t natural = size > 1 ? 1u << g_bit_storage(size - 1) : 1;
    if (CGEN_KIND_OF(type) == CGEN_KIND_INTEGER && !CGEN_LENGTH_OF(type))
        return MIN(natural, module->widest_integer_alignment);
    return natural;
}

uint64_t type_member_count(const Module *module, Type type) {
    return type_is_vector(type) ? CGEN_LENGTH_OF(type) : aggregate_of(module, type)->count;
}

Type type_member(const Module *module, Type type, uint64_t index) {
    if (type_is_vector(type))
        return CGEN_ELEMENT_OF(type);
    const Aggregate *aggregate = aggregate_of(module, type);
    return aggregate->members[aggregate->offsets ? index : 0];
}

uint64_t type_member_offset(const Module *module, Type type, uint64_t index) {
    if (type_is_vector(type))
        return index * type_bits(module, CGEN_ELEMENT_OF(type)) / 8;
    const Aggregate *aggregate = aggregate_of(module, type);
    return aggregate->offsets ? aggregate->offsets[index]
                              : index * type_size(module, aggregate->members[0]);
}

const char *symbol_attribute(const Symbol *symbol, const char *name) {
    size_t length = strlen(name);
    for (uint32_t index = 0; index < symbol->attributes.count; index++) {
        const Attribute *attribute = &symbol->attributes.items[index];
        if (attribute->length == length && !memcmp(attribute->name, name, length))
            return attribute->value;
    }
    return NULL;
}
