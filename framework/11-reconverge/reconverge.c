/* Writes what 07-uniformity/uniformity.h describes. An awaited block is preceded by a gate, which
 * wakes the lanes that were parked for it:
 *
 *   - For a closed block these are the lanes that were active at its anchor, so one saved mask
 * does, and to park is only to stop being active. This covers the end of every `if` and loop.
 *   - For any other block they are collected edge by edge, and may turn out to be none.
 *
 * Whenever the wave may be left without lanes, it skips to the next gate. */
#include "11-reconverge/reconverge.h"

#include "01-target/target.h"
#include "03-ir/operators.h"
#include "11-reconverge/flow.h"

/* Up to so many instructions cost less to run without lanes than to jump over. */
enum { LONGEST_UNSKIPPED_BLOCK = 8 };

/* What a block mostly comes to, with the gates and edges of its branch. */
enum { BLOCKS_IF_DIVERGENT = 7, BLOCKS_IF_UNIFORM = 2 };

/* The lanes inside or outside a mask. */
typedef struct Lanes {
    Operand mask;
    bool is_outside;
} Lanes;

static Operand active(const Flow *flow) {
    return active_lanes(flow->machine);
}

/* Masks */

static void set_active_lanes(const Flow *flow, Operand lanes) {
    EMIT_CONTROL(flow->machine, CGEN_CONTROL_MASK_MOVE, active(flow), lanes);
}

static Operand copy_active_lanes(const Flow *flow) {
    Operand copy = new_mask(flow->machine);
    EMIT_CONTROL(flow->machine, CGEN_CONTROL_MASK_MOVE, copy, active(flow));
    return copy;
}

static Operand keep_active_among(const Flow *flow, Operand result, Lanes lanes) {
    CgenControl control = lanes.is_outside ? CGEN_CONTROL_MASK_AND_NOT : CGEN_CONTROL_MASK_AND;
    EMIT_CONTROL(flow->machine, control, result, active(flow), lanes.mask);
    return result;
}

static Operand save_and_narrow(const Flow *flow, Lanes lanes) {
    CgenControl control =
        lanes.is_outside ? CGEN_CONTROL_SAVE_AND_EXCLUDE : CGEN_CONTROL_SAVE_AND_NARROW;
    if (control_operation(flow->machine, control) == CGEN_NOT_FOUND) {
        Operand saved = copy_active_lanes(flow);
        keep_active_among(flow, active(flow), lanes);
        return saved;
    }
    Operand saved = new_mask(flow->machine);
    EMIT_CONTROL(flow->machine, control, saved, lanes.mask);
    return saved;
}

static void add_parked(Flow *flow, Position block, Operand lanes) {
    Operand *parked = flow_parked(flow, block);
    if (parked->kind != CGEN_OPERAND_NONE) {
        Operand both = new_mask(flow->machine);
        EMIT_CONTROL(flow->machine, CGEN_CONTROL_MASK_OR, both, *parked, lanes);
        lanes = both;
    }
    *parked = lanes;
}

/* Anchors */

/* Which lanes are active no longer matters where the program only ends. */
static bool only_ends_program(const Flow *flow, Position position) {
    const Code *code = &flow->selected[position].code;
    const Target *target = flow->machine->compilation->target;
    return code->count == 1 && !is_pseudo(code->items) && code->items->operand_count <= 1 &&
           operation_has_trait(target, code->items->operation, CGEN_TRAIT_RETURN) &&
           (!code->items->operand_count || code->items->operands->kind == CGEN_OPERAND_IMMEDIATE);
}

static bool anchors_closed_block(const Flow *flow, Position position) {
    const Ids *anchored = &flow->sites[position].anchored;
    for (uint32_t index = 0; index < anchored->count; index++)
        if (flow->plan->blocks[anchored->items[index]].is_closed &&
            !only_ends_program(flow, anchored->items[index]))
            return true;
    return false;
}

/* Starts an empty mask for each open block. One that this block's own branch fills needs none. */
static void open_masks(Flow *flow, Position position) {
    const PlannedBlock *block = &flow->plan->blocks[position];
    const Ids *anchored = &flow->sites[position].anchored;
    for (uint32_t index = 0; index < anchored->count; index++) {
        Parked parked = {.block = anchored->items[index]};
        if (flow->plan->blocks[parked.block].is_closed)
            continue;
        if (!block->branch_diverges || flow->sites[parked.block].first_park != position) {
            parked.lanes = new_mask(flow->machine);
            machine_emit(
                flow->machine,
                &(MachineInstruction){
                    .operation = CGEN_PSEUDO_COPY,
                    .operands = (Operand[]){parked.lanes, immediate_operand(0, parked.lanes.size)},
                    .operand_count = 2});
        }
        PUSH(flow->scratch, flow->edge.parked, parked);
    }
}

/* Skips */

/* What looks at other lanes may also write them, and they may be parked. */
static bool is_harmless_without_lanes(const Compilation *compilation,
                                      const MachineInstruction *instruction) {
    const Target *target = compilation->target;
    uint32_t origin = node_at(compilation->function, instruction->origin)->operation;
    if (operator_properties(compilation, origin) & CGEN_OPERATOR_CONVERGENT)
        return false;
    if (is_pseudo(instruction))
        return instruction->operation != CGEN_PSEUDO_ASSEMBLY;
    for (uint32_t trait = 0; trait < CGEN_TRAIT_FIRST_DESCRIBED; trait++)
        if (operation_has_trait(target, instruction->operation, trait))
            return false;
    return true;
}

/* Whether all that lies between here and `resume` is one short block that is safe to run. */
static bool runs_without_lanes(const Flow *flow, Position position, Position resume) {
    const PlannedBlock *block = &flow->plan->blocks[position];
    const Code *code = &flow->selected[position].code;
    if (block->successor_count != 1 || block->successors[0] < resume ||
        code->count > LONGEST_UNSKIPPED_BLOCK)
        return false;
    for (uint32_t index = 0; index < code->count; index++)
        if (!is_harmless_without_lanes(flow->machine->compilation, &code->items[index]))
            return false;
    return true;
}

/* Goes to `resume` if no lane is active. Otherwise the current edge goes on toward `next`. */
static void skip_without_lanes(Flow *flow, Position next, Position resume) {
    if (runs_without_lanes(flow, next, resume))
        return;
    EMIT_CONTROL(flow->machine, CGEN_CONTROL_BRANCH_IF_NO_LANE, block_operand(0));
    Edge taken = flow_fork(flow);
    Edge onward = flow->edge;
    flow->edge = taken;
    flow_send(flow, resume);
    flow->edge = onward;
}

/* Goes to the next gate, after all the active lanes have been parked. */
static void resume_elsewhere(Flow *flow, Position resume) {
    if (!flow->plan->blocks[resume].is_closed && flow->sites[resume].is_entered_directly)
        set_active_lanes(flow, immediate_operand(0, active(flow).size));
    flow_send(flow, resume);
}

/* Entering a block */

static void open_gate(Flow *flow, Position position) {
    const PlannedBlock *block = &flow->plan->blocks[position];
    flow_join(flow, position, BLOCK_WAVE);
    if (block->is_closed) {
        if (!only_ends_program(flow, position))
            set_active_lanes(flow, flow->sites[block->anchor].saved);
        return;
    }
    Operand parked = *flow_parked(flow, position);
    if (flow->sites[position].is_entered_directly)
        EMIT_CONTROL(flow->machine, CGEN_CONTROL_MASK_OR, active(flow), active(flow), parked);
    else
        set_active_lanes(flow, parked);
    if (block->resume_on_entry != NO_POSITION)
        skip_without_lanes(flow, position, block->resume_on_entry);
}

static void append_code(const Flow *flow, MachineInstruction *instructions, uint32_t count) {
    Code *code = flow->machine->output;
    RESERVE(flow->machine->arena, *code, code->count + count + 1);
    for (uint32_t index = 0; index < count; index++)
        code->items[code->count++] = instructions[index];
}

/* Returns the branch's instructions, which are left out. */
static Code enter_block(Flow *flow, Position position) {
    const PlannedBlock *block = &flow->plan->blocks[position];
    Site *site = &flow->sites[position];
    if (block->is_awaited)
        open_gate(flow, position);
    site->body = block->is_awaited ? flow_new_block(flow, BLOCK_LANE)
                                   : flow_join(flow, position, BLOCK_LANE);
    for (uint32_t index = 0; index < site->lane_arrivals.count; index++)
        flow_link_lanes(flow, site->lane_arrivals.items[index], site->body);
    Code code = flow->selected[position].code;
    uint32_t end = code.count;
    if (block->successor_count == 2)
        while (code.items[--code.count].flags & CGEN_INSTRUCTION_GLUED)
            continue;
    uint32_t length = end - code.count;
    Code branch = {arena_copy(flow->scratch, code.items + code.count, length * sizeof *code.items),
                   length, length};
    if (flow->machine->output->count)
        append_code(flow, code.items, code.count);
    else
        *flow->machine->output = code;
    return branch;
}

/* Leaving a block */

static void send_lanes(Flow *flow, uint32_t from, Position target) {
    Site *site = &flow->sites[target];
    if (site->body)
        flow_link_lanes(flow, from, site->body);
    else
        PUSH(flow->scratch, site->lane_arrivals, from);
}

static bool is_critical(const Flow *flow, const PlannedBlock *block, uint32_t edge) {
    return block->successor_count == 2 &&
           flow->plan->blocks[block->successors[edge]].predecessors.count > 1;
}

/* An edge that all the active lanes take together. */
static void take_edge(Flow *flow, Position position, uint32_t edge) {
    const PlannedBlock *block = &flow->plan->blocks[position];
    Position target = block->successors[edge];
    uint32_t last = flow->sites[position].body;
    if (is_critical(flow, block, edge)) {
        last = flow_new_block(flow, BLOCK_LANE);
        flow_link_lanes(flow, flow->sites[position].body, last);
    }
    send_lanes(flow, last, target);
    if (!block->parks[edge]) {
        flow_send(flow, target);
        return;
    }
    flow_new_block(flow, BLOCK_WAVE);
    if (!flow->plan->blocks[target].is_closed)
        add_parked(flow, target, active(flow));
    /* The target was awaited no earlier than the block that it would have jumped over. */
    resume_elsewhere(flow, block->resume_on_entry);
}

static void leave_together(Flow *flow, Position position, Code branch) {
    const PlannedBlock *block = &flow->plan->blocks[position];
    if (anchors_closed_block(flow, position))
        flow->sites[position].saved = copy_active_lanes(flow);
    if (block->successor_count == 1) {
        take_edge(flow, position, 0);
        return;
    }
    append_code(flow, branch.items, branch.count);
    Edge edges[2];
    edges[0] = flow_fork(flow);
    edges[1] = flow->edge;
    /* The nearer successor's blocks come last, so that they can run on into it. */
    uint32_t later = block->successors[1] > block->successors[0];
    flow->edge = edges[later];
    take_edge(flow, position, later);
    flow->edge = edges[!later];
    take_edge(flow, position, !later);
}

static void mark_as_guards(const Flow *flow) {
    const Code *code = flow->machine->output;
    for (uint32_t index = 0; index < code->count; index++)
        code->items[index].flags |= INSTRUCTION_GUARDS_EDGE;
}

/* Gives the allocator a place for moves that concern only the lanes on one edge. */
static uint32_t split_lane_edge(Flow *flow, uint32_t body, Lanes lanes) {
    flow_new_block(flow, BLOCK_WAVE);
    Operand saved = save_and_narrow(flow, lanes);
    mark_as_guards(flow);
    uint32_t split = flow_new_block(flow, BLOCK_LANE_EDGE);
    flow_link_lanes(flow, body, split);
    flow_new_block(flow, BLOCK_WAVE);
    set_active_lanes(flow, saved);
    mark_as_guards(flow);
    return split;
}

static void part_lanes(Flow *flow, Position position, const Lanes lanes[2]) {
    const PlannedBlock *block = &flow->plan->blocks[position];
    uint32_t body = flow->sites[position].body;
    for (uint32_t edge = 0; edge < 2; edge++)
        send_lanes(flow,
                   is_critical(flow, block, edge) ? split_lane_edge(flow, body, lanes[edge]) : body,
                   block->successors[edge]);
    if (flow->edge.from == body)
        flow_new_block(flow, BLOCK_WAVE);
    for (uint32_t edge = 0; edge < 2; edge++)
        if (block->parks[edge] && !flow->plan->blocks[block->successors[edge]].is_closed)
            add_parked(flow, block->successors[edge],
                       keep_active_among(flow, new_mask(flow->machine), lanes[edge]));
}

static void leave_apart(Flow *flow, Position position, Operand mask) {
    const PlannedBlock *block = &flow->plan->blocks[position];
    bool is_negated = mask.modifiers & CGEN_MODIFIER_NEGATE;
    mask.modifiers = 0;
    Lanes lanes[2] = {{mask, is_negated}, {mask, !is_negated}};
    part_lanes(flow, position, lanes);

    uint32_t nearer = block->successors[1] < block->successors[0];
    Position next = block->successors[nearer];
    bool narrows = !block->parks[nearer] && !flow->plan->blocks[next].is_closed;
    if (anchors_closed_block(flow, position))
        flow->sites[position].saved =
            narrows ? save_and_narrow(flow, lanes[nearer]) : copy_active_lanes(flow);
    else if (narrows)
        keep_active_among(flow, active(flow), lanes[nearer]);

    if (block->parks[nearer]) {
        resume_elsewhere(flow, block->resume_on_exit);
        return;
    }
    if (next != block->resume_on_exit)
        skip_without_lanes(flow, next, block->resume_on_exit);
    flow_send(flow, next);
}

static Site *survey_sites(const LanePlan *plan, Arena *scratch) {
    Site *sites = NEW_ARRAY(scratch, Site, plan->count);
    for (Position position = plan->count; position--;) {
        const PlannedBlock *block = &plan->blocks[position];
        if (block->is_awaited)
            PUSH(scratch, sites[block->anchor].anchored, position);
        for (uint32_t edge = 0; edge < block->successor_count; edge++) {
            Site *target = &sites[block->successors[edge]];
            target->is_entered_directly |= !block->parks[edge];
            if (block->parks[edge]) {
                target->first_park = position;
                target->last_park = target->last_park > position ? target->last_park : position;
            }
        }
    }
    return sites;
}

static uint32_t expected_blocks(const LanePlan *plan) {
    uint32_t count = 0;
    for (Position position = 0; position < plan->count; position++)
        count += plan->blocks[position].branch_diverges ? BLOCKS_IF_DIVERGENT : BLOCKS_IF_UNIFORM;
    return count;
}

void reconverge(Compilation *compilation) {
    MachineFunction *machine = compilation->machine;
    const Function *function = compilation->function;
    const LanePlan *plan = function->lane_plan;
    Flow flow = {.machine = machine,
                 .plan = plan,
                 .scratch = &compilation->scratch,
                 .selected = machine->blocks.items,
                 .sites = survey_sites(plan, &compilation->scratch)};
    machine->blocks.count = machine->blocks.capacity = 0;
    RESERVE(machine->arena, machine->blocks, expected_blocks(plan));
    machine->origin = 0;
    for (Position position = 0; position < plan->count; position++) {
        const PlannedBlock *block = &plan->blocks[position];
        machine->location =
            instruction_at(function, terminator_of(function, block->block))->location;
        flow.loop_depth = block->loop_depth;
        Code branch = enter_block(&flow, position);
        open_masks(&flow, position);
        if (block->branch_diverges)
            leave_apart(&flow, position, branch.items->operands[0]);
        else if (block->successor_count)
            leave_together(&flow, position, branch);
    }
    machine->stage = STAGE_RECONVERGED;
}
