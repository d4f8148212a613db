/* What crosses between clang's code and cgen's. */
#include <stdbool.h>
#include <stdint.h>

typedef unsigned __int128 Wide;

typedef struct Pair {
    uint64_t first, second;
} Pair;

typedef struct Triple {
    uint64_t values[3];
} Triple;

/* main.c */
extern uint64_t counter;
Wide weigh(int8_t a, uint16_t b, int32_t c, uint32_t d, int64_t e, bool f, Pair g, uint8_t h,
           Wide i, int16_t j, Triple k);

/* tested.c */
int count_primes(int limit);
uint64_t fibonacci(int number);
uint8_t arithmetic_8(uint8_t a, uint8_t b);
uint16_t arithmetic_16(uint16_t a, uint16_t b);
uint32_t arithmetic_32(uint32_t a, uint32_t b);
uint64_t arithmetic_64(uint64_t a, uint64_t b);
Wide arithmetic_128(Wide a, Wide b);
Wide arithmetic_256(Wide a, uint64_t b);
uint64_t bits(uint64_t a, uint64_t b);
int16_t classify(int64_t value);
uint64_t sort(uint64_t seed, uint64_t step);
uint64_t crowd(uint64_t a, uint64_t b, uint64_t (*function)(uint64_t));
Wide take_many(int8_t a, uint16_t b, int32_t c, uint32_t d, int64_t e, bool f, uint8_t g, Wide h,
               int16_t i, Wide j, Triple k);
Wide call_many(uint64_t a, uint64_t b);
Pair swap_pair(Pair pair);
Triple make_triple(uint64_t value);
uint64_t use_globals(uint64_t value);
