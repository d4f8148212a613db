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

/* Clearing a huge page takes as long as mapping half as much in small ones. */
enum {
    SMALL_REGION_BYTES = HUGE_PAGE_BYTES / 2,
    SMALL_INPUT_BYTES = 48 << 10,
    PAGE_BYTES = 4 << 10
};

void pool_init(Pool *pool, size_t limit, size_t input_bytes) {
    *pool = (Pool){.lock = PTHREAD_MUTEX_INITIALIZER,
                   .bytes_left = limit,
                   .has_small_pages = input_bytes < SMALL_INPUT_BYTES};
}

static bool add_region(Pool *pool, size_t bytes) {
    bytes += CACHE_LINE_BYTES;
    pool->has_small_pages &= !pool->regions && bytes <= SMALL_REGION_BYTES;
    size_t page = pool->has_small_pages ? PAGE_BYTES : HUGE_PAGE_BYTES;
    size_t size = pool->has_small_pages ? SMALL_REGION_BYTES
                                        : MAX(round_up(bytes, page), (size_t)REGION_BYTES);
    char *allocation = g_try_malloc(size + page);
    if (!allocation)
        return false;
    char *start = allocation + (-(uintptr_t)allocation % page);
    if (!pool->has_small_pages)
        madvise(start, size, MADV_HUGEPAGE);
    *(Region *)start = (Region){allocation, pool->regions};
    pool->regions = (Region *)start;
    pool->next = start + CACHE_LINE_BYTES;
    pool->end = start + size;
    return true;
}

/* Where the system cannot, each page is mapped when it is first touched. */
static void map_at_once(char *memory, size_t bytes) {
    size_t before = (uintptr_t)memory % PAGE_BYTES;
    madvise(memory - before, before + bytes, MADV_POPULATE_WRITE);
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
        if (pool->has_small_pages)
            map_at_once(memory, bytes);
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
