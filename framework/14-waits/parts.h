/* The parts that an instruction can play in hazards.
 *
 * They follow from its operation and its *footprint*: which zones of registers it reads and which
 * it writes, where a zone is a range that no step divides. A program has few different pairs of
 * the two, so the answer for each is worked out once. */
#ifndef CGEN_WAITS_PARTS_H
#define CGEN_WAITS_PARTS_H

#include "14-waits/timing.h"

/* Sets of hazards. A step may still refuse a given instruction. */
typedef struct Parts {
    uint64_t begins, advances, completes, ends, ticks;
    const Profile *profile; /* NULL for a pseudo-operation */
    bool is_special;        /* a wait, a call or a return */
    uint64_t footprint;
    const struct Parts *next; /* of the same operation */
} Parts;

/* Fills in the parts of each instruction of a block. */
void find_parts(Timing *timing, Code code, const Parts **parts);

#endif
