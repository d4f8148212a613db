/* Global wave sync: counters that serve as barriers or semaphores (CDNA3 ISA 12.12, RDNA3 ISA
 * 13.4.4). They last for the launch, but only the waves of one workgroup run together, so only
 * those can wait for each other. */
#include "wave.h"

enum { RESOURCE_COUNT = 64 };

typedef struct SyncResource {
    uint32_t counter;
    bool is_initialised;
} SyncResource;

static SyncResource *named_resource(Wave *wave, const Instruction *instruction) {
    Run *run = wave->run;
    if (!run->sync_resources)
        run->sync_resources = allocate(run, RESOURCE_COUNT * sizeof(SyncResource));
    uint32_t base = wave->scalars[REGISTER_M0] >> 16;
    issue(wave, STREAM_SCALAR, (Halves){0}, WRITES_ANY_TIME); /* counted, and in no order */
    return &run->sync_resources[(base + (uint32_t)instruction->attributes[ATTRIBUTE_OFFSET]) %
                                RESOURCE_COUNT];
}

static SyncResource *initialised_resource(Wave *wave, const Instruction *instruction) {
    SyncResource *resource = named_resource(wave, instruction);
    if (!resource->is_initialised)
        fail(wave->run, "no ds_gws_init has set this barrier or semaphore");
    return resource;
}

/* From the first active lane, or else lane 0. */
static uint32_t given_count(Wave *wave, const Instruction *instruction) {
    uint64_t lanes = active_lanes(wave);
    return (uint32_t)read_lane(wave, &instruction->operands[0],
                               lanes ? (uint64_t)__builtin_ctzll(lanes) : 0);
}

static void enqueue(Wave *wave, const SyncResource *resource) {
    wave->state = WAVE_QUEUED;
    wave->queue = resource;
}

/* Lets at most `count` waves go on, and returns how much of the count is left. */
static uint32_t release(Workgroup *group, const SyncResource *resource, uint32_t count) {
    for (Wave *wave = group->waves; count && wave < group->waves + group->wave_count; wave++) {
        if (wave->state == WAVE_QUEUED && wave->queue == resource) {
            wave->state = WAVE_RESTING;
            count--;
        }
    }
    return count;
}

static void initialise(Wave *wave, const Instruction *instruction) {
    *named_resource(wave, instruction) = (SyncResource){given_count(wave, instruction), true};
}

/* The counter is the waves still to come, less one. The last brings the next barrier's count. */
static void arrive(Wave *wave, const Instruction *instruction) {
    SyncResource *resource = initialised_resource(wave, instruction);
    if (resource->counter) {
        resource->counter--;
        enqueue(wave, resource);
    } else {
        resource->counter = given_count(wave, instruction);
        release(wave->group, resource, UINT32_MAX);
    }
}

static void acquire(Wave *wave, const Instruction *instruction) {
    SyncResource *resource = initialised_resource(wave, instruction);
    if (resource->counter)
        resource->counter--;
    else
        enqueue(wave, resource);
}

static void release_some(Wave *wave, const Instruction *instruction) {
    SyncResource *resource = initialised_resource(wave, instruction);
    uint32_t count = instruction->operand_count ? given_count(wave, instruction) : 1;
    resource->counter += release(wave->group, resource, count);
}

static void release_all(Wave *wave, const Instruction *instruction) {
    release(wave->group, initialised_resource(wave, instruction), UINT32_MAX);
}

const Operation wave_sync_operations[] = {
    {.names = "ds_gws_init", .execute = initialise},
    {.names = "ds_gws_barrier", .execute = arrive},
    {.names = "ds_gws_sema_p", .execute = acquire},
    {.names = "ds_gws_sema_{v,br}", .execute = release_some},
    {.names = "ds_gws_sema_release_all", .execute = release_all},
    {0},
};
