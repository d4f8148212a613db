/* Compiles with cgen, checks the code and runs it on the simulator, all in this process. */
#include "runs.h"

#include <cgen/assemble.h>
#include <cgen/run.h>

enum { STEP_LIMIT = 1000000, STACK_BYTES = 4096 };

static char *complaint_of(const CgenResult *result) {
    for (size_t i = 0; i < result->diagnostic_count; i++)
        if (result->diagnostics[i].is_error)
            return g_strdup(result->diagnostics[i].message);
    return NULL;
}

char *compile_with_cgen(CgenSession *session, const Program *program, const GString *text,
                        GBytes **code) {
    CgenOptions options = {.size = sizeof options,
                           .output = CGEN_OUTPUT_LOADABLE,
                           .level = CGEN_LEVEL_O0 + program->level,
                           .verify = true,
                           .processor = program->chip->processor,
                           .features = program->chip->features};
    CgenSource source = {program->kernel, text->str, text->len + 1};
    CgenResult *result = cgen_compile(session, &options, &source);
    char *complaint = complaint_of(result);
    *code = g_bytes_new(result->output, result->output_size);
    cgen_result_free(result);
    return complaint;
}

/* Barriers come with fences here, so a warning is a fault too. */
char *check_waits(CgenSession *session, GBytes *code) {
    CgenSource source = {"code", g_bytes_get_data(code, NULL), g_bytes_get_size(code)};
    CgenResult *result =
        cgen_assemble(session, &(CgenOptions){.size = sizeof(CgenOptions)}, &source, CGEN_CHECK);
    char *complaint = result->diagnostic_count ? g_strdup(result->diagnostics[0].message) : NULL;
    cgen_result_free(result);
    return complaint;
}

char *simulate(CgenSession *session, const Program *program, GBytes *code, Buffers *buffers) {
    Scalars scalars = program->scalars;
    const CgenArgument arguments[] = {
        {.kind = CGEN_ARGUMENT_BUFFER, .data = buffers->input, .size = INPUT_BYTES},
        {.kind = CGEN_ARGUMENT_BUFFER,
         .data = buffers->output,
         .size = (1 + program->lanes) * SLICE_BYTES},
        {.data = &scalars.first, .size = sizeof scalars.first},
        {.data = &scalars.second, .size = sizeof scalars.second},
        {.data = &scalars.wide, .size = sizeof scalars.wide},
        {.data = &scalars.narrow, .size = sizeof scalars.narrow}};
    CgenLaunch launch = {.size = sizeof launch,
                         .dimensions = 1,
                         .code_object = g_bytes_get_data(code, NULL),
                         .code_object_size = g_bytes_get_size(code),
                         .kernel = program->kernel,
                         .global_size = {program->lanes, 1, 1},
                         .local_size = {program->lanes, 1, 1},
                         .stack_bytes = STACK_BYTES,
                         .step_limit = STEP_LIMIT,
                         .arguments = arguments,
                         .argument_count = G_N_ELEMENTS(arguments),
                         .junk_seed = (uint32_t)program->seed};
    CgenResult *result = cgen_run(session, &launch);
    char *complaint = complaint_of(result);
    cgen_result_free(result);
    return complaint;
}
