/* The ranges of the intrinsics' results. */
#include "memory/memory.h"

#include "lowering/build.h"
#include "program/program.h"

static uint64_t zeros_above(uint64_t largest) {
    return largest ? ~(UINT64_MAX >> __builtin_clzll(largest)) : UINT64_MAX;
}

static uint64_t largest_operand(CgenContext *context, const CgenNode *node, uint32_t index) {
    uint64_t zeros;
    uint64_t ones;
    context->ir->known_bits(context, node->operands[index], &zeros, &ones);
    return (uint32_t)~zeros;
}

uint64_t known_zeros(CgenContext *context, const CgenNode *node) {
    static const char *const ids[] = {"amdgcn.workitem.id.x", "amdgcn.workitem.id.y",
                                      "amdgcn.workitem.id.z"};
    for (uint32_t dimension = 0; dimension < COUNT_OF(ids); dimension++)
        if (is_intrinsic(context, node, ids[dimension]))
            return zeros_above(largest_workitem_id(context, dimension));
    if (is_intrinsic(context, node, "amdgcn.mbcnt.lo"))
        return zeros_above(largest_operand(context, node, 1) +
                           (family_of(context)->wave_size == 32 ? 31 : 32));
    if (is_intrinsic(context, node, "amdgcn.mbcnt.hi"))
        return zeros_above(largest_operand(context, node, 1) + 31);
    if (node->type == CGEN_I32 && is_intrinsic(context, node, "amdgcn.readfirstlane"))
        return ~largest_operand(context, node, 0);
    return 0;
}
