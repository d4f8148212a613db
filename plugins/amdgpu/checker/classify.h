/* What classify.c and operands.c share. */
#ifndef AMDGPU_CHECKER_CLASSIFY_H
#define AMDGPU_CHECKER_CLASSIFY_H

#include "checker.h"

/* What an operation's name says about its operands. */
typedef enum Shape {
    SETS_EXEC = 1 << 0,
    TESTS_EXEC = 1 << 1,
    TAKES_MASK = 1 << 2, /* as its last operand */
    TAKES_VCC = 1 << 3,
    LOW_HALF = 1 << 4, /* of its data */
    HIGH_HALF = 1 << 5,
    SETS_STATE = 1 << 6,
    GETS_STATE = 1 << 7,
    ADDS_TO_RESULT = 1 << 8, /* a product whose sum is its tied source */
    PICKS_BYTE = 1 << 9,     /* the byte of the result is in the upper two bits of op_sel */
    ANY_FORMAT = 1 << 10,    /* takes twice the passes if a factor has 8 bits */
    IS_TRAP = 1 << 11,
    IS_PRIVATE = 1 << 12,
} Shape;

typedef struct Operation {
    const char *name; /* NULL until it is first met */
    Classes classes;
    uint16_t shape;
    uint8_t passes;
    const struct Wait *wait;
} Operation;

/* Adds the registers that the decoded instruction, or one half of a pair, reads and writes. */
void add_accesses(Checker *checker, Instruction *instruction, const Operation *operation,
                  const CgenInstruction *decoded);

/* waits.c */

/* How an operation of this name waits, or NULL. */
const struct Wait *find_wait(const char *name);
void decode_wait(Checker *checker, Instruction *instruction, const struct Wait *wait);

#endif
