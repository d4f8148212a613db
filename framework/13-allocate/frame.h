/* Prologues and epilogues, which depend on the registers that a function was assigned. */
#ifndef CGEN_ALLOCATE_FRAME_H
#define CGEN_ALLOCATE_FRAME_H

#include "09-machine/machine.h"

#include <cgen/program.h>

void build_frame(Compilation *compilation);

#endif
