/* A convoy is a run of functions that go through the passes together: all through one pass, then
 * all through the next. The processor then keeps a pass's code, and what it has learnt about its
 * branches, from one small function to the next. Output and messages are as if each went alone. */
#ifndef CGEN_CONVOYS_H
#define CGEN_CONVOYS_H

#include "03-ir/module.h"

/* Runs one of the passes on the compilation's current function. */
typedef void RunPass(Compilation *, uint32_t pass);

/* The passes for each function. Only the last may add to the object. */
typedef struct Route {
    RunPass *run;
    uint32_t first, last;
} Route;

typedef struct Convoy {
    const Route *route;
    struct Passenger *passengers; /* none of which needs another to be finished */
    uint32_t count;
    uint32_t size;    /* in values */
    uint32_t awaited; /* how many convoys must be finished before it starts */
} Convoy;

typedef ARRAY(Convoy) Convoys;

/* Of all functions, callees first. */
Convoys form_convoys(Compilation *compilation, const Route *route);

/* Runs all passes but the last. It changes nothing but this Compilation and the convoy's functions,
 * and leaves any error to the next step. */
void translate_convoy(Compilation *compilation, const Convoy *convoy);
/* Runs the last pass, in the same Compilation. Convoys must be finished in their order. */
void finish_convoy(Compilation *compilation, const Convoy *convoy);

#endif
