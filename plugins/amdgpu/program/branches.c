/* Branches beyond 128 KB become jumps through the spare register pair. This runs after waits and
 * hazards have been dealt with, so the sequence brings its own waits. SCC is dead at a branch. */
#include "state.h"

static const char *const opposites[][2] = {
    {"s_cbranch_scc0", "s_cbranch_scc1"},
    {"s_cbranch_vccz", "s_cbranch_vccnz"},
    {"s_cbranch_execz", "s_cbranch_execnz"},
};

static const char *opposite_of(CgenContext *context, const CgenInstruction *branch) {
    for (size_t pair = 0; pair < COUNT_OF(opposites); pair++)
        for (size_t side = 0; side < 2; side++)
            if (branch->operation == find_name(context, CGEN_NAME_OPERATION, opposites[pair][side]))
                return opposites[pair][!side];
    return NULL;
}

/* For all earlier uses of scalar registers, where the hardware does not always see to that. */
static void wait_for_registers(CgenContext *context) {
    if (has_operation(context, "s_wait_alu"))
        EMIT(context, "s_wait_alu", immediate(0));
}

static void emit_far_jump(CgenContext *context, CgenOperand target, bool is_backward) {
    CgenOperand address = physical(REGISTER_SPARE, 2);
    CgenOperand low = part_of(address, 0, 1);
    CgenOperand high = part_of(address, 1, 1);
    wait_for_registers(context);
    EMIT(context, "s_getpc_b64", address);
    wait_for_registers(context);
    if (has_feature(context, "getpc-zero-extends"))
        EMIT(context, "s_sext_i32_i16", high, high);
    EMIT(context, "s_add_co_u32", low, low, target);
    wait_for_registers(context);
    EMIT(context, "s_add_co_ci_u32", high, high, immediate(is_backward ? -1 : 0));
    wait_for_registers(context);
    EMIT(context, "s_setpc_b64", address);
}

bool pads_branch(CgenContext *context, int64_t words) {
    enum { FAULTY_OFFSET = 0x3f };
    return words == FAULTY_OFFSET && has_feature(context, "offset-3f-bug");
}

bool relax_branch(CgenContext *context, const CgenInstruction *branch, int64_t distance,
                  uint32_t after) {
    int64_t offset = distance / WORD_BYTES - 1;
    if (pads_branch(context, offset)) {
        context->machine->emit(context, branch);
        EMIT(context, "s_nop", immediate(0));
        return true;
    }
    if (offset >= INT16_MIN && offset <= INT16_MAX)
        return false;
    const char *opposite = opposite_of(context, branch);
    if (opposite)
        EMIT(context, opposite, (CgenOperand){.kind = CGEN_OPERAND_BLOCK, .size = 1, .id = after});
    else if (branch->operation != find_name(context, CGEN_NAME_OPERATION, "s_branch"))
        return false;
    CgenOperand target = {.kind = CGEN_OPERAND_BLOCK, .size = 1, .id = branch->operands[0].id};
    emit_far_jump(context, target, distance < 0);
    return true;
}
