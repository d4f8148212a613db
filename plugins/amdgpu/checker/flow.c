/* Carries what is pending along every edge of a function, until no block's set grows.
 *
 * Every edge counts, whether or not a run can take it. Code that no known edge leads to, such as
 * the target of a computed jump, starts with nothing pending. */
#include "checker.h"

enum { NO_BLOCK = 0 };

typedef struct State {
    PendingSet counters, hazards;
} State;

/* Blocks are numbered from 1, in the order of the code. */
typedef struct Block {
    uint32_t first, end; /* instructions */
    uint32_t successors[2];
    State entry;
    bool is_reached, is_queued, has_fault;
} Block;

typedef struct Flow {
    Checker *checker;
    Block *blocks;
    uint32_t block_count;
    uint32_t *block_at; /* by word */
    /* A heap of turns: a round in the upper half, and a block in the lower. Each round goes forward
     * through the code, so what comes back along a loop's edges is dealt with all at once. */
    uint64_t *queue, turn;
    uint32_t queued;
    State state;
} Flow;

#define ENDS_PATH (JUMP | SET_PC | END | UNKNOWN)

static bool jumps_within(const Function *function, const Instruction *instruction) {
    return (instruction->classes & (JUMP | BRANCH)) &&
           (uint32_t)instruction->number < function->size;
}

static void find_blocks(Flow *flow) {
    const Function *function = &flow->checker->function;
    bool *is_target = allocate(flow->checker, function->size / 4 + 1);
    for (uint32_t index = 0; index < function->count; index++)
        if (jumps_within(function, &function->instructions[index]))
            is_target[function->instructions[index].number / 4] = true;
    for (uint32_t index = 0; index < function->count; index++) {
        const Instruction *instruction = &function->instructions[index];
        if (!index || is_target[instruction->offset / 4] ||
            (instruction[-1].classes & (ENDS_PATH | BRANCH))) {
            flow->block_at[instruction->offset / 4] = ++flow->block_count;
            flow->blocks[flow->block_count].first = index;
        }
        flow->blocks[flow->block_count].end = index + 1;
    }
}

static void find_edges(Flow *flow) {
    const Function *function = &flow->checker->function;
    for (uint32_t number = 1; number <= flow->block_count; number++) {
        Block *block = &flow->blocks[number];
        const Instruction *last = &function->instructions[block->end - 1];
        if (!(last->classes & ENDS_PATH) && number < flow->block_count)
            block->successors[0] = number + 1;
        if (jumps_within(function, last))
            block->successors[1] = flow->block_at[last->number / 4];
    }
}

static void enqueue(Flow *flow, uint32_t number) {
    Block *block = &flow->blocks[number];
    if (block->is_queued)
        return;
    block->is_queued = block->is_reached = true;
    uint64_t round = (flow->turn >> 32) + (number <= (uint32_t)flow->turn);
    uint64_t turn = round << 32 | number;
    uint32_t place = ++flow->queued;
    for (; place > 1 && flow->queue[place / 2] > turn; place /= 2)
        flow->queue[place] = flow->queue[place / 2];
    flow->queue[place] = turn;
}

static Block *dequeue(Flow *flow) {
    flow->turn = flow->queue[1];
    Block *block = &flow->blocks[(uint32_t)flow->turn];
    uint64_t moved = flow->queue[flow->queued--];
    uint32_t place = 1;
    for (uint32_t child; (child = 2 * place) <= flow->queued; place = child) {
        child += child < flow->queued && flow->queue[child + 1] < flow->queue[child];
        if (moved < flow->queue[child])
            break;
        flow->queue[place] = flow->queue[child];
    }
    flow->queue[place] = moved;
    block->is_queued = false;
    return block;
}

static void run_block(Flow *flow, Block *block) {
    Checker *checker = flow->checker;
    State *state = &flow->state;
    copy_pending(checker, &state->counters, &block->entry.counters);
    copy_pending(checker, &state->hazards, &block->entry.hazards);
    checker->has_fault = false;
    for (uint32_t index = block->first; index < block->end; index++) {
        step_counters(checker, &state->counters, index);
        step_hazards(checker, &state->hazards, index);
    }
    block->has_fault = checker->has_fault;
}

static void settle_from(Flow *flow, uint32_t start) {
    enqueue(flow, start);
    while (flow->queued) {
        Block *block = dequeue(flow);
        run_block(flow, block);
        for (uint32_t edge = 0; edge < COUNT_OF(block->successors); edge++) {
            if (block->successors[edge] == NO_BLOCK)
                continue;
            Block *next = &flow->blocks[block->successors[edge]];
            bool is_news = !next->is_reached;
            is_news |= merge_pending(flow->checker, &next->entry.counters, &flow->state.counters);
            is_news |= merge_pending(flow->checker, &next->entry.hazards, &flow->state.hazards);
            if (is_news)
                enqueue(flow, block->successors[edge]);
        }
    }
}

/* What cannot be followed is an error, as what lies behind it would pass unchecked. */
static void report_lost_paths(const Flow *flow) {
    const Function *function = &flow->checker->function;
    for (const Block *block = flow->blocks + 1; block <= flow->blocks + flow->block_count;
         block++) {
        const Instruction *last = &function->instructions[block->end - 1];
        if (block->is_reached && (last->classes & UNKNOWN))
            report_at(flow->checker, block->end - 1,
                      "a path leads to bytes that are no instruction");
        else if (block->is_reached && jumps_within(function, last) && !block->successors[1])
            report_at(flow->checker, block->end - 1, "this jump leads into an instruction");
    }
}

void check_function(Checker *checker) {
    const struct Allocation *kept = checker->allocations;
    const Function *function = &checker->function;
    decode_function(checker);
    choose_hazards(checker);
    Flow flow = {.checker = checker,
                 .blocks = allocate(checker, (function->count + 1) * sizeof(Block)),
                 .block_at = allocate(checker, (function->size / 4 + 1) * sizeof(uint32_t)),
                 .queue = allocate(checker, (function->count + 1) * sizeof(uint64_t))};
    find_blocks(&flow);
    find_edges(&flow);
    if (function->is_called) {
        enter_counters(checker, &flow.blocks[1].entry.counters);
        enter_hazards(checker, &flow.blocks[1].entry.hazards);
    }
    checker->is_reporting = false;
    settle_from(&flow, 1);
    report_lost_paths(&flow);
    for (uint32_t number = 2; number <= flow.block_count; number++)
        if (!flow.blocks[number].is_reached)
            settle_from(&flow, number);
    checker->is_reporting = true;
    for (uint32_t number = 1; number <= flow.block_count; number++)
        if (flow.blocks[number].has_fault)
            run_block(&flow, &flow.blocks[number]);
    release_to(checker, kept);
}
