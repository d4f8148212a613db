/* How the lanes of a wave go through a function, and which values differ between them.
 *
 * The blocks are put in one order, in which every edge but a loop's last leads forward. The wave
 * always runs the earliest block that has lanes. Lanes that must go further than the wave can yet
 * are *parked* until it gets there: those that take the later side of a divergent branch, and those
 * that would jump over a block where others are parked. Every other edge is a plain jump. So any
 * reducible graph reconverges as it stands, and uniform control flow costs nothing. */
#ifndef CGEN_UNIFORMITY_UNIFORMITY_H
#define CGEN_UNIFORMITY_UNIFORMITY_H

#include "03-ir/function.h"

/* A block's place in the order. */
typedef uint32_t Position;
#define NO_POSITION UINT32_MAX

typedef struct PlannedBlock {
    Block block;
    Ids predecessors; /* positions, ascending */
    Position successors[2];
    uint32_t successor_count;

    Position loop;       /* the header of its innermost loop, perhaps itself; or NO_POSITION */
    Position outer_loop; /* for a header, the next one out */
    Position latch;      /* for a header, the loop's last block */
    uint32_t loop_depth;
    /* A block of the same loop that every lane passes on its way here, and that the wave passes
     * whenever it comes here. */
    Position anchor;

    bool branch_diverges;
    bool parks[2];    /* whether lanes that take each edge are parked */
    bool is_awaited;  /* lanes may be parked for it */
    bool is_closed;   /* awaited by exactly the lanes that left its anchor */
    bool leaks_lanes; /* a header whose loop lanes leave in different iterations */
    /* The earliest later block that is awaited when the wave enters this one, and when it leaves:
     * where the wave goes if it has no lanes. */
    Position resume_on_entry, resume_on_exit;
} PlannedBlock;

typedef struct LanePlan {
    PlannedBlock *blocks; /* by Position */
    uint32_t count;
    Position *position_of;    /* by Block */
    bool has_scalar_operands; /* whether any instruction has one that must be so */
} LanePlan;

/* The detail of a COPY. */
enum {
    COPY_PLAIN,
    COPY_FIRST_LANE, /* gives all lanes the value of the first active one */
    COPY_TO_SCALAR,  /* goes to a scalar register if it is uniform */
};

/* Sets the function's `lane_plan` and each node's `divergent`. Afterwards there is no switch and at
 * most one return, a loop is entered and repeated from one block each that does nothing but jump,
 * only blocks with several predecessors have phis, and operands that must be scalar are uniform. */
void analyse_uniformity(Compilation *compilation);

#endif
