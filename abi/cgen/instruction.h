/* A machine instruction, as the compiler, assembler, disassembler and simulator all see it.
 *
 * An instruction names an operation, which is the same in every generation and every encoding.
 * Its operands are the operation's positional ones, all of them and in the order of the
 * description, followed in any order by attributes and implicit operands. */
#ifndef CGEN_ABI_INSTRUCTION_H
#define CGEN_ABI_INSTRUCTION_H

#include <cgen/plugin.h>

/* Which of an operand's members count, and what they mean. */
typedef enum CgenOperandKind {
    CGEN_OPERAND_NONE = 0,      /* an optional register that is left out */
    CGEN_OPERAND_REGISTER = 1,  /* `size` registers from number `id`; all banks share one count */
    CGEN_OPERAND_IMMEDIATE = 2, /* `value`: the bits that the operation sees */
    CGEN_OPERAND_ATTRIBUTE = 3, /* attribute `id` is `value`; an absent one has its default */
    CGEN_OPERAND_SYMBOL = 4,    /* symbol `id` plus `value`, under the relocation `modifiers` */
    CGEN_OPERAND_BLOCK = 5,     /* the start of block `id` */
    /* `size` virtual units from number `id`. A `value` other than 0 fixes them to the registers
     * from number `value - 1` on. */
    CGEN_OPERAND_VIRTUAL = 6,
} CgenOperandKind;

/* What is done to a source as it is read, and how it is written. */
typedef enum CgenModifier {
    CGEN_MODIFIER_NEGATE = 1 << 0,
    CGEN_MODIFIER_ABSOLUTE = 1 << 1,
    CGEN_MODIFIER_SIGN_EXTEND = 1 << 2,
    CGEN_MODIFIER_LOW_HALF = 1 << 3, /* only where the syntax names halves of registers */
    CGEN_MODIFIER_HIGH_HALF = 1 << 4,
    CGEN_MODIFIER_LITERAL = 1 << 5,      /* spelt out, though it might be an inline constant */
    CGEN_MODIFIER_WIDE_LITERAL = 1 << 6, /* spelt out in two words, though one might do */
} CgenModifier;

/* Set in the compiler's instructions; the encoder reads IMPLICIT alone. */
typedef enum CgenOperandFlag {
    CGEN_OPERAND_DEFINE = 1 << 0,   /* written, not read */
    CGEN_OPERAND_IMPLICIT = 1 << 1, /* neither encoded nor printed */
    CGEN_OPERAND_EARLY = 1 << 2,    /* a result that may share no register with a source */
    CGEN_OPERAND_TIED = 1 << 3,     /* the Nth tied source lies where the Nth tied result does */
    CGEN_OPERAND_CLOBBER = 1 << 4,  /* registers that are destroyed; never with DEFINE */
} CgenOperandFlag;

/* A plain value; CgenOperandKind explains `id` and `value`. */
typedef struct CgenOperand {
    uint8_t kind;      /* CgenOperandKind */
    uint8_t size;      /* in registers */
    uint8_t modifiers; /* CgenModifier */
    uint8_t flags;     /* CgenOperandFlag */
    uint32_t id;
    int64_t value;
} CgenOperand;

/* What later passes must respect. The bits from 11 on are the host's own. */
typedef enum CgenInstructionFlag {
    CGEN_INSTRUCTION_PAIRED = 1 << 0,    /* encoded and issued together with the next one */
    CGEN_INSTRUCTION_GLUED = 1 << 1,     /* scheduling keeps it straight after the one before */
    CGEN_INSTRUCTION_ORDERED = 1 << 2,   /* keeps its order with all memory accesses and its kind */
    CGEN_INSTRUCTION_BARRIER = 1 << 3,   /* scheduling moves nothing across it */
    CGEN_INSTRUCTION_INVARIANT = 1 << 4, /* a load that no store can affect */
    CGEN_INSTRUCTION_SOFT = 1 << 5,      /* a wait that may be relaxed to what is outstanding */
    CGEN_INSTRUCTION_VERBATIM = 1 << 6,  /* the user wrote it: never changed or removed */
} CgenInstructionFlag;

/* Its operands belong to whoever made it. */
typedef struct CgenInstruction {
    uint16_t operation; /* as `find` gives it, or a CgenPseudo */
    uint16_t form;      /* the encoding; 0 asks for the shortest that takes the operands */
    uint16_t operand_count;
    uint16_t flags; /* CgenInstructionFlag */
    CgenOperand *operands;
    CgenLocation location;
    /* In the compiler: the IR value that it stems from, which tells what memory it touches. */
    uint32_t origin;
} CgenInstruction;

#endif
