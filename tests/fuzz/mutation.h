/* Mutations that know the shape of an input, so that it often gets past the first checks. */
#ifndef CGEN_FUZZ_MUTATION_H
#define CGEN_FUZZ_MUTATION_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* Changes an input that is not empty. Returns its new size, or 0 to leave it to libFuzzer. */
size_t mutate(GRand *random, uint8_t *bytes, size_t size, size_t room);

static inline uint32_t below(GRand *random, size_t limit) {
    return (uint32_t)(g_rand_int(random) % limit);
}

#endif
