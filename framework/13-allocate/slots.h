/* Where spilled units are kept. */
#ifndef CGEN_ALLOCATE_SLOTS_H
#define CGEN_ALLOCATE_SLOTS_H

#include "09-machine/rewrite.h"

/* Numbers the slots of all spilled units that live along these edges, and notes their count in the
 * spill area. For scalars, reserves the per-lane registers that hold them. */
void assign_slots(MachineFunction *machine, EdgeSet edges);

static inline bool names_slot(const MachineInstruction *instruction) {
    return instruction->operation == PSEUDO_SPILL || instruction->operation == PSEUDO_RELOAD;
}

/* The unit in whose slot a spill or a reload keeps its value. */
static inline Unit slot_owner(const MachineInstruction *instruction) {
    return (Unit)instruction->operands[1].value;
}

#endif
