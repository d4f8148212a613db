/* The steps of `analyse_uniformity`. */
#ifndef CGEN_UNIFORMITY_STEPS_H
#define CGEN_UNIFORMITY_STEPS_H

#include "01-target/target.h"
#include "03-ir/graph.h"
#include "07-uniformity/uniformity.h"

void lower_switches(Function *function);
/* Gives the graph the shape that uniformity.h promises, and returns it. */
Graph normalise_control_flow(Function *function);
/* A plan with all but what depends on divergence. */
LanePlan *order_blocks(const Function *function, const Graph *graph);
/* Completes the function's plan. */
void find_divergence(Function *function);
/* Lets one lane do an atomic operation for all, where it can. Returns whether there was one, which
 * outdates the plan. */
bool combine_atomics(Function *function);
/* Wraps a loop over their values around each instruction whose scalar operands are divergent.
 * Returns whether there was one, which outdates the plan. */
bool add_waterfall_loops(Function *function);
/* Keeps in per-lane registers what lanes need again after they were parked. */
void preserve_parked_values(Function *function);

static inline Value insert_operation(Function *function, CgenOperator operation, Type type,
                                     uint64_t detail, uint32_t count, Value *operands) {
    return value_insert(function, &(Node){.operation = (uint16_t)operation,
                                          .type = type,
                                          .operand_count = count,
                                          .operands = operands,
                                          .detail.bits = detail});
}

static inline Value insert_compare(Function *function, uint32_t predicate, Value value,
                                   uint32_t constant) {
    Value operands[] = {value, value_constant(function, CGEN_I32, constant)};
    return insert_operation(function, CGEN_OP_ICMP, CGEN_I1, predicate, 2, operands);
}

static inline void insert_jump(Function *function, Block target) {
    insert_operation(function, CGEN_OP_JUMP, CGEN_VOID, 0, 0, &target);
}

static inline void insert_branch(Function *function, Value condition, Block taken, Block other) {
    insert_operation(function, CGEN_OP_BRANCH, CGEN_VOID, 0, 1, (Value[]){condition, taken, other});
}

/* A new block that only jumps to `target`. Leaves the cursor at its end. */
static inline Block forwarding_block(Function *function, Block target) {
    Block block = block_new(function);
    cursor_at_end(function, block);
    insert_jump(function, target);
    return block;
}

/* Whether the lanes at a position may disagree on a value. Until `preserve_parked_values`, that is
 * also so for a uniform one from a loop that they have left in different iterations. */
static inline bool diverges_at(const Function *function, Value value, Position position) {
    const Instruction *instruction = instruction_at(function, value);
    if (instruction->node.divergent || !instruction->block)
        return instruction->node.divergent;
    const PlannedBlock *blocks = function->lane_plan->blocks;
    for (Position loop = blocks[function->lane_plan->position_of[instruction->block]].loop;
         loop != NO_POSITION && blocks[loop].latch < position; loop = blocks[loop].outer_loop)
        if (blocks[loop].leaks_lanes)
            return true;
    return false;
}

/* A bit for each operand that must be the same in all lanes. */
static inline uint32_t scalar_operands(const Function *function, const Node *node) {
    if (node->operation < CGEN_OP_INTRINSIC)
        return node->operation == CGEN_OP_CALL;
    return target_intrinsic(function->compilation->target, node->operation - CGEN_OP_INTRINSIC)
        ->scalar_operands;
}

static inline bool is_phi(const Function *function, Value value) {
    return node_at(function, value)->operation == CGEN_OP_PHI;
}

#endif
