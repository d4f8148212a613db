/* What a machine does not interlock, as tables in a description's image.
 *
 * An *event* is an instruction's work that ends late. It raises a *counter* until then, and a
 * *wait* holds the wave until counters have fallen to given values. A *hazard* is a series of two
 * or three instructions that goes wrong unless something comes between the last two. A *sequence*
 * is a few instructions with a name. docs/timing.md describes the statements that make these. */
#ifndef CGEN_TARGET_IMAGE_TIMING_H
#define CGEN_TARGET_IMAGE_TIMING_H

#include "01-target/image.h"

#include <cgen/timing.h>

#define CGEN_TIMING_SECTION(number) ((CgenSectionId)(CGEN_SECTION_FIRST_TIMING + (number)))
#define CGEN_SECTION_OPERATION_SETS CGEN_TIMING_SECTION(0) /* uint64_t: a bit an operation */
#define CGEN_SECTION_STEPS CGEN_TIMING_SECTION(1)          /* CgenStep; the first is no step */
#define CGEN_SECTION_WAITS CGEN_TIMING_SECTION(2)          /* CgenWait */
#define CGEN_SECTION_EVENTS CGEN_TIMING_SECTION(3)         /* CgenEvent */
#define CGEN_SECTION_HAZARDS CGEN_TIMING_SECTION(4)        /* CgenHazard */
#define CGEN_SECTION_SEQUENCES CGEN_TIMING_SECTION(5)      /* CgenSequenceName */
#define CGEN_SECTION_SEQUENCE_ITEMS                                                      \
    CGEN_TIMING_SECTION(6)                        /* CgenSequenceItem; the first is none \
                                                   */
#define CGEN_SECTION_ROLES CGEN_TIMING_SECTION(7) /* CgenRole */

/* The last limits the hazards of one processor, and the others what an image has. */
enum { CGEN_MAX_COUNTERS = 16, CGEN_MAX_EVENTS = 32, CGEN_MAX_PIPES = 4, CGEN_MAX_HAZARDS = 64 };

typedef enum CgenStepFlag {
    CGEN_STEP_READS = 1 << 0,
    CGEN_STEP_WRITES = 1 << 1,
    CGEN_STEP_WHOLE = 1 << 2,       /* one operand is all the step's registers */
    CGEN_STEP_PART = 1 << 3,        /* it is not */
    CGEN_STEP_WIDE = 1 << 4,        /* the operand is more than two registers */
    CGEN_STEP_SAME = 1 << 5,        /* it is just the operand that the hazard began with */
    CGEN_STEP_SHIFTED = 1 << 6,     /* it is not */
    CGEN_STEP_OTHER = 1 << 7,       /* the operation is not the one that the hazard began with */
    CGEN_STEP_OVERLAPPING = 1 << 8, /* a result lies on one of the instruction's own sources */
    CGEN_STEP_MUTABLE = 1 << 9,     /* the instruction lacks CGEN_INSTRUCTION_INVARIANT */
    CGEN_STEP_ATTRIBUTE = 1 << 10,  /* it has `attribute`, with one of `attribute_bits` if any */
    CGEN_STEP_COMPILED = 1 << 11,   /* it lacks CGEN_INSTRUCTION_VERBATIM */
    CGEN_STEP_PLACED = 1 << 12,     /* it stems from an access outside the generic address space */
    CGEN_STEP_UNPLACED = 1 << 13,   /* it does not */
    CGEN_STEP_WITHOUT = 1 << 14,    /* turns CGEN_STEP_ATTRIBUTE into its opposite */
} CgenStepFlag;

/* Picks out instructions and, if it reads or writes, those of their operands that lie in a range
 * of registers. */
typedef struct CgenStep {
    uint32_t operations; /* where their set starts */
    uint32_t attribute_bits;
    uint16_t attribute;
    uint16_t flags; /* CgenStepFlag */
    uint16_t first_register, register_count;
    uint32_t positions; /* bit N for operand N; 0 for all, implicit ones too */
} CgenStep;

/* An operation whose last operand has a field for each of some counters. A field of all ones asks
 * for no wait. */
typedef struct CgenWait {
    uint16_t operation, requirement;
    uint32_t counters;
    uint32_t fields[CGEN_MAX_COUNTERS]; /* the bits of each, which need not be adjacent */
    CgenOperand leading;                /* the operand before, or CGEN_OPERAND_NONE for none */
} CgenWait;

typedef enum CgenEventFlag {
    /* It may end before or after any other event of its counter. */
    CGEN_EVENT_UNORDERED = 1 << 0,
    /* What is late is the reading of its sources, not the writing of its results. */
    CGEN_EVENT_HOLDS_SOURCES = 1 << 1,
    /* Two of these that write one register do so in order. */
    CGEN_EVENT_OVERWRITES = 1 << 2,
    /* Functions wait for all other events when they start and before they return. */
    CGEN_EVENT_OUTLIVES_CALLS = 1 << 3,
} CgenEventFlag;

typedef struct CgenEvent {
    uint32_t name;
    uint16_t step, requirement;
    uint16_t counter;
    uint16_t flags; /* CgenEventFlag */
    uint32_t outer; /* events: if there are any, it has ended once none of them is pending */
} CgenEvent;

typedef enum CgenHazardFlag {
    CGEN_HAZARD_TIMED = 1 << 0,       /* ends by itself after `distance` */
    CGEN_HAZARD_ADDS_PASSES = 1 << 1, /* plus the CGEN_ROLE_PASSES of its first instruction */
    CGEN_HAZARD_STICKY = 1 << 2,    /* nothing undoes its first step, which callers may have made */
    CGEN_HAZARD_FLUSHED = 1 << 3,   /* is remedied before any call or return */
    CGEN_HAZARD_PAIRS = 1 << 4,     /* its first step affects both registers of an even pair */
    CGEN_HAZARD_INHERITED = 1 << 5, /* has begun at a function's start and after each call */
} CgenHazardFlag;

/* Adjacent steps, of which any will do. */
typedef struct CgenSteps {
    uint16_t first, count;
} CgenSteps;

/* The later steps concern the very registers that the first one touched, if they name the same
 * range as it. The remedy goes before the last step; if none is given it is no-operations. */
typedef struct CgenHazard {
    uint32_t name;
    uint16_t requirement;
    uint16_t flags;         /* CgenHazardFlag */
    uint16_t first, middle; /* steps; there need be no middle one */
    CgenSteps last;
    CgenSteps endings;        /* which end the hazard */
    uint16_t ending_counters; /* as does a wait for one of these to be zero */
    uint16_t clock;           /* the step whose instructions `distance` counts; 0 for all */
    int16_t distance;
    uint16_t remedy; /* a sequence item */
} CgenHazard;

/* Of the sequences with one name, the last whose requirement holds is the one. */
typedef struct CgenSequenceName {
    uint32_t name;
    uint16_t requirement;
    uint16_t first_item, item_count;
    uint16_t reserved;
} CgenSequenceName;

enum { CGEN_MAX_ITEM_OPERANDS = 4 };

/* An instruction; or, without an operation, a wait for `counters` to be zero or bare attributes.
 * In a remedy, virtual unit N stands for the first register of the last step's operand N. */
typedef struct CgenSequenceItem {
    uint16_t operation, operand_count;
    uint32_t counters;
    CgenOperand operands[CGEN_MAX_ITEM_OPERANDS];
} CgenSequenceItem;

/* What else the instructions of a step mean. The comments name the role's `numbers`. */
typedef enum CgenRoleKind {
    CGEN_ROLE_AWAITS = 0, /* events: all of these must have ended before it */
    CGEN_ROLE_PASSES =
        1,             /* passes: how long it occupies its unit; the last role that fits counts */
    CGEN_ROLE_NOP = 2, /* most: `operation` N fills N + 1 wait states, up to so many */
    CGEN_ROLE_CLAUSE = 3, /* most: `operation` N goes before N + 1 of these in a row */
    /* depth, cycles, code: its results take so many cycles, and a delay names the Nth latest
     * instruction of the pipe, up to the depth, as code + N */
    CGEN_ROLE_PIPE = 4,
    /* first, skip, second, longest skip: the fields of `operation` for what the next instruction
     * depends on, for how many instructions later another one comes, and for what that one depends
     * on */
    CGEN_ROLE_DELAY = 5,
    /* events, obstacles, registers, first item, item count: the items go before it if one of the
     * events and no obstacle is pending, and the function uses more vector registers than that */
    CGEN_ROLE_RELEASE = 6,
} CgenRoleKind;

typedef struct CgenRole {
    uint16_t kind; /* CgenRoleKind */
    uint16_t requirement;
    uint16_t step, operation;
    uint32_t numbers[6];
} CgenRole;

#endif
