/* Splits the text of inline assembly into statements. Comments are dropped, `.rept` is unrolled,
 * and each label becomes a statement of its own. */
#include "13-allocate/inline_assembly.h"

#include <glib.h>

enum { MOST_STATEMENTS = 1 << 16 };

typedef struct Repetition {
    uint32_t first; /* statement */
    uint64_t count;
} Repetition;

typedef struct Splitter {
    Compilation *compilation;
    CgenLocation location;
    Statements statements;
    ARRAY(Repetition) repetitions;
} Splitter;

static void blank_comments(char *text) {
    bool starts_line = true;
    while (*text) {
        size_t length = 0;
        if (*text == ';' || (*text == '#' && starts_line) || (text[0] == '/' && text[1] == '/')) {
            length = strcspn(text, "\n");
        } else if (text[0] == '/' && text[1] == '*') {
            const char *end = strstr(text + 2, "*/");
            length = end ? (size_t)(end + 2 - text) : strlen(text);
        }
        memset(text, ' ', length);
        starts_line = *text == '\n' || (starts_line && g_ascii_isspace(*text));
        text += length ? length : 1;
    }
}

static const char *skip_spaces(const char *text, const char *end) {
    while (text < end && g_ascii_isspace(*text))
        text++;
    return text;
}

const char *skip_name(const char *text, const char *end) {
    while (text < end && (g_ascii_isalnum(*text) || *text == '_' || *text == '.' || *text == '$'))
        text++;
    return text;
}

const char *directive_arguments(Statement statement, const char *name) {
    const char *end = skip_name(statement.text, statement.end);
    size_t length = (size_t)(end - statement.text);
    bool is_named = length == strlen(name) && !g_ascii_strncasecmp(statement.text, name, length);
    return is_named ? skip_spaces(end, statement.end) : NULL;
}

static void add_statement(Splitter *splitter, Statement statement) {
    if (splitter->statements.count == MOST_STATEMENTS)
        fail(splitter->compilation, splitter->location,
             "one piece of inline assembly may have at most %d statements", MOST_STATEMENTS);
    PUSH(&splitter->compilation->scratch, splitter->statements, statement);
}

static void begin_repetition(Splitter *splitter, const char *argument, const char *end) {
    char *number_end = NULL;
    Repetition repetition = {splitter->statements.count,
                             g_ascii_strtoull(argument, &number_end, 0)};
    if (!g_ascii_isdigit(*argument) || number_end != end)
        fail(splitter->compilation, splitter->location,
             "in inline assembly, '.rept' takes a number");
    PUSH(&splitter->compilation->scratch, splitter->repetitions, repetition);
}

static void end_repetition(Splitter *splitter) {
    if (!splitter->repetitions.count)
        fail(splitter->compilation, splitter->location,
             "in inline assembly, '.endr' has no '.rept'");
    Repetition repetition = POP(splitter->repetitions);
    uint32_t end = splitter->statements.count;
    if (!repetition.count)
        splitter->statements.count = repetition.first;
    for (uint64_t round = 1; round < repetition.count && repetition.first < end; round++)
        for (uint32_t index = repetition.first; index < end; index++)
            add_statement(splitter, splitter->statements.items[index]);
}

static void split_line(Splitter *splitter, const char *text, const char *end) {
    while (end > text && g_ascii_isspace(end[-1]))
        end--;
    text = skip_spaces(text, end);
    for (const char *colon;
         (colon = skip_name(text, end)) > text && colon < end && *colon == ':';) {
        add_statement(splitter, (Statement){text, colon, true});
        text = skip_spaces(colon + 1, end);
    }
    Statement statement = {text, end, false};
    if (text == end)
        return;
    if (*text == '.' && directive_arguments(statement, ".rept"))
        begin_repetition(splitter, directive_arguments(statement, ".rept"), end);
    else if (*text == '.' && directive_arguments(statement, ".endr"))
        end_repetition(splitter);
    else
        add_statement(splitter, statement);
}

Statements split_statements(Compilation *compilation, CgenLocation location, char *text) {
    Splitter splitter = {.compilation = compilation, .location = location};
    blank_comments(text);
    while (*text) {
        char *end = text + strcspn(text, "\n");
        split_line(&splitter, text, end);
        text = end + (*end == '\n');
    }
    if (splitter.repetitions.count)
        fail(compilation, location, "in inline assembly, '.rept' has no '.endr'");
    return splitter.statements;
}
