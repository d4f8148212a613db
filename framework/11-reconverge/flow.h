/* The new blocks and edges as they are being built, and the masks of parked lanes that travel along
 * the wave's edges. The masks are variables, which become SSA values here. */
#ifndef CGEN_RECONVERGE_FLOW_H
#define CGEN_RECONVERGE_FLOW_H

#include "07-uniformity/uniformity.h"
#include "09-machine/control.h"

/* The lanes that wait for a block which is not closed. It exists from the block's anchor on. */
typedef struct Parked {
    Position block;
    Operand lanes; /* NONE until it is first written */
} Parked;

/* A wave edge whose target does not exist yet. */
typedef struct Edge {
    uint32_t from, slot; /* slot 0 is taken by a conditional branch */
    ARRAY(Parked) parked;
} Edge;

typedef struct Site {
    ARRAY(Edge) wave_arrivals;
    Ids lane_arrivals;
    uint32_t body;                  /* its lane block */
    Ids anchored;                   /* the awaited blocks whose anchor it is */
    Operand saved;                  /* for a closed block, its lanes */
    Position first_park, last_park; /* of the edges that are parked for it */
    bool is_entered_directly;       /* some edge to it is not parked */
} Site;

typedef struct Flow {
    MachineFunction *machine;
    const LanePlan *plan;
    Arena *scratch;
    const MachineBlock *selected; /* by Position */
    Site *sites;                  /* by Position */
    Edge edge;                    /* leaves the newest block, where code is being added */
    uint32_t loop_depth;
    Ids edge_room; /* what is left of a stretch from which short lists of edges are cut */
} Flow;

/* Adds a block at the end of the current edge, and makes it the place for code. */
uint32_t flow_new_block(Flow *flow, BlockKind kind);
/* Adds the first block for a position, where all the edges that were sent there meet. */
uint32_t flow_join(Flow *flow, Position position, BlockKind kind);
/* Gives the current block, which ends in a conditional branch, two edges. Returns the one that is
 * taken, and leaves the other current. */
Edge flow_fork(Flow *flow);
/* Ends the current edge at a position, which may be that of the current loop's header. */
void flow_send(Flow *flow, Position target);
void flow_link_lanes(Flow *flow, uint32_t from, uint32_t to);
Operand *flow_parked(Flow *flow, Position block);

#endif
