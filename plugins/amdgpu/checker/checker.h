/* The checker of waits and hazards. It shares only the decoder with the compiler: its rules come
 * from AMD's manuals, not from the tables that the compiler inserts waits by.
 *
 * Each function is decoded and cut into blocks. Forward data flow then finds, for each block, all
 * that may still be pending there on any path: results that have not arrived (counters.c), and
 * hazards that have not passed (hazards.c). A fact about the same registers is kept once, at its
 * youngest, so the sets have a bound that does not depend on the code, and the time is linear. */
#ifndef AMDGPU_CHECKER_CHECKER_H
#define AMDGPU_CHECKER_CHECKER_H

#include <cgen/checker.h>
#include <setjmp.h>

#include "instruction.h"

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

typedef struct Function {
    const char *name, *section;
    const uint8_t *bytes;
    uint32_t size;
    uint64_t section_offset;
    bool is_called;            /* else the hardware starts it, with nothing pending */
    Instruction *instructions; /* followed by one of no class */
    uint32_t count;
    Classes classes; /* of all its instructions */
} Function;

typedef struct Checker {
    CgenSimulatorHost *host;
    CgenCheck *check;
    uint32_t lanes;
    bool may_replay; /* XNACK is on, or left open */
    Function function;
    /* Each belongs to the file of its name, and is for the chosen processor. */
    struct Classifier *classifier;
    struct Counters *counters;
    struct Hazards *hazards;
    /* A fault is noted while the sets still grow, and reported once they are final. */
    bool is_reporting, has_fault;
    uint32_t error_count, warning_count;
    struct Allocation *allocations;
    jmp_buf failure;
} Checker;

/* The origin of what was pending when the function was called. */
#define CALLER UINT32_MAX

/* Something that an earlier instruction has started. */
typedef struct Pending {
    uint32_t origin;      /* that instruction's index */
    uint16_t rule;        /* the row of its table */
    uint16_t variant;     /* sums up what else of the origin the rule depends on */
    Range range, partner; /* the registers concerned; few rules have a second range */
    uint8_t age;          /* how much of what ends it has gone by */
} Pending;

/* Sorted, with no two that differ only in origin and age. */
typedef struct PendingSet {
    Pending *items;
    uint32_t count, capacity;
} PendingSet;

/* checker.c */

/* Zeroed memory, which lasts until the check ends. */
void *allocate(Checker *checker, uint64_t bytes);
/* Or until this frees most of what was allocated since `allocations` had this value. */
void release_to(Checker *checker, const struct Allocation *kept);
/* Reports an error about the object as a whole, and ends the check. */
_Noreturn void fail(Checker *checker, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
/* Whether the processor has all of these features, as "a !b". The words "replay" and "wave64" stand
 * for the modes that the code runs in. */
bool has(const Checker *checker, const char *features);
uint32_t parameter(Checker *checker, const char *name);

/* object.c */

/* Calls `check_function` for each function, with the processor chosen for it. Returns false if the
 * bytes are no code object for AMDGPU. */
bool check_code_object(Checker *checker);

/* classify.c */

void learn_classes(Checker *checker);
/* Decodes at an offset of the function. What is no instruction is one word of class UNKNOWN. */
void classify(Checker *checker, uint32_t offset, Instruction *instruction);

/* code.c */

/* Fills in the function's instructions. */
void decode_function(Checker *checker);

/* flow.c */

void check_function(Checker *checker);

/* pending.c */

void add_pending(Checker *checker, PendingSet *set, Pending pending);
void copy_pending(Checker *checker, PendingSet *to, const PendingSet *from);
/* Returns whether `to` has changed. */
bool merge_pending(Checker *checker, PendingSet *to, const PendingSet *from);

/* counters.c and hazards.c. `enter` gives what is pending at the start of a function that is
 * called. `step` checks the instruction of that index, and leaves what is pending after it. */

void learn_counters(Checker *checker);
void enter_counters(Checker *checker, PendingSet *set);
void step_counters(Checker *checker, PendingSet *set, uint32_t index);

void learn_hazards(Checker *checker);
/* Leaves out the rules that no instruction of the function can break. */
void choose_hazards(Checker *checker);
void enter_hazards(Checker *checker, PendingSet *set);
void step_hazards(Checker *checker, PendingSet *set, uint32_t index);

/* report.c */

typedef struct Fault {
    uint32_t index, origin; /* of the instruction that comes too soon, and of the earlier one */
    Range range;            /* may be empty */
    const char *rule, *source, *remedy;
    bool is_warning;
} Fault;

void report_fault(Checker *checker, Fault fault);
/* An error at an instruction that is about no rule. */
void report_at(Checker *checker, uint32_t index, const char *problem);

#endif
