#include "pipeline.h"

#include "00-support/text.h"
#include "03-ir/check.h"
#include "03-ir/print.h"
#include "04-read/read.h"
#include "05-simplify/simplify.h"
#include "06-legalise/legalise.h"
#include "07-uniformity/uniformity.h"
#include "08-banks/banks.h"
#include "09-machine/inspect.h"
#include "10-select/select.h"
#include "11-reconverge/reconverge.h"
#include "12-schedule/schedule.h"
#include "13-allocate/allocate.h"
#include "13-allocate/frame.h"
#include "14-waits/passes.h"
#include "16-emit/emit.h"
#include "17-assembler/assemble.h"
#include "18-report/report.h"
#include "threads.h"

#include <glib.h>
#include <time.h>

typedef struct Pass {
    const char *name;
    void (*run)(Compilation *);
} Pass;

/* The first few are for the module. Of the others, only the last may touch the object. */
static const Pass passes[] = {
    {"read", read_module},
    {"simplify-module", simplify_module},
    {"begin-output", begin_output},
    {"module-assembly", assemble_module_text},
    /* For each function. */
    {"simplify", simplify_function},
    {"legalise", legalise_function},
    {"optimise", optimise_function},
    {"uniformity", analyse_uniformity},
    {"banks", choose_banks},
    {"merge", merge_accesses},
    {"select", select_instructions},
    {"reconverge", reconverge},
    {"coalesce", coalesce},
    {"schedule", schedule},
    {"spill", spill},
    {"assign", assign_registers},
    {"expand", expand},
    {"frame", build_frame},
    {"lay-out", lay_out_blocks},
    {"schedule-again", schedule_again},
    {"waits", insert_waits},
    {"hazards", avoid_hazards},
    {"hints", add_hints},
    {"emit", emit_function},
};

enum { MODULE_PASS_COUNT = 4, LAST_PASS = COUNT_OF(passes) - 1 };

static Writer log_writer(Compilation *compilation) {
    return (Writer){&compilation->module_arena, &compilation->messages.log};
}

static void print_state(Compilation *compilation, const Pass *pass) {
    Writer log = log_writer(compilation);
    write_format(log, "; after %s\n", pass->name);
    if (compilation->machine)
        print_machine_function(log, compilation->machine);
    else if (compilation->function)
        print_function(log, compilation->function);
    else
        print_module(log, compilation);
}

static void verify_state(const Compilation *compilation) {
    if (compilation->machine && compilation->machine->stage != STAGE_SELECTED)
        verify_machine_function(compilation->machine);
    else if (!compilation->machine && compilation->function)
        verify_function(compilation->function);
}

static uint32_t find_pass(Compilation *compilation, const char *name) {
    Text names = {0};
    for (uint32_t index = 0; index < COUNT_OF(passes); index++) {
        const Pass *pass = &passes[index];
        if (g_str_equal(name, pass->name))
            return index;
        write_format((Writer){&compilation->scratch, &names}, "%s%s", index ? ", " : "",
                     pass->name);
    }
    fail(compilation, 0, "unknown pass '%s'; the passes are %.*s", name, (int)names.count,
         names.items);
}

/* The thread's own CPU time, which other work on the machine does not add to. */
static int64_t nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

static void run_pass(Compilation *compilation, uint32_t index) {
    const Options *options = &compilation->options;
    if (index >= compilation->pass_count)
        return;
    const Pass *pass = &passes[index];
    int64_t start = options->time_passes ? nanoseconds() : 0;
    pass->run(compilation);
    if (options->report)
        observe_pass(compilation, pass->name);
    arena_give_back(&compilation->scratch);
    if (options->time_passes)
        compilation->pass_times[index] += nanoseconds() - start;
    const char *wanted = options->print_after;
    if (wanted && (g_str_equal(wanted, "all") || g_str_equal(wanted, pass->name)))
        print_state(compilation, pass);
    if (options->verify)
        verify_state(compilation);
}

Text compile_module(Compilation *compilation) {
    static const Route route = {run_pass, MODULE_PASS_COUNT, LAST_PASS};
    const Options *options = &compilation->options;
    if (options->print_after && !g_str_equal(options->print_after, "all"))
        find_pass(compilation, options->print_after);
    compilation->pass_count =
        options->stop_after ? find_pass(compilation, options->stop_after) + 1 : COUNT_OF(passes);
    compilation->pass_times =
        NEW_ARRAY(&compilation->module_arena, _Atomic int64_t, COUNT_OF(passes));
    for (uint32_t pass = 0; pass < MODULE_PASS_COUNT; pass++)
        run_pass(compilation, pass);
    if (compilation->pass_count > MODULE_PASS_COUNT)
        compile_convoys(compilation, form_convoys(compilation, &route));
    for (size_t index = 0; options->time_passes && index < COUNT_OF(passes); index++)
        write_format(log_writer(compilation), "%10.3f ms  %s\n",
                     (double)compilation->pass_times[index] / 1e6, passes[index].name);
    return options->stop_after ? (Text){0} : finish_output(compilation);
}
