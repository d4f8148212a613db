/* The image while it grows: its sections, strings and names. */
#include "description/internal.h"

#include "01-target/validate.h"

Arena *description_arena(Description *description) {
    return &description->arena;
}

void *description_state(Description *description, const void *key, size_t size) {
    void *state = g_hash_table_lookup(description->states, key);
    if (!state) {
        state = arena_take_zeroed(&description->arena, size);
        g_hash_table_insert(description->states, (void *)key, state);
    }
    return state;
}

uint32_t description_append(Description *description, uint32_t section, const void *records,
                            size_t record_size, uint32_t count) {
    Section *to = &description->sections[section];
    size_t bytes = record_size * count;
    RESERVE(&description->arena, to->bytes, to->bytes.count + bytes + 1);
    if (bytes)
        memcpy(to->bytes.items + to->bytes.count, records, bytes);
    to->bytes.count += (uint32_t)bytes;
    to->count += count;
    if (section != CGEN_SECTION_STRINGS && section != CGEN_SECTION_NAMES &&
        section < CGEN_SECTION_FIRST_SELECTION && to->count > UINT16_MAX)
        description_fail(description, "a table has more than %d entries", UINT16_MAX);
    return to->count - count;
}

uint32_t description_share(Description *description, uint32_t section, const void *records,
                           size_t record_size, uint32_t count) {
    if (!count)
        return 0;
    size_t bytes = record_size * count;
    char *tagged = g_malloc(bytes + 1);
    memcpy(tagged, records, bytes);
    tagged[bytes] = (char)section;
    GBytes *key = g_bytes_new_take(tagged, bytes + 1);
    uint32_t found = GPOINTER_TO_UINT(g_hash_table_lookup(description->runs, key));
    uint32_t first = found ? found - 1 : description_count(description, section);
    g_hash_table_insert(description->runs, key, GUINT_TO_POINTER(first + 1));
    if (!found)
        description_append(description, section, records, record_size, count);
    return first;
}

uint32_t description_count(Description *description, uint32_t section) {
    return description->sections[section].count;
}

void *description_records(Description *description, uint32_t section) {
    return description->sections[section].bytes.items;
}

uint32_t description_intern(Description *description, const char *text) {
    uint32_t found = GPOINTER_TO_UINT(g_hash_table_lookup(description->strings, text));
    if (found)
        return found - 1;
    size_t length = strlen(text);
    char *copy = arena_text(&description->arena, text, length);
    uint32_t offset =
        description_append(description, CGEN_SECTION_STRINGS, copy, 1, (uint32_t)length + 1);
    g_hash_table_insert(description->strings, copy, GUINT_TO_POINTER(offset + 1));
    return offset;
}

const char *description_text(Description *description, uint32_t offset) {
    return RECORDS(description, char, CGEN_SECTION_STRINGS) + offset;
}

int32_t description_find(Description *description, uint32_t kind, const char *name) {
    return GPOINTER_TO_INT(g_hash_table_lookup(description->names[kind], name)) - 1;
}

static const char *kind_name(uint32_t kind) {
    static const char *const names[NAME_KIND_COUNT] = {
        [CGEN_NAME_FEATURE] = "feature",
        [CGEN_NAME_OPERATION] = "operation",
        [CGEN_NAME_ATTRIBUTE] = "attribute",
        [CGEN_NAME_REGISTER] = "register",
        [CGEN_NAME_INTRINSIC] = "intrinsic",
        [CGEN_NAME_TRAIT] = "trait",
        [CGEN_NAME_PARAMETER] = "parameter",
        [CGEN_NAME_VOCABULARY] = "vocabulary",
        [CGEN_NAME_REGISTER_NAME] = "register",
        [NAME_GROUP] = "register group",
        [NAME_CLASS] = "class",
        [NAME_TYPE] = "type",
        [NAME_PROFILE] = "profile",
        [NAME_PROCESSOR] = "processor",
        [NAME_FIELDS] = "set of fields",
        [NAME_FORMAT] = "format",
        [NAME_VARIANT] = "variant",
    };
    return names[kind] ? names[kind] : "name";
}

uint32_t find_or_fail(const Line *line, uint32_t kind, const char *name) {
    int32_t id = description_find(line->description, kind, name);
    if (id == CGEN_NOT_FOUND)
        line_fail(line, "unknown %s '%s'", kind_name(kind), name);
    return (uint32_t)id;
}

void description_redeclare(Description *description, uint32_t kind, const char *name, uint32_t id) {
    if (kind < NAME_PRIVATE && description_find(description, kind, name) == CGEN_NOT_FOUND)
        PUSH(&description->arena, description->public_names,
             (CgenName){.text = description_intern(description, name), .kind = (uint16_t)kind});
    g_hash_table_insert(description->names[kind],
                        arena_text(&description->arena, name, strlen(name)),
                        GUINT_TO_POINTER(id + 1));
}

void description_declare(const Line *line, uint32_t kind, const char *name, uint32_t id) {
    if (description_find(line->description, kind, name) != CGEN_NOT_FOUND)
        line_fail(line, "the %s '%s' is declared twice", kind_name(kind), name);
    description_redeclare(line->description, kind, name, id);
}

static void build_name_table(Description *description) {
    uint32_t size = 2;
    while (size < description->public_names.count * 3 / 2 + 1)
        size *= 2;
    CgenName *table = NEW_ARRAY(&description->arena, CgenName, size);
    for (uint32_t i = 0; i < description->public_names.count; i++) {
        CgenName name = description->public_names.items[i];
        const char *text = description_text(description, name.text);
        name.id = (uint16_t)description_find(description, name.kind, text);
        uint32_t at = cgen_name_hash(name.kind, text, strlen(text)) & (size - 1);
        while (table[at].text)
            at = (at + 1) & (size - 1);
        table[at] = name;
    }
    description_append(description, CGEN_SECTION_NAMES, table, sizeof *table, size);
}

void *build_image(Description *description, size_t *size) {
    build_name_table(description);
    CgenImage *header = &description->header;
    header->magic = CGEN_IMAGE_MAGIC;
    header->version = CGEN_IMAGE_VERSION;
    header->size = sizeof *header;
    for (uint32_t i = 0; i < CGEN_SECTION_COUNT; i++) {
        header->sections[i] = (CgenSection){header->size, description->sections[i].count};
        header->size += (description->sections[i].bytes.count + 7) & ~7u;
    }
    header->size += sizeof(uint64_t);
    char *image = g_malloc0(header->size);
    memcpy(image, header, sizeof *header);
    for (uint32_t i = 0; i < CGEN_SECTION_COUNT; i++)
        if (description->sections[i].bytes.count)
            memcpy(image + header->sections[i].offset, description->sections[i].bytes.items,
                   description->sections[i].bytes.count);
    uint64_t checksum = image_checksum((const CgenImage *)image);
    memcpy(image + header->size - sizeof checksum, &checksum, sizeof checksum);
    *size = header->size;
    return image;
}
