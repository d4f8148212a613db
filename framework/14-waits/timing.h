/* The timing tables of 01-target/image_timing.h as they apply to one processor, and the questions
 * that the passes ask of them. What an operation means is worked out when it is first met. */
#ifndef CGEN_WAITS_TIMING_H
#define CGEN_WAITS_TIMING_H

#include "00-support/bits.h"
#include "01-target/target.h"
#include "09-machine/machine.h"

#include "01-target/image_timing.h"

/* The body sees the number of each bit that was set when the loop began. */
#define FOR_EACH_BIT(bit, mask)                                               \
    for (uint64_t bit##_left = (mask), bit;                                   \
         bit##_left && ((bit) = (uint64_t)__builtin_ctzll(bit##_left), true); \
         bit##_left &= bit##_left - 1)

#define BIT(number) (UINT64_C(1) << (number))

/* All that the tables say of an operation. A step may still refuse a given instruction of it. */
typedef struct Profile {
    uint32_t events;
    uint32_t awaits; /* indices into Timing.awaits */
    const CgenWait *wait;
    const CgenRole *clause, *release;
    const CgenImplicit *implicits;
    const struct Parts *parts; /* a list of those that its instructions have been found to play */
    uint8_t implicit_count;
    uint8_t passes;
    uint8_t pipe; /* one more than an index into Timing.pipes, or 0 */
    bool is_call, is_return, is_memory;
    bool concerns_counters; /* other than through its registers */
} Profile;

enum { MAX_AWAITS = 32 };

typedef struct Timing {
    Compilation *compilation;
    const Target *target;
    const CgenStep *steps;
    const uint64_t *operation_sets;
    const CgenSequenceItem *items;
    uint32_t register_count;

    const CgenEvent *events;
    uint32_t available_events;
    uint32_t counter_events[CGEN_MAX_COUNTERS];
    uint8_t longest_wait[CGEN_MAX_COUNTERS]; /* the greatest count that still asks for a wait */

    const CgenHazard *hazards[CGEN_MAX_HAZARDS];
    const CgenRole *awaits[MAX_AWAITS], *pipes[CGEN_MAX_PIPES];
    uint32_t hazard_count, await_count, pipe_count;
    const CgenRole *nop, *delay;
    bool has_clauses;

    Profile **profiles; /* by operation */
    struct Scoreboard *scoreboard;
    const struct Castings *castings; /* for parts.c */
} Timing;

Timing *timing_of(Compilation *compilation);
Profile *make_profile(Timing *timing, uint32_t operation);

/* The instruction is no pseudo-operation. */
static inline Profile *profile_of(Timing *timing, const MachineInstruction *instruction) {
    Profile *profile = timing->profiles[instruction->operation];
    return profile ? profile : make_profile(timing, instruction->operation);
}

/* Whether it passes control to another function, under the calling convention. */
static inline bool leaves_function(const Profile *profile, const MachineInstruction *instruction) {
    return (profile->is_call || profile->is_return) &&
           !(instruction->flags & CGEN_INSTRUCTION_VERBATIM);
}

bool is_compiling_kernel(Compilation *compilation);

/* Registers that an instruction reads or writes. */
typedef struct Touch {
    uint16_t first;
    uint8_t size;
    uint8_t access;    /* CGEN_STEP_READS or CGEN_STEP_WRITES */
    uint32_t position; /* as a bit; 0 if it is implicit */
} Touch;

typedef ARRAY(Touch) Touches;

/* Leaves out what a call or return passes on, since the other function sees to that. */
static inline void gather_touches(Timing *timing, const MachineInstruction *instruction,
                                  const Profile *profile, Touches *touches) {
    RESERVE(&timing->compilation->scratch, *touches,
            (uint32_t)instruction->operand_count + profile->implicit_count);
    uint32_t ignored = CGEN_OPERAND_CLOBBER;
    if (leaves_function(profile, instruction))
        ignored |= CGEN_OPERAND_IMPLICIT;
    Touch *next = touches->items;
    for (uint32_t index = 0; index < instruction->operand_count; index++) {
        const Operand *operand = &instruction->operands[index];
        if (operand->kind != CGEN_OPERAND_REGISTER || operand->flags & ignored)
            continue;
        *next++ = (Touch){(uint16_t)operand->id, operand->size,
                          operand->flags & CGEN_OPERAND_DEFINE ? CGEN_STEP_WRITES : CGEN_STEP_READS,
                          operand->flags & CGEN_OPERAND_IMPLICIT ? 0 : 1u << index % 32};
    }
    for (uint32_t index = 0; index < profile->implicit_count; index++) {
        CgenImplicit implicit = profile->implicits[index];
        *next++ = (Touch){implicit.number, (uint8_t)target_size(timing->target, implicit.size),
                          implicit.is_written ? CGEN_STEP_WRITES : CGEN_STEP_READS, 0};
    }
    touches->count = (uint32_t)(next - touches->items);
}

static inline bool ranges_overlap(uint32_t first, uint32_t size, uint32_t other,
                                  uint32_t other_size) {
    return first < other + other_size && other < first + size;
}

enum {
    STEP_CONDITIONS = CGEN_STEP_ATTRIBUTE | CGEN_STEP_MUTABLE | CGEN_STEP_OVERLAPPING |
                      CGEN_STEP_COMPILED | CGEN_STEP_PLACED | CGEN_STEP_UNPLACED
};

static inline bool step_has_operation(const Timing *timing, uint32_t step, uint32_t operation) {
    return step && bitset_has(timing->operation_sets + timing->steps[step].operations, operation);
}

bool meets_conditions(const Timing *timing, const CgenStep *step,
                      const MachineInstruction *instruction);

/* Whether a step takes an instruction of one of its operations, leaving aside the registers. */
static inline bool step_admits(const Timing *timing, const CgenStep *step,
                               const MachineInstruction *instruction) {
    return !(step->flags & STEP_CONDITIONS) || meets_conditions(timing, step, instruction);
}

/* The most that each of some counters may be. A zeroed one asks for nothing. */
typedef struct Wait {
    uint32_t counters;
    uint8_t counts[CGEN_MAX_COUNTERS];
} Wait;

static inline void wait_add(Wait *wait, uint32_t counter, uint32_t count) {
    if (!(wait->counters & BIT(counter)) || count < wait->counts[counter])
        wait->counts[counter] = (uint8_t)count;
    wait->counters |= BIT(counter);
}

Wait decode_wait(const CgenWait *form, const MachineInstruction *instruction);
/* Makes the instruction that serves most of a wait's counters, and takes those out of it. */
MachineInstruction encode_wait(const Timing *timing, Arena *arena, Wait *wait);

/* `subject` has the operands that the item may refer to. */
MachineInstruction item_instruction(Arena *arena, const CgenSequenceItem *item,
                                    const MachineInstruction *subject);
/* An instruction whose one operand is a number. */
MachineInstruction numbered_instruction(Arena *arena, uint32_t operation, uint32_t number);
/* The low bits of a number, spread over the set bits of a field. */
uint32_t deposit_bits(uint32_t number, uint32_t field);

#endif
