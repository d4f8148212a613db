/* The family's side of instruction selection. */
#include "../lowering/build.h"
#include "../lowering/select.h"
#include "../program/program.h"
#include "../timing/select.h"
#include "hooks.h"

static int32_t control(CgenContext *context, CgenControl control) {
    /* For waves of 32 lanes, and of 64. */
    static const char *const names[CGEN_CONTROL_COUNT][2] = {
        [CGEN_CONTROL_JUMP] = {"s_branch", "s_branch"},
        [CGEN_CONTROL_BRANCH_IF_FLAG] = {"s_cbranch_scc1", "s_cbranch_scc1"},
        [CGEN_CONTROL_BRANCH_UNLESS_FLAG] = {"s_cbranch_scc0", "s_cbranch_scc0"},
        [CGEN_CONTROL_BRANCH_IF_NO_LANE] = {"s_cbranch_execz", "s_cbranch_execz"},
        [CGEN_CONTROL_BRANCH_IF_ANY_LANE] = {"s_cbranch_execnz", "s_cbranch_execnz"},
        [CGEN_CONTROL_BRANCH_IF_MASK] = {"s_cbranch_vccnz", "s_cbranch_vccnz"},
        [CGEN_CONTROL_BRANCH_UNLESS_MASK] = {"s_cbranch_vccz", "s_cbranch_vccz"},
        [CGEN_CONTROL_MASK_MOVE] = {"s_mov_b32", "s_mov_b64"},
        [CGEN_CONTROL_MASK_AND] = {"s_and_b32", "s_and_b64"},
        [CGEN_CONTROL_MASK_AND_NOT] = {"s_and_not1_b32", "s_and_not1_b64"},
        [CGEN_CONTROL_MASK_OR] = {"s_or_b32", "s_or_b64"},
        [CGEN_CONTROL_MASK_SELECT] = {"s_cselect_b32", "s_cselect_b64"},
        [CGEN_CONTROL_SAVE_AND_NARROW] = {"s_and_saveexec_b32", "s_and_saveexec_b64"},
        [CGEN_CONTROL_SAVE_AND_EXCLUDE] = {"s_and_not0_saveexec_b32", "s_and_not0_saveexec_b64"},
    };
    return control < CGEN_CONTROL_COUNT
               ? find_name(context, CGEN_NAME_OPERATION, names[control][mask_size(context) - 1])
               : CGEN_NOT_FOUND;
}

static CgenUniformity uniformity(CgenContext *context, CgenValue value) {
    const CgenNode *node = ir_node(context, value);
    switch (node->operation) {
    case CGEN_OP_PARAMETER: {
        const CgenSignature *signature = context->selection->signature(context);
        return signature->parameters[node->detail.index].passing & CGEN_PASS_IN_REGISTER
                   ? CGEN_ALWAYS_UNIFORM
                   : CGEN_ALWAYS_DIVERGENT;
    }
    case CGEN_OP_LOAD: {
        /* Each lane has its own private memory, which a flat address may lead to. */
        uint32_t space = node->detail.access.space;
        return space == SPACE_PRIVATE || space == SPACE_FLAT ? CGEN_ALWAYS_DIVERGENT
                                                             : CGEN_AS_OPERANDS;
    }
    case CGEN_OP_READ_REGISTER:
        return CGEN_ALWAYS_UNIFORM;
    default:
        return CGEN_ALWAYS_DIVERGENT;
    }
}

static CgenValue count_lanes(CgenContext *context, bool only_lower) {
    uint32_t words = mask_size(context);
    CgenValue active = INTRINSIC(context, CGEN_INTEGER(32 * words), "amdgpu.ballot",
                                 ir_constant(context, CGEN_I1, 1));
    CgenValue count = ir_word(context, 0);
    for (uint32_t word = 0; word < words; word++) {
        CgenValue lanes = words == 1 ? active : ir_part(context, CGEN_I32, active, word);
        count = only_lower ? INTRINSIC(context, CGEN_I32,
                                       word ? "amdgcn.mbcnt.hi" : "amdgcn.mbcnt.lo", lanes, count)
                           : ir_binary(context, CGEN_OP_ADD, count,
                                       ir_unary(context, CGEN_OP_CTPOP, lanes));
    }
    return count;
}

static const char *scalar_load_of(uint32_t bytes) {
    switch (bytes) {
    case 1:
    case 2:
        return "s_load_u8";
    case 12:
        return "s_load_b96";
    default:
        return "s_load_b32";
    }
}

/* The scalar cache does not see what vector stores write. */
static bool is_scalar_load(CgenContext *context, CgenValue value) {
    const CgenNode *node = ir_node(context, value);
    CgenAccess access = node->detail.access;
    bool is_unchanged = access.space == SPACE_CONSTANT ||
                        (access.space == SPACE_GLOBAL && !(node->flags & CGEN_FLAG_VOLATILE) &&
                         node->flags & (CGEN_FLAG_INVARIANT | CGEN_FLAG_UNCLOBBERED));
    return is_unchanged && access.ordering <= CGEN_ORDER_UNORDERED &&
           (access.alignment_log2 >= 2 || 1U << access.alignment_log2 >= access.bytes) &&
           has_operation(context, scalar_load_of(access.bytes));
}

static bool complete(CgenContext *context, uint32_t hook, uint32_t operation,
                     const CgenValue *matched) {
    /* Images hold these numbers, so they never change. */
    static PatternHook *const hooks[] = {
        [1] = select_bit_field,
        [2] = select_float_class,
        [3] = select_packed,
        [4] = select_packed_fused,
        [5] = select_compose_halves,
        [6] = select_flat_access,
        [7] = select_global_access,
        [8] = select_addr64_access,
        [9] = select_scratch_access,
        [10] = select_scratch_buffer_access,
        [11] = select_local_access,
        [12] = select_scalar_access,
        [13] = select_scalar_buffer_access,
        [14] = select_median,
        [15] = select_with_literal,
        [16] = select_mixed,
        [17] = select_clamped,
        [18] = select_float_pair,
        [19] = select_permute,
    };
    if (hook >= COUNT_OF(hooks))
        FAIL(context, 0, "a pattern names hook %u, which the amdgpu plugin lacks", hook);
    return hooks[hook](context, operation, matched);
}

static bool select_value(CgenContext *context, CgenValue value) {
    return select_program(context, value) || select_fence(context, value) ||
           select_wave_control(context, value) || select_intrinsic(context, value);
}

const CgenSelectionHooks selection_hooks = {
    .size = sizeof selection_hooks,
    .active_lanes = REGISTER_EXEC,
    .flag = REGISTER_SCC,
    .tested_mask = REGISTER_VCC,
    .control = control,
    .uniformity = uniformity,
    .is_scalar_load = is_scalar_load,
    .complete = complete,
    .steps = find_steps,
    .step_operators = step_operators,
    .select = select_value,
    .enter = select_entry,
    .count_lanes = count_lanes,
};
