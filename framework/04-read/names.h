/* Hash tables from names, which stay where they lie in the input, to numbers. */
#ifndef CGEN_READ_NAMES_H
#define CGEN_READ_NAMES_H

#include "00-support/hashing.h"

typedef struct Name {
    const char *text; /* not terminated */
    uint32_t length;
} Name;

/* For the format "%.*s". */
#define NAME_ARGUMENTS(name) (int)(name).length, (name).text

static inline Name name_of(const char *text) {
    return (Name){text, (uint32_t)strlen(text)};
}

static inline bool name_is(Name name, const char *text) {
    return name.length == strlen(text) && !memcmp(name.text, text, name.length);
}

static inline bool name_starts_with(Name name, const char *prefix) {
    return name.length >= strlen(prefix) && !memcmp(name.text, prefix, strlen(prefix));
}

/* An empty table needs only its arena. */
typedef struct NameTable {
    Arena *arena;
    struct NameEntry *entries;
    HashTable places;
} NameTable;

/* The name's number, or 0. */
uint32_t name_find(const NameTable *table, Name name);
/* Where the name's number is kept, which is 0 for a new name. Lasts until the next call. */
uint32_t *name_slot(NameTable *table, Name name);
/* For a name that will soon be asked for, whose place in a large table is not in the cache. */
void name_prefetch(const NameTable *table, Name name);

#endif
