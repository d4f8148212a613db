/* Register allocation: which registers a function may use, what they cost, and the instructions
 * that move values between them and to and from memory.
 *
 * Hooks that write code use the machine's `emit`, with registers for operands. Their code may
 * stand between any two instructions, so it changes no register but those that it is asked to. */
#ifndef CGEN_ABI_ALLOCATION_H
#define CGEN_ABI_ALLOCATION_H

#include <cgen/instruction.h>

enum { CGEN_BANK_LIMIT = 3, CGEN_REGISTER_LIMIT = 1024 };

/* Register N is bit N % 64 of word N / 64. */
typedef struct CgenRegisterSet {
    uint64_t words[CGEN_REGISTER_LIMIT / 64];
} CgenRegisterSet;

static inline bool cgen_set_has(const CgenRegisterSet *set, uint32_t number) {
    return set->words[number / 64] >> number % 64 & 1;
}

static inline void cgen_set_add(CgenRegisterSet *set, uint32_t first, uint32_t count) {
    for (uint32_t number = first; number < first + count; number++)
        set->words[number / 64] |= UINT64_C(1) << number % 64;
}

/* How many values of 32 bits are alive at once, by bank of the description. */
typedef struct CgenDemand {
    uint32_t units[CGEN_BANK_LIMIT];
} CgenDemand;

typedef struct CgenRegisterRules {
    CgenRegisterSet usable; /* values are spilled until they fit these */
    CgenRegisterSet costly; /* the function has to save these if it touches them */
    /* What `swap` costs in each bank, counted in moves; 0 where there is no way to swap. */
    uint8_t swap_cost[CGEN_BANK_LIMIT];
    /* How many scalars are spilled into one whole-wave register; 0 if they go to memory. */
    uint32_t scalars_per_register;
} CgenRegisterRules;

/* What allocation made of a function. */
typedef struct CgenFrame {
    CgenRegisterSet used;    /* read or written by its own instructions */
    CgenRegisterSet written; /* or destroyed by what it calls */
    /* The per-lane registers that hold spilled scalars, and so change in inactive lanes too. No
     * call destroys them. */
    const uint32_t *whole_wave;
    uint32_t whole_wave_count;
    uint32_t spill_slots[CGEN_BANK_LIMIT]; /* words; per-lane banks count theirs in the first */
} CgenFrame;

typedef struct CgenAllocationHooks {
    uint32_t size;
    /* Fills in zeroed rules for the current function, before any other of these hooks. Where banks
     * share a register file, the demand tells how to divide it. */
    void (*rules)(CgenContext *, const CgenDemand *, CgenRegisterRules *);
    /* How many waves can run at once at this demand. Sets `within` to all the usable registers that
     * can be had without losing one of them. */
    uint32_t (*occupancy)(CgenContext *, const CgenDemand *, CgenRegisterSet *within);

    /* Copies registers of any bank, or an immediate of one or two words, to registers that overlap
     * none of them. */
    void (*move)(CgenContext *, CgenOperand to, CgenOperand from);
    /* Exchanges two registers of one bank. */
    void (*swap)(CgenContext *, CgenOperand, CgenOperand);
    /* Move registers to and from their spill slots, which start at `slot`. Of the frame, `used`
     * and `written` do not yet cover the code of hooks. */
    void (*spill)(CgenContext *, const CgenFrame *, CgenOperand from, uint32_t slot);
    void (*reload)(CgenContext *, const CgenFrame *, CgenOperand to, uint32_t slot);
} CgenAllocationHooks;

#endif
