#include "04-read/read.h"

#include "00-support/text.h"
#include "04-read/bitcode/bitcode.h"
#include "04-read/link.h"
#include "04-read/text/text.h"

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

static void read_source(Reader *reader, const Source *source) {
    if (is_bitcode(source))
        read_bitcode(reader, source);
    else
        read_text(reader, source);
}

void read_module(Compilation *compilation) {
    Arena *file = &compilation->scratch;
    compilation->module = module_new(&compilation->module_arena, compilation->family->data_layout);
    Reader reader = {.compilation = compilation,
                     .module = compilation->module,
                     .kept = &compilation->module_arena,
                     .file = file,
                     .local = &compilation->function_arena,
                     .aggregates.arena = file,
                     .scopes.arena = file,
                     .attachments.arena = file,
                     .intrinsic_names.arena = file};
    read_source(&reader, &compilation->source);
    uint32_t own_count = reader.module->symbols.count;
    for (CgenSymbol symbol = 1; symbol < own_count; symbol++)
        read_unread_body(&reader, symbol);
    const Options *options = &compilation->options;
    reader.is_library = true;
    for (uint32_t index = 0; index < options->library_count; index++)
        read_source(&reader, &options->libraries[index]);
    reader_finish_symbols(&reader,
                          options->library_count ? link_libraries(&reader, own_count) : NULL);
    if (reader.assembly.count)
        reader.module->assembly =
            reader_keep(&reader, (Name){reader.assembly.items, reader.assembly.count});
}
