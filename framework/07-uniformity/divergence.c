/* Finds the divergent values and the parked edges, which depend on each other.
 *
 * Divergence spreads from its sources to their users. A sweep over the blocks parks edges, which
 * makes two more kinds of source: the phis of an awaited block, and whatever uses a value after a
 * loop that lanes leave in different iterations. A loop is swept again while that finds more. */
#include "07-uniformity/steps.h"

#include "03-ir/constraints.h"
#include "03-ir/operators.h"
#include "03-ir/uses.h"

#include <cgen/selection.h>

typedef struct SweptBlock {
    Ids carried;              /* for a header: the blocks that its earlier iterations parked for */
    uint32_t findings_before; /* for a header: `findings` when the sweep entered it */
    bool is_queued;
} SweptBlock;

typedef struct Analysis {
    Function *function;
    LanePlan *plan;
    Arena *scratch;
    Uses uses;         /* only by the users that may yet become divergent */
    Ids spreading;     /* divergent values whose users have yet to hear of it */
    SweptBlock *swept; /* by Position */
    Ids awaited;       /* a heap of positions, the earliest on top */
    uint32_t findings; /* divergent branches and parked edges so far */
} Analysis;

/* Data */

static inline void mark_divergent(Analysis *analysis, Value value) {
    Instruction *instruction = instruction_at(analysis->function, value);
    if (instruction->node.divergent)
        return;
    instruction->node.divergent = true;
    if (analysis->uses.first[value])
        PUSH(analysis->scratch, analysis->spreading, value);
    if (instruction->node.operation == CGEN_OP_BRANCH) {
        LanePlan *plan = analysis->plan;
        plan->blocks[plan->position_of[instruction->block]].branch_diverges = true;
        analysis->findings++;
    }
}

static void spread(Analysis *analysis) {
    while (analysis->spreading.count) {
        Value value = POP(analysis->spreading);
        FOR_EACH_USE(analysis->uses, value, use)
            mark_divergent(analysis, use->user);
    }
}

static CgenUniformity uniformity_of(Compilation *compilation, Value value, const Node *node) {
    switch (node->operation) {
    case CGEN_OP_COPY:
        return node->detail.index == COPY_FIRST_LANE ? CGEN_ALWAYS_UNIFORM : CGEN_AS_OPERANDS;
    case CGEN_OP_INLINE_ASSEMBLY:
        return inline_assembly_is_divergent(compilation->function, value) ? CGEN_ALWAYS_DIVERGENT
                                                                          : CGEN_ALWAYS_UNIFORM;
    case CGEN_OP_PARAMETER:
    case CGEN_OP_CALL:
    case CGEN_OP_LOAD:
    case CGEN_OP_ATOMIC:
    case CGEN_OP_COMPARE_SWAP:
    case CGEN_OP_READ_REGISTER:
        return compilation->family->selection->uniformity(&compilation->context, value);
    default:
        if (node->operation < CGEN_OP_INTRINSIC)
            return CGEN_AS_OPERANDS;
        uint32_t properties = operator_properties(compilation, node->operation);
        return properties & CGEN_OPERATOR_DIVERGENT ? CGEN_ALWAYS_DIVERGENT
               : properties & CGEN_OPERATOR_UNIFORM ? CGEN_ALWAYS_UNIFORM
                                                    : CGEN_AS_OPERANDS;
    }
}

static bool is_divergent(const void *function, Value value) {
    return node_at(function, value)->divergent;
}

/* Most values are settled by those before them. The others listen to their operands. */
static void find_sources(Analysis *analysis, Block block) {
    Function *function = analysis->function;
    FOR_EACH_VALUE(function, block, value) {
        const Node *node = node_at(function, value);
        CgenUniformity uniformity = uniformity_of(function->compilation, value, node);
        if (scalar_operands(function, node))
            analysis->plan->has_scalar_operands = true;
        if (uniformity == CGEN_ALWAYS_UNIFORM)
            continue;
        if (uniformity == CGEN_ALWAYS_DIVERGENT || any_operand(node, is_divergent, function))
            mark_divergent(analysis, value);
        else
            uses_add(&analysis->uses, function, value);
    }
}

static void mark_phis(Analysis *analysis, Block block) {
    FOR_EACH_VALUE(analysis->function, block, value) {
        if (!is_phi(analysis->function, value))
            break;
        mark_divergent(analysis, value);
    }
}

/* A user that stands before the loop is a phi of one around it. */
static void mark_users_after_loop(Analysis *analysis, Position header) {
    const LanePlan *plan = analysis->plan;
    Position latch = plan->blocks[header].latch;
    for (Position position = header; position <= latch; position++) {
        FOR_EACH_VALUE(analysis->function, plan->blocks[position].block, value) {
            FOR_EACH_USE(analysis->uses, value, use) {
                Value user = use->user;
                Position place = plan->position_of[instruction_at(analysis->function, user)->block];
                if (place > latch || place < header)
                    mark_divergent(analysis, user);
            }
        }
    }
}

/* The heap of awaited blocks */

static Position earliest_awaited(const Analysis *analysis) {
    return analysis->awaited.count ? analysis->awaited.items[0] : NO_POSITION;
}

static void add_awaited(Analysis *analysis, Position position) {
    if (analysis->swept[position].is_queued)
        return;
    analysis->swept[position].is_queued = true;
    PUSH(analysis->scratch, analysis->awaited, position);
    Position *heap = analysis->awaited.items;
    uint32_t hole = analysis->awaited.count - 1;
    for (; hole && heap[(hole - 1) / 2] > position; hole = (hole - 1) / 2)
        heap[hole] = heap[(hole - 1) / 2];
    heap[hole] = position;
}

static void remove_earliest_awaited(Analysis *analysis) {
    Position *heap = analysis->awaited.items;
    analysis->swept[heap[0]].is_queued = false;
    Position last = POP(analysis->awaited);
    uint32_t hole = 0;
    for (uint32_t child = 1; child < analysis->awaited.count; hole = child, child = 2 * child + 1) {
        if (child + 1 < analysis->awaited.count && heap[child + 1] < heap[child])
            child++;
        if (heap[child] > last)
            break;
        heap[hole] = heap[child];
    }
    heap[hole] = last;
}

/* Control */

static void leave_loops_parked(Analysis *analysis, Position source, Position target) {
    PlannedBlock *blocks = analysis->plan->blocks;
    Position outermost = NO_POSITION;
    for (Position loop = blocks[source].loop; loop != NO_POSITION && blocks[loop].latch < target;
         loop = blocks[loop].outer_loop) {
        outermost = loop;
        if (!blocks[loop].leaks_lanes)
            mark_users_after_loop(analysis, loop);
        blocks[loop].leaks_lanes = true;
    }
    if (outermost != NO_POSITION)
        PUSH(analysis->scratch, analysis->swept[outermost].carried, target);
}

static void park(Analysis *analysis, Position source, uint32_t edge) {
    PlannedBlock *block = &analysis->plan->blocks[source];
    PlannedBlock *target = &analysis->plan->blocks[block->successors[edge]];
    add_awaited(analysis, block->successors[edge]);
    if (block->parks[edge])
        return;
    block->parks[edge] = true;
    analysis->findings++;
    if (!target->is_awaited)
        mark_phis(analysis, target->block);
    target->is_awaited = true;
    leave_loops_parked(analysis, source, block->successors[edge]);
    spread(analysis);
}

static void sweep_block(Analysis *analysis, Position position) {
    PlannedBlock *block = &analysis->plan->blocks[position];
    SweptBlock *swept = &analysis->swept[position];
    if (swept->is_queued)
        remove_earliest_awaited(analysis);
    for (uint32_t index = 0; index < swept->carried.count; index++)
        add_awaited(analysis, swept->carried.items[index]);
    swept->findings_before = analysis->findings;
    block->resume_on_entry = earliest_awaited(analysis);
    if (block->successor_count) {
        uint32_t later = block->successor_count == 2 && block->successors[1] > block->successors[0];
        if (block->branch_diverges || block->successors[later] > block->resume_on_entry)
            park(analysis, position, later);
        if (block->successor_count == 2 && block->successors[!later] > block->resume_on_entry)
            park(analysis, position, !later);
    }
    block->resume_on_exit = earliest_awaited(analysis);
}

static void sweep(Analysis *analysis) {
    const LanePlan *plan = analysis->plan;
    for (Position position = 0; position < plan->count;) {
        sweep_block(analysis, position);
        Position loop = plan->blocks[position].loop;
        bool repeats = loop != NO_POSITION && plan->blocks[loop].latch == position &&
                       analysis->swept[loop].findings_before != analysis->findings;
        position = repeats ? loop : position + 1;
    }
}

/* A block is closed unless lanes are parked beyond it somewhere between its anchor and itself. */
static void find_closed_blocks(const LanePlan *plan, Arena *scratch) {
    typedef struct Edge {
        Position source, target;
    } Edge;
    ARRAY(Edge) parked = {0};
    for (Position position = 0; position < plan->count; position++) {
        PlannedBlock *block = &plan->blocks[position];
        while (parked.count && LAST(parked).target <= position)
            parked.count--;
        block->is_closed =
            block->is_awaited && (!parked.count || LAST(parked).source < block->anchor);
        for (uint32_t edge = 0; edge < block->successor_count; edge++)
            if (block->parks[edge])
                PUSH(scratch, parked, (Edge){position, block->successors[edge]});
    }
}

void find_divergence(Function *function) {
    Arena *scratch = &function->compilation->scratch;
    Analysis analysis = {.function = function,
                         .plan = function->lane_plan,
                         .scratch = scratch,
                         .uses = uses_new(function, scratch),
                         .swept = NEW_ARRAY(scratch, SweptBlock, function->lane_plan->count)};
    for (Position position = 0; position < analysis.plan->count; position++)
        find_sources(&analysis, analysis.plan->blocks[position].block);
    spread(&analysis);
    sweep(&analysis);
    find_closed_blocks(analysis.plan, scratch);
}
