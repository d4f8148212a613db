/* The steps between two barriers as a graph. Its edges are links: a link has one step that makes it
 * and any number that use it, and is either a unit or just an order that must be kept. */
#ifndef CGEN_SCHEDULE_REGION_H
#define CGEN_SCHEDULE_REGION_H

#include "12-schedule/passes.h"

typedef struct Range {
    uint32_t first, end;
} Range;

typedef struct Link {
    uint32_t maker; /* NO_STEP if it is made before the region */
    Range users;
    uint8_t bank;
    bool is_unit;
    bool lives_on; /* beyond the region */
} Link;

/* Steps are numbered from the region's first. */
typedef struct Region {
    uint32_t count;
    Range *uses, *makes; /* by step: in `used` and in `links` */
    ARRAY(Link) links;
    Ids used;        /* links, each once for a step */
    uint32_t *users; /* steps, in their order */
} Region;

#define FOR_EACH_IN(range, index) \
    for (uint32_t index = (range).first; (index) != (range).end; (index)++)

/* The result lies in the scratch arena. */
Region make_region(const Steps *steps, Range range, UnitNumbers *units);

/* May change `order`, which lists a region's steps as they stand. Returns whether it has. */
typedef bool Reorder(void *data, const Steps *steps, Range range, UnitNumbers *units,
                     uint32_t *order);
/* Hands over the block's regions in turn; a barrier is one of its own. Returns whether any changed.
 */
bool reorder_regions(MachineFunction *machine, uint32_t block, UnitNumbers *units, Reorder *reorder,
                     void *data);

#endif
