/* The parser works on the characters themselves, with no stream of tokens between. It always
 * stands at the start of a token, and the zero byte after the source stops every scan. */
#ifndef CGEN_READ_TEXT_PARSER_H
#define CGEN_READ_TEXT_PARSER_H

#include "00-support/text.h"
#include "04-read/reader.h"

typedef enum KeywordClass {
    KEYWORD_NONE,
    KEYWORD_LINKAGE,    /* LlvmLinkage */
    KEYWORD_VISIBILITY, /* Visibility */
    KEYWORD_LOCAL,      /* whether it says that the symbol is local */
    KEYWORD_ATTRIBUTE,  /* its number */
    KEYWORD_FLAG,       /* CgenFlag */
    KEYWORD_ORDERING,   /* CgenOrdering */
    /* Instructions, with their operators. */
    KEYWORD_BINARY,
    KEYWORD_CAST,
    KEYWORD_INSTRUCTION,
    KEYWORD_UNSUPPORTED,
} KeywordClass;

typedef struct Keyword {
    uint32_t class : 8;
    uint32_t value : 24;
} Keyword;

enum { FLAG_FAST_MATH = (CGEN_FLAG_REASSOCIATE << 1) - CGEN_FLAG_NO_NANS };

/* What follows a "%", "@", "!" or "#". */
typedef struct Identifier {
    Name name;
    uint32_t number; /* NOT_NUMBERED if it is a name */
} Identifier;

#define NOT_NUMBERED UINT32_MAX

/* From identifiers to numbers, where 0 is none. */
typedef struct Scope {
    NameTable names;
    Ids numbered;
} Scope;

typedef struct NamedType {
    const char *body;
    Type type;
    bool is_begun;
} NamedType;

typedef ARRAY(Attribute) Attributes;

typedef struct GroupUse {
    CgenSymbol symbol;
    Identifier group;
} GroupUse;

/* A body that is left to a crew. */
typedef struct PassedBody {
    CgenSymbol symbol;
    CgenLocation location;
    const char *start, *end; /* at its braces */
    const Identifier *parameters;
} PassedBody;

enum { USUAL_BYTES_PER_VALUE = 28 };

/* What some stretches of text have meant, which a module repeats again and again. */
typedef struct Phrases {
    NameTable numbers; /* a vector's Type, or one more than the index of a call's head */
    ARRAY(Call) heads; /* of calls of intrinsics, up to their arguments */
    Name flags_text;   /* of the latest instruction that had several */
    uint32_t flags;
} Phrases;

typedef struct Parser {
    const char *at;
    const char *start, *end;
    CgenLocation base;
    Reader *reader;
    uint32_t depth;
    uint32_t largest_number; /* of an identifier */

    struct KeywordEntry *keywords;
    const char *word_start, *word_end; /* of the last word that was looked up */
    Keyword word;

    Scope globals, type_names, nodes, group_names;
    ARRAY(NamedType) types;
    bool has_all_types;
    ARRAY(Attributes) groups;
    ARRAY(GroupUse) group_uses;
    ARRAY(PassedBody) passed;
    const char *body_end;     /* as far as room for values has been reserved */
    uint32_t bytes_per_value; /* the fewest that a body is expected to take */

    Phrases phrases;

    Scope locals;
    uint32_t next_number;
    Ids operands, blocks; /* of one instruction */
    ARRAY(CgenParameter) parameters;
} Parser;

/* Characters and tokens. */

enum { CHARACTER_SPACE = 1, CHARACTER_NAME = 2, CHARACTER_BRACKET = 4 };
extern const uint8_t character_classes[256];

static inline bool is_in_class(char character, uint32_t class) {
    return character_classes[(uint8_t)character] & class;
}

static inline bool is_digit(char character) {
    return character >= '0' && character <= '9';
}

static inline bool is_lower_case(char character) {
    return character >= 'a' && character <= 'z';
}

const char *skip_space_slowly(const char *at);

/* Skips comments too. */
static inline const char *skip_space(const char *at) {
    at += *at == ' ';
    return is_in_class(*at, CHARACTER_SPACE) ? skip_space_slowly(at) : at;
}

static inline const char *end_of_word(const char *at) {
    while (is_in_class(*at, CHARACTER_NAME))
        at++;
    return at;
}

/* Makes this the place that the reader's errors and instructions get. */
static inline void locate_at(Parser *parser, const char *at) {
    parser->reader->location = parser->base + (CgenLocation)(at - parser->start) + 1;
}

_Noreturn void expected(Parser *parser, const char *what);
_Noreturn void expected_character(Parser *parser, char character);

static inline bool accept(Parser *parser, char character) {
    if (*parser->at != character)
        return false;
    parser->at = skip_space(parser->at + 1);
    return true;
}

static inline void expect(Parser *parser, char character) {
    if (!accept(parser, character))
        expected_character(parser, character);
}

/* Unrolls to one comparison for each letter, and so never reads past the source. */
__attribute__((always_inline)) static inline bool is_at_word(const char *at, const char *word) {
    size_t length = strlen(word);
#pragma GCC unroll 16
    for (size_t index = 0; index < length; index++)
        if (at[index] != word[index])
            return false;
    return !is_in_class(at[length], CHARACTER_NAME);
}

__attribute__((always_inline)) static inline bool accept_word(Parser *parser, const char *word) {
    if (!is_at_word(parser->at, word))
        return false;
    parser->at = skip_space(parser->at + strlen(word));
    return true;
}

void expect_word(Parser *parser, const char *word);

/* A comma that leads to more of an instruction, and not to its metadata. */
static inline bool accept_inner_comma(Parser *parser) {
    return *parser->at == ',' && *skip_space(parser->at + 1) != '!' && accept(parser, ',');
}

void index_keywords(Parser *parser);
Keyword look_up_word(Parser *parser);

/* The keyword that the parser stands at, which `take_word` passes. */
static inline Keyword peek_keyword(Parser *parser) {
    return parser->word_start == parser->at ? parser->word : look_up_word(parser);
}

static inline Name take_word(Parser *parser) {
    const char *start = parser->at;
    const char *end = parser->word_start == start ? parser->word_end : end_of_word(start);
    parser->at = skip_space(end);
    return (Name){start, (uint32_t)(end - start)};
}

enum { SHORT_NUMBER_DIGITS = 9 };

uint64_t parse_long_number(Parser *parser);

static inline uint64_t parse_number(Parser *parser) {
    uint32_t number;
    const char *end = scan_digits(parser->at, &number);
    if (end == parser->at || end - parser->at > SHORT_NUMBER_DIGITS)
        return parse_long_number(parser);
    parser->at = skip_space(end);
    return number;
}

/* Lasts until reading ends. */
Name parse_string(Parser *parser);
Name parse_name(Parser *parser);

/* The parser stands `skipped` characters before it. Numbers index an array, so one far beyond what
 * the source could use is taken as a name. */
__attribute__((always_inline)) static inline Identifier parse_identifier(Parser *parser,
                                                                         uint32_t skipped) {
    const char *start = parser->at + skipped;
    uint32_t number;
    const char *end = scan_digits(start, &number);
    if (end == start || is_in_class(*end, CHARACTER_NAME) || end - start > SHORT_NUMBER_DIGITS ||
        number > parser->largest_number) {
        parser->at = start;
        return (Identifier){parse_name(parser), NOT_NUMBERED};
    }
    parser->at = skip_space(end);
    return (Identifier){{start, (uint32_t)(end - start)}, number};
}

uint32_t scope_find(const Scope *scope, Identifier identifier);
uint32_t *scope_slot_slowly(Scope *scope, Identifier identifier);

/* Lasts until the next call. */
static inline uint32_t *scope_slot(Scope *scope, Identifier identifier) {
    return identifier.number < scope->numbered.count ? &scope->numbered.items[identifier.number]
                                                     : scope_slot_slowly(scope, identifier);
}

/* The text from here through the next such character. It is empty unless that is near. */
static inline Name phrase_through(const Parser *parser, const char *from, char last) {
    enum { LONGEST_PHRASE = 128 };
    size_t left = (size_t)(parser->end - from);
    const char *end = memchr(from, last, left < LONGEST_PHRASE ? left : LONGEST_PHRASE);
    return (Name){parser->at, end ? (uint32_t)(end + 1 - parser->at) : 0};
}

/* Passes an opening bracket of any kind, and all up to the one that closes it. */
void skip_brackets(Parser *parser);
/* Counts one level of nesting; the caller takes it from `depth` again. */
void nest(Parser *parser);

/* Types. */

/* For a function's type, gives its result. */
Type parse_type_or_function(Parser *parser, bool *is_variadic);

/* Most types are one of a few, before a value. The source is known to go on for eight bytes. */
__attribute__((always_inline)) static inline bool accept_before_value(Parser *parser,
                                                                      const char *type) {
    size_t length = strlen(type);
    if (memcmp(parser->at, type, length) != 0 ||
        (parser->at[length] != '%' && !is_digit(parser->at[length])))
        return false;
    parser->at += length;
    return true;
}

static inline Type parse_type(Parser *parser) {
    if (parser->end - parser->at >= 8) {
        if (accept_before_value(parser, "i32 "))
            return CGEN_I32;
        if (accept_before_value(parser, "float "))
            return CGEN_F32;
        if (accept_before_value(parser, "i64 "))
            return CGEN_I64;
        if (accept_before_value(parser, "double "))
            return CGEN_F64;
    }
    return parse_type_or_function(parser, NULL);
}

/* An optional "addrspace(N)". */
uint32_t parse_space(Parser *parser);
void parse_type_definition(Parser *parser);

/* Constants. `type` may be void for a symbol or an expression. */

Constant parse_constant(Parser *parser, Type type);
Constant parse_typed_constant(Parser *parser);
CgenSymbol symbol_named(Parser *parser, Identifier identifier, uint32_t space);
uint32_t parse_flags(Parser *parser);
uint32_t parse_predicate(Parser *parser, bool is_float);

/* Attributes and metadata. */

const char *parse_convention(Parser *parser);
void parse_parameter_attributes(Parser *parser, CgenParameter *parameter);
/* Those of `symbol`, or of a call if that is 0. */
void parse_function_attributes(Parser *parser, CgenSymbol symbol);
void parse_attribute_group(Parser *parser);
void apply_attribute_groups(Parser *parser);

/* Passes an operand that starts with "!", and returns its handle. */
uint32_t skip_metadata(Parser *parser);
void parse_metadata_definition(Parser *parser);
/* Passes "!name !node", and returns the node. */
uint32_t parse_attachment(Parser *parser, Name *name);
Metadata metadata_in_text(Reader *reader, uint32_t handle);

/* Functions. */

/* The next closing brace that starts a line, or NULL. */
const char *likely_end_of_body(const char *at);
void parse_body(Parser *parser, CgenSymbol symbol, const Identifier *parameters);
/* Leaves it to the next function, which needs a crew. */
void pass_body(Parser *parser, CgenSymbol symbol, const Identifier *parameters);
void parse_passed_bodies(Parser *parser);
/* Returns 0 if it gives no value. */
Value parse_ir_instruction(Parser *parser);
Value parse_call(Parser *parser, uint32_t flags);
Value parse_any_value(Parser *parser, Type type);
Block parse_block(Parser *parser);

/* Values and blocks share one scope. */
#define BLOCK_BIT 0x80000000u

/* Most operands are an earlier value by its number, or a short integer. */
static inline Value parse_value(Parser *parser, Type type) {
    Function *function = parser->reader->function;
    bool is_local = *parser->at == '%';
    const char *digits = parser->at + is_local;
    uint32_t number;
    const char *end = scan_digits(digits, &number);
    if ((size_t)(end - digits - 1) >= SHORT_NUMBER_DIGITS || is_in_class(*end, CHARACTER_NAME))
        return parse_any_value(parser, type);
    Value value = 0;
    if (is_local && number < parser->locals.numbered.count)
        value = parser->locals.numbered.items[number];
    else if (!is_local && (type == CGEN_I32 || type == CGEN_I64))
        value = value_intern(function, CGEN_OP_CONSTANT, type, number);
    if (!value || value & BLOCK_BIT || type_of(function, value) != type)
        return parse_any_value(parser, type);
    parser->at = skip_space(end);
    return value;
}

#endif
