/* Runs the grid: one workgroup after another, and within it one wave at a time.
 *
 * A wave runs until it ends, meets a barrier, sleeps or has had a long turn. So one wave gets far
 * ahead of the others, which is what shows a missing barrier. */
#include <string.h>

#include "../access/memory.h"
#include "../wave/wave.h"
#include "launch.h"

enum { LDS_GRANULE = 512, SCRATCH_GAP = 1 << 20 };

uint32_t waves_for(const Kernel *kernel, const uint32_t size[3]) {
    return (size[0] * size[1] * size[2] + kernel->wave_size - 1) / kernel->wave_size;
}

/* Each wave's scratch is a region of its own, so that overflowing it is a fault. */
static Workgroup *create_workgroup(Run *run) {
    const Kernel *kernel = run->kernel;
    uint32_t wave_count = waves_for(kernel, kernel->local_size);
    uint32_t scratch_bytes = kernel->scratch_bytes * kernel->wave_size;
    Workgroup *group = allocate(run, sizeof *group);
    group->lds_bytes = (uint32_t)round_up(kernel->lds_bytes, LDS_GRANULE);
    group->lds = allocate(run, group->lds_bytes);
    group->waves = allocate(run, wave_count * sizeof(Wave));
    for (uint32_t i = 0; i < wave_count; i++) {
        Wave *wave = &group->waves[i];
        wave->run = run;
        wave->group = group;
        wave->index = i;
        wave->size = kernel->wave_size;
        wave->scratch = allocate(run, scratch_bytes);
        wave->scratch_offset =
            (i + 1) * (uint32_t)round_up(scratch_bytes + SCRATCH_GAP, SCRATCH_GAP);
        map_region(run, "a wave's scratch", SCRATCH_ADDRESS + wave->scratch_offset, wave->scratch,
                   scratch_bytes, WRITABLE);
    }
    return group;
}

static void start_workgroup(Run *run, Workgroup *group) {
    const Kernel *kernel = run->kernel;
    for (int axis = 0; axis < 3; axis++) {
        uint32_t left = kernel->global_size[axis] - group->id[axis] * kernel->local_size[axis];
        group->size[axis] = left < kernel->local_size[axis] ? left : kernel->local_size[axis];
    }
    group->wave_count = waves_for(kernel, group->size);
    memset(group->last_arrivals, 0, sizeof group->last_arrivals);
    /* Two compilers' code finds the same in LDS, whatever junk either has taken so far. */
    run->junk =
        scramble(scramble(run->launch->junk_seed + 1ULL) + run->statistics[STATISTIC_WAVES]);
    fill_with_junk(run, group->lds, group->lds_bytes);
    for (Wave *wave = group->waves; wave < group->waves + group->wave_count; wave++) {
        fill_with_junk(run, wave->scratch, (size_t)kernel->scratch_bytes * wave->size);
        start_wave(wave);
    }
}

/* Waves that have ended no longer count at a barrier. */
static bool can_run(Wave *wave) {
    if (wave->state != WAVE_AT_BARRIER)
        return wave->state != WAVE_ENDED && wave->state != WAVE_QUEUED;
    const Workgroup *group = wave->group;
    for (const Wave *other = group->waves; other < group->waves + group->wave_count; other++)
        if (other->state != WAVE_ENDED && other->barriers_signalled <= wave->barriers_passed)
            return false;
    time_barrier_pass(wave);
    wave->barriers_passed++;
    return true;
}

static void run_workgroup(Run *run, Workgroup *group) {
    bool is_reversed = run->launch->junk_seed % 2;
    for (bool has_run = true; has_run;) {
        has_run = false;
        for (uint32_t i = 0; i < group->wave_count; i++) {
            Wave *wave = &group->waves[is_reversed ? group->wave_count - 1 - i : i];
            if (can_run(wave)) {
                run_wave(wave);
                has_run = true;
            }
        }
    }
    for (run->wave = group->waves; run->wave < group->waves + group->wave_count; run->wave++)
        if (run->wave->state == WAVE_QUEUED)
            fail(run,
                 "deadlock at a global barrier or semaphore; workgroups run one after another");
    for (run->wave = group->waves; run->wave < group->waves + group->wave_count; run->wave++)
        if (run->wave->state != WAVE_ENDED)
            fail(run, "deadlock at a barrier that not every wave has signalled");
    run->wave = NULL;
}

static bool advance(const Kernel *kernel, uint32_t id[3]) {
    for (int axis = 0; axis < 3; axis++) {
        if ((uint64_t)++id[axis] * kernel->local_size[axis] < kernel->global_size[axis])
            return true;
        id[axis] = 0;
    }
    return false;
}

static void run_grid(Run *run, Workgroup *group) {
    do {
        start_workgroup(run, group);
        run_workgroup(run, group);
    } while (advance(run->kernel, group->id));
}

static void find_races(Run *run, Workgroup *group) {
    const Kernel *kernel = run->kernel;
    if (!run->memory->synthetic ||
        memcmp(kernel->local_size, kernel->global_size, sizeof kernel->local_size) != 0)
        fail(run, "races are found only in a synthetic run of one workgroup");
    begin_finding_races(run);
    run_grid(run, group);
    begin_showing_races(run);
}

void launch_kernel(Run *run) {
    create_memory(run);
    load_code_object(run);
    open_kernel(run);
    pass_arguments(run);
    create_decoder(run);
    if (run->launch->report)
        begin_estimate(run);
    Workgroup *group = create_workgroup(run);
    if (run->launch->races)
        find_races(run, group);
    run_grid(run, group);
    if (run->memory->synthetic && run->launch->written)
        report_synthetic_writes(run->memory->synthetic);
}
