#include "allocation.h"

const CgenAllocationHooks allocation_hooks = {
    .size = sizeof allocation_hooks,
    .rules = register_rules,
    .occupancy = occupancy,
    .move = move,
    .swap = swap,
    .begin_spills = begin_spills,
    .spill = spill_registers,
    .reload = reload_registers,
    .shorten = shorten,
    .pair = pair,
};
