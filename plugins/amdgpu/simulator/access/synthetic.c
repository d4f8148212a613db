/* Memory for kernels that come without data: any address reads as a function of itself and a seed.
 *
 * Only lines that were written are kept, in a hash table. The seed also picks the kind of data, as
 * no one kind suits all kernels: counts and indices have to be small for a run to end, and floats
 * have to be moderate for their results to mean something. */
#include <stdlib.h>
#include <string.h>

#include "memory.h"

enum { LINE_BYTES = 64, BUCKET_COUNT = 1 << 14, MOST_LINES = 1 << 20 };

typedef struct Line {
    uint64_t address;
    struct Line *next;
    uint32_t words[LINE_BYTES / 4];
} Line;

typedef struct SyntheticMemory {
    Run *run;
    uint32_t line_count;
    Line *buckets[BUCKET_COUNT];
} SyntheticMemory;

SyntheticMemory *create_synthetic_memory(Run *run) {
    SyntheticMemory *memory = allocate(run, sizeof *memory);
    memory->run = run;
    return memory;
}

/* A multiple of 1/4 below 8, whose sums and products are exact in any order. Its upper half, read
 * as a 16-bit float, and two of them, read as a double, are moderate too. */
static uint32_t moderate_float(uint64_t random) {
    float value = (float)((int)(random % 63) - 31) / 4;
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static uint32_t initial_word(const SyntheticMemory *memory, uint64_t address) {
    uint32_t seed = memory->run->launch->synthetic_seed;
    uint64_t random = scramble(scramble(seed) + address);
    switch (seed % 3) {
    case 1:
        return random % 16 + seed % 2; /* an odd seed gives no zero to divide by */
    case 2:
        return moderate_float(random);
    default:
        return (uint32_t)random;
    }
}

static Line **bucket_of(SyntheticMemory *memory, uint64_t line_address) {
    return &memory->buckets[scramble(line_address) % BUCKET_COUNT];
}

static Line *find_line(SyntheticMemory *memory, uint64_t line_address) {
    Line *line = *bucket_of(memory, line_address);
    while (line && line->address != line_address)
        line = line->next;
    return line;
}

static Line *add_line(SyntheticMemory *memory, uint64_t line_address) {
    if (++memory->line_count > MOST_LINES)
        fail(memory->run, "a synthetic run may write %d MiB", MOST_LINES * LINE_BYTES >> 20);
    Line *line = allocate(memory->run, sizeof *line);
    Line **bucket = bucket_of(memory, line_address);
    *line = (Line){.address = line_address, .next = *bucket};
    for (uint32_t at = 0; at < LINE_BYTES; at += 4)
        line->words[at / 4] = initial_word(memory, line_address + at);
    return *bucket = line;
}

static uint32_t current_word(SyntheticMemory *memory, uint64_t address) {
    const Line *line = find_line(memory, address - address % LINE_BYTES);
    return line ? line->words[address % LINE_BYTES / 4] : initial_word(memory, address);
}

void read_synthetic(SyntheticMemory *memory, uint64_t address, uint8_t *bytes, uint32_t size) {
    uint32_t word = 0;
    for (uint32_t i = 0; i < size; i++, address++) {
        if (i == 0 || address % 4 == 0)
            word = current_word(memory, address - address % 4);
        bytes[i] = (uint8_t)(word >> address % 4 * 8);
    }
}

void write_synthetic(SyntheticMemory *memory, uint64_t address, const uint8_t *bytes,
                     uint32_t size) {
    Line *line = NULL;
    for (uint32_t i = 0; i < size; i++, address++) {
        uint32_t place = address % LINE_BYTES;
        if (i == 0 || place == 0)
            line = find_line(memory, address - place);
        if (!line)
            line = add_line(memory, address - place);
        ((uint8_t *)line->words)[place] = bytes[i];
    }
}

static int compare_addresses(const void *left, const void *right) {
    uint64_t a = *(const uint64_t *)left;
    uint64_t b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

/* A store of what was there already is no change: a compiler may leave it out. */
static void report_line(SyntheticMemory *memory, uint64_t line_address) {
    const CgenLaunch *launch = memory->run->launch;
    for (uint64_t address = line_address; address != line_address + LINE_BYTES; address += 4) {
        uint32_t word = current_word(memory, address);
        watch_read(memory->run, NO_LANE, address, (uint8_t *)&word, sizeof word);
        if (word != initial_word(memory, address))
            launch->written(launch->user, address, (const uint8_t *)&word, sizeof word);
    }
}

void report_synthetic_writes(SyntheticMemory *memory) {
    uint64_t *addresses = allocate(memory->run, memory->line_count * sizeof *addresses);
    size_t count = 0;
    for (size_t bucket = 0; bucket < BUCKET_COUNT; bucket++)
        for (const Line *line = memory->buckets[bucket]; line; line = line->next)
            addresses[count++] = line->address;
    qsort(addresses, count, sizeof *addresses, compare_addresses);
    for (size_t i = 0; i < count; i++)
        report_line(memory, addresses[i]);
}
