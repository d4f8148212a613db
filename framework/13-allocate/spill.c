/* Spilling after Braun and Hack, one bank at a time. A walk keeps the set of units that are in
 * registers, and when they are too many evicts the one that is needed last. A unit is stored once,
 * straight after its definition, if anything reloads it; a constant is set again instead. Reloads
 * keep the unit's name, so that no phi has to be added. */
#include "13-allocate/allocate.h"
#include "13-allocate/next_use.h"
#include "13-allocate/slots.h"

#include <stdlib.h>

/* Room at the start of a block, through which its predecessors can copy from slot to slot. */
enum { TRANSIT_REGISTERS = 2 };

typedef struct SpillUnit {
    uint64_t next_use;
    const Operand *constant; /* or NONE, if that is what defines it */
    uint32_t position;       /* one more than its index among the residents; 0 if it is not one */
    uint32_t mark;
    uint32_t slot_phi_of; /* one more than the block whose phi defines it in its slot, or 0 */
    bool is_stored;       /* after its definition */
    bool is_missing;      /* from the registers of some predecessor */
    bool is_pinned;       /* to its register by the current instruction */
} SpillUnit;

typedef struct Candidate {
    Unit unit;
    uint64_t distance;
} Candidate;

typedef struct Spiller {
    MachineFunction *machine;
    Arena *arena;
    uint32_t bank, capacity;
    EdgeSet edges;
    NextUses uses;
    ARRAY(SpillUnit) units;
    uint32_t mark;
    Ids residents;
    Ids *entry, *exit; /* the residents, by block; without phis at the entry */
    ARRAY(Candidate) candidates;
    uint32_t block, now;
    Code output;
} Spiller;

static SpillUnit *state_of(const Spiller *spiller, Unit unit) {
    return &spiller->units.items[unit];
}

static bool is_ours(const Spiller *spiller, const Operand *operand) {
    return is_virtual(operand) && bank_of(spiller->machine, operand->id) == spiller->bank;
}

static void admit(Spiller *spiller, Unit unit) {
    if (state_of(spiller, unit)->position)
        return;
    PUSH(spiller->arena, spiller->residents, unit);
    state_of(spiller, unit)->position = spiller->residents.count;
}

static void evict(Spiller *spiller, Unit unit) {
    uint32_t position = state_of(spiller, unit)->position;
    if (!position)
        return;
    Unit last = spiller->residents.items[position - 1] = POP(spiller->residents);
    state_of(spiller, last)->position = position;
    state_of(spiller, unit)->position = 0;
}

static void evict_all(Spiller *spiller) {
    while (spiller->residents.count)
        state_of(spiller, POP(spiller->residents))->position = 0;
}

static Ids saved_residents(const Spiller *spiller) {
    uint32_t count = spiller->residents.count;
    return (Ids){arena_copy(spiller->arena, spiller->residents.items, count * sizeof(Unit)), count,
                 count};
}

static void reload(Spiller *spiller, Unit unit) {
    SpillUnit *state = state_of(spiller, unit);
    Operand result = as_result(virtual_operand(unit, 1));
    if (state->constant)
        append_pseudo(spiller->machine, &spiller->output, CGEN_PSEUDO_COPY, result,
                      *state->constant);
    else
        append_pseudo(spiller->machine, &spiller->output, PSEUDO_RELOAD, result,
                      immediate_operand(unit, 1));
    state->is_stored = !state->constant && !state->slot_phi_of;
}

static void store(Spiller *spiller, Operand value, Unit owner) {
    append_pseudo(spiller->machine, &spiller->output, PSEUDO_SPILL, value,
                  immediate_operand(owner, 1));
}

static void look_ahead(Spiller *spiller, Unit unit) {
    state_of(spiller, unit)->next_use =
        next_use(&spiller->uses, unit, spiller->block, spiller->now);
}

/* What is cheap to bring back counts as further away. */
static uint64_t distance_of(const Spiller *spiller, Unit unit) {
    const SpillUnit *state = state_of(spiller, unit);
    uint64_t distance = state->next_use - spiller->now;
    return distance << (state->constant ? 3 : state->is_stored);
}

static Unit furthest_resident(const Spiller *spiller) {
    Unit best = 0;
    uint64_t best_distance = 0;
    for (uint32_t index = 0; index < spiller->residents.count; index++) {
        Unit unit = spiller->residents.items[index];
        uint64_t distance = distance_of(spiller, unit);
        if (distance >= best_distance && !state_of(spiller, unit)->is_pinned)
            best = unit, best_distance = distance;
    }
    return best;
}

/* Within a block. */

/* Reloads the sources, and returns how many residents are then covered by the instruction's
 * footprint: a source that lives on is, unless it is tied or fixed and so needs a second place. */
static uint32_t take_sources(Spiller *spiller, const MachineInstruction *instruction) {
    uint32_t pinned = 0;
    FOR_EACH_OPERAND(instruction, operand) {
        if (!is_virtual_source(operand) || !is_ours(spiller, operand))
            continue;
        for (Unit unit = operand->id; unit < operand->id + operand->size; unit++) {
            SpillUnit *state = state_of(spiller, unit);
            if (!state->position)
                reload(spiller, unit);
            admit(spiller, unit);
            look_ahead(spiller, unit);
            if (!state->is_pinned && (dying_units(operand) >> (unit - operand->id) & 1 ||
                                      !(is_fixed(operand) || operand->flags & CGEN_OPERAND_TIED))) {
                state->is_pinned = true;
                pinned++;
            }
        }
    }
    return pinned;
}

static void pass_operand(Spiller *spiller, const Operand *operand) {
    for (uint32_t word = 0; word < operand->size; word++) {
        Unit unit = operand->id + word;
        state_of(spiller, unit)->is_pinned = false;
        if (dying_units(operand) >> word & 1) {
            evict(spiller, unit);
        } else if (operand->flags & CGEN_OPERAND_DEFINE) {
            admit(spiller, unit);
            look_ahead(spiller, unit);
        }
    }
}

/* An evicted unit is dead from its last use on, so the order of reloads and evictions is moot. */
static void pass_instruction(Spiller *spiller, const MachineInstruction *instruction) {
    uint32_t footprint = instruction_footprint(spiller->machine, instruction).units[spiller->bank];
    uint32_t pinned = take_sources(spiller, instruction);
    while (spiller->residents.count - pinned + footprint > spiller->capacity) {
        Unit victim = furthest_resident(spiller);
        if (!victim)
            fail_for_lack_of_registers(spiller->machine, instruction->location, spiller->bank,
                                       spiller->residents.count - pinned + footprint -
                                           spiller->capacity);
        evict(spiller, victim);
    }
    append(spiller->machine, &spiller->output, instruction);
    FOR_EACH_OPERAND(instruction, operand) {
        if (is_ours(spiller, operand))
            pass_operand(spiller, operand);
    }
    const Operand *source = &instruction->operands[1];
    if (is_unit_copy(instruction) &&
        (source->kind == CGEN_OPERAND_IMMEDIATE || source->kind == CGEN_OPERAND_NONE))
        state_of(spiller, instruction->operands[0].id)->constant = source;
}

/* At the start of a block. */

static void mark_all(Spiller *spiller, const Ids *units) {
    spiller->mark++;
    for (uint32_t index = 0; index < units->count; index++)
        state_of(spiller, units->items[index])->mark = spiller->mark;
}

static bool is_marked(const Spiller *spiller, Unit unit) {
    return state_of(spiller, unit)->mark == spiller->mark;
}

static void find_missing_units(Spiller *spiller) {
    const Ids *live_in = &live_units(spiller->machine, spiller->block, spiller->edges)->in;
    const Ids *predecessors =
        &spiller->machine->blocks.items[spiller->block].predecessors[spiller->edges];
    for (uint32_t index = 0; index < live_in->count; index++)
        state_of(spiller, live_in->items[index])->is_missing = false;
    for (uint32_t edge = 0; edge < predecessors->count; edge++) {
        if (predecessors->items[edge] >= spiller->block)
            continue;
        const Ids *live_out =
            &live_units(spiller->machine, predecessors->items[edge], spiller->edges)->out;
        mark_all(spiller, &spiller->exit[predecessors->items[edge]]);
        for (uint32_t index = 0; index < live_out->count; index++)
            if (!is_marked(spiller, live_out->items[index]))
                state_of(spiller, live_out->items[index])->is_missing = true;
    }
}

static int nearest_first(const void *left, const void *right) {
    const Candidate *first = left, *second = right;
    if (first->distance != second->distance)
        return first->distance < second->distance ? -1 : 1;
    return first->unit < second->unit ? -1 : 1;
}

static void add_candidate(Spiller *spiller, Unit unit) {
    PUSH(spiller->arena, spiller->candidates, (Candidate){unit, distance_of(spiller, unit)});
}

/* Returns whether any candidate had to go. Those that did are left beyond the count. */
static bool keep_nearest(Spiller *spiller, uint32_t count) {
    if (spiller->candidates.count <= count)
        return false;
    qsort(spiller->candidates.items, spiller->candidates.count, sizeof(Candidate), nearest_first);
    spiller->candidates.count = count;
    return true;
}

/* A unit stays in its register if it is in one on every edge. A loop also takes in what it reads,
 * but leaves out as many units as its body has no room for. */
static void nominate_live_units(Spiller *spiller) {
    const MachineFunction *machine = spiller->machine;
    const MachineLoop *loop = spiller->uses.clock.loops[spiller->block];
    bool is_header = loop && loop->first_block == spiller->block;
    const Ids *live_in = &live_units(machine, spiller->block, spiller->edges)->in;
    uint32_t alive = 0;
    find_missing_units(spiller);
    spiller->candidates.count = 0;
    for (uint32_t index = 0; index < live_in->count; index++) {
        Unit unit = live_in->items[index];
        const SpillUnit *state = state_of(spiller, unit);
        if (bank_of(machine, unit) != spiller->bank)
            continue;
        alive++;
        if (state->is_missing && !is_header)
            continue;
        look_ahead(spiller, unit);
        if (!state->is_missing || state->next_use < BEYOND_LOOP)
            add_candidate(spiller, unit);
    }
    if (is_header) {
        uint32_t excess = demand_of_blocks(machine, loop->first_block, loop->end_block)
                              .excess.units[spiller->bank];
        keep_nearest(spiller, alive > excess ? alive - excess : 0);
    }
}

static void enter_block(Spiller *spiller, const MachineBlock *block, uint32_t phi_count) {
    evict_all(spiller);
    nominate_live_units(spiller);
    for (uint32_t index = 0; index < phi_count; index++) {
        const Operand *result = block->code.items[index].operands;
        if (is_ours(spiller, result)) {
            look_ahead(spiller, result->id);
            add_candidate(spiller, result->id);
        }
    }
    if (keep_nearest(spiller, spiller->capacity) && phi_count)
        spiller->candidates.count -= TRANSIT_REGISTERS;
    for (uint32_t index = 0; index < spiller->candidates.count; index++)
        admit(spiller, spiller->candidates.items[index].unit);

    for (uint32_t index = 0; index < phi_count; index++) {
        const Operand *result = block->code.items[index].operands;
        if (is_ours(spiller, result) && !state_of(spiller, result->id)->position)
            state_of(spiller, result->id)->slot_phi_of = spiller->block + 1;
        if (is_ours(spiller, result))
            evict(spiller, result->id);
    }
    spiller->entry[spiller->block] = saved_residents(spiller);
    for (uint32_t index = 0; index < phi_count; index++) {
        const Operand *result = block->code.items[index].operands;
        if (is_ours(spiller, result) && !state_of(spiller, result->id)->slot_phi_of &&
            !dying_units(result))
            admit(spiller, result->id);
    }
}

static void pass_block(Spiller *spiller, uint32_t number) {
    MachineBlock *block = &spiller->machine->blocks.items[number];
    uint32_t phi_count = count_phis(block);
    spiller->block = number;
    spiller->now = spiller->uses.clock.block_starts[number] + phi_count;
    enter_block(spiller, block, phi_count);
    spiller->output.count = 0;
    for (uint32_t index = phi_count; index < block->code.count; index++) {
        spiller->now++;
        pass_instruction(spiller, &block->code.items[index]);
    }
    splice_code(spiller->machine, block, phi_count, block->code.count, &spiller->output);
    spiller->exit[number] = saved_residents(spiller);
}

/* On an edge. */

typedef struct Edge {
    const MachineInstruction *phis;
    uint32_t phi_count, join, number;
} Edge;

static Operand *source_on(const Edge *edge, uint32_t phi) {
    return &edge->phis[phi].operands[1 + edge->number];
}

static Unit phi_result(const Edge *edge, uint32_t phi) {
    return edge->phis[phi].operands[0].id;
}

static bool is_slot_phi(const Spiller *spiller, const Edge *edge, Unit unit) {
    return state_of(spiller, unit)->slot_phi_of == edge->join + 1;
}

static void copy_to_slot(Spiller *spiller, Operand source, Unit owner) {
    if (source.kind == CGEN_OPERAND_IMMEDIATE) {
        Operand copy = virtual_operand(machine_new_units(spiller->machine, spiller->bank, 1), 1);
        PUSH(spiller->arena, spiller->units, (SpillUnit){0});
        append_pseudo(spiller->machine, &spiller->output, CGEN_PSEUDO_COPY, as_result(copy),
                      source);
        source = copy;
    } else if (is_virtual(&source) && !state_of(spiller, source.id)->position) {
        reload(spiller, source.id);
    }
    store(spiller, source, owner);
}

/* Phis are defined all at once, so a slot that one of them reads is set aside before any is
 * written. */
static void write_slot_phis(Spiller *spiller, const Edge *edge) {
    for (uint32_t phi = 0; phi < edge->phi_count; phi++) {
        if (!is_ours(spiller, edge->phis[phi].operands))
            continue;
        Operand *source = source_on(edge, phi);
        if (!is_virtual(source) || source->id == phi_result(edge, phi) ||
            !is_slot_phi(spiller, edge, source->id))
            continue;
        Unit aside = machine_new_units(spiller->machine, spiller->bank, 1);
        PUSH(spiller->arena, spiller->units, (SpillUnit){.slot_phi_of = UINT32_MAX});
        copy_to_slot(spiller, *source, aside);
        source->id = aside;
    }
    for (uint32_t phi = 0; phi < edge->phi_count; phi++) {
        Unit result = phi_result(edge, phi);
        if (is_slot_phi(spiller, edge, result) &&
            !(is_virtual(source_on(edge, phi)) && source_on(edge, phi)->id == result))
            copy_to_slot(spiller, *source_on(edge, phi), result);
    }
}

/* Lists, as candidates, the units that the join expects in registers. */
static void list_expected(Spiller *spiller, const Edge *edge) {
    const Ids *entry = &spiller->entry[edge->join];
    spiller->candidates.count = 0;
    for (uint32_t index = 0; index < entry->count; index++)
        PUSH(spiller->arena, spiller->candidates, (Candidate){.unit = entry->items[index]});
    for (uint32_t phi = 0; phi < edge->phi_count; phi++)
        if (is_ours(spiller, edge->phis[phi].operands) && is_virtual(source_on(edge, phi)) &&
            !is_slot_phi(spiller, edge, phi_result(edge, phi)))
            PUSH(spiller->arena, spiller->candidates,
                 (Candidate){.unit = source_on(edge, phi)->id});
}

static void make_transit_room(Spiller *spiller, const Edge *edge) {
    list_expected(spiller, edge);
    spiller->mark++;
    for (uint32_t index = 0; index < spiller->candidates.count; index++)
        state_of(spiller, spiller->candidates.items[index].unit)->mark = spiller->mark;
    for (uint32_t index = spiller->residents.count;
         index-- > 0 && spiller->residents.count + TRANSIT_REGISTERS > spiller->capacity;)
        if (!is_marked(spiller, spiller->residents.items[index]))
            evict(spiller, spiller->residents.items[index]);
}

/* A scalar that is not alive at the end of the block is undefined on its edge. */
static void drop_undefined_sources(Spiller *spiller, const Edge *edge, const Ids *live_out) {
    mark_all(spiller, live_out);
    for (uint32_t phi = 0; phi < edge->phi_count; phi++)
        if (is_ours(spiller, edge->phis[phi].operands) && is_virtual(source_on(edge, phi)) &&
            !is_marked(spiller, source_on(edge, phi)->id))
            *source_on(edge, phi) = (Operand){.kind = CGEN_OPERAND_NONE, .size = 1};
}

static void reload_expected(Spiller *spiller, const Edge *edge, const Ids *live_out) {
    list_expected(spiller, edge);
    mark_all(spiller, live_out);
    for (uint32_t index = 0; index < spiller->candidates.count; index++) {
        Unit unit = spiller->candidates.items[index].unit;
        bool is_defined = is_marked(spiller, unit) || index >= spiller->entry[edge->join].count;
        if (is_defined && !state_of(spiller, unit)->position) {
            reload(spiller, unit);
            admit(spiller, unit);
        }
    }
}

static void pass_edge(Spiller *spiller, uint32_t number) {
    MachineFunction *machine = spiller->machine;
    MachineBlock *block = &machine->blocks.items[number];
    const MachineBlock *join = join_after(machine, block, spiller->edges);
    if (!join)
        return;
    Edge edge = {join->code.items, count_phis(join), (uint32_t)(join - machine->blocks.items),
                 block->successors[spiller->edges].place};
    const Ids *live_out = &live_units(machine, number, spiller->edges)->out;
    evict_all(spiller);
    for (uint32_t index = 0; index < spiller->exit[number].count; index++)
        admit(spiller, spiller->exit[number].items[index]);
    spiller->output.count = 0;
    drop_undefined_sources(spiller, &edge, live_out);
    make_transit_room(spiller, &edge);
    write_slot_phis(spiller, &edge);
    reload_expected(spiller, &edge, live_out);
    if (spiller->output.count)
        append_to_block(machine, block, &spiller->output);
}

/* After the walk. */

static void store_results(Spiller *spiller, const MachineInstruction *instruction) {
    FOR_EACH_OPERAND(instruction, operand) {
        for (uint32_t word = 0; is_virtual_result(operand) && word < operand->size; word++)
            if (state_of(spiller, operand->id + word)->is_stored)
                store(spiller, virtual_operand(operand->id + word, 1), operand->id + word);
    }
}

static void add_stores(Spiller *spiller, MachineBlock *block) {
    uint32_t phi_count = count_phis(block);
    spiller->output.count = 0;
    for (uint32_t index = 0; index < phi_count; index++)
        if (!state_of(spiller, block->code.items[index].operands[0].id)->slot_phi_of)
            append(spiller->machine, &spiller->output, &block->code.items[index]);
    for (uint32_t index = 0; index < block->code.count; index++) {
        const MachineInstruction *instruction = &block->code.items[index];
        if (index >= phi_count)
            append(spiller->machine, &spiller->output, instruction);
        if (instruction->operation != PSEUDO_RELOAD)
            store_results(spiller, instruction);
    }
    replace_code(spiller->machine, block, &spiller->output);
}

static void spill_bank(MachineFunction *machine, uint32_t bank) {
    Arena *arena = scratch_of(machine);
    Spiller spiller = {.machine = machine,
                       .arena = arena,
                       .bank = bank,
                       .capacity = machine->allocation->capacity.units[bank],
                       .edges = bank_edges(machine, bank),
                       .uses = find_uses(machine, bank),
                       .entry = NEW_ARRAY(arena, Ids, machine->blocks.count),
                       .exit = NEW_ARRAY(arena, Ids, machine->blocks.count)};
    if (spiller.capacity <= TRANSIT_REGISTERS)
        fail_for_lack_of_registers(machine, 0, bank, TRANSIT_REGISTERS + 1 - spiller.capacity);
    spiller.units.count = spiller.units.capacity = machine->unit_banks.count;
    spiller.units.items = NEW_ARRAY(arena, SpillUnit, spiller.units.count);
    for (uint32_t number = 0; number < machine->blocks.count; number++)
        if (has_edges(&machine->blocks.items[number], spiller.edges))
            pass_block(&spiller, number);
    for (uint32_t number = 0; number < machine->blocks.count; number++)
        pass_edge(&spiller, number);
    for (uint32_t number = 0; number < machine->blocks.count; number++)
        add_stores(&spiller, &machine->blocks.items[number]);
}

/* Scalars go first, since their slots take per-lane registers. */
void spill(Compilation *compilation) {
    MachineFunction *machine = compilation->machine;
    for (EdgeSet edges = 0; edges < EDGE_SET_COUNT; edges++) {
        for (uint32_t bank = 0; bank < compilation->target->bank_count; bank++) {
            if (bank_edges(machine, bank) != edges || !function_demand(machine).excess.units[bank])
                continue;
            spill_bank(machine, bank);
            assign_slots(machine, edges);
            measure_function(machine);
            arena_release(scratch_of(machine), (ArenaMark){0});
        }
    }
    machine->stage = STAGE_SPILLED;
}
