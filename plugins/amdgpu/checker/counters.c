/* The memory counters (Vega 4.4, RDNA 3 5.6, RDNA 4 5.7.1).
 *
 * An access in a queue ends before all later ones of that queue. While it is outstanding, so are
 * they, and the counter is above their number: a wait for that number, its age, proves that it has
 * ended, whatever else the counter counts. An access in no queue never ages, and needs a wait for
 * zero. The hardware stalls rather than let a counter overflow, which is a wait too. */
#include <stdio.h>

#include "checker.h"

typedef enum Queue { NO_QUEUE, MEMORY, LOCAL, SHARED, COLOURS, POSITIONS, PARAMETERS } Queue;

/* A kind of access, as one counter sees it. */
typedef struct Kind {
    const char *needs;
    Match match; /* its `uses` and `banks` are not used */
    Counter counter;
    Queue queue;
    Use holds;              /* the registers that are off limits: those that it WRITES, or READS */
    const char *overwrites; /* on these processors, two of the kind write a register in order */
} Kind;

enum { FIRST_POSITION_TARGET = 12 };

static bool is_load(const Instruction *instruction) {
    return (instruction->classes & (LOAD | SAMPLE | RAY)) == LOAD;
}

static bool is_colour(const Instruction *export) {
    return export->number < FIRST_POSITION_TARGET;
}

static bool is_not_colour(const Instruction *export) {
    return !is_colour(export);
}

#define IN_ORDER "vmem-write-vgpr-in-order"
#define NOT_STORES (LOAD | INVALIDATE)

static const Kind kinds[] = {
    /* Where there are no global instructions, flat ones stand in for them. The bytes do not tell
     * where an address leads, so all are taken to be for memory. */
    {"!flat-global-insts", {LOAD, .none = DS | SMEM}, LOADS, MEMORY, WRITES, IN_ORDER},
    {"!flat-global-insts", {FLAT, .none = LOAD}, STORES, MEMORY, 0, NULL},
    {"", {TEXTURE, .none = NOT_STORES}, STORES, MEMORY, 0, NULL},

    {"flat-global-insts !vscnt", {LOAD, .none = FLAT | DS | SMEM}, LOADS, MEMORY, WRITES, IN_ORDER},
    /* Vega 9.2.2: either half may end early, so only a wait for zero makes sense. */
    {"flat-global-insts !vscnt", {.any = FLAT}, LOADS, NO_QUEUE, WRITES, NULL},
    {"flat-global-insts !vscnt", {.any = FLAT}, SHARES, NO_QUEUE, WRITES, NULL},

    {"vscnt", {TEXTURE, .test = is_load}, LOADS, MEMORY, WRITES, IN_ORDER},
    {"vscnt", {.any = SAMPLE}, SAMPLES, MEMORY, WRITES, IN_ORDER},
    {"vscnt", {.any = RAY}, RAYS, MEMORY, WRITES, IN_ORDER},
    {"counts-kinds-apart", {.any = INVALIDATE}, LOADS, MEMORY, 0, NULL},
    /* RDNA 4 5.7.1.3: each half keeps its order, but two loads may write in either order. */
    {"vscnt", {FLAT, .test = is_load}, LOADS, MEMORY, WRITES, NULL},
    {"vscnt", {FLAT, .none = LOAD}, STORES, MEMORY, 0, NULL},
    {"vscnt", {.any = FLAT}, SHARES, LOCAL, WRITES, NULL},

    {"", {.any = LDS}, SHARES, LOCAL, WRITES, ""},
    {"gws", {.any = GDS}, SHARES, SHARED, WRITES, ""},
    {"gds", {.any = GDS}, EXPORTS, SHARED, READS, NULL},
    {"", {.any = SMEM | MESSAGE}, SCALARS, NO_QUEUE, WRITES, NULL},
    {"", {EXPORT, .test = is_colour}, EXPORTS, COLOURS, READS, NULL},
    {"", {EXPORT, .test = is_not_colour}, EXPORTS, POSITIONS, READS, NULL},
    {"masks-are-cached", {.any = PARAMETER}, EXPORTS, PARAMETERS, WRITES, ""},
};

/* An instruction that no access of some classes may be outstanding at. */
typedef struct Drain {
    const char *needs, *rule, *source;
    Match at, of;
    bool is_for_registers; /* only for accesses that are still to write one */
    bool is_warning;       /* whether it is a fault depends on what other waves do */
} Drain;

static bool is_return(const Instruction *instruction) {
    enum { RETURN_ADDRESS = 30 };
    return same_range(instruction->accesses[0].range, registers(RETURN_ADDRESS, 2));
}

/* An invalidation straight after a barrier shows that the barrier is for memory too. */
static bool acquires_memory(const Instruction *barrier) {
    enum { MOST_BETWEEN = 16 };
    const Instruction *next = barrier + 1;
    while (next - barrier < MOST_BETWEEN && (next->classes & (SALU | VALU | CONTROL)) &&
           !(next->classes & (JUMP | BRANCH | END)))
        next++;
    return next->classes & INVALIDATE;
}

// clang-format off
static const Drain drains[] = {
    {"", "a function returns only when its loads have ended", "LLVM's calling convention",
     {SET_PC, .test = is_return}, {.any = ANYTHING}, .is_for_registers = true},
    {"!back-off-barrier", "no access may be outstanding at a barrier of this processor",
     "LLVM's feature back-off-barrier",
     {.any = BARRIER}, {.any = VMEM | DS | SMEM}},
    {"", "a write-back has ended only when its counter says so", "RDNA 4 5.7.1.2, AMDGPUUsage",
     {STORE, .none = DS}, {.any = WRITEBACK}},
    {"", "a barrier does not wait for LDS", "RDNA 3 16.5, S_BARRIER",
     {.any = BARRIER}, {.any = LDS}, .is_warning = true},
    {"", "a barrier does not wait for memory", "RDNA 3 16.5, S_BARRIER",
     {BARRIER, .test = acquires_memory}, {VMEM, .none = INVALIDATE}, .is_warning = true},
    {"", "volatile accesses keep their order only by waiting", "AMDGPUUsage, Memory Model",
     {.any = VOLATILE}, {.any = VOLATILE}, .is_warning = true},
};
// clang-format on

typedef struct Counters {
    uint32_t kinds, overwriting_kinds, drains; /* a bit for each row that holds */
    Classes drain_classes;
    Counter counter_of[COUNT_OF(kinds)]; /* by kind: the one that the processor has for it */
    uint8_t most[COUNTERS];
    const char *const *spellings;
    const char *source;
} Counters;

static uint8_t field_maximum(Checker *checker, const char *bits) {
    return (uint8_t)((1 << __builtin_popcount(parameter(checker, bits))) - 1);
}

static Counter counter_for(const Checker *checker, Counter counter) {
    if (counter == STORES)
        return has(checker, "vscnt") ? STORES : LOADS;
    if (has(checker, "counts-kinds-apart"))
        return counter;
    return counter == SCALARS ? SHARES : counter == SAMPLES || counter == RAYS ? LOADS : counter;
}

void learn_counters(Checker *checker) {
    static const char *const joint[COUNTERS] = {[LOADS] = "s_waitcnt vmcnt(%u)",
                                                [STORES] = "s_waitcnt_vscnt null, %u",
                                                [SHARES] = "s_waitcnt lgkmcnt(%u)",
                                                [EXPORTS] = "s_waitcnt expcnt(%u)"};
    static const char *const apart[COUNTERS] = {
        "s_wait_loadcnt %u", "s_wait_storecnt %u", "s_wait_samplecnt %u", "s_wait_bvhcnt %u",
        "s_wait_dscnt %u",   "s_wait_kmcnt %u",    "s_wait_expcnt %u"};
    bool is_apart = has(checker, "counts-kinds-apart");
    Counters *counters = checker->counters = allocate(checker, sizeof *counters);
    *counters = (Counters){.most = {field_maximum(checker, "vmcnt_bits"), 63, 63, 7,
                                    field_maximum(checker, "lgkmcnt_bits"), 31, 7},
                           .spellings = is_apart ? apart : joint,
                           .source = is_apart                ? "RDNA 4 5.7.1"
                                     : has(checker, "vscnt") ? "RDNA 3 5.6"
                                                             : "Vega 4.4"};
    for (uint32_t row = 0; row < COUNT_OF(kinds); row++) {
        const Kind *kind = &kinds[row];
        counters->kinds |= (uint32_t)has(checker, kind->needs) << row;
        counters->overwriting_kinds |=
            (uint32_t)(kind->overwrites && has(checker, kind->overwrites)) << row;
        counters->counter_of[row] = counter_for(checker, kind->counter);
    }
    for (uint32_t row = 0; row < COUNT_OF(drains); row++) {
        counters->drains |= (uint32_t)has(checker, drains[row].needs) << row;
        counters->drain_classes |= drains[row].at.any;
    }
}

static void wait_for(const Counters *counters, PendingSet *set, Counter counter, uint32_t limit) {
    uint32_t kept = 0;
    for (const Pending *pending = set->items; pending < set->items + set->count; pending++)
        if (counters->counter_of[pending->rule] != counter || pending->age < limit)
            set->items[kept++] = *pending;
    set->count = kept;
}

/* Goes on as if the wait were there, so that one missing wait gives one message. */
static void report_missing(Checker *checker, PendingSet *set, Pending pending, Fault fault) {
    Counter counter = checker->counters->counter_of[pending.rule];
    char remedy[32];
    (void)snprintf(remedy, sizeof remedy, checker->counters->spellings[counter], pending.age);
    fault.origin = pending.origin;
    fault.remedy = remedy;
    report_fault(checker, fault);
    if (!fault.is_warning)
        wait_for(checker->counters, set, counter, pending.age);
}

static const Access *conflict_with(const Pending *pending, const Instruction *instruction,
                                   uint32_t overwritten_kinds) {
    uint32_t uses = kinds[pending->rule].holds == WRITES ? READS | IMPLIES : 0;
    if (!(overwritten_kinds >> pending->rule & 1))
        uses |= WRITES;
    /* A VALU instruction on one half of a register disturbs a load into the other. */
    Range range = instruction->classes & VALU ? aligned_to(pending->range, 1) : pending->range;
    FOR_EACH_ACCESS(access, instruction)
        if ((access->uses & uses) && overlap(access->range, range))
            return access;
    return NULL;
}

/* Returns false once nothing is in the way. The youngest goes first, as its wait serves for more.
 */
static bool check_registers(Checker *checker, PendingSet *set, uint32_t index, uint32_t own_kinds) {
    const Instruction *instruction = &checker->function.instructions[index];
    const Pending *youngest = NULL;
    const Access *access = NULL;
    for (const Pending *pending = set->items; pending < set->items + set->count; pending++) {
        const Access *conflict =
            conflict_with(pending, instruction, own_kinds & checker->counters->overwriting_kinds);
        if (conflict && (!youngest || pending->age < youngest->age)) {
            youngest = pending;
            access = conflict;
        }
    }
    if (!youngest)
        return false;
    const char *rule = kinds[youngest->rule].holds == READS
                           ? "data is overwritten before it is sent"
                       : access->uses & WRITES ? "a result may arrive after it is overwritten"
                                               : "a result is read before it has arrived";
    report_missing(checker, set, *youngest,
                   (Fault){index,
                           .range = common_part(aligned_to(access->range, 1), youngest->range),
                           .rule = rule, .source = checker->counters->source});
    return true;
}

static bool check_drain(Checker *checker, PendingSet *set, uint32_t index, const Drain *drain) {
    const Pending *youngest = NULL;
    for (const Pending *pending = set->items; pending < set->items + set->count; pending++) {
        bool is_concerned = pending->origin != CALLER &&
                            matches(&drain->of, &checker->function.instructions[pending->origin]) &&
                            (!drain->is_for_registers ||
                             (pending->range.end && kinds[pending->rule].holds == WRITES));
        if (is_concerned && (!youngest || pending->age < youngest->age))
            youngest = pending;
    }
    if (youngest)
        report_missing(checker, set, *youngest,
                       (Fault){index, .rule = drain->rule, .source = drain->source,
                               .is_warning = drain->is_warning});
    return youngest && !drain->is_warning;
}

static void advance_queue(const Counters *counters, PendingSet *set, uint32_t row) {
    Counter counter = counters->counter_of[row];
    if (kinds[row].queue == NO_QUEUE)
        return;
    for (Pending *pending = set->items; pending < set->items + set->count; pending++)
        pending->age += kinds[pending->rule].queue == kinds[row].queue &&
                        counters->counter_of[pending->rule] == counter;
    wait_for(counters, set, counter, counters->most[counter]);
}

static void start_access(Checker *checker, PendingSet *set, uint32_t index, uint32_t row) {
    const Instruction *instruction = &checker->function.instructions[index];
    /* What the drains ask about keeps accesses apart that are otherwise alike. */
    Pending pending = {index, (uint16_t)row,
                       !!(instruction->classes & VOLATILE) +
                           2 * !!(instruction->classes & WRITEBACK)};
    advance_queue(checker->counters, set, row);
    add_pending(checker, set, pending);
    FOR_EACH_ACCESS(access, instruction) {
        pending.range = access->range;
        if (access->uses & kinds[row].holds)
            add_pending(checker, set, pending);
    }
}

/* The convention is that a function waits for whatever its caller has left outstanding. */
void enter_counters(Checker *checker, PendingSet *set) {
    for (uint32_t row = 0; row < COUNT_OF(kinds); row++) {
        Range range = kinds[row].counter == SCALARS
                          ? registers(0, FIRST_VCC + 2)
                          : registers(FIRST_VGPR, FIRST_STATE - FIRST_VGPR);
        if ((checker->counters->kinds >> row & 1) && kinds[row].holds)
            add_pending(checker, set, (Pending){CALLER, (uint16_t)row, .range = range});
    }
}

static uint32_t kinds_of(const Counters *counters, const Instruction *instruction) {
    uint32_t rows = 0;
    if (instruction->classes & (VMEM | DS | SMEM | MESSAGE | EXPORT | PARAMETER))
        for (uint32_t row = 0; row < COUNT_OF(kinds); row++)
            rows |= (uint32_t)matches(&kinds[row].match, instruction) << row;
    return rows & counters->kinds;
}

void step_counters(Checker *checker, PendingSet *set, uint32_t index) {
    const Counters *counters = checker->counters;
    const Instruction *instruction = &checker->function.instructions[index];
    uint32_t own_kinds = kinds_of(counters, instruction);
    for (Counter counter = 0; counter < COUNTERS; counter++)
        if (instruction->limits[counter] != NO_LIMIT)
            wait_for(counters, set, counter, instruction->limits[counter]);
    while (check_registers(checker, set, index, own_kinds)) {
    }
    for (uint32_t row = 0;
         (instruction->classes & counters->drain_classes) && row < COUNT_OF(drains); row++)
        while ((counters->drains >> row & 1) && matches(&drains[row].at, instruction) &&
               check_drain(checker, set, index, &drains[row])) {
        }
    for (; own_kinds; own_kinds &= own_kinds - 1)
        start_access(checker, set, index, (uint32_t)__builtin_ctz(own_kinds));
    if (instruction->classes & CALL) /* the callee waits at its start, and before it returns */
        set->count = 0;
}
