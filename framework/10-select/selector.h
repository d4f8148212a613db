/* What the parts of selection share. */
#ifndef CGEN_SELECT_SELECTOR_H
#define CGEN_SELECT_SELECTOR_H

#include "08-banks/match.h"
#include "09-machine/control.h"

typedef struct Home {
    Unit first; /* 0 until the value is asked for */
    uint8_t size;
    bool is_read_whole; /* some operand reads several of its words at once */
    bool is_split;      /* its words are defined apart, so that no operand can */
} Home;

typedef struct Selector {
    Compilation *compilation;
    Function *function;
    const Target *target;
    MachineFunction *machine;
    Matcher matcher;
    Home *homes;                             /* by Value */
    bool may_be_step[CGEN_OP_INTRINSIC + 1]; /* by operator; all intrinsics count as one */
    Unit stand_ins[2]; /* a tuple in the scalar bank and one in the per-lane bank, for trials */
} Selector;

/* values.c. An undefined source is CGEN_OPERAND_NONE with a size. */

/* The registers that a value fills. Here a "word" is one of those, of either width. */
uint32_t words_in(const Selector *selector, Type type);
/* The bank of the description that a value lives in. */
uint32_t bank_of_value(const Selector *selector, Value value);
void house_value(Selector *selector, Value value);
Operand traced_source(Selector *selector, Value value, uint32_t first, uint32_t count);

/* Neither a constant nor another name for some words: arithmetic, a load or a call. */
static inline bool always_computes(uint32_t operation) {
    return operation > CGEN_OP_BITCAST ||
           (operation >= CGEN_OP_SELECT && operation < CGEN_OP_COMPOSE);
}

/* These three are as in abi/cgen/selection.h. */
static inline Operand value_result(Selector *selector, Value value) {
    const Home *home = &selector->homes[value];
    if (!home->first)
        house_value(selector, value);
    return virtual_operand(home->first, home->size);
}

/* Most sources are the only word of a value that computes, and need no tracing. */
static inline Operand value_source(Selector *selector, Value value, uint32_t first,
                                   uint32_t count) {
    if (always_computes(node_at(selector->function, value)->operation)) {
        Operand whole = value_result(selector, value);
        if (whole.size == 1 && !first && count <= 1)
            return whole;
    }
    return traced_source(selector, value, first, count);
}

Operand move_to_bank(MachineFunction *machine, Operand source, uint32_t bank);
/* Fails if the tuple lacks those words, as it may if an intrinsic is called with an odd type. */
Operand part_of_tuple(const Selector *selector, Operand tuple, uint32_t first, uint32_t count);
/* An operand of the kind that `value_source` would give, which does not ask for the value. */
Operand value_stand_in(const Selector *selector, Value value, uint32_t first, uint32_t count);
/* Emits a COPY that sets the words of a source side by side, each from wherever it lies. */
void copy_words(MachineFunction *machine, Operand result, Operand source);

/* The result, then its sources. */
static inline void emit_copy(MachineFunction *machine, Operand *operands, uint32_t count) {
    machine_emit(machine, &(MachineInstruction){.operation = CGEN_PSEUDO_COPY,
                                                .operands = operands,
                                                .operand_count = (uint16_t)count});
}

/* Whether a PACK, PART or FREEZE touches less than a whole register, and so takes instructions. */
bool splits_register(const Selector *selector, const Node *node);

/* patterns.c */

/* Emits the best pattern for a value, and returns whether there is one. */
bool select_by_pattern(Selector *selector, Value value, CgenGoal goal);
/* Puts a uniform boolean in the flag. */
void emit_test(Selector *selector, Value condition);

/* fit.c */

/* As `misfit_operand`, for an instruction with units. */
int32_t find_misfit(const Selector *selector, const MachineInstruction *instruction);

typedef struct Fitter Fitter;
Fitter *fitter_new(const Selector *selector);
/* Appends a block's groups to the machine's output, from the last to the first, with the moves that
 * their operands need. */
void fit_groups(Fitter *fitter, Code groups, Ids starts);

#endif
