/* Compiles a module's functions on several threads, with the result of one. */
#ifndef CGEN_THREADS_H
#define CGEN_THREADS_H

#include "convoys.h"

/* Uses as many threads as the options and the family allow. */
void compile_convoys(Compilation *compilation, Convoys convoys);

#endif
