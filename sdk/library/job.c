/* A compilation's life: from the caller's options and source to a result. */
#include "session.h"

#include "04-read/read.h"

#include <glib.h>

typedef struct Result {
    CgenResult public;
    Compilation compilation;
    Arena arena; /* has no limit, so that there is room to report that the limit was passed */
} Result;

enum { LARGEST_SOURCE = 1 << 30, LONGEST_EXCERPT = 160 };

static void memory_exceeded(ArenaLimit *limit) {
    Compilation *compilation = (Compilation *)((char *)limit - offsetof(Compilation, memory_limit));
    longjmp(compilation->failure, 1);
}

static Source utf16_source(Compilation *compilation, Source source, bool is_big_endian) {
    glong count = (glong)(source.length / 2);
    gunichar2 *units = arena_copy(&compilation->module_arena, source.text, source.length);
    for (glong index = 0; index < count; index++)
        units[index] =
            is_big_endian ? GUINT16_FROM_BE(units[index]) : GUINT16_FROM_LE(units[index]);
    char *room = arena_take(&compilation->module_arena, (size_t)count * 3 + 1);
    g_autofree char *text = g_utf16_to_utf8(units + 1, count - 1, NULL, NULL, NULL);
    if (!text)
        fail(compilation, 0, "%s starts as UTF-16 but is not valid UTF-16", source.name);
    return (Source){source.name, room, g_strlcpy(room, text, (size_t)count * 3 + 1)};
}

/* A terminated source in UTF-8, without a byte-order mark. */
static Source take_source(Compilation *compilation, const CgenSource *given) {
    Source source = {given->name ? given->name : "<input>", given->bytes, given->size};
    if (source.length > LARGEST_SOURCE)
        fail(compilation, 0, "%s is larger than the limit of 1 GiB", source.name);
    if (source.length && !source.text[source.length - 1])
        source.length--;
    else
        source.text =
            arena_text(&compilation->module_arena, source.length ? source.text : "", source.length);
    if (!strncmp(source.text, "\xff\xfe", 2) || !strncmp(source.text, "\xfe\xff", 2))
        return utf16_source(compilation, source, *source.text == '\xfe');
    if (!strncmp(source.text, "\xef\xbb\xbf", 3))
        return (Source){source.name, source.text + 3, source.length - 3};
    return source;
}

static void take_options(Compilation *compilation, const CgenOptions *given) {
    Arena *arena = &compilation->module_arena;
    if (given->output > CGEN_OUTPUT_NONE || given->level > CGEN_LEVEL_O3)
        fail(compilation, 0, "the options' output or level is out of range");
    TargetOption *target_options = NEW_ARRAY(arena, TargetOption, given->target_option_count);
    for (size_t index = 0; index < given->target_option_count; index++)
        target_options[index] =
            (TargetOption){given->target_options[index].name, given->target_options[index].value};
    Source *libraries = NEW_ARRAY(arena, Source, given->library_count);
    for (size_t index = 0; index < given->library_count; index++)
        libraries[index] = take_source(compilation, &given->libraries[index]);
    compilation->options = (Options){
        .optimisation = (given->level ? given->level : CGEN_LEVEL_O2) - CGEN_LEVEL_O0,
        .output = (OutputKind)given->output,
        .verify = given->verify,
        .time_passes = given->time_passes,
        .print_after = given->print_after,
        .stop_after = given->stop_after,
        .triple = given->triple,
        .target_options = target_options,
        .target_option_count = (uint32_t)given->target_option_count,
        .libraries = libraries,
        .library_count = (uint32_t)given->library_count,
    };
}

/* Diagnostics mostly come in order, so the search for a line goes on from the last. */
typedef struct Line {
    size_t start;
    uint32_t number;
} Line;

static void locate(Result *result, CgenDiagnostic *diagnostic, size_t offset, Line *line) {
    const Source *source = &result->compilation.source;
    if (offset < line->start)
        *line = (Line){0, 1};
    const char *newline;
    while ((newline = memchr(source->text + line->start, '\n', offset - line->start)))
        *line = (Line){(size_t)(newline + 1 - source->text), line->number + 1};
    size_t column = offset - line->start;
    size_t caret = column < LONGEST_EXCERPT ? column : LONGEST_EXCERPT / 2;
    const char *excerpt = source->text + offset - caret;
    size_t length = caret;
    while (length < caret + LONGEST_EXCERPT && !strchr("\r\n", excerpt[length]))
        length++;
    diagnostic->line = line->number;
    diagnostic->column = (uint32_t)column + 1;
    diagnostic->excerpt = arena_text(&result->arena, excerpt, length);
    diagnostic->caret = (uint32_t)caret;
}

static void publish(Result *result, bool has_finished) {
    const Compilation *compilation = &result->compilation;
    const Source *source = &compilation->source;
    uint32_t count = compilation->diagnostics.count;
    CgenDiagnostic *diagnostics = NEW_ARRAY(&result->arena, CgenDiagnostic, count + 1);
    const char *file = arena_format(&result->arena, "%s", source->name ? source->name : "");
    bool has_error = false;
    Line line = {0, 1};
    for (uint32_t index = 0; index < count; index++) {
        const Diagnostic *own = &compilation->diagnostics.items[index];
        diagnostics[index] = (CgenDiagnostic){.is_error = own->severity == SEVERITY_ERROR,
                                              .file = own->location ? file : NULL,
                                              .message = own->message};
        if (own->location && own->location - 1 <= source->length && !is_bitcode(source))
            locate(result, &diagnostics[index], own->location - 1, &line);
        has_error |= diagnostics[index].is_error;
    }
    if (!has_finished && !has_error)
        diagnostics[count++] = (CgenDiagnostic){
            .is_error = true, .message = "the compilation needs more memory than it may have"};
    const Text *log = &compilation->log;
    result->public.succeeded = has_finished && !has_error;
    result->public.diagnostics = diagnostics;
    result->public.diagnostic_count = count;
    result->public.log = log->count ? arena_text(&result->arena, log->items, log->count) : "";
}

static bool attempt(Result *result, Loader *loader, const CgenOptions *options,
                    const CgenSource *source, Job *job, void *data) {
    Compilation *compilation = &result->compilation;
    if (setjmp(compilation->failure))
        return false;
    take_options(compilation, options);
    compilation->source = take_source(compilation, source);
    TargetRequest request = {.plugin = options->plugin,
                             .architecture = options->architecture,
                             .triple = options->triple,
                             .processor = options->processor,
                             .features = options->features};
    Text output = job(compilation, loader, &request, data);
    result->public.output = output.items;
    result->public.output_size = output.count;
    return true;
}

CgenResult *run_job(CgenSession *session, const CgenOptions *options, const CgenSource *source,
                    Job *job, void *data) {
    CgenOptions known = {0};
    memcpy(&known, options, MIN(options->size, sizeof known));
    Result *result = g_new0(Result, 1);
    Compilation *compilation = &result->compilation;
    compilation->memory_limit =
        (ArenaLimit){known.memory_limit ? known.memory_limit : SIZE_MAX, memory_exceeded};
    compilation->module_arena.limit = &compilation->memory_limit;
    compilation->function_arena.limit = &compilation->memory_limit;
    compilation->scratch.limit = &compilation->memory_limit;
    bool has_finished = attempt(result, session->loader, &known, source, job, data);
    arena_destroy(&compilation->function_arena);
    arena_destroy(&compilation->scratch);
    publish(result, has_finished);
    return &result->public;
}

void cgen_result_free(CgenResult *public) {
    Result *result = (Result *)public;
    arena_destroy(&result->compilation.module_arena);
    arena_destroy(&result->arena);
    g_free(result);
}
