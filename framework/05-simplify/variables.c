#include "05-simplify/variables.h"

#include "05-simplify/passes.h"

/* The phis that a block has been given, and how many of their operands are filled in. */
typedef struct Join {
    ARRAY(Assignment) phis;
    uint32_t filled;
    Block last_source;
    uint32_t last_variable; /* plus one */
    uint32_t first_reached; /* no path from here leads to a lower position */
} Join;

static bool is_written_in(const Variable *variable, Block block) {
    return variable->written_in.count && LAST(variable->written_in) == block;
}

void variable_note_read(Variables *variables, uint32_t variable, Block block) {
    Variable *entry = &variables->all.items[variable];
    if (!is_written_in(entry, block))
        entry->last_entry_read = variables->graph->blocks[block].position;
}

void variable_note_write(Variables *variables, uint32_t variable, Block block) {
    Variable *entry = &variables->all.items[variable];
    if (!is_written_in(entry, block))
        PUSH(scratch_of(variables->function), entry->written_in, block);
}

Value variable_get(const Variables *variables, uint32_t variable) {
    const Variable *entry = &variables->all.items[variable];
    return entry->current ? entry->current : value_undef(variables->function, entry->type);
}

void variable_set(Variables *variables, uint32_t variable, Value value) {
    Value *current = &variables->all.items[variable].current;
    PUSH(scratch_of(variables->function), variables->overwritten, (Assignment){variable, *current});
    *current = value;
}

static Ids *dominance_frontiers(const Function *function, const Graph *graph) {
    Ids *frontiers = NEW_ARRAY(scratch_of(function), Ids, function->blocks.count);
    for (uint32_t position = 0; position < graph->order.count; position++) {
        Block join = graph->order.items[position];
        const GraphBlock *facts = &graph->blocks[join];
        for (uint32_t index = 0; index < facts->predecessors.count; index++) {
            Block block = facts->predecessors.items[index];
            while (block != facts->dominator &&
                   !(frontiers[block].count && LAST(frontiers[block]) == join)) {
                PUSH(scratch_of(function), frontiers[block], join);
                block = graph->blocks[block].dominator;
            }
        }
    }
    return frontiers;
}

static Join *new_joins(const Function *function, const Graph *graph) {
    Join *joins = NEW_ARRAY(scratch_of(function), Join, function->blocks.count);
    for (uint32_t position = 0; position < graph->order.count; position++) {
        Block block = graph->order.items[position];
        const GraphBlock *facts = &graph->blocks[block];
        Block outer = facts->loop == block ? facts->outer_loop : facts->loop;
        joins[block].first_reached = graph->is_irreducible ? 1
                                     : outer               ? joins[outer].first_reached
                                                           : position;
    }
    return joins;
}

static Value insert_phi(const Variables *variables, Block block, Type type) {
    Function *function = variables->function;
    uint32_t count = variables->graph->blocks[block].predecessors.count;
    cursor_before(function, function->blocks.items[block].first);
    Value phi = value_insert(function, &(Node){.operation = CGEN_OP_PHI, .type = type});
    node_at(function, phi)->operand_count = count;
    node_at(function, phi)->operands = NEW_ARRAY(function->arena, Value, 2 * (size_t)count);
    return phi;
}

static void place_phis(Variables *variables, uint32_t variable, const Ids *frontiers, Join *joins) {
    Arena *scratch = scratch_of(variables->function);
    Variable *entry = &variables->all.items[variable];
    while (entry->written_in.count) {
        const Ids *frontier = &frontiers[POP(entry->written_in)];
        for (uint32_t index = 0; index < frontier->count; index++) {
            Block block = frontier->items[index];
            if (joins[block].last_variable == variable + 1 ||
                joins[block].first_reached > entry->last_entry_read)
                continue;
            joins[block].last_variable = variable + 1;
            PUSH(scratch, joins[block].phis,
                 (Assignment){variable, insert_phi(variables, block, entry->type)});
            PUSH(scratch, entry->written_in, block);
        }
    }
}

static void fill_phis(const Variables *variables, Join *join, Block source) {
    if (join->last_source == source)
        return;
    for (uint32_t index = 0; index < join->phis.count; index++) {
        Value value = variable_get(variables, join->phis.items[index].variable);
        const Node *phi = node_at(variables->function, join->phis.items[index].value);
        phi->operands[join->filled] = value;
        node_blocks(phi)[join->filled] = source;
    }
    join->last_source = source;
    join->filled++;
}

static void restore(Variables *variables, uint32_t height) {
    while (variables->overwritten.count > height) {
        Assignment old = POP(variables->overwritten);
        variables->all.items[old.variable].current = old.value;
    }
}

void variables_rename(Variables *variables, void (*visit)(void *state, Value), void *state) {
    Function *function = variables->function;
    const Graph *graph = variables->graph;
    Arena *scratch = scratch_of(function);
    Join *joins = new_joins(function, graph);
    const Ids *frontiers = dominance_frontiers(function, graph);
    for (uint32_t variable = 0; variable < variables->all.count; variable++)
        place_phis(variables, variable, frontiers, joins);
    uint32_t *height_after = NEW_ARRAY(scratch, uint32_t, function->blocks.count);
    const Block *order = dominator_preorder(graph, scratch);
    for (uint32_t position = 0; position < graph->order.count; position++) {
        Block block = order[position];
        restore(variables, height_after[graph->blocks[block].dominator]);
        for (uint32_t index = 0; index < joins[block].phis.count; index++)
            variable_set(variables, joins[block].phis.items[index].variable,
                         joins[block].phis.items[index].value);
        FOR_EACH_VALUE(function, block, value) {
            visit(state, value);
        }
        height_after[block] = variables->overwritten.count;
        Node terminator = *node_at(function, terminator_of(function, block));
        for (uint32_t index = 0; index < node_block_count(&terminator); index++)
            fill_phis(variables, &joins[node_blocks(&terminator)[index]], block);
    }
}
