#define _GNU_SOURCE /* program_invocation_short_name */
#include "tool.h"

#include <errno.h>
#include <glib.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

void die(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    fprintf(stderr, "%s: error: %s\n", program_invocation_short_name, message);
    exit(1);
}

CgenSource read_input(const char *path) {
    bool is_standard = g_str_equal(path, "-");
    char *bytes;
    size_t size;
    GError *error = NULL;
    if (!g_file_get_contents(is_standard ? "/dev/stdin" : path, &bytes, &size, &error))
        die("%s", error->message);
    return (CgenSource){is_standard ? "<stdin>" : path, bytes, size + 1};
}

CgenSource map_input(const char *path, GBytes **owner) {
    bool is_file = !g_str_equal(path, "-") && g_file_test(path, G_FILE_TEST_IS_REGULAR);
    g_autoptr(GMappedFile) file = is_file ? g_mapped_file_new(path, false, NULL) : NULL;
    /* The rest of the last page is zero, and so terminates the source. */
    if (file && g_mapped_file_get_length(file) % (size_t)getpagesize()) {
        *owner = g_mapped_file_get_bytes(file);
        return (CgenSource){path, g_bytes_get_data(*owner, NULL), g_bytes_get_size(*owner) + 1};
    }
    CgenSource source = read_input(path);
    *owner = g_bytes_new_take((void *)source.bytes, source.size);
    return source;
}

static void write_stream(FILE *stream, const char *name, const void *bytes, size_t size) {
    if (!stream || (size && fwrite(bytes, size, 1, stream) != 1) || fclose(stream))
        die("cannot write %s: %s", name, g_strerror(errno));
}

void write_output(const char *path, const void *bytes, size_t size) {
    struct stat status;
    GError *error = NULL;
    if (g_str_equal(path, "-"))
        write_stream(stdout, "the standard output", bytes, size);
    else if (!stat(path, &status) && !S_ISREG(status.st_mode)) /* a device or a pipe must stay */
        write_stream(fopen(path, "wb"), path, bytes, size);
    else if (!g_file_set_contents_full(
                 path, size ? bytes : "", (gssize)size,
                 G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING, 0666, &error))
        die("%s", error->message);
}

static void append_excerpt(GString *text, const CgenDiagnostic *diagnostic) {
    g_string_append_printf(text, "%s\n", diagnostic->excerpt);
    for (uint32_t index = 0; index < diagnostic->caret; index++) {
        unsigned char byte = (unsigned char)diagnostic->excerpt[index];
        bool continues_character = (byte & 0xc0) == 0x80;
        if (!continues_character)
            g_string_append_c(text, byte == '\t' ? '\t' : ' ');
    }
    g_string_append(text, "^\n");
}

void print_diagnostics(const CgenResult *result) {
    g_autoptr(GString) text = g_string_new(result->log);
    for (size_t index = 0; index < result->diagnostic_count; index++) {
        const CgenDiagnostic *diagnostic = &result->diagnostics[index];
        g_string_append(text, diagnostic->file ? diagnostic->file : program_invocation_short_name);
        if (diagnostic->line)
            g_string_append_printf(text, ":%u:%u", diagnostic->line, diagnostic->column);
        g_string_append_printf(text, ": %s: %s\n", diagnostic->is_error ? "error" : "warning",
                               diagnostic->message);
        if (diagnostic->excerpt)
            append_excerpt(text, diagnostic);
    }
    fputs(text->str, stderr);
}
