/* What the parts of the report share. */
#ifndef CGEN_REPORT_FINDINGS_H
#define CGEN_REPORT_FINDINGS_H

#include "00-support/text.h"
#include "03-ir/function.h"
#include "09-machine/demand.h"

typedef enum HolderKind {
    HOLDER_UNKNOWN,
    HOLDER_VALUE,     /* one of the input's, or a step on the way to it */
    HOLDER_TEMPORARY, /* for an instruction that gives no value, such as a store or a branch */
    HOLDER_CONSTANT,
    HOLDER_INPUT, /* arrives with the function, and has no name */
} HolderKind;

/* What a register holds. */
typedef struct Holder {
    HolderKind kind;
    const InputName *name; /* of a value */
} Holder;

typedef struct LiveValue {
    Holder holder;
    uint32_t registers;
    bool is_spilled; /* some of them, somewhere in the function */
} LiveValue;

/* One bank in one function, before anything is spilled. */
typedef struct Pressure {
    uint32_t peak, available;
    CgenLocation location;
    ARRAY(LiveValue) live; /* at the peak, in the order of the input */
    uint32_t spilled, stores, reloads;
} Pressure;

typedef struct Findings {
    Pressure banks[BANK_LIMIT];
    /* These two are by Unit, and last only as long as the function. */
    ARRAY(Holder) holders;
    LiveValue **live_values;
} Findings;

/* A function writes only its own findings, so several may at once. */
typedef struct Report {
    Findings **findings; /* by symbol; NULL for what was not compiled */
} Report;

static inline Findings *current_findings(const Compilation *compilation) {
    return compilation->report->findings[compilation->function->symbol];
}

/* holders.c */

void sort_input_names(Module *module);
/* The last name at or before a place, or NULL. */
const InputName *input_name_at(const Module *module, CgenLocation location);
/* Finds the holders of the units that have none yet. */
void find_holders(Compilation *compilation);

#endif
