/* The code that cgen compiles, from clang's IR. */
#include "tested.h"

/* A stack object beyond the reach of an offset, and nested loops. */
int count_primes(int limit) {
    bool is_composite[5000] = {0};
    int count = 0;
    for (int number = 2; number < limit; number++) {
        count += !is_composite[number];
        for (int multiple = 2 * number; multiple < limit; multiple += number)
            is_composite[multiple] = true;
    }
    return count;
}

uint64_t fibonacci(int number) {
    return number < 2 ? (uint64_t)number : fibonacci(number - 1) + fibonacci(number - 2);
}

#define MIX(value) (sum = (sum ^ sum >> 3) * 37U + (value))

/* Every operator of C at one width. */
#define ARITHMETIC(name, Unsigned, Signed)                                             \
    Unsigned name(Unsigned a, Unsigned b) {                                            \
        Signed c = (Signed)a, d = (Signed)b;                                           \
        unsigned amount = (unsigned)b % (8 * sizeof a);                                \
        Unsigned sum = a + b;                                                          \
        MIX(a - b), MIX(1U * a * b), MIX(a & ~b), MIX(a | 0x55), MIX(a - 3000);        \
        MIX(1U * a << amount), MIX(a >> amount), MIX(c >> amount), MIX(c >> 5);        \
        MIX(a < b), MIX(a >= b), MIX(c <= d), MIX(c > d), MIX(a == b), MIX(-(a != 1)); \
        MIX(a < b ? a : b), MIX(c < d ? d : c), MIX(a / 7), MIX(c % 10);               \
        if (d != 0 && d != -1)                                                         \
            MIX(a / b), MIX(a % b), MIX(c / d), MIX(c % d);                            \
        return sum;                                                                    \
    }

#ifdef __clang_analyzer__ /* the linter's clang has no wider integers */
#define HUGE_BITS 128
#else
#define HUGE_BITS 256
#endif

typedef unsigned _BitInt(HUGE_BITS) Huge;

ARITHMETIC(arithmetic_8, uint8_t, int8_t)
ARITHMETIC(arithmetic_16, uint16_t, int16_t)
ARITHMETIC(arithmetic_32, uint32_t, int32_t)
ARITHMETIC(arithmetic_64, uint64_t, int64_t)
ARITHMETIC(arithmetic_128, Wide, __int128)
static ARITHMETIC(on_huge, Huge, _BitInt(HUGE_BITS))

    Wide arithmetic_256(Wide a, uint64_t b) {
    Huge result = on_huge((Huge)a << HUGE_BITS / 2 | b, (Huge)a * b + b);
    return (Wide)(result ^ result >> HUGE_BITS / 2);
}

uint64_t bits(uint64_t a, uint64_t b) {
    uint64_t sum = __builtin_bswap64(a), product;
    MIX(__builtin_popcountll(a)), MIX(__builtin_clzll(a | 1)), MIX(__builtin_ctzll(b | 1ULL << 63));
    MIX(__builtin_bitreverse32(a)), MIX(__builtin_bswap16(b));
    MIX(__builtin_rotateleft64(a, b)), MIX(__builtin_rotateright32(a, b));
    MIX(__builtin_mul_overflow(a, b, &product)), MIX(product), MIX((Wide)a * b >> 64);
    MIX((uint32_t)a), MIX((int32_t)b), MIX(0x7ffffffffffff800), MIX(a & 0xffffffff00000000);
    return sum;
}

int16_t classify(int64_t value) {
    switch (value) {
    case 0:
        return -7;
    case 1:
    case 26:
    case 27:
        return (int16_t)(value * -1000);
    case -1:
        return (int16_t)counter;
    case 0x80000000:
        return (int16_t)fibonacci(9);
    default:
        return (int16_t)(value >> 9);
    }
}

/* Two objects of one size, a copy, and a packed member. */
uint64_t sort(uint64_t seed, uint64_t step) {
    struct __attribute__((packed)) {
        int8_t tag;
        int64_t key;
    } items[12], original[12];
    for (int index = 0; index < 12; index++, seed = seed * 6364136223846793005 + step)
        items[index].key = (int64_t)seed, items[index].tag = (int8_t)(seed >> 20);
    __builtin_memcpy(original, items, sizeof items);
    for (int index = 1; index < 12; index++)
        for (int at = index; at && items[at - 1].key > items[at].key; at--) {
            __typeof__(*items) lower = items[at];
            items[at] = items[at - 1];
            items[at - 1] = lower;
        }
    uint64_t sum = 0;
    for (int index = 0; index < 12; index++)
        MIX(items[index].key), MIX(original[index].tag);
    return sum;
}

#define EIGHT(DO, row) \
    DO(row##0) DO(row##1) DO(row##2) DO(row##3) DO(row##4) DO(row##5) DO(row##6) DO(row##7)
#define FORTY(DO) EIGHT(DO, 1) EIGHT(DO, 2) EIGHT(DO, 3) EIGHT(DO, 4) EIGHT(DO, 5)
#define DECLARE(number) uint64_t value##number = a * (number) ^ b;
#define UPDATE(number) value##number = value##number * (number) + sum, MIX(value##number);

/* More values live across a call than there are registers. */
uint64_t crowd(uint64_t a, uint64_t b, uint64_t (*function)(uint64_t)) {
    uint64_t sum = 0;
    FORTY(DECLARE)
    for (uint64_t round = 0; round < 3 + a % 4; round++) {
        sum = function(sum + round);
        FORTY(UPDATE)
    }
    return sum;
}

/* `h` is half in a7 and half on the stack, and `j` is aligned there. */
Wide take_many(int8_t a, uint16_t b, int32_t c, uint32_t d, int64_t e, bool f, uint8_t g, Wide h,
               int16_t i, Wide j, Triple k) {
    Wide sum = (Wide)(int32_t)a;
    MIX(b), MIX(c), MIX(d), MIX(e), MIX(f), MIX(g), MIX(h), MIX(i), MIX(j), MIX(k.values[2]);
    return sum;
}

Wide call_many(uint64_t a, uint64_t b) {
    return weigh(a, b, a, b, a, a < b, (Pair){b, a}, b, (Wide)a * b, a, make_triple(b)) + a;
}

Pair swap_pair(Pair pair) {
    return (Pair){pair.second + 1, pair.first};
}

Triple make_triple(uint64_t value) {
    return (Triple){{value, ~value, value * value}};
}

static const int16_t table[] = {-3, 1, -4, 1, 5, -9, 2, 6};
static uint32_t history[1000];
uint64_t *counters[] = {&counter, &counter};

uint64_t use_globals(uint64_t value) {
    history[value % 1000] += table[value % 8];
    *counters[value & 1] += history[999] + history[value % 1000];
    return counter;
}
