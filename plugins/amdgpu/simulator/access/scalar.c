/* Scalar loads (RDNA4 ISA 8.1). Each part of an address loses the bits below the data's size, up to
 * a word. */
#include "access.h"
#include "memory.h"

static uint64_t aligned(const Access *access, uint64_t value) {
    return value & ~(uint64_t)(access->bytes < 4 ? access->bytes - 1 : 3);
}

static uint64_t offset_of(Wave *wave, const Access *access) {
    int64_t immediate = (int64_t)access->offset * wave->run->processor.scalar_offset_unit;
    int64_t offset = (int64_t)(aligned(access, (uint64_t)immediate) +
                               aligned(access, (uint32_t)read_scalar(wave, &access->base) *
                                                   offset_scale(access)));
    if (offset < 0 && is_register(&access->base))
        fail(wave->run, "the offsets of a scalar load add up to less than zero");
    return (uint64_t)offset;
}

/* Words at or past `limit` read as zero. */
static void load(Wave *wave, const Access *access, uint64_t base, uint64_t limit) {
    uint32_t words[16] = {0};
    uint64_t offset = offset_of(wave, access);
    uint32_t size = access->bytes;
    if (limit != UINT64_MAX && offset + size > limit)
        size = offset < limit ? (uint32_t)aligned(access, limit - offset) : 0;
    if (size)
        read_memory(wave->run, NO_LANE, aligned(access, base) + offset, words, size);
    if (access->type && access->type->kind == TYPE_SIGNED)
        words[0] = (uint32_t)sign_extend(words[0], access->type->bits);
    if (is_register(&access->result))
        memcpy(&wave->scalars[access->result.id], words, round_up(access->bytes, 4));
    check_write_order(wave, access->loaded, WRITES_ANY_TIME);
    issue(wave, STREAM_SCALAR, access->loaded, WRITES_ANY_TIME);
}

static void load_from_address(Wave *wave, const Instruction *instruction) {
    const Access *access = instruction->plan;
    load(wave, access, read_scalar(wave, &access->address), UINT64_MAX);
}

static void load_from_buffer(Wave *wave, const Instruction *instruction) {
    const Access *access = instruction->plan;
    Extent extent = buffer_extent(wave, access->address.id);
    load(wave, access, extent.base, (extent.stride ? extent.stride : 1) * extent.records);
}

static void prepare(Run *run, Instruction *instruction) {
    plan_access(run, instruction, "rab");
}

#define SIZES "{i8,u8,i16,u16,b32,b64,b96,b128,b256,b512}"

const Operation scalar_memory_operations[] = {
    {.names = "s_load_" SIZES, .prepare = prepare, .execute = load_from_address},
    {.names = "s_buffer_load_" SIZES, .prepare = prepare, .execute = load_from_buffer},
    {0},
};
