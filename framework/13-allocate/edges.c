/* Homes at the borders of blocks. A block starts from the homes in which one predecessor ended, for
 * each set of edges apart. Where several meet, the others move their units to match. Nearly always
 * every unit lies as planned, and then nothing has to be noted or compared. */
#include "13-allocate/assigner.h"

/* The rounds in which units take their homes at the start of a block. */
typedef enum Round { ROUND_PLANNED, ROUND_INHERITED, ROUND_ANYWHERE, ROUND_COUNT } Round;

typedef struct Entry {
    Assigner *assigner;
    const MachineBlock *block;
    EdgeSet edges;
    Ids live;
    uint32_t edge; /* the place among the predecessors of the one to start from */
    bool is_loop_header;
} Entry;

static uint32_t home_at(const Assigner *assigner, const Ids *live, const uint16_t *homes,
                        uint32_t index) {
    return homes ? homes[index] : planned_register(&assigner->plan, live->items[index]);
}

/* The present homes of some units, or NULL if they all lie as planned. */
static uint16_t *note_homes(const Assigner *assigner, Ids live) {
    const uint16_t *present = assigner->homes, *planned = assigner->plan.registers;
    uint32_t index = 0;
    while (index < live.count && present[live.items[index]] == planned[live.items[index]])
        index++;
    if (index == live.count)
        return NULL;
    uint16_t *homes = NEW_UNSET(scratch_of(assigner->machine), uint16_t, live.count);
    for (index = 0; index < live.count; index++)
        homes[index] = present[live.items[index]];
    return homes;
}

/* Sets and marks the homes of what a block leaves alive. */
static void recall_exit(Assigner *assigner, uint32_t block, EdgeSet edges) {
    Ids live = live_units(assigner->machine, block, edges)->out;
    const uint16_t *homes = assigner->borders[edges][block].exit;
    uint32_t mark = ++assigner->mark;
    for (uint32_t index = 0; index < live.count; index++) {
        assigner->homes[live.items[index]] = (uint16_t)home_at(assigner, &live, homes, index);
        assigner->marks[live.items[index]] = mark;
    }
}

/* NO_REGISTER if the unit is undefined on the edge. */
static uint32_t recalled_home(const Assigner *assigner, Unit unit) {
    return assigner->marks[unit] == assigner->mark ? assigner->homes[unit] : NO_REGISTER;
}

/* An empty predecessor is worth keeping so. */
static void choose_edge(Entry *entry, uint32_t number) {
    const MachineBlock *blocks = entry->assigner->machine->blocks.items;
    const Ids *predecessors = &entry->block->predecessors[entry->edges];
    bool has_empty = false;
    for (uint32_t index = 0; index < predecessors->count; index++) {
        if (predecessors->items[index] >= number) {
            entry->is_loop_header = true;
        } else if (!has_empty) {
            entry->edge = index;
            has_empty = !blocks[predecessors->items[index]].code.count;
        }
    }
}

static void vacate_all(const Entry *entry) {
    Assigner *assigner = entry->assigner;
    for (uint32_t bank = 0; bank < assigner->machine->compilation->target->bank_count; bank++)
        if (bank_edges(assigner->machine, bank) == entry->edges)
            memset(&assigner->occupied.words[bank * MASK_WORDS], 0, sizeof(Mask));
}

/* Returns false if some unit finds its planned register taken. */
static bool occupy_as_planned(const Entry *entry) {
    Assigner *assigner = entry->assigner;
    vacate_all(entry);
    for (uint32_t index = 0; index < entry->live.count; index++) {
        uint32_t home = planned_register(&assigner->plan, entry->live.items[index]);
        if (!is_free(assigner, home))
            return false;
        occupy(assigner, entry->live.items[index], home);
    }
    return true;
}

/* Returns NO_REGISTER if the unit has to wait for a later round. */
static inline uint32_t take_home(Assigner *assigner, Unit unit, uint32_t inherited,
                                 bool follows_plan, Round round) {
    uint32_t planned = planned_register(&assigner->plan, unit), home = inherited;
    if (round == ROUND_PLANNED)
        home = follows_plan || inherited == planned ? planned : NO_REGISTER;
    else if (round == ROUND_ANYWHERE)
        home = find_any_place(assigner, unit,
                              free_registers(assigner, bank_of(assigner->machine, unit)));
    if (!is_free(assigner, home))
        return NO_REGISTER;
    occupy(assigner, unit, home);
    return home;
}

/* What is moved back to its planned place before a loop need not be moved within it. This and the
 * next return whether some unit is still without a home. */
static bool house_live_units(const Entry *entry, uint16_t *homes, Round round) {
    bool is_unfinished = false;
    for (uint32_t index = 0; index < entry->live.count; index++) {
        Unit unit = entry->live.items[index];
        if (homes[index] == NO_REGISTER)
            homes[index] =
                (uint16_t)take_home(entry->assigner, unit, recalled_home(entry->assigner, unit),
                                    entry->is_loop_header, round);
        is_unfinished |= homes[index] == NO_REGISTER;
    }
    return is_unfinished;
}

static bool house_phis(const Entry *entry, Round round) {
    Assigner *assigner = entry->assigner;
    bool is_unfinished = false;
    for (uint32_t index = 0, count = count_phis(entry->block); index < count; index++) {
        Operand *result = entry->block->code.items[index].operands;
        if (is_fixed(result) || unit_edges(assigner->machine, result->id) != entry->edges)
            continue;
        const Operand *source = &result[1 + entry->edge];
        uint32_t inherited = is_virtual(source) ? recalled_home(assigner, source->id) : NO_REGISTER;
        uint32_t home = take_home(assigner, result->id, inherited, true, round);
        if (home == NO_REGISTER)
            is_unfinished = true;
        else
            fix_operand(result, home);
    }
    return is_unfinished;
}

/* Returns whether the block can start just as its predecessor ended. */
static bool take_over_homes(const Entry *entry, uint32_t from, const uint16_t *inherited) {
    Assigner *assigner = entry->assigner;
    bool follows = entry->block->predecessors[entry->edges].count == 1 &&
                   from == assigner->latest[entry->edges];
    if (!(follows || (inherited && !entry->is_loop_header && !count_phis(entry->block))) ||
        !same_units(&entry->live, &live_units(assigner->machine, from, entry->edges)->out))
        return false;
    if (follows)
        return true;
    vacate_all(entry);
    for (uint32_t index = 0; index < entry->live.count; index++)
        occupy(assigner, entry->live.items[index], inherited[index]);
    return true;
}

static void enter_along(Assigner *assigner, uint32_t number, EdgeSet edges) {
    const MachineFunction *machine = assigner->machine;
    Entry entry = {.assigner = assigner,
                   .block = &machine->blocks.items[number],
                   .edges = edges,
                   .live = live_units(machine, number, edges)->in};
    const Ids *predecessors = &entry.block->predecessors[edges];
    choose_edge(&entry, number);
    uint32_t from = predecessors->count ? predecessors->items[entry.edge] : number;
    uint16_t *inherited = assigner->borders[edges][from].exit;
    if (take_over_homes(&entry, from, inherited)) {
        assigner->borders[edges][number].entry = inherited;
        return;
    }
    bool is_planned = !inherited && occupy_as_planned(&entry);
    if (is_planned && !house_phis(&entry, ROUND_PLANNED))
        return;

    if (!is_planned)
        vacate_all(&entry);
    recall_exit(assigner, from, edges);
    uint16_t *homes = no_registers(machine, entry.live.count);
    bool is_unfinished = true;
    for (Round round = assigner->plan.is_blank ? ROUND_INHERITED : ROUND_PLANNED;
         is_unfinished && round < ROUND_COUNT; round++) {
        is_unfinished = !is_planned && house_live_units(&entry, homes, round);
        is_unfinished |= house_phis(&entry, round);
    }
    assigner->borders[edges][number].entry = note_homes(assigner, entry.live);
}

void enter_block(Assigner *assigner, uint32_t number) {
    const MachineBlock *block = &assigner->machine->blocks.items[number];
    for (EdgeSet edges = 0; edges < EDGE_SET_COUNT && has_edges(block, edges); edges++)
        enter_along(assigner, number, edges);
    for (uint32_t index = 0, phis = count_phis(block); index < phis; index++)
        if (dying_units(block->code.items[index].operands))
            vacate(assigner, block->code.items[index].operands->id);
}

void leave_block(Assigner *assigner, uint32_t number) {
    const MachineBlock *block = &assigner->machine->blocks.items[number];
    for (EdgeSet edges = 0; edges < EDGE_SET_COUNT && has_edges(block, edges); edges++) {
        Borders *borders = &assigner->borders[edges][number];
        const LiveUnits *live = live_units(assigner->machine, number, edges);
        bool is_unchanged =
            !block->code.count && (!borders->entry || same_units(&live->in, &live->out));
        borders->exit = is_unchanged ? borders->entry : note_homes(assigner, live->out);
        assigner->latest[edges] = number;
    }
}

static inline void move_along_edge(Assigner *assigner, Operand source, uint32_t to,
                                   RegisterSet *taken) {
    set_add(taken, to);
    if (is_virtual(&source)) {
        uint32_t from = recalled_home(assigner, source.id);
        if (from == to || from == NO_REGISTER)
            return;
        source = register_operand(from, 1);
    }
    add_move(assigner->machine, &assigner->moves, to, source);
}

static bool phis_agree_with_plan(const Assigner *assigner, const MachineBlock *join, EdgeSet edges,
                                 uint32_t edge) {
    for (uint32_t index = 0, count = count_phis(join); index < count; index++) {
        const Operand *result = join->code.items[index].operands, *source = &result[1 + edge];
        if (unit_edges(assigner->machine, result->id) == edges &&
            source->kind != CGEN_OPERAND_NONE &&
            (!is_virtual(source) ||
             planned_register(&assigner->plan, source->id) != fixed_register(result)))
            return false;
    }
    return true;
}

static void connect_block(Assigner *assigner, uint32_t number, EdgeSet edges) {
    MachineFunction *machine = assigner->machine;
    MachineBlock *block = &machine->blocks.items[number];
    const MachineBlock *join = join_after(machine, block, edges);
    if (!join)
        return;
    uint32_t join_number = (uint32_t)(join - machine->blocks.items),
             edge = block->successors[edges].place;
    const uint16_t *homes = assigner->borders[edges][join_number].entry;
    if (homes == assigner->borders[edges][number].exit &&
        (homes ? !count_phis(join) : phis_agree_with_plan(assigner, join, edges, edge)))
        return;

    RegisterSet taken = {0};
    recall_exit(assigner, number, edges);
    const Ids *live = &live_units(machine, join_number, edges)->in;
    for (uint32_t index = 0; index < live->count; index++)
        move_along_edge(assigner, virtual_operand(live->items[index], 1),
                        home_at(assigner, live, homes, index), &taken);
    for (uint32_t index = 0, count = count_phis(join); index < count; index++) {
        const Operand *result = join->code.items[index].operands;
        if (unit_edges(machine, result->id) == edges && !dying_units(result))
            move_along_edge(assigner, result[1 + edge], fixed_register(result), &taken);
    }
    assigner->output.count = 0;
    flush_moves(assigner, &taken);
    append_to_block(machine, block, &assigner->output);
}

void connect_blocks(Assigner *assigner) {
    for (uint32_t number = 0; number < assigner->machine->blocks.count; number++)
        for (EdgeSet edges = 0; edges < EDGE_SET_COUNT; edges++)
            connect_block(assigner, number, edges);
}
