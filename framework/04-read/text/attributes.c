/* Calling conventions, and the attributes of parameters, functions and calls. */
#include "04-read/text/parser.h"

const char *parse_convention(Parser *parser) {
    Reader *reader = parser->reader;
    const char *at = parser->at;
    if (at[0] == 'c' && at[1] == 'c' && (is_digit(at[2]) || at[2] == ' ')) {
        parser->at = skip_space(at + 2);
        return reader_convention(reader, parse_number(parser));
    }
    if ((*at == 'i' && is_digit(at[1])) || peek_keyword(parser).class != KEYWORD_NONE)
        return "ccc";
    Name word = {at, (uint32_t)(parser->word_end - at)};
    if (word.length > 2 && !memcmp(parser->word_end - 2, "cc", 2))
        return reader_keep(reader, take_word(parser));
    for (const CgenConvention *own = reader->compilation->family->conventions;
         own && own->name && word.length; own++) {
        if (*own->name == *at && name_is(word, own->name)) {
            take_word(parser);
            return own->name;
        }
    }
    return "ccc";
}

static Attribute parse_string_attribute(Parser *parser) {
    locate_at(parser, parser->at);
    const char *name = reader_keep(parser->reader, parse_string(parser));
    return attribute_of(
        name, accept(parser, '=') ? reader_keep(parser->reader, parse_string(parser)) : "");
}

static uint64_t parse_argument(Parser *parser, uint32_t number) {
    if (number != ATTRIBUTE_ALIGN && number != ATTRIBUTE_BYVAL && number != ATTRIBUTE_BYREF) {
        if (*parser->at == '(')
            skip_brackets(parser);
        return 0;
    }
    if (number == ATTRIBUTE_ALIGN && *parser->at != '(')
        return parse_number(parser);
    expect(parser, '(');
    uint64_t argument = number == ATTRIBUTE_ALIGN ? parse_number(parser) : parse_type(parser);
    expect(parser, ')');
    return argument;
}

void parse_parameter_attributes(Parser *parser, CgenParameter *parameter) {
    CgenLocation location = parser->reader->location;
    for (;;) {
        if (*parser->at == '"') {
            parse_string_attribute(parser);
        } else if (is_lower_case(*parser->at) && peek_keyword(parser).class == KEYWORD_ATTRIBUTE) {
            uint32_t number = parser->word.value;
            locate_at(parser, take_word(parser).text);
            reader_parameter_attribute(parser->reader, parameter, number,
                                       parse_argument(parser, number));
        } else {
            break;
        }
    }
    parser->reader->location = location;
}

/* What is in brackets is dropped. The name is NULL if nothing is left. */
static Attribute parse_word_attribute(Parser *parser) {
    Keyword keyword = peek_keyword(parser);
    take_word(parser);
    const char *name = keyword.class == KEYWORD_ATTRIBUTE ? attribute_name(keyword.value) : NULL;
    if (name && keyword.value == ATTRIBUTE_MEMORY)
        name = !strncmp(parser->at, "(none)", strlen("(none)"))   ? "readnone"
               : !strncmp(parser->at, "(read)", strlen("(read)")) ? "readonly"
                                                                  : NULL;
    if (*parser->at == '(')
        skip_brackets(parser);
    else if (accept(parser, '='))
        parse_number(parser);
    return attribute_of(name, "");
}

void parse_function_attributes(Parser *parser, CgenSymbol symbol) {
    Reader *reader = parser->reader;
    for (;;) {
        const char *at = parser->at;
        Attribute attribute = {0};
        if (*at == '#' && is_digit(at[1])) {
            GroupUse use = {symbol, parse_identifier(parser, 1)};
            if (symbol)
                PUSH(reader->file, parser->group_uses, use);
        } else if (*at == '"') {
            attribute = parse_string_attribute(parser);
            if (*parser->at == ':') { /* the next block's label */
                parser->at = at;
                return;
            }
        } else if (is_lower_case(*at) && peek_keyword(parser).class == KEYWORD_ATTRIBUTE &&
                   parser->word.value != ATTRIBUTE_ALIGN) {
            attribute = parse_word_attribute(parser);
        } else {
            return;
        }
        if (symbol && attribute.name)
            PUSH(reader->kept, symbol_at(reader->module, symbol)->attributes, attribute);
    }
}

void parse_attribute_group(Parser *parser) {
    Reader *reader = parser->reader;
    if (*parser->at != '#')
        expected_character(parser, '#');
    uint32_t *slot = scope_slot(&parser->group_names, parse_identifier(parser, 1));
    if (!*slot) {
        PUSH(reader->file, parser->groups, (Attributes){0});
        *slot = parser->groups.count;
    }
    Attributes *group = &parser->groups.items[*slot - 1];
    expect(parser, '=');
    expect(parser, '{');
    while (!accept(parser, '}')) {
        if (*parser->at != '"' && !is_lower_case(*parser->at))
            expected(parser, "an attribute or '}'");
        Attribute attribute =
            *parser->at == '"' ? parse_string_attribute(parser) : parse_word_attribute(parser);
        if (attribute.name)
            PUSH(reader->file, *group, attribute);
    }
}

/* As in LLVM, a group that is never defined is empty. */
void apply_attribute_groups(Parser *parser) {
    Reader *reader = parser->reader;
    for (uint32_t index = 0; index < parser->group_uses.count; index++) {
        const GroupUse *use = &parser->group_uses.items[index];
        uint32_t number = *scope_slot(&parser->group_names, use->group);
        Attributes group = number ? parser->groups.items[number - 1] : (Attributes){0};
        Symbol *symbol = symbol_at(reader->module, use->symbol);
        RESERVE(reader->kept, symbol->attributes, symbol->attributes.count + group.count);
        for (uint32_t member = 0; member < group.count; member++)
            PUSH(reader->kept, symbol->attributes, group.items[member]);
    }
}
