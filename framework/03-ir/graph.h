/* The control-flow graph of a function, with its dominator tree and natural loops. A graph
 * describes the function as it was when the graph was built. */
#ifndef CGEN_IR_GRAPH_H
#define CGEN_IR_GRAPH_H

#include "03-ir/function.h"

typedef struct GraphBlock {
    Ids predecessors;                /* the reachable ones, each once, in the graph's order */
    uint32_t position;               /* in the graph's order; UNREACHABLE_BLOCK if it has none */
    Block dominator;                 /* the immediate one; 0 for the entry */
    Block first_child, next_sibling; /* in the dominator tree, in the graph's order */
    uint32_t tree_start, tree_end;   /* its subtree's interval in a preorder of that tree */
    Block loop;                      /* the header of its innermost loop, perhaps itself; or 0 */
    Block outer_loop;                /* for a header, the next header out; or 0 */
    uint32_t loop_depth;
} GraphBlock;

#define UNREACHABLE_BLOCK UINT32_MAX

typedef struct Graph {
    Ids order;          /* the reachable blocks in reverse postorder */
    GraphBlock *blocks; /* by Block */
    bool is_irreducible;
} Graph;

/* The graph lies in the arena. This and the next use the scratch arena too. */
Graph graph_build(const Function *function, Arena *arena);
/* As that, in the function's arena. It is not built again unless an edge has changed. */
Graph graph_of(Function *function);

static inline bool graph_dominates(const Graph *graph, Block above, Block below) {
    return graph->blocks[above].tree_start <= graph->blocks[below].tree_start &&
           graph->blocks[below].tree_start < graph->blocks[above].tree_end;
}

static inline bool graph_loop_contains(const Graph *graph, Block header, Block block) {
    Block loop = graph->blocks[block].loop;
    while (loop && graph->blocks[loop].loop_depth > graph->blocks[header].loop_depth)
        loop = graph->blocks[loop].outer_loop;
    return loop == header;
}

/* The reachable blocks in a preorder of the dominator tree. */
static inline Block *dominator_preorder(const Graph *graph, Arena *arena) {
    Block *order = NEW_UNSET(arena, Block, graph->order.count);
    for (uint32_t position = 0; position < graph->order.count; position++)
        order[graph->blocks[graph->order.items[position]].tree_start] =
            graph->order.items[position];
    return order;
}

/* Removes the blocks that the graph does not reach, and their operands of phis. */
void remove_unreachable_blocks(Function *function, const Graph *graph);

#endif
