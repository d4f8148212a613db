/* Hazards, as rows of tables.
 *
 * An instruction that matches `first` starts the hazard, and one that matches `second` must not
 * come until it has ended. If both name registers, they must have one in common, unless the row
 * says otherwise. A hazard of three or more instructions is a chain of rows: each but the last only
 * sets a mark, which the next one asks for. */
#ifndef AMDGPU_CHECKER_RULES_H
#define AMDGPU_CHECKER_RULES_H

#include "checker.h"

typedef enum Mark {
    NO_MARK,
    SCALAR_LOAD_IN_FLIGHT,
    LAST_ACCESS_WAS_LDS,
    LAST_ACCESS_WAS_MEMORY,
    FRESH_TRANS_RESULT,
    FRESH_VALU_RESULT,
    RESULT_BEFORE_EXEC,
    READ_AS_MASK,
    READ_BY_VALU,
} Mark;

/* What `first` has to do with the mark that it follows. */
typedef enum Link {
    SAME_REGISTER, /* it touches the mark's registers */
    SAME_PAIR,     /* it touches their aligned pair, and may have set the mark itself */
    CONTINUES,     /* nothing: the mark's origin, registers and age carry over */
    JOINS,         /* nothing: `second` must touch the registers of both */
} Link;

typedef struct Encounter {
    const Instruction *first, *second;
    const Access *access; /* of the second; NULL if the rule names none */
    const Pending *pending;
} Encounter;

typedef struct Rule {
    const char *needs;         /* as for `has` */
    const char *text, *source; /* for messages; the source is a manual's section where one has it */
    Match first, second;
    /* It ends after so many wait states, by the passes of `first`; with none, only by a cure. */
    uint8_t states[PASS_COUNTS];
    Classes counted; /* if given, these instructions count instead of wait states */
    Match cures[3];
    const char *remedy; /* if it is no s_nop */
    bool is_for_any_register;
    bool is_for_last_write;     /* it holds for each register apart, until that is written again */
    bool is_warning;            /* no manual states it, and the compilers that know it disagree */
    bool (*applies)(Encounter); /* a further condition; it may compare operations */
    Mark sets, follows;
    Link link;
    bool is_assumed; /* the mark holds for all SGPRs wherever another function has run */
} Rule;

static inline bool drains_scalar_loads(const Instruction *wait) {
    return !wait->limits[SHARES];
}

/* Each table ends with a row that has no `needs`. */
extern const Rule wait_state_rules[], matrix_rules[], rdna_rules[];

#endif
