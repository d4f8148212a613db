/* Types. A pointer to something is read as a plain pointer, and a named type is read when it is
 * first needed, so definitions may come in any order. */
#include "04-read/text/parser.h"

#include <glib.h>

uint32_t parse_space(Parser *parser) {
    if (!accept_word(parser, "addrspace"))
        return 0;
    expect(parser, '(');
    const char *start = parser->at;
    const Module *module = parser->reader->module;
    uint64_t space;
    if (*start == '"') {
        Name name = parse_string(parser);
        space = name_is(name, "A")   ? module->stack_space
                : name_is(name, "G") ? module->global_space
                                     : 0;
    } else if ((space = parse_number(parser)) >= SPACE_COUNT) {
        locate_at(parser, start);
        reader_pointer_type(parser->reader, space);
    }
    expect(parser, ')');
    return (uint32_t)space;
}

/* The parser stands at the "%". Returns the definition, or NULL if this is none. */
static NamedType *note_definition(Parser *parser) {
    const char *start = parser->at;
    Identifier name = parse_identifier(parser, 1);
    if (!accept(parser, '=') || !accept_word(parser, "type"))
        return NULL;
    uint32_t *slot = scope_slot(&parser->type_names, name);
    if (!*slot) {
        PUSH(parser->reader->file, parser->types, (NamedType){.body = parser->at});
        *slot = parser->types.count;
    }
    NamedType *named = &parser->types.items[*slot - 1];
    if (named->body != parser->at) {
        locate_at(parser, start);
        refuse(parser->reader, "this type is defined twice");
    }
    return named;
}

void parse_type_definition(Parser *parser) {
    const NamedType *named = note_definition(parser);
    if (!named)
        expected(parser, "'= type'");
    bool is_packed = accept(parser, '<');
    if (*parser->at == '{') {
        skip_brackets(parser);
        if (is_packed)
            expect(parser, '>');
    } else if (!accept_word(parser, "opaque")) {
        parser->at = named->body;
        bool is_variadic;
        parse_type_or_function(parser, &is_variadic);
    }
}

static void find_later_definitions(Parser *parser) {
    const char *resume = parser->at;
    parser->has_all_types = true;
    for (const char *line = resume; (line = strchr(line, '\n'));) {
        line += strspn(line, " \t\r\n");
        parser->at = line;
        if (*line == '%')
            note_definition(parser);
    }
    parser->at = resume;
}

static bool is_at_star(const Parser *parser) {
    if (!is_at_word(parser->at, "addrspace"))
        return *parser->at == '*';
    const char *close = strchr(parser->at, ')');
    return close && *skip_space(close + 1) == '*';
}

static Type parse_named_type(Parser *parser) {
    const char *start = parser->at;
    Identifier name = parse_identifier(parser, 1);
    if (is_at_star(parser))
        return CGEN_I8;
    uint32_t number = scope_find(&parser->type_names, name);
    if (!number && !parser->has_all_types) {
        find_later_definitions(parser);
        number = scope_find(&parser->type_names, name);
    }
    if (!number) {
        parser->at = start;
        expected(parser, "a type");
    }
    NamedType named = parser->types.items[number - 1];
    if (named.is_begun)
        return named.type ? named.type : reader_opaque_type(parser->reader);
    parser->types.items[number - 1].is_begun = true;
    const char *resume = parser->at;
    parser->at = named.body;
    Type type =
        accept_word(parser, "opaque") ? reader_opaque_type(parser->reader) : parse_type(parser);
    parser->at = resume;
    return parser->types.items[number - 1].type = type;
}

static Ids parse_members(Parser *parser) {
    Ids members = {0};
    expect(parser, '{');
    if (accept(parser, '}'))
        return members;
    do {
        Type member = parse_type(parser);
        PUSH(parser->reader->local, members, member);
    } while (accept(parser, ','));
    expect(parser, '}');
    return members;
}

static Type parse_bracketed_type(Parser *parser) {
    Reader *reader = parser->reader;
    const char *start = parser->at;
    char close = *start == '<' ? '>' : ']';
    if (*start != '{')
        accept(parser, *start);
    if (*start != '[' && *parser->at == '{') {
        Ids members = parse_members(parser);
        if (*start == '<')
            expect(parser, '>');
        locate_at(parser, start);
        return reader_structure_type(reader, members.items, members.count, *start == '<');
    }
    uint64_t count = parse_number(parser);
    expect(parser, 'x');
    Type element = parse_type(parser);
    expect(parser, close);
    locate_at(parser, start);
    return close == '>' ? reader_vector_type(reader, element, count)
                        : reader_array_type(reader, element, count);
}

OUT_OF_LINE static Type parse_composite_type(Parser *parser) {
    CgenLocation location = parser->reader->location;
    nest(parser);
    Type type = *parser->at == '%' ? parse_named_type(parser) : parse_bracketed_type(parser);
    parser->depth--;
    parser->reader->location = location;
    return type;
}

OUT_OF_LINE static Type parse_vector_type(Parser *parser) {
    Name phrase = phrase_through(parser, parser->at, '>');
    Type type = name_find(&parser->phrases.numbers, phrase);
    if (type) {
        parser->at = skip_space(phrase.text + phrase.length);
        return type;
    }
    type = parse_composite_type(parser);
    if (parser->at == skip_space(phrase.text + phrase.length))
        *name_slot(&parser->phrases.numbers, phrase) = type;
    return type;
}

static inline Type parse_integer_type(Parser *parser) {
    const char *start = parser->at++;
    uint64_t width = parse_number(parser);
    if (width && width <= WIDEST_INTEGER)
        return CGEN_INTEGER(width);
    locate_at(parser, start);
    return reader_integer_type(parser->reader, width);
}

static inline Type parse_plain_type(Parser *parser) {
    char first = *parser->at;
    if (first == 'i' && is_digit(parser->at[1]))
        return parse_integer_type(parser);
    if (accept_word(parser, "ptr"))
        return CGEN_POINTER(parse_space(parser));
    if (accept_word(parser, "float"))
        return CGEN_F32;
    if (first == '<' && is_digit(parser->at[1]) && !parser->depth)
        return parse_vector_type(parser);
    if (first == '<' || first == '[' || first == '{' || first == '%')
        return parse_composite_type(parser);
    if (accept_word(parser, "void"))
        return CGEN_VOID;
    if (accept_word(parser, "double"))
        return CGEN_F64;
    if (accept_word(parser, "token"))
        return TOKEN_TYPE;
    if (accept_word(parser, "half"))
        return CGEN_F16;
    if (accept_word(parser, "bfloat"))
        return CGEN_BF16;
    expected(parser, "a type");
}

/* Sets `*is_variadic` only if the type is a function's. */
OUT_OF_LINE static Type parse_type_suffixes(Parser *parser, Type type, bool *is_variadic) {
    for (;;) {
        const char *start = parser->at;
        if (*start == '(') {
            skip_brackets(parser);
            if (!is_at_star(parser) && !is_variadic) {
                parser->at = start;
                expected(parser, "the type of a value, and not of a function");
            }
            if (!is_at_star(parser))
                *is_variadic = g_strstr_len(start, parser->at - start, "...)");
        } else if (is_at_star(parser)) {
            type = CGEN_POINTER(parse_space(parser));
            expect(parser, '*');
        } else {
            return type;
        }
    }
}

Type parse_type_or_function(Parser *parser, bool *is_variadic) {
    Type type = parse_plain_type(parser);
    char next = *parser->at;
    return next == '*' || next == '(' || next == 'a'
               ? parse_type_suffixes(parser, type, is_variadic)
               : type;
}
