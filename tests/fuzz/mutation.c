/* A third of the mutations are libFuzzer's own, on bytes. */
#include "mutation.h"

/* NOLINTBEGIN(readability-identifier-naming) */

size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t room);

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed) {
    static GRand *random;
    if (!random)
        random = g_rand_new_with_seed(seed);
    size_t new_size = size && below(random, 3) ? mutate(random, bytes, size, room) : 0;
    return new_size ? new_size : LLVMFuzzerMutate(bytes, size, room);
}

/* NOLINTEND(readability-identifier-naming) */
