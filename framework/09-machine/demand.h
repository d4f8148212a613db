/* How many registers a function needs, and how many it may have.
 *
 * From coalescing on, every phi and copy moves a single unit, a phi stays within its bank, and a
 * virtual operand's `value` has two halves: the lower fixes its registers, and the upper says which
 * of its units die there. */
#ifndef CGEN_MACHINE_DEMAND_H
#define CGEN_MACHINE_DEMAND_H

#include "09-machine/liveness.h"
#include "09-machine/register_set.h"

enum { TUPLE_LIMIT = 32 };

/* The pseudo-operations that spilling and assignment add, and expansion removes. */
enum {
    /* A unit, or NONE for any value; then, as an immediate, the unit in whose slot it is kept. */
    PSEUDO_SPILL = 0xff80,
    PSEUDO_RELOAD, /* likewise, and may define its unit anew */
    PSEUDO_SWAP,   /* two registers */
};

typedef struct BlockDemand {
    CgenDemand peak;
    CgenDemand excess; /* by how many units it may not fit the registers */
    uint32_t widest;   /* no instruction's footprint is larger */
    bool has_call;
} BlockDemand;

typedef struct Allocation {
    CgenRegisterRules rules;
    CgenDemand capacity; /* the most units that may be alive at once */
    BlockDemand *blocks;
    CgenSpillArea spills;
    Ids slots; /* by spilled unit */

    /* For measuring. */
    Ids live_since; /* by unit: when it was found to be alive */
    uint32_t clock;
    BlockDemand total;
    bool knows_total;
    bool mixes_banks[EDGE_SET_COUNT]; /* whether units of several banks follow these edges */
} Allocation;

/* Asks the family for its rules. */
void begin_allocation(MachineFunction *machine);
/* Measures the function, and lets the family divide its registers by the demand. */
void settle_rules(MachineFunction *machine);
/* Computes liveness and measures again, under the rules as they now stand. */
void measure_function(MachineFunction *machine);
/* Notes the block's demand, and which units die where. */
void measure_block(MachineFunction *machine, uint32_t number);
/* Notes that up to so many more units are alive throughout a block, which does not name them. */
void add_passing_units(MachineFunction *machine, uint32_t block, const CgenDemand *units);
BlockDemand demand_of_blocks(const MachineFunction *machine, uint32_t first, uint32_t end);
BlockDemand function_demand(const MachineFunction *machine);
/* Adds live units that follow these edges to the counts of their banks. */
void count_units(const MachineFunction *machine, const Ids *units, EdgeSet edges,
                 CgenDemand *counts);
/* Takes a register away from those that are usable. */
void reserve_register(MachineFunction *machine, uint32_t number);
/* The registers that an instruction's operands and clobbers need, if results share none with
 * sources. The assignment is sure to succeed if these and all other live units fit. */
CgenDemand instruction_footprint(const MachineFunction *machine,
                                 const MachineInstruction *instruction);
/* `lacking` is how many more it would take at least. */
_Noreturn void fail_for_lack_of_registers(const MachineFunction *machine, CgenLocation location,
                                          uint32_t bank, uint32_t lacking);
/* The occupancy at a demand. Sets `within` as the family's hook does, but to usable registers. */
uint32_t occupancy_at(const MachineFunction *machine, const CgenDemand *demand,
                      CgenRegisterSet *within);

static inline bool is_fixed(const Operand *operand) {
    return (uint32_t)operand->value != 0;
}

static inline uint32_t fixed_register(const Operand *operand) {
    return (uint32_t)operand->value - 1;
}

/* Bit N: unit N of a source is not read again, or that of a result never. */
static inline uint32_t dying_units(const Operand *operand) {
    return (uint32_t)((uint64_t)operand->value >> 32);
}

/* These two write their half of the value alone. */
static inline void fix_operand(Operand *operand, uint32_t number) {
    memcpy(&operand->value, &(uint32_t){number + 1}, sizeof number);
}

static inline void set_dying(Operand *operand, uint32_t units) {
    memcpy((char *)&operand->value + sizeof units, &units, sizeof units);
}

static inline bool dies_wholly(const Operand *operand) {
    return dying_units(operand) == (uint32_t)((UINT64_C(1) << operand->size) - 1);
}

/* Whether an instruction copies one word to a unit. Copies to and from named registers may be
 * wider, and are like any other instruction. */
static inline bool is_unit_copy(const MachineInstruction *instruction) {
    return instruction->operation == CGEN_PSEUDO_COPY && is_virtual(&instruction->operands[0]) &&
           instruction->operands[1].kind != CGEN_OPERAND_REGISTER;
}

/* Whether an operand names registers that the instruction overwrites. */
static inline bool destroys_registers(const Operand *operand) {
    return operand->kind == CGEN_OPERAND_REGISTER &&
           (operand->flags & (CGEN_OPERAND_DEFINE | CGEN_OPERAND_CLOBBER));
}

static inline bool destroys_usable(const RegisterSet *usable, const Operand *operand) {
    for (uint32_t word = 0; destroys_registers(operand) && word < operand->size; word++)
        if (set_has(usable, operand->id + word))
            return true;
    return false;
}

static inline bool has_any_trait(const MachineFunction *machine,
                                 const MachineInstruction *instruction,
                                 const CgenTraitSet *traits) {
    uint64_t common = 0;
    for (uint32_t word = 0; !is_pseudo(instruction) && word < CGEN_TRAIT_WORDS; word++)
        common |= traits->words[word] &
                  target_operation(machine->compilation->target, instruction->operation)
                      ->traits.words[word];
    return common;
}

/* The source that a tied result overwrites, or the reverse; NULL if there is none. */
Operand *tied_partner(const MachineInstruction *instruction, const Operand *operand);

#endif
