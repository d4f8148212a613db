/* Reshapes control flow by funnelling edges through new blocks. Only phis have to follow: a block
 * through which all of a cycle's entries pass leaves dominance as it was. */
#include "07-uniformity/steps.h"

static Arena *scratch_of(const Function *function) {
    return &function->compilation->scratch;
}

static void redirect(const Function *function, Block from, Block old_target, Block new_target) {
    const Node *terminator = terminator_node(function, from);
    for (uint32_t index = 0; index < node_block_count(terminator); index++)
        if (node_blocks(terminator)[index] == old_target)
            node_blocks(terminator)[index] = new_target;
}

/* Inserts a phi of undef from each of the blocks. */
static Value insert_empty_phi(Function *function, Type type, const Ids *blocks) {
    Value *operands = NEW_UNSET(scratch_of(function), Value, 2 * (size_t)blocks->count);
    for (uint32_t index = 0; index < blocks->count; index++) {
        operands[index] = value_undef(function, type);
        operands[blocks->count + index] = blocks->items[index];
    }
    return insert_operation(function, CGEN_OP_PHI, type, 0, blocks->count, operands);
}

static void merge_returns(Function *function) {
    Ids returning = {0};
    for (Block block = ENTRY_BLOCK; block < function->blocks.count; block++)
        if (terminator_node(function, block)->operation == CGEN_OP_RETURN)
            PUSH(scratch_of(function), returning, block);
    if (returning.count < 2)
        return;
    Block exit = block_new(function);
    Value kept = terminator_of(function, returning.items[0]);
    Node node = *node_at(function, kept);
    cursor_at_end(function, exit);
    for (uint32_t part = 0; part < node.operand_count; part++) {
        Value phi = insert_empty_phi(function, type_of(function, node.operands[part]), &returning);
        for (uint32_t index = 0; index < returning.count; index++)
            node_at(function, phi)->operands[index] =
                terminator_node(function, returning.items[index])->operands[part];
        node.operands[part] = phi;
    }
    value_move_to_cursor(function, kept);
    for (uint32_t index = 0; index < returning.count; index++) {
        if (index)
            value_remove(function, terminator_of(function, returning.items[index]));
        cursor_at_end(function, returning.items[index]);
        insert_jump(function, exit);
    }
}

static void drop_pointless_branches(Function *function) {
    for (Block block = ENTRY_BLOCK; block < function->blocks.count; block++) {
        Node *node = terminator_node(function, block);
        if (node->operation == CGEN_OP_BRANCH && node_blocks(node)[0] == node_blocks(node)[1])
            terminator_make_jump(function, node, node_blocks(node)[0]);
    }
}

/* Irreducible cycles */

typedef struct Cycle {
    Function *function;
    const Graph *graph;
    Block *owner;        /* by Block: the first block of the last cycle that it was found in */
    uint32_t *edge_from; /* by Block: the number of its edge to the entry at hand */
    Ids members, entries;
    Ids edges, phis; /* of the new header */
} Cycle;

/* The cycle is all that reaches `first` without passing an earlier block. */
static void collect_cycle(Cycle *cycle, Block first) {
    const GraphBlock *blocks = cycle->graph->blocks;
    Arena *scratch = scratch_of(cycle->function);
    cycle->members.count = cycle->entries.count = 0;
    cycle->owner[first] = first;
    PUSH(scratch, cycle->members, first);
    for (uint32_t next = 0; next < cycle->members.count; next++) {
        Block member = cycle->members.items[next];
        bool is_entry = false;
        for (uint32_t index = 0; index < blocks[member].predecessors.count; index++) {
            Block from = blocks[member].predecessors.items[index];
            if (blocks[from].position < blocks[first].position) {
                is_entry = true;
            } else if (cycle->owner[from] != first) {
                cycle->owner[from] = first;
                PUSH(scratch, cycle->members, from);
            }
        }
        if (is_entry)
            PUSH(scratch, cycle->entries, member);
    }
}

/* The header's next phi of this type, from number `*next` on. The entries share these: the header
 * leads to one entry at a time, and no path leads from another to a use of this one's phis. */
static Value header_phi(Cycle *cycle, Type type, uint32_t *next) {
    Function *function = cycle->function;
    while (*next < cycle->phis.count && type_of(function, cycle->phis.items[*next]) != type)
        ++*next;
    if (*next == cycle->phis.count)
        PUSH(scratch_of(function), cycle->phis, insert_empty_phi(function, type, &cycle->edges));
    return cycle->phis.items[(*next)++];
}

/* Replaces the phis of `entry` by the header's. The edges that used to lead to `entry` are those
 * from number `first` on, in the order of its predecessors. */
static void hoist_phis(Cycle *cycle, Block entry, uint32_t first) {
    Function *function = cycle->function;
    const Ids *predecessors = &cycle->graph->blocks[entry].predecessors;
    for (uint32_t index = 0; index < predecessors->count; index++)
        cycle->edge_from[predecessors->items[index]] = first + index;
    uint32_t next = 0;
    FOR_EACH_VALUE(function, entry, value) {
        if (!is_phi(function, value))
            break;
        Value hoisted = header_phi(cycle, type_of(function, value), &next);
        const Node *phi = node_at(function, value);
        for (uint32_t index = 0; index < phi->operand_count; index++)
            node_at(function, hoisted)->operands[cycle->edge_from[node_blocks(phi)[index]]] =
                phi->operands[index];
        value_replace(function, value, hoisted);
    }
}

static void dispatch_to_entries(Function *function, Value choice, const Ids *entries) {
    for (uint32_t number = 0; number + 1 < entries->count; number++) {
        Block rest = block_new(function);
        insert_branch(function, insert_compare(function, CGEN_EQUAL, choice, number),
                      entries->items[number], rest);
        cursor_at_end(function, rest);
    }
    insert_jump(function, LAST(*entries));
}

static void give_cycle_one_header(Cycle *cycle) {
    Function *function = cycle->function;
    Block header = block_new(function);
    cycle->edges.count = cycle->phis.count = 0;
    for (uint32_t number = 0; number < cycle->entries.count; number++) {
        Block entry = cycle->entries.items[number];
        const Ids *predecessors = &cycle->graph->blocks[entry].predecessors;
        for (uint32_t index = 0; index < predecessors->count; index++) {
            PUSH(scratch_of(function), cycle->edges, forwarding_block(function, header));
            redirect(function, predecessors->items[index], entry, LAST(cycle->edges));
        }
    }
    cursor_at_end(function, header);
    Value choice = insert_empty_phi(function, CGEN_I32, &cycle->edges);
    for (uint32_t number = 0, edge = 0; number < cycle->entries.count; number++) {
        Block entry = cycle->entries.items[number];
        Value constant = value_constant(function, CGEN_I32, number);
        hoist_phis(cycle, entry, edge);
        for (uint32_t left = cycle->graph->blocks[entry].predecessors.count; left; left--)
            node_at(function, choice)->operands[edge++] = constant;
    }
    dispatch_to_entries(function, choice, &cycle->entries);
}

/* Mends the outermost irreducible cycles; those inside them need another round. */
static void mend_irreducible_cycles(Function *function, const Graph *graph) {
    Arena *scratch = scratch_of(function);
    Cycle cycle = {.function = function,
                   .graph = graph,
                   .owner = NEW_ARRAY(scratch, Block, function->blocks.count),
                   .edge_from = NEW_UNSET(scratch, uint32_t, function->blocks.count)};
    bool *is_mended = NEW_ARRAY(scratch, bool, function->blocks.count);
    for (uint32_t position = 0; position < graph->order.count; position++) {
        Block first = graph->order.items[position];
        if (is_mended[first])
            continue;
        collect_cycle(&cycle, first);
        if (cycle.entries.count < 2)
            continue;
        give_cycle_one_header(&cycle);
        for (uint32_t index = 0; index < cycle.members.count; index++)
            is_mended[cycle.members.items[index]] = true;
    }
    resolve_all_operands(function);
}

/* Loops */

/* Moves the operands that come from marked blocks to a phi at the cursor, in the block `funnel`. */
static void funnel_phi(Function *function, Value value, const Ids *sources, const Block *marks,
                       Block funnel) {
    if (sources->count == 1) {
        const Node *phi = node_at(function, value);
        for (uint32_t index = 0; index < phi->operand_count; index++)
            if (marks[node_blocks(phi)[index]] == funnel)
                node_blocks(phi)[index] = funnel;
        return;
    }
    Value merged = insert_empty_phi(function, type_of(function, value), sources);
    Node *phi = node_at(function, value);
    Node *moved = node_at(function, merged);
    Block *from = node_blocks(phi);
    uint32_t kept = 0;
    for (uint32_t index = 0, taken = 0; index < phi->operand_count; index++) {
        if (marks[from[index]] == funnel) {
            moved->operands[taken] = phi->operands[index];
            node_blocks(moved)[taken++] = from[index];
        } else {
            phi->operands[kept] = phi->operands[index];
            from[kept++] = from[index];
        }
    }
    phi->operands[kept] = merged;
    from[kept] = funnel;
    phi->operand_count = kept + 1;
    memmove(node_blocks(phi), from, phi->operand_count * sizeof *from);
}

/* Makes the edges from `sources` reach `header` through one block of the loop `loop` that ends in
 * a jump. Returns whether that took a new block. */
static bool funnel_edges(Function *function, const Graph *graph, const Ids *sources, Block header,
                         Block loop, Block *marks) {
    Block first = sources->items[0];
    if (sources->count == 1 && terminator_node(function, first)->operation == CGEN_OP_JUMP &&
        graph->blocks[first].loop == loop)
        return false;
    Block funnel = forwarding_block(function, header);
    for (uint32_t index = 0; index < sources->count; index++) {
        marks[sources->items[index]] = funnel;
        redirect(function, sources->items[index], header, funnel);
    }
    cursor_before(function, terminator_of(function, funnel));
    FOR_EACH_VALUE(function, header, value) {
        if (!is_phi(function, value))
            break;
        funnel_phi(function, value, sources, marks, funnel);
    }
    return true;
}

static bool give_loops_preheaders_and_latches(Function *function, const Graph *graph) {
    /* Each loop adds two blocks at most. */
    Block *marks = NEW_ARRAY(scratch_of(function), Block, 3 * (size_t)function->blocks.count);
    bool changed = false;
    for (uint32_t position = 0; position < graph->order.count; position++) {
        Block header = graph->order.items[position];
        const GraphBlock *block = &graph->blocks[header];
        if (block->loop != header)
            continue;
        Ids outer = {block->predecessors.items, 0, 0};
        while (graph->blocks[outer.items[outer.count]].position < position)
            outer.count++;
        Ids inner = {outer.items + outer.count, block->predecessors.count - outer.count, 0};
        changed |= funnel_edges(function, graph, &outer, header, block->outer_loop, marks);
        changed |= funnel_edges(function, graph, &inner, header, header, marks);
    }
    return changed;
}

static bool has_one_value(const Node *phi) {
    for (uint32_t index = 1; index < phi->operand_count; index++)
        if (phi->operands[index] != phi->operands[0])
            return false;
    return true;
}

static void remove_trivial_phis(Function *function, const Graph *graph) {
    bool changed = false;
    for (uint32_t position = 0; position < graph->order.count; position++) {
        FOR_EACH_VALUE(function, graph->order.items[position], value) {
            if (!is_phi(function, value))
                break;
            if (has_one_value(node_at(function, value))) {
                value_replace(function, value, node_at(function, value)->operands[0]);
                changed = true;
            }
        }
    }
    if (changed)
        resolve_all_operands(function);
}

Graph normalise_control_flow(Function *function) {
    drop_pointless_branches(function);
    merge_returns(function);
    Graph graph = graph_of(function);
    remove_unreachable_blocks(function, &graph);
    while (graph.is_irreducible) {
        mend_irreducible_cycles(function, &graph);
        graph = graph_of(function);
    }
    if (give_loops_preheaders_and_latches(function, &graph))
        graph = graph_of(function);
    remove_trivial_phis(function, &graph);
    return graph;
}
