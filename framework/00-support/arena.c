#include "00-support/arena.h"

#include "00-support/pool.h"

#include <glib.h>
#include <stdarg.h>
#include <stdio.h>

typedef struct ArenaChunk {
    struct ArenaChunk *older;
    size_t size;
    char memory[];
} ArenaChunk;

enum { SMALLEST_CHUNK = 16 << 10 };

#ifdef __SANITIZE_ADDRESS__
#define POISON(start, bytes) __asan_poison_memory_region(start, bytes)
#else
#define POISON(start, bytes) (void)0
#endif

static ArenaChunk *take_spare(ArenaChunk **list, size_t bytes) {
    for (ArenaChunk **link = list; *link; link = &(*link)->older) {
        ArenaChunk *chunk = *link;
        if (chunk->size >= bytes) {
            *link = chunk->older;
            return chunk;
        }
    }
    return NULL;
}

static ArenaChunk *take_given_back(Pool *pool, size_t bytes) {
    pthread_mutex_lock(&pool->lock);
    ArenaChunk *chunk = take_spare(&pool->spare, bytes);
    pthread_mutex_unlock(&pool->lock);
    return chunk;
}

/* Chunks grow with the arena, so that there are never many. */
static ArenaChunk *new_chunk(Arena *arena, size_t bytes) {
    size_t size = MAX(bytes, SMALLEST_CHUNK + arena->bytes / 16);
    ArenaChunk *chunk =
        arena->pool ? pool_take(arena->pool, sizeof *chunk + size) : malloc(sizeof *chunk + size);
    if (!chunk)
        longjmp(*arena->failure, 1);
    arena->bytes += size;
    chunk->size = size;
    POISON(chunk->memory, size);
    return chunk;
}

void *arena_take_from_new_chunk(Arena *arena, size_t bytes) {
    ArenaChunk *chunk = take_spare(&arena->spare, bytes);
    if (!chunk && arena->pool)
        chunk = take_given_back(arena->pool, bytes);
    if (!chunk)
        chunk = new_chunk(arena, bytes);
    chunk->older = arena->current;
    arena->current = chunk;
    /* After a large piece, the older chunk may well have more room left. */
    if (chunk->size - bytes >= (size_t)(arena->end - arena->next)) {
        arena->next = chunk->memory + bytes;
        arena->end = chunk->memory + chunk->size;
    }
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

char *arena_join(Arena *arena, const char *first, const char *second) {
    char *text = arena_take(arena, strlen(first) + strlen(second) + 1);
    stpcpy(stpcpy(text, first), second);
    return text;
}

char *arena_format(Arena *arena, const char *format, ...) {
    char short_text[128];
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)g_vsnprintf(short_text, sizeof short_text, format, arguments) + 1;
    va_end(arguments);
    if (size <= sizeof short_text)
        return arena_copy(arena, short_text, size);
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
    arena->end = mark.end;
    POISON(arena->next, (size_t)(arena->end - arena->next));
}

void arena_give_back(Arena *arena) {
    arena_release(arena, (ArenaMark){0});
    pthread_mutex_lock(&arena->pool->lock);
    while (arena->spare) {
        ArenaChunk *chunk = arena->spare;
        arena->spare = chunk->older;
        chunk->older = arena->pool->spare;
        arena->pool->spare = chunk;
    }
    pthread_mutex_unlock(&arena->pool->lock);
}

void arena_destroy(Arena *arena) {
    arena_release(arena, (ArenaMark){0});
    while (arena->spare) {
        ArenaChunk *chunk = arena->spare;
        arena->spare = chunk->older;
        free(chunk);
    }
    arena->bytes = 0;
}

void *array_grow(Arena *arena, void *items, uint32_t *capacity, size_t wanted, size_t item_size) {
    if (wanted >= UINT32_MAX)
        longjmp(*arena->failure, 1);
    size_t grown = CLAMP((size_t)*capacity * 2, MAX(wanted, 4), UINT32_MAX - 1);
    void *moved = arena_take(arena, grown * item_size);
    if (*capacity)
        memcpy(moved, items, *capacity * item_size);
    *capacity = (uint32_t)grown;
    return moved;
}
