/* What the allocation hooks share. All of it is about the function that is being compiled. */
#ifndef AMDGPU_ALLOCATION_ALLOCATION_H
#define AMDGPU_ALLOCATION_ALLOCATION_H

#include "../constants.h"
#include "../family.h"

#include <cgen/allocation.h>

typedef struct AllocationState {
    CgenRegisterSet usable;
    uint32_t limits[CGEN_BANK_LIMIT]; /* the registers of each bank, counted from its first */
    uint32_t scalar_count, hidden_scalars;
    uint32_t most_waves;   /* whatever the registers */
    uint32_t vector_share; /* of the file, for VGPRs and any accumulators that share it */
    /* A VGPR that is kept for moves that accumulators cannot make themselves, or 0. */
    uint32_t go_between;

    const CgenSpillArea *spills;
    uint32_t first_spill_accumulator, spill_accumulators; /* these hold the first slots */
    uint32_t scalars_in_lanes; /* likewise, in the whole-wave registers */
    uint32_t spill_offset;     /* of the other slots, in the frame */
} AllocationState;

static inline AllocationState *allocation_state(CgenContext *context) {
    return function_state(context)->allocation;
}

static inline bool is_scalar(CgenOperand operand) {
    return operand.kind == CGEN_OPERAND_REGISTER && operand.id < REGISTER_V0;
}

static inline bool is_accumulator(CgenOperand operand) {
    return operand.kind == CGEN_OPERAND_REGISTER && operand.id >= REGISTER_A0;
}

static inline bool is_vector(CgenOperand operand) {
    return operand.kind == CGEN_OPERAND_REGISTER && !is_scalar(operand) && !is_accumulator(operand);
}

/* In budget.c. */
void register_rules(CgenContext *context, const CgenDemand *demand, CgenRegisterRules *rules);
uint32_t occupancy(CgenContext *context, const CgenDemand *demand, CgenRegisterSet *within);
/* The waves on a SIMD for any kernel's final figures, which include hidden registers. */
uint32_t kernel_occupancy(CgenContext *context, uint32_t scalars, uint32_t vectors, uint32_t lds,
                          uint32_t workgroup);
/* How many accumulators the function may have beside so many VGPRs. */
uint32_t accumulators_beside(CgenContext *context, uint32_t vgprs);

/* In moves.c. */
void move(CgenContext *context, CgenOperand to, CgenOperand from);
void swap(CgenContext *context, CgenOperand first, CgenOperand second);

/* In forms.c. */
void shorten(CgenContext *context, CgenInstruction *instruction);
bool pair(CgenContext *context, CgenInstruction *first, CgenInstruction *second);

/* In spills.c. */
void begin_spills(CgenContext *context, const CgenSpillArea *area);
void spill_registers(CgenContext *context, CgenOperand from, uint32_t slot);
void reload_registers(CgenContext *context, CgenOperand to, uint32_t slot);

#endif
