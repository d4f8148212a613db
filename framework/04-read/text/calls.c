/* Calls of functions, of intrinsics and of inline assembly. */
#include "04-read/text/parser.h"

static void parse_assembly(Parser *parser, Call *call) {
    if (accept_word(parser, "sideeffect"))
        call->flags |= CGEN_FLAG_SIDE_EFFECTS;
    accept_word(parser, "alignstack");
    call->signature.assembly = reader_keep(parser->reader, parse_string(parser));
    expect(parser, ',');
    call->signature.constraints = reader_keep(parser->reader, parse_string(parser));
}

static void parse_callee(Parser *parser, Call *call, uint32_t space) {
    Reader *reader = parser->reader;
    const char *start = parser->at;
    if (*start == '@') {
        Name name = parse_identifier(parser, 1).name;
        if (is_intrinsic_name(name)) {
            CgenLocation location = reader->location;
            locate_at(parser, start);
            call->intrinsic = reader_intrinsic(reader, name);
            reader->location = location;
            return;
        }
        parser->at = start;
    }
    if (accept_word(parser, "asm"))
        parse_assembly(parser, call);
    else
        call->callee = parse_value(parser, CGEN_POINTER(space));
}

static void parse_argument(Parser *parser, Call *call) {
    Reader *reader = parser->reader;
    if (accept_word(parser, "metadata")) {
        if (parser->at[0] == '!' && parser->at[1] == '"') {
            parser->at++;
            call->text = parse_string(parser);
        } else {
            call->metadata = skip_metadata(parser);
        }
        call->has_metadata = true;
        return;
    }
    CgenParameter parameter = {.type = parse_type(parser)};
    parse_parameter_attributes(parser, &parameter);
    Value argument = parse_value(parser, parameter.type);
    PUSH(reader->file, parser->parameters, parameter);
    PUSH(reader->file, parser->operands, argument);
}

static void parse_arguments(Parser *parser, Call *call) {
    parser->parameters.count = 0;
    PUSH(parser->reader->file, parser->operands, 0);
    if (call->intrinsic && intrinsic_is_ignored(call->intrinsic)) {
        skip_brackets(parser);
    } else {
        expect(parser, '(');
        for (bool has_more = *parser->at != ')'; has_more; has_more = accept(parser, ','))
            parse_argument(parser, call);
        expect(parser, ')');
    }
    call->signature.parameters = parser->parameters.items;
    call->signature.parameter_count = parser->parameters.count;
    call->arguments = parser->operands.items + 1;
}

static Call parse_head(Parser *parser) {
    Phrases *phrases = &parser->phrases;
    Name phrase = phrase_through(parser, parser->at, '@');
    if (phrase.length)
        phrase = phrase_through(parser, phrase.text + phrase.length, '(');
    uint32_t number = name_find(&phrases->numbers, phrase);
    if (number) {
        parser->at += phrase.length - 1;
        return phrases->heads.items[number - 1];
    }
    Call call = {.flags = parse_flags(parser)};
    call.signature.convention = parse_convention(parser);
    parse_parameter_attributes(parser, &call.signature.result);
    uint32_t space = parse_space(parser);
    call.signature.result.type = parse_type_or_function(parser, &call.is_variadic);
    parse_callee(parser, &call, space);
    if (call.intrinsic && parser->at + 1 == phrase.text + phrase.length) {
        PUSH(parser->reader->file, phrases->heads, call);
        *name_slot(&phrases->numbers, phrase) = phrases->heads.count;
    }
    return call;
}

Value parse_call(Parser *parser, uint32_t flags) {
    Reader *reader = parser->reader;
    CgenLocation location = reader->location;
    Call call = parse_head(parser);
    call.flags |= flags;
    parse_arguments(parser, &call);
    parse_function_attributes(parser, 0);
    if (*parser->at == '[') /* operand bundles */
        skip_brackets(parser);
    reader->location = location;
    return reader_call(reader, &call);
}
