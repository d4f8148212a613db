/* Sets of registers: of all banks by their numbers, and of one bank as a value. */
#ifndef CGEN_MACHINE_REGISTER_SET_H
#define CGEN_MACHINE_REGISTER_SET_H

#include "00-support/bits.h"

#include <cgen/allocation.h>

/* The registers of bank N are numbered from N * BANK_SPAN. */
enum { BANK_LIMIT = CGEN_BANK_LIMIT, BANK_SPAN = 256, MASK_WORDS = BANK_SPAN / 64 };
enum { REGISTER_LIMIT = CGEN_REGISTER_LIMIT, NO_REGISTER = 0xffff };

typedef CgenRegisterSet RegisterSet;

/* Bit N is the bank's register N. */
typedef struct Mask {
    uint64_t words[MASK_WORDS];
} Mask;

#define MASK_FROM(word, expression)                        \
    Mask result;                                           \
    for (uint32_t word = 0; (word) < MASK_WORDS; (word)++) \
        result.words[word] = (expression);                 \
    return result

static inline bool set_has(const RegisterSet *set, uint32_t number) {
    return cgen_set_has(set, number);
}

static inline void set_add(RegisterSet *set, uint32_t number) {
    set->words[number / 64] |= UINT64_C(1) << number % 64;
}

static inline void set_remove(RegisterSet *set, uint32_t number) {
    set->words[number / 64] &= ~(UINT64_C(1) << number % 64);
}

static inline Mask bank_mask(const RegisterSet *set, uint32_t bank) {
    MASK_FROM(word, set->words[bank * MASK_WORDS + word]);
}

static inline Mask mask_and(Mask left, Mask right) {
    MASK_FROM(word, left.words[word] & right.words[word]);
}

static inline Mask mask_or(Mask left, Mask right) {
    MASK_FROM(word, left.words[word] | right.words[word]);
}

static inline Mask mask_without(Mask left, Mask right) {
    MASK_FROM(word, left.words[word] & ~right.words[word]);
}

/* Bit N of the result is bit N + `distance`, which is below 64. */
static inline Mask mask_shifted(Mask mask, uint32_t distance) {
    MASK_FROM(word, mask.words[word] >> distance |
                        (word + 1 < MASK_WORDS ? mask.words[word + 1] << (63 - distance) << 1 : 0));
}

/* The registers whose number leaves `phase` when divided by `alignment`, a power of two. */
static inline Mask mask_aligned(uint32_t alignment, uint32_t phase) {
    static const uint64_t patterns[] = {UINT64_MAX,
                                        UINT64_MAX / 0x3,
                                        UINT64_MAX / 0xf,
                                        UINT64_MAX / 0xff,
                                        UINT64_MAX / 0xffff,
                                        UINT64_MAX / 0xffffffff,
                                        1,
                                        1};
    uint64_t pattern = patterns[__builtin_ctz(alignment)];
    MASK_FROM(word, pattern << phase);
}

/* The registers at which `size` of the mask's in a row begin. */
static inline Mask mask_windows(Mask mask, uint32_t size) {
    uint32_t covered = 1;
    for (; covered * 2 <= size; covered *= 2)
        mask = mask_and(mask, mask_shifted(mask, covered));
    return covered == size ? mask : mask_and(mask, mask_shifted(mask, size - covered));
}

static inline bool mask_is_empty(Mask mask) {
    return !(mask.words[0] | mask.words[1] | mask.words[2] | mask.words[3]);
}

/* These three take a register's number, whatever its bank. */
static inline bool mask_has(const Mask *mask, uint32_t number) {
    return mask->words[number / 64 % MASK_WORDS] >> number % 64 & 1;
}

static inline void mask_add(Mask *mask, uint32_t number) {
    mask->words[number / 64 % MASK_WORDS] |= UINT64_C(1) << number % 64;
}

static inline void mask_remove(Mask *mask, uint32_t number) {
    mask->words[number / 64 % MASK_WORDS] &= ~(UINT64_C(1) << number % 64);
}

static inline uint32_t mask_count(Mask mask) {
    uint32_t count = 0;
    for (uint32_t word = 0; word < MASK_WORDS; word++)
        count += (uint32_t)__builtin_popcountll(mask.words[word]);
    return count;
}

/* The number of the lowest register, or NO_REGISTER. */
static inline uint32_t mask_first(Mask mask, uint32_t bank) {
    for (uint32_t word = 0; word < MASK_WORDS; word++)
        if (mask.words[word])
            return bank * BANK_SPAN + word * 64 + (uint32_t)__builtin_ctzll(mask.words[word]);
    return NO_REGISTER;
}

/* As mask_first, and removes that register. */
static inline uint32_t mask_take_first(Mask *mask, uint32_t bank) {
    uint32_t number = mask_first(*mask, bank);
    if (number != NO_REGISTER)
        mask_remove(mask, number);
    return number;
}

#endif
