/* Wait counters (RDNA4 ISA 5.7, Vega ISA 4.4).
 *
 * An access takes effect at once, but a load's registers stay off limits until a wait proves that
 * it has returned. Accesses form streams. Waiting until a counter is at most N proves that an
 * access has returned only if N is 0, or its stream is ordered and N more have followed it there.
 */
#ifndef AMDGPU_SIMULATOR_WAITS_H
#define AMDGPU_SIMULATOR_WAITS_H

#include "instruction.h"

typedef enum Stream {
    STREAM_LOAD, /* and stores and samples, where they have no counter of their own */
    STREAM_STORE,
    STREAM_SAMPLE,
    STREAM_LDS,
    STREAM_FIRST_UNORDERED,
    STREAM_SCALAR = STREAM_FIRST_UNORDERED,
    STREAM_FLAT_MEMORY, /* the two sides of a flat access, where it keeps no order */
    STREAM_FLAT_LDS,
    STREAM_COUNT,
} Stream;

/* Loads of one kind write a register in order, so one may follow another without a wait. */
typedef enum WriteOrder {
    WRITES_ANY_TIME,
    WRITES_AS_LOAD,
    WRITES_AS_SAMPLE,
    WRITES_AS_LDS
} WriteOrder;

typedef struct PendingLoad {
    Halves registers;
    uint8_t stream;  /* Stream */
    uint8_t order;   /* WriteOrder */
    uint32_t ticket; /* its place in its stream */
    uint64_t address;
} PendingLoad;

/* No counter goes further: the chip holds an access back until there is room for it. */
enum { MOST_OUTSTANDING = 64 };

typedef struct Waits {
    uint32_t issued[STREAM_COUNT];
    uint32_t load_count;
    uint8_t writers[2 * REGISTER_COUNT]; /* how many pending loads write each half */
    PendingLoad loads[STREAM_COUNT * MOST_OUTSTANDING];
} Waits;

/* Fails if a load may still be writing any of the registers. */
void check_arrived(Wave *, Halves);
/* Fails if a load that writes in this order could be overtaken by an earlier one. */
void check_write_order(Wave *, Halves, WriteOrder);
/* Counts the running instruction in a stream. `registers` is empty unless it loads. */
void issue(Wave *, Stream, Halves registers, WriteOrder);
/* Checks and issues an access to vector memory alone: a store if `registers` is empty. */
void issue_vector_access(Wave *, Halves registers, bool is_sample);
/* Likewise for a flat access, whose result is pending on the sides that some lane reached. */
void issue_flat_access(Wave *, Halves registers, bool reaches_memory, bool reaches_lds);

#endif
