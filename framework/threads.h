/* Compiles a module's functions on several threads, with the result of one. */
#ifndef CGEN_THREADS_H
#define CGEN_THREADS_H

#include "03-ir/module.h"

/* What is done with each function, in two steps that get the same Compilation. */
typedef struct FunctionSteps {
    /* Changes nothing but that Compilation and the function's body. */
    void (*translate)(Compilation *, CgenSymbol);
    /* May add to the object. It runs for one function at a time, in their order. */
    void (*finish)(Compilation *);
} FunctionSteps;

/* Uses as many threads as the options and the family allow. */
void compile_functions(Compilation *compilation, Ids order, FunctionSteps steps);

#endif
