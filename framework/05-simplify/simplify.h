/* The target-neutral optimiser. Each pass takes linear time, and none runs to a fixed point. */
#ifndef CGEN_SIMPLIFY_SIMPLIFY_H
#define CGEN_SIMPLIFY_SIMPLIFY_H

#include "00-support/compilation.h"

/* Inlines calls, and drops the internal symbols that nothing needs. */
void simplify_module(Compilation *compilation);
/* Before legalisation: tidies the blocks, puts stack objects in registers, and works out where
 * pointers point. No unreachable block is left, at any level of optimisation. */
void simplify_function(Compilation *compilation);
/* On legal IR: folds, numbers values, shapes addresses, and moves values to where they cost least.
 */
void optimise_function(Compilation *compilation);
/* Once banks are chosen: makes neighbouring loads, and stores, one. Leaves the blocks alone. */
void merge_accesses(Compilation *compilation);

#endif
