#include "11-reconverge/flow.h"

static MachineBlock *block_at(const Flow *flow, uint32_t block) {
    return &flow->machine->blocks.items[block];
}

/* Most lists stay within two blocks. They lie side by side, as many passes walk them in order. */
static void add_to_list(Flow *flow, Ids *list, uint32_t block) {
    enum { SHORT_LIST = 2 };
    Arena *arena = flow->machine->arena;
    if (!list->capacity) {
        Ids *room = &flow->edge_room;
        if (!room->count) {
            room->count = SHORT_LIST * flow->machine->blocks.capacity;
            room->items = NEW_UNSET(arena, uint32_t, room->count);
        }
        *list = (Ids){room->items, 0, SHORT_LIST};
        room->items += SHORT_LIST;
        room->count -= SHORT_LIST;
    }
    PUSH(arena, *list, block);
}

static void add_predecessor(Flow *flow, EdgeSet edges, uint32_t from, uint32_t to) {
    Ids *predecessors = &block_at(flow, to)->predecessors[edges];
    block_at(flow, from)->successors[edges].place = (uint16_t)predecessors->count;
    add_to_list(flow, predecessors, from);
}

static void link_wave(Flow *flow, const Edge *edge, uint32_t to) {
    MachineBlock *from = block_at(flow, edge->from);
    Successors *successors = &from->successors[WAVE_EDGES];
    successors->count += !successors->count;
    successors->items[edge->slot] = to;
    if (successors->count == 2 && edge->slot == 0)
        branch_target(&LAST(from->code))->id = to;
    add_predecessor(flow, WAVE_EDGES, edge->from, to);
}

void flow_link_lanes(Flow *flow, uint32_t from, uint32_t to) {
    Successors *successors = &block_at(flow, from)->successors[LANE_EDGES];
    successors->items[successors->count++] = to;
    add_predecessor(flow, LANE_EDGES, from, to);
}

static uint32_t append_block(Flow *flow, BlockKind kind) {
    MachineFunction *machine = flow->machine;
    PUSH(machine->arena, machine->blocks,
         (MachineBlock){.kind = kind, .loop_depth = flow->loop_depth});
    machine->output = &LAST(machine->blocks).code;
    return machine->blocks.count - 1;
}

uint32_t flow_new_block(Flow *flow, BlockKind kind) {
    uint32_t block = append_block(flow, kind);
    link_wave(flow, &flow->edge, block);
    flow->edge.from = block;
    flow->edge.slot = 0;
    return block;
}

Edge flow_fork(Flow *flow) {
    block_at(flow, flow->edge.from)->successors[WAVE_EDGES] = (Successors){.count = 2};
    Edge taken = flow->edge;
    taken.parked.capacity = taken.parked.count;
    taken.parked.items =
        arena_copy(flow->scratch, taken.parked.items, taken.parked.count * sizeof(Parked));
    flow->edge.slot = 1;
    return taken;
}

/* The innermost masks are the last, and the likeliest to be asked for. */
Operand *flow_parked(Flow *flow, Position block) {
    Parked *parked = &LAST(flow->edge.parked);
    while (parked->block != block)
        parked--;
    return &parked->lanes;
}

static void drop_masks_before(Edge *edge, Position position) {
    uint32_t kept = 0;
    for (uint32_t index = 0; index < edge->parked.count; index++)
        if (edge->parked.items[index].block >= position)
            edge->parked.items[kept++] = edge->parked.items[index];
    edge->parked.count = kept;
}

static bool changes_in_loop(const Flow *flow, Position header, Position awaited) {
    const PlannedBlock *loop = &flow->plan->blocks[header];
    const Site *site = &flow->sites[awaited];
    return loop->loop == header && site->first_park <= loop->latch && site->last_park >= header;
}

/* The phis of masks open the header, in the order of the masks. */
static void close_loop(Flow *flow, Position header) {
    uint32_t body = flow->sites[header].body;
    link_wave(flow, &flow->edge, body);
    MachineInstruction *phi = block_at(flow, body)->code.items;
    drop_masks_before(&flow->edge, flow->plan->blocks[header].latch + 1);
    for (uint32_t index = 0; index < flow->edge.parked.count; index++)
        if (changes_in_loop(flow, header, flow->edge.parked.items[index].block))
            phi++->operands[2] = flow->edge.parked.items[index].lanes;
}

void flow_send(Flow *flow, Position target) {
    const PlannedBlock *planned = &flow->plan->blocks[target];
    Site *site = &flow->sites[target];
    if (site->body) {
        close_loop(flow, target);
        return;
    }
    bool is_critical = block_at(flow, flow->edge.from)->successors[WAVE_EDGES].count == 2 &&
                       (planned->is_awaited || planned->predecessors.count > 1);
    if (is_critical)
        flow_new_block(flow, BLOCK_WAVE);
    drop_masks_before(&flow->edge, target);
    PUSH(flow->scratch, site->wave_arrivals, flow->edge);
}

static bool arrives_unchanged(const Site *site, uint32_t mask) {
    const Edge *arrivals = site->wave_arrivals.items;
    for (uint32_t index = 1; index < site->wave_arrivals.count; index++)
        if (arrivals[index].parked.items[mask].lanes.id != arrivals[0].parked.items[mask].lanes.id)
            return false;
    return true;
}

static Operand merge_mask(Flow *flow, Position position, uint32_t mask) {
    const Site *site = &flow->sites[position];
    uint32_t count = site->wave_arrivals.count + (flow->plan->blocks[position].loop == position);
    Operand *operands = NEW_ARRAY(flow->scratch, Operand, 1 + count);
    operands[0] = new_mask(flow->machine);
    for (uint32_t index = 0; index < site->wave_arrivals.count; index++)
        operands[1 + index] = site->wave_arrivals.items[index].parked.items[mask].lanes;
    machine_emit(flow->machine, &(MachineInstruction){.operation = CGEN_PSEUDO_PHI,
                                                      .operands = operands,
                                                      .operand_count = (uint16_t)(1 + count)});
    return operands[0];
}

/* All arrivals hold the same masks in the same order: each has passed the same anchors. */
uint32_t flow_join(Flow *flow, Position position, BlockKind kind) {
    const Site *site = &flow->sites[position];
    if (site->wave_arrivals.count >= UINT16_MAX - 1)
        fail(flow->machine->compilation, flow->machine->location,
             "a block may have at most %d predecessors", UINT16_MAX - 2);
    uint32_t block = append_block(flow, kind);
    for (uint32_t index = 0; index < site->wave_arrivals.count; index++)
        link_wave(flow, &site->wave_arrivals.items[index], block);
    flow->edge = position ? site->wave_arrivals.items[0] : (Edge){0};
    flow->edge.from = block;
    flow->edge.slot = 0;
    for (uint32_t mask = 0; mask < flow->edge.parked.count; mask++) {
        Parked *parked = &flow->edge.parked.items[mask];
        if (!arrives_unchanged(site, mask) || changes_in_loop(flow, position, parked->block))
            parked->lanes = merge_mask(flow, position, mask);
    }
    return block;
}
