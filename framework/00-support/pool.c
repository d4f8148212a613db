#include "00-support/pool.h"

#include "00-support/bits.h"

#include <glib.h>
#include <sys/mman.h>

/* Regions come from malloc, which hands a program's next compilation the same, warm pages. */
typedef struct Region {
    void *allocation;
    struct Region *older;
} Region;

#ifdef __SANITIZE_ADDRESS__ /* whose malloc takes time for every byte */
enum { HUGE_PAGE_BYTES = 64 << 10 };
#else
enum { HUGE_PAGE_BYTES = 2 << 20 };
#endif
enum { REGION_BYTES = 4 * HUGE_PAGE_BYTES, CACHE_LINE_BYTES = 64 };

void pool_init(Pool *pool, size_t limit) {
    *pool = (Pool){.lock = PTHREAD_MUTEX_INITIALIZER, .bytes_left = limit};
}

static bool add_region(Pool *pool, size_t bytes) {
    size_t size = MAX(round_up(CACHE_LINE_BYTES + bytes, HUGE_PAGE_BYTES), (size_t)REGION_BYTES);
    char *allocation = g_try_malloc(size + HUGE_PAGE_BYTES);
    if (!allocation)
        return false;
    char *start = allocation + (-(uintptr_t)allocation % HUGE_PAGE_BYTES);
    madvise(start, size, MADV_HUGEPAGE);
    *(Region *)start = (Region){allocation, pool->regions};
    pool->regions = (Region *)start;
    pool->next = start + CACHE_LINE_BYTES;
    pool->end = start + size;
    return true;
}

void *pool_take(Pool *pool, size_t bytes) {
    void *memory = NULL;
    bytes = round_up(bytes, CACHE_LINE_BYTES);
    pthread_mutex_lock(&pool->lock);
    if (bytes <= pool->bytes_left &&
        (bytes <= (size_t)(pool->end - pool->next) || add_region(pool, bytes))) {
        memory = pool->next;
        pool->next += bytes;
        pool->bytes_left -= bytes;
    }
    pthread_mutex_unlock(&pool->lock);
    return memory;
}

void pool_destroy(Pool *pool) {
    while (pool->regions) {
        Region region = *pool->regions;
        pool->regions = region.older;
        g_free(region.allocation);
    }
    pthread_mutex_destroy(&pool->lock);
}
