/* The users of each value, as the function was when they were listed. */
#ifndef CGEN_IR_USES_H
#define CGEN_IR_USES_H

#include "03-ir/function.h"

typedef struct Use {
    Value user;
    uint32_t next; /* of the same value; 0 ends the list */
} Use;

typedef struct Uses {
    Arena *arena;
    uint32_t *first; /* by Value */
    ARRAY(Use) all;
} Uses;

#define FOR_EACH_USE(uses, value, use)                                                       \
    for (const Use *use = (uses).all.items + (uses).first[value]; (use) != (uses).all.items; \
         (use) = (uses).all.items + (use)->next)

/* The lists start empty, so that a pass can leave out the users that do not matter to it. */
Uses uses_new(const Function *function, Arena *arena);
void uses_add(Uses *uses, const Function *function, Value user);

#endif
