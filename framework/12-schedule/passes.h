/* The ways in which a block is reordered before allocation. All say whether they changed
 * it, and leave it to the caller to measure it again. */
#ifndef CGEN_SCHEDULE_PASSES_H
#define CGEN_SCHEDULE_PASSES_H

#include "12-schedule/steps.h"

/* A number for each unit, of which those below `first` are left over from earlier blocks. */
typedef struct UnitNumbers {
    uint32_t *numbers;
    uint32_t first;
} UnitNumbers;

/* Looks for an order in which fewer units of a bank are alive, wherever they exceed the goal. */
bool lower_pressure(MachineFunction *machine, uint32_t block, uint32_t bank, const CgenDemand *goal,
                    UnitNumbers *units);

typedef struct Hoisted {
    bool has_changed;
    bool lacks_room; /* some load would have gone further with more registers */
    uint32_t stalls; /* how many instructions the wave could issue while it waits for loads */
} Hoisted;

/* Starts loads early, as far as the live units stay within the budget. */
Hoisted hoist_loads(MachineFunction *machine, uint32_t block, const CgenDemand *budget,
                    UnitNumbers *units);

/* Fills the waits for operands with later arithmetic, in so many more units than the peak. */
bool interleave(MachineFunction *machine, uint32_t block, CgenDemand room, UnitNumbers *units);

/* Whether a later source of the instruction has the same unit. */
static inline bool is_read_later(const MachineInstruction *instruction, const Operand *source,
                                 Unit unit) {
    while (++source != instruction->operands + instruction->operand_count)
        if (is_virtual_source(source) && unit - source->id < source->size)
            return true;
    return false;
}

/* The units that are alive at the start of a block, before its phis. */
static inline CgenDemand live_at_start(const MachineFunction *machine, uint32_t block) {
    CgenDemand live = {0};
    for (EdgeSet edges = 0; edges < EDGE_SET_COUNT; edges++)
        count_units(machine, &live_units(machine, block, edges)->in, edges, &live);
    return live;
}

#endif
