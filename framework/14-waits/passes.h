/* The last passes, which add what the machine needs between instructions and move nothing. They
 * run in this order, on physical registers, once the blocks are laid out. */
#ifndef CGEN_WAITS_PASSES_H
#define CGEN_WAITS_PASSES_H

#include "00-support/compilation.h"

#include <cgen/timing.h>

void insert_waits(Compilation *compilation);
void avoid_hazards(Compilation *compilation);
/* Clauses and delays, which only help speed. */
void add_hints(Compilation *compilation);

extern const CgenTimingServices timing_services;

#endif
