/* The hazards that have begun, as the pass in hazards.c tracks them.
 *
 * One that ends by itself is a *timer* in a short list: the registers concerned, and how much
 * longer it runs. One that lasts until something ends it is a set of *marked* registers. A hazard
 * of three steps has a timer or set for what has made the first step, and another for what has
 * made the second and so is *armed*. Sets of hazards are words of bits. */
#ifndef CGEN_WAITS_HAZARDS_H
#define CGEN_WAITS_HAZARDS_H

#include "14-waits/flow.h"
#include "14-waits/parts.h"

typedef struct Timer {
    uint8_t hazard;
    bool is_armed;
    uint8_t size; /* with `first`, the operand that began it; 0 if its step names no registers */
    uint8_t left;
    uint16_t first, operation;
} Timer;

typedef struct Marks {
    uint32_t begun, armed; /* indices into Hazards.words; the same if there is no middle step */
    uint32_t word_count;
} Marks;

typedef struct Hazards {
    Timing *timing;
    MachineFunction *machine;
    Arena *arena;
    uint64_t relevant, timed, sticky, flushed, inherited;
    uint64_t ended_by_counter[CGEN_MAX_COUNTERS];
    Marks marks[CGEN_MAX_HAZARDS];
    bool is_kernel;
    const Parts ***parts; /* by block and instruction */

    ARRAY(Timer) timers;
    uint64_t *words;
    uint64_t begun, armed; /* the hazards that have marks of each kind */
    uint64_t running;      /* those that have timers */

    const MachineInstruction *touched; /* the instruction that `touches` describes */
    Touches touches;
    Edits *edits;
} Hazards;

static inline const CgenStep *step_at(const Hazards *hazards, uint32_t step) {
    return &hazards->timing->steps[step];
}

/* The next of some steps that has the instruction's operation, or NULL. */
static inline const CgenStep *next_step(const Hazards *hazards, CgenSteps *steps,
                                        const MachineInstruction *instruction) {
    while (steps->count) {
        uint32_t step = steps->first + --steps->count;
        if (step_has_operation(hazards->timing, step, instruction->operation))
            return step_at(hazards, step);
    }
    return NULL;
}

static inline Touches touches_of(Hazards *hazards, const MachineInstruction *instruction) {
    if (hazards->touched != instruction)
        gather_touches(hazards->timing, instruction, profile_of(hazards->timing, instruction),
                       &hazards->touches);
    hazards->touched = instruction;
    return hazards->touches;
}

static inline bool step_takes(const CgenStep *step, Touch touch) {
    if (!(step->flags & touch.access) ||
        !ranges_overlap(touch.first, touch.size, step->first_register, step->register_count))
        return false;
    bool is_whole = touch.size >= step->register_count;
    return (!step->positions || step->positions & touch.position) &&
           !(step->flags & (is_whole ? CGEN_STEP_PART : CGEN_STEP_WHOLE)) &&
           (touch.size > 2 || !(step->flags & CGEN_STEP_WIDE));
}

/* Whether the instruction makes the step, on whichever registers. */
static inline bool makes_step(Hazards *hazards, const CgenStep *step,
                              const MachineInstruction *instruction) {
    if (!step_admits(hazards->timing, step, instruction))
        return false;
    if (!step->register_count)
        return true;
    Touches touches = touches_of(hazards, instruction);
    for (uint32_t index = 0; index < touches.count; index++)
        if (step_takes(step, touches.items[index]))
            return true;
    return false;
}

static inline bool follows_registers(const Hazards *hazards, const CgenHazard *hazard,
                                     const CgenStep *step) {
    const CgenStep *first = step_at(hazards, hazard->first);
    return step->register_count && step->register_count == first->register_count &&
           step->first_register == first->first_register;
}

/* timers.c */

void add_timer(Hazards *hazards, Timer timer);
void start_timers(Hazards *hazards, uint32_t index, const MachineInstruction *instruction,
                  const Parts *parts);
void arm_timers(Hazards *hazards, uint64_t which, const MachineInstruction *instruction);
bool completes_timer(Hazards *hazards, Timer timer, const MachineInstruction *instruction);
/* Takes so many wait states off the timers of some hazards. */
void run_timers(Hazards *hazards, uint64_t ticking, uint32_t wait_states);

/* marks.c */

void mark_begun(Hazards *hazards, uint32_t index, const MachineInstruction *instruction);
void arm_marks(Hazards *hazards, uint32_t index, const MachineInstruction *instruction);
bool completes_marks(Hazards *hazards, uint32_t index, const MachineInstruction *instruction);
void fill_set(Hazards *hazards, uint32_t start, uint32_t word_count, uint64_t word);
/* Makes the first step of some hazards on every register, as unknown code may have done. */
void assume_begun(Hazards *hazards, uint64_t which);

#endif
