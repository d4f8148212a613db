/* The hooks that patterns name with `via`. Each is as `complete` in abi/cgen/selection.h. */
#ifndef AMDGPU_SELECTION_HOOKS_H
#define AMDGPU_SELECTION_HOOKS_H

#include "../emit.h"

#include <cgen/selection.h>

typedef bool PatternHook(CgenContext *context, uint32_t operation, const CgenValue *matched);

/* arithmetic.c */
PatternHook select_bit_field, select_float_class, select_median;
/* bytes.c */
PatternHook select_permute;
/* floats.c and float_pairs.c */
PatternHook select_with_literal, select_mixed, select_clamped, select_float_pair;
/* halves.c */
PatternHook select_packed, select_packed_fused, select_compose_halves;
/* memory.c */
PatternHook select_flat_access, select_global_access, select_addr64_access, select_scratch_access,
    select_scratch_buffer_access, select_local_access, select_scalar_access,
    select_scalar_buffer_access;

/* What each half of a packed operation picks and negates: a bit for each source. */
typedef struct Swizzle {
    uint32_t high[2], negated[2];
} Swizzle;

/* `operands` holds the result and `count` sources, and has room for four more. */
void emit_swizzled(CgenContext *context, uint32_t operation, CgenOperand *operands, uint32_t count,
                   const Swizzle *swizzle);
/* Moves a 16-bit value to the word that it comes from, and returns whether it is the high half. */
bool trace_to_word(CgenContext *context, CgenValue *half);

/* The `steps` hook. */
extern const uint16_t step_operators[];
uint32_t find_steps(CgenContext *context, CgenValue value, uint32_t source, CgenSourceStep *steps);

static inline CgenOperand result_of(CgenContext *context, CgenValue value) {
    return context->selection->result(context, value);
}

static inline CgenOperand source_of(CgenContext *context, CgenValue value) {
    return context->selection->source(context, value, 0, 0);
}

#endif
