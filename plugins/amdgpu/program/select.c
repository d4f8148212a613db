/* Selection of what the ABI defines, calls apart. */
#include "state.h"

enum { TRAP_ABORT = 2, TRAP_DEBUG = 3 };

void emit_copy(CgenContext *context, CgenOperand result, CgenOperand *sources, size_t count) {
    CgenOperand *operands = allocate_in_function(context, (count + 1) * sizeof *operands);
    operands[0] = with_flags(result, CGEN_OPERAND_DEFINE);
    memcpy(operands + 1, sources, count * sizeof *operands);
    emit_operands(context, CGEN_PSEUDO_COPY, 0, operands, count + 1);
}

CgenOperand first_lane(CgenContext *context, CgenOperand operand) {
    return context->selection->move_to_bank(context, operand, BANK_SGPR);
}

static CgenOperand symbol_operand(CgenSymbol symbol, RelocationType relocation) {
    return (CgenOperand){
        .kind = CGEN_OPERAND_SYMBOL, .size = 1, .modifiers = relocation, .id = symbol};
}

/* The host counts the operands from the s_getpc, so waits may come between these. They are glued
 * so that no other s_getpc does. */
void emit_symbol_address(CgenContext *context, CgenOperand result, CgenSymbol symbol,
                         bool of_slot) {
    CgenOperand counter = new_virtual(context, BANK_SGPR, 2);
    CgenOperand upper = part_of(counter, 1, 1);
    CgenOperand low = new_virtual(context, BANK_SGPR, 1);
    CgenOperand high = new_virtual(context, BANK_SGPR, 1);
    EMIT(context, "s_getpc_b64", counter);
    if (has_feature(context, "getpc-zero-extends")) {
        upper = new_virtual(context, BANK_SGPR, 1);
        EMIT_FLAGGED(context, CGEN_INSTRUCTION_GLUED, "s_sext_i32_i16", upper,
                     part_of(counter, 1, 1));
    }
    EMIT_FLAGGED(context, CGEN_INSTRUCTION_GLUED, "s_add_co_u32", low, part_of(counter, 0, 1),
                 symbol_operand(symbol, of_slot ? RELOCATION_GOTPCREL32_LO : RELOCATION_REL32_LO));
    EMIT_FLAGGED(context, CGEN_INSTRUCTION_GLUED, "s_add_co_ci_u32", high, upper,
                 symbol_operand(symbol, of_slot ? RELOCATION_GOTPCREL32_HI : RELOCATION_REL32_HI));
    emit_copy(context, result, OPERANDS(low, high));
}

CgenOperand load_scalar_pair(CgenContext *context, CgenOperand address, uint32_t offset) {
    CgenOperand pair = new_virtual(context, BANK_SGPR, 2);
    uint32_t unit = has_feature(context, "scalar-offsets-in-bytes") ? 1 : WORD_BYTES;
    EMIT_FLAGGED(context, CGEN_INSTRUCTION_INVARIANT, "s_load_b64", pair, address, no_operand(),
                 attribute(context, "offset", offset / unit));
    return pair;
}

/* Where the trap handler cannot ask the hardware for the queue, it expects that in s[0:1]. */
static void pass_queue_to_handler(CgenContext *context) {
    Input input = program_state(context)->version >= 5 ? INPUT_HIDDEN_POINTER : INPUT_QUEUE_POINTER;
    CgenOperand queue = new_virtual(context, BANK_SGPR, 2);
    select_input(context, queue, input);
    if (input == INPUT_HIDDEN_POINTER)
        queue = load_scalar_pair(context, queue, HIDDEN_QUEUE_POINTER);
    EMIT_FLAGGED(context, CGEN_INSTRUCTION_BARRIER, "s_mov_b64", physical(REGISTER_S0, 2), queue);
}

/* Where s_trap may do nothing, the wave reports to its queue's doorbell and halts. */
static void abort_by_message(CgenContext *context) {
    enum { GET_DOORBELL = 128, INTERRUPT = 1, DOORBELL_MASK = 0x3ff, ABORT = 0x400, HALT = 5 };
    CgenOperand reply = new_virtual(context, BANK_SGPR, 1);
    CgenOperand doorbell = new_virtual(context, BANK_SGPR, 1);
    EMIT_FLAGGED(context, CGEN_INSTRUCTION_BARRIER, "s_sendmsg_rtn_b32", reply,
                 immediate(GET_DOORBELL));
    EMIT(context, "s_and_b32", doorbell, reply, immediate(DOORBELL_MASK));
    EMIT(context, "s_or_b32", physical(REGISTER_M0, 1), doorbell, immediate(ABORT));
    EMIT_FLAGGED(context, CGEN_INSTRUCTION_GLUED, "s_sendmsg", immediate(INTERRUPT));
    EMIT_FLAGGED(context, CGEN_INSTRUCTION_BARRIER, "s_sethalt", immediate(HALT));
}

static void select_trap(CgenContext *context) {
    if (!has_feature(context, "trap-finds-queue"))
        pass_queue_to_handler(context);
    EMIT_FLAGGED(context, CGEN_INSTRUCTION_BARRIER, "s_trap", immediate(TRAP_ABORT));
    if (has_feature(context, "priv-enabled-trap2-nop-bug"))
        abort_by_message(context);
}

static void select_private_address(CgenContext *context, CgenValue value, ScratchAddress place) {
    CgenOperand address = new_virtual(context, BANK_SGPR, 1);
    emit_private_address(context, address, place);
    emit_copy(context, context->selection->result(context, value), &address, 1);
}

static void select_stack_save(CgenContext *context, CgenValue value) {
    CgenOperand address = new_virtual(context, BANK_SGPR, 1);
    EMIT_FLAGGED(context, CGEN_INSTRUCTION_BARRIER, "s_lshr_b32", address,
                 physical(REGISTER_STACK, 1), immediate(__builtin_ctz(stack_scale(context))));
    emit_copy(context, context->selection->result(context, value), &address, 1);
}

static void select_stack_restore(CgenContext *context, CgenValue address) {
    CgenOperand source = first_lane(context, context->selection->source(context, address, 0, 1));
    EMIT_FLAGGED(context, CGEN_INSTRUCTION_BARRIER, "s_lshl_b32", physical(REGISTER_STACK, 1),
                 source, immediate(__builtin_ctz(stack_scale(context))));
}

/* Only a read of all 64 bits gives the base. */
static void select_aperture(CgenContext *context, CgenOperand result, AddressSpace space) {
    CgenOperand base = new_virtual(context, BANK_SGPR, 2);
    EMIT(context, "s_mov_b64", base,
         physical(space == SPACE_PRIVATE ? REGISTER_PRIVATE_BASE : REGISTER_SHARED_BASE, 2));
    emit_copy(context, result, OPERANDS(part_of(base, 1, 1)));
}

/* The family's own intrinsics take one constant. */
static uint32_t constant_operand(CgenContext *context, const CgenNode *node) {
    return ir_node(context, node->operands[0])->detail.index;
}

static bool select_intrinsic(CgenContext *context, CgenValue value, const CgenNode *node) {
    const CgenSelectionServices *selection = context->selection;
    Input input = input_of_operator(context, node->operation);
    bool of_slot = is_intrinsic(context, node, "amdgpu.symbol.slot");
    if (input != INPUT_COUNT) {
        select_input(context, selection->result(context, value), input);
    } else if (of_slot || is_intrinsic(context, node, "amdgpu.symbol")) {
        emit_symbol_address(context, selection->result(context, value),
                            constant_operand(context, node), of_slot);
    } else if (is_intrinsic(context, node, "amdgpu.locals")) {
        place_parameters(context);
        select_private_address(context, value, locals_start(context));
    } else if (is_intrinsic(context, node, "amdgpu.aperture")) {
        select_aperture(context, selection->result(context, value),
                        constant_operand(context, node));
    } else if (is_intrinsic(context, node, "returnaddress")) {
        emit_copy(context, selection->result(context, value), OPERANDS(return_address_of(context)));
    } else if (is_intrinsic(context, node, "amdgpu.preloaded")) {
        emit_copy(context, selection->result(context, value),
                  OPERANDS(preloaded_word(context, constant_operand(context, node))));
    } else {
        return false;
    }
    return true;
}

bool select_program(CgenContext *context, CgenValue value) {
    const CgenNode node = *ir_node(context, value);
    switch (node.operation) {
    case CGEN_OP_PARAMETER:
        select_parameter(context, value);
        return true;
    case CGEN_OP_CALL:
        select_call(context, value);
        return true;
    case CGEN_OP_RETURN:
        select_return(context, value);
        return true;
    case CGEN_OP_UNREACHABLE:
        emit_end(context);
        return true;
    case CGEN_OP_TRAP:
        select_trap(context);
        return true;
    case CGEN_OP_DEBUG_TRAP:
        EMIT_FLAGGED(context, CGEN_INSTRUCTION_BARRIER, "s_trap", immediate(TRAP_DEBUG));
        return true;
    case CGEN_OP_STACK_SAVE:
        select_stack_save(context, value);
        return true;
    case CGEN_OP_STACK_RESTORE:
        select_stack_restore(context, node.operands[0]);
        return true;
    default:
        return node.operation >= CGEN_OP_INTRINSIC && select_intrinsic(context, value, &node);
    }
}
