/* Flat, global and scratch instructions (RDNA4 ISA 11.2). */
#include <inttypes.h>

#include "access.h"
#include "memory.h"

static uint64_t scratch_base(const Wave *wave) {
    if (wave->run->processor.scratch_base == SCRATCH_BASE_OFFSET)
        return SCRATCH_ADDRESS + 256ULL * wave->scalars[REGISTER_FLAT_SCRATCH + 1];
    return read_scalar_pair(wave, REGISTER_FLAT_SCRATCH);
}

/* The lanes' words are interleaved. */
static void scratch_port(Wave *wave, const Access *access, int lane, uint64_t offset,
                         uint8_t *bytes, Direction direction) {
    if (scratch_base(wave) != SCRATCH_ADDRESS + wave->scratch_offset)
        fail_in_lane(wave->run, lane, "FLAT_SCRATCH does not point to the wave's scratch");
    if (offset > INT32_MAX)
        fail_in_lane(wave->run, lane, "the scratch offset 0x%" PRIx64 " is out of range", offset);
    for (uint32_t done = 0, size = 0; done < access->bytes; done += size) {
        uint64_t at = offset + done;
        size = 4 - at % 4 < access->bytes - done ? 4 - at % 4 : access->bytes - done;
        move_global(wave, lane,
                    scratch_base(wave) + (at / 4 * wave->size + (uint64_t)lane) * 4 + at % 4,
                    bytes + done, size, direction);
    }
}

/* CDNA5 ISA 10.2: the flat address has the lane above the offset, and memory has it below. */
static void shared_scratch_port(Wave *wave, const Access *access, int lane, uint64_t address,
                                uint8_t *bytes, Direction direction) {
    for (uint32_t done = 0; done < access->bytes; done++) {
        uint64_t at = address + done;
        move_global(wave, lane,
                    (bit_field(at, 2, 50) * wave->size + bit_field(at, 52, 5)) * 4 + at % 4,
                    bytes + done, 1, direction);
    }
}

/* A lane's address before the constant offset: its own, or a scalar base and its own offset. */
static uint64_t lane_address(Wave *wave, const Access *access, uint64_t lane) {
    uint64_t own =
        is_register(&access->address) ? read_lane(wave, &access->address, lane) : 4 * lane;
    if (!is_register(&access->base) || is_vector_register(&access->base))
        return own;
    if (wave->run->processor.signed_vector_offsets)
        own = (uint64_t)sign_extend(own, 32);
    return read_scalar(wave, &access->base) + own * offset_scale(access);
}

static uint64_t scratch_part(Wave *wave, const CgenOperand *operand, uint64_t lane) {
    uint64_t part = (uint32_t)read_lane(wave, operand, lane);
    return wave->run->processor.signed_scratch_offsets ? (uint64_t)sign_extend(part, 32) : part;
}

static void access_scratch(Wave *wave, const Instruction *instruction) {
    const Access *access = instruction->plan;
    issue_vector_access(wave, access->loaded, false);
    FOR_EACH_LANE(lane, active_lanes(wave))
        access_lane(wave, access, (int)lane, scratch_port,
                    scratch_part(wave, &access->address, lane) * offset_scale(access) +
                        scratch_part(wave, &access->base, lane) + (uint64_t)access->offset);
}

static void access_global(Wave *wave, const Instruction *instruction) {
    const Access *access = instruction->plan;
    issue_vector_access(wave, access->loaded, false);
    FOR_EACH_LANE(lane, active_lanes(wave))
        access_lane(wave, access, (int)lane, global_port,
                    lane_address(wave, access, lane) + (uint64_t)access->offset);
}

/* The address picks the memory before the offset is added, except where scratch is shared. */
static void access_flat(Wave *wave, const Instruction *instruction) {
    const Access *access = instruction->plan;
    bool shares_scratch = wave->run->processor.shares_scratch;
    uint64_t offset = (uint64_t)access->offset;
    bool reaches_memory = false;
    bool reaches_lds = false;
    FOR_EACH_LANE(lane, active_lanes(wave)) {
        uint64_t address = lane_address(wave, access, lane);
        if (shares_scratch)
            address += offset;
        uint64_t aperture = address >> 32;
        if (!shares_scratch)
            address += offset;
        reaches_lds |= aperture == SHARED_APERTURE;
        reaches_memory |= aperture != SHARED_APERTURE;
        if (shares_scratch && address >> SCRATCH_TAG_SHIFT == SCRATCH_TAG)
            access_lane(wave, access, (int)lane, shared_scratch_port, address);
        else if (aperture == SHARED_APERTURE || (aperture == PRIVATE_APERTURE && !shares_scratch))
            access_lane(wave, access, (int)lane,
                        aperture == SHARED_APERTURE ? lds_port : scratch_port, (uint32_t)address);
        else
            access_lane(wave, access, (int)lane, global_port, address);
    }
    issue_flat_access(wave, access->loaded, reaches_memory, reaches_lds);
}

/* The lane whose load has the element that one of 32 lanes receives as its `item`. */
static uint32_t transposed_lane(uint32_t element_bytes, uint32_t lane, uint32_t item) {
    if (element_bytes == 2)
        return lane / 8 * 8 + item;
    return lane / 16 * 16 + item / 4 * 8 + lane / 8 % 2 * 4 + item % 4;
}

/* RDNA4 ISA 11.6.2: the first 32 lanes each load a row of an 8 by 8 square, and receive a column.
 * In 64 lanes, the second half of a column goes 32 lanes further on. */
static void load_transposed(Wave *wave, const Instruction *instruction) {
    enum { SIDE = 8, LOADING_LANES = 32 };
    const Access *access = instruction->plan;
    issue_vector_access(wave, access->loaded, false);
    if (!active_lanes(wave))
        return;
    if (active_lanes(wave) != low_bits(wave->size))
        fail(wave->run, "a transposing load needs all lanes");
    uint8_t rows[LOADING_LANES][2 * SIDE];
    for (int lane = 0; lane < LOADING_LANES; lane++)
        global_port(wave, access, lane,
                    lane_address(wave, access, (uint64_t)lane) + (uint64_t)access->offset,
                    rows[lane], READ);
    size_t size = access->bytes / SIDE;
    uint32_t count = SIDE * LOADING_LANES / wave->size;
    for (uint32_t lane = 0; lane < wave->size; lane++) {
        uint8_t column[2 * SIDE];
        for (uint32_t i = 0; i < count; i++) {
            uint32_t from = transposed_lane((uint32_t)size, lane % LOADING_LANES,
                                            lane / LOADING_LANES * count + i);
            memcpy(&column[i * size], &rows[from][lane % SIDE * size], size);
        }
        move_registers(wave, access->result.id, (int)lane, column, (uint32_t)size * count, WRITE);
    }
}

static void prepare(Run *run, Instruction *instruction) {
    plan_access(run, instruction, strstr(instruction->name, "addtid") ? "rdb" : "radb");
}

#define ACCESS(pattern, function) \
    { .names = (pattern), .prepare = prepare, .execute = (function) }

const Operation flat_operations[] = {
    ACCESS(TRANSFER_NAMES("global") " " ATOMIC_NAMES("global"), access_global),
    ACCESS("global_{load,store}_addtid_b32 " TO_LDS_NAMES("global"), access_global),
    ACCESS("global_load_tr_b{64,128}", load_transposed),
    ACCESS(TRANSFER_NAMES("flat") " " ATOMIC_NAMES("flat"), access_flat),
    ACCESS(TRANSFER_NAMES("scratch") " " TO_LDS_NAMES("scratch"), access_scratch),
    {0},
};
