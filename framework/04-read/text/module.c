/* The top level of a module: its symbols and what it says about its target. */
#include "04-read/text/parser.h"
#include "04-read/text/text.h"

typedef struct Header {
    Symbol symbol;
    LlvmLinkage linkage;
    bool is_external; /* said so, which makes a variable a declaration */
} Header;

static void parse_qualifiers(Parser *parser, Header *header) {
    for (;; take_word(parser)) {
        Keyword keyword = peek_keyword(parser);
        if (keyword.class == KEYWORD_LINKAGE) {
            header->linkage = keyword.value;
            header->is_external = keyword.value <= LLVM_EXTERN_WEAK;
        } else if (keyword.class == KEYWORD_VISIBILITY) {
            header->symbol.visibility = keyword.value;
        } else if (keyword.class == KEYWORD_LOCAL) {
            header->symbol.is_local |= keyword.value;
        } else {
            return;
        }
    }
}

/* A section, an alignment, or something like them that does not matter. */
static bool parse_placement(Parser *parser, CgenSymbol id) {
    Reader *reader = parser->reader;
    if (accept_word(parser, "align")) {
        symbol_at(reader->module, id)->alignment = reader_alignment(reader, parse_number(parser));
    } else if (accept_word(parser, "section")) {
        symbol_at(reader->module, id)->section = reader_keep(reader, parse_string(parser));
    } else if (accept_word(parser, "partition") || accept_word(parser, "code_model")) {
        parse_string(parser);
    } else if (accept_word(parser, "comdat")) {
        if (*parser->at == '(')
            skip_brackets(parser);
    } else {
        return accept_word(parser, "no_sanitize_address") ||
               accept_word(parser, "sanitize_address_dyninit");
    }
    return true;
}

static void parse_symbol_attachment(Parser *parser, CgenSymbol symbol) {
    Name name;
    uint32_t node = parse_attachment(parser, &name);
    if (symbol)
        reader_attach_to_symbol(parser->reader, symbol, name, node);
}

static CgenSymbol declare(Parser *parser, const char *start, Identifier name,
                          const Header *header) {
    locate_at(parser, start);
    CgenSymbol symbol = symbol_named(parser, name, header->symbol.space);
    reader_declare(parser->reader, symbol, header->symbol, header->linkage);
    return symbol;
}

static CgenSymbol parse_alias(Parser *parser, const char *start, Identifier name, Header header) {
    bool is_variadic;
    parse_type_or_function(parser, &is_variadic);
    expect(parser, ',');
    bool is_expression = peek_keyword(parser).class != KEYWORD_NONE;
    Constant meant =
        is_expression ? parse_constant(parser, CGEN_VOID) : parse_typed_constant(parser);
    header.symbol.kind = SYMBOL_ALIAS;
    header.symbol.is_defined = true;
    header.symbol.space = CGEN_SPACE_OF(meant.type) % SPACE_COUNT;
    CgenSymbol symbol = declare(parser, start, name, &header);
    reader_initialise(parser->reader, symbol, &meant);
    return symbol;
}

static CgenSymbol parse_variable(Parser *parser, const char *start, Identifier name,
                                 Header header) {
    Reader *reader = parser->reader;
    header.symbol.space = parse_space(parser);
    bool is_set_outside = accept_word(parser, "externally_initialized");
    if (accept_word(parser, "constant"))
        header.symbol.is_constant = !is_set_outside;
    else if (!accept_word(parser, "global"))
        expected(parser, "'global', 'constant' or 'alias'");
    Type type = parse_type(parser);
    header.symbol.is_defined = !header.is_external;
    header.symbol.size = type_size(reader->module, type);
    header.symbol.alignment = type_alignment(reader->module, type);
    CgenSymbol symbol = declare(parser, start, name, &header);
    if (header.symbol.is_defined) {
        reader_size_of(reader, type);
        Constant initialiser = parse_constant(parser, type);
        reader_initialise(reader, symbol, &initialiser);
    }
    return symbol;
}

static void parse_global(Parser *parser) {
    const char *start = parser->at;
    Identifier name = parse_identifier(parser, 1);
    expect(parser, '=');
    Header header = {0};
    parse_qualifiers(parser, &header);
    CgenSymbol symbol = accept_word(parser, "alias") ? parse_alias(parser, start, name, header)
                                                     : parse_variable(parser, start, name, header);
    while (accept(parser, ','))
        if (!parse_placement(parser, symbol))
            parse_symbol_attachment(parser, symbol);
    parse_function_attributes(parser, symbol);
}

/* Returns the parameters' names, in the local arena. */
static const Identifier *parse_parameters(Parser *parser, Symbol *symbol) {
    Reader *reader = parser->reader;
    ARRAY(Identifier) names = {0};
    parser->parameters.count = 0;
    expect(parser, '(');
    for (bool has_more = *parser->at != ')'; has_more; has_more = accept(parser, ',')) {
        locate_at(parser, parser->at);
        if (accept_word(parser, "...")) {
            if (symbol->is_defined)
                refuse(reader, "functions with variable arguments are not supported");
            break;
        }
        CgenParameter parameter = {.type = parse_type(parser)};
        parse_parameter_attributes(parser, &parameter);
        Identifier name = *parser->at == '%' ? parse_identifier(parser, 1) : (Identifier){0};
        if (name.name.text && name.number == NOT_NUMBERED && symbol->is_defined)
            parameter.name = reader_keep(reader, name.name);
        PUSH(reader->file, parser->parameters, parameter);
        PUSH(reader->local, names, name);
    }
    expect(parser, ')');
    symbol->signature.parameter_count = names.count;
    symbol->signature.parameters =
        arena_copy(reader->kept, parser->parameters.items, names.count * sizeof(CgenParameter));
    return names.items;
}

/* Intrinsics are known by their names, so what their declarations say is passed over. */
static bool skip_intrinsic(Parser *parser) {
    const char *start = parser->at;
    const char *name = start + strcspn(start, "@;\"\n");
    if (strncmp(name, "@llvm.", strlen("@llvm.")) != 0)
        return false;
    parser->at = name;
    parse_identifier(parser, 1);
    skip_brackets(parser);
    parse_qualifiers(parser, &(Header){0});
    parse_space(parser);
    parse_function_attributes(parser, 0);
    return true;
}

static void parse_function(Parser *parser, bool is_defined) {
    if (!is_defined && skip_intrinsic(parser))
        return;
    Header header = {.symbol = {.kind = SYMBOL_FUNCTION, .is_defined = is_defined}};
    CgenSignature *signature = &header.symbol.signature;
    while (*parser->at == '!')
        parse_symbol_attachment(parser, 0);
    parse_qualifiers(parser, &header);
    signature->convention = parse_convention(parser);
    parse_parameter_attributes(parser, &signature->result);
    signature->result.type = parse_type(parser);
    const char *start = parser->at;
    if (*start != '@')
        expected(parser, "the function's name");
    Identifier name = parse_identifier(parser, 1);
    const Identifier *parameters = parse_parameters(parser, &header.symbol);
    parse_qualifiers(parser, &(Header){0});
    header.symbol.space = parse_space(parser);
    CgenSymbol symbol = declare(parser, start, name, &header);
    do
        parse_function_attributes(parser, symbol);
    while (parse_placement(parser, symbol));
    if (!is_defined)
        return;
    while (*parser->at == '!')
        parse_symbol_attachment(parser, symbol);
    locate_at(parser, start);
    (parser->reader->crew_size ? pass_body : parse_body)(parser, symbol, parameters);
}

/* The data layout is always the family's, as it is the target's in llc. */
static void parse_target(Parser *parser) {
    bool is_triple = accept_word(parser, "triple");
    if (!is_triple)
        expect_word(parser, "datalayout");
    expect(parser, '=');
    locate_at(parser, parser->at);
    Name text = parse_string(parser);
    if (is_triple)
        reader_triple(parser->reader, text);
}

static void parse_entity(Parser *parser) {
    char first = *parser->at;
    if (first == '!') {
        parse_metadata_definition(parser);
    } else if (first == '@') {
        parse_global(parser);
    } else if (first == '%') {
        parse_type_definition(parser);
    } else if (first == '$') {
        parse_identifier(parser, 1);
        expect(parser, '=');
        expect_word(parser, "comdat");
        take_word(parser);
    } else if (accept_word(parser, "define")) {
        parse_function(parser, true);
    } else if (accept_word(parser, "declare")) {
        parse_function(parser, false);
    } else if (accept_word(parser, "attributes")) {
        parse_attribute_group(parser);
    } else if (accept_word(parser, "target")) {
        parse_target(parser);
    } else if (accept_word(parser, "source_filename")) {
        expect(parser, '=');
        parse_string(parser);
    } else if (accept_word(parser, "module")) {
        expect_word(parser, "asm");
        reader_assembly(parser->reader, parse_string(parser));
    } else if (first == '^' || accept_word(parser, "uselistorder") ||
               accept_word(parser, "uselistorder_bb")) {
        parser->at = skip_space(parser->at + strcspn(parser->at, "\r\n"));
    } else {
        expected(parser, "a definition or declaration of LLVM IR");
    }
}

void read_text(Reader *reader, const Source *source) {
    Parser parser = {.at = skip_space(source->text),
                     .start = source->text,
                     .end = source->text + source->length,
                     .base = source->base,
                     .largest_number = (uint32_t)source->length,
                     .body_end = source->text,
                     .bytes_per_value = USUAL_BYTES_PER_VALUE,
                     .reader = reader,

                     .phrases.numbers.arena = reader->file,
                     .globals.names.arena = reader->file,
                     .type_names.names.arena = reader->file,
                     .nodes.names.arena = reader->file,
                     .group_names.names.arena = reader->file};
    reader->format = &parser;
    reader->metadata = metadata_in_text;
    index_keywords(&parser);
    while (parser.at < parser.end) {
        locate_at(&parser, parser.at);
        parse_entity(&parser);
        arena_release(reader->local, (ArenaMark){0});
    }
    if (parser.passed.count)
        parse_passed_bodies(&parser);
    apply_attribute_groups(&parser);
    reader_apply_metadata(reader);
    reader->format = NULL;
}

/* The value of the attribute whose name's first quote is at `at`, if it has this name. */
static const char *stated_value(Compilation *compilation, const char *at, const char *name) {
    if (strncmp(at, name, strlen(name)) != 0)
        return NULL;
    at = skip_space(at + strlen(name));
    if (*at != '=' || *(at = skip_space(at + 1)) != '"' || at[1] == '"')
        return NULL;
    return arena_text(&compilation->module_arena, at + 1, strcspn(at + 1, "\""));
}

static bool is_in_comment(const char *start, const char *at) {
    while (at > start && *at != '\n' && *at != ';')
        at--;
    return *at == ';';
}

/* Bodies hold next to no quotes, so hopping from one to the next is fast. */
void find_target_in_text(Compilation *compilation, TargetRequest *request) {
    const char *start = compilation->source.text;
    for (const char *at = start; (at = strchr(at, '"')); at++) {
        if (at[1] != 't')
            continue;
        const char *processor =
            request->stated_processor ? NULL : stated_value(compilation, at, "\"target-cpu\"");
        const char *features =
            request->stated_features ? NULL : stated_value(compilation, at, "\"target-features\"");
        if ((!processor && !features) || is_in_comment(start, at))
            continue;
        if (processor) {
            request->stated_processor = processor;
            request->stated_location = (CgenLocation)(at - start) + 1;
        } else {
            request->stated_features = features;
        }
    }
}
