#include "15-object/object.h"

#include "00-support/bits.h"

#include <elf.h>
#include <inttypes.h>

/* Sections are held in memory, and relative relocations reach 2 GB. */
#define SECTION_SIZE_LIMIT (UINT64_C(1) << 30)
/* With their relocations' sections, they stay below ELF's reserved numbers. */
enum { SECTION_COUNT_LIMIT = 30000 };

static const struct {
    const char *name, *flags;
} section_kinds[] = {
    [CGEN_CONTENTS_CODE] = {".text", "\"ax\",@progbits"},
    [CGEN_CONTENTS_CONSTANTS] = {".rodata", "\"a\",@progbits"},
    [CGEN_CONTENTS_DATA] = {".data", "\"aw\",@progbits"},
    [CGEN_CONTENTS_ZEROS] = {".bss", "\"aw\",@nobits"},
    [CGEN_CONTENTS_NOTES] = {".note", "\"a\",@note"},
    [CGEN_CONTENTS_UNLOADED] = {".comment", "\"\",@progbits"},
};

const char *usual_section_name(CgenContents kind) {
    return section_kinds[kind].name;
}

static uint32_t section_named(Object *object, const char *name, CgenContents kind) {
    for (uint32_t index = 1; index < object->sections.count; index++)
        if (!strcmp(object->sections.items[index].name, name))
            return index;
    if (object->sections.count > SECTION_COUNT_LIMIT)
        fail(object->compilation, 0, "more than %d sections", SECTION_COUNT_LIMIT);
    PUSH(object->arena, object->sections, (Section){.name = name, .kind = kind, .alignment = 1});
    return object->sections.count - 1;
}

Object *object_new(Compilation *compilation, bool wants_text) {
    Object *object = NEW(&compilation->module_arena, Object);
    object->compilation = compilation;
    object->arena = &compilation->module_arena;
    object->wants_text = wants_text;
    PUSH(object->arena, object->sections, (Section){0});
    object_add_symbol(object, "");
    object->current =
        section_named(object, usual_section_name(CGEN_CONTENTS_CODE), CGEN_CONTENTS_CODE);
    compilation->object = object;
    return object;
}

CgenSymbol object_add_symbol(Object *object, const char *name) {
    PUSH(object->arena, object->symbols, (ObjectSymbol){.name = name});
    return object->symbols.count - 1;
}

static CgenSymbol *symbol_slot(const Object *object, const char *name, size_t length) {
    uint32_t hash = 0;
    for (size_t index = 0; index < length; index++)
        hash = (hash ^ (uint8_t)name[index]) * 0x01000193u;
    for (;; hash++) {
        CgenSymbol *slot = &object->symbol_table.items[hash & (object->symbol_table.capacity - 1)];
        const char *held = object_symbol(object, *slot)->name;
        if (!*slot || (!strncmp(held, name, length) && !held[length]))
            return slot;
    }
}

/* The table is filled on demand, since most compilations never look a name up. */
static void hash_symbols(Object *object) {
    Ids *table = &object->symbol_table;
    if (object->symbols.count * 2 >= table->capacity) {
        uint32_t capacity = 64;
        while (capacity < object->symbols.count * 4)
            capacity *= 2;
        *table = (Ids){NEW_ARRAY(object->arena, CgenSymbol, capacity), 1, capacity};
    }
    for (; table->count < object->symbols.count; table->count++) {
        const char *name = object_symbol(object, table->count)->name;
        *symbol_slot(object, name, strlen(name)) = table->count;
    }
}

CgenSymbol object_symbol_named(Object *object, const char *name, size_t length) {
    hash_symbols(object);
    CgenSymbol found = *symbol_slot(object, name, length);
    return found ? found : object_add_symbol(object, arena_text(object->arena, name, length));
}

void object_define(Object *object, CgenSymbol symbol) {
    ObjectSymbol *defined = object_symbol(object, symbol);
    if (defined->section != SECTION_UNDEFINED)
        fail(object->compilation, defined->location, "symbol '%s' is defined twice", defined->name);
    defined->section = object->current;
    defined->value = current_section(object)->size;
}

void object_enter_section(Object *object, const char *name, CgenContents kind) {
    uint32_t section = section_named(object, name, kind);
    if (section == object->current)
        return;
    object->current = section;
    if (object->wants_text)
        object_print(object, "\t.section %s,%s\n", spell_name(object, name),
                     section_kinds[current_section(object)->kind].flags);
}

static _Noreturn void refuse_contents(const Object *object) {
    fail(object->compilation, 0, "section %s can hold only zeros", current_section(object)->name);
}

void object_append(Object *object, const void *bytes, uint64_t count) {
    Section *section = current_section(object);
    if (section->kind == CGEN_CONTENTS_ZEROS) {
        for (uint64_t index = 0; bytes && index < count; index++)
            if (((const uint8_t *)bytes)[index])
                refuse_contents(object);
    } else {
        if (count > SECTION_SIZE_LIMIT - section->size)
            fail(object->compilation, 0, "section %s would be larger than %" PRIu64 " bytes",
                 section->name, SECTION_SIZE_LIMIT);
        RESERVE(object->arena, section->bytes, section->size + count + 1);
        if (bytes)
            memcpy(section->bytes.items + section->size, bytes, count);
        else
            memset(section->bytes.items + section->size, 0, count);
        section->bytes.count += (uint32_t)count;
    }
    section->size += count;
}

void object_align(Object *object, uint32_t alignment, uint32_t word) {
    Section *section = current_section(object);
    if (section->alignment < alignment)
        section->alignment = alignment;
    uint64_t gap = round_up(section->size, alignment) - section->size;
    bool is_one_byte = word == (word & UINT8_MAX) * 0x01010101u;
    object_append(object, word && is_one_byte ? &word : NULL, word ? gap % sizeof word : gap);
    while (section->size % alignment)
        object_append(object, &word, sizeof word);
}

void object_relocate(Object *object, uint64_t offset, uint32_t type, CgenSymbol symbol,
                     int64_t addend) {
    if (current_section(object)->kind == CGEN_CONTENTS_ZEROS)
        refuse_contents(object);
    PUSH(object->arena, current_section(object)->relocations,
         (Relocation){offset, addend, symbol, type});
    object_symbol(object, symbol)->is_referenced = true;
}

void object_patch(Section *section, uint64_t offset, uint32_t bits) {
    uint32_t word;
    memcpy(&word, section->bytes.items + offset, sizeof word);
    word |= bits;
    memcpy(section->bytes.items + offset, &word, sizeof word);
}

void object_add_note(Object *object, const char *owner, uint32_t type, const void *bytes,
                     size_t count) {
    uint32_t resumed = object->current;
    object->current =
        section_named(object, usual_section_name(CGEN_CONTENTS_NOTES), CGEN_CONTENTS_NOTES);
    Elf64_Nhdr header = {(uint32_t)strlen(owner) + 1, (uint32_t)count, type};
    object_append(object, &header, sizeof header);
    object_append(object, owner, header.n_namesz);
    object_align(object, sizeof(Elf64_Word), 0);
    object_append(object, bytes, count);
    object_align(object, sizeof(Elf64_Word), 0);
    object->current = resumed;
}

uint32_t plain_relocation(const Object *object, uint32_t bytes, uint32_t flags) {
    const CgenProgramHooks *hooks = object->compilation->family->program;
    for (uint32_t type = 1; type < hooks->relocation_count; type++) {
        const CgenRelocation *relocation = &hooks->relocations[type];
        if (relocation->bytes == bytes && relocation->flags == flags)
            return type;
    }
    return 0;
}
