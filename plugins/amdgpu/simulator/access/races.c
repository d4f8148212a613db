/* Finds the bytes of a synthetic run whose values depend on the order of work-items.
 *
 * The launch runs twice. The first run keeps, for each byte of LDS and synthetic memory, who has
 * read and written it since the last barrier, and marks it if two of them meet and one changes it.
 * In the second run a marked byte reads as junk, so whatever depends on a race shows by changing
 * with the seed of the junk. */
#include "../wave/wave.h"
#include "memory.h"

enum { BUCKET_COUNT = 1 << 16, LINE_BYTES = 16 };

/* Other accessors are numbered from FIRST_ACCESSOR. */
enum { NOBODY, SEVERAL, COMMUTING_ATOMICS, FIRST_ACCESSOR };

typedef struct Cell {
    uint32_t barriers; /* those passed when the rest was noted */
    uint16_t reader, writer;
    uint8_t written;
    bool is_raced;
} Cell;

typedef struct CellLine {
    uint64_t address;
    struct CellLine *next;
    Cell cells[LINE_BYTES];
} CellLine;

typedef struct Races {
    bool are_known;
    CellLine *buckets[BUCKET_COUNT];
} Races;

void begin_finding_races(Run *run) {
    run->memory->races = allocate(run, sizeof(Races));
}

void begin_showing_races(Run *run) {
    run->memory->races->are_known = true;
    run->memory->synthetic = create_synthetic_memory(run);
}

/* NULL if the first run never came near it. */
static Cell *cell_of(Run *run, uint64_t address) {
    Races *races = run->memory->races;
    uint64_t line_address = address - address % LINE_BYTES;
    CellLine **link = &races->buckets[scramble(line_address) % BUCKET_COUNT];
    while (*link && (*link)->address != line_address)
        link = &(*link)->next;
    if (!*link && !races->are_known) {
        *link = allocate(run, sizeof **link);
        (*link)->address = line_address;
    }
    return *link ? &(*link)->cells[address % LINE_BYTES] : NULL;
}

/* A scalar access is one of each active lane. */
static uint16_t accessor_of(const Wave *wave, int lane) {
    if (wave->run->memory->is_commuting)
        return COMMUTING_ATOMICS;
    if (wave->run->launch->races == CGEN_RACES_OF_WAVES)
        return (uint16_t)(FIRST_ACCESSOR + wave->index);
    if (lane == NO_LANE && __builtin_popcountll(active_lanes(wave)) != 1)
        return SEVERAL;
    lane = lane == NO_LANE ? __builtin_ctzll(active_lanes(wave)) : lane;
    return (uint16_t)(FIRST_ACCESSOR + wave->index * wave->size + (uint32_t)lane);
}

static bool is_other(uint16_t earlier, uint16_t accessor) {
    return earlier != NOBODY && (earlier != accessor || earlier == SEVERAL);
}

static Cell *current_cell(const Wave *wave, uint64_t address) {
    Cell *cell = cell_of(wave->run, address);
    if (cell->barriers != wave->barriers_passed)
        *cell = (Cell){.barriers = (uint32_t)wave->barriers_passed, .is_raced = cell->is_raced};
    return cell;
}

void watch_read(Run *run, int lane, uint64_t address, uint8_t *bytes, uint32_t size) {
    const Races *races = run->memory->races;
    for (uint32_t i = 0; races && i < size; i++) {
        if (races->are_known) {
            const Cell *cell = cell_of(run, address + i);
            if (cell && cell->is_raced)
                bytes[i] = (uint8_t)scramble(scramble(run->launch->junk_seed + 1ULL) + address + i);
            continue;
        }
        Cell *cell = current_cell(run->wave, address + i);
        uint16_t accessor = accessor_of(run->wave, lane);
        cell->is_raced |= is_other(cell->writer, accessor);
        cell->reader = is_other(cell->reader, accessor) ? SEVERAL : accessor;
    }
}

void watch_write(Run *run, int lane, uint64_t address, const uint8_t *bytes, uint32_t size) {
    const Races *races = run->memory->races;
    for (uint32_t i = 0; races && !races->are_known && i < size; i++) {
        Cell *cell = current_cell(run->wave, address + i);
        uint16_t accessor = accessor_of(run->wave, lane);
        bool follows_other = is_other(cell->writer, accessor);
        cell->is_raced |=
            is_other(cell->reader, accessor) || (follows_other && cell->written != bytes[i]);
        cell->writer = follows_other ? SEVERAL : accessor;
        cell->written = bytes[i];
    }
}
