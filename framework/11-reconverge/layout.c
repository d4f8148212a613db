/* Most of the blocks that split edges stay empty. Here edges are led past them, blocks that always
 * run on into the next are joined, and the remaining edges become branches. */
#include "11-reconverge/reconverge.h"

#include "09-machine/control.h"

typedef struct Layout {
    MachineFunction *machine;
    MachineBlock *blocks;
    uint32_t count;
    uint32_t *arrivals; /* by block: the edges that lead to it; 0 if it is gone */
    uint32_t *numbers;  /* by block: its place in the final order */
} Layout;

static Successors *successors_of(const Layout *layout, uint32_t block) {
    return &layout->blocks[block].successors[WAVE_EDGES];
}

static void remove_guards(Code *code) {
    uint32_t kept = 0;
    for (uint32_t index = 0; index < code->count; index++)
        if (!(code->items[index].flags & INSTRUCTION_GUARDS_EDGE))
            code->items[kept++] = code->items[index];
    code->count = kept;
}

static void unguard_empty_edges(const Layout *layout) {
    for (uint32_t block = 0; block < layout->count; block++) {
        if (layout->blocks[block].kind == BLOCK_LANE_EDGE && !layout->blocks[block].code.count) {
            remove_guards(&layout->blocks[block - 1].code);
            remove_guards(&layout->blocks[block + 1].code);
        }
    }
}

static bool is_empty(const Layout *layout, uint32_t block) {
    return !layout->blocks[block].code.count && successors_of(layout, block)->count;
}

/* `onward` leads forward past empty blocks. At the end of a loop there is one more step. */
static uint32_t real_target(const Layout *layout, const uint32_t *onward, uint32_t block) {
    block = onward[block];
    return is_empty(layout, block) ? onward[successors_of(layout, block)->items[0]] : block;
}

static void bypass_empty_blocks(const Layout *layout, Arena *scratch) {
    uint32_t *onward = NEW_UNSET(scratch, uint32_t, layout->count);
    for (uint32_t block = layout->count; block--;) {
        Successors *successors = successors_of(layout, block);
        if (successors->count == 2 && successors->items[0] > block &&
            successors->items[1] > block &&
            onward[successors->items[0]] == onward[successors->items[1]]) {
            successors->count = 1;
            layout->blocks[block].code.count--;
        }
        onward[block] = is_empty(layout, block) && successors->items[0] > block
                            ? onward[successors->items[0]]
                            : block;
    }
    layout->arrivals[0] = 1;
    for (uint32_t block = 0; block < layout->count; block++) {
        Successors *successors = successors_of(layout, block);
        for (uint32_t index = 0; layout->arrivals[block] && index < successors->count; index++) {
            successors->items[index] = real_target(layout, onward, successors->items[index]);
            layout->arrivals[successors->items[index]]++;
        }
    }
}

static void append_block(const Layout *layout, MachineBlock *head, const MachineBlock *tail) {
    if (!head->code.count) {
        head->code = tail->code;
    } else if (tail->code.count) {
        RESERVE(layout->machine->arena, head->code, head->code.count + tail->code.count);
        memcpy(head->code.items + head->code.count, tail->code.items,
               tail->code.count * sizeof *tail->code.items);
        head->code.count += tail->code.count;
    }
    head->successors[WAVE_EDGES] = tail->successors[WAVE_EDGES];
}

static void close_ranks(Layout *layout) {
    uint32_t kept = 0;
    for (uint32_t block = 0; block < layout->count; block++) {
        if (!layout->arrivals[block])
            continue;
        const Successors *before = kept ? successors_of(layout, kept - 1) : NULL;
        if (before && before->count == 1 && before->items[0] == block &&
            layout->arrivals[block] == 1) {
            append_block(layout, &layout->blocks[kept - 1], &layout->blocks[block]);
            continue;
        }
        const MachineBlock *old = &layout->blocks[block];
        layout->numbers[block] = kept;
        layout->blocks[kept++] =
            (MachineBlock){.code = old->code,
                           .successors[WAVE_EDGES] = old->successors[WAVE_EDGES],
                           .loop_depth = old->loop_depth};
    }
    layout->machine->blocks.count = layout->count = kept;
}

static uint16_t opposite_branch(const MachineFunction *machine, uint32_t operation) {
    static const CgenControl pairs[] = {
        CGEN_CONTROL_BRANCH_IF_FLAG,    CGEN_CONTROL_BRANCH_UNLESS_FLAG,
        CGEN_CONTROL_BRANCH_IF_NO_LANE, CGEN_CONTROL_BRANCH_IF_ANY_LANE,
        CGEN_CONTROL_BRANCH_IF_MASK,    CGEN_CONTROL_BRANCH_UNLESS_MASK,
    };
    Compilation *compilation = machine->compilation;
    const CgenSelectionHooks *hooks = compilation->family->selection;
    if (hooks->opposite_branch)
        return (uint16_t)hooks->opposite_branch(&compilation->context, operation);
    size_t index = 0;
    while (index + 1 < COUNT_OF(pairs) &&
           control_operation(machine, pairs[index]) != (int32_t)operation)
        index++;
    return (uint16_t)control_operation(machine, pairs[index ^ 1]);
}

static void write_branches(const Layout *layout, uint32_t block) {
    MachineFunction *machine = layout->machine;
    Successors *successors = successors_of(layout, block);
    uint32_t *targets = successors->items;
    for (uint32_t index = 0; index < successors->count; index++) {
        targets[index] = layout->numbers[targets[index]];
        PUSH(machine->arena, layout->blocks[targets[index]].predecessors[WAVE_EDGES], block);
    }
    machine->output = &layout->blocks[block].code;
    if (successors->count == 2) {
        MachineInstruction *branch = &LAST(*machine->output);
        /* What must be jumped to anyway had better be the loop's way back. */
        if (targets[0] == block + 1 || targets[1] <= block) {
            uint32_t taken = targets[1];
            targets[1] = targets[0];
            targets[0] = taken;
            branch->operation = opposite_branch(machine, branch->operation);
        }
        branch_target(branch)->id = targets[0];
    }
    if (successors->count && LAST(*successors) != block + 1)
        EMIT_CONTROL(machine, CGEN_CONTROL_JUMP, block_operand(LAST(*successors)));
}

void lay_out_blocks(Compilation *compilation) {
    MachineFunction *machine = compilation->machine;
    Arena *scratch = &compilation->scratch;
    uint32_t count = machine->blocks.count;
    Layout layout = {machine, machine->blocks.items, count, NEW_ARRAY(scratch, uint32_t, count),
                     NEW_UNSET(scratch, uint32_t, count)};
    machine->origin = 0;
    unguard_empty_edges(&layout);
    bypass_empty_blocks(&layout, scratch);
    close_ranks(&layout);
    for (uint32_t block = 0; block < layout.count; block++)
        write_branches(&layout, block);
    machine->stage = STAGE_LAID_OUT;
}
