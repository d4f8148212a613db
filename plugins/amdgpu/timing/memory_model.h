/* The memory model: what an access's ordering, scope and volatility ask of the caches and of the
 * accesses around it. Selection brackets each vector-memory or LDS access with these calls:
 *
 *     CachePolicy policy = begin_access(context, value);
 *     ... emit the access, with the policy's attributes and flags ...
 *     end_access(context, value, returns);
 *
 * `value` is a LOAD, STORE, ATOMIC or COMPARE_SWAP. A plain access costs one test in each. */
#ifndef AMDGPU_TIMING_MEMORY_MODEL_H
#define AMDGPU_TIMING_MEMORY_MODEL_H

#include "../family.h"

enum { CACHE_POLICY_MAX = 4 };

/* An LDS access gets no attributes. The bit that makes an atomic return a value is not among them,
 * since that is part of the operation. */
typedef struct CachePolicy {
    CgenOperand attributes[CACHE_POLICY_MAX];
    uint32_t attribute_count;
    uint32_t flags; /* CgenInstructionFlag */
} CachePolicy;

CachePolicy begin_access(CgenContext *context, CgenValue value);
/* `returns` says whether the instruction that was emitted writes a register. */
void end_access(CgenContext *context, CgenValue value, bool returns);

#endif
