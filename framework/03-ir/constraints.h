/* The constraints of inline assembly, in LLVM's notation. They are short, so they are read when a
 * stage needs them, and only the latest are kept. */
#ifndef CGEN_IR_CONSTRAINTS_H
#define CGEN_IR_CONSTRAINTS_H

#include "03-ir/function.h"

#include <cgen/instruction.h>

typedef struct Constraint {
    const char *text; /* for messages; not terminated */
    int length;
    Type type;          /* as declared; none for a clobber */
    uint32_t banks;     /* bit N for bank N */
    uint32_t constants; /* bit N for the family's code N, and ANY_CONSTANT */
    CgenOperand named;  /* the register that it names, or CGEN_OPERAND_NONE */
    int32_t partner;    /* the input or output that it matches, or CGEN_NOT_FOUND */
    bool is_early;
} Constraint;

#define ANY_CONSTANT (1u << 31)

/* The outputs, then the inputs, as the text numbers them; then the registers that it clobbers. */
typedef struct Constraints {
    const CgenSignature *call;
    ARRAY(Constraint) all;
    uint32_t output_count, input_count;
    bool clobbers_memory;
} Constraints;

/* Those of a CGEN_OP_INLINE_ASSEMBLY, until the next call. Fails if they do not fit the call. */
Constraints read_constraints(Function *function, Value value);

/* Whether lanes may get different results. */
bool inline_assembly_is_divergent(Function *function, Value value);

#endif
