/* Bit arithmetic, and sets of dense ids as arrays of words. */
#ifndef CGEN_SUPPORT_BITS_H
#define CGEN_SUPPORT_BITS_H

#include "00-support/arena.h"

static inline uint64_t low_bits(uint32_t width) {
    return width >= 64 ? UINT64_MAX : (UINT64_C(1) << width) - 1;
}

/* The distance is taken modulo 32. */
static inline uint32_t rotate_left(uint32_t word, uint32_t distance) {
    return word << (distance & 31) | word >> (-distance & 31);
}

/* `width` is 1 to 64. */
static inline int64_t sign_extend(uint64_t bits, uint32_t width) {
    return (int64_t)(bits << (64 - width)) >> (64 - width);
}

static inline bool is_power_of_two(uint64_t number) {
    return number && !(number & (number - 1));
}

static inline uint64_t round_up(uint64_t number, uint64_t step) {
    return (number + step - 1) / step * step;
}

static inline uint64_t *bitset_new(Arena *arena, size_t capacity) {
    return NEW_ARRAY(arena, uint64_t, capacity / 64 + 1);
}

static inline bool bitset_has(const uint64_t *set, uint32_t id) {
    return set[id / 64] >> id % 64 & 1;
}

static inline void bitset_add(uint64_t *set, uint32_t id) {
    set[id / 64] |= UINT64_C(1) << id % 64;
}

static inline void bitset_remove(uint64_t *set, uint32_t id) {
    set[id / 64] &= ~(UINT64_C(1) << id % 64);
}

#endif
