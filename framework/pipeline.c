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

#include <glib.h>

typedef struct Pass {
    const char *name;
    void (*run)(Compilation *);
} Pass;

static const Pass module_passes[] = {
    {"read", read_module},
    {"simplify-module", simplify_module},
    {"begin-output", begin_output},
    {"module-assembly", assemble_module_text},
};

static const Pass function_passes[] = {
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

static Writer log_writer(Compilation *compilation) {
    return (Writer){&compilation->module_arena, &compilation->log};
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

static void check_pass_name(Compilation *compilation, const char *name) {
    Text names = {0};
    for (size_t index = 0; index < COUNT_OF(module_passes) + COUNT_OF(function_passes); index++) {
        const Pass *pass = index < COUNT_OF(module_passes)
                               ? &module_passes[index]
                               : &function_passes[index - COUNT_OF(module_passes)];
        if (g_str_equal(name, pass->name))
            return;
        write_format((Writer){&compilation->scratch, &names}, "%s%s", index ? ", " : "",
                     pass->name);
    }
    fail(compilation, 0, "unknown pass '%s'; the passes are %.*s", name, (int)names.count,
         names.items);
}

/* Adds the microseconds that each pass takes to `times`. Returns false if it was told to stop. */
static bool run_passes(Compilation *compilation, const Pass *passes, size_t count, int64_t *times) {
    const Options *options = &compilation->options;
    for (size_t index = 0; index < count; index++) {
        const Pass *pass = &passes[index];

        int64_t start = options->time_passes ? g_get_monotonic_time() : 0;
        pass->run(compilation);
        arena_release(&compilation->scratch, (ArenaMark){0});
        if (options->time_passes)
            times[index] += g_get_monotonic_time() - start;
        const char *wanted = options->print_after;
        if (wanted && (g_str_equal(wanted, "all") || g_str_equal(wanted, pass->name)))
            print_state(compilation, pass);
        if (options->verify)
            verify_state(compilation);
        if (options->stop_after && g_str_equal(options->stop_after, pass->name))
            return false;
    }
    return true;
}

static void compile_function(Compilation *compilation, CgenSymbol symbol, int64_t *times) {
    compilation->function = symbol_at(compilation->module, symbol)->body;
    compilation->function->arena = &compilation->function_arena;
    run_passes(compilation, function_passes, COUNT_OF(function_passes), times);
    compilation->function = NULL;
    compilation->machine = NULL;
    symbol_at(compilation->module, symbol)->body = NULL;
    arena_release(&compilation->function_arena, (ArenaMark){0});
}

static void log_times(Writer log, const Pass *passes, size_t count, const int64_t *times) {
    for (size_t index = 0; index < count; index++)
        write_format(log, "%10.3f ms  %s\n", (double)times[index] / 1000, passes[index].name);
}

Text compile_module(Compilation *compilation) {
    int64_t module_times[COUNT_OF(module_passes)] = {0};
    int64_t function_times[COUNT_OF(function_passes)] = {0};
    const Options *options = &compilation->options;
    if (options->print_after && !g_str_equal(options->print_after, "all"))
        check_pass_name(compilation, options->print_after);
    if (options->stop_after)
        check_pass_name(compilation, options->stop_after);
    Ids order = {0};
    if (run_passes(compilation, module_passes, COUNT_OF(module_passes), module_times))
        order = functions_callees_first(compilation);
    for (uint32_t index = 0; index < order.count; index++)
        compile_function(compilation, order.items[index], function_times);
    if (compilation->options.time_passes) {
        log_times(log_writer(compilation), module_passes, COUNT_OF(module_passes), module_times);
        log_times(log_writer(compilation), function_passes, COUNT_OF(function_passes),
                  function_times);
    }
    return options->stop_after ? (Text){0} : finish_output(compilation);
}
