/* Compiles a module's functions on several threads, with the result of one. */
#ifndef CGEN_THREADS_H
#define CGEN_THREADS_H

#include "convoys.h"

/* What is done with each convoy, in two steps that get the same Compilation. */
typedef struct ConvoySteps {
    /* Changes nothing but that Compilation and the functions' bodies. */
    void (*translate)(Compilation *, const Convoy *);
    /* May add to the object. It runs for one convoy at a time, in their order. */
    void (*finish)(Compilation *, const Convoy *);
} ConvoySteps;

/* Uses as many threads as the options and the family allow. */
void compile_convoys(Compilation *compilation, Convoys convoys, ConvoySteps steps);

#endif
