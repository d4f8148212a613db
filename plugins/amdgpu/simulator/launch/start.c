/* A wave's first state, from the descriptor alone ("Initial Kernel Execution State"). */
#include <string.h>

#include "../access/memory.h"
#include "../wave/wave.h"
#include "launch.h"

enum {
    ENABLE_SCRATCH = 1 << 0,
    ENABLE_GROUP_ID_X = 1 << 7,
    ENABLE_GROUP_ID_Y = 1 << 8,
    ENABLE_GROUP_ID_Z = 1 << 9,
    ENABLE_GROUP_INFO = 1 << 10,
};

/* Words 1 and 3 of the scratch buffer's descriptor: dwords interleaved by lane. */
static uint64_t scratch_buffer_low(void) {
    return SCRATCH_ADDRESS | 1ULL << 63;
}

static uint64_t scratch_buffer_high(const Wave *wave) {
    uint64_t index_stride = wave->size == 64 ? 3 : 2;
    uint64_t add_lane = 1 << 23;
    uint64_t unchecked = wave->run->processor.formats != FORMATS_SPLIT ? 2 << 28 : 0;
    return UINT32_MAX | (index_stride << 21 | add_lane | unchecked) << 32;
}

static uint64_t flat_scratch_init(const Run *run) {
    bool is_offset = run->processor.scratch_base == SCRATCH_BASE_OFFSET;
    return is_offset ? (uint64_t)run->kernel->scratch_bytes << 32 : SCRATCH_ADDRESS;
}

/* Returns the first register after them. */
static uint32_t set_user_registers(Wave *wave) {
    Run *run = wave->run;
    const Kernel *kernel = run->kernel;
    const Descriptor *descriptor = &kernel->descriptor;
    /* In the order of the bits that enable them. */
    const struct {
        uint32_t words;
        uint64_t value[2];
    } inputs[] = {
        {4, {scratch_buffer_low(), scratch_buffer_high(wave)}},
        {2, {kernel->packet_address}},
        {2, {kernel->queue_address}},
        {2, {kernel->arguments_address}},
        {2, {0}}, /* the dispatch's id */
        {2, {flat_scratch_init(run)}},
        {1, {kernel->scratch_bytes}},
    };
    uint32_t next = 0;
    for (uint32_t i = 0; i < COUNT_OF(inputs); i++) {
        if (!(descriptor->properties >> i & 1))
            continue;
        memcpy(&wave->scalars[next], inputs[i].value, inputs[i].words * sizeof(uint32_t));
        next += inputs[i].words;
    }
    uint32_t count = (uint32_t)bit_field(descriptor->resources2, 1, 5);
    uint32_t preloaded = (uint32_t)bit_field(descriptor->preload, 0, 7);
    if (next + preloaded > count)
        fail(run, "the descriptor enables %u user SGPRs, but counts %u", next + preloaded, count);
    if (preloaded)
        read_memory(run, NO_LANE,
                    kernel->arguments_address + 4 * bit_field(descriptor->preload, 7, 9),
                    &wave->scalars[next], 4 * preloaded);
    return count;
}

static void set_system_registers(Wave *wave, uint32_t next) {
    const Processor *processor = &wave->run->processor;
    const Workgroup *group = wave->group;
    uint32_t enabled = wave->run->kernel->descriptor.resources2;
    if (processor->ids_in_ttmps) {
        uint32_t *ttmp = &wave->scalars[REGISTER_TTMP0];
        ttmp[9] = group->id[0];
        ttmp[8] = wave->index << 25;
        if (enabled & (ENABLE_GROUP_ID_Y | ENABLE_GROUP_ID_Z))
            ttmp[7] = group->id[1] | (enabled & ENABLE_GROUP_ID_Z ? group->id[2] << 16 : 0);
    } else {
        for (int axis = 0; axis < 3; axis++)
            if (enabled & ENABLE_GROUP_ID_X << axis)
                wave->scalars[next++] = group->id[axis];
    }
    if (enabled & ENABLE_GROUP_INFO)
        wave->scalars[next++] = (uint32_t)(wave->index == 0) << 31 | group->wave_count;
    if (processor->scratch_base == SCRATCH_BASE_ARCHITECTED)
        write_scalar_pair(wave, REGISTER_FLAT_SCRATCH,
                          enabled & ENABLE_SCRATCH ? SCRATCH_ADDRESS + wave->scratch_offset : 0);
    else if (enabled & ENABLE_SCRATCH)
        wave->scalars[next] = wave->scratch_offset;
    if (processor->shares_scratch)
        write_scalar_pair(wave, REGISTER_SCRATCH_BASE,
                          (uint64_t)SCRATCH_TAG << SCRATCH_TAG_SHIFT |
                              read_scalar_pair(wave, REGISTER_FLAT_SCRATCH) / wave->size);
}

/* Work-items fill the lanes in order, X fastest. Returns the lanes that have one. */
static uint64_t set_work_item_ids(Wave *wave) {
    const uint32_t *size = wave->group->size;
    uint32_t last_axis = (uint32_t)bit_field(wave->run->kernel->descriptor.resources2, 11, 2);
    uint64_t active = 0;
    for (uint32_t lane = 0; lane < wave->size; lane++) {
        uint32_t item = wave->index * wave->size + lane;
        uint32_t id[3] = {item % size[0], item / size[0] % size[1], item / size[0] / size[1]};
        if (id[2] >= size[2])
            break;
        active |= 1ULL << lane;
        vector_register(wave, REGISTER_V0)[lane] = id[0];
        for (uint32_t axis = 1; axis <= last_axis && axis < 3; axis++) {
            if (wave->run->processor.packed_ids)
                vector_register(wave, REGISTER_V0)[lane] |= id[axis] << 10 * axis;
            else
                vector_register(wave, REGISTER_V0 + axis)[lane] = id[axis];
        }
    }
    return active;
}

static uint32_t initial_mode(const Run *run) {
    uint32_t resources = run->kernel->descriptor.resources1;
    uint32_t mode = (uint32_t)bit_field(resources, 12, 8);
    mode |= resources >> 26 & 1 ? MODE_F16_SATURATES : 0;
    if (run->processor.has_ieee_mode)
        mode |= (resources >> 21 & 1 ? MODE_DX10_CLAMP : 0) | (resources >> 23 & 1 ? MODE_IEEE : 0);
    return mode;
}

static void fill_bank_with_junk(Wave *wave, uint32_t first, uint32_t count) {
    fill_with_junk(wave->run, vector_register(wave, first),
                   (count < BANK_SIZE ? count : BANK_SIZE) * sizeof wave->vectors[0]);
}

void start_wave(Wave *wave) {
    Run *run = wave->run;
    fill_with_junk(run, wave->scalars, sizeof wave->scalars);
    fill_bank_with_junk(wave, REGISTER_V0, run->kernel->vgpr_count);
    fill_bank_with_junk(wave, REGISTER_A0, run->kernel->agpr_count);
    set_system_registers(wave, set_user_registers(wave));
    write_scalar_pair(wave, REGISTER_EXEC, set_work_item_ids(wave));
    wave->scalars[REGISTER_SCC] &= 1;
    wave->mode = initial_mode(run);
    wave->next_address = run->kernel->entry;
    wave->state = WAVE_RUNNING;
    wave->barriers_signalled = wave->barriers_passed = 0;
    memset(&wave->waits, 0, sizeof wave->waits);
    memset(&wave->clock, 0, sizeof wave->clock);
    run->statistics[STATISTIC_WAVES]++;
}
