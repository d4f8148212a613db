/* Instructions to text and back. What is printed assembles to the bytes that the encoder gives. */
#ifndef CGEN_ENCODING_SYNTAX_H
#define CGEN_ENCODING_SYNTAX_H

#include "00-support/text.h"
#include "02-encoding/encoding.h"

/* How the caller spells what only it can name. */
typedef struct Namer {
    void *data;
    /* Writes the bare name of a CGEN_OPERAND_SYMBOL or CGEN_OPERAND_BLOCK. The printer adds a
     * symbol's relocation and addend. If it is NULL they are written as numbers. */
    void (*write_name)(void *data, Writer writer, const CgenOperand *operand);
    const uint8_t *unit_banks; /* as for check_instruction */
} Namer;

/* Writes one line without indentation or newline. `namer` may be NULL. An instruction that no form
 * takes is written as its operation and all its operands, which does not assemble. */
void print_instruction(const Target *target, const CgenInstruction *instruction, const Namer *namer,
                       Writer writer);
/* Any one operand, outside an instruction. Virtual ones are `%12` and `%[12:15]`. */
void print_operand(const Target *target, const CgenOperand *operand, const Namer *namer,
                   Writer writer);

/* How the parser learns what a name in an expression means. */
typedef struct Resolver {
    void *data;
    /* Makes `operand` an immediate, a symbol or a block, or returns false if the name is unknown.
     * May be called several times for one mention. */
    bool (*resolve)(void *data, const char *name, size_t length, CgenOperand *operand);
    /* Makes `operand` a symbol that stands for an expression which is neither a constant nor a name
     * plus a constant, to be worked out later. If it is NULL such an expression is an error. */
    bool (*defer)(void *data, const char *text, const char *end, CgenOperand *operand);
} Resolver;

typedef struct SyntaxError {
    const char *place; /* in the text */
    char message[160];
} SyntaxError;

/* Parses and checks the one instruction or pair in [text, end), which has no label or comment. The
 * result is as the decoder's, with only the attributes that were written. `resolver` may be NULL.
 */
bool parse_instruction(const Target *target, const char *text, const char *end,
                       const Resolver *resolver, InstructionBuffer *buffer, SyntaxError *error);

/* Parses a register or a tuple, whatever its alignment, at the start of [text, end). Returns the
 * end of it, or NULL. */
const char *parse_register(const Target *target, const char *text, const char *end,
                           CgenOperand *operand);

#endif
