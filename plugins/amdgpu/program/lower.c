/* What the ABI decides while a function is legalised: the addresses of symbols and of stack
 * objects, and the pointers into the argument segment. */
#include "state.h"

enum { QUEUE_SHARED_BASE = 0x40, QUEUE_PRIVATE_BASE = 0x44 };

static CgenLocation function_location(CgenContext *context) {
    return summary_of(context, context->ir->function(context))->location;
}

static CgenValue lower_lds_address(CgenContext *context, CgenSymbol symbol) {
    const CgenSymbolSummary *summary = summary_of(context, symbol);
    if (summary->aliasee)
        FAIL(context, summary->location, "aliases of LDS variables are not supported");
    if (summary->flags & CGEN_SYMBOL_INITIALISED)
        FAIL(context, summary->location,
             "LDS variable '%s' has an initialiser, but nothing can load one; use poison",
             summary->name);
    return ir_word(context, lds_address(context, symbol));
}

static CgenValue lower_symbol(CgenContext *context, CgenSymbol symbol) {
    const CgenSymbolSummary *summary = summary_of(context, symbol);
    if (is_lds_space(summary->space))
        return lower_lds_address(context, symbol);
    if (summary->space == SPACE_PRIVATE ||
        (summary->space >= SPACE_BUFFER_POINTER &&
         context->ir->size_of(context, CGEN_POINTER(summary->space)) != 8))
        FAIL(context, summary->location, "a global variable cannot lie in address space %u",
             summary->space);
    CgenValue number = ir_word(context, symbol);
    CgenValue address =
        summary->flags & CGEN_SYMBOL_BOUND
            ? INTRINSIC(context, CGEN_I64, "amdgpu.symbol", number)
            : ir_load(context, CGEN_I64, INTRINSIC(context, CGEN_I64, "amdgpu.symbol.slot", number),
                      SPACE_CONSTANT, sizeof(uint64_t), CGEN_FLAG_INVARIANT);
    return summary->space == SPACE_CONSTANT_32
               ? ir_convert(context, CGEN_OP_TRUNC, CGEN_I32, address)
               : address;
}

static CgenValue round_up(CgenContext *context, CgenValue number, uint32_t step) {
    return ir_with(context, CGEN_OP_AND, ir_with(context, CGEN_OP_ADD, number, step - 1), -step);
}

/* The stack has 16-byte alignment. An object that wants more is given room to move up. */
static uint32_t slack_for(uint32_t alignment) {
    return alignment > STACK_ALIGNMENT ? alignment - STACK_ALIGNMENT : 0;
}

static CgenValue lower_static_alloca(CgenContext *context, uint64_t bytes, uint32_t alignment) {
    uint32_t size = bytes > INT32_MAX ? INT32_MAX : (uint32_t)bytes;
    if (current_function(context)->kernel)
        return ir_word(context, frame_allocate(context, size, alignment));
    uint32_t slack = slack_for(alignment);
    uint32_t offset = frame_allocate(context, size + slack, slack ? STACK_ALIGNMENT : alignment);
    CgenValue address = IR_BUILD(
        context, CGEN_OP_POINTER_ADD, CGEN_I32,
        IR_OPERANDS(ir_query(context, CGEN_I32, "amdgpu.locals"), ir_word(context, offset)),
        .flags = CGEN_FLAG_NO_UNSIGNED_WRAP | CGEN_FLAG_NO_SIGNED_WRAP);
    return slack ? round_up(context, address, alignment) : address;
}

/* A wave has one stack pointer, which moves by the most that any lane asks for. */
static CgenValue lower_dynamic_alloca(CgenContext *context, CgenValue size, uint32_t alignment) {
    uint64_t bytes;
    current_function(context)->allocates_dynamically = true;
    if (ir_type(context, size) != CGEN_I32)
        size = ir_convert(context, CGEN_OP_TRUNC, CGEN_I32, size);
    if (!ir_is_constant(context, size, &bytes))
        size = INTRINSIC(context, CGEN_I32, "amdgcn.wave.reduce.umax", size, ir_word(context, 0));
    CgenValue address = IR_BUILD(context, CGEN_OP_STACK_SAVE, CGEN_I32);
    if (slack_for(alignment))
        address = round_up(context, address, alignment);
    CgenValue end =
        ir_binary(context, CGEN_OP_ADD, address, round_up(context, size, STACK_ALIGNMENT));
    IR_BUILD(context, CGEN_OP_STACK_RESTORE, CGEN_VOID, IR_OPERANDS(end));
    return address;
}

static CgenValue lower_alloca(CgenContext *context, const CgenNode *node) {
    uint32_t alignment = UINT32_C(1) << (node->detail.access.alignment_log2 & 31);
    uint64_t bytes;
    if (node->detail.access.space != SPACE_PRIVATE)
        FAIL(context, function_location(context), "an alloca cannot lie in address space %u",
             node->detail.access.space);
    if (node->flags & CGEN_FLAG_INVARIANT && ir_is_constant(context, node->operands[0], &bytes))
        return lower_static_alloca(context, bytes, alignment);
    return lower_dynamic_alloca(context, node->operands[0], alignment);
}

static void need(CgenContext *context, Input input) {
    current_function(context)->wanted |= INPUT_BIT(input);
    current_function(context)->usage.inputs |= INPUT_BIT(input);
}

static CgenValue lower_intrinsic(CgenContext *context, const CgenNode *node) {
    if (is_intrinsic(context, node, "amdgcn.groupstaticsize"))
        return ir_word(context, lds_bytes(context));
    uint64_t depth;
    if (is_intrinsic(context, node, "returnaddress") &&
        (current_function(context)->kernel || !ir_is_constant(context, node->operands[0], &depth) ||
         depth))
        return ir_constant(context, CGEN_I64, 0);
    Input input = input_of_operator(context, node->operation);
    if (input == INPUT_COUNT)
        return 0;
    if (input >= INPUT_GROUP_X && input <= INPUT_GROUP_Z)
        return lower_group_id(context, node, input - INPUT_GROUP_X);
    const Kernel *kernel = current_function(context)->kernel;
    if (input == INPUT_HIDDEN_POINTER && kernel) {
        need(context, INPUT_HIDDEN_POINTER);
        return argument_address(context, kernel->arguments.hidden_offset);
    }
    if (input == INPUT_ARGUMENT_POINTER && !kernel)
        return ir_constant(context, CGEN_I64, 0);
    if (INPUT_BIT(input) & ITEM_INPUTS && !largest_workitem_id(context, input - INPUT_ITEM_X))
        return ir_word(context, 0);
    return 0;
}

CgenValue lower_program_node(CgenContext *context, const CgenNode *node) {
    switch (node->operation) {
    case CGEN_OP_PARAMETER:
        return current_function(context)->kernel
                   ? lower_kernel_parameter(context, node->detail.index)
                   : 0;
    case CGEN_OP_SYMBOL:
        return lower_symbol(context, node->detail.symbol);
    case CGEN_OP_ALLOCA:
        return lower_alloca(context, node);
    case CGEN_OP_STACK_SAVE:
    case CGEN_OP_STACK_RESTORE:
        current_function(context)->moves_stack = true;
        return 0;
    default:
        return node->operation >= CGEN_OP_INTRINSIC ? lower_intrinsic(context, node) : 0;
    }
}

CgenValue aperture_base(CgenContext *context, AddressSpace space) {
    bool is_private = space == SPACE_PRIVATE;
    if (is_private)
        need(context, INPUT_FLAT_SCRATCH);
    if (has_feature(context, "aperture-regs"))
        return INTRINSIC(context, CGEN_I32, "amdgpu.aperture", ir_word(context, space));
    bool is_hidden = program_state(context)->version >= 5;
    CgenValue table =
        ir_query(context, CGEN_I64, is_hidden ? "amdgcn.implicitarg.ptr" : "amdgcn.queue.ptr");
    uint32_t offset = is_hidden ? (is_private ? HIDDEN_PRIVATE_BASE : HIDDEN_SHARED_BASE)
                                : (is_private ? QUEUE_PRIVATE_BASE : QUEUE_SHARED_BASE);
    return ir_load(context, CGEN_I32, ir_with(context, CGEN_OP_POINTER_ADD, table, offset),
                   SPACE_CONSTANT, WORD_BYTES, CGEN_FLAG_INVARIANT);
}
