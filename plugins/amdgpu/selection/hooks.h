/* The hooks that patterns name with `via`. Each is as `complete` in abi/cgen/selection.h. */
#ifndef AMDGPU_SELECTION_HOOKS_H
#define AMDGPU_SELECTION_HOOKS_H

#include "../emit.h"

#include <cgen/selection.h>

typedef bool PatternHook(CgenContext *context, uint32_t operation, const CgenValue *matched);

/* arithmetic.c */
PatternHook select_bit_field, select_float_class;
/* halves.c */
PatternHook select_packed, select_packed_fused, select_compose_halves;
/* memory.c */
PatternHook select_flat_access, select_global_access, select_addr64_access, select_scratch_access,
    select_scratch_buffer_access, select_local_access, select_scalar_access,
    select_scalar_buffer_access;

/* The `steps` hook. */
uint32_t find_steps(CgenContext *context, CgenValue value, uint32_t source, CgenSourceStep *steps);

static inline CgenOperand result_of(CgenContext *context, CgenValue value) {
    return context->selection->result(context, value);
}

static inline CgenOperand source_of(CgenContext *context, CgenValue value) {
    return context->selection->source(context, value, 0, 0);
}

#endif
