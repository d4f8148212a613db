/* The users of each value, as the function was when they were listed. */
#ifndef CGEN_IR_USES_H
#define CGEN_IR_USES_H

#include "03-ir/function.h"

typedef struct Use {
    Value user;
    uint32_t next; /* of the same value; 0 ends the list */
} Use;

typedef struct Uses {
    uint32_t *first; /* by Value */
    Use *items;
} Uses;

#define FOR_EACH_USE(uses, value, use)                                               \
    for (const Use *use = (uses).items + (uses).first[value]; (use) != (uses).items; \
         (use) = (uses).items + (use)->next)

Uses uses_list(const Function *function, Arena *arena);

#endif
