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

/* The latest unit of which each of these holds. */
typedef struct BlockMarks {
    Unit live_in, live_out, defined;
} BlockMarks;

typedef struct Analysis {
    MachineFunction *machine;
    Arena *scratch;
    UnitNotes *units;
    BlockMarks *marks;
    ARRAY(Event) events;
    Ids pending; /* blocks whose predecessors have yet to be visited */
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

static void mark_live_in(Analysis *analysis, Unit unit, uint32_t block) {
    if (block < analysis->units[unit].home || analysis->marks[block].live_in == unit)
        return;
    analysis->marks[block].live_in = unit;
    PUSH(analysis->machine->arena, analysis->machine->liveness->live_in[block], unit);
    PUSH(analysis->scratch, analysis->pending, block);
}

static void mark_live_out(Analysis *analysis, Unit unit, uint32_t block) {
    if (block + 1 < analysis->units[unit].home || analysis->marks[block].live_out == unit)
        return;
    analysis->marks[block].live_out = unit;
    PUSH(analysis->machine->arena, analysis->machine->liveness->live_out[block], unit);
    if (analysis->marks[block].defined != unit)
        mark_live_in(analysis, unit, block);
}

static void trace_unit(Analysis *analysis, Unit unit) {
    const Event *events = analysis->events.items;
    uint32_t first = analysis->units[unit].first_event;
    for (uint32_t at = first; at; at = events[at].next)
        if (events[at].kind == DEFINED_AGAIN)
            analysis->marks[events[at].block].defined = unit;
    for (uint32_t at = first; at; at = events[at].next) {
        if (events[at].kind == READ_AT_START)
            mark_live_in(analysis, unit, events[at].block);
        else if (events[at].kind == READ_AT_END)
            mark_live_out(analysis, unit, events[at].block);
    }
    EdgeSet edges = unit_edges(analysis->machine, unit);
    while (analysis->pending.count) {
        const MachineBlock *block = &analysis->machine->blocks.items[POP(analysis->pending)];
        for (uint32_t index = 0; index < block->predecessors[edges].count; index++)
            mark_live_out(analysis, unit, block->predecessors[edges].items[index]);
    }
}

void compute_liveness(MachineFunction *machine) {
    uint32_t block_count = machine->blocks.count;
    machine->liveness = NEW(machine->arena, Liveness);
    machine->liveness->live_in = NEW_ARRAY(machine->arena, Ids, block_count);
    machine->liveness->live_out = NEW_ARRAY(machine->arena, Ids, block_count);
    if (block_count == 1)
        return;

    Arena *scratch = &machine->compilation->scratch;
    ArenaMark mark = arena_mark(scratch);
    Analysis analysis = {.machine = machine,
                         .scratch = scratch,
                         .units = NEW_ARRAY(scratch, UnitNotes, machine->unit_banks.count),
                         .marks = NEW_ARRAY(scratch, BlockMarks, block_count)};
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
