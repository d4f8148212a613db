/* The order of the instructions within each block. */
#ifndef CGEN_SCHEDULE_SCHEDULE_H
#define CGEN_SCHEDULE_SCHEDULE_H

#include "00-support/compilation.h"

/* On units: lowers the demand for registers where it costs occupancy, and then starts loads as
 * early as that occupancy allows. */
void schedule(Compilation *compilation);
/* On registers: pairs the instructions that can be issued together. */
void schedule_again(Compilation *compilation);

#endif
