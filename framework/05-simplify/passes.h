/* The steps of which the optimiser's passes are made. All take their tables from the scratch
 * arena. Those that return a bool say whether they changed anything. */
#ifndef CGEN_SIMPLIFY_PASSES_H
#define CGEN_SIMPLIFY_PASSES_H

#include "03-ir/graph.h"
#include "03-ir/operators.h"

#include <cgen/memory.h>

/* Folds branches, joins blocks, and removes those that are empty or unreachable. */
Graph tidy_blocks(Function *function);
/* Turns branches around a little arithmetic into selects. The blocks then need tidying. */
bool convert_branches(Function *function, const Graph *graph);
/* Folds every instruction; in a legal function also reuses values and loads. Returns whether the
 * condition of a branch has become known. */
bool fold_function(Function *function, const Graph *graph);
/* Makes stack objects lie in the stack's own space. */
void place_stack_objects(Function *function);
/* Replaces stack objects by SSA values. */
bool promote_stack_objects(Function *function, const Graph *graph);
/* Makes accesses through generic pointers use the space that these point into. */
bool infer_spaces(Function *function, const Graph *graph);
/* Makes what each FREEZE takes a defined value. */
void define_frozen_values(Function *function);
/* Marks loads as invariant or unclobbered. */
void mark_loads(Function *function, const Graph *graph);
/* Drops the work that goes into bits which nothing reads. */
void trim_undemanded_bits(Function *function, const Graph *graph);
/* Moves values out of loops, and into the branches that use them. */
void move_values(Function *function, const Graph *graph);
/* Turns products of a loop's counters into counters. What they replace is left to be removed. */
bool reduce_inductions(Function *function, const Graph *graph);

static inline Arena *scratch_of(const Function *function) {
    return &function->compilation->scratch;
}

static inline const CgenMemoryHooks *memory_of(const Function *function) {
    return function->compilation->family->memory;
}

/* Whether rounding may change as the function runs, so that operations on floats are not pure. */
static inline bool has_strict_floats(const Function *function) {
    return symbol_attribute(symbol_at(function->compilation->module, function->symbol), "strictfp");
}

static inline bool starts_with(const Function *function, Block block, CgenOperator operation) {
    return node_at(function, function->blocks.items[block].first)->operation == operation;
}

/* Whether the node's operands, and the lanes that run it, say all about it. */
static inline bool is_pure(const Node *node, uint32_t properties) {
    uint32_t impure =
        CGEN_OPERATOR_READS_MEMORY | CGEN_OPERATOR_WRITES_MEMORY | CGEN_OPERATOR_HAS_EFFECTS;
    return !(properties & impure) &&
           (node->operation >= CGEN_OP_COMPOSE || node->operation == CGEN_OP_SELECT ||
            node->operation == CGEN_OP_POINTER_ADD);
}

/* Whether it may be computed anywhere. Legal IR has nothing that traps. */
static inline bool is_movable(const Function *function, const Node *node) {
    uint32_t properties = operator_properties(function->compilation, node->operation);
    return is_pure(node, properties) && !(properties & CGEN_OPERATOR_CONVERGENT);
}

/* Whether it is likely to vanish into the instructions that use it. */
static inline bool is_free(const Function *function, const Node *node) {
    switch (node->operation) {
    case CGEN_OP_POINTER_ADD:
        return node_at(function, node->operands[1])->operation == CGEN_OP_CONSTANT;
    case CGEN_OP_PACK:
    case CGEN_OP_PART:
    case CGEN_OP_BITCAST:
    case CGEN_OP_FNEG:
    case CGEN_OP_FABS:
        return true;
    default:
        return false;
    }
}

static inline bool is_plain_access(const Node *node) {
    return (node->operation == CGEN_OP_LOAD || node->operation == CGEN_OP_STORE) &&
           !(node->flags & CGEN_FLAG_VOLATILE) && !node->detail.access.ordering;
}

static inline bool is_invariant_load(const Node *node) {
    return node->operation == CGEN_OP_LOAD && is_plain_access(node) &&
           node->flags & CGEN_FLAG_INVARIANT;
}

/* Whether the operand is an address that the instruction accesses in `detail.access.space`. */
static inline bool is_address_operand(const Node *node, uint32_t index) {
    return index == 0 && node->operation >= CGEN_OP_LOAD && node->operation <= CGEN_OP_COMPARE_SWAP;
}

static inline bool is_bulk_access(const Node *node) {
    return node->operation >= CGEN_OP_MEMCPY && node->operation <= CGEN_OP_MEMSET;
}

#endif
