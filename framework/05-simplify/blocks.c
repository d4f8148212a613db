/* Tidying of control flow. Edges are changed first and phis are mended afterwards, all at once, so
 * that a block with thousands of predecessors is not searched for each of them. */
#include "05-simplify/passes.h"
#include "05-simplify/rules.h"

/* The one block to which a branch or a switch can lead, or 0. */
static Block known_target(const Function *function, const Node *terminator) {
    const Block *targets = node_blocks(terminator);
    Value selector = value_resolve(function, terminator->operands[0]);
    if (is_constant(function, selector)) {
        if (terminator->operation == CGEN_OP_BRANCH)
            return targets[!constant_bits(function, selector)];
        Block target = targets[0];
        for (uint32_t index = 1; index < terminator->operand_count; index++) {
            if (!is_constant(function, terminator->operands[index]))
                return 0;
            if (terminator->operands[index] == selector)
                target = targets[index];
        }
        return target;
    }
    Block only = 0;
    for (uint32_t index = 0; index < node_block_count(terminator); index++) {
        if (targets[index] == only || starts_with(function, targets[index], CGEN_OP_UNREACHABLE))
            continue;
        if (only)
            return 0;
        only = targets[index];
    }
    return only ? only : targets[0];
}

static void fold_terminators(Function *function) {
    for (Block block = ENTRY_BLOCK; block < function->blocks.count; block++) {
        Node *terminator = terminator_node(function, block);
        if (terminator->operation != CGEN_OP_BRANCH && terminator->operation != CGEN_OP_SWITCH)
            continue;
        Block target = known_target(function, terminator);
        if (target)
            terminator_make_jump(function, terminator, target);
    }
}

/* `leads_to` has this block for each of its predecessors. */
static void prune_phi(Node *phi, Block block, const Block *leads_to) {
    Block *sources = node_blocks(phi);
    uint32_t kept = 0;
    for (uint32_t index = 0; index < phi->operand_count; index++) {
        if (leads_to[sources[index]] == block) {
            phi->operands[kept] = phi->operands[index];
            sources[kept++] = sources[index];
        }
    }
    phi->operand_count = kept;
    memmove(node_blocks(phi), sources, kept * sizeof *sources);
}

static Graph fold_and_prune(Function *function) {
    fold_terminators(function);
    Graph graph = graph_of(function);
    remove_unreachable_blocks(function, &graph);
    Block *leads_to = NEW_ARRAY(scratch_of(function), Block, function->blocks.count);
    for (uint32_t position = 0; position < graph.order.count; position++) {
        Block block = graph.order.items[position];
        const Ids *predecessors = &graph.blocks[block].predecessors;
        for (uint32_t index = 0; index < predecessors->count; index++)
            leads_to[predecessors->items[index]] = block;
        FOR_EACH_VALUE(function, block, value) {
            Node *phi = node_at(function, value);
            if (phi->operation != CGEN_OP_PHI || phi->operand_count == predecessors->count)
                break;
            prune_phi(phi, block, leads_to);
        }
    }
    return graph;
}

/* An empty block stays if it tells a phi where control came from, or is the way into a loop. */
static bool skip_empty_blocks(Function *function, const Graph *graph) {
    bool changed = false;
    for (uint32_t position = graph->order.count; position--;) {
        const Node *terminator = terminator_node(function, graph->order.items[position]);
        for (uint32_t index = 0; index < node_block_count(terminator); index++) {
            Block *target = &node_blocks(terminator)[index];
            if (!starts_with(function, *target, CGEN_OP_JUMP))
                continue;
            Block next = node_blocks(terminator_node(function, *target))[0];
            if (graph->blocks[next].loop != next && !starts_with(function, next, CGEN_OP_PHI)) {
                *target = next;
                changed = true;
            }
        }
    }
    return changed;
}

static void absorb(Function *function, Block block, Block next) {
    value_remove(function, terminator_of(function, block));
    cursor_at_end(function, block);
    FOR_EACH_VALUE(function, next, value) {
        if (is_operation(function, value, CGEN_OP_PHI))
            value_replace(function, value, node_at(function, value)->operands[0]);
        else
            value_move_to_cursor(function, value);
    }
}

static void rename_sources(Function *function, const Block *absorbed_by) {
    for (Block block = ENTRY_BLOCK; block < function->blocks.count; block++) {
        FOR_EACH_VALUE(function, block, value) {
            const Node *phi = node_at(function, value);
            if (phi->operation != CGEN_OP_PHI)
                break;
            Block *sources = node_blocks(phi);
            for (uint32_t index = 0; index < phi->operand_count; index++)
                if (absorbed_by[sources[index]])
                    sources[index] = absorbed_by[sources[index]];
        }
    }
}

static bool join_blocks(Function *function, const Graph *graph) {
    Block *absorbed_by = NEW_ARRAY(scratch_of(function), Block, function->blocks.count);
    bool changed = false;
    for (uint32_t position = 0; position < graph->order.count; position++) {
        Block block = graph->order.items[position];
        while (terminator_node(function, block)->operation == CGEN_OP_JUMP) {
            Block next = node_blocks(terminator_node(function, block))[0];
            if (graph->blocks[next].predecessors.count > 1)
                break;
            absorb(function, block, next);
            absorbed_by[next] = block;
            changed = true;
        }
    }
    if (changed)
        rename_sources(function, absorbed_by);
    return changed;
}

Graph tidy_blocks(Function *function) {
    Graph graph = fold_and_prune(function);
    if (skip_empty_blocks(function, &graph))
        graph = fold_and_prune(function);
    if (!join_blocks(function, &graph))
        return graph;
    resolve_all_operands(function);
    return graph_of(function);
}
