/* Blocks are visited in a preorder of the dominator tree, so a value that does not dominate the
 * cursor never will again, and may be overwritten. The table needs no scopes. */
#include "05-simplify/numbering.h"

#include "03-ir/operators.h"
#include "05-simplify/passes.h"

static uint32_t hash_node(const Node *node) {
    const uint64_t odd = UINT64_C(0x9e3779b97f4a7c15);
    uint64_t hash = (node->detail.bits + ((uint64_t)node->type << 16) + node->operation) * odd;
    uint32_t count = node->operand_count;
    if (!count)
        return (uint32_t)(hash >> 32);
    /* The first two operands weigh the same, since they may commute. */
    uint64_t first = node->operands[0], second = node->operands[count > 1];
    hash += first * (first + odd) + second * (second + odd);
    for (uint32_t index = 2; index < count; index++)
        hash = (hash + node->operands[index]) * odd;
    return (uint32_t)((hash ^ hash >> 32) * odd >> 32);
}

static bool computes_the_same(const Node *node, const Node *other, uint32_t properties) {
    if (node->operation != other->operation || node->type != other->type ||
        node->detail.bits != other->detail.bits || node->operand_count != other->operand_count ||
        (node->flags ^ other->flags) & CGEN_FLAG_SIGNED)
        return false;
    uint32_t index = 0;
    if (properties & CGEN_OPERATOR_COMMUTATIVE && node->operands[0] == other->operands[1] &&
        node->operands[1] == other->operands[0])
        index = 2;
    while (index < node->operand_count && node->operands[index] == other->operands[index])
        index++;
    return index == node->operand_count;
}

OUT_OF_LINE static void grow(Numbering *numbering, const Function *function) {
    Numbering old = *numbering;
    numbering->capacity = old.capacity ? old.capacity * 4 : 64;
    while (numbering->capacity < function->values.count)
        numbering->capacity *= 2;
    numbering->slots =
        NEW_ARRAY(&function->compilation->scratch, NumberedValue, numbering->capacity);
    for (uint32_t index = 0; index < old.capacity; index++) {
        if (!old.slots[index].value)
            continue;
        uint32_t probe = old.slots[index].hash;
        while (numbering->slots[probe & (numbering->capacity - 1)].value)
            probe++;
        numbering->slots[probe & (numbering->capacity - 1)] = old.slots[index];
    }
}

Value *numbering_slot(Numbering *numbering, const Function *function, const Node *node) {
    uint32_t properties = operator_properties(function->compilation, node->operation);
    if (!is_pure(node, properties) && !is_invariant_load(node))
        return NULL;
    if (numbering->count * 4 >= numbering->capacity * 3)
        grow(numbering, function);
    uint32_t hash = hash_node(node);
    for (uint32_t probe = hash;; probe++) {
        NumberedValue *slot = &numbering->slots[probe & (numbering->capacity - 1)];
        if (!slot->value) {
            numbering->count++;
            slot->hash = hash;
            return &slot->value;
        }
        const Instruction *other = instruction_at(function, slot->value);
        if (slot->hash != hash || !computes_the_same(node, &other->node, properties))
            continue;
        Block here = function->cursor.block;
        if (other->block != here && (properties & CGEN_OPERATOR_CONVERGENT ||
                                     !graph_dominates(numbering->graph, other->block, here)))
            slot->value = 0;
        return &slot->value;
    }
}
