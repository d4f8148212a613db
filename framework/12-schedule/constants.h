/* Selection sets a register to a constant, or copies a scalar to the lanes, wherever an instruction
 * needs that. Where registers are to spare, one such copy can serve many instructions. */
#ifndef CGEN_SCHEDULE_CONSTANTS_H
#define CGEN_SCHEDULE_CONSTANTS_H

#include "12-schedule/passes.h"

/* How the operands that name a unit bind it. */
enum {
    BOUND_IN_TUPLE = 1 << 0,
    BOUND_IN_PLACE = 1 << 1, /* fixed or tied */
    BOUND_BEYOND_BLOCK = 1 << 2,
};

/* A copy of a word that never changes. */
typedef struct Setting {
    Unit unit;
    uint32_t block;
    uint32_t next; /* one more than the next setting to the same word, or 0 */
    uint32_t word; /* the index of that */
} Setting;

typedef struct Word {
    Operand source;
    uint32_t bank;
    uint32_t first, last; /* its settings, counted from 1 */
} Word;

typedef struct Constants {
    MachineFunction *machine;
    ARRAY(Setting) settings; /* in the order of the code */
    ARRAY(Word) words;
    uint32_t *setting_of; /* by unit: counted from 1, or 0 */
    uint8_t *bonds;       /* by unit */
    uint32_t unit_count;  /* of these two */
} Constants;

/* The result lies in the scratch arena. */
Constants find_constants(MachineFunction *machine);
/* Sets a constant once, ahead of all the blocks that need it and outside their loops, if the budget
 * has room in all of them. */
void share_among_blocks(Constants *constants, const CgenDemand *budget);
/* Keeps a word in its register until the block needs it again, where the budget has room. */
void share_within_blocks(const Constants *constants, const CgenDemand *budget);

static inline const Setting *setting_of(const Constants *constants, Unit unit) {
    uint32_t setting = unit < constants->unit_count ? constants->setting_of[unit] : 0;
    return setting ? &constants->settings.items[setting - 1] : NULL;
}

#endif
