/* A proof that an assignment of registers is right. */
#ifndef CGEN_ALLOCATE_CHECK_H
#define CGEN_ALLOCATE_CHECK_H

#include "09-machine/machine.h"

/* Fails unless, on every path, each source's register holds the unit that it names. */
void check_assignment(const MachineFunction *machine);

#endif
