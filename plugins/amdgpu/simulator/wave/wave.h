/* A wave, its workgroup, and its registers. */
#ifndef AMDGPU_SIMULATOR_WAVE_H
#define AMDGPU_SIMULATOR_WAVE_H

#include "../cycles/cycles.h"
#include "instruction.h"
#include "waits.h"

enum { MOST_LANES = 64, BANK_SIZE = 256 };

/* Beside these, the MODE register has two bits each for rounding and for denormals, first for
 * 32-bit floats and then for the other sizes. */
enum {
    MODE_F32_DENORMAL_SOURCES = 1 << 4,
    MODE_DX10_CLAMP = 1 << 8,
    MODE_IEEE = 1 << 9,
    MODE_F16_SATURATES = 1 << 23,
    MODE_INDEXING = 1 << 27,
};

typedef struct Workgroup {
    uint32_t id[3];
    uint32_t size[3]; /* less than the launch's at the grid's edge */
    uint8_t *lds;
    uint32_t lds_bytes;
    Wave *waves;
    uint32_t wave_count;
    uint64_t last_arrivals[2]; /* in cycles, at the even and the odd barriers */
} Workgroup;

typedef enum WaveState {
    WAVE_RUNNING,
    WAVE_RESTING,
    WAVE_AT_BARRIER,
    WAVE_QUEUED,
    WAVE_ENDED
} WaveState;

struct Wave {
    Run *run;
    Workgroup *group;
    uint32_t index; /* in the workgroup */
    uint32_t size;  /* in lanes */
    WaveState state;
    uint64_t address; /* of the running instruction */
    uint64_t next_address;
    uint32_t mode;
    uint64_t barriers_signalled, barriers_passed;
    const struct SyncResource *queue; /* where it is, while WAVE_QUEUED */
    uint8_t *scratch;
    uint32_t scratch_offset; /* from SCRATCH_ADDRESS */
    Waits waits;
    Clock clock;
    uint32_t scalars[REGISTER_V0]; /* by register number; SCC is 0 or 1 */
    uint32_t vectors[REGISTER_COUNT - REGISTER_V0][MOST_LANES];
};

/* Runs the wave for one turn. */
void run_wave(Wave *);
/* Writes which instruction the wave is at, which wave it is, and the lane unless it is NO_LANE. */
void describe_place(const Wave *, int lane, char *text, size_t size);
void name_register(uint32_t number, char *text, size_t size);

#define FOR_EACH_LANE(lane, mask)                                                  \
    for (uint64_t lane##s_left = (mask), lane = 0;                                 \
         lane##s_left && ((lane) = (uint64_t)__builtin_ctzll(lane##s_left), true); \
         lane##s_left &= lane##s_left - 1)

static inline uint32_t *vector_register(Wave *wave, uint32_t number) {
    return wave->vectors[number - REGISTER_V0];
}

static inline uint64_t read_scalar_pair(const Wave *wave, uint32_t number) {
    return wave->scalars[number] | (uint64_t)wave->scalars[number + 1] << 32;
}

static inline void write_scalar_pair(Wave *wave, uint32_t number, uint64_t value) {
    wave->scalars[number] = (uint32_t)value;
    wave->scalars[number + 1] = (uint32_t)(value >> 32);
}

static inline uint64_t read_mask(const Wave *wave, uint32_t number) {
    return read_scalar_pair(wave, number) & low_bits(wave->size);
}

static inline uint64_t active_lanes(const Wave *wave) {
    return read_mask(wave, REGISTER_EXEC);
}

/* The first 64 bits of a scalar register or a constant; 0 for an operand that is left out. */
uint64_t read_scalar(const Wave *, const CgenOperand *);
/* Does nothing to the null register. */
void write_scalar(Wave *, const CgenOperand *, uint64_t value);

/* As read_scalar, for any operand. */
static inline uint64_t read_lane(Wave *wave, const CgenOperand *operand, uint64_t lane) {
    if (!is_vector_register(operand))
        return read_scalar(wave, operand);
    uint64_t high = operand->size > 1 ? vector_register(wave, operand->id + 1)[lane] : 0;
    return vector_register(wave, operand->id)[lane] | high << 32;
}

/* Bits of a lane's registers, which may straddle two of them. A constant stands in each. */
static inline uint64_t read_bits(Wave *wave, CgenOperand operand, uint64_t lane, uint32_t first,
                                 uint32_t count) {
    operand.id += first / 32;
    operand.size = first % 32 + count > 32 ? 2 : 1;
    return bit_field(read_lane(wave, &operand, lane), first % 32, count);
}

#endif
