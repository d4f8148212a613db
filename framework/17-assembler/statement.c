/* The text as statements, and a statement as names, strings and signs. */
#include "17-assembler/assembler.h"

#include <glib.h>

CgenLocation location_of(const Assembler *assembler, const char *place) {
    return assembler->is_embedded ? 0 : (CgenLocation)(place - assembler->text) + 1;
}

void refuse_at(Assembler *assembler, const char *place, const char *format, ...) {
    Text message = {0};
    Writer writer = {&assembler->compilation->scratch, &message};
    va_list arguments;
    va_start(arguments, format);
    write_format_list(writer, format, arguments);
    va_end(arguments);
    if (assembler->is_embedded)
        write_format(writer, ", at '%.*s' in the module's assembly", (int)strcspn(place, "\n"),
                     place);
    fail(assembler->compilation, location_of(assembler, place), "%.*s", (int)message.count,
         message.items);
}

/* The closing quote of the string that opens here, or the end of the text. */
static char *end_of_string(char *quote) {
    while (*++quote && *quote != '"')
        quote += quote[0] == '\\' && quote[1];
    return quote;
}

static char *blank(char *start, char *end) {
    memset(start, ' ', (size_t)(end - start));
    return end;
}

bool next_statement(Assembler *assembler) {
    char *next = assembler->next_line;
    if (!*next)
        return false;
    assembler->next = next;
    next += strspn(next, " \t");
    if (*next == '#')
        next = blank(next, next + strcspn(next, "\n"));
    while (*(next += strcspn(next, "\n;/\"")) && *next != '\n') {
        if (*next == ';' || (next[0] == '/' && next[1] == '/')) {
            next = blank(next, next + strcspn(next, "\n"));
        } else if (next[0] == '/' && next[1] == '*') {
            char *close = strstr(next + 2, "*/");
            next = blank(next, close ? close + 2 : next + strlen(next));
        } else {
            char *close = *next == '"' ? end_of_string(next) : next;
            next = *close ? close + 1 : next + 1;
        }
    }
    assembler->next_line = next + (*next == '\n');
    while (next > assembler->next && g_ascii_isspace(next[-1]))
        next--;
    assembler->end = next;
    return true;
}

char peek(Assembler *assembler) {
    while (assembler->next < assembler->end && g_ascii_isspace(*assembler->next))
        assembler->next++;
    return assembler->next < assembler->end ? *assembler->next : '\0';
}

bool accept(Assembler *assembler, const char *token) {
    size_t length = strlen(token);
    if (!peek(assembler) || strncmp(assembler->next, token, length) != 0)
        return false;
    assembler->next += length;
    return true;
}

void expect(Assembler *assembler, const char *token) {
    if (!accept(assembler, token))
        refuse_at(assembler, assembler->next, "expected '%s'", token);
}

/* `*next` is at the character after a backslash, and is left at the escape's last. */
static char unescape(const char **next) {
    static const char letters[] = "bfnrt";
    const char *letter = strchr(letters, **next);
    int base = **next == 'x' ? 16 : 8;
    const char *digits = *next + (base == 16);
    int code = 0;
    int count = 0;
    for (; (base == 16 || count < 3) && g_ascii_isxdigit(digits[count]) &&
           g_ascii_xdigit_value(digits[count]) < base;
         count++)
        code = (code * base + g_ascii_xdigit_value(digits[count])) & UINT8_MAX;
    if (count) {
        *next = digits + count - 1;
        return (char)code;
    }
    if (letter)
        return "\b\f\n\r\t"[letter - letters];
    return **next;
}

/* In a name, only quotes and backslashes are escaped. */
static Text take_quoted(Assembler *assembler, bool is_name) {
    const char *start = assembler->next;
    Text text = {0};
    expect(assembler, "\"");
    for (const char *next = assembler->next;; next++) {
        if (next >= assembler->end)
            refuse_at(assembler, start, "this string does not end");
        if (*next == '"') {
            assembler->next = next + 1;
            break;
        }
        char character = *next;
        if (character == '\\' && next + 1 < assembler->end &&
            (!is_name || strchr("\"\\", next[1]))) {
            next++;
            character = unescape(&next);
        }
        PUSH(&assembler->compilation->scratch, text, character);
    }
    PUSH(&assembler->compilation->scratch, text, '\0');
    text.count--;
    return text;
}

Text take_string(Assembler *assembler) {
    return take_quoted(assembler, false);
}

static bool is_in_name(char character) {
    return g_ascii_isalnum(character) || character == '_' || character == '.' || character == '$';
}

const char *take_name(Assembler *assembler) {
    char first = peek(assembler);
    if (first == '"')
        return take_quoted(assembler, true).items;
    if (!is_in_name(first) || g_ascii_isdigit(first))
        return NULL;
    const char *start = assembler->next;
    while (is_in_name(*assembler->next))
        assembler->next++;
    return arena_text(&assembler->compilation->scratch, start, (size_t)(assembler->next - start));
}

CgenSymbol take_symbol(Assembler *assembler) {
    const char *name = take_name(assembler);
    if (!name || !*name)
        refuse_at(assembler, assembler->next, "expected a name");
    return object_symbol_named(assembler->object, name, strlen(name));
}
