/* What the new operations do, for the simulator. semantics.c lists them. */
#ifndef GFX1250_SEMANTICS_H
#define GFX1250_SEMANTICS_H

#include <cgen/simulator.h>

enum { LANES = 32 };

typedef const CgenExecution Execution;

#define FOR_EACH_ACTIVE_LANE(lane, execution)         \
    for (uint32_t lane = 0; (lane) < LANES; (lane)++) \
        if ((execution)->active_lanes >> (lane)&1)

/* Element `index` of those of `width` bits that lie side by side in a lane's operand. */
uint32_t read_element(Execution *, uint32_t position, uint32_t lane, uint32_t index,
                      uint32_t width);
void write_element(Execution *, uint32_t lane, uint32_t index, uint32_t width, uint32_t bits);

/* A part of an operation's name, between underscores. */
typedef struct Word {
    char text[16];
} Word;

/* Word 0 is the last. */
Word word_from_end(Execution *, uint32_t index);
/* The first number in a word, such as the width in "bf16". */
uint32_t number_in(Word word);

void multiply_matrices(Execution *);

void widen_pair(Execution *);
void narrow_pair(Execution *);
void narrow_block(Execution *);
void look_up(Execution *);

#endif
