#include "00-support/arena.h"

#include <glib.h>
#include <stdarg.h>
#include <stdio.h>

typedef struct ArenaChunk {
    struct ArenaChunk *older;
    size_t size;
    char memory[];
} ArenaChunk;

/* Untouched pages cost nothing, so chunks can be large enough to be rare, unless they have to be
 * poisoned. */
#ifdef __SANITIZE_ADDRESS__
enum { CHUNK_BYTES = 64 << 10 };
#define POISON(start, bytes) __asan_poison_memory_region(start, bytes)
#else
enum { CHUNK_BYTES = 4 << 20 };
#define POISON(start, bytes) (void)0
#endif

static ArenaChunk *take_spare(Arena *arena, size_t bytes) {
    for (ArenaChunk **link = &arena->spare; *link; link = &(*link)->older) {
        ArenaChunk *chunk = *link;
        if (chunk->size >= bytes) {
            *link = chunk->older;
            return chunk;
        }
    }
    return NULL;
}

static ArenaChunk *new_chunk(ArenaLimit *limit, size_t bytes) {
    size_t size = MAX(bytes, (size_t)CHUNK_BYTES);
    ArenaChunk *chunk = NULL;
    if (limit) {
        chunk = size <= limit->bytes_left ? g_try_malloc(sizeof *chunk + size) : NULL;
        if (!chunk) {
            limit->exceeded(limit);
            __builtin_unreachable();
        }
        limit->bytes_left -= size;
    } else {
        chunk = g_malloc(sizeof *chunk + size);
    }
    chunk->size = size;
    POISON(chunk->memory, size);
    return chunk;
}

void *arena_take_from_new_chunk(Arena *arena, size_t bytes) {
    ArenaChunk *chunk = take_spare(arena, bytes);
    if (!chunk)
        chunk = new_chunk(arena->limit, bytes);
    chunk->older = arena->current;
    arena->current = chunk;
    arena->next = chunk->memory + bytes;
    arena->end = chunk->memory + chunk->size;
    return chunk->memory;
}

void *arena_copy(Arena *arena, const void *source, size_t bytes) {
    void *copy = arena_take(arena, bytes);
    return bytes ? memcpy(copy, source, bytes) : copy;
}

char *arena_text(Arena *arena, const char *text, size_t length) {
    char *copy = memcpy(arena_take(arena, length + 1), text, length);
    copy[length] = '\0';
    return copy;
}

char *arena_format(Arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)g_vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = arena_take(arena, size);
    va_start(arguments, format);
    g_vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

void arena_release(Arena *arena, ArenaMark mark) {
    while (arena->current != mark.chunk) {
        ArenaChunk *chunk = arena->current;
        arena->current = chunk->older;
        chunk->older = arena->spare;
        arena->spare = chunk;
        POISON(chunk->memory, chunk->size);
    }
    arena->next = mark.next;
    arena->end = mark.chunk ? mark.chunk->memory + mark.chunk->size : NULL;
    POISON(arena->next, (size_t)(arena->end - arena->next));
}

void arena_destroy(Arena *arena) {
    arena_release(arena, (ArenaMark){0});
    while (arena->spare) {
        ArenaChunk *chunk = arena->spare;
        arena->spare = chunk->older;
        g_free(chunk);
    }
}

void *array_grow(Arena *arena, void *items, uint32_t *capacity, size_t wanted, size_t item_size) {
    size_t grown = MAX(MAX(wanted, 4), (size_t)*capacity * 2);
    void *moved = arena_take(arena, grown * item_size);
    if (*capacity)
        memcpy(moved, items, *capacity * item_size);
    *capacity = (uint32_t)grown;
    return moved;
}
