/* A function's body: labels, and the names of values. */
#include "04-read/text/parser.h"

#include <glib.h>

static Value refer_ahead(Parser *parser, uint32_t *slot, Type type, const char *start) {
    Reader *reader = parser->reader;
    CgenLocation location = reader->location;
    locate_at(parser, start);
    if (*slot & BLOCK_BIT)
        refuse(reader, "this is a label, where a value is expected");
    if (!*slot)
        *slot = reader_forward(reader, type);
    reader_expect_type(reader, type_of(reader->function, *slot), type);
    reader->location = location;
    return *slot;
}

Value parse_any_value(Parser *parser, Type type) {
    const char *start = parser->at;
    if (*start != '%') {
        if (type == CGEN_VOID)
            expected(parser, "a value with a type other than void");
        Constant constant = parse_constant(parser, type);
        return constant_value(parser->reader, &constant);
    }
    uint32_t *slot = scope_slot(&parser->locals, parse_identifier(parser, 1));
    if (!*slot || *slot & BLOCK_BIT || type_of(parser->reader->function, *slot) != type)
        return refer_ahead(parser, slot, type, start);
    return *slot;
}

static Block block_named(Parser *parser, Identifier name) {
    uint32_t *slot = scope_slot(&parser->locals, name);
    if (!*slot)
        *slot = reader_new_block(parser->reader) | BLOCK_BIT;
    if (!(*slot & BLOCK_BIT))
        refuse(parser->reader, "this is a value, where a label is expected");
    return *slot & ~BLOCK_BIT;
}

Block parse_block(Parser *parser) {
    if (*parser->at != '%')
        expected(parser, "a label");
    CgenLocation location = parser->reader->location;
    locate_at(parser, parser->at);
    Block block = block_named(parser, parse_identifier(parser, 1));
    parser->reader->location = location;
    return block;
}

/* What has no name gets the number after the last that was defined. */
static Identifier count_name(Parser *parser, Identifier name) {
    if (!name.name.text)
        name.number = parser->next_number;
    if (name.number != NOT_NUMBERED)
        parser->next_number = name.number + 1;
    return name;
}

/* The name that `count_name` is about to give. */
static Name spelt_name(const Parser *parser, Identifier name) {
    return name.name.text ? name.name
                          : name_of(arena_format(parser->reader->local, "%u", parser->next_number));
}

static inline void define_value(Parser *parser, Identifier name, Value value) {
    uint32_t *slot = scope_slot(&parser->locals, count_name(parser, name));
    if (*slot & BLOCK_BIT)
        refuse(parser->reader, "this name is a label's too");
    if (*slot)
        reader_settle(parser->reader, *slot, value);
    *slot = value;
}

/* Passes the label, if there is one; else the name has no text. */
static Identifier parse_label(Parser *parser) {
    const char *start = parser->at;
    bool is_label =
        *start == '"' || (is_digit(*start) ? *end_of_word(start) == ':'
                                           : is_in_class(*start, CHARACTER_NAME) &&
                                                 peek_keyword(parser).class == KEYWORD_NONE &&
                                                 *parser->word_end == ':');
    if (!is_label)
        return (Identifier){0};
    Identifier name = parse_identifier(parser, 0);
    expect(parser, ':');
    return name;
}

static Block define_block(Parser *parser, Identifier label) {
    if (reader_wants_names(parser->reader))
        reader_note_name(parser->reader, NAME_OF_BLOCK, spelt_name(parser, label));
    return block_named(parser, count_name(parser, label));
}

static void parse_statement(Parser *parser) {
    Reader *reader = parser->reader;
    const char *start = parser->at;
    Identifier name = {0};
    if (*start == '%') {
        name = parse_identifier(parser, 1);
        expect(parser, '=');
        if (name.number == NOT_NUMBERED)
            name_prefetch(&parser->locals.names, name.name);
    }
    reader->principal = 0;
    Value value = parse_ir_instruction(parser);
    locate_at(parser, start);
    if (reader_wants_names(reader))
        reader_note_instruction(reader, value, spelt_name(parser, name));
    if (value)
        define_value(parser, name, value);
    else if (name.name.text)
        refuse(reader, "this instruction gives no value to name");
    while (accept(parser, ',')) {
        Name kind;
        uint32_t node = parse_attachment(parser, &kind);
        reader_attach(reader, kind, node);
    }
}

/* Debug records and orders of uses. */
static bool skip_remark(Parser *parser) {
    if (*parser->at == '#') {
        parse_identifier(parser, 1);
    } else if (accept_word(parser, "uselistorder")) {
        parser->at += strcspn(parser->at, "{");
    } else {
        return false;
    }
    skip_brackets(parser);
    return true;
}

const char *likely_end_of_body(const char *at) {
    while ((at = strchr(at, '}')) && at[-1] != '\n')
        at++;
    return at;
}

/* Guesses from the body's length, and from how densely the earlier ones were written. It is not
 * measured again for functions that share a line. */
static uint32_t expected_values(Parser *parser) {

    if (parser->at < parser->body_end)
        return 0;
    const char *end = likely_end_of_body(parser->at);
    parser->body_end = end ? end : parser->end;
    return (uint32_t)(parser->body_end - parser->at) / parser->bytes_per_value;
}

static void note_density(Parser *parser, const char *start) {
    enum { FEWEST_VALUES = 256, FEWEST_BYTES = 12 };
    size_t count = parser->reader->function->values.count;
    if (count >= FEWEST_VALUES)
        parser->bytes_per_value = (uint32_t)CLAMP((size_t)(parser->at - start) / count,
                                                  FEWEST_BYTES, parser->bytes_per_value);
}

void parse_body(Parser *parser, CgenSymbol symbol, const Identifier *parameters) {
    Reader *reader = parser->reader;
    uint32_t count = symbol_at(reader->module, symbol)->signature.parameter_count;
    const char *start = parser->at;
    expect(parser, '{');
    reader_begin_function(reader, symbol, count + expected_values(parser));
    parser->locals = (Scope){.names.arena = reader->local};
    parser->next_number = 0;
    for (uint32_t index = 0; index < count; index++) {
        if (reader_wants_names(reader))
            reader_note_name(reader, NAME_OF_PARAMETER, spelt_name(parser, parameters[index]));
        define_value(parser, parameters[index], index + 1);
    }
    locate_at(parser, parser->at);
    Identifier first = parse_label(parser);
    if (reader_wants_names(reader))
        reader_note_name(reader, NAME_OF_BLOCK, spelt_name(parser, first));
    uint32_t *entry = scope_slot(&parser->locals, count_name(parser, first));
    if (*entry)
        refuse(reader, "this label is a parameter's name too");
    *entry = ENTRY_BLOCK | BLOCK_BIT;
    while (*parser->at != '}') {
        if (*parser->at != '%' && skip_remark(parser))
            continue;
        locate_at(parser, parser->at);
        Identifier label = *parser->at == '%' ? (Identifier){0} : parse_label(parser);
        if (label.name.text || !reader_is_in_block(reader))
            reader_begin_block(reader, define_block(parser, label));
        if (!label.name.text)
            parse_statement(parser);
    }
    note_density(parser, start);
    locate_at(parser, parser->at);
    accept(parser, '}');
    reader_end_function(reader);
}
