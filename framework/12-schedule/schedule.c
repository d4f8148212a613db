/* The source's order stands unless it costs occupancy. Where it does, the blocks with the highest
 * demand are reordered, for as long as that can still gain a wave or save a spill. The occupancy
 * that results is then the budget within which constants are shared and loads move up. Where the
 * waves would still mostly wait, some are given up for more loads in flight. */
#include "12-schedule/schedule.h"
#include "02-encoding/encoding.h"
#include "12-schedule/constants.h"

#include <glib.h>
#include <stdlib.h>

/* Of the square of the time, so about a sixth of it. */
static const double CLEAR_GAIN = 0.7;

enum { FEWEST_WAITS = 8 };

typedef struct Scheduler {
    MachineFunction *machine;
    Arena *arena;
    UnitNumbers units;
} Scheduler;

typedef struct Ranked {
    uint32_t peak, block;
} Ranked;

/* The most units of each bank that cost no more occupancy than this demand, and fit. */
static CgenDemand budget_at(const MachineFunction *machine, const CgenDemand *demand) {
    RegisterSet within;
    occupancy_at(machine, demand, &within);
    CgenDemand budget;
    for (uint32_t bank = 0; bank < BANK_LIMIT; bank++)
        budget.units[bank] =
            MIN(mask_count(bank_mask(&within, bank)), machine->allocation->capacity.units[bank]);
    return budget;
}

/* Tuples cannot be packed without gaps, unless values are moved. */
static CgenDemand with_slack(CgenDemand budget, uint32_t least) {
    for (uint32_t bank = 0; bank < BANK_LIMIT; bank++)
        budget.units[bank] -= MIN(budget.units[bank], least + budget.units[bank] / 16);
    return budget;
}

/* No order goes below what is alive at the borders of the blocks. */
static CgenDemand least_demand(const MachineFunction *machine) {
    CgenDemand least = {0};
    for (uint32_t block = 0; block < machine->blocks.count; block++) {
        CgenDemand live = live_at_start(machine, block);
        for (uint32_t bank = 0; bank < BANK_LIMIT; bank++)
            least.units[bank] = MAX(least.units[bank], live.units[bank]);
    }
    return least;
}

static int highest_first(const void *left, const void *right) {
    const Ranked *first = left, *second = right;
    if (first->peak != second->peak)
        return first->peak > second->peak ? -1 : 1;
    return first->block < second->block ? -1 : 1;
}

/* Each block that misses the goal raises `least`, and so the goal for the blocks after it. */
static void lower_bank(Scheduler *scheduler, uint32_t bank, CgenDemand *least) {
    MachineFunction *machine = scheduler->machine;
    const BlockDemand *demands = machine->allocation->blocks;
    CgenDemand goal = budget_at(machine, least);
    ARRAY(Ranked) ranking = {0};
    for (uint32_t block = 0; block < machine->blocks.count; block++)
        if (demands[block].peak.units[bank] > goal.units[bank])
            PUSH(scheduler->arena, ranking, (Ranked){demands[block].peak.units[bank], block});
    if (ranking.count)
        qsort(ranking.items, ranking.count, sizeof(Ranked), highest_first);
    for (uint32_t index = 0; index < ranking.count; index++) {
        uint32_t block = ranking.items[index].block;
        if (ranking.items[index].peak <= goal.units[bank])
            return;
        ArenaMark mark = arena_mark(scheduler->arena);
        CgenDemand aim = with_slack(goal, 3);
        if (lower_pressure(machine, block, bank, &aim, &scheduler->units))
            measure_block(machine, block);
        arena_release(scheduler->arena, mark);
        if (demands[block].peak.units[bank] > goal.units[bank]) {
            least->units[bank] = MAX(least->units[bank], demands[block].peak.units[bank]);
            goal = budget_at(machine, least);
        }
    }
}

static bool exceeds(const CgenDemand *demand, const CgenDemand *limit) {
    for (uint32_t bank = 0; bank < BANK_LIMIT; bank++)
        if (demand->units[bank] > limit->units[bank])
            return true;
    return false;
}

static void lower_demand(Scheduler *scheduler) {
    MachineFunction *machine = scheduler->machine;
    CgenDemand peak = function_demand(machine).peak, best = budget_at(machine, &(CgenDemand){0});
    if (!exceeds(&peak, &best))
        return;
    CgenDemand least = least_demand(machine);
    for (EdgeSet edges = EDGE_SET_COUNT; edges-- > 0;)
        for (uint32_t bank = 0; bank < machine->compilation->target->bank_count; bank++)
            if (bank_edges(machine, bank) == edges)
                lower_bank(scheduler, bank, &least);
}

static bool has_late_load(const MachineFunction *machine, const Code *code) {
    for (uint32_t index = 1; index < code->count; index++)
        if (!is_pseudo(&code->items[index]) &&
            operation_has_trait(machine->compilation->target, code->items[index].operation,
                                CGEN_TRAIT_READS_MEMORY))
            return true;
    return false;
}

static Code copy_code(Arena *arena, const Code *code) {
    return (Code){arena_copy(arena, code->items, code->count * sizeof *code->items), code->count,
                  code->count};
}

static void put_back(MachineFunction *machine, uint32_t block, const Code *before) {
    replace_code(machine, &machine->blocks.items[block], before);
    measure_block(machine, block);
}

/* The hoister's count is an estimate, so a block that turns out too full is put back. */
static Hoisted hoist_in_block(Scheduler *scheduler, uint32_t block, const CgenDemand *limit) {
    MachineFunction *machine = scheduler->machine;
    const BlockDemand *demand = &machine->allocation->blocks[block];
    ArenaMark mark = arena_mark(scheduler->arena);
    Code before = copy_code(scheduler->arena, &machine->blocks.items[block].code);
    CgenDemand budget = with_slack(*limit, 3), most;
    for (uint32_t bank = 0; bank < BANK_LIMIT; bank++)
        most.units[bank] = MAX(limit->units[bank], demand->peak.units[bank]);
    Hoisted hoisted = hoist_loads(machine, block, &budget, &scheduler->units);
    if (hoisted.has_changed)
        measure_block(machine, block);
    if (exceeds(&demand->peak, &most))
        put_back(machine, block, &before);
    arena_release(scheduler->arena, mark);
    return hoisted;
}

/* What one wave does, in instructions. */
typedef struct Work {
    double issued, stalled;
    double avoidable; /* the stalls in blocks that lack registers */
    Ids starved;      /* those blocks */
} Work;

static double frequency_of(const MachineBlock *block) {
    return 1 << 3 * MIN(block->loop_depth, 4);
}

static Work hoist_everywhere(Scheduler *scheduler, const CgenDemand *limit) {
    MachineFunction *machine = scheduler->machine;
    Work work = {0};
    for (uint32_t number = 0; number < machine->blocks.count; number++) {
        const MachineBlock *block = &machine->blocks.items[number];
        work.issued += frequency_of(block) * block->code.count;
        if (!has_late_load(machine, &block->code))
            continue;
        Hoisted hoisted = hoist_in_block(scheduler, number, limit);
        work.stalled += frequency_of(block) * hoisted.stalls;
        if (hoisted.lacks_room) {
            work.avoidable += frequency_of(block) * hoisted.stalls;
            PUSH(scheduler->arena, work.starved, number);
        }
    }
    return work;
}

/* The square of a time that approaches the issuing where there are waves enough to cover each
 * other's stalls, and a wave's whole time, shared among them, where there are not. */
static double cost_of(const MachineFunction *machine, double issued, double stalled) {
    RegisterSet within;
    CgenDemand peak = function_demand(machine).peak;
    double shared = (issued + stalled) / occupancy_at(machine, &peak, &within);
    return issued * issued + shared * shared;
}

/* Gives the starved blocks more registers, and keeps that if it is clearly worth the waves. */
static void trade_waves_for_loads(Scheduler *scheduler, const Work *work, CgenDemand limit) {
    MachineFunction *machine = scheduler->machine;
    double wanted = CLEAR_GAIN * cost_of(machine, work->issued, work->stalled);
    double stalled = work->stalled - work->avoidable;
    if (cost_of(machine, work->issued, stalled) >= wanted)
        return;
    uint32_t *vectors = &limit.units[machine->compilation->target->vector_bank];
    *vectors += MAX(*vectors / 4, 8);
    limit = budget_at(machine, &limit);
    Code *before = NEW_UNSET(scheduler->arena, Code, work->starved.count);
    for (uint32_t index = 0; index < work->starved.count; index++) {
        const MachineBlock *block = &machine->blocks.items[work->starved.items[index]];
        before[index] = copy_code(scheduler->arena, &block->code);
        stalled += frequency_of(block) *
                   hoist_in_block(scheduler, work->starved.items[index], &limit).stalls;
    }
    if (cost_of(machine, work->issued, stalled) < wanted)
        return;
    for (uint32_t index = 0; index < work->starved.count; index++)
        put_back(machine, work->starved.items[index], &before[index]);
}

/* Whether the block often waits for the instruction just before, and either no other wave can fill
 * that time or a partner could share the instruction. */
static bool is_worth_interleaving(const MachineFunction *machine, const Code *code,
                                  uint32_t waves) {
    uint32_t waits = 0;
    for (uint32_t index = 1; index < code->count; index++) {
        const MachineInstruction *earlier = &code->items[index - 1];
        if (is_pseudo(earlier) || !earlier->operand_count ||
            !is_virtual_result(earlier->operands) ||
            !reads_unit(earlier + 1, earlier->operands->id))
            continue;
        uint32_t latency = latency_of(machine, earlier);
        waits += latency > 1 &&
                 (waves < 2 * latency ||
                  (machine->allocation->rules.pair_banks &&
                   operation_pairs(machine->compilation->target, earlier->operation, false)));
    }
    return waits >= FEWEST_WAITS && waits * 4 >= code->count;
}

static bool has_slow_arithmetic(const MachineFunction *machine) {
    const CgenLatency *latencies = machine->allocation->rules.latencies;
    uint32_t count = 0;
    while (count < CGEN_LATENCY_LIMIT && latencies[count].instructions > 1)
        count++;
    return count && (count == CGEN_LATENCY_LIMIT || !latencies[count].instructions);
}

static void interleave_everywhere(Scheduler *scheduler, const CgenDemand *limit) {
    MachineFunction *machine = scheduler->machine;
    RegisterSet within;
    uint32_t waves = occupancy_at(machine, limit, &within);
    CgenDemand budget = with_slack(*limit, 3);
    for (uint32_t block = 0; block < machine->blocks.count; block++) {
        const Code *code = &machine->blocks.items[block].code;
        const CgenDemand *peak = &machine->allocation->blocks[block].peak;
        if (code->count < 2 * FEWEST_WAITS || !is_worth_interleaving(machine, code, waves))
            continue;
        CgenDemand room, most;
        for (uint32_t bank = 0; bank < BANK_LIMIT; bank++) {
            room.units[bank] = budget.units[bank] - MIN(budget.units[bank], peak->units[bank]);
            most.units[bank] = MAX(limit->units[bank], peak->units[bank]);
        }
        ArenaMark mark = arena_mark(scheduler->arena);
        Code before = copy_code(scheduler->arena, code);
        if (interleave(machine, block, room, &scheduler->units))
            measure_block(machine, block);
        if (exceeds(peak, &most))
            put_back(machine, block, &before);
        arena_release(scheduler->arena, mark);
    }
}

/* Registers that would have to be saved are not worth an earlier load or a shared constant. */
static CgenDemand spare_registers(const MachineFunction *machine) {
    CgenDemand peak = function_demand(machine).peak, limit = budget_at(machine, &peak);
    RegisterSet within;
    occupancy_at(machine, &peak, &within);
    for (uint32_t bank = 0; bank < BANK_LIMIT; bank++) {
        Mask cheap = mask_without(bank_mask(&within, bank),
                                  bank_mask(&machine->allocation->rules.costly, bank));
        limit.units[bank] = MIN(limit.units[bank], MAX(mask_count(cheap), peak.units[bank]));
    }
    return limit;
}

void schedule(Compilation *compilation) {
    MachineFunction *machine = compilation->machine;
    if (!compilation->options.optimisation)
        return;
    Arena *arena = &compilation->scratch;
    Scheduler scheduler = {
        machine, arena, {NEW_ARRAY(arena, uint32_t, machine->unit_banks.count), 1}};
    lower_demand(&scheduler);
    CgenDemand limit = spare_registers(machine), budget = with_slack(limit, 1);
    Constants constants = find_constants(machine);
    share_among_blocks(&constants, &budget);
    share_within_blocks(&constants, &budget);

    scheduler.units.numbers = NEW_ARRAY(arena, uint32_t, machine->unit_banks.count);
    Work work = hoist_everywhere(&scheduler, &limit);
    if (work.starved.count)
        trade_waves_for_loads(&scheduler, &work, limit);
    if (has_slow_arithmetic(machine))
        interleave_everywhere(&scheduler, &limit);
}
