/* One scan notes, for each unit, the blocks that read it before they define it. From each of
 * those a walk goes back to the definition. Most units never leave their block, and cost nothing
 * beyond the scan. */
#include "09-machine/liveness.h"

typedef enum EventKind { READ_AT_START, READ_AT_END, DEFINED_AGAIN } EventKind;

typedef struct Event {
    uint32_t next; /* of the same unit; 0 ends the list */
    uint32_t block;
    EventKind kind;
} Event;

/* Blocks are counted from 1 here, so that 0 is none. */
typedef struct UnitNotes {
    uint32_t home; /* the first block that defines it */
    uint32_t seen; /* the latest block that names it */
    uint32_t first_event;
} UnitNotes;

typedef struct Analysis {
    MachineFunction *machine;
    Arena *scratch;
    UnitNotes *units;
    Unit *redefined; /* by block: the latest unit that is traced and has a reload there */
    ARRAY(Event) events;
} Analysis;

static void add_event(Analysis *analysis, Unit unit, uint32_t block, EventKind kind) {
    UnitNotes *notes = &analysis->units[unit];
    PUSH(analysis->scratch, analysis->events, (Event){notes->first_event, block, kind});
    notes->first_event = analysis->events.count - 1;
}

static void note_phi_sources(Analysis *analysis, const MachineBlock *block,
                             const MachineInstruction *phi) {
    const Ids *predecessors = phi_predecessors(analysis->machine, block, phi);
    for (uint32_t index = 0; index < predecessors->count; index++) {
        const Operand *source = &phi->operands[index + 1];
        for (uint32_t word = 0; is_virtual(source) && word < source->size; word++)
            add_event(analysis, source->id + word, predecessors->items[index], READ_AT_END);
    }
}

static void note_sources(Analysis *analysis, uint32_t block,
                         const MachineInstruction *instruction) {
    FOR_EACH_OPERAND(instruction, operand) {
        if (!is_virtual_source(operand))
            continue;
        for (Unit unit = operand->id; unit < operand->id + operand->size; unit++) {
            if (analysis->units[unit].seen != block + 1)
                add_event(analysis, unit, block, READ_AT_START);
            analysis->units[unit].seen = block + 1;
        }
    }
}

static void note_results(Analysis *analysis, uint32_t block,
                         const MachineInstruction *instruction) {
    FOR_EACH_OPERAND(instruction, operand) {
        if (!is_virtual_result(operand))
            continue;
        for (Unit unit = operand->id; unit < operand->id + operand->size; unit++) {
            UnitNotes *notes = &analysis->units[unit];
            if (!notes->home)
                notes->home = block + 1;
            else if (notes->home != block + 1)
                add_event(analysis, unit, block, DEFINED_AGAIN);
            notes->seen = block + 1;
        }
    }
}

/* One unit's way back from its uses. Its lists grow at their ends, which shows where it has been.
 */
typedef struct Trace {
    MachineFunction *machine;
    const Unit *redefined; /* may be NULL */
    Unit unit;
    uint32_t home; /* counted from 1 */
    EdgeSet edges;
} Trace;

static inline bool add_once(Arena *arena, Ids *units, Unit unit) {
    enum { FIRST_CAPACITY = 16 };
    if (units->count && LAST(*units) == unit)
        return false;
    if (units->count == units->capacity)
        RESERVE(arena, *units, units->count + FIRST_CAPACITY);
    units->items[units->count++] = unit;
    return true;
}

/* Returns whether the walk has to go on from the block's start. */
static inline bool reach_start(Trace trace, LiveUnits *blocks, uint32_t block) {
    return block >= trace.home && add_once(trace.machine->arena, &blocks[block].in, trace.unit);
}

static inline bool reach_end(Trace trace, LiveUnits *blocks, uint32_t block) {
    return block + 1 >= trace.home &&
           add_once(trace.machine->arena, &blocks[block].out, trace.unit) &&
           !(trace.redefined && trace.redefined[block] == trace.unit) &&
           reach_start(trace, blocks, block);
}

static void trace_back(Trace trace, uint32_t block, bool from_end) {
    LiveUnits *blocks = trace.machine->liveness->blocks[trace.edges];
    const MachineBlock *graph = trace.machine->blocks.items;
    uint32_t *pending = trace.machine->liveness->pending, count = 0;
    if (from_end ? reach_end(trace, blocks, block) : reach_start(trace, blocks, block))
        pending[count++] = block;
    while (count) {
        Ids predecessors = graph[pending[--count]].predecessors[trace.edges];
        for (uint32_t index = 0; index < predecessors.count; index++)
            if (reach_end(trace, blocks, predecessors.items[index]))
                pending[count++] = predecessors.items[index];
    }
}

void keep_alive(MachineFunction *machine, Unit unit, uint32_t home, uint32_t block, bool to_end) {
    trace_back((Trace){machine, NULL, unit, home + 1, unit_edges(machine, unit)}, block, to_end);
}

static void trace_unit(Analysis *analysis, Unit unit) {
    const Event *events = analysis->events.items;
    const UnitNotes *notes = &analysis->units[unit];
    Trace trace = {analysis->machine, NULL, unit, notes->home, unit_edges(analysis->machine, unit)};
    for (uint32_t at = notes->first_event; at; at = events[at].next) {
        if (events[at].kind == DEFINED_AGAIN) {
            analysis->redefined[events[at].block] = unit;
            trace.redefined = analysis->redefined;
        }
    }
    for (uint32_t at = notes->first_event; at; at = events[at].next)
        if (events[at].kind != DEFINED_AGAIN)
            trace_back(trace, events[at].block, events[at].kind == READ_AT_END);
}

void compute_liveness(MachineFunction *machine) {
    uint32_t block_count = machine->blocks.count;
    machine->liveness = NEW(machine->arena, Liveness);
    for (EdgeSet edges = 0; edges < EDGE_SET_COUNT; edges++)
        machine->liveness->blocks[edges] = NEW_ARRAY(machine->arena, LiveUnits, block_count);
    machine->liveness->pending = NEW_UNSET(machine->arena, uint32_t, block_count);
    if (block_count == 1)
        return;

    Arena *scratch = &machine->compilation->scratch;
    ArenaMark mark = arena_mark(scratch);
    Analysis analysis = {.machine = machine,
                         .scratch = scratch,
                         .units = NEW_ARRAY(scratch, UnitNotes, machine->unit_banks.count),
                         .redefined = NEW_ARRAY(scratch, Unit, block_count)};
    PUSH(scratch, analysis.events, (Event){0});
    for (uint32_t number = 0; number < block_count; number++) {
        const MachineBlock *block = &machine->blocks.items[number];
        for (uint32_t index = 0; index < block->code.count; index++) {
            const MachineInstruction *instruction = &block->code.items[index];
            if (is_phi(instruction))
                note_phi_sources(&analysis, block, instruction);
            else
                note_sources(&analysis, number, instruction);
            note_results(&analysis, number, instruction);
        }
    }
    for (Unit unit = 1; unit < machine->unit_banks.count; unit++)
        if (analysis.units[unit].first_event)
            trace_unit(&analysis, unit);
    arena_release(scratch, mark);
}
