#include "04-read/text/parser.h"

#include <glib.h>

const uint8_t character_classes[256] = {
    [' '] = CHARACTER_SPACE,
    ['\t'] = CHARACTER_SPACE,
    ['\n'] = CHARACTER_SPACE,
    ['\r'] = CHARACTER_SPACE,
    ['/'] = CHARACTER_SPACE | CHARACTER_BRACKET,
    [';'] = CHARACTER_SPACE | CHARACTER_BRACKET,
    ['a' ... 'z'] = CHARACTER_NAME,
    ['A' ... 'Z'] = CHARACTER_NAME,
    ['0' ... '9'] = CHARACTER_NAME,
    ['_'] = CHARACTER_NAME,
    ['.'] = CHARACTER_NAME,
    ['$'] = CHARACTER_NAME,
    ['-'] = CHARACTER_NAME,
    [0x80 ... 0xff] = CHARACTER_NAME,
    ['\0'] = CHARACTER_BRACKET,
    ['"'] = CHARACTER_BRACKET,
    ['('] = CHARACTER_BRACKET,
    [')'] = CHARACTER_BRACKET,
    ['['] = CHARACTER_BRACKET,
    [']'] = CHARACTER_BRACKET,
    ['{'] = CHARACTER_BRACKET,
    ['}'] = CHARACTER_BRACKET,
};

const char *skip_space_slowly(const char *at) {
    if (at[0] == '\n' && at[1] == ' ' && at[2] == ' ') /* as before most instructions */
        at += strlen("\n  ");
    while (is_in_class(*at, CHARACTER_SPACE)) {
        if (at[0] == ' ' && at[1] == ' ') {
            at += 2;
        } else if (*at == ';') {
            at += strcspn(at, "\r\n");
        } else if (*at == '/') {
            const char *end = at[1] == '*' ? strstr(at + 2, "*/") : NULL;
            if (!end)
                break;
            at = end + 2;
        } else {
            at++;
        }
    }
    return at;
}

void expected(Parser *parser, const char *what) {
    enum { LONGEST_SHOWN = 40 };
    const char *at = parser->at;
    locate_at(parser, at);
    if (at == parser->end)
        refuse(parser->reader, "expected %s, but the input ends", what);
    if (!g_ascii_isprint(*at))
        refuse(parser->reader, "expected %s, but found the byte 0x%02x", what, (uint8_t)*at);
    if (peek_keyword(parser).class == KEYWORD_UNSUPPORTED)
        refuse(parser->reader, "'%.*s' is not supported", (int)(end_of_word(at) - at), at);
    bool has_word = is_in_class(*at, CHARACTER_NAME) || strchr("%@!#", *at);
    int length = has_word ? (int)MIN(end_of_word(at + 1) - at, LONGEST_SHOWN) : 1;
    refuse(parser->reader, "expected %s, but found '%.*s'", what, length, at);
}

void expected_character(Parser *parser, char character) {
    expected(parser, (char[]){'\'', character, '\'', '\0'});
}

void expect_word(Parser *parser, const char *word) {
    if (!name_is((Name){parser->at, (uint32_t)(end_of_word(parser->at) - parser->at)}, word))
        expected(parser, arena_format(parser->reader->local, "'%s'", word));
    take_word(parser);
}

uint64_t parse_long_number(Parser *parser) {
    const char *at = parser->at;
    uint64_t number = 0;
    for (; is_digit(*at); at++)
        if (__builtin_mul_overflow(number, 10, &number) ||
            __builtin_add_overflow(number, *at - '0', &number))
            expected(parser, "a number below 2^64");
    if (at == parser->at)
        expected(parser, "a number");
    parser->at = skip_space(at);
    return number;
}

static Name unescape(Arena *arena, Name name) {
    char *text = arena_take(arena, name.length);
    uint32_t length = 0;
    for (const char *at = name.text; at < name.text + name.length; at++) {
        if (*at == '\\' && g_ascii_isxdigit(at[1]) && g_ascii_isxdigit(at[2])) {
            text[length++] = (char)(g_ascii_xdigit_value(at[1]) * 16 + g_ascii_xdigit_value(at[2]));
            at += 2;
        } else if (*at != '\r' || at[1] != '\n') {
            text[length++] = *at;
            at += *at == '\\' && at[1] == '\\';
        }
    }
    return (Name){text, length};
}

Name parse_string(Parser *parser) {
    const char *start = parser->at + 1;
    const char *end = *parser->at == '"' ? start + strcspn(start, "\"\\\r") : parser->at;
    bool is_plain = *end == '"';
    if (*parser->at != '"' || (!is_plain && !(end = strchr(end, '"'))))
        expected(parser, "a string between two '\"'");
    parser->at = skip_space(end + 1);
    Name name = {start, (uint32_t)(end - start)};
    return is_plain ? name : unescape(parser->reader->file, name);
}

Name parse_name(Parser *parser) {
    if (*parser->at == '"')
        return parse_string(parser);
    if (!is_in_class(*parser->at, CHARACTER_NAME))
        expected(parser, "a name");
    return take_word(parser);
}

uint32_t scope_find(const Scope *scope, Identifier identifier) {
    if (identifier.number == NOT_NUMBERED)
        return name_find(&scope->names, identifier.name);
    return identifier.number < scope->numbered.count ? scope->numbered.items[identifier.number] : 0;
}

uint32_t *scope_slot_slowly(Scope *scope, Identifier identifier) {
    if (identifier.number == NOT_NUMBERED)
        return name_slot(&scope->names, identifier.name);
    Ids *numbered = &scope->numbered;
    RESERVE(scope->names.arena, *numbered, (size_t)identifier.number + 64);
    EXTEND(scope->names.arena, *numbered, numbered->capacity);
    return &numbered->items[identifier.number];
}

void skip_brackets(Parser *parser) {
    if (!*parser->at || !strchr("([{", *parser->at))
        expected_character(parser, '(');
    const char *at = parser->at + 1;
    for (size_t depth = 1; depth;) {
        while (!is_in_class(*at, CHARACTER_BRACKET))
            at++;
        const char *next = at + 1;
        if (*at == '"')
            next = (next = strchr(next, '"')) ? next + 1 : NULL;
        else if (*at == '(' || *at == '[' || *at == '{')
            depth++;
        else if (*at == ')' || *at == ']' || *at == '}')
            depth--;
        else
            next = skip_space_slowly(at);
        if (!next || next == at) {
            locate_at(parser, parser->at);
            refuse(parser->reader, "this bracket is not closed");
        }
        at = next;
    }
    parser->at = skip_space(at);
}

void nest(Parser *parser) {
    if (++parser->depth > DEEPEST_NESTING) {
        locate_at(parser, parser->at);
        refuse(parser->reader, "this is nested deeper than the limit of %d", DEEPEST_NESTING);
    }
}
