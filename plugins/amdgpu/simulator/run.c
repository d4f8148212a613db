/* The simulator's entry point, and what lasts as long as a run: its memory and its one error. */
#include "run.h"

#include <fenv.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "launch/launch.h"
#include "wave/wave.h"

typedef struct Allocation {
    struct Allocation *next;
    max_align_t bytes[];
} Allocation;

void *allocate(Run *run, uint64_t bytes) {
    Allocation *allocation = calloc(1, sizeof *allocation + bytes);
    if (!allocation)
        fail(run, "out of memory for %llu bytes", (unsigned long long)bytes);
    allocation->next = run->allocations;
    run->allocations = allocation;
    return allocation->bytes;
}

void fill_with_junk(Run *run, void *bytes, size_t size) {
    uint8_t *next = bytes;
    for (; size >= sizeof run->junk; size -= sizeof run->junk, next += sizeof run->junk) {
        run->junk = run->junk * 0x9e3779b97f4a7c15 + 1;
        uint64_t bits = run->junk ^ run->junk >> 32;
        memcpy(next, &bits, sizeof bits);
    }
    memcpy(next, &run->junk, size);
}

void fail_in_lane(Run *run, int lane, const char *format, ...) {
    char cause[512];
    char place[512] = "";
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    if (run->wave)
        describe_place(run->wave, lane, place, sizeof place);
    snprintf(run->error, run->error_size, "%s%s%s", cause, *place ? ": " : "", place);
    longjmp(run->failure, 1);
}

static void report_statistics(const Run *run) {
    static const char *const names[STATISTIC_COUNT] = {
        [STATISTIC_WAVES] = "waves",
        [STATISTIC_INSTRUCTIONS] = "instructions",
        [STATISTIC_SCALAR_ALU] = "scalar-alu",
        [STATISTIC_VECTOR_ALU] = "vector-alu",
        [STATISTIC_SCALAR_MEMORY] = "scalar-memory",
        [STATISTIC_VECTOR_MEMORY] = "vector-memory",
        [STATISTIC_LDS] = "lds",
        [STATISTIC_CONTROL] = "control",
        [STATISTIC_LDS_OUT_OF_RANGE] = "lds-out-of-range",
        [STATISTIC_LDS_REACH] = "lds-reach",
    };
    for (size_t i = 0; i < STATISTIC_COUNT; i++)
        run->launch->report(run->launch->user, names[i], run->statistics[i]);
    report_estimate(run);
}

static bool try_launch(Run *run) {
    if (setjmp(run->failure))
        return false;
    launch_kernel(run);
    if (run->launch->report)
        report_statistics(run);
    return true;
}

static bool run_kernel(CgenSimulatorHost *host, const CgenLaunch *launch, char *error,
                       size_t error_size) {
    Run run = {.host = host, .launch = launch, .junk = scramble(launch->junk_seed + 1ULL)};
    run.error = error;
    run.error_size = error_size;
    fenv_t environment;
    fegetenv(&environment);
    fesetenv(FE_DFL_ENV);
    bool succeeded = try_launch(&run);
    fesetenv(&environment);
    while (run.allocations) {
        Allocation *next = run.allocations->next;
        free(run.allocations);
        run.allocations = next;
    }
    return succeeded;
}

static const void *ability(const char *name) {
    static const CgenSimulator simulator = {sizeof simulator, is_code_object, run_kernel,
                                            has_semantics};
    return strcmp(name, CGEN_ABILITY_SIMULATOR) == 0 ? &simulator : NULL;
}

const CgenPlugin *cgen_plugin_entry(uint32_t host_version) {
    static const CgenPlugin plugin = {.size = sizeof plugin,
                                      .abi_version = CGEN_ABI_VERSION,
                                      .name = "amdgpu-simulator",
                                      .ability = ability};
    return host_version >= CGEN_ABI_VERSION ? &plugin : NULL;
}
