/* Sets that flow from pointers to the pointers that are made of them. */
#ifndef CGEN_SIMPLIFY_POINTERS_H
#define CGEN_SIMPLIFY_POINTERS_H

#include "03-ir/function.h"

/* Whether the instruction's result points to where this operand does. */
static inline bool passes_pointer(const Node *node, uint32_t index) {
    switch (node->operation) {
    case CGEN_OP_POINTER_ADD:
    case CGEN_OP_SPACE_CAST:
        return index == 0;
    case CGEN_OP_SELECT:
        return index > 0;
    default:
        return node->operation == CGEN_OP_PHI;
    }
}

/* Adds to the set of each of `derived` those of the operands that it passes on. The values are in
 * the graph's order. Returns false if loops are nested too deeply for the sets to settle. */
static inline bool spread_sets(const Function *function, const Ids *derived, uint64_t *sets) {
    enum { ROUND_LIMIT = 12 };
    for (uint32_t round = 0; round < ROUND_LIMIT; round++) {
        bool has_grown = false;
        for (uint32_t position = 0; position < derived->count; position++) {
            const Node *node = node_at(function, derived->items[position]);
            uint64_t *set = &sets[derived->items[position]];
            uint64_t before = *set;
            for (uint32_t index = 0; index < node->operand_count; index++)
                if (passes_pointer(node, index))
                    *set |= sets[node->operands[index]];
            has_grown |= *set != before;
        }
        if (!has_grown)
            return true;
    }
    return false;
}

#endif
