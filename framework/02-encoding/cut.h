/* A stencil holds the words of an instruction whose operands all have the code 0 and whose
 * attributes all have their defaults. Encoding flips the bits in which the real ones differ. Bits
 * that several slots share are left alone, so that no two can contradict each other. */
#ifndef CGEN_ENCODING_CUT_H
#define CGEN_ENCODING_CUT_H

#include "00-support/bits.h"
#include "02-encoding/internal.h"

/* A slot of a stencil. Its masks are over the slot's value. */
typedef struct Hole {
    const CgenSlot *slot; /* NULL for an operand that is not encoded */
    uint32_t free;        /* the bits that may be flipped */
    uint32_t direct;      /* those of them that lie in the first piece alone */
    uint32_t groups;      /* of the registers that it takes */
    uint16_t flip;        /* as the slot's */
    bool is_limited;      /* a source, and so counts if it is a scalar */
    uint8_t word, turn;   /* of the first piece */
    uint8_t size, type;   /* of the operand; the size is 0 if it varies */
} Hole;

typedef struct Stencil {
    uint32_t words[CGEN_MAX_WORDS];
    uint32_t taken[CGEN_MAX_WORDS]; /* the bits that the form has a use for */
    uint16_t form; /* 0 if the form has no stencil, or the operation no further plain form */
    uint8_t size;  /* in bytes */
    uint8_t operand_count, hole_count;
    uint8_t scalar_room; /* how many scalars the operands may be */
    struct Stencil *next;
    struct Stencil *halves[2]; /* of an operation's first: those for either half of a pair */
    Hole holes[];              /* by operand, and then those of the attributes */
} Stencil;

/* For the operation's first form after `tried` that the processor has; or its very first, for 0. */
Stencil *cut_next_stencil(const Target *target, Arena *arena, uint32_t operation, uint32_t tried);
/* For its shortest form as the first half of a pair, or as the second. */
Stencil *cut_half_stencil(const Target *target, Arena *arena, uint32_t operation, bool is_second);

static inline void flip_pieces(const CgenPiece *piece, uint32_t count, uint32_t bits,
                               uint32_t *words) {
    for (; count--; piece++)
        words[piece->word] ^= rotate_left(bits, piece->position - piece->from) & piece->field;
}

/* The value that a slot has in the stencil's own words. */
static inline uint32_t resting_value(const CgenSlot *slot) {
    return slot->flags & CGEN_SLOT_ATTRIBUTE     ? slot->preset ^ slot->flip
           : slot->accepts & CGEN_ACCEPTS_NUMBER ? 0
                                                 : CGEN_SLOT_PRESENT;
}

#endif
