/* Moves that are to happen all at once, and their order as single instructions. */
#ifndef CGEN_ALLOCATE_MOVES_H
#define CGEN_ALLOCATE_MOVES_H

#include "09-machine/rewrite.h"

/* A zeroed one is empty. */
typedef struct Moves {
    RegisterSet targets;
    uint32_t count;
    uint16_t readers[REGISTER_LIMIT];
    Operand *sources; /* by target */
} Moves;

/* `from` is a word or a register of the same bank. Nothing is added for NONE, or for the register
 * itself. */
void add_move(MachineFunction *machine, Moves *moves, uint32_t to, Operand from);
/* Appends copies and swaps, and leaves `moves` empty. `spares` has, for each bank, a register that
 * holds nothing once the moves are done, or NO_REGISTER; a bank without swaps must have one. */
void write_moves(MachineFunction *machine, Moves *moves, const uint32_t *spares, Code *output);

#endif
