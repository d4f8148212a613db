/* Selection patterns, as they lie in a description image. A pattern is a tree of IR to match and
 * the instructions that stand for it. docs/patterns.md describes the language. */
#ifndef CGEN_TARGET_IMAGE_PATTERNS_H
#define CGEN_TARGET_IMAGE_PATTERNS_H

#include "01-target/image.h"

enum {
    /* uint32_t: the patterns for operator O and goal G start at entry O * CGEN_GOAL_COUNT + G, and
     * end where the next entry's start. Operators beyond the table have none. */
    CGEN_SECTION_PATTERN_STARTS = CGEN_SECTION_FIRST_SELECTION,
    CGEN_SECTION_PATTERNS,             /* CgenPattern, the best of each list first */
    CGEN_SECTION_PATTERN_NODES,        /* CgenPatternNode */
    CGEN_SECTION_PATTERN_INSTRUCTIONS, /* CgenPatternInstruction */
    CGEN_SECTION_PATTERN_OPERANDS,     /* CgenPatternOperand */
};

/* Where a pattern leaves its value. The first three are the banks' roles, as in ir.h. */
typedef enum CgenGoal {
    CGEN_GOAL_SCALAR = 0,
    CGEN_GOAL_VECTOR = 1,
    CGEN_GOAL_MASK = 2,
    CGEN_GOAL_FLAG = 3, /* a uniform boolean, in the wave's condition flag */
    CGEN_GOAL_COUNT = 4,
} CgenGoal;

enum { CGEN_MAX_PATTERN_NODES = 16, CGEN_MAX_PATTERN_TEMPORARIES = 16 };

typedef enum CgenCondition {
    CGEN_CONDITION_NONE = 0,
    CGEN_CONDITION_RANGE = 1,    /* a constant from `low` to `high` */
    CGEN_CONDITION_UNSIGNED = 2, /* known to fit `high` bits */
    CGEN_CONDITION_SIGNED = 3,   /* likewise, with its sign */
    CGEN_CONDITION_BANK = 4,     /* its bank has the role `high` */
    CGEN_CONDITION_SAME = 5,     /* the same value as node `high` */
    CGEN_CONDITION_UNUSED = 6,
} CgenCondition;

/* The first node is the root, and each other one an operand of an earlier one. */
typedef struct CgenPatternNode {
    uint64_t detail_mask, detail;
    int64_t low, high;
    uint32_t type; /* 0 for any */
    uint32_t flags_mask, flags;
    uint16_t operation; /* 0 for any */
    uint8_t parent, operand;
    uint8_t condition; /* CgenCondition */
    uint8_t is_shared; /* it is folded in even if it has other users */
    uint8_t reserved[6];
} CgenPatternNode;

typedef enum CgenTemplateKind {
    CGEN_TEMPLATE_RESULT = 0,
    CGEN_TEMPLATE_NODE = 1,      /* the value that node `id` matched */
    CGEN_TEMPLATE_TEMPORARY = 2, /* number `id`; the instruction that writes it gives its shape */
    CGEN_TEMPLATE_IMMEDIATE = 3,
    CGEN_TEMPLATE_REGISTER = 4,
    CGEN_TEMPLATE_NONE = 5,           /* left out; or, with a `word_count`, undefined */
    CGEN_TEMPLATE_ATTRIBUTE = 6,      /* attribute `id` is `value` */
    CGEN_TEMPLATE_NODE_ATTRIBUTE = 7, /* attribute `id` is the constant of node `value` */
} CgenTemplateKind;

typedef struct CgenPatternOperand {
    int64_t value;
    uint16_t id;
    uint16_t fixed; /* if not 0, an implicit source in the registers from `fixed - 1` on */
    uint8_t kind;   /* CgenTemplateKind */
    uint8_t first_word, word_count; /* a count of 0 is all of it; an attribute counts bits */
    uint8_t modifiers;              /* CgenModifier */
} CgenPatternOperand;

/* Besides the description's operations and CGEN_PSEUDO_COPY: puts a uniform boolean in the flag. */
#define CGEN_PATTERN_TEST 0xffffu

typedef struct CgenPatternInstruction {
    uint32_t first_operand;
    uint16_t operation;
    uint8_t operand_count;
    uint8_t flags; /* CgenInstructionFlag */
} CgenPatternInstruction;

typedef struct CgenPattern {
    uint32_t first_node, first_instruction;
    uint8_t node_count, instruction_count;
    uint16_t requirement; /* its own, and that of all that it emits */
    uint32_t hook; /* if not 0, the family's hook that writes its one instruction's operands */
    uint32_t outline_mask, outline; /* what it asks of a value's outline */
} CgenPattern;

/* A byte each for a root's type and detail, and for the operators of its first two operands. Most
 * patterns are ruled out by this alone, without a look at their nodes. */
static inline uint32_t cgen_outline(uint32_t type, uint64_t detail, uint32_t first,
                                    uint32_t second) {
    return type * 0x9e3779b1u >> 24 | (detail & 0xff) << 8 | (first & 0xff) << 16 | second << 24;
}

#endif
