#include "00-support/compilation.h"

#include "00-support/text.h"

#include <glib.h>

void compilation_use_pool(Compilation *compilation, struct Pool *pool) {
    compilation->module_arena = compilation->function_arena = compilation->scratch =
        (Arena){.pool = pool, .failure = &compilation->failure};
}

const Source *source_at(const Compilation *compilation, CgenLocation location) {
    for (uint32_t index = compilation->options.library_count; index--;)
        if (location > compilation->options.libraries[index].base)
            return &compilation->options.libraries[index];
    return &compilation->source;
}

void take_messages(Compilation *compilation, Messages *messages) {
    Arena *arena = &compilation->module_arena;
    for (uint32_t index = 0; index < messages->diagnostics.count; index++)
        PUSH(arena, compilation->messages.diagnostics, messages->diagnostics.items[index]);
    if (messages->log.count)
        write_bytes((Writer){arena, &compilation->messages.log}, messages->log.items,
                    messages->log.count);
    messages->diagnostics.count = messages->log.count = 0;
}

void report_list(Compilation *compilation, Severity severity, CgenLocation location,
                 const char *format, va_list arguments) {
    va_list copy;
    va_copy(copy, arguments);
    size_t size = (size_t)g_vsnprintf(NULL, 0, format, copy) + 1;
    va_end(copy);
    char *message = arena_take(&compilation->module_arena, size);
    g_vsnprintf(message, size, format, arguments);
    PUSH(&compilation->module_arena, compilation->messages.diagnostics,
         (Diagnostic){severity, location, message});
}

void report(Compilation *compilation, Severity severity, CgenLocation location, const char *format,
            ...) {
    va_list arguments;
    va_start(arguments, format);
    report_list(compilation, severity, location, format, arguments);
    va_end(arguments);
}

void fail(Compilation *compilation, CgenLocation location, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report_list(compilation, SEVERITY_ERROR, location, format, arguments);
    va_end(arguments);
    longjmp(compilation->failure, 1);
}
