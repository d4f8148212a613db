/* How soon each unit of a bank is read again, for a walk through the blocks in order. Time counts
 * every instruction, and the end of every block. */
#ifndef CGEN_ALLOCATE_NEXT_USE_H
#define CGEN_ALLOCATE_NEXT_USE_H

#include "09-machine/rewrite.h"

typedef struct MachineLoop {
    uint32_t start, end;             /* in time */
    uint32_t first_block, end_block; /* the latter is the first after it */
    const struct MachineLoop *outer;
} MachineLoop;

typedef struct Clock {
    uint32_t *block_starts;    /* and, after the last, the end of the function */
    const MachineLoop **loops; /* by block: the innermost, or NULL */
} Clock;

typedef struct NextUses {
    Clock clock;
    struct UnitUses *units;
    uint32_t *times;
} NextUses;

/* Added to a next use for each loop that must be left to get there. */
#define BEYOND_LOOP (UINT64_C(1) << 32)

/* Both results lie in the scratch arena. */
Clock make_clock(MachineFunction *machine, EdgeSet edges);
NextUses find_uses(MachineFunction *machine, uint32_t bank);
/* When a unit is read after `now`, where a loop that goes round counts on from its end. For each
 * unit, `now` may not decrease. */
uint64_t next_use(NextUses *uses, Unit unit, uint32_t block, uint32_t now);

#endif
