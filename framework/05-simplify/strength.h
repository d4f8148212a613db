/* Strength reduction in straight-line code. Unrolled loops compute `addend + (base + i) * stride`
 * for one i after another; each of these is the one before plus the stride. */
#ifndef CGEN_SIMPLIFY_STRENGTH_H
#define CGEN_SIMPLIFY_STRENGTH_H

#include "03-ir/graph.h"

enum { PROGRESSION_SLOTS = 128 };

/* A word that equals `addend + (base + step) * stride`. */
typedef struct Term {
    Value value;
    Value addend; /* 0 for none */
    Value base, stride;
    uint32_t step;
} Term;

/* Both tables forget what collides. They start out zeroed. */
typedef struct Progressions {
    Term products[PROGRESSION_SLOTS]; /* by value */
    Term latest[PROGRESSION_SLOTS];   /* by addend, base and stride */
} Progressions;

/* For an ADD or a MUL of words, with the cursor before it, in a walk down the dominator tree.
 * Returns whether it has replaced the instruction. */
bool reduce_strength(Progressions *progressions, Function *function, const Graph *graph,
                     Value value);

#endif
