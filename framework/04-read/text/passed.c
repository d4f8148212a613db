/* Bodies that are passed over at first, and then read by a crew. */
#include "04-read/text/parser.h"

void pass_body(Parser *parser, CgenSymbol symbol, const Identifier *parameters) {
    Reader *reader = parser->reader;
    size_t count = symbol_at(reader->module, symbol)->signature.parameter_count;
    PassedBody body = {symbol, reader->location, parser->at, likely_end_of_body(parser->at),
                       arena_copy(reader->file, parameters, count * sizeof *parameters)};
    if (!body.end)
        reader_give_up(reader);
    PUSH(reader->file, parser->passed, body);
    parser->at = skip_space(body.end + 1);
}

/* Named types are read when they are first needed, and so by each member for itself. */
static void *join(Reader *reader, const Reader *leader) {
    Parser *parser = arena_copy(reader->file, leader->format, sizeof *parser);
    parser->reader = reader;
    parser->types.items =
        arena_copy(reader->file, parser->types.items, parser->types.count * sizeof(NamedType));
    parser->has_all_types = true;
    parser->phrases = (Phrases){.numbers.arena = reader->file};
    parser->operands = parser->blocks = (Ids){0};
    memset(&parser->parameters, 0, sizeof parser->parameters);
    return parser;
}

static void parse_passed_body(void *format, uint32_t index) {
    Parser *parser = format;
    const PassedBody *body = &parser->passed.items[index];
    parser->at = body->start;
    parser->reader->location = body->location;
    parse_body(parser, body->symbol, body->parameters);
    if (parser->at != skip_space(body->end + 1))
        reader_give_up(parser->reader);
}

void parse_passed_bodies(Parser *parser) {
    read_bodies_with_crew(parser->reader, parser->passed.count,
                          (BodySteps){join, parse_passed_body});
}
