/* A block as the scheduler sees it: steps, each an instruction and those that are glued to it, and
 * the order that memory and named registers impose on them. Units impose the rest. */
#ifndef CGEN_SCHEDULE_STEPS_H
#define CGEN_SCHEDULE_STEPS_H

#include "09-machine/rewrite.h"

typedef enum StepKind {
    STEP_PLAIN,
    STEP_LOAD,
    STEP_STORE,   /* or anything else with effects; all of these keep their order */
    STEP_BARRIER, /* nothing crosses it */
} StepKind;

#define NO_STEP UINT32_MAX

typedef struct Step {
    MachineInstruction *first, *end;
    StepKind kind;
    bool has_fixed_operand;
    uint32_t after; /* of a load or a store: the latest store that it must follow, or NO_STEP */
} Step;

typedef struct Steps {
    MachineFunction *machine;
    MachineBlock *block;
    Step *items;
    uint32_t count;
    Ids stores;
} Steps;

#define FOR_EACH_IN_STEP(step, instruction)                                                \
    for (MachineInstruction * (instruction) = (step)->first; (instruction) != (step)->end; \
         (instruction)++)

/* How many instructions could be issued, from this one on, until its result can be read. */
uint32_t latency_of(const MachineFunction *machine, const MachineInstruction *instruction);
/* The result lies in the scratch arena, and points into the block. */
Steps find_steps(MachineFunction *machine, MachineBlock *block);
/* The first store, from number `store` of the list on, that must follow a load, or NO_STEP. */
uint32_t store_after(const Steps *steps, const Step *load, uint32_t store);
/* An order in which each step comes before the one that `places` names, or stays where it is if
 * that is NO_STEP. Those that go to one place keep their order. */
uint32_t *order_by_places(const Steps *steps, const uint32_t *places);
/* Rewrites the block with its steps in this order, after which they are no longer valid. */
void reorder_steps(const Steps *steps, const uint32_t *order);

#endif
