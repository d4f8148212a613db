/* What no pattern can say: branches, addresses and stack objects. */
#include "riscv.h"

enum { BRANCH_REACH = 4096 };

/* Each beside its opposite. */
static const char *const branches[] = {"beq", "bne", "blt", "bge", "bltu", "bgeu"};

static CgenOperand label(uint32_t block) {
    return (CgenOperand){.kind = CGEN_OPERAND_BLOCK, .id = block};
}

static uint32_t opposite_branch(CgenContext *context, uint32_t operation) {
    size_t index = 0;
    while (operation_named(context, branches[index]) != operation)
        index++;
    return operation_named(context, branches[index ^ 1]);
}

static CgenOperand compared(CgenContext *context, CgenValue value) {
    CgenOperand source = source_of(context, value);
    return source.kind == CGEN_OPERAND_IMMEDIATE && !source.value ? x(ZERO) : source;
}

/* A branch makes its own comparison. The machine has < and >=, so > and <= swap their operands. */
static void select_branch(CgenContext *context, CgenValue condition) {
    const CgenNode *test = context->ir->node(context, condition);
    if (test->operation != CGEN_OP_ICMP) {
        EMIT(context, "bne", source_of(context, condition), x(ZERO), label(0));
        return;
    }
    uint32_t outcomes = test->detail.predicate & ~(uint32_t)CGEN_SIGNED;
    bool swaps = outcomes == CGEN_GREATER || outcomes == (CGEN_LESS | CGEN_EQUAL);
    size_t index = outcomes == CGEN_EQUAL ? 0
                   : outcomes == (CGEN_LESS | CGEN_GREATER)
                       ? 1
                       : (test->detail.predicate & CGEN_SIGNED ? 2 : 4) + (outcomes & CGEN_EQUAL);
    CgenOperand left = compared(context, test->operands[swaps]);
    CgenOperand right = compared(context, test->operands[!swaps]);
    EMIT(context, branches[index], left, right, label(0));
}

bool relax_branch(CgenContext *context, const CgenInstruction *branch, int64_t distance,
                  uint32_t after) {
    if (branch->operation == operation_named(context, "j") ||
        (distance >= -BRANCH_REACH && distance < BRANCH_REACH))
        return false;
    const CgenOperand *operands = branch->operands;
    emit(context, (uint16_t)opposite_branch(context, branch->operation),
         OPERANDS(operands[0], operands[1], label(after)));
    EMIT(context, "j", operands[2]);
    return true;
}

static void select_address(CgenContext *context, CgenValue value, const CgenNode *named) {
    CgenOperand high = new_unit(context);
    EMIT(context, "lui", high, symbol(named, RELOCATE_HIGH));
    EMIT(context, "addi", context->selection->result(context, value), high,
         symbol(named, RELOCATE_LOW));
}

static void select_stack_object(CgenContext *context, CgenValue value, const CgenNode *node) {
    const CgenNode *size = context->ir->node(context, node->operands[0]);
    int64_t alignment = INT64_C(1) << node->detail.access.alignment_log2;
    if (!(node->flags & CGEN_FLAG_INVARIANT) || size->operation != CGEN_OP_CONSTANT ||
        size->detail.bits > INT32_MAX || alignment > STACK_ALIGNMENT)
        REFUSE(context, value,
               "a stack object must be in the entry block, have a constant size below 2 GB, and "
               "be aligned to at most %d bytes",
               STACK_ALIGNMENT);
    Frame *frame = frame_of(context);
    frame->local_bytes = round_up(frame->local_bytes + (int64_t)size->detail.bits, alignment);
    add_constant(context, context->selection->result(context, value), FP, -frame->local_bytes);
}

static bool select_value(CgenContext *context, CgenValue value) {
    const CgenNode *node = context->ir->node(context, value);
    switch (node->operation) {
    case CGEN_OP_CONSTANT:
        set_constant(context, context->selection->result(context, value),
                     (int64_t)node->detail.bits);
        return true;
    case CGEN_OP_INTRINSIC: /* the first, which is riscv.address */
        select_address(context, value, context->ir->node(context, node->operands[0]));
        return true;
    case CGEN_OP_ALLOCA:
        select_stack_object(context, value, node);
        return true;
    case CGEN_OP_BRANCH:
        select_branch(context, node->operands[0]);
        return true;
    case CGEN_OP_PARAMETER:
        select_parameter(context, value);
        return true;
    case CGEN_OP_CALL:
        select_call(context, value);
        return true;
    case CGEN_OP_RETURN:
        select_return(context, value);
        return true;
    default:
        return false;
    }
}

static int32_t control(CgenContext *context, CgenControl part) {
    return part == CGEN_CONTROL_JUMP ? operation_named(context, "j") : CGEN_NOT_FOUND;
}

const CgenSelectionHooks selection_hooks = {
    .size = sizeof selection_hooks,
    .control = control,
    .select = select_value,
    .enter = enter_function,
    .opposite_branch = opposite_branch,
};
