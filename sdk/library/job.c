/* A compilation's life: from the caller's options and source to a result. */
#include "session.h"

#include "00-support/pool.h"
#include "15-object/object.h"
#include "18-report/report.h"

#include <glib.h>

/* Holds copies, so that the compilation's memory can go. */
typedef struct Result {
    CgenResult public;
    Arena arena; /* has no limit, so that there is room to report that the limit was passed */
} Result;

/* For when the system has no memory even for a result. */
static const CgenResult no_memory = {
    .size = sizeof no_memory, .diagnostics = &lack_of_memory, .diagnostic_count = 1, .log = ""};

enum { LARGEST_SOURCE = 1 << 30 };

/* GLib's function for a whole text allocates, and aborts if it cannot. */
static Source utf16_source(Compilation *compilation, Source source, bool is_big_endian) {
    enum { HIGH = 0xd800, LOW = 0xdc00, HALF_BITS = 10 };
    const uint8_t *bytes = (const uint8_t *)source.text;
    char *text = arena_take(&compilation->module_arena, source.length / 2 * 3 + 1);
    size_t length = 0;
    gunichar high = 0;
    for (size_t at = 2; at < source.length; at += 2) { /* an odd end takes the terminator */
        gunichar unit = bytes[at + !is_big_endian] << 8 | bytes[at + is_big_endian];
        if ((high != 0) != (unit >> HALF_BITS == LOW >> HALF_BITS))
            fail(compilation, 0, "%s starts as UTF-16 but is not valid UTF-16", source.name);
        gunichar code = high ? 0x10000 + ((high - HIGH) << HALF_BITS) + (unit - LOW) : unit;
        high = unit >> HALF_BITS == HIGH >> HALF_BITS ? unit : 0;
        length += high ? 0 : (size_t)g_unichar_to_utf8(code, text + length);
    }
    text[length] = '\0';
    return (Source){.name = source.name, .text = text, .length = length};
}

/* A terminated source in UTF-8, without a byte-order mark. */
static Source take_source(Compilation *compilation, const CgenSource *given) {
    Source source = {
        .name = given->name ? given->name : "<input>", .text = given->bytes, .length = given->size};
    if (source.length > LARGEST_SOURCE)
        fail(compilation, 0, "%s is larger than the limit of 1 GiB", source.name);
    if (source.length && !source.text[source.length - 1])
        source.length--;
    else
        source.text =
            arena_text(&compilation->module_arena, source.length ? source.text : "", source.length);
    if (!strncmp(source.text, "\xff\xfe", 2) || !strncmp(source.text, "\xfe\xff", 2))
        return utf16_source(compilation, source, *source.text == '\xfe');
    if (source.length > 3 && source.text[0] && !source.text[1] && source.text[2] && !source.text[3])
        fail(compilation, 0, "%s seems to be UTF-16 without a byte-order mark", source.name);
    if (!strncmp(source.text, "\xef\xbb\xbf", 3))
        return (Source){.name = source.name, .text = source.text + 3, .length = source.length - 3};
    return source;
}

static const Source *take_libraries(Compilation *compilation, const CgenOptions *given) {
    Source *libraries = NEW_ARRAY(&compilation->module_arena, Source, given->library_count);
    size_t base = compilation->source.length + 1;
    for (size_t index = 0; index < given->library_count; index++) {
        libraries[index] = take_source(compilation, &given->libraries[index]);
        libraries[index].base = (CgenLocation)base;
        base += libraries[index].length + 1;
        if (base > LARGEST_SOURCE)
            fail(compilation, 0, "the input and its libraries are larger than the limit of 1 GiB");
    }
    return libraries;
}

static void take_options(Compilation *compilation, const CgenOptions *given) {
    Arena *arena = &compilation->module_arena;
    if (given->output > CGEN_OUTPUT_NONE || given->level > CGEN_LEVEL_O3 ||
        given->report > CGEN_REPORT_JSON)
        fail(compilation, 0, "the options' output, level or report is out of range");
    TargetOption *target_options = NEW_ARRAY(arena, TargetOption, given->target_option_count);
    for (size_t index = 0; index < given->target_option_count; index++)
        target_options[index] =
            (TargetOption){given->target_options[index].name, given->target_options[index].value};
    compilation->options = (Options){
        .optimisation = (given->level ? given->level : CGEN_LEVEL_O2) - CGEN_LEVEL_O0,
        .output = (OutputKind)given->output,
        .report = (ReportKind)given->report,
        .verify = given->verify,
        .time_passes = given->time_passes,
        .print_after = given->print_after,
        .stop_after = given->stop_after,
        .triple = given->triple,
        .target_options = target_options,
        .target_option_count = (uint32_t)given->target_option_count,
        .libraries = take_libraries(compilation, given),
        .library_count = (uint32_t)given->library_count,
        .threads = given->threads,
    };
}

static bool attempt(Compilation *compilation, Loader *loader, const CgenOptions *options,
                    const CgenSource *source, Job *job, void *data, Text *output) {
    if (setjmp(compilation->failure))
        return false;
    compilation->source = take_source(compilation, source);
    take_options(compilation, options);
    TargetRequest request = {.plugin = options->plugin,
                             .architecture = options->architecture,
                             .triple = options->triple,
                             .processor = options->processor,
                             .features = options->features};
    *output = job(compilation, loader, &request, data);
    return true;
}

static void publish_resources(const Object *object, Result *result) {
    if (!object || !object->resources.count)
        return;
    CgenResource *resources = NEW_ARRAY(&result->arena, CgenResource, object->resources.count);
    for (uint32_t index = 0; index < object->resources.count; index++) {
        const Resource *own = &object->resources.items[index];
        resources[index] = (CgenResource){arena_string(&result->arena, own->kernel),
                                          arena_string(&result->arena, own->name), own->value};
    }
    result->public.resources = resources;
    result->public.resource_count = object->resources.count;
}

static bool publish(Compilation *compilation, bool has_finished, const Text *output,
                    Result *result) {
    if (setjmp(compilation->failure))
        return false;
    result->arena.failure = &compilation->failure;
    if (output->items)
        result->public.output = arena_text(&result->arena, output->items, output->count);
    result->public.output_size = output->count;
    publish_diagnostics(compilation, has_finished, &result->arena, &result->public);
    if (result->public.succeeded)
        publish_resources(compilation->object, result);
    if (result->public.succeeded && compilation->report && !compilation->options.stop_after) {
        Text report = write_report(compilation);
        result->public.report = arena_text(&result->arena, report.items, report.count);
    }
    return true;
}

CgenResult *run_job(CgenSession *session, const CgenOptions *options, const CgenSource *source,
                    Job *job, void *data) {
    CgenOptions known = {0};
    memcpy(&known, options, MIN(options->size, sizeof known));
    Result *result = calloc(1, sizeof *result);
    if (!result)
        return (CgenResult *)&no_memory;
    result->public.size = sizeof result->public;
    Pool pool;
    pool_init(&pool, known.memory_limit ? known.memory_limit : SIZE_MAX, source->size);
    Compilation compilation = {0};
    compilation_use_pool(&compilation, &pool);
    Text output = {0};
    bool has_finished = attempt(&compilation, session->loader, &known, source, job, data, &output);
    bool is_whole = publish(&compilation, has_finished, &output, result);
    pool_destroy(&pool);
    if (is_whole)
        return &result->public;
    cgen_result_free(&result->public);
    return (CgenResult *)&no_memory;
}

void cgen_result_free(CgenResult *public) {
    Result *result = (Result *)public;
    if (!result || public == &no_memory)
        return;
    arena_destroy(&result->arena);
    free(result);
}
