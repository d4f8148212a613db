/* The order of the blocks: a preorder of the dominator tree, in which what follows a loop is put
 * off until the loop is complete. A loop is then one stretch, and so is what a block dominates
 * within its loop, so the wave can skip either with one jump. */
#include "07-uniformity/steps.h"

typedef struct Ordering {
    const Function *function;
    const Graph *graph;
    Arena *scratch;
    Ids *children;  /* by Block: those that it dominates within its loop */
    Ids *followers; /* by header: those that are dominated from inside its loop and lie outside */
    Block *anchors; /* by Block */
} Ordering;

static void attach_to_tree(const Ordering *ordering, Block block) {
    const GraphBlock *blocks = ordering->graph->blocks;
    Block dominator = blocks[block].dominator;
    Block left = 0;
    for (Block loop = blocks[dominator].loop;
         loop && !graph_loop_contains(ordering->graph, loop, block); loop = blocks[loop].outer_loop)
        left = loop;
    Ids *siblings = left ? &ordering->followers[left] : &ordering->children[dominator];
    PUSH(ordering->scratch, *siblings, block);
    ordering->anchors[block] = left ? blocks[left].dominator : dominator;
}

/* Lanes wait for the second side of a branch while the first one runs. With the smaller side
 * first, few blocks are awaited at once, however deep the branches nest. */
static void put_smaller_side_first(const Graph *graph, Ids *children) {
    if (children->count < 2)
        return;
    const GraphBlock *first = &graph->blocks[children->items[0]];
    const GraphBlock *second = &graph->blocks[children->items[1]];
    if (second->predecessors.count == 1 &&
        second->tree_end - second->tree_start < first->tree_end - first->tree_start) {
        Block swapped = children->items[0];
        children->items[0] = children->items[1];
        children->items[1] = swapped;
    }
}

static void push_reversed(Arena *arena, Ids *stack, const Ids *blocks) {
    for (uint32_t index = blocks->count; index--;)
        PUSH(arena, *stack, blocks->items[index]);
}

static void place(LanePlan *plan, Block block) {
    plan->position_of[block] = plan->count;
    plan->blocks[plan->count++].block = block;
}

/* The return comes last, when no lane is parked any more. */
static void walk_tree(const Ordering *ordering, LanePlan *plan) {
    Block returning = 0;
    Ids stack = {0};
    PUSH(ordering->scratch, stack, ENTRY_BLOCK);
    while (stack.count) {
        Block block = POP(stack);
        if (terminator_node(ordering->function, block)->operation == CGEN_OP_RETURN) {
            returning = block;
            if (stack.count)
                ordering->anchors[block] = ENTRY_BLOCK;
            continue;
        }
        place(plan, block);
        put_smaller_side_first(ordering->graph, &ordering->children[block]);
        push_reversed(ordering->scratch, &stack, &ordering->followers[block]);
        push_reversed(ordering->scratch, &stack, &ordering->children[block]);
    }
    if (returning)
        place(plan, returning);
}

static void describe_block(const Ordering *ordering, LanePlan *plan, Position position) {
    PlannedBlock *planned = &plan->blocks[position];
    const GraphBlock *block = &ordering->graph->blocks[planned->block];
    planned->loop = plan->position_of[block->loop];
    planned->outer_loop = plan->position_of[block->outer_loop];
    planned->loop_depth = block->loop_depth;
    planned->anchor = plan->position_of[ordering->anchors[planned->block]];
    const Node *terminator = terminator_node(ordering->function, planned->block);
    planned->successor_count = node_block_count(terminator);
    for (uint32_t index = 0; index < planned->successor_count; index++) {
        Position successor = plan->position_of[node_blocks(terminator)[index]];
        planned->successors[index] = successor;
        PUSH(ordering->function->arena, plan->blocks[successor].predecessors, position);
        if (successor <= position)
            plan->blocks[successor].latch = position;
    }
}

LanePlan *order_blocks(const Function *function, const Graph *graph) {
    Arena *scratch = &function->compilation->scratch;
    uint32_t capacity = function->blocks.count;
    Ordering ordering = {function,
                         graph,
                         scratch,
                         NEW_ARRAY(scratch, Ids, capacity),
                         NEW_ARRAY(scratch, Ids, capacity),
                         NEW_ARRAY(scratch, Block, capacity)};
    for (uint32_t index = 1; index < graph->order.count; index++)
        attach_to_tree(&ordering, graph->order.items[index]);

    LanePlan *plan = NEW(function->arena, LanePlan);
    plan->blocks = NEW_ARRAY(function->arena, PlannedBlock, graph->order.count);
    plan->position_of = NEW_ARRAY(function->arena, Position, capacity);
    plan->position_of[0] = NO_POSITION;
    walk_tree(&ordering, plan);
    for (Position position = 0; position < plan->count; position++)
        describe_block(&ordering, plan, position);
    return plan;
}
