/* A convoy is a run of functions that go through the passes together: all through one pass, then
 * all through the next. The processor then keeps a pass's code, and what it has learnt about its
 * branches, from one small function to the next. */
#ifndef CGEN_CONVOYS_H
#define CGEN_CONVOYS_H

#include "03-ir/module.h"

typedef struct Convoy {
    const CgenSymbol *functions; /* none of which needs another to be finished */
    uint32_t count;
    uint32_t size;    /* in values */
    uint32_t awaited; /* how many convoys must be finished before it starts */
} Convoy;

typedef ARRAY(Convoy) Convoys;

/* All functions, callees first. The convoys do not depend on the number of threads, and so neither
 * does the order of diagnostics. */
Convoys form_convoys(Compilation *compilation);

#endif
