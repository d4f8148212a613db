/* An instruction of a pattern, whose sources are still values that nothing has asked for. */
#ifndef CGEN_SELECT_DRAFT_H
#define CGEN_SELECT_DRAFT_H

#include "02-encoding/encoding.h"
#include "10-select/selector.h"

/* Where there is a value, the operand has only its modifiers, its first word as `id`, and the
 * number of words as `size`, which is 0 for all. */
typedef struct Draft {
    uint16_t operation, count;
    Value values[MAX_OPERANDS];
    Operand operands[MAX_OPERANDS];
} Draft;

void list_step_operators(Selector *selector);

static inline bool may_be_step(const Selector *selector, const Node *node) {
    return selector->may_be_step[node->operation < CGEN_OP_INTRINSIC ? node->operation
                                                                     : CGEN_OP_INTRINSIC] &&
           node->bank == CGEN_BANK_VECTOR;
}

/* Lets the instruction, which computes `user`, do by itself what it can of its sources' work. */
void absorb_steps(Selector *selector, Draft *draft, Value user);

#endif
