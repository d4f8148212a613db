/* Which units should share registers, or lie side by side.
 *
 * Time counts through the blocks in order: one step for the start of each block, which is when its
 * phis are defined, and one for each other instruction. A unit occupies its register from the time
 * of its definition up to, but not at, the time of its last use. */
#ifndef CGEN_ALLOCATE_WEBS_H
#define CGEN_ALLOCATE_WEBS_H

#include "09-machine/rewrite.h"

/* A stretch of time in which a unit is alive. Lists of spans run backward in time. */
typedef struct Span {
    uint32_t start, end;
    uint32_t earlier;     /* of the same slot of a web; 0 ends the list */
    bool follows_clobber; /* starts as a fixed result among the registers that are destroyed */
} Span;

/* Units that cost no moves if slot N is given the register `base + N`. The units of one slot are
 * never alive at once. */
typedef struct Web {
    uint32_t *slots; /* the latest span of each */
    Unit first_member;
    uint32_t member_count; /* 0 once it has been merged into another */
    uint32_t start, end;
    uint16_t base;  /* NO_REGISTER until it is placed */
    uint16_t fixed; /* the base that a fixed operand asks for, or NO_REGISTER */
    uint8_t width, bank;
    uint8_t alignment, phase; /* of the base */
    bool is_mask;             /* a lane mask that an instruction computes */
    bool crosses_clobber;
} Web;

typedef struct Member {
    uint32_t
        web; /* 0 for a unit that may lie anywhere, as a single one that stays in its block may */
    uint32_t latest_span;
    Unit next;
    uint8_t slot;
    bool follows_previous; /* some operand names it together with the unit before it */
    bool needs_web, crosses_clobber;
} Member;

/* Registers that an operand or a clobber names at one time. */
typedef struct FixedUse {
    uint32_t time;
    uint16_t first, count;
} FixedUse;

typedef ARRAY(FixedUse) FixedUses;

typedef struct Webs {
    ARRAY(Web) webs;   /* number 0 is unused */
    ARRAY(Span) spans; /* likewise */
    Member *members;   /* by unit */
    FixedUses clobbers, fixed_operands;
    uint32_t duration;
} Webs;

/* The result lies in the scratch arena. */
Webs find_webs(MachineFunction *machine);
/* Likewise, but puts no unit in a web, and knows no spans. */
Webs no_webs(const MachineFunction *machine);

static inline uint32_t operand_alignment(const MachineFunction *machine, const Operand *operand) {
    return bank_alignment(machine->compilation->target, bank_of(machine, operand->id),
                          operand->size);
}

/* Whether the description says that an operand is a lane mask. */
static inline bool is_mask_operand(const MachineFunction *machine,
                                   const MachineInstruction *instruction, const Operand *operand) {
    const Target *target = machine->compilation->target;
    ptrdiff_t position = operand - instruction->operands;
    return !is_pseudo(instruction) &&
           position < target_operation(target, instruction->operation)->operand_count &&
           operation_operands(target, instruction->operation)[position].size == CGEN_SIZE_MASK;
}

#endif
