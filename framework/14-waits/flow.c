/* Blocks are visited in their final order, and again only if what flows into them has changed.
 * Inserting a wait can make a block's outcome better when its input is worse, so the flow need not
 * be monotone. It still ends, since every cycle has a backward edge and the input of a block that
 * such an edge enters is only ever made worse. */
#include "14-waits/flow.h"

/* A loop of up to so many blocks settles before the code after it is visited. Longer ones wait for
 * the next sweep, lest each level of a deep nest go over all that it encloses. */
enum { SHORT_LOOP = 64 };

typedef struct BlockFlow {
    Facts out, worst_in; /* the second only where a backward edge enters */
    Edits edits;
    bool is_settled;
} BlockFlow;

typedef struct Flow {
    MachineFunction *machine;
    Arena *arena;
    BlockFlow *blocks;
    Facts joined, spare;
} Flow;

static bool same_facts(Facts first, Facts second) {
    return first.count == second.count &&
           (!first.count || !memcmp(first.items, second.items, first.count * sizeof(Fact)));
}

static void copy_facts(Arena *arena, Facts *target, Facts source) {
    RESERVE(arena, *target, source.count);
    if (source.count)
        memcpy(target->items, source.items, source.count * sizeof(Fact));
    target->count = source.count;
}

/* The result may be one of the arguments, or lie in `flow->joined`. */
static Facts join(Flow *flow, Facts first, Facts second) {
    if (!first.count || !second.count)
        return first.count ? first : second;
    Facts result = flow->spare;
    RESERVE(flow->arena, result, first.count + second.count);
    result.count = 0;
    uint32_t left = 0, right = 0;
    while (left < first.count || right < second.count) {
        uint64_t left_key = left < first.count ? first.items[left].key : UINT64_MAX;
        uint64_t right_key = right < second.count ? second.items[right].key : UINT64_MAX;
        Fact fact = {left_key < right_key ? left_key : right_key, 0};
        if (left_key == fact.key)
            fact.bits |= first.items[left++].bits;
        if (right_key == fact.key)
            fact.bits |= second.items[right++].bits;
        result.items[result.count++] = fact;
    }
    flow->spare = flow->joined;
    return flow->joined = result;
}

static Facts gather_input(Flow *flow, uint32_t block) {
    Ids predecessors = flow->machine->blocks.items[block].predecessors[WAVE_EDGES];
    Facts in = {0};
    bool is_header = false;
    for (uint32_t index = 0; index < predecessors.count; index++) {
        in = join(flow, in, flow->blocks[predecessors.items[index]].out);
        is_header |= predecessors.items[index] >= block;
    }
    if (!is_header)
        return in;
    Facts *worst = &flow->blocks[block].worst_in;
    in = join(flow, *worst, in);
    if (in.items != worst->items)
        copy_facts(flow->arena, worst, in);
    return *worst;
}

/* Whether a backward edge brings its target anything new. */
static bool worsens(Flow *flow, uint32_t header, Facts out) {
    Facts worst = flow->blocks[header].worst_in;
    return !same_facts(worst, join(flow, worst, out));
}

/* Returns the block to go on with. Lowers `next_sweep` to one that was passed over. */
static uint32_t unsettle_successors(Flow *flow, uint32_t block, uint32_t *next_sweep) {
    Successors successors = flow->machine->blocks.items[block].successors[WAVE_EDGES];
    uint32_t next = block + 1;
    for (uint32_t index = 0; index < successors.count; index++) {
        uint32_t successor = successors.items[index];
        if (successor <= block && !worsens(flow, successor, flow->blocks[block].out))
            continue;
        flow->blocks[successor].is_settled = false;
        uint32_t *earliest = successor + SHORT_LOOP > block ? &next : next_sweep;
        if (successor < *earliest)
            *earliest = successor;
    }
    return next;
}

void run_flow(MachineFunction *machine, Transfer *transfer, void *pass) {
    Arena *arena = &machine->compilation->scratch;
    uint32_t count = machine->blocks.count;
    Flow flow = {.machine = machine, .arena = arena, .blocks = NEW_ARRAY(arena, BlockFlow, count)};
    Facts out = {0};
    for (uint32_t next_sweep = 0; next_sweep < count;) {
        uint32_t block = next_sweep;
        for (next_sweep = count; block < count;) {
            BlockFlow *state = &flow.blocks[block];
            bool has_changed = false;
            if (!state->is_settled) {
                state->is_settled = true;
                out.count = state->edits.count = 0;
                transfer(pass, block, gather_input(&flow, block), &out, &state->edits);
                has_changed = !same_facts(out, state->out);
            }
            if (has_changed)
                copy_facts(arena, &state->out, out);
            block = has_changed ? unsettle_successors(&flow, block, &next_sweep) : block + 1;
        }
    }
    for (uint32_t block = 0; block < count; block++)
        apply_edits(machine, &machine->blocks.items[block].code, flow.blocks[block].edits);
}

static MachineInstruction *move_run(MachineInstruction *target, const MachineInstruction *source,
                                    uint32_t from, uint32_t to) {
    if (from < to)
        memmove(target, source + from, (to - from) * sizeof *target);
    return target + (to - from);
}

/* Where there is room, the old code first moves up by as much as the new can grow. */
void apply_edits(MachineFunction *machine, Code *code, Edits edits) {
    if (!edits.count)
        return;
    uint32_t most = code->count + edits.count, copied = 0;
    const MachineInstruction *old = code->items;
    if (most <= code->capacity) {
        move_run(code->items + edits.count, old, 0, code->count);
        old += edits.count;
    } else {
        code->capacity = most + most / 4;
        code->items = NEW_UNSET(machine->arena, MachineInstruction, code->capacity);
    }
    MachineInstruction *next = code->items;
    for (uint32_t index = 0; index < edits.count; index++) {
        const Edit *edit = &edits.items[index];
        next = move_run(next, old, copied, edit->position);
        copied = edit->position;
        if (edit->instruction.operation)
            *next++ = edit->instruction;
        else
            copied++;
    }
    code->count = (uint32_t)(move_run(next, old, copied, code->count) - code->items);
}
