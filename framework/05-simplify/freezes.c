/* Legalisation drops each FREEZE, so all its users must see one value without it. They would not
 * if the value came from undef, which is whatever each lane of a register held, or if some of them
 * were folded by a flag whose promise is broken. So neither is left in what is frozen. */
#include "05-simplify/passes.h"
#include "05-simplify/rules.h"

enum {
    PROMISES = CGEN_FLAG_NO_UNSIGNED_WRAP | CGEN_FLAG_NO_SIGNED_WRAP | CGEN_FLAG_EXACT |
               CGEN_FLAG_DISJOINT | CGEN_FLAG_NOT_NEGATIVE | CGEN_FLAG_NONZERO | CGEN_FLAG_NO_NANS |
               CGEN_FLAG_NO_INFINITIES
};

static bool follows_from_operands(const Function *function, const Node *node) {
    return node->operation == CGEN_OP_PHI ||
           is_pure(node, operator_properties(function->compilation, node->operation));
}

void define_frozen_values(Function *function) {
    if (!function_may_have(function, CGEN_OP_FREEZE))
        return;
    Arena *scratch = scratch_of(function);
    uint32_t count = function->values.count;
    Ids pending = {0};
    for (Value value = 1; value < count; value++)
        if (is_operation(function, value, CGEN_OP_FREEZE) && instruction_at(function, value)->block)
            PUSH(scratch, pending, value);
    bool *is_reached = pending.count ? NEW_ARRAY(scratch, bool, count) : NULL;
    while (pending.count) {
        Node *user = node_at(function, POP(pending));
        user->flags &= ~(uint32_t)PROMISES;
        resolve_operands(function, user);
        Value *end = user->operands + user->operand_count;
        for (Value *operand = user->operands; operand < end; operand++) {
            const Node *node = node_at(function, *operand);
            if (node->operation == CGEN_OP_UNDEF) {
                if (CGEN_KIND_OF(node->type) != CGEN_KIND_AGGREGATE)
                    *operand = value_constant(function, node->type, 0);
            } else if (node->operand_count && !is_reached[*operand] &&
                       follows_from_operands(function, node)) {
                is_reached[*operand] = true;
                PUSH(scratch, pending, *operand);
            }
        }
    }
}
