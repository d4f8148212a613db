/* The state of the walk that assigns registers, shared by its files. At any time each live unit
 * has one home; a further copy lasts for one instruction. */
#ifndef CGEN_ALLOCATE_ASSIGNER_H
#define CGEN_ALLOCATE_ASSIGNER_H

#include "13-allocate/moves.h"
#include "13-allocate/plan.h"

/* The homes of a block's live units, in the order of their list; NULL if all lie as planned. */
typedef struct Borders {
    uint16_t *entry, *exit;
} Borders;

typedef struct Assigner {
    MachineFunction *machine;
    Plan plan;
    uint32_t now;    /* as webs.h counts */
    uint16_t *homes; /* by unit */
    uint32_t *marks; /* by unit: `mark` if it belongs to the set that is being worked on */
    uint32_t mark;
    RegisterSet occupied;
    Unit occupants[REGISTER_LIMIT]; /* of the occupied registers */
    uint16_t *places;               /* by operand of the current instruction */
    uint32_t place_count;

    Borders *borders[EDGE_SET_COUNT];
    uint32_t latest[EDGE_SET_COUNT]; /* the block whose exit the homes now describe */
    /* The latest result that could be half of a pair and has no likely partner yet, and its time.
     */
    Unit single;
    uint32_t single_time;
    bool makes_pairs;
    Moves moves;
    Code output;
} Assigner;

static inline void occupy(Assigner *assigner, Unit unit, uint32_t number) {
    assigner->homes[unit] = (uint16_t)number;
    assigner->occupants[number] = unit;
    set_add(&assigner->occupied, number);
}

static inline void vacate(Assigner *assigner, Unit unit) {
    set_remove(&assigner->occupied, assigner->homes[unit]);
}

static inline bool is_free(const Assigner *assigner, uint32_t number) {
    return number != NO_REGISTER && !set_has(&assigner->occupied, number);
}

static inline Mask free_registers(const Assigner *assigner, uint32_t bank) {
    return mask_without(bank_mask(&assigner->machine->allocation->rules.usable, bank),
                        bank_mask(&assigner->occupied, bank));
}

/* In assign.c. */

/* A place among the available registers for units that begin to live there now: the planned one,
 * or the best within the occupancy, or NO_REGISTER. */
uint32_t find_place(Assigner *assigner, const Operand *units, Mask available);
/* The same for one unit, but gives up occupancy if need be, and fails if nothing is available. */
uint32_t find_any_place(Assigner *assigner, Unit unit, Mask available);
/* Whether a tuple's homes are in a row and aligned. */
bool lies_in_row(const Assigner *assigner, const Operand *units);
/* Writes the pending moves to the output. Registers outside `taken` may serve as temporaries. */
void flush_moves(Assigner *assigner, const RegisterSet *taken);

/* In arrange.c: sets the places of an instruction's operands, and moves whatever is in the way. */
void arrange(Assigner *assigner, const MachineInstruction *instruction);

/* In edges.c. */

void enter_block(Assigner *assigner, uint32_t number);
void leave_block(Assigner *assigner, uint32_t number);
/* Adds the moves that take each block's homes to those of its successor. */
void connect_blocks(Assigner *assigner);

#endif
