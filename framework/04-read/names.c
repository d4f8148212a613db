#include "04-read/names.h"

typedef struct NameEntry {
    const char *text; /* NULL in an empty place */
    uint32_t length, hash, number;
} NameEntry;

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

static inline NameEntry *entry_for(const NameTable *table, Name name, uint32_t hash) {
    for (uint32_t index = hash;; index++) {
        NameEntry *entry = &table->entries[index & (table->capacity - 1)];
        if (!entry->text || (entry->hash == hash && entry->length == name.length &&
                             !memcmp(entry->text, name.text, name.length)))
            return entry;
    }
}

static void grow(NameTable *table) {
    NameTable old = *table;
    table->capacity = old.capacity ? old.capacity * 4 : 32;
    table->entries = NEW_ARRAY(table->arena, NameEntry, table->capacity);
    for (uint32_t index = 0; index < old.capacity; index++) {
        const NameEntry *entry = &old.entries[index];
        if (entry->text)
            *entry_for(table, (Name){entry->text, entry->length}, entry->hash) = *entry;
    }
}

uint32_t name_find(const NameTable *table, Name name) {
    return table->count ? entry_for(table, name, hash_of(name))->number : 0;
}

uint32_t *name_slot(NameTable *table, Name name) {
    if (table->count * 2 >= table->capacity)
        grow(table);
    uint32_t hash = hash_of(name);
    NameEntry *entry = entry_for(table, name, hash);
    if (!entry->text) {
        *entry = (NameEntry){name.text, name.length, hash, 0};
        table->count++;
    }
    return &entry->number;
}
