/* Metadata is passed over, and only the few nodes that matter are read later. A node's handle is
 * the offset of its "!" in the source, be that its definition or a reference such as "!7". */
#include "04-read/text/parser.h"

static uint32_t handle_here(const Parser *parser) {
    return (uint32_t)(parser->at - parser->start);
}

uint32_t skip_metadata(Parser *parser) {
    accept_word(parser, "distinct");
    uint32_t handle = handle_here(parser);
    expect(parser, '!');
    if (*parser->at == '"') {
        parse_string(parser);
        return handle;
    }
    bool is_reference = is_digit(*parser->at);
    take_word(parser);
    if (!is_reference)
        skip_brackets(parser);
    return handle;
}

uint32_t parse_attachment(Parser *parser, Name *name) {
    if (*parser->at != '!')
        expected(parser, "metadata");
    parser->at++;
    *name = parse_name(parser);
    if (parser->at[0] != '!' || !is_digit(parser->at[1]))
        return skip_metadata(parser);
    uint32_t handle = handle_here(parser);
    parser->at = skip_space(end_of_word(parser->at + 1));
    return handle;
}

/* Debug information can be most of a file. LLVM writes each of its nodes on one line. */
static bool skip_debug_node(Parser *parser) {
    const char *end =
        parser->at[0] == '!' && parser->at[1] == 'D' ? strchr(parser->at, '\n') : NULL;
    if (!end || end[-1] != ')' || end[1] != '!')
        return false;
    parser->at = end + 1;
    return true;
}

void parse_metadata_definition(Parser *parser) {
    Identifier name = parse_identifier(parser, 1);
    expect(parser, '=');
    accept_word(parser, "distinct");
    uint32_t handle = handle_here(parser);
    if (!skip_debug_node(parser))
        skip_metadata(parser);
    if (is_digit(*name.name.text))
        *scope_slot(&parser->nodes, name) = handle;
    else
        reader_named_metadata(parser->reader, name.name, handle);
}

static MetadataItem parse_item(Parser *parser) {
    if (accept_word(parser, "null"))
        return (MetadataItem){.kind = METADATA_OTHER};
    if (parser->at[0] == '!' && parser->at[1] == '"') {
        parser->at++;
        return (MetadataItem){.kind = METADATA_STRING, .text = parse_string(parser)};
    }
    if (*parser->at == '!' || is_at_word(parser->at, "distinct"))
        return (MetadataItem){.kind = METADATA_NODE, .bits = skip_metadata(parser)};
    Constant constant = parse_typed_constant(parser);
    bool is_number = constant.kind == CONSTANT_BITS && !type_is_vector(constant.type);
    return (MetadataItem){.kind = is_number ? METADATA_NUMBER : METADATA_OTHER,
                          .type = constant.type,
                          .bits = constant.bits};
}

Metadata metadata_in_text(Reader *reader, uint32_t handle) {
    Parser *parser = reader->format;
    parser->at = parser->start + handle;
    if (is_digit(parser->at[1])) {
        locate_at(parser, parser->at);
        handle = *scope_slot(&parser->nodes, parse_identifier(parser, 1));
        if (!handle)
            refuse(reader, "this metadata is not defined");
        parser->at = parser->start + handle;
    }
    Metadata metadata = {0};
    expect(parser, '!');
    if (!accept(parser, '{') || accept(parser, '}'))
        return metadata;
    do {
        MetadataItem item = parse_item(parser);
        PUSH(reader->local, metadata, item);
    } while (accept(parser, ','));
    expect(parser, '}');
    return metadata;
}
