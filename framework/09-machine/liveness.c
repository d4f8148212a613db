/* One scan notes, for each unit, the blocks that read it before they define it. From each of
 * those a walk goes back to the definition, for 64 units at a time, since neighbours mostly live
 * through the same blocks. Most units never leave their block, and cost nothing beyond the scan.
 * Most sets equal the one before them, and share its list. */
#include "09-machine/liveness.h"

#include "00-support/bits.h"

#include <glib.h>

typedef enum EventKind { READ_AT_START, READ_AT_END, DEFINED_AGAIN } EventKind;

typedef struct Event {
    uint32_t next; /* of the same unit; 0 ends the list */
    uint32_t block;
    EventKind kind;
} Event;

/* A unit that leaves its block. Blocks are counted from 1 here and below, so that 0 is none. */
typedef struct Traveller {
    Unit unit;
    uint32_t home; /* the first block that defines it */
    uint32_t first_event;
} Traveller;

typedef ARRAY(Traveller) Travellers;

typedef struct Itinerary {
    Arena *arena;
    Travellers travellers[EDGE_SET_COUNT];
    ARRAY(Event) events;
} Itinerary;

static Itinerary *itinerary_new(Arena *arena) {
    Itinerary *itinerary = NEW(arena, Itinerary);
    itinerary->arena = arena;
    PUSH(arena, itinerary->events, (Event){0});
    return itinerary;
}

static void add_event(Itinerary *itinerary, uint32_t *list, uint32_t block, EventKind kind) {
    PUSH(itinerary->arena, itinerary->events, (Event){*list, block, kind});
    *list = itinerary->events.count - 1;
}

/* The scan. */

typedef struct UnitNotes {
    uint32_t home, first_event;
    uint32_t seen; /* the latest block that names it */
} UnitNotes;

typedef struct Analysis {
    MachineFunction *machine;
    UnitNotes *units;
    Itinerary *itinerary;
} Analysis;

static void note(Analysis *analysis, Unit unit, uint32_t block, EventKind kind) {
    add_event(analysis->itinerary, &analysis->units[unit].first_event, block, kind);
}

static void note_phi_sources(Analysis *analysis, const MachineBlock *block,
                             const MachineInstruction *phi) {
    const Ids *predecessors = phi_predecessors(analysis->machine, block, phi);
    for (uint32_t index = 0; index < predecessors->count; index++) {
        const Operand *source = &phi->operands[index + 1];
        for (uint32_t word = 0; is_virtual(source) && word < source->size; word++)
            note(analysis, source->id + word, predecessors->items[index], READ_AT_END);
    }
}

/* No instruction but a phi reads what it defines, so the order of the operands does not matter. */
OUT_OF_LINE static void note_operand(Analysis *analysis, uint32_t block, const Operand *operand) {
    bool is_result = operand->flags & CGEN_OPERAND_DEFINE;
    for (Unit unit = operand->id, end = unit + operand->size; unit < end; unit++) {
        UnitNotes *notes = &analysis->units[unit];
        if (is_result && !notes->home)
            notes->home = block + 1;
        else if ((is_result ? notes->home : notes->seen) != block + 1)
            note(analysis, unit, block, is_result ? DEFINED_AGAIN : READ_AT_START);
        notes->seen = block + 1;
    }
}

static void scan_block(Analysis *analysis, uint32_t number) {
    const MachineBlock *block = &analysis->machine->blocks.items[number];
    UnitNotes *units = analysis->units;
    FOR_EACH_INSTRUCTION(block->code, instruction) {
        if (is_phi(instruction)) {
            note_phi_sources(analysis, block, instruction);
            note_operand(analysis, number, instruction->operands);
            continue;
        }
        FOR_EACH_OPERAND(instruction, operand) {
            if (is_lone_source(operand) && units[operand->id].seen == number + 1)
                continue;
            if (is_lone_result(operand) && !units[operand->id].home)
                units[operand->id].home = units[operand->id].seen = number + 1;
            else if (is_virtual(operand))
                note_operand(analysis, number, operand);
        }
    }
}

/* The walk. */

enum { WALK_WIDTH = 64 };

/* A part of a set. Bit N stands for traveller number `first + N`. */
typedef struct Piece {
    uint64_t units;
    uint32_t first;
    uint32_t next; /* of the same set; 0 ends the list */
} Piece;

typedef struct Visit {
    uint64_t in, out, redefined;    /* of the units that are walking */
    uint32_t in_pieces, out_pieces; /* of those that have */
} Visit;

/* The ways back from their uses of the units that follow one set of edges. */
typedef struct Walk {
    MachineFunction *machine;
    EdgeSet edges;
    Travellers travellers;
    const Event *events;
    Visit *visits; /* by block */
    ARRAY(Piece) pieces;

    /* The homes of the walking units in ascending order, and who has one of the first N. */
    uint32_t homes[WALK_WIDTH], home_count;
    uint64_t housed[WALK_WIDTH + 1];
    uint32_t homes_passed; /* by the latest question, which is close to the next */
    Ids visited;
    uint64_t *pending; /* the blocks whose predecessors have yet to hear of some unit */
    uint32_t pending_count, latest_pending;
} Walk;

static inline Visit *visit(Walk *walk, uint32_t block) {
    Visit *visit = &walk->visits[block];
    if (!(visit->in | visit->out | visit->redefined))
        walk->visited.items[walk->visited.count++] = block;
    return visit;
}

/* Those of the units that an earlier block defines. */
static inline uint64_t defined_before(Walk *walk, uint32_t block, uint64_t units) {
    uint32_t passed = walk->homes_passed;
    while (passed && walk->homes[passed - 1] > block)
        passed--;
    while (passed < walk->home_count && walk->homes[passed] <= block)
        passed++;
    walk->homes_passed = passed;
    return units & walk->housed[passed];
}

/* Later units mostly have earlier homes, so taken from the last they come nearly sorted. */
static void sort_homes(Walk *walk, const Traveller *walking, uint32_t count) {
    uint64_t *housed = walk->housed + 1;
    walk->home_count = walk->homes_passed = 0;
    while (count--) {
        uint32_t home = walking[count].home, place = walk->home_count;
        while (place && walk->homes[place - 1] >= home)
            place--;
        if (place == walk->home_count || walk->homes[place] != home) {
            for (uint32_t moved = walk->home_count++; moved > place; moved--) {
                walk->homes[moved] = walk->homes[moved - 1];
                housed[moved] = housed[moved - 1];
            }
            walk->homes[place] = home;
            housed[place] = 0;
        }
        housed[place] |= UINT64_C(1) << count;
    }
    for (uint32_t place = 1; place < walk->home_count; place++)
        housed[place] |= housed[place - 1];
}

static inline void reach_start(Walk *walk, uint32_t block, uint64_t units) {
    units &= ~walk->visits[block].in;
    if (!units || !(units = defined_before(walk, block, units)))
        return;
    visit(walk, block)->in |= units;
    walk->pending_count += !bitset_has(walk->pending, block);
    bitset_add(walk->pending, block);
    walk->latest_pending = MAX(walk->latest_pending, block);
}

static inline void reach_end(Walk *walk, uint32_t block, uint64_t units) {
    units &= ~walk->visits[block].out;
    if (!units || !(units = defined_before(walk, block + 1, units)))
        return;
    visit(walk, block)->out |= units;
    reach_start(walk, block, units & ~walk->visits[block].redefined);
}

static void start_at_uses(Walk *walk, const Traveller *traveller, uint64_t bit) {
    const Event *events = walk->events;

    for (uint32_t at = traveller->first_event; at; at = events[at].next)
        if (events[at].kind == DEFINED_AGAIN)
            visit(walk, events[at].block)->redefined |= bit;
    for (uint32_t at = traveller->first_event; at; at = events[at].next)
        if (events[at].kind != DEFINED_AGAIN)
            (events[at].kind == READ_AT_END ? reach_end : reach_start)(walk, events[at].block, bit);
}

/* The latest block goes first, so that the others wait for all units that come their way. */
static uint32_t take_pending(Walk *walk) {
    uint32_t word = walk->latest_pending / 64;
    while (!walk->pending[word])
        word--;
    walk->latest_pending = word * 64 + 63 - (uint32_t)__builtin_clzll(walk->pending[word]);
    bitset_remove(walk->pending, walk->latest_pending);
    walk->pending_count--;
    return walk->latest_pending;
}

/* Neighbouring sets share their pieces as long as they are equal. */
static uint32_t add_piece(Walk *walk, Piece piece) {
    if (!piece.units)
        return piece.next;
    const Piece *last = &LAST(walk->pieces);
    if (last->units != piece.units || last->first != piece.first || last->next != piece.next)
        PUSH(&walk->machine->compilation->scratch, walk->pieces, piece);
    return walk->pieces.count - 1;
}

static void walk_back(Walk *walk, uint32_t first) {
    const MachineBlock *blocks = walk->machine->blocks.items;
    const Traveller *walking = walk->travellers.items + first;
    uint32_t count = MIN(walk->travellers.count - first, WALK_WIDTH);
    sort_homes(walk, walking, count);
    walk->latest_pending = 0;
    for (uint32_t index = 0; index < count; index++)
        start_at_uses(walk, &walking[index], UINT64_C(1) << index);
    while (walk->pending_count) {
        uint32_t block = take_pending(walk);
        Ids predecessors = blocks[block].predecessors[walk->edges];
        for (uint32_t index = 0; index < predecessors.count; index++)
            reach_end(walk, predecessors.items[index], walk->visits[block].in);
    }
    while (walk->visited.count) {
        Visit *done = &walk->visits[POP(walk->visited)];
        uint32_t in = add_piece(walk, (Piece){done->in, first, done->in_pieces});
        uint32_t out = add_piece(walk, (Piece){done->out, first, done->out_pieces});
        *done = (Visit){.in_pieces = in, .out_pieces = out};
    }
}

/* Piece 0 alone has no units. */
static bool same_pieces(const Piece *pieces, uint32_t left, uint32_t right) {
    for (; left != right; left = pieces[left].next, right = pieces[right].next)
        if (pieces[left].units != pieces[right].units || pieces[left].first != pieces[right].first)
            return false;
    return true;
}

typedef struct Extension {
    uint32_t pieces;
    Ids before, after;
} Extension;

static void extend(const Walk *walk, Ids *units, uint32_t set, Extension *latest) {
    const Piece *pieces = walk->pieces.items;
    if (!set)
        return;
    if (!same_pieces(pieces, set, latest->pieces) || !same_units(units, &latest->before)) {
        uint32_t count = units->count;
        for (uint32_t at = set; at; at = pieces[at].next)
            count += (uint32_t)__builtin_popcountll(pieces[at].units);
        Unit *next = NEW_UNSET(walk->machine->arena, Unit, count);
        *latest = (Extension){set, *units, {next, count, count}};
        for (uint32_t index = 0; index < units->count; index++)
            *next++ = units->items[index];
        for (uint32_t at = set; at; at = pieces[at].next)
            for (uint64_t left = pieces[at].units; left; left &= left - 1)
                *next++ = walk->travellers.items[pieces[at].first + __builtin_ctzll(left)].unit;
    }
    *units = latest->after;
}

/* Appends them, in their order, to the sets of the blocks that they pass. */
static void add_travellers(MachineFunction *machine, const Itinerary *itinerary, EdgeSet edges) {
    if (!itinerary->travellers[edges].count)
        return;
    Arena *scratch = &machine->compilation->scratch;
    ArenaMark mark = arena_mark(scratch);
    Walk walk = {.machine = machine,
                 .edges = edges,
                 .travellers = itinerary->travellers[edges],
                 .events = itinerary->events.items,
                 .visits = NEW_ARRAY(scratch, Visit, machine->blocks.count),
                 .visited.items = NEW_UNSET(scratch, uint32_t, machine->blocks.count),
                 .pending = bitset_new(scratch, machine->blocks.count)};
    RESERVE(scratch, walk.pieces, 4 * (size_t)machine->blocks.count);
    PUSH(scratch, walk.pieces, (Piece){0});
    for (uint32_t end = (uint32_t)round_up(walk.travellers.count, WALK_WIDTH); end;
         end -= WALK_WIDTH)
        walk_back(&walk, end - WALK_WIDTH);
    Extension latest = {0};
    for (uint32_t block = 0; block < machine->blocks.count; block++) {
        LiveUnits *live = live_units(machine, block, edges);
        extend(&walk, &live->in, walk.visits[block].in_pieces, &latest);
        extend(&walk, &live->out, walk.visits[block].out_pieces, &latest);
    }
    arena_release(scratch, mark);
}

void compute_liveness(MachineFunction *machine) {
    uint32_t block_count = machine->blocks.count;
    machine->liveness = NEW(machine->arena, Liveness);
    for (EdgeSet edges = 0; edges < EDGE_SET_COUNT; edges++)
        machine->liveness->blocks[edges] = NEW_ARRAY(machine->arena, LiveUnits, block_count);
    if (block_count == 1)
        return;

    Arena *scratch = &machine->compilation->scratch;
    ArenaMark mark = arena_mark(scratch);
    Analysis analysis = {.machine = machine,
                         .itinerary = itinerary_new(scratch),
                         .units = NEW_ARRAY(scratch, UnitNotes, machine->unit_banks.count)};
    RESERVE(scratch, analysis.itinerary->events, machine->unit_banks.count);
    for (uint32_t number = 0; number < block_count; number++)
        scan_block(&analysis, number);
    for (Unit unit = 1; unit < machine->unit_banks.count; unit++)
        if (analysis.units[unit].first_event)
            PUSH(scratch, analysis.itinerary->travellers[unit_edges(machine, unit)],
                 (Traveller){unit, analysis.units[unit].home, analysis.units[unit].first_event});
    for (EdgeSet edges = 0; edges < EDGE_SET_COUNT; edges++)
        add_travellers(machine, analysis.itinerary, edges);
    arena_release(scratch, mark);
}

void keep_alive(MachineFunction *machine, Unit unit, uint32_t home, uint32_t block, bool to_end) {
    if (!machine->liveness->late)
        machine->liveness->late = itinerary_new(machine->arena);
    Itinerary *late = machine->liveness->late;
    Travellers *travellers = &late->travellers[unit_edges(machine, unit)];
    if (!travellers->count || LAST(*travellers).unit != unit)
        PUSH(late->arena, *travellers, (Traveller){unit, home + 1, 0});
    add_event(late, &LAST(*travellers).first_event, block, to_end ? READ_AT_END : READ_AT_START);
}

void update_liveness(MachineFunction *machine) {
    for (EdgeSet edges = 0; machine->liveness->late && edges < EDGE_SET_COUNT; edges++)
        add_travellers(machine, machine->liveness->late, edges);
    machine->liveness->late = NULL;
}
