/* Instructions to bytes and back, and the rules for their operands, all from the target's tables.
 * Nothing here allocates, fails or needs a compilation. No function takes a pseudo-operation.
 *
 * An instruction with CGEN_INSTRUCTION_PAIRED must be followed in memory by its partner. The pair
 * is encoded, measured, checked and printed at once, through the first of the two.
 *
 * An immediate is the bits that the operation sees; those above the operand's width may be zeros
 * or copies of its sign. */
#ifndef CGEN_ENCODING_ENCODING_H
#define CGEN_ENCODING_ENCODING_H

#include "01-target/target.h"

enum { MAX_INSTRUCTION_BYTES = 4 * CGEN_MAX_WORDS + 4 };

typedef enum FixupKind {
    FIXUP_NONE,
    FIXUP_LITERAL, /* the `width` bits at `offset` are the operand's value */
    FIXUP_BRANCH,  /* the slot holds the distance to it */
    FIXUP_FIELD,   /* the linker fills the slot in, by a relocation of the whole instruction */
} FixupKind;

/* The field of a CGEN_OPERAND_SYMBOL or CGEN_OPERAND_BLOCK, which is left as zeros. */
typedef struct Fixup {
    FixupKind kind;
    uint8_t offset, width; /* in bytes and in bits; a field may have further pieces */
    CgenOperand operand;
    const CgenSlot *slot; /* unless it is a literal */
} Fixup;

typedef struct Encoding {
    uint32_t words[CGEN_MAX_WORDS + 1]; /* little-endian, so also the bytes */
    uint32_t size;                      /* in bytes */
    uint16_t form, partner_form;
    Fixup fixup;
} Encoding;

/* False if no form takes the operands; `check_instruction` then says why. */
bool encode_instruction(const Target *target, const CgenInstruction *instruction,
                        Encoding *encoding);
/* In bytes, or 0 if it cannot be encoded. */
uint32_t instruction_size(const Target *target, const CgenInstruction *instruction);

/* The number in a branch of `size` bytes whose target lies `distance` bytes from its start. False
 * if the field cannot hold it. */
bool branch_number(const Fixup *fixup, int64_t distance, uint32_t size, int64_t *number);
/* Puts that number into the encoded instruction. */
void fill_in_field(const Target *target, const Fixup *fixup, int64_t number, char *bytes);

/* Room for an instruction, or a pair, with their operands. It points into itself. */
typedef struct InstructionBuffer {
    CgenInstruction instructions[2];
    CgenOperand operands[2][MAX_OPERANDS];
} InstructionBuffer;

/* Returns the bytes taken, or 0 if they are no instruction of the processor. The result has its
 * form, its operands' flags and sizes, its tied sources, and every attribute of the form. A
 * branch's target is an immediate, as `branch_number` gives it. */
uint32_t decode_instruction(const Target *target, const uint8_t *bytes, size_t length,
                            InstructionBuffer *buffer);

typedef struct Objection {
    const char *message; /* constant text; NULL if there is no objection */
    int32_t operand;     /* the index of the one to blame, or -1 */
} Objection;

/* All the rules, for the assembler and the verifier. `unit_banks` gives the bank of each virtual
 * unit, and may be NULL if there are none. */
Objection check_instruction(const Target *target, const CgenInstruction *instruction,
                            const uint8_t *unit_banks);

enum { OPERANDS_FIT = -1, OPERANDS_NEVER_FIT = -2 };

/* The quick part of the check, for selection. OPERANDS_FIT if some form takes the operands, else
 * the index of a positional operand that must change, judged by the form that takes the most. When
 * there are too many scalars or literals, it is the last one that is over the limit and could be a
 * per-lane register. OPERANDS_NEVER_FIT if an attribute is to blame or the operation is missing. */
int32_t misfit_operand(const Target *target, const CgenInstruction *instruction,
                       const uint8_t *unit_banks);

/* What some plain form on this processor takes at a position: bit N for bank N, and
 * CGEN_ACCEPTS_*. */
uint32_t operand_accepts(const Target *target, uint32_t operation, uint32_t position);

/* Whether the operation has a form as the first or the second of a pair. */
bool operation_pairs(const Target *target, uint32_t operation, bool as_second);

/* The inline constant with these bits for a CgenValueType, or NULL. */
const CgenConstant *inline_constant(const Target *target, uint32_t type, int64_t value);

/* The value of an attribute, or `otherwise` if the instruction does not give it. */
static inline int64_t attribute_value(const CgenInstruction *instruction, uint32_t attribute,
                                      int64_t otherwise) {
    for (uint32_t i = instruction->operand_count; i-- > 0;)
        if (instruction->operands[i].kind == CGEN_OPERAND_ATTRIBUTE &&
            instruction->operands[i].id == attribute)
            return instruction->operands[i].value;
    return otherwise;
}

#endif
