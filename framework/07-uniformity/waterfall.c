/* Where an operand must be scalar and lanes disagree on it, a loop serves one value at a time:
 *
 *     head:  take the first lane's value; branch on whether this lane has the same
 *     body:  the instruction, with that value
 *     join:  the lanes that were served leave, and the others go back to the head
 *
 * The body lies inside the loop, so that the value is still uniform there. */
#include "05-simplify/fold.h"
#include "07-uniformity/steps.h"

#include "01-target/target.h"

/* A bit for each operand that must be scalar and is not. */
static uint32_t offending_operands(const Function *function, const Node *node, Position position) {
    uint32_t offending = 0;
    for (uint32_t scalar = scalar_operands(function, node); scalar; scalar &= scalar - 1) {
        uint32_t index = (uint32_t)__builtin_ctz(scalar);
        if (index < node->operand_count && diverges_at(function, node->operands[index], position))
            offending |= 1U << index;
    }
    return offending;
}

/* Narrows `agree`, which is 0 at first, to the lanes in which two values are equal. */
static Value agree_on(Function *function, Value agree, Value own, Value first) {
    uint32_t words = (type_bits(function->compilation->module, type_of(function, own)) + 31) / 32;
    for (uint32_t word = 0; word < words; word++) {
        Value parts[] = {insert_operation(function, CGEN_OP_PART, CGEN_I32, word, 1, &own),
                         insert_operation(function, CGEN_OP_PART, CGEN_I32, word, 1, &first)};
        Value same = insert_operation(function, CGEN_OP_ICMP, CGEN_I1, CGEN_EQUAL, 2, parts);
        agree = agree
                    ? insert_operation(function, CGEN_OP_AND, CGEN_I1, 0, 2, (Value[]){agree, same})
                    : same;
    }
    return agree;
}

static void add_waterfall_loop(Function *function, Value value, uint32_t offending) {
    Block before = instruction_at(function, value)->block;
    Node node = *node_at(function, value);
    Block after = block_split(function, value);
    Block head = block_new(function);
    Block body = block_new(function);
    Block join = block_new(function);
    cursor_before(function, value);
    cursor_at_end(function, before);
    insert_jump(function, head);

    cursor_at_end(function, head);
    Value agree = 0;
    for (; offending; offending &= offending - 1) {
        Value *operand = &node.operands[__builtin_ctz(offending)];
        Value first = insert_operation(function, CGEN_OP_COPY, type_of(function, *operand),
                                       COPY_FIRST_LANE, 1, operand);
        agree = agree_on(function, agree, *operand, first);
        *operand = first;
    }
    insert_branch(function, agree, body, join);

    cursor_at_end(function, body);
    node.flags &= ~(uint32_t)CGEN_FLAG_TAIL;
    Value result = value_insert(function, &node);
    insert_jump(function, join);

    cursor_at_end(function, join);
    if (node.type != CGEN_VOID)
        result = insert_operation(function, CGEN_OP_PHI, node.type, 0, 2,
                                  (Value[]){result, value_undef(function, node.type), body, head});
    insert_branch(function, agree, after, head);
    node_at(function, result)->divergent = true;
    value_replace(function, value, result);
}

/* Going backward, each split moves only what lies before the last one. */
bool add_waterfall_loops(Function *function) {
    const LanePlan *plan = function->lane_plan;
    if (!plan->has_scalar_operands)
        return false;
    bool added = false;
    for (Position position = plan->count; position--;) {
        FOR_EACH_VALUE_BACKWARD(function, plan->blocks[position].block, value) {
            uint32_t offending = offending_operands(function, node_at(function, value), position);
            if (offending) {
                add_waterfall_loop(function, value, offending);
                added = true;
            }
        }
    }
    /* A phi would make an atomic look used. */
    if (added)
        remove_dead_values(function);
    return added;
}
