/* What the family's notations and operand rules share. */
#ifndef AMDGPU_SYNTAX_SYNTAX_H
#define AMDGPU_SYNTAX_SYNTAX_H

#include <cgen/syntax.h>
#include <string.h>

typedef const CgenSyntaxContext Syntax;

/* Questions about the target, and about the instruction at hand. */
static inline bool syntax_has_trait(Syntax *syntax, const char *name) {
    return syntax->host->has_trait(syntax, name);
}

static inline int32_t syntax_position(Syntax *syntax, const char *operand) {
    return syntax->host->position(syntax, operand);
}

static inline bool syntax_form_has(Syntax *syntax, const char *attribute) {
    return syntax->host->takes_attribute(syntax, attribute);
}

bool syntax_has_feature(Syntax *syntax, const char *name);
/* The index of an attribute among the operands, or CGEN_NOT_FOUND. */
int32_t syntax_attribute_index(Syntax *syntax, const char *name);
/* 0 if it is not given. */
int64_t syntax_attribute(Syntax *syntax, const char *name);

/* The words of a vocabulary that the processor has. */
#define FOR_EACH_WORD(word, syntax, vocabulary)                                        \
    for (CgenTerm word = {0}; (syntax)->host->next_term(syntax, vocabulary, &(word));) \
        if ((word).is_available)

bool has_vocabulary(Syntax *syntax, const char *name);
/* The processor's word for a value, or NULL. */
const char *word_for(Syntax *syntax, const char *vocabulary, int64_t value);
/* Takes a word of the vocabulary, if the processor has it and it is next. */
bool take_word(Syntax *syntax, CgenScanner *scanner, const char *vocabulary, int64_t *value);

bool expect(CgenScanner *scanner, const char *token);
/* Takes an integer from `least` to `most`. */
bool take_bounded(CgenScanner *scanner, int64_t least, int64_t most, int64_t *value);
/* Adds to a terminated text of CGEN_NOTATION_CAPACITY. Returns true. */
bool append(char *text, const char *format, ...) __attribute__((format(printf, 2, 3)));

#define DECLARE_NOTATION(name)                              \
    bool print_##name(Syntax *, int64_t value, char *text); \
    CgenParseResult parse_##name(Syntax *, CgenScanner *, int64_t *value)

/* control.c */
DECLARE_NOTATION(counts);
DECLARE_NOTATION(dependencies);
DECLARE_NOTATION(delay);
DECLARE_NOTATION(message);
DECLARE_NOTATION(field);
DECLARE_NOTATION(version);
DECLARE_NOTATION(index_modes);
/* lanes.c */
DECLARE_NOTATION(omod);
DECLARE_NOTATION(dpp);
DECLARE_NOTATION(dpp8);
DECLARE_NOTATION(bound_ctrl);
DECLARE_NOTATION(swizzle);
DECLARE_NOTATION(attribute);
/* memory.c */
DECLARE_NOTATION(hint);
DECLARE_NOTATION(buffer_format);
/* image.c */
DECLARE_NOTATION(addresses);

uint32_t image_operand_size(Syntax *syntax, uint32_t position);
void complete_image(Syntax *syntax, CgenInstruction *instruction, uint32_t capacity);
const char *check_image(Syntax *syntax, int32_t *blamed);

#endif
