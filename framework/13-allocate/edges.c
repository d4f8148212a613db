/* Homes at the borders of blocks. A block starts from the homes in which one predecessor ended, for
 * each set of edges apart. Where several meet, the others move their units to match. */
#include "13-allocate/assigner.h"

/* Sets and marks the homes of what a block leaves alive along some edges. */
static void recall_exit(Assigner *assigner, uint32_t block, EdgeSet edges) {
    const Ids *live_out = &assigner->machine->liveness->live_out[block];
    for (uint32_t index = 0; index < live_out->count; index++) {
        Unit unit = live_out->items[index];
        if (unit_edges(assigner->machine, unit) == edges) {
            assigner->homes[unit] = assigner->borders[block].exit[index];
            assigner->marks[unit] = assigner->mark;
        }
    }
}

/* NO_REGISTER if the unit is undefined on the edge. */
static uint32_t recalled_home(const Assigner *assigner, Unit unit) {
    return assigner->marks[unit] == assigner->mark ? assigner->homes[unit] : NO_REGISTER;
}

/* The place among the predecessors of the one to start from. An empty one is worth keeping so. */
static uint32_t leading_edge(const MachineFunction *machine, uint32_t block, EdgeSet edges) {
    const Ids *predecessors = &machine->blocks.items[block].predecessors[edges];
    uint32_t best = 0;
    for (uint32_t index = 0; index < predecessors->count; index++) {
        if (predecessors->items[index] >= block)
            continue;
        if (!machine->blocks.items[predecessors->items[index]].code.count)
            return index;
        best = index;
    }
    return best;
}

static bool is_loop_header(const MachineFunction *machine, uint32_t block, EdgeSet edges) {
    const Ids *predecessors = &machine->blocks.items[block].predecessors[edges];
    for (uint32_t index = 0; index < predecessors->count; index++)
        if (predecessors->items[index] >= block)
            return true;
    return false;
}

/* The rounds in which units take their homes at the start of a block. */
typedef enum Round { ROUND_PLANNED, ROUND_INHERITED, ROUND_ANYWHERE, ROUND_COUNT } Round;

typedef struct Entry {
    uint32_t edges[EDGE_SET_COUNT]; /* the leading ones */
    bool returns_to_plan[EDGE_SET_COUNT];
} Entry;

/* Returns NO_REGISTER if the unit has to wait for a later round. */
static uint32_t entry_home(Assigner *assigner, Unit unit, uint32_t inherited, bool follows_plan,
                           Round round) {
    uint32_t planned = planned_register(&assigner->plan, unit);
    if (round == ROUND_PLANNED)
        return (follows_plan || inherited == planned) && is_free(assigner, planned) ? planned
                                                                                    : NO_REGISTER;
    if (round == ROUND_INHERITED)
        return is_free(assigner, inherited) ? inherited : NO_REGISTER;
    return find_any_place(assigner, unit,
                          free_registers(assigner, bank_of(assigner->machine, unit)));
}

/* Returns whether some unit is still without a home. */
static bool house_live_units(Assigner *assigner, uint32_t block, const Entry *entry, Round round) {
    const Ids *live_in = &assigner->machine->liveness->live_in[block];
    uint16_t *homes = assigner->borders[block].entry;
    bool is_unfinished = false;
    for (uint32_t index = 0; index < live_in->count; index++) {
        if (homes[index] != NO_REGISTER)
            continue;
        Unit unit = live_in->items[index];
        uint32_t home =
            entry_home(assigner, unit, recalled_home(assigner, unit),
                       entry->returns_to_plan[unit_edges(assigner->machine, unit)], round);
        homes[index] = (uint16_t)home;
        if (home == NO_REGISTER)
            is_unfinished = true;
        else
            occupy(assigner, unit, home);
    }
    return is_unfinished;
}

static bool house_phis(Assigner *assigner, const MachineBlock *block, const Entry *entry,
                       Round round) {
    const MachineFunction *machine = assigner->machine;
    bool is_unfinished = false;
    for (uint32_t index = 0; index < block->code.count && is_phi(&block->code.items[index]);
         index++) {
        Operand *result = &block->code.items[index].operands[0];
        if (is_fixed(result))
            continue;
        const Operand *source = &result[1 + entry->edges[unit_edges(machine, result->id)]];
        uint32_t inherited = is_virtual(source) ? recalled_home(assigner, source->id) : NO_REGISTER;
        uint32_t home = entry_home(assigner, result->id, inherited, true, round);
        if (home == NO_REGISTER) {
            is_unfinished = true;
        } else {
            occupy(assigner, result->id, home);
            fix_operand(result, home);
        }
    }
    return is_unfinished;
}

void enter_block(Assigner *assigner, uint32_t number) {
    MachineFunction *machine = assigner->machine;
    const MachineBlock *block = &machine->blocks.items[number];
    Entry entry = {0};
    assigner->mark++;
    for (EdgeSet edges = 0; edges < EDGE_SET_COUNT; edges++) {
        if (!block->predecessors[edges].count)
            continue;
        entry.edges[edges] = leading_edge(machine, number, edges);
        /* What is moved back to its planned place before a loop need not be moved within it. */
        entry.returns_to_plan[edges] = is_loop_header(machine, number, edges);
        recall_exit(assigner, block->predecessors[edges].items[entry.edges[edges]], edges);
    }
    uint32_t count = machine->liveness->live_in[number].count;
    assigner->borders[number].entry =
        memset(NEW_UNSET(scratch_of(machine), uint16_t, count), 0xff, count * sizeof(uint16_t));
    assigner->occupied = (RegisterSet){0};
    bool is_unfinished = true;
    for (Round round = 0; round < ROUND_COUNT && is_unfinished; round++) {
        is_unfinished = house_live_units(assigner, number, &entry, round);
        is_unfinished |= house_phis(assigner, block, &entry, round);
    }
    for (uint32_t index = 0, phis = count_phis(block); index < phis; index++)
        if (dying_units(&block->code.items[index].operands[0]))
            vacate(assigner, block->code.items[index].operands[0].id);
}

void leave_block(Assigner *assigner, uint32_t block) {
    const Ids *live_out = &assigner->machine->liveness->live_out[block];
    uint16_t *homes = NEW_UNSET(scratch_of(assigner->machine), uint16_t, live_out->count);
    for (uint32_t index = 0; index < live_out->count; index++)
        homes[index] = assigner->homes[live_out->items[index]];
    assigner->borders[block].exit = homes;
}

static void move_along_edge(Assigner *assigner, Operand source, uint32_t to, RegisterSet *taken) {
    set_add(taken, to);
    if (is_virtual(&source)) {
        uint32_t from = recalled_home(assigner, source.id);
        source = from == NO_REGISTER ? (Operand){0} : register_operand(from, 1);
    }
    add_move(assigner->machine, &assigner->moves, to, source);
}

static void match_entry(Assigner *assigner, const MachineBlock *join, EdgeSet edges, uint32_t edge,
                        RegisterSet *taken) {
    const MachineFunction *machine = assigner->machine;
    ptrdiff_t number = join - machine->blocks.items;
    const Ids *live_in = &machine->liveness->live_in[number];
    for (uint32_t index = 0; index < live_in->count; index++)
        if (unit_edges(machine, live_in->items[index]) == edges)
            move_along_edge(assigner, virtual_operand(live_in->items[index], 1),
                            assigner->borders[number].entry[index], taken);
    for (uint32_t index = 0; index < join->code.count && is_phi(&join->code.items[index]);
         index++) {
        const Operand *result = &join->code.items[index].operands[0];
        if (unit_edges(machine, result->id) == edges && !dying_units(result))
            move_along_edge(assigner, result[1 + edge], fixed_register(result), taken);
    }
}

static void connect_block(Assigner *assigner, uint32_t number, EdgeSet edges, uint32_t edge) {
    MachineFunction *machine = assigner->machine;
    MachineBlock *block = &machine->blocks.items[number];
    const MachineBlock *join = join_after(machine, block, edges);
    if (!join)
        return;
    RegisterSet taken = {0};
    assigner->mark++;
    recall_exit(assigner, number, edges);
    match_entry(assigner, join, edges, edge, &taken);
    assigner->output.count = 0;
    flush_moves(assigner, &taken);
    if (assigner->output.count)
        append_to_block(machine, block, &assigner->output);
}

void connect_blocks(Assigner *assigner) {
    MachineFunction *machine = assigner->machine;
    for (EdgeSet edges = 0; edges < EDGE_SET_COUNT; edges++) {
        const uint32_t *edge_numbers = number_edges(machine, edges);
        for (uint32_t number = 0; number < machine->blocks.count; number++)
            connect_block(assigner, number, edges, edge_numbers[number]);
    }
}
