/* Literals, aggregates and constant expressions. */
#include "04-read/text/parser.h"

#include "00-support/bits.h"
#include "03-ir/print.h"

#include <glib.h>

static _Noreturn void expected_constant(Parser *parser, Type type) {
    Reader *reader = parser->reader;
    expected(parser, type == CGEN_VOID ? "a function"
                                       : arena_format(reader->local, "a value of type %s",
                                                      type_text(reader->compilation, type)));
}

static uint64_t with_sign(uint64_t magnitude, bool is_negative) {
    return (magnitude ^ -(uint64_t)is_negative) + is_negative;
}

/* Bits beyond the type's are dropped, as by LLVM. */
static Constant parse_long_integer(Parser *parser, Type type) {
    const char *at = parser->at;
    bool is_negative = *at == '-';
    uint32_t base = *at == 'u' ? 16 : 10;
    at += base == 16 ? strlen("u0x") : is_negative;
    uint32_t count = (CGEN_WIDTH_OF(type) + 31) / 32;
    uint32_t *words = NEW_ARRAY(parser->reader->local, uint32_t, count);
    const char *digits = at;
    for (; (uint32_t)g_ascii_xdigit_value(*at) < base && at - digits < WIDEST_INTEGER; at++) {
        int64_t carry = is_negative ? -g_ascii_xdigit_value(*at) : g_ascii_xdigit_value(*at);
        for (uint32_t index = 0; index < count; index++, carry >>= 32)
            words[index] = (uint32_t)(carry += (int64_t)words[index] * base);
    }
    if (at == digits || is_in_class(*at, CHARACTER_NAME))
        expected_constant(parser, type);
    parser->at = skip_space(at);
    return constant_integer(type, words);
}

/* Takes the digits among eight characters at once, and returns how many they are. */
static inline uint32_t scan_eight_digits(const char *at, uint64_t *number) {
    const uint64_t ones = UINT64_MAX / UINT8_MAX;
    uint64_t digits;
    memcpy(&digits, at, sizeof digits);
    digits = GUINT64_FROM_LE(digits) ^ '0' * ones;
    uint64_t others = (digits | (digits + 6 * ones)) & 0xf0 * ones;
    uint32_t count = ((uint32_t)__builtin_ctzll(others >> 4 | UINT64_C(1) << 63) + 1) / 8;
    digits = digits << (32 - 4 * count) << (32 - 4 * count);
    digits = (digits * 10 + (digits >> 8)) & UINT64_C(0x00ff00ff00ff00ff);
    digits = (digits * 100 + (digits >> 16)) & UINT64_C(0x0000ffff0000ffff);
    *number = (uint32_t)(digits * 10000 + (digits >> 32));
    return count;
}

static inline Constant parse_integer(Parser *parser, Type type) {
    bool is_negative = *parser->at == '-';
    const char *digits = parser->at + is_negative;
    const char *at = digits;
    uint64_t bits = 0;
    if (parser->end - at >= 8)
        at += scan_eight_digits(at, &bits);
    for (; is_digit(*at); at++)
        bits = bits * 10 + (uint64_t)(*at - '0');
    if (at == digits || is_in_class(*at, CHARACTER_NAME) || CGEN_WIDTH_OF(type) > 64)
        return parse_long_integer(parser, type);
    parser->at = skip_space(at);
    return (Constant){.type = type,
                      .bits = with_sign(bits, is_negative) & low_bits(CGEN_WIDTH_OF(type))};
}

/* Gives the bits of a double in a narrower format, if that loses nothing. */
static bool narrow(uint64_t *bits, uint32_t exponent_bits, uint32_t fraction_bits) {
    enum { FRACTION = 52, BIAS = 1023 };
    int64_t bias = (int64_t)low_bits(exponent_bits - 1);
    int64_t exponent = (int64_t)(*bits >> FRACTION & low_bits(11)) - BIAS;
    uint64_t fraction = *bits & low_bits(FRACTION);
    uint64_t dropped = FRACTION - fraction_bits;
    if (exponent == BIAS + 1) {
        exponent = bias + 1;
    } else if (exponent > bias) {
        return false;
    } else if (exponent <= -bias) {
        if (*bits << 1)
            fraction |= UINT64_C(1) << FRACTION;
        dropped = MIN(dropped + (uint64_t)(1 - bias - exponent), 63);
        exponent = -bias;
    }
    *bits = (*bits >> 63 << exponent_bits | (uint64_t)(exponent + bias)) << fraction_bits |
            fraction >> dropped;
    return !(fraction & low_bits((uint32_t)dropped));
}

/* LLVM writes most as "-1.250000e+02". Those digits and a small power of ten are exact as doubles,
 * so one operation on them rounds rightly. */
static double scan_decimal(const char *start, char **end) {
    enum { PLACES = 6, EXACT_POWERS = 22 };
    const char *at = start + (*start == '-');
    uint32_t whole, fraction = 0, exponent = 0;
    const char *point = scan_digits(at, &whole);
    const char *letter = *point == '.' ? scan_digits(point + 1, &fraction) : point;
    if (point != at + 1 || letter != point + 1 + PLACES || *letter != 'e' ||
        (letter[1] != '+' && letter[1] != '-') ||
        scan_digits(letter + 2, &exponent) != letter + 4 || exponent + PLACES > EXACT_POWERS)
        return scan_double(start, end);
    int32_t power = (letter[1] == '-' ? -(int32_t)exponent : (int32_t)exponent) - PLACES;
    double digits = (whole * 1e6 + fraction) * (at == start ? 1 : -1), scale = 1;
    for (int32_t left = ABS(power); left; left--)
        scale *= 10;
    *end = (char *)letter + 4;
    return power < 0 ? digits / scale : digits * scale;
}

static Constant parse_float(Parser *parser, Type type) {
    const char *start = parser->at;
    bool is_hexadecimal = start[0] == '0' && start[1] == 'x';
    bool is_native = is_hexadecimal && start[2] == (type == CGEN_BF16 ? 'R' : 'H');
    const char *digits = is_hexadecimal ? start + 2 + is_native : start;
    char *end = (char *)digits;
    uint64_t bits = 0;
    if (is_hexadecimal) {
        for (; g_ascii_isxdigit(*end) && end - digits < (is_native ? 4 : 16); end++)
            bits = bits << 4 | (uint64_t)g_ascii_xdigit_value(*end);
    } else {
        double number = scan_decimal(start, &end);
        memcpy(&bits, &number, sizeof bits);
    }
    if (end == digits || is_in_class(*end, CHARACTER_NAME) ||
        (is_native && CGEN_WIDTH_OF(type) != 16))
        expected_constant(parser, type);
    uint32_t exponent_bits = type == CGEN_F16 ? 5 : 8;
    if (!is_native && type != CGEN_F64 &&
        !narrow(&bits, exponent_bits, CGEN_WIDTH_OF(type) - 1 - exponent_bits)) {
        locate_at(parser, start);
        refuse(parser->reader, "no %s has exactly this value; write the nearest one in full",
               type_text(parser->reader->compilation, type));
    }
    parser->at = skip_space(end);
    return (Constant){.type = type, .bits = bits};
}

static Constant parse_bytes(Parser *parser, Type type) {
    Reader *reader = parser->reader;
    locate_at(parser, parser->at++);
    Name text = parse_string(parser);
    reader_expect_type(reader, reader_array_type(reader, CGEN_I8, text.length), type);
    return (Constant){.kind = CONSTANT_BYTES, .type = type, .bytes = (const uint8_t *)text.text};
}

static void parse_list(Parser *parser, Constant *constant) {
    ARRAY(Constant) members = {0};
    do {
        accept_word(parser, "inrange");
        Constant member = parse_typed_constant(parser);
        PUSH(parser->reader->local, members, member);
    } while (accept(parser, ','));
    constant->members = members.items;
    constant->count = members.count;
}

/* Appends a digit to the number, and returns whether there is one. */
static inline uint32_t scan_digit(const char *at, uint64_t *number) {
    uint32_t digit = (uint8_t)*at - (uint32_t)'0', is_one = digit < 10;
    *number += (*number * 9 + digit) & -(uint64_t)is_one;
    return is_one;
}

/* Tables of random words can be most of a file, and no branch could foresee their signs or lengths.
 * Takes up to `most` that are written as LLVM does, each after a comma, and returns how many. */
OUT_OF_LINE static uint64_t take_words(Parser *parser, uint8_t *bytes, uint64_t most,
                                       uint64_t *any_bits) {
    static const char lead[] = ", i32 ";
    enum { LEAD = sizeof lead - 1, LONGEST = LEAD + sizeof "-4294967295" };
    const char *at = parser->at, *end = parser->end;
    uint64_t taken = 0;
    for (; taken < most && end - at > LONGEST && !memcmp(at, lead, LEAD); taken++) {
        bool is_negative = at[LEAD] == '-';
        const char *digits = at + LEAD + is_negative;
        uint64_t magnitude;
        const char *after = digits + scan_eight_digits(digits, &magnitude);
        after += scan_digit(after, &magnitude);
        after += scan_digit(after, &magnitude);
        if (after == digits || *after != ',')
            break;
        uint32_t word = (uint32_t)with_sign(magnitude, is_negative);
        memcpy(bytes + taken * sizeof word, &word, sizeof word);
        *any_bits |= word;
        at = after;
    }
    parser->at = at;
    return taken;
}

/* A table of plain numbers goes straight into bytes. For any other array this returns false, and
 * may have passed some of it. */
static bool parse_table(Parser *parser, Constant *table) {
    const Module *module = parser->reader->module;
    if (CGEN_KIND_OF(table->type) != CGEN_KIND_AGGREGATE ||
        aggregate_of(module, table->type)->offsets)
        return false;
    Type element = type_member(module, table->type, 0);
    bool is_float = element == CGEN_F32 || element == CGEN_F64;
    uint64_t count = type_member_count(module, table->type), any_bits = 0;
    if (!(is_float || element == CGEN_I16 || element == CGEN_I32 || element == CGEN_I64) ||
        !count || count > (uint64_t)(parser->end - parser->at))
        return false;
    size_t size = CGEN_WIDTH_OF(element) / 8;
    uint8_t *bytes = arena_take(parser->reader->local, count * size + sizeof(uint64_t));
    for (uint64_t index = 0; index < count; index++) {
        if (!accept(parser, index ? ',' : '[') || !is_lower_case(*parser->at) ||
            parse_type(parser) != element || !(is_digit(*parser->at) || *parser->at == '-'))
            return false;
        uint64_t bits =
            (is_float ? parse_float(parser, element) : parse_integer(parser, element)).bits;
        memcpy(bytes + index * size, &bits, sizeof bits);
        any_bits |= bits;
        if (element == CGEN_I32)
            index += take_words(parser, bytes + (index + 1) * size, count - index - 1, &any_bits);
    }
    if (any_bits)
        *table = (Constant){.kind = CONSTANT_BYTES, .type = table->type, .bytes = bytes};
    return accept(parser, ']');
}

static Constant parse_members(Parser *parser, Type type) {
    Constant constant = {.kind = CONSTANT_MEMBERS, .type = type};
    bool is_packed =
        *parser->at == '<' && *skip_space(parser->at + 1) == '{' && accept(parser, '<');
    char close = *parser->at == '<' ? '>' : *parser->at == '[' ? ']' : '}';
    accept(parser, *parser->at);
    if (*parser->at != close)
        parse_list(parser, &constant);
    expect(parser, close);
    if (is_packed)
        expect(parser, '>');
    return constant;
}

static Constant parse_splat(Parser *parser, Type type) {
    expect(parser, '(');
    Constant member = parse_typed_constant(parser);
    expect(parser, ')');
    return (Constant){.kind = CONSTANT_SPLAT,
                      .type = type,
                      .count = 1,
                      .members = arena_copy(parser->reader->local, &member, sizeof member)};
}

static uint32_t parse_each_flag(Parser *parser) {
    uint32_t flags = 0;
    /* Most often a type follows, and these are the commonest. */
    while (is_lower_case(*parser->at) && !is_digit(parser->at[1]) &&
           !is_at_word(parser->at, "float") && peek_keyword(parser).class == KEYWORD_FLAG) {
        flags |= parser->word.value;
        take_word(parser);
    }
    return flags;
}

uint32_t parse_flags(Parser *parser) {
    enum { SEVERAL = 16 };
    Phrases *phrases = &parser->phrases;
    const char *start = parser->at;
    Name known = phrases->flags_text;
    if (known.length && *start == *known.text && parser->end - start > known.length &&
        !memcmp(start, known.text, known.length)) {
        parser->at = skip_space(start + known.length);
        return phrases->flags | parse_each_flag(parser);
    }
    uint32_t flags = parse_each_flag(parser);
    if (parser->at - start > SEVERAL && parser->at[-1] == ' ') {
        phrases->flags_text = (Name){start, (uint32_t)(parser->at - start)};
        phrases->flags = flags;
    }
    return flags;
}

uint32_t parse_predicate(Parser *parser, bool is_float) {
    static const char floats[][6] = {"false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord",
                                     "uno",   "ueq", "ugt", "uge", "ult", "ule", "une", "true"};
    static const char integers[][6] = {"",    "eq",  "ugt", "uge",
                                       "ult", "ule", "ne",  [CGEN_SIGNED | CGEN_GREATER] = "sgt",
                                       "sge", "slt", "sle"};
    const char(*names)[6] = is_float ? floats : integers;
    const char *start = parser->at;
    Name word = take_word(parser);
    char padded[6] = {0};
    memcpy(padded, word.text, MIN(word.length, sizeof padded));
    for (uint32_t index = 0; index < (is_float ? COUNT_OF(floats) : COUNT_OF(integers)); index++)
        if (word.length && !memcmp(padded, names[index], sizeof padded))
            return index;
    parser->at = start;
    expected(parser,
             is_float ? "a predicate such as 'oeq' or 'ult'" : "a predicate such as 'eq' or 'slt'");
}

/* 0 if it is not allowed in a constant. */
static uint32_t operand_count_of(Keyword keyword) {
    if (keyword.class != KEYWORD_INSTRUCTION)
        return keyword.class == KEYWORD_CAST ? 1 : keyword.class == KEYWORD_BINARY ? 2 : 0;
    switch (keyword.value) {
    case LLVM_ELEMENT_ADDRESS:
    case CGEN_OP_FNEG:
        return 1;
    case CGEN_OP_ICMP:
    case CGEN_OP_FCMP:
    case CGEN_OP_EXTRACT_ELEMENT:
        return 2;
    case CGEN_OP_SELECT:
    case CGEN_OP_INSERT_ELEMENT:
        return 3;
    default:
        return 0;
    }
}

static Constant parse_expression(Parser *parser, Type type) {
    Keyword keyword = peek_keyword(parser);
    uint32_t count = operand_count_of(keyword);
    if (!count)
        expected_constant(parser, type);
    take_word(parser);
    Constant constant = {.kind = CONSTANT_EXPRESSION, .operation = keyword.value, .type = type};
    parse_flags(parser);
    if (keyword.value == CGEN_OP_ICMP || keyword.value == CGEN_OP_FCMP)
        constant.detail = parse_predicate(parser, keyword.value == CGEN_OP_FCMP);
    if (accept_word(parser, "inrange"))
        skip_brackets(parser);
    expect(parser, '(');
    if (keyword.value == LLVM_ELEMENT_ADDRESS) {
        constant.detail = parse_type(parser);
        expect(parser, ',');
    }
    parse_list(parser, &constant);
    if (constant.count != count && keyword.value != LLVM_ELEMENT_ADDRESS)
        expected(parser, arena_format(parser->reader->local, "%u operands before this", count));
    if (keyword.class == KEYWORD_CAST) {
        expect_word(parser, "to");
        constant.type = parse_type(parser);
    } else if (type == CGEN_VOID) {
        constant.type = constant.members->type;
    }
    expect(parser, ')');
    return constant;
}

static Constant parse_compound(Parser *parser, Type type) {
    const char *start = parser->at;
    Constant table = {.type = type};
    if (*start == '[' && parse_table(parser, &table))
        return table;
    parser->at = start;
    CgenLocation location = parser->reader->location;
    nest(parser);
    Constant constant = *start == '<' || *start == '[' || *start == '{'
                            ? parse_members(parser, type)
                        : accept_word(parser, "splat") ? parse_splat(parser, type)
                                                       : parse_expression(parser, type);
    parser->depth--;
    locate_at(parser, start);
    if (type != CGEN_VOID)
        reader_expect_type(parser->reader, constant.type, type);
    constant = constant_finish(parser->reader, constant);
    parser->reader->location = location;
    return constant;
}

CgenSymbol symbol_named(Parser *parser, Identifier identifier, uint32_t space) {
    CgenSymbol symbol = scope_find(&parser->globals, identifier);
    if (symbol)
        return symbol;
    if (parser->reader->member)
        reader_give_up(parser->reader);
    symbol = reader_new_symbol(
        parser->reader, identifier.number == NOT_NUMBERED ? identifier.name : name_of(""), space);
    return *scope_slot(&parser->globals, identifier) = symbol;
}

static Constant parse_symbol(Parser *parser, Type type) {
    Reader *reader = parser->reader;
    if (type != CGEN_VOID && type != CGEN_POINTER(CGEN_SPACE_OF(type)))
        expected_constant(parser, type);
    CgenLocation location = reader->location;
    locate_at(parser, parser->at);
    CgenSymbol symbol = symbol_named(parser, parse_identifier(parser, 1), CGEN_SPACE_OF(type));
    Type own = CGEN_POINTER(symbol_at(reader->module, symbol)->space);
    reader_expect_type(reader, own, type == CGEN_VOID ? own : type);
    reader->location = location;
    return (Constant){.kind = CONSTANT_SYMBOL, .type = own, .bits = symbol};
}

Constant parse_constant(Parser *parser, Type type) {
    const char *at = parser->at;
    CgenTypeKind kind = type_is_vector(type) ? CGEN_KIND_AGGREGATE : CGEN_KIND_OF(type);
    if (is_digit(*at) || *at == '-' || *at == '+' || (*at == 'u' && at[1] == '0' && at[2] == 'x')) {
        if (kind == CGEN_KIND_INTEGER)
            return parse_integer(parser, type);
        if (kind == CGEN_KIND_FLOAT || kind == CGEN_KIND_BFLOAT)
            return parse_float(parser, type);
        expected_constant(parser, type);
    }
    if (*at == '@')
        return parse_symbol(parser, type);
    if (*at == 'c' && at[1] == '"')
        return parse_bytes(parser, type);
    Type given = type == CGEN_VOID ? CGEN_POINTER(0) : type;
    if (accept_word(parser, "poison") || accept_word(parser, "undef"))
        return (Constant){.kind = CONSTANT_UNDEF, .type = given};
    if (type == CGEN_I1 && (accept_word(parser, "true") || accept_word(parser, "false")))
        return (Constant){.type = type, .bits = *at == 't'};
    if (accept_word(parser, "zeroinitializer") ||
        ((kind == CGEN_KIND_POINTER || type == CGEN_VOID) && accept_word(parser, "null")))
        return (Constant){.type = given};
    return parse_compound(parser, type);
}

Constant parse_typed_constant(Parser *parser) {
    const char *start = parser->at;
    Type type = parse_type(parser);
    if (type == CGEN_VOID) {
        parser->at = start;
        expected(parser, "the type of a value");
    }
    return parse_constant(parser, type);
}
