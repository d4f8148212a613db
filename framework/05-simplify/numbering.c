/* Blocks are visited in a preorder of the dominator tree, so a value that does not dominate the
 * cursor never will again, and may be overwritten. The table needs no scopes.
 *
 * Most values are the only one whose newest operand is what it is. They are filed under that, which
 * is recent and so in the cache, and need no hash. */
#include "05-simplify/numbering.h"

#include "03-ir/operators.h"
#include "05-simplify/passes.h"

#include <glib.h>

static uint32_t hash_node(const Node *node) {
    const uint64_t odd = HASH_MULTIPLIER;
    uint64_t hash = (node->detail.bits + ((uint64_t)node->type << 16) + node->operation) * odd;
    uint32_t count = node->operand_count;
    if (!count)
        return (uint32_t)(hash >> 32);
    /* The first two operands weigh the same, since they may commute. */
    uint64_t first = node->operands[0], second = node->operands[count > 1];
    hash += first * (first + odd) + second * (second + odd);
    for (uint32_t index = 2; index < count; index++)
        hash = (hash + node->operands[index]) * odd;
    return finish_hash(hash);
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

/* Or 0, for a node without operands. */
static inline Value newest_operand(const Node *node) {
    const Value *operands = node->operands;
    uint32_t count = node->operand_count;
    if (has_few_operands(node))
        return MAX(MAX(operands[0], operands[count / 2]), operands[count - 1]);
    Value newest = 0;
    while (count--)
        newest = MAX(newest, operands[count]);
    return newest;
}

static Value *hashed_slot(HashTable *table, const Function *function, const Node *node,
                          uint32_t properties) {
    if (hash_table_is_full(table))
        hash_table_grow(table, &function->compilation->scratch);
    uint32_t hash = hash_node(node);
    for (uint32_t probe = hash;; probe++) {
        HashPlace *place = hash_place(table, probe);
        if (!place->number) {
            table->count++;
            place->hash = hash;
            return &place->number;
        }
        if (place->hash == hash &&
            computes_the_same(node, node_at(function, place->number), properties))
            return &place->number;
    }
}

Value *numbering_slot(Numbering *numbering, const Function *function, const Node *node) {
    uint32_t properties = operator_properties(function->compilation, node->operation);
    if (!is_pure(node, properties) && !is_invariant_load(node))
        return NULL;
    Value newest = newest_operand(node);
    if (RARELY(newest >= numbering->first_users.count))
        EXTEND(&function->compilation->scratch, numbering->first_users,
               function->values.count + function->values.count / 4);
    Value *slot = &numbering->first_users.items[newest];
    if (*slot && !computes_the_same(node, node_at(function, *slot), properties))
        slot = hashed_slot(&numbering->others, function, node, properties);
    if (!*slot)
        return slot;
    Block there = instruction_at(function, *slot)->block, here = function->cursor.block;
    if (there != here &&
        (properties & CGEN_OPERATOR_CONVERGENT || !graph_dominates(numbering->graph, there, here)))
        *slot = 0;
    return slot;
}
