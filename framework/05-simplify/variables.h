/* SSA form for variables that are assigned many times, by Cytron's iterated dominance frontiers.
 *
 * First declare the variables, and note their reads and writes, block by block and in order. Then
 * `variables_rename` calls back for each instruction, which gets and sets their current values. */
#ifndef CGEN_SIMPLIFY_VARIABLES_H
#define CGEN_SIMPLIFY_VARIABLES_H

#include "03-ir/graph.h"

typedef struct Variable {
    Type type;
    Value current;            /* 0 before any write */
    Ids written_in;           /* blocks */
    uint32_t last_entry_read; /* the last position of a block that reads what came into it, or 0 */
} Variable;

typedef struct Assignment {
    uint32_t variable;
    Value value;
} Assignment;

typedef struct Variables {
    Function *function;
    const Graph *graph;
    ARRAY(Variable) all;
    ARRAY(Assignment) overwritten; /* what to put back on the way up the dominator tree */
} Variables;

void variable_note_read(Variables *variables, uint32_t variable, Block block);
void variable_note_write(Variables *variables, uint32_t variable, Block block);

/* Leaves phis that nothing may use. */
void variables_rename(Variables *variables, void (*visit)(void *state, Value), void *state);
Value variable_get(const Variables *variables, uint32_t variable);
void variable_set(Variables *variables, uint32_t variable, Value value);

#endif
