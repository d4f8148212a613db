/* From the times of lone waves to the cycles that a full SIMD spends on them. */
#include <math.h>

#include "../launch/launch.h"
#include "cycles.h"

enum { SIMDS = 4, WAVES_AT_FIRST_SGPR_STEP = 10 };

static uint64_t least(uint64_t first, uint64_t second) {
    return first < second ? first : second;
}

void begin_estimate(Run *run) {
    Estimate *estimate = run->estimate = allocate(run, sizeof *estimate);
#define READ_FIGURE(name) estimate->name = processor_parameter(run, #name);
    FIGURES(READ_FIGURE)
    estimate->stalls_pipe =
        run->host->find(run->host, CGEN_NAME_OPERATION, "s_delay_alu") != CGEN_NOT_FOUND;
}

static uint64_t waves_for_registers(const Run *run) {
    const Estimate *figures = run->estimate;
    const Kernel *kernel = run->kernel;
    uint64_t vectors =
        kernel->vgpr_count + (run->processor.unified_accumulators ? kernel->agpr_count : 0);
    uint64_t words = round_up(vectors * kernel->wave_size, figures->vgpr_file_granule_words);
    uint64_t for_scalars = figures->sgpr_steps ? WAVES_AT_FIRST_SGPR_STEP : UINT64_MAX;
    for (uint64_t steps = figures->sgpr_steps; steps && kernel->sgpr_count > (uint8_t)steps;
         steps >>= 8)
        for_scalars--;
    return least(figures->most_waves, least(figures->vgpr_file_words / words, for_scalars));
}

/* Four SIMDs hold whole workgroups. */
static uint64_t waves_per_simd(const Run *run) {
    const Kernel *kernel = run->kernel;
    uint64_t group_waves = waves_for(kernel, kernel->local_size);
    uint64_t groups = SIMDS * waves_for_registers(run) / group_waves;
    if (kernel->lds_bytes)
        groups = least(groups, run->estimate->shared_lds_bytes / kernel->lds_bytes);
    return round_up((groups ? groups : 1) * group_waves, SIMDS) / SIMDS;
}

/* Mean value analysis of a closed queue: each of so many waves needs the busiest unit for `busy`
 * cycles, and then nothing that they share for `away`. Returns the cycles from one wave's end to
 * the next's. */
static double cycles_when_shared(double busy, double away, uint64_t waves) {
    double queued = 0;
    double cycles = 0;
    for (uint64_t count = 1; count <= waves; count++) {
        double at_unit = busy * (1 + queued);
        cycles = (at_unit + away) / (double)count;
        queued = at_unit / cycles;
    }
    return cycles;
}

void report_estimate(const Run *run) {
    static const char *const causes[CAUSE_COUNT] = {
        [CAUSE_ISSUE] = "time-issuing",
        [CAUSE_BUSY_UNIT] = "time-awaiting-unit",
        [CAUSE_OPERAND] = "time-awaiting-operand",
        [CAUSE_NOP] = "time-in-nops",
        [CAUSE_BRANCH] = "time-in-branches",
        [CAUSE_SCALAR_MEMORY] = "time-awaiting-scalar-memory",
        [CAUSE_LDS] = "time-awaiting-lds",
        [CAUSE_VECTOR_MEMORY] = "time-awaiting-vector-memory",
        [CAUSE_BARRIER] = "time-at-barriers",
    };
    static const char *const units[UNIT_COUNT] = {
        [UNIT_SCALAR] = "busy-scalar",
        [UNIT_VECTOR] = "busy-vector",
        [UNIT_TRANSCENDENTAL] = "busy-transcendental",
        [UNIT_MATRIX] = "busy-matrix",
        [UNIT_LDS] = "busy-lds",
        [UNIT_VECTOR_MEMORY] = "busy-vector-memory",
    };
    const CgenLaunch *launch = run->launch;
    const Estimate *estimate = run->estimate;
    double time = 0;
    double busiest = 0;
    for (Cause cause = 0; cause < CAUSE_COUNT; cause++) {
        launch->report(launch->user, causes[cause], estimate->spent[cause]);
        time += (double)estimate->spent[cause];
    }
    for (Unit unit = 0; unit < UNIT_COUNT; unit++) {
        launch->report(launch->user, units[unit], estimate->busy[unit]);
        busiest = fmax(busiest, (double)estimate->busy[unit]);
    }
    uint64_t waves = waves_per_simd(run);
    launch->report(launch->user, "waves-per-simd", waves);
    launch->report(launch->user, "estimated-cycles",
                   (uint64_t)round(cycles_when_shared(busiest, fmax(time - busiest, 0), waves)));
}
