/* A strict simulator of AMD GPUs, and the state of one launch on it.
 *
 *   launch/  what the runtime and the command processor do: load, pass arguments, start waves
 *   wave/    a wave's registers, decoding, control flow and wait counters
 *   alu/     scalar and vector arithmetic
 *   access/  memory, and the instructions that reach it
 *   cycles/  an estimate of the time that it all takes
 *
 * It is strict where a chip would go on with a wrong value, and no stricter than the chip where
 * the manuals define the outcome. Any error ends the run at once, through `fail`. */
#ifndef AMDGPU_SIMULATOR_RUN_H
#define AMDGPU_SIMULATOR_RUN_H

#include <cgen/simulator.h>
#include <setjmp.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

typedef enum ScratchBase {
    SCRATCH_BASE_OFFSET,      /* FLAT_SCRATCH holds a size, and an offset in units of 256 bytes */
    SCRATCH_BASE_ABSOLUTE,    /* the kernel puts an address in FLAT_SCRATCH */
    SCRATCH_BASE_ARCHITECTED, /* the chip does */
} ScratchBase;

/* How descriptors name a data format. It came with other changes to them: unified formats with a
 * choice of range checks, compact ones with a second bit for swizzling. */
typedef enum FormatCoding { FORMATS_SPLIT, FORMATS_UNIFIED, FORMATS_COMPACT } FormatCoding;

/* Where processors differ in what the same operation does. */
typedef struct Processor {
    const char *name;
    ScratchBase scratch_base;
    FormatCoding formats;
    uint32_t image_format_bit;
    uint32_t lds_bytes;
    uint32_t permute_span; /* in lanes */
    uint32_t vgpr_granule;
    uint32_t vmcnt_bits, lgkmcnt_bits; /* in the operand of s_waitcnt */
    uint32_t scalar_offset_unit;       /* bytes that a scalar load's immediate offset counts in */
    uint32_t flat_scratch_sgprs;       /* what using FLAT_SCRATCH adds to the count of SGPRs */
    bool counts_sgprs;                 /* the descriptor's count of SGPRs is in force */
    bool unified_accumulators;
    bool packed_ids;
    bool ids_in_ttmps;
    bool has_clusters;
    bool has_ieee_mode;
    bool keeps_upper_half;      /* every 16-bit result leaves the other half of its register */
    bool loads_keep_other_half; /* so do 16-bit loads */
    bool reduced_trig_range;
    bool fp8_has_one_zero;
    bool lds_limited_by_m0;
    bool unaligned_lds;
    bool signed_scratch_offsets;
    bool signed_vector_offsets;
    bool shares_scratch; /* a flat address says whose scratch it is in */
    bool wide_resources; /* a buffer has a base of 57 bits and a size of 45 */
    bool counts_stores_apart;
    bool counts_each_kind_apart;
    bool flat_in_order;
    bool loads_write_in_order;
    bool packs_half_channels;
    bool replicates_matrices; /* each half of 32 lanes holds the whole of WMMA's A and B */
} Processor;

typedef enum Statistic {
    STATISTIC_WAVES,
    STATISTIC_INSTRUCTIONS,
    STATISTIC_SCALAR_ALU,
    STATISTIC_VECTOR_ALU,
    STATISTIC_SCALAR_MEMORY,
    STATISTIC_VECTOR_MEMORY,
    STATISTIC_LDS,
    STATISTIC_CONTROL,
    STATISTIC_LDS_OUT_OF_RANGE,
    STATISTIC_LDS_REACH,
    STATISTIC_COUNT,
} Statistic;

typedef struct Run {
    CgenSimulatorHost *host;
    const CgenLaunch *launch;
    Processor processor;
    struct CodeObject *object;
    struct Kernel *kernel;
    struct Memory *memory;
    struct Decoder *decoder;
    struct Estimate *estimate;           /* NULL unless statistics are wanted */
    struct SyncResource *sync_resources; /* NULL until one is used */
    struct Wave *wave;                   /* the one that is running, or NULL */
    uint64_t junk;                       /* the state of `junk` */
    uint64_t statistics[STATISTIC_COUNT];
    struct Allocation *allocations;
    jmp_buf failure;
    char *error;
    size_t error_size;
} Run;

enum { NO_LANE = -1 };

/* Ends the run with a message, which names the running instruction and wave, and the lane. */
__attribute__((format(printf, 3, 4))) _Noreturn void fail_in_lane(Run *, int lane,
                                                                  const char *format, ...);
#define fail(run, ...) fail_in_lane(run, NO_LANE, __VA_ARGS__)

/* Zeroed memory that lasts until the run ends. */
void *allocate(Run *, uint64_t bytes);

/* Fills what nobody has set with bits that no program can count on. */
void fill_with_junk(Run *, void *bytes, size_t size);

/* Asks the host for the processor that an ELF header's flags name. */
void choose_processor(Run *, uint32_t elf_flags, uint32_t wave_size);
/* Fails if the processor lacks it. */
uint64_t processor_parameter(Run *, const char *name);

static inline uint64_t round_up(uint64_t value, uint64_t unit) {
    return (value + unit - 1) / unit * unit;
}

static inline uint64_t low_bits(uint32_t count) {
    return count >= 64 ? UINT64_MAX : ((uint64_t)1 << count) - 1;
}

static inline uint64_t bit_field(uint64_t value, uint32_t first, uint32_t count) {
    return value >> first & low_bits(count);
}

static inline int64_t sign_extend(uint64_t value, uint32_t bits) {
    return (int64_t)(value << (64 - bits)) >> (64 - bits);
}

/* Each bit of the result depends on each bit of the value. */
static inline uint64_t scramble(uint64_t value) {
    value = (value ^ value >> 32) * 0x9e3779b97f4a7c15;
    value = (value ^ value >> 29) * 0x9e3779b97f4a7c15;
    return value ^ value >> 32;
}

#endif
