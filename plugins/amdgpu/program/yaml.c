/* Reads as much YAML as metadata is written in: maps and lists in block and in flow style, and
 * scalars on one line, plain or quoted. Plugins link nothing but libc, hence no libyaml. */
#include "document.h"
#include "state.h"

#include <stdlib.h>

enum { NESTING_LIMIT = 64, NO_COLUMN = -1 };

typedef struct Parser {
    CgenContext *context;
    const char *text, *line, *next;
    CgenLocation location; /* of the text, or 0 */
    int depth;
} Parser;

static _Noreturn void refuse(const Parser *parser, const char *message) {
    FAIL(parser->context,
         parser->location ? parser->location + (CgenLocation)(parser->next - parser->text) : 0,
         "in the metadata: %s", message);
}

static bool is_blank(char character) {
    return !character || strchr(" \t\r\n", character);
}

/* Passes spaces, comments and the marks around a document. Returns the column of what follows. */
static int skip_blanks(Parser *parser) {
    for (;;) {
        const char *next = parser->next += strspn(parser->next, " \t\r");
        bool is_mark = (!strncmp(next, "---", 3) || !strncmp(next, "...", 3)) && is_blank(next[3]);
        if (*next == '#' || *next == ';' || is_mark)
            parser->next += strcspn(next, "\n");
        else if (*next == '\n')
            parser->line = ++parser->next;
        else
            return *next ? (int)(next - parser->line) : NO_COLUMN;
    }
}

static char *add_utf8(char *end, uint32_t code) {
    static const uint8_t leads[] = {0, 0xc0, 0xe0, 0xf0};
    int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    *end++ = (char)(leads[more] | code >> 6 * more);
    while (more--)
        *end++ = (char)(0x80 | (code >> 6 * more & 0x3f));
    return end;
}

/* The parser is just after a backslash. */
static uint32_t take_escape(Parser *parser) {
    static const char letters[] = "0abtnvfreN_LP";
    static const uint32_t codes[] = {0, 7, 8, 9, 10, 11, 12, 13, 27, 0x85, 0xa0, 0x2028, 0x2029};
    char letter = *parser->next++;
    size_t count = letter == 'x' ? 2 : letter == 'u' ? 4 : letter == 'U' ? 8 : 0;
    char digits[sizeof "0010ffff"] = {0};
    if (strspn(parser->next, "0123456789abcdefABCDEF") < count)
        refuse(parser, "expected hexadecimal digits");
    memcpy(digits, parser->next, count);
    parser->next += count;
    if (count)
        return (uint32_t)strtoul(digits, NULL, 16) & 0x1fffff;
    const char *known = strchr(letters, letter);
    return known ? codes[known - letters] : (uint8_t)letter;
}

static Entry *take_quoted(Parser *parser) {
    char quote = *parser->next++;
    char *text = allocate_in_module(parser->context, 2 * strcspn(parser->next, "\n") + 1);
    for (char *end = text;;) {
        char character = *parser->next;
        if (!character || character == '\n' || (character == '\\' && !parser->next[1]))
            refuse(parser, "a string must end on its line");
        parser->next++;
        if (character == '\\' && quote == '"' && *parser->next != '\n')
            end = add_utf8(end, take_escape(parser));
        else if (character != quote)
            *end++ = character;
        else if (quote == '\'' && *parser->next == quote)
            *end++ = *parser->next++;
        else
            return new_text(parser->context, text, (size_t)(end - text));
    }
}

static Entry *take_plain(Parser *parser, bool is_in_flow) {
    const char *start = parser->next;
    const char *end = start;
    for (const char *next = start; *next && *next != '\n'; next++) {
        if ((*next == ':' && is_blank(next[1])) || (is_in_flow && strchr(",]}", *next)) ||
            (strchr("#;", *next) && next > start && is_blank(next[-1])))
            break;
        end = is_blank(*next) ? end : next + 1;
    }
    parser->next = end;
    size_t length = (size_t)(end - start);
    return new_text(parser->context,
                    memcpy(allocate_in_module(parser->context, length + 1), start, length), length);
}

static Entry *take_text(Parser *parser, bool is_in_flow) {
    bool is_quoted = *parser->next == '"' || *parser->next == '\'';
    return is_quoted ? take_quoted(parser) : take_plain(parser, is_in_flow);
}

static Entry *take_scalar(Parser *parser, bool is_in_flow) {
    bool is_tagged = !strncmp(parser->next, "!str ", strlen("!str "));
    if (is_tagged)
        parser->next += strlen("!str") + strspn(parser->next + strlen("!str"), " ");
    bool is_text = is_tagged || *parser->next == '"' || *parser->next == '\'';
    Entry *entry = take_text(parser, is_in_flow);
    if (is_text)
        return entry;
    if (!strcmp(entry->text, "true") || !strcmp(entry->text, "false"))
        return new_number(parser->context, ENTRY_TRUTH, *entry->text == 't');
    char *end;
    int64_t number = (int64_t)strtoull(entry->text, &end, 0);
    return entry->count && !*end ? new_number(parser->context, ENTRY_NUMBER, number) : entry;
}

/* Returns NULL, and takes nothing, unless a key and its colon are next. */
static const char *take_key(Parser *parser, bool is_in_flow) {
    const char *start = parser->next;
    const char *key = take_text(parser, is_in_flow)->text;
    parser->next += strspn(parser->next, " \t");
    parser->next = *parser->next == ':' ? parser->next + 1 : start;
    return parser->next == start ? NULL : key;
}

static Entry *take_node(Parser *parser, bool is_in_flow);

static Entry *take_flow(Parser *parser) {
    bool is_map = *parser->next++ == '{';
    char closer = is_map ? '}' : ']';
    Entry *entry = new_entry(parser->context, is_map ? ENTRY_MAP : ENTRY_LIST);
    while (skip_blanks(parser), *parser->next != closer) {
        const char *key = is_map ? take_key(parser, true) : NULL;
        if (is_map && !key)
            refuse(parser, "expected a key and a colon");
        add_member(entry, key, take_node(parser, true));
        skip_blanks(parser);
        if (*parser->next == ',')
            parser->next++;
        else if (*parser->next != closer)
            refuse(parser, "expected a comma or a closing bracket");
    }
    parser->next++;
    return entry;
}

static bool is_at_dash(const Parser *parser) {
    return parser->next[0] == '-' && is_blank(parser->next[1]);
}

static Entry *take_block_list(Parser *parser, int column) {
    Entry *list = new_entry(parser->context, ENTRY_LIST);
    while (skip_blanks(parser) == column && is_at_dash(parser)) {
        parser->next++;
        if (skip_blanks(parser) <= column)
            refuse(parser, "expected an item of the list");
        add_member(list, NULL, take_node(parser, false));
    }
    return list;
}

/* The first key has been taken. A list may stand as far left as its key. */
static Entry *take_block_map(Parser *parser, int column, const char *key) {
    Entry *map = new_entry(parser->context, ENTRY_MAP);
    for (;;) {
        int value_column = skip_blanks(parser);
        if (value_column < column || (value_column == column && !is_at_dash(parser)))
            refuse(parser, "the key before this has no value");
        add_member(map, key, take_node(parser, false));
        if (skip_blanks(parser) != column)
            return map;
        key = take_key(parser, false);
        if (!key)
            refuse(parser, "expected a key and a colon");
    }
}

static Entry *take_node(Parser *parser, bool is_in_flow) {
    int column = skip_blanks(parser);
    if (++parser->depth > NESTING_LIMIT)
        refuse(parser, "it nests too deeply");
    Entry *entry;
    if (*parser->next == '[' || *parser->next == '{') {
        entry = take_flow(parser);
    } else if (!is_in_flow && is_at_dash(parser)) {
        entry = take_block_list(parser, column);
    } else {
        const char *key = is_in_flow || *parser->next == '!' ? NULL : take_key(parser, false);
        entry = key ? take_block_map(parser, column, key) : take_scalar(parser, is_in_flow);
    }
    parser->depth--;
    return entry;
}

Entry *parse_document(CgenContext *context, const char *text, CgenLocation location) {
    Parser parser = {context, text, text, text, location, 0};
    Entry *root = take_node(&parser, false);
    if (skip_blanks(&parser) != NO_COLUMN)
        refuse(&parser, "this line is not indented like any before it");
    if (root->kind != ENTRY_MAP)
        refuse(&parser, "expected a map with amdhsa.kernels and amdhsa.version");
    return root;
}
