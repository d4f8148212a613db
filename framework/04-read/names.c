#include "04-read/names.h"

/* Entries lie in the order in which they came, as recent names are the likeliest to be asked for.
 * Their places count them from 1. */
typedef struct NameEntry {
    const char *text;
    uint32_t length, number;
} NameEntry;

static inline uint64_t load(const char *bytes, size_t size) {
    uint64_t word = 0;
    memcpy(&word, bytes, size);
    return word;
}

/* The last piece overlaps the one before it, so that no byte is read alone. */
static inline uint32_t hash_of(Name name) {
    const char *end = name.text + name.length;
    uint64_t hash = name.length;
    if (name.length >= 8) {
        for (const char *at = name.text; at + 8 < end; at += 8) {
            hash = (hash ^ load(at, 8)) * HASH_MULTIPLIER;
            hash ^= hash >> 32;
        }
        hash ^= load(end - 8, 8);
    } else if (name.length >= 4) {
        hash ^= load(name.text, 4) | load(end - 4, 4) << 32;
    } else if (name.length) {
        hash ^= load(name.text, 1) << 8 | load(name.text + name.length / 2, 1) << 16 |
                load(end - 1, 1) << 24;
    }
    return finish_hash(hash * HASH_MULTIPLIER);
}

static inline HashPlace *place_for(const NameTable *table, Name name, uint32_t hash) {
    for (uint32_t probe = hash;; probe++) {
        HashPlace *place = hash_place(&table->places, probe);
        if (!place->number)
            return place;
        const NameEntry *entry = &table->entries[place->number - 1];
        if (place->hash == hash && entry->length == name.length &&
            !memcmp(entry->text, name.text, name.length))
            return place;
    }
}

static void grow(NameTable *table) {
    const NameEntry *old = table->entries;
    hash_table_grow(&table->places, table->arena);
    table->entries = NEW_UNSET(table->arena, NameEntry, table->places.capacity / 2);
    if (old)
        memcpy(table->entries, old, table->places.count * sizeof(NameEntry));
}

uint32_t name_find(const NameTable *table, Name name) {
    uint32_t entry = table->entries ? place_for(table, name, hash_of(name))->number : 0;
    return entry ? table->entries[entry - 1].number : 0;
}

uint32_t *name_slot(NameTable *table, Name name) {
    if (hash_table_is_full(&table->places))
        grow(table);
    uint32_t hash = hash_of(name);
    HashPlace *place = place_for(table, name, hash);
    if (!place->number) {
        table->entries[table->places.count++] = (NameEntry){name.text, name.length, 0};
        *place = (HashPlace){hash, table->places.count};
    }
    return &table->entries[place->number - 1].number;
}

void name_prefetch(const NameTable *table, Name name) {
    if (table->entries)
        __builtin_prefetch(hash_place(&table->places, hash_of(name)));
}
