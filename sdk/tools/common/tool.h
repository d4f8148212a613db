/* What the command-line tools share: flags in LLVM's style, files, and diagnostics. On an error
 * these functions print it and exit with status 1. */
#ifndef CGEN_TOOLS_TOOL_H
#define CGEN_TOOLS_TOOL_H

#include <cgen.h>
#include <glib.h>

/* Prints "PROGRAM: error: ..." and exits. */
_Noreturn void die(const char *format, ...) __attribute__((format(printf, 1, 2)));

typedef enum FlagKind {
    FLAG_SWITCH, /* -name, or -name=true, false, 1 or 0; its value is then "1" or "0" */
    FLAG_VALUE,  /* -name=value or -name value */
    FLAG_CHOICE, /* -name=value, or -name for the first of the choices */
} FlagKind;

typedef struct Flag {
    const char *name; /* NULL ends a table */
    FlagKind kind;
    int id;
    const char *choices; /* the valid values, as "a|b|c"; NULL for any */
} Flag;

typedef struct Argument {
    const Flag *flag; /* NULL for a file or "-" */
    const char *value;
    uint32_t choice; /* the value's index among the choices; for a switch, whether it is on */
} Argument;

/* Takes the next argument from `*rest`, which ends in NULL. A flag has one dash or two. */
Argument next_argument(char ***rest, const Flag *flags);

enum {
    SHARED_OUTPUT,
    SHARED_PROCESSOR,
    SHARED_PLUGIN,
    SHARED_TRIPLE,
    SHARED_ARCHITECTURE,
    SHARED_FILE_TYPE,
    SHARED_FEATURES,
    SHARED_OBJECT_VERSION,
    FIRST_OWN_FLAG,
};

/* The first rows of the compiler's and the assembler's tables. LLVM's tools spell two of them
 * differently. The file types are in the order of CgenOutput. */
// clang-format off
#define SHARED_FLAGS(triple, architecture)                            \
    {"o", FLAG_VALUE, SHARED_OUTPUT, NULL},                           \
    {"filetype", FLAG_VALUE, SHARED_FILE_TYPE, "asm|obj|hsaco|null"}, \
    {"mcpu", FLAG_VALUE, SHARED_PROCESSOR, NULL},                     \
    {"plugin", FLAG_VALUE, SHARED_PLUGIN, NULL},                      \
    {"mattr", FLAG_VALUE, SHARED_FEATURES, NULL},                     \
    {triple, FLAG_VALUE, SHARED_TRIPLE, NULL},                        \
    {architecture, FLAG_VALUE, SHARED_ARCHITECTURE, NULL},            \
    {"amdhsa-code-object-version", FLAG_VALUE, SHARED_OBJECT_VERSION, "4|5|6"}
// clang-format on

/* What those flags have said. It points into itself, and lasts as long as the program. */
typedef struct SharedFlags {
    CgenOptions options;
    const char *output;
    CgenTargetOption object_version;
} SharedFlags;

/* Returns false if the flag is one of the tool's own. */
bool apply_shared_flag(SharedFlags *shared, Argument argument);
/* Prints the text to the standard output, and exits with status 0. */
_Noreturn void answer(const char *text);

/* The file, or the standard input for "-". The caller frees `bytes` with g_free. */
CgenSource read_input(const char *path);
/* Likewise, but a file is mapped, which for a large one is much faster. The caller unrefs `*owner`.
 */
CgenSource map_input(const char *path, GBytes **owner);
/* Replaces the file in one step, or writes to the standard output for "-". */
void write_output(const char *path, const void *bytes, size_t size);
/* Prints the result's log and diagnostics to the standard error. */
void print_diagnostics(const CgenResult *result);

#endif
