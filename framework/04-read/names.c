#include "04-read/names.h"

/* Entries lie in the order in which they came, as recent names are the likeliest to be asked for.
 * The places that lead to them are small, since those are touched at random. */
typedef struct NameEntry {
    const char *text;
    uint32_t length, number;
} NameEntry;

typedef struct NamePlace {
    uint32_t hash;
    uint32_t entry; /* counted from 1; 0 in an empty place */
} NamePlace;

static inline uint64_t load(const char *bytes, size_t size) {
    uint64_t word = 0;
    memcpy(&word, bytes, size);
    return word;
}

/* The last piece overlaps the one before it, so that no byte is read alone. */
static inline uint32_t hash_of(Name name) {
    const uint64_t multiplier = UINT64_C(0x9e3779b97f4a7c15);
    const char *end = name.text + name.length;
    uint64_t hash = name.length;
    if (name.length >= 8) {
        for (const char *at = name.text; at + 8 < end; at += 8) {
            hash = (hash ^ load(at, 8)) * multiplier;
            hash ^= hash >> 32;
        }
        hash ^= load(end - 8, 8);
    } else if (name.length >= 4) {
        hash ^= load(name.text, 4) | load(end - 4, 4) << 32;
    } else if (name.length) {
        hash ^= load(name.text, 1) << 8 | load(name.text + name.length / 2, 1) << 16 |
                load(end - 1, 1) << 24;
    }
    hash *= multiplier;
    return (uint32_t)((hash ^ hash >> 32) * multiplier >> 32);
}

static inline NamePlace *place_for(const NameTable *table, Name name, uint32_t hash) {
    for (uint32_t index = hash;; index++) {
        NamePlace *place = &table->places[index & (table->capacity - 1)];
        if (!place->entry)
            return place;
        const NameEntry *entry = &table->entries[place->entry - 1];
        if (place->hash == hash && entry->length == name.length &&
            !memcmp(entry->text, name.text, name.length))
            return place;
    }
}

static void grow(NameTable *table) {
    NameTable old = *table;
    table->capacity = old.capacity ? old.capacity * 4 : 32;
    table->places = NEW_ARRAY(table->arena, NamePlace, table->capacity);
    table->entries = NEW_UNSET(table->arena, NameEntry, table->capacity / 2);
    if (old.count)
        memcpy(table->entries, old.entries, old.count * sizeof(NameEntry));
    for (const NamePlace *place = old.places; old.count; place++) {
        if (!place->entry)
            continue;
        uint32_t index = place->hash;
        while (table->places[index & (table->capacity - 1)].entry)
            index++;
        table->places[index & (table->capacity - 1)] = *place;
        old.count--;
    }
}

uint32_t name_find(const NameTable *table, Name name) {
    uint32_t entry = table->count ? place_for(table, name, hash_of(name))->entry : 0;
    return entry ? table->entries[entry - 1].number : 0;
}

uint32_t *name_slot(NameTable *table, Name name) {
    if (table->count * 2 >= table->capacity)
        grow(table);
    uint32_t hash = hash_of(name);
    NamePlace *place = place_for(table, name, hash);
    if (!place->entry) {
        table->entries[table->count++] = (NameEntry){name.text, name.length, 0};
        *place = (NamePlace){hash, table->count};
    }
    return &table->entries[place->entry - 1].number;
}
