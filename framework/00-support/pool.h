/* The memory of one compilation, from which its arenas take their chunks on any thread.
 *
 * The first touch of a page costs more than most passes spend on it, so the pool asks the system
 * for huge pages, and packs the chunks of all arenas into them. A small input would leave most of
 * one unused, so it starts on small pages, which are mapped a chunk at a time. */
#ifndef CGEN_SUPPORT_POOL_H
#define CGEN_SUPPORT_POOL_H

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct Pool {
    pthread_mutex_t lock;
    char *next, *end;
    struct Region *regions;
    size_t bytes_left;
    bool has_small_pages;     /* in its newest region, or else in its first */
    struct ArenaChunk *spare; /* that arenas have given back */
} Pool;

void pool_init(Pool *pool, size_t limit, size_t input_bytes);
/* NULL if the limit or the system refuses. */
void *pool_take(Pool *pool, size_t bytes);
/* Frees all that was taken. */
void pool_destroy(Pool *pool);

#endif
