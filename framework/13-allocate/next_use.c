/* The blocks' order stands in for the paths through them: a use in the other arm of a branch counts
 * as if it lay ahead. Loops, which matter more, are respected. */
#include "13-allocate/next_use.h"

typedef struct UnitUses {
    uint32_t first, next, end; /* in NextUses.times */
    uint32_t birth;
} UnitUses;

/* The block after the last that leads back to this one, or 0. */
static uint32_t end_of_loop(const MachineFunction *machine, uint32_t block, EdgeSet edges) {
    const Ids *predecessors = &machine->blocks.items[block].predecessors[edges];
    uint32_t end = 0;
    for (uint32_t index = 0; index < predecessors->count; index++)
        if (predecessors->items[index] >= block && predecessors->items[index] >= end)
            end = predecessors->items[index] + 1;
    return end;
}

Clock make_clock(MachineFunction *machine, EdgeSet edges) {
    Arena *arena = scratch_of(machine);
    uint32_t count = machine->blocks.count;
    Clock clock = {NEW_ARRAY(arena, uint32_t, count + 1),
                   NEW_UNSET(arena, const MachineLoop *, count)};
    for (uint32_t block = 0; block < count; block++)
        clock.block_starts[block + 1] =
            clock.block_starts[block] + machine->blocks.items[block].code.count + 1;
    const MachineLoop *current = NULL;
    for (uint32_t block = 0; block < count; block++) {
        while (current && current->end_block <= block)
            current = current->outer;
        uint32_t end = end_of_loop(machine, block, edges);
        if (end) {
            MachineLoop loop = {clock.block_starts[block], clock.block_starts[end], block, end,
                                current};
            current = arena_copy(arena, &loop, sizeof loop);
        }
        clock.loops[block] = current;
    }
    return clock;
}

typedef struct Collector {
    const MachineFunction *machine;
    NextUses *uses; /* without times while they are only counted */
    uint32_t bank;
} Collector;

static void note_operand(const Collector *collector, const Operand *operand, uint32_t time) {
    if (!is_virtual(operand) || bank_of(collector->machine, operand->id) != collector->bank)
        return;
    for (uint32_t word = 0; word < operand->size; word++) {
        UnitUses *unit = &collector->uses->units[operand->id + word];
        if (operand->flags & CGEN_OPERAND_DEFINE)
            unit->birth = time;
        else if (collector->uses->times)
            collector->uses->times[unit->end++] = time;
        else
            unit->end++;
    }
}

static void note_block(const Collector *collector, uint32_t number) {
    const MachineFunction *machine = collector->machine;
    const MachineBlock *block = &machine->blocks.items[number];
    uint32_t time = collector->uses->clock.block_starts[number];
    for (uint32_t index = 0; index < block->code.count; index++) {
        const MachineInstruction *instruction = &block->code.items[index];
        uint32_t count = is_phi(instruction) ? 1 : instruction->operand_count;
        time++;
        for (uint32_t position = 0; position < count; position++)
            note_operand(collector, &instruction->operands[position], time);
    }
    EdgeSet edges = bank_edges(machine, collector->bank);
    const MachineBlock *join = join_after(machine, block, edges);
    for (uint32_t index = 0, count = join ? count_phis(join) : 0; index < count; index++) {
        const Operand *result = join->code.items[index].operands;
        if (bank_of(machine, result->id) == collector->bank)
            note_operand(collector, &result[1 + block->successors[edges].place], time + 1);
    }
}

NextUses find_uses(MachineFunction *machine, uint32_t bank) {
    EdgeSet edges = bank_edges(machine, bank);
    NextUses uses = {.clock = make_clock(machine, edges),
                     .units = NEW_ARRAY(scratch_of(machine), UnitUses, machine->unit_banks.count)};
    Collector collector = {machine, &uses, bank};
    for (uint32_t block = 0; block < machine->blocks.count; block++)
        note_block(&collector, block);
    uint32_t total = 0;
    for (UnitUses *unit = uses.units; unit != uses.units + machine->unit_banks.count; unit++) {
        uint32_t count = unit->end;
        unit->first = unit->next = unit->end = total;
        total += count;
    }
    uses.times = NEW_UNSET(scratch_of(machine), uint32_t, total + 1);
    for (uint32_t block = 0; block < machine->blocks.count; block++)
        note_block(&collector, block);
    return uses;
}

uint64_t next_use(NextUses *uses, Unit unit, uint32_t block, uint32_t now) {
    UnitUses *own = &uses->units[unit];
    while (own->next < own->end && uses->times[own->next] <= now)
        own->next++;
    uint32_t next = own->next < own->end ? uses->times[own->next] : UINT32_MAX;
    uint32_t previous = own->next > own->first ? uses->times[own->next - 1] : 0;
    uint64_t distance = 0;
    for (const MachineLoop *loop = uses->clock.loops[block]; loop && next > loop->end;
         loop = loop->outer) {
        if (previous > loop->start && own->birth <= loop->start)
            return distance + loop->end + (previous - loop->start);
        distance += BEYOND_LOOP;
    }
    return distance + next;
}
