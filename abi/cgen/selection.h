/* Instruction selection, for what the description's patterns cannot say.
 *
 * The host walks each function backward, so a value's users are selected before the value itself,
 * and a value that nothing asked for is skipped. Within one call of a hook, instructions are
 * emitted in their natural order. The host then moves each operand that an operation cannot take
 * into a register that it can.
 *
 * Without lanes every value is scalar, and a boolean is 0 or 1. Where registers have 64 bits, a
 * PACK, PART or FREEZE of half a register is selected like any other operation, and so, at each
 * use, is a CONSTANT that is no signed 32-bit number. */
#ifndef CGEN_ABI_SELECTION_H
#define CGEN_ABI_SELECTION_H

#include <cgen/ir.h>
#include <cgen/machine.h>

/* For the hooks `complete`, `steps`, `select` and `enter`. */
typedef struct CgenSelectionServices {
    uint32_t size;
    /* The units, in the value's bank, that the code for a value must define. */
    CgenOperand (*result)(CgenContext *, CgenValue);
    /* Whether any instruction reads the value that is being selected. */
    bool (*is_used)(CgenContext *, CgenValue);
    /* `count` registers of a value from number `first` on, or all of it if `count` is 0: units in
     * whichever bank they lie, or an immediate. */
    CgenOperand (*source)(CgenContext *, CgenValue, uint32_t first, uint32_t count);
    /* An operand as units in a bank of the description. Only what is uniform may leave a per-lane
     * bank for a scalar one. */
    CgenOperand (*move_to_bank)(CgenContext *, CgenOperand, uint32_t bank);

    /* Whether the instruction that is being selected is a value's only user. */
    bool (*has_one_use)(CgenContext *, CgenValue);
    /* The function's parameters and result, as legalisation has split them. */
    const CgenSignature *(*signature)(CgenContext *);
    /* The instruction before a value in its block, or 0. */
    CgenValue (*previous)(CgenContext *, CgenValue);
} CgenSelectionServices;

/* Whether lanes may hold different values. */
typedef enum CgenUniformity {
    CGEN_AS_OPERANDS = 0,
    CGEN_ALWAYS_DIVERGENT = 1,
    CGEN_ALWAYS_UNIFORM = 2,
} CgenUniformity;

/* The instructions that the host writes by itself, and their operands. */
typedef enum CgenControl {
    CGEN_CONTROL_JUMP = 0, /* target, as for all the branches */
    CGEN_CONTROL_BRANCH_IF_FLAG = 1,
    CGEN_CONTROL_BRANCH_UNLESS_FLAG = 2,
    CGEN_CONTROL_BRANCH_IF_NO_LANE = 3,
    CGEN_CONTROL_BRANCH_IF_ANY_LANE = 4,
    CGEN_CONTROL_MASK_MOVE = 5, /* result, source */
    /* Result, two sources. These three set the flag if the result is not 0. */
    CGEN_CONTROL_MASK_AND = 6,
    CGEN_CONTROL_MASK_AND_NOT = 7,
    CGEN_CONTROL_MASK_OR = 8,
    CGEN_CONTROL_MASK_SELECT = 9, /* result, the source if the flag is set, the source if not */
    /* Result, mask. Saves the active lanes, and narrows them to those in the mask, or to those
     * outside it. Either may be missing. */
    CGEN_CONTROL_SAVE_AND_NARROW = 10,
    CGEN_CONTROL_SAVE_AND_EXCLUDE = 11,
    /* Target, and an implicit mask in the `tested_mask` register, whose inactive lanes are 0. */
    CGEN_CONTROL_BRANCH_IF_MASK = 12,
    CGEN_CONTROL_BRANCH_UNLESS_MASK = 13,
    CGEN_CONTROL_COUNT = 14,
} CgenControl;

/* A way for an instruction to compute one of its sources as it reads `input`. */
typedef struct CgenSourceStep {
    CgenValue input;
    uint8_t modifiers; /* CgenModifier */
    bool needs_first_source;
    uint8_t attribute_count;
    CgenOperand attributes[4];
} CgenSourceStep;

/* The room that `steps` has. */
enum { CGEN_MAX_SOURCE_STEPS = 4 };

/* `control`, `select` and `enter` are required. A target with lanes needs `uniformity` too. */
typedef struct CgenSelectionHooks {
    uint32_t size;
    uint32_t active_lanes; /* the number of the register that holds their mask */
    uint32_t flag;         /* the number of the wave's condition flag */
    uint32_t tested_mask;  /* the number of the register whose mask a branch can test */
    /* The operation that plays this part, or CGEN_NOT_FOUND; as for a part that is newer than the
     * plugin. */
    int32_t (*control)(CgenContext *, CgenControl);
    /* Asked of parameters, calls, named registers, loads and atomics. */
    CgenUniformity (*uniformity)(CgenContext *, CgenValue);
    /* Whether a load whose address is in a scalar bank may go to one. */
    bool (*is_scalar_load)(CgenContext *, CgenValue);
    /* Emits `operation` for a pattern that names a hook. `matched` has the value of each node of
     * the pattern, in the order of its text. Returns false to pass to the next pattern, before it
     * has asked for an operand or emitted anything. */
    bool (*complete)(CgenContext *, uint32_t hook, uint32_t operation, const CgenValue *matched);
    /* Lists the ways, best first, in which a per-lane value might be absorbed by the source of
     * this number of its user in the same block. The host takes one that the user has a form for.
     */
    uint32_t (*steps)(CgenContext *, CgenValue, uint32_t source, CgenSourceStep *);
    /* Selects a value that no pattern takes, or returns false if it cannot. */
    bool (*select)(CgenContext *, CgenValue);
    /* Called last in each function, for the code that opens it. */
    void (*enter)(CgenContext *);
    /* For a target without a flag, else NULL: the operation that branches when this one does not.
     * A BRANCH then goes to `select`, whose last instruction is taken if the condition holds. The
     * host fills in its block operand, and of the controls needs only the jump. */
    uint32_t (*opposite_branch)(CgenContext *, uint32_t operation);
    /* Builds, in legal IR, an i32 that counts the active lanes, or only those below each lane. It
     * lets one lane do an atomic operation for all. May be NULL. */
    CgenValue (*count_lanes)(CgenContext *, bool only_lower);
    /* The only operators that `steps` need be asked about, ended by 0, where CGEN_OP_INTRINSIC
     * stands for every intrinsic. May be NULL. */
    const uint16_t *step_operators;
} CgenSelectionHooks;

#endif
