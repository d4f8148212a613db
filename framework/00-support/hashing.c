#include "00-support/hashing.h"

enum { FIRST_CAPACITY = 32, GROWTH = 4 };

void hash_table_rebuild(HashTable *table, Arena *arena, uint32_t capacity) {
    HashTable old = *table;
    table->capacity = capacity;
    table->items = NEW_ARRAY(arena, HashPlace, capacity);
    for (uint32_t index = 0; index < old.capacity; index++) {
        if (!old.items[index].number)
            continue;
        uint32_t probe = old.items[index].hash;
        while (hash_place(table, probe)->number)
            probe++;
        *hash_place(table, probe) = old.items[index];
    }
}

void hash_table_grow(HashTable *table, Arena *arena) {
    hash_table_rebuild(table, arena, table->capacity ? table->capacity * GROWTH : FIRST_CAPACITY);
}
