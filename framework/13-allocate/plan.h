/* Where each web is to lie. The plan is advice: the walk that assigns registers follows it where
 * it can, and is right whatever the plan says. */
#ifndef CGEN_ALLOCATE_PLAN_H
#define CGEN_ALLOCATE_PLAN_H

#include "13-allocate/webs.h"

/* Which registers of a bank are spoken for when. A moment lasts from one time at which a web of the
 * bank comes or goes to the next. A span that covers a whole period of moments is noted there
 * alone, so that a long one costs little. */
typedef struct Timeline {
    uint32_t *moment_at; /* by time; NULL while nothing is noted */
    Mask *moments;
    struct Period {
        Mask always, ever;
    } * periods;
} Timeline;

typedef struct Plan {
    MachineFunction *machine;
    bool is_blank; /* it advises nothing */
    Webs webs;
    uint16_t *registers; /* by unit; NO_REGISTER if there is no plan for it */
    Timeline timelines[BANK_LIMIT];
    CgenDemand demand;
    RegisterSet within; /* the registers that keep the occupancy of that demand */
    RegisterSet cheap;  /* those that need no saving, or have been paid for */
} Plan;

/* A run of registers that is looked for, and the time for which it is needed. */
typedef struct Request {
    uint32_t bank, size, alignment, phase;
    uint32_t start, end;
} Request;

void make_plan(Plan *plan, MachineFunction *machine);
/* Gives a web this base, whatever else is planned there. */
void place_web(Plan *plan, Web *web, uint32_t base);
/* The first of the available registers that the plan leaves alone for the longest, or NO_REGISTER
 * if no run of them is within the occupancy. */
uint32_t choose_registers(const Plan *plan, Mask available, const Request *request);
/* The same for one register, but takes the preferred one, if that is available and the plan leaves
 * it alone for the whole time. */
uint32_t choose_register(const Plan *plan, const Mask *available, uint32_t preferred,
                         const Request *request);
/* Notes that usable registers are used, even if that costs occupancy or a save. */
void pay_for(Plan *plan, uint32_t first, uint32_t count);

/* An array in the scratch arena that is filled with NO_REGISTER. */
static inline uint16_t *no_registers(const MachineFunction *machine, size_t count) {
    return memset(NEW_UNSET(scratch_of(machine), uint16_t, count), 0xff, count * sizeof(uint16_t));
}

static inline Web *web_of(const Plan *plan, Unit unit) {
    return &plan->webs.webs.items[plan->webs.members[unit].web];
}

static inline uint32_t planned_register(const Plan *plan, Unit unit) {
    return plan->registers[unit];
}

static inline uint32_t end_of_life(const Plan *plan, Unit unit) {
    return plan->webs.spans.items[plan->webs.members[unit].latest_span].end;
}

#endif
