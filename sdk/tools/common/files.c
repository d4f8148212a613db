#define _GNU_SOURCE /* program_invocation_short_name, renameat2 */
#include "tool.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef __SANITIZE_ADDRESS__
/* The programs leave their memory to the exit. The library's own tests look for leaks. */
__attribute__((visibility("default"))) int __lsan_is_turned_off(void) {
    return 1;
}
#endif

void die(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    fprintf(stderr, "%s: error: %s\n", program_invocation_short_name, message);
    exit(1);
}

/* GLib's function for this has no limit, and cannot read a socket, which some programs' pipes are.
 */
CgenSource read_input(const char *path) {
    enum { LARGEST = 1 << 30, FIRST_ROOM = 1 << 16 };
    bool is_standard = g_str_equal(path, "-");
    const char *name = is_standard ? "<stdin>" : path;
    FILE *stream = is_standard ? stdin : fopen(path, "rb");
    struct stat status;
    if (!stream || fstat(fileno(stream), &status))
        die("cannot read %s: %s", name, strerror(errno));
    char *bytes = NULL;
    size_t size = 0;
    do {
        size_t expected = MAX(size, (size_t)status.st_size);
        if (expected > LARGEST)
            die("%s is larger than the limit of 1 GiB", name);
        size_t room = MIN(MAX(2 * size, expected), LARGEST) + FIRST_ROOM;
        bytes = g_try_realloc(bytes, room);
        size += bytes ? fread(bytes + size, 1, room - size, stream) : 0;
        if (!bytes || ferror(stream))
            die("cannot read %s: %s", name, strerror(errno));
    } while (!feof(stream));
    fclose(stream);
    bytes[size] = '\0';
    return (CgenSource){name, bytes, size + 1};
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

/* Closes the file, which may be -1. */
static bool write_whole(int file, const char *bytes, size_t size) {
    ssize_t written = 0;
    while (file >= 0 && size && (written = write(file, bytes, size)) >= 0) {
        bytes += written;
        size -= (size_t)written;
    }
    return file >= 0 && written >= 0 && !close(file);
}

/* To rename over a file makes the file system start writing at once, and to swap them does not. */
static bool move_over(const char *from, const char *to) {
    return renameat2(AT_FDCWD, from, AT_FDCWD, to, RENAME_EXCHANGE) ? !rename(from, to)
                                                                    : !unlink(from);
}

/* GLib's function for this waits for the disk, which takes longer than most compilations. */
static bool replace_file(const char *path, const void *bytes, size_t size) {
    g_autofree char *temporary = g_strconcat(path, ".XXXXXX", NULL);
    int file = g_mkstemp_full(temporary, O_WRONLY, 0666);
    if (file < 0)
        return false;
    if (write_whole(file, bytes, size) && move_over(temporary, path))
        return true;
    int cause = errno;
    unlink(temporary);
    errno = cause;
    return false;
}

/* Signals wait, so that none leaves the temporary file behind. */
static bool replace_undisturbed(const char *path, const void *bytes, size_t size) {
    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    bool is_replaced = replace_file(path, bytes, size);
    sigprocmask(SIG_SETMASK, &before, NULL);
    return is_replaced;
}

/* A device or a pipe is written to, as is an open file under a name such as /dev/stdout. A link
 * stays, and the file that it leads to is replaced. */
static bool write_file(const char *path, const void *bytes, size_t size) {
    struct stat status;
    if (lstat(path, &status) || S_ISREG(status.st_mode))
        return replace_undisturbed(path, bytes, size);
    g_autofree char *target = realpath(path, NULL);
    bool is_open = g_str_has_prefix(path, "/dev/") || g_str_has_prefix(path, "/proc/");
    if (target && !is_open && g_file_test(target, G_FILE_TEST_IS_REGULAR))
        return replace_undisturbed(target, bytes, size);
    return write_whole(open(path, O_WRONLY | O_CREAT | O_TRUNC, 0666), bytes, size);
}

void write_output(const char *path, const void *bytes, size_t size) {
    bool is_standard = g_str_equal(path, "-");
    bool is_written =
        is_standard ? write_whole(STDOUT_FILENO, bytes, size) : write_file(path, bytes, size);
    if (!is_written)
        die("cannot write %s: %s", is_standard ? "the standard output" : path, strerror(errno));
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
    if (!*result->log && !result->diagnostic_count)
        return;
    g_autoptr(GString) text = g_string_new("");
    fputs(result->log, stderr);
    for (size_t index = 0; index < result->diagnostic_count; index++) {
        const CgenDiagnostic *diagnostic = &result->diagnostics[index];
        g_string_assign(text, diagnostic->file ? diagnostic->file : program_invocation_short_name);
        if (diagnostic->line)
            g_string_append_printf(text, ":%u:%u", diagnostic->line, diagnostic->column);
        g_string_append_printf(text, ": %s: %s\n", diagnostic->is_error ? "error" : "warning",
                               diagnostic->message);
        if (diagnostic->excerpt)
            append_excerpt(text, diagnostic);
        fputs(text->str, stderr);
    }
}
