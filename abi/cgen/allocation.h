/* Register allocation: which registers a function may use, what they cost, and the instructions
 * that move values between them and to and from memory.
 *
 * Hooks that write code use the machine's `emit`, with registers for operands. Their code may
 * stand between any two instructions, so it changes no register but those that it is asked to. */
#ifndef CGEN_ABI_ALLOCATION_H
#define CGEN_ABI_ALLOCATION_H

#include <cgen/instruction.h>

/* The registers of bank N are numbered from 256 N on. */
enum { CGEN_BANK_LIMIT = 3, CGEN_REGISTER_LIMIT = 1024 };

/* Register N is bit N % 64 of word N / 64. */
typedef struct CgenRegisterSet {
    uint64_t words[CGEN_REGISTER_LIMIT / 64];
} CgenRegisterSet;

static inline bool cgen_set_has(const CgenRegisterSet *set, uint32_t number) {
    return set->words[number / 64] >> number % 64 & 1;
}

static inline void cgen_set_add(CgenRegisterSet *set, uint32_t first, uint32_t count) {
    if (count < 64 - first % 64)
        set->words[first / 64] |= ((UINT64_C(1) << count) - 1) << first % 64;
    else
        for (uint32_t number = first; number < first + count; number++)
            set->words[number / 64] |= UINT64_C(1) << number % 64;
}

enum { CGEN_TRAIT_WORDS = 3 };

/* Trait N, as `find` numbers it, is bit N % 64 of word N / 64. */
typedef struct CgenTraitSet {
    uint64_t words[CGEN_TRAIT_WORDS];
} CgenTraitSet;

/* How many units are alive at once, by bank of the description. */
typedef struct CgenDemand {
    uint32_t units[CGEN_BANK_LIMIT];
} CgenDemand;

/* How many instructions a wave could issue, from one with this trait on, until it has the result.
 */
typedef struct CgenLatency {
    uint16_t trait, instructions;
} CgenLatency;

enum { CGEN_LATENCY_LIMIT = 8 };

/* What a function may use. It is the host's, and a hook sets only the members that it knows. */
typedef struct CgenRegisterRules {
    uint32_t size;
    /* Values are spilled until they fit these. A tuple may take any aligned run of them. */
    CgenRegisterSet usable;
    CgenRegisterSet costly; /* the function has to save these if it touches them */
    /* Registers that are not usable, and that only an instruction glued to the writer reads. A
     * write to any other such register is a barrier to scheduling. */
    CgenRegisterSet fleeting;
    /* What `swap` costs in each bank, counted in moves; 0 where there is no way to swap. */
    uint8_t swap_cost[CGEN_BANK_LIMIT];
    uint32_t mask_register;    /* where a lane mask lets instructions take shorter forms */
    uint32_t discard_register; /* takes a lane mask that nothing reads; 0 if there is none */
    /* Operations with one of these traits write a first result of several words early. */
    CgenTraitSet early;
    /* With one of these, an early result may yet lie exactly where the third source does. */
    CgenTraitSet in_place;
    /* 0 if instructions are never issued in pairs. Else the numbers of a pair's two results must
     * leave different remainders when divided by this power of two. */
    uint8_t pair_banks;
    /* How many scalars are spilled into one whole-wave register; 0 if they go to memory. */
    uint32_t scalars_per_register;
    /* The first that applies counts. With none, the next instruction can have the result. */
    CgenLatency latencies[CGEN_LATENCY_LIMIT];
} CgenRegisterRules;

/* The room that a function's spilled values need. */
typedef struct CgenSpillArea {
    uint32_t size;
    uint32_t scalar_slots, lane_slots; /* of one register each */
    /* The per-lane registers that hold the scalars' slots, and so change in inactive lanes too. No
     * call destroys them. There is at least one, but they may not hold all the slots. */
    const uint32_t *whole_wave;
    uint32_t whole_wave_count;
    CgenRegisterSet used; /* all that the function's instructions name or destroy */
} CgenSpillArea;

/* `rules`, `move`, `spill` and `reload` are required, and `swap` and `pair` if the rules say so. */
typedef struct CgenAllocationHooks {
    uint32_t size;
    /* Fills in zeroed rules for the current function, before any other of these hooks. Where banks
     * share a register file, the demand tells how to divide it. */
    void (*rules)(CgenContext *, const CgenDemand *, CgenRegisterRules *);
    /* How many waves can run at once at this demand. Sets `within` to all the usable registers that
     * can be had without losing one of them. By default: one, and all. */
    uint32_t (*occupancy)(CgenContext *, const CgenDemand *, CgenRegisterSet *within);

    /* Copies registers of any bank, or an immediate, to registers that overlap none of them. An
     * immediate has 32 bits for each of one or two registers, which a wider one extends by sign. */
    void (*move)(CgenContext *, CgenOperand to, CgenOperand from);
    /* Exchanges two registers of one bank. */
    void (*swap)(CgenContext *, CgenOperand, CgenOperand);
    /* Called before the next two, if anything is spilled. The area lasts for the function. */
    void (*begin_spills)(CgenContext *, const CgenSpillArea *);
    /* Move registers to and from their slots, which start at `slot`. */
    void (*spill)(CgenContext *, CgenOperand from, uint32_t slot);
    void (*reload)(CgenContext *, CgenOperand to, uint32_t slot);

    /* May turn an instruction, in place, into a shorter one that its registers allow. */
    void (*shorten)(CgenContext *, CgenInstruction *);
    /* Whether two instructions can be issued as one. Neither needs the other's result, but one may
     * overwrite the other's source. If they can, makes them the first and the second half. */
    bool (*pair)(CgenContext *, CgenInstruction *first, CgenInstruction *second);
} CgenAllocationHooks;

#endif
