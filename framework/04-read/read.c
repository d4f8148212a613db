#include "04-read/read.h"

#include "00-support/parallel.h"
#include "00-support/text.h"
#include "03-ir/check.h"
#include "04-read/bitcode/bitcode.h"
#include "04-read/incompatible.h"
#include "04-read/link.h"
#include "04-read/text/text.h"

#include <glib.h>

void reader_init(Reader *reader, Compilation *compilation) {
    Arena *file = &compilation->scratch;
    *reader = (Reader){.compilation = compilation,
                       .module = compilation->module,
                       .kept = &compilation->module_arena,
                       .file = file,
                       .local = &compilation->function_arena,
                       .typings = NEW(file, RightTypings),
                       .intrinsic_names.arena = file};
    for (List list = 0; list < LIST_COUNT; list++)
        reader->listed[list].arena = file;
}

void refuse(Reader *reader, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report_list(reader->compilation, SEVERITY_ERROR, reader->location, format, arguments);
    va_end(arguments);
    longjmp(reader->compilation->failure, 1);
}

const char *reader_keep(Reader *reader, Name name) {
    if (memchr(name.text, '\0', name.length))
        refuse(reader, "a name or string here cannot hold a zero byte");
    return arena_text(reader->kept, name.text, name.length);
}

void reader_triple(Reader *reader, Name triple) {
    if (triple.length && !reader->compilation->options.triple)
        check_triple(reader->compilation, reader_keep(reader, triple), reader->location);
}

void reader_assembly(Reader *reader, Name lines) {
    Writer writer = {reader->file, &reader->assembly};
    write_bytes(writer, lines.text, lines.length);
    if (lines.length && lines.text[lines.length - 1] != '\n')
        write_text(writer, "\n");
}

bool is_bitcode(const Source *source) {
    return source->length >= 4 &&
           (!memcmp(source->text, "BC\xc0\xde", 4) || !memcmp(source->text, "\xde\xc0\x17\x0b", 4));
}

void find_stated_target(Compilation *compilation, TargetRequest *request) {
    if (is_bitcode(&compilation->source))
        find_target_in_bitcode(compilation, request);
    else
        find_target_in_text(compilation, request);
}

/* The first item of the list, such as "+a", whose opposite the other list has; or no text. */
static Name contradiction(const char *features, const char *others) {
    for (const char *item = features; *item; item += *item == ',') {
        Name name = {item, (uint32_t)strcspn(item, ",")};
        for (const char *other = others; (other = strchr(other, *item == '-' ? '+' : '-')); other++)
            if (name.length && (other == others || other[-1] == ',') &&
                strcspn(other, ",") == name.length &&
                !strncmp(other + 1, item + 1, name.length - 1))
                return name;
        item += name.length;
    }
    return (Name){0};
}

/* All functions are compiled for what the first of them states. */
static void warn_of_other_targets(Compilation *compilation) {
    const char *first_processor = NULL;
    const char *first_features = NULL;
    for (CgenSymbol id = 1; id < compilation->module->symbols.count; id++) {
        const Symbol *symbol = symbol_at(compilation->module, id);
        const char *processor = symbol_attribute(symbol, "target-cpu");
        const char *features = symbol_attribute(symbol, "target-features");
        first_processor = first_processor ? first_processor : processor;
        first_features = first_features ? first_features : features;
        Name other = {0};
        if (processor && strcmp(processor, first_processor) != 0)
            other = name_of(processor);
        else if (features && strcmp(features, first_features) != 0)
            other = contradiction(features, first_features);
        if (other.length && symbol->is_defined)
            report(compilation, SEVERITY_WARNING, symbol->location,
                   "'@%s' asks for %.*s, unlike an earlier function; a module has one target",
                   symbol->name, NAME_ARGUMENTS(other));
    }
}

static void read_source(Reader *reader, const Source *source) {
    if (is_bitcode(source))
        read_bitcode(reader, source);
    else
        read_text(reader, source);
}

static void read_input(Compilation *compilation, uint32_t crew_size) {
    compilation->module = module_new(&compilation->module_arena, compilation->family->data_layout);
    Reader reader;
    reader_init(&reader, compilation);
    reader.crew_size = crew_size;
    read_source(&reader, &compilation->source);
    uint32_t own_count = reader.module->symbols.count;
    read_bitcode_bodies(&reader);
    warn_of_other_targets(compilation);
    const Options *options = &compilation->options;
    reader.is_library = true;
    reader.crew_size = 0;
    for (uint32_t index = 0; index < options->library_count; index++)
        read_source(&reader, &options->libraries[index]);
    reader_finish_symbols(&reader,
                          options->library_count ? link_libraries(&reader, own_count) : NULL);
    trap_in_incompatible_functions(compilation);
    if (reader.assembly.count)
        reader.module->assembly =
            reader_keep(&reader, (Name){reader.assembly.items, reader.assembly.count});
}

/* The report and the printed IR would show in which order a crew read, and its time is not counted.
 */
static uint32_t crew_size_for(const Compilation *compilation) {
    enum { BYTES_PER_THREAD = 64 << 10 };
    const Options *options = &compilation->options;
    size_t size =
        MIN(compilation->source.length / BYTES_PER_THREAD, MIN(options->threads, MOST_THREADS));
    return size < 2 || options->report || options->print_after || options->time_passes
               ? 0
               : (uint32_t)size;
}

/* So would the choice of marks, if there are more than can be kept. */
static bool try_with_crew(Compilation *compilation, uint32_t crew_size) {
    if (setjmp(compilation->failure))
        return false;
    read_input(compilation, crew_size);
    return compilation->module->marks.count < MARK_COUNT;
}

static bool read_with_crew(Compilation *compilation, uint32_t crew_size) {
    jmp_buf failure;
    uint32_t diagnostic_count = compilation->messages.diagnostics.count;
    memcpy(failure, compilation->failure, sizeof failure);
    bool has_read = try_with_crew(compilation, crew_size);
    memcpy(compilation->failure, failure, sizeof failure);
    if (!has_read)
        compilation->messages.diagnostics.count = diagnostic_count;
    return has_read;
}

void read_module(Compilation *compilation) {
    uint32_t crew_size = crew_size_for(compilation);
    if (!crew_size || !read_with_crew(compilation, crew_size))
        read_input(compilation, 0);
}
