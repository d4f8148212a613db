/* Calls the functions under test and prints what they give. clang compiles it, both for RISC-V,
 * where it is linked with cgen's code, and for the host, whose output is the reference. */
#include "tested.h"

#ifdef __riscv
static long system_call(long number, long first, const void *second, long third) {
    register long a0 __asm__("a0") = first;
    register const void *a1 __asm__("a1") = second;
    register long a2 __asm__("a2") = third;
    register long a7 __asm__("a7") = number;
    __asm__ volatile("ecall" : "+r"(a0) : "r"(a1), "r"(a2), "r"(a7) : "memory");
    return a0;
}

#define write(file, bytes, count) system_call(64, file, bytes, count)

int main(void);

void _start(void) {
    system_call(93, main(), 0, 0);
}
#else
#include <unistd.h>
#endif

static void print(const char *name, Wide value) {
    char line[64];
    int length = 0;
    while (*name)
        line[length++] = *name++;
    line[length++] = ' ';
    for (int shift = 124; shift >= 0; shift -= 4)
        line[length++] = "0123456789abcdef"[value >> shift & 15];
    line[length++] = '\n';
    write(1, line, length);
}

#define PRINT(function, ...) print(#function, function(__VA_ARGS__))

uint64_t counter = 5;

Wide weigh(int8_t a, uint16_t b, int32_t c, uint32_t d, int64_t e, bool f, Pair g, uint8_t h,
           Wide i, int16_t j, Triple k) {
    return a + 3 * b + 5LL * c + 7ULL * d + (11ULL * e ^ f) + 13 * g.first + g.second + 17 * h + i +
           19 * j + k.values[2];
}

static uint64_t halve(uint64_t value) {
    return value / 2;
}

int main(void) {
    static const uint64_t inputs[] = {0,
                                      1,
                                      27,
                                      0x7fffffff,
                                      0x80000000,
                                      0xfffff800,
                                      0x123456789abcdef,
                                      0x8000000000000000,
                                      0xfedcba9887654321,
                                      UINT64_MAX};
    enum { COUNT = sizeof inputs / sizeof *inputs };
    PRINT(count_primes, 5000);
    PRINT(fibonacci, 20);
    for (int index = 0; index < COUNT * COUNT; index++) {
        uint64_t a = inputs[index / COUNT], b = inputs[index % COUNT];
        Wide wide = (Wide)a << 64 | b;
        PRINT(arithmetic_8, a, b);
        PRINT(arithmetic_16, a, b);
        PRINT(arithmetic_32, a, b);
        PRINT(arithmetic_64, a, b);
        PRINT(arithmetic_128, wide, (Wide)b << 64 | a >> 3);
        PRINT(arithmetic_256, wide, b);
        PRINT(bits, a, b);
        PRINT(classify, a - b);
        PRINT(sort, a, b);
        PRINT(crowd, a, b, halve);
        PRINT(take_many, a, b, a, b, a, b & 1, a, wide, b, wide + 1, (Triple){{a, b, a ^ b}});
        PRINT(call_many, a, b);
        print("pair", swap_pair((Pair){a, b}).first);
        print("triple", make_triple(a).values[b % 3]);
        PRINT(use_globals, a + b);
    }
    return 0;
}
