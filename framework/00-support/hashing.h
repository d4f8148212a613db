/* The places of a hash table whose keys lie elsewhere, and are known to it by their numbers. Each
 * place keeps its key's hash, since in a large table a look at the key is a cache miss. */
#ifndef CGEN_SUPPORT_HASHING_H
#define CGEN_SUPPORT_HASHING_H

#include "00-support/arena.h"

#define HASH_MULTIPLIER UINT64_C(0x9e3779b97f4a7c15)

typedef struct HashPlace {
    uint32_t hash;
    uint32_t number; /* 0 in an empty place */
} HashPlace;

/* A zeroed table is empty. Its user counts the places that it fills. */
typedef ARRAY(HashPlace) HashTable;

static inline uint32_t finish_hash(uint64_t hash) {
    return (uint32_t)((hash ^ hash >> 32) * HASH_MULTIPLIER >> 32);
}

/* A search starts at the hash, and counts up to the first empty place. */
static inline HashPlace *hash_place(const HashTable *table, uint32_t probe) {
    return &table->items[probe & (table->capacity - 1)];
}

/* A search that may add a key needs this to be false. */
static inline bool hash_table_is_full(const HashTable *table) {
    return RARELY(table->count * 2 >= table->capacity);
}

void hash_table_grow(HashTable *table, Arena *arena);
/* Keeps the places in which a number is, with the hashes that they now hold. */
void hash_table_rebuild(HashTable *table, Arena *arena, uint32_t capacity);

#endif
