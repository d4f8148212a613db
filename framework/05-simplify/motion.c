/* Code motion, after Click's: a walk forward finds how high each value could go, and a walk
 * backward places it, knowing where its users have gone. Either move can lengthen live ranges, so a
 * loop gives up only so many words, and a value sinks only if that frees as much as it holds. */
#include "05-simplify/passes.h"
#include "05-simplify/rules.h"

#include <glib.h>

enum { HOISTED_WORDS = 16, CLIMB_LIMIT = 16 };

typedef struct Range {
    Block highest;     /* that its operands allow, or 0 if that is its own */
    Block lowest;      /* that dominates all its uses so far */
    Block required;    /* where a user that was hoisted past it has gone, or 0 */
    uint32_t last_use; /* the latest position of a block that uses it */
    bool is_hoisted;
} Range;

typedef struct Mover {
    Function *function;
    const Graph *graph;
    Range *ranges;           /* by Value */
    Value *first_hoisted;    /* by Block */
    uint32_t *hoisted_words; /* by loop header */
} Mover;

static bool is_below(const Mover *mover, Block block, Block other) {
    return mover->graph->blocks[block].tree_start > mover->graph->blocks[other].tree_start;
}

static void note_distant_use(const Mover *mover, Range *range, Block home, Block block) {
    const Graph *graph = mover->graph;
    if (!graph_dominates(graph, home, block)) {
        if (!range->required || is_below(mover, range->required, block))
            range->required = block;
        range->lowest = home;
        return;
    }
    Block lowest = range->lowest ? range->lowest : block;
    for (uint32_t step = 0; !graph_dominates(graph, lowest, block); step++)
        lowest = step < CLIMB_LIMIT ? graph->blocks[lowest].dominator : home;
    range->lowest = lowest;
}

/* What is noted of a constant means nothing. */
static inline void note_use(Mover *mover, Value value, Block block, uint32_t position) {
    Range *range = &mover->ranges[value];
    Block home = instruction_at(mover->function, value)->block;
    range->last_use = MAX(range->last_use, position);
    if (home != block && home)
        note_distant_use(mover, range, home, block);
    else
        range->lowest = home;
}

static void note_phi_uses(Mover *mover, Block block) {
    FOR_EACH_VALUE(mover->function, block, value) {
        const Node *phi = node_at(mover->function, value);
        if (phi->operation != CGEN_OP_PHI)
            break;
        for (uint32_t index = 0; index < phi->operand_count; index++) {
            Block source = node_blocks(phi)[index];
            note_use(mover, phi->operands[index], source, mover->graph->blocks[source].position);
        }
    }
}

/* Only what lies in a loop goes up. */
static Block highest_of(const Mover *mover, Value value) {
    Block highest = mover->ranges[value].highest;
    return highest ? highest : instruction_at(mover->function, value)->block;
}

static void find_highest(Mover *mover, Block block) {
    FOR_EACH_VALUE(mover->function, block, value) {
        const Node *node = node_at(mover->function, value);
        if (!is_movable(mover->function, node))
            continue;
        Block highest = ENTRY_BLOCK;
        for (uint32_t index = 0; index < node->operand_count; index++) {
            Block allowed = highest_of(mover, node->operands[index]);
            highest = is_below(mover, allowed, highest) ? allowed : highest;
        }
        mover->ranges[value].highest = highest == block ? 0 : highest;
    }
}

/* The block before the loop, if the value should go there; else 0. */
static Block place_before_loop(Mover *mover, Value value, Block block) {
    const GraphBlock *blocks = mover->graph->blocks;
    const Node *node = node_at(mover->function, value);
    Block header = blocks[block].loop;
    Block before = blocks[header].dominator;
    if (!header || !mover->ranges[value].highest ||
        is_below(mover, mover->ranges[value].highest, before) ||
        blocks[before].loop != blocks[header].outer_loop || is_free(mover->function, node))
        return 0;
    uint32_t words = mover->hoisted_words[header] + type_words(mover->function, node->type);
    if (words > HOISTED_WORDS)
        return 0;
    mover->hoisted_words[header] = words;
    return before;
}

static bool sinking_frees_registers(const Mover *mover, const Node *node, Block target) {
    uint32_t words = 0;
    for (uint32_t index = 0; index < node->operand_count; index++) {
        const Instruction *operand = instruction_at(mover->function, node->operands[index]);
        if (operand->block &&
            mover->ranges[node->operands[index]].last_use < mover->graph->blocks[target].position)
            words += type_words(mover->function, operand->node.type);
    }
    return words <= type_words(mover->function, node->type);
}

/* The innermost arm of a branch, in the same loop, that holds all uses; or 0. */
static Block place_in_branch(const Mover *mover, Value value, Block block) {
    const GraphBlock *blocks = mover->graph->blocks;
    Block target = mover->ranges[value].lowest;
    for (uint32_t step = 0; target && is_below(mover, target, block) && step < CLIMB_LIMIT;
         step++) {
        if (blocks[target].predecessors.count == 1 && blocks[target].loop == blocks[block].loop) {
            const Node *node = node_at(mover->function, value);
            return is_movable(mover->function, node) && sinking_frees_registers(mover, node, target)
                       ? target
                       : 0;
        }
        target = blocks[target].dominator;
    }
    return 0;
}

/* A value goes all the way at once. It must arrive after its users, since it goes before them. */
static Block hoist(Mover *mover, Value value, Block target) {
    for (Block higher; (higher = place_before_loop(mover, value, target));)
        target = higher;
    Value *first = &mover->first_hoisted[target];
    cursor_before(mover->function, *first ? *first : terminator_of(mover->function, target));
    value_move_to_cursor(mover->function, value);
    *first = value;
    mover->ranges[value].is_hoisted = true;
    return target;
}

static void sink(Function *function, Value value, Block target) {
    Value first = function->blocks.items[target].first;
    if (is_operation(function, first, CGEN_OP_PHI))
        cursor_after(function, first);
    else
        cursor_before(function, first);
    value_move_to_cursor(function, value);
}

/* Returns the block that it is in afterwards. */
static Block move(Mover *mover, Value value, Block block) {
    Block target = mover->ranges[value].required;
    if (target || (target = place_before_loop(mover, value, block)))
        return hoist(mover, value, target);
    if ((target = place_in_branch(mover, value, block)))
        sink(mover->function, value, target);
    return target ? target : block;
}

static void place(Mover *mover, Value value, Block block) {
    const Range *range = &mover->ranges[value];
    if (range->required || range->lowest != block || range->highest)
        block = move(mover, value, block);
    const Node *node = node_at(mover->function, value);
    uint32_t position = mover->graph->blocks[block].position;
    for (const Value *operand = node->operands, *end = operand + node->operand_count;
         operand != end; operand++)
        note_use(mover, *operand, block, position);
}

void move_values(Function *function, const Graph *graph) {
    if (graph->order.count == 1)
        return;
    Arena *scratch = scratch_of(function);
    ArenaMark mark = arena_mark(scratch);
    Mover mover = {function, graph, NEW_ARRAY(scratch, Range, function->values.count),
                   NEW_ARRAY(scratch, Value, function->blocks.count),
                   NEW_ARRAY(scratch, uint32_t, function->blocks.count)};
    for (uint32_t position = 0; position < graph->order.count; position++) {
        Block block = graph->order.items[position];
        note_phi_uses(&mover, block);
        if (graph->blocks[block].loop)
            find_highest(&mover, block);
    }
    for (uint32_t position = graph->order.count; position--;) {
        FOR_EACH_VALUE_BACKWARD(function, graph->order.items[position], value) {
            if (is_operation(function, value, CGEN_OP_PHI))
                break;
            if (!mover.ranges[value].is_hoisted)
                place(&mover, value, graph->order.items[position]);
        }
    }
    arena_release(scratch, mark);
}
