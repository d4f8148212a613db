/* Turns a compilation's locations into files, lines and excerpts. */
#include "session.h"

#include "03-ir/module.h"
#include "04-read/read.h"

enum { LONGEST_EXCERPT = 160 };

const CgenDiagnostic lack_of_memory = {
    .is_error = true, .message = "the compilation needs more memory than it may have"};

/* Diagnostics mostly come in order, so the search for a line goes on from the last. */
typedef struct Locator {
    const Compilation *compilation;
    Arena *arena;
    const Source *source;
    const char *file;
    size_t line_start;
    uint32_t line;
} Locator;

static void locate_in_text(Locator *locator, size_t offset, CgenDiagnostic *diagnostic) {
    const char *text = locator->source->text;
    const char *newline;
    while ((newline = memchr(text + locator->line_start, '\n', offset - locator->line_start))) {
        locator->line_start = (size_t)(newline + 1 - text);
        locator->line++;
    }
    size_t column = offset - locator->line_start;
    size_t caret = column < LONGEST_EXCERPT ? column : LONGEST_EXCERPT / 2;
    const char *excerpt = text + offset - caret;
    size_t length = caret;
    while (length < caret + LONGEST_EXCERPT && !strchr("\r\n", excerpt[length]))
        length++;
    char *copy = arena_text(locator->arena, excerpt, length);
    for (size_t index = 0; index < length; index++) /* not to upset a terminal */
        if ((uint8_t)copy[index] < ' ' && copy[index] != '\t')
            copy[index] = '?';
    diagnostic->line = locator->line;
    diagnostic->column = (uint32_t)column + 1;
    diagnostic->excerpt = copy;
    diagnostic->caret = (uint32_t)caret;
}

/* Bitcode has no lines, so the message names the symbol that starts last before the place. */
static void locate_in_bitcode(const Locator *locator, CgenLocation location,
                              CgenDiagnostic *diagnostic) {
    const Module *module = locator->compilation->module;
    Symbol nearest = {.location = locator->source->base};
    for (CgenSymbol id = 1; module && id < module->symbols.count; id++) {
        const Symbol *symbol = symbol_at(module, id);
        if (symbol->location <= location && symbol->location > nearest.location)
            nearest = *symbol;
    }
    if (nearest.name && (nearest.body || nearest.location == location))
        diagnostic->message =
            arena_format(locator->arena, "in '@%s': %s", nearest.name, diagnostic->message);
}

static void locate(Locator *locator, CgenLocation location, CgenDiagnostic *diagnostic) {
    const Source *source = source_at(locator->compilation, location);
    size_t offset = location - 1 - source->base;
    if (source != locator->source || offset < locator->line_start)
        *locator = (Locator){locator->compilation,
                             locator->arena,
                             source,
                             arena_format(locator->arena, "%s", source->name),
                             0,
                             1};
    diagnostic->file = locator->file;
    if (is_bitcode(source))
        locate_in_bitcode(locator, location, diagnostic);
    else if (offset <= source->length)
        locate_in_text(locator, offset, diagnostic);
}

void publish_diagnostics(const Compilation *compilation, bool has_finished, Arena *arena,
                         CgenResult *result) {
    uint32_t count = compilation->messages.diagnostics.count;
    CgenDiagnostic *diagnostics =
        count || !has_finished ? NEW_ARRAY(arena, CgenDiagnostic, count + 1) : NULL;
    Locator locator = {.compilation = compilation, .arena = arena};
    bool has_error = false;
    for (uint32_t index = 0; index < count; index++) {
        const Diagnostic *own = &compilation->messages.diagnostics.items[index];
        diagnostics[index].is_error = own->severity == SEVERITY_ERROR;
        diagnostics[index].message = arena_string(arena, own->message);
        if (own->location)
            locate(&locator, own->location, &diagnostics[index]);
        has_error |= diagnostics[index].is_error;
    }
    if (!has_finished && !has_error)
        diagnostics[count++] = lack_of_memory;
    const Text *log = &compilation->messages.log;
    result->succeeded = has_finished && !has_error;
    result->diagnostics = diagnostics;
    result->diagnostic_count = count;
    result->log = log->count ? arena_text(arena, log->items, log->count) : "";
}
