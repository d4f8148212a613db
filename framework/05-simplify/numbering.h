/* A table of the values that a walk of the dominator tree has passed, by what they compute. */
#ifndef CGEN_SIMPLIFY_NUMBERING_H
#define CGEN_SIMPLIFY_NUMBERING_H

#include "03-ir/graph.h"

typedef struct Numbering {
    const Graph *graph;
    Ids first_users; /* by value: the first of those whose newest operand it is */
    HashTable others;
} Numbering;

/* The place for a node at the cursor, which holds an equal value that dominates the cursor, or 0
 * for the caller to fill at once. NULL if two such nodes may differ. */
Value *numbering_slot(Numbering *numbering, const Function *function, const Node *node);

#endif
