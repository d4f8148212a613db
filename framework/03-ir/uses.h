/* The users of each value, as the function was when they were listed. */
#ifndef CGEN_IR_USES_H
#define CGEN_IR_USES_H

#include "03-ir/function.h"

/* The users of value V are users[starts[V]] up to users[starts[V + 1]], once for each use. */
typedef struct Uses {
    uint32_t *starts;
    Value *users;
} Uses;

Uses uses_list(const Function *function, Arena *arena);

#endif
