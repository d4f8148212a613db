/* The rules that make IR well formed. The reader holds input to them, and the verifier holds each
 * pass's output to them. */
#ifndef CGEN_IR_CHECK_H
#define CGEN_IR_CHECK_H

#include "03-ir/graph.h"

/* Returns what is wrong with the types of one of the framework's operations, or NULL. `as_read`
 * leaves out the liberties of legal IR, such as integers for pointers. */
const char *check_types(const Function *function, const Node *node, bool as_read);

/* The types of an instruction, and all else that `check_types` looks at. */
typedef struct Typing {
    uint64_t detail;
    uint16_t operation, operand_count;
    Type result, operands[3];

} Typing;

/* Recent typings that were right, which most instructions repeat. A zeroed one has none. */
enum { TYPING_BITS = 7 };
typedef struct RightTypings {
    Typing items[1 << TYPING_BITS];
} RightTypings;

/* As `check_types` for an instruction as read. */
const char *check_read_types(const Function *function, const Node *node, RightTypings *right);

typedef struct Fault {
    Value value; /* 0 if there is no fault */
    const char *cause;
} Fault;

/* Checks that definitions dominate their uses, and phis against predecessors, in the reachable
 * blocks, whose operands it resolves. Uses the scratch arena. */
Fault check_flow(const Function *function, const Graph *graph);

/* Fails the compilation if any rule is broken. */
void verify_function(const Function *function);

#endif
