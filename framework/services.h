/* What the host offers to a plugin's hooks. */
#ifndef CGEN_SERVICES_H
#define CGEN_SERVICES_H

#include "00-support/compilation.h"

/* Fills in the context of a compilation whose target is chosen, and runs the family's `begin`. */
void begin_family(Compilation *compilation);

#endif
