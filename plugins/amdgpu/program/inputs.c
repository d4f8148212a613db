/* The inputs beside the parameters: ids and pointers that the dispatch gives a kernel, and that
 * calls hand on. Only those that selection asks for are enabled, since every one costs registers
 * and small runtimes supply few. */
#include "state.h"

enum { ITEM_ID_BITS = 10, GROUP_ID_BITS = 16, RESOURCE_SIZE = 4, INITIAL_SGPRS = 16 };
enum { REGISTER_GROUP_X = REGISTER_TTMP0 + 9, REGISTER_GROUP_YZ = REGISTER_TTMP0 + 7 };

/* Clang marks kernels as doing without the ids in x though they use them, so those two have no
 * attribute here. */
static const struct {
    const char *intrinsic, *attribute;
    uint8_t size, call_register;
} inputs[INPUT_COUNT] = {
    [INPUT_DISPATCH_POINTER] = {"amdgcn.dispatch.ptr", "amdgpu-no-dispatch-ptr", 2, 4},
    [INPUT_QUEUE_POINTER] = {"amdgcn.queue.ptr", "amdgpu-no-queue-ptr", 2, 6},
    [INPUT_ARGUMENT_POINTER] = {"amdgcn.kernarg.segment.ptr", NULL, 2, 0},
    [INPUT_DISPATCH_ID] = {"amdgcn.dispatch.id", "amdgpu-no-dispatch-id", 2, 10},
    [INPUT_FLAT_SCRATCH] = {NULL, "amdgpu-no-flat-scratch-init", 2, 0},
    [INPUT_GROUP_X] = {"amdgcn.workgroup.id.x", NULL, 1, 12},
    [INPUT_GROUP_Y] = {"amdgcn.workgroup.id.y", "amdgpu-no-workgroup-id-y", 1, 13},
    [INPUT_GROUP_Z] = {"amdgcn.workgroup.id.z", "amdgpu-no-workgroup-id-z", 1, 14},
    [INPUT_ITEM_X] = {"amdgcn.workitem.id.x", NULL, 1, 0},
    [INPUT_ITEM_Y] = {"amdgcn.workitem.id.y", "amdgpu-no-workitem-id-y", 1, 0},
    [INPUT_ITEM_Z] = {"amdgcn.workitem.id.z", "amdgpu-no-workitem-id-z", 1, 0},
    [INPUT_HIDDEN_POINTER] = {"amdgcn.implicitarg.ptr", "amdgpu-no-implicitarg-ptr", 2, 8},
};

/* Where there are clusters, the registers for a workgroup's ids hold those of its cluster. */
static const char *const cluster_ids[DIMENSIONS] = {"amdgcn.cluster.id.x", "amdgcn.cluster.id.y",
                                                    "amdgcn.cluster.id.z"};

CgenValue lower_group_id(CgenContext *context, const CgenNode *node, uint32_t dimension) {
    if (!has_feature(context, "clusters") || is_intrinsic(context, node, cluster_ids[dimension]))
        return 0;
    const char *size =
        context->ir->attribute(context, context->ir->function(context), "amdgpu-cluster-dims");
    if (size && !strcmp(size, "0,0,0"))
        return 0;
    return INTRINSIC(context, CGEN_I32, "amdgpu.group.in.grid",
                     ir_query(context, CGEN_I32, cluster_ids[dimension]),
                     ir_word(context, dimension));
}

Input input_of_operator(CgenContext *context, uint32_t operation) {
    if (operation < CGEN_OP_INTRINSIC)
        return INPUT_COUNT;
    const CgenNode node = {.operation = (uint16_t)operation};
    for (uint32_t dimension = 0; has_feature(context, "clusters") && dimension < DIMENSIONS;
         dimension++)
        if (is_intrinsic(context, &node, cluster_ids[dimension]))
            return INPUT_GROUP_X + dimension;
    Input input = 0;
    while (input < INPUT_COUNT &&
           !(inputs[input].intrinsic && is_intrinsic(context, &node, inputs[input].intrinsic)))
        input++;
    return input;
}

Inputs excluded_inputs(CgenContext *context, CgenSymbol function) {
    Inputs excluded = 0;
    for (Input input = 0; input < INPUT_COUNT; input++)
        if (inputs[input].attribute &&
            context->ir->attribute(context, function, inputs[input].attribute))
            excluded |= INPUT_BIT(input);
    return excluded;
}

CgenOperand input_register(Input input) {
    return inputs[input].call_register
               ? physical(REGISTER_S0 + inputs[input].call_register, inputs[input].size)
               : no_operand();
}

static bool is_item_id(Input input) {
    return INPUT_BIT(input) & ITEM_INPUTS;
}

static bool is_group_id(Input input) {
    return input >= INPUT_GROUP_X && input <= INPUT_GROUP_Z;
}

static bool items_are_packed(CgenContext *context) {
    return !current_function(context)->kernel || has_feature(context, "packed-tid");
}

static void want(CgenContext *context, Input input) {
    current_function(context)->wanted |= INPUT_BIT(input);
}

/* The units in which an input arrives. Packed ids all arrive in those of x. */
static CgenOperand arrival(CgenContext *context, Input input) {
    want(context, input);
    if (is_item_id(input) && items_are_packed(context))
        input = INPUT_ITEM_X;
    CgenOperand *units = &current_function(context)->inputs[input];
    if (units->kind == CGEN_OPERAND_NONE)
        *units =
            new_virtual(context, is_item_id(input) ? BANK_VGPR : BANK_SGPR, inputs[input].size);
    return *units;
}

static CgenOperand hidden_pointer(CgenContext *context, const Kernel *kernel) {
    want(context, INPUT_HIDDEN_POINTER);
    CgenOperand base = arrival(context, INPUT_ARGUMENT_POINTER);
    CgenOperand low = new_virtual(context, BANK_SGPR, 1);
    CgenOperand high = new_virtual(context, BANK_SGPR, 1);
    CgenOperand pointer = new_virtual(context, BANK_SGPR, 2);
    EMIT(context, "s_add_co_u32", low, part_of(base, 0, 1),
         immediate(kernel->arguments.hidden_offset));
    EMIT_FLAGGED(context, CGEN_INSTRUCTION_GLUED, "s_add_co_ci_u32", high, part_of(base, 1, 1),
                 immediate(0));
    emit_copy(context, pointer, OPERANDS(low, high));
    return pointer;
}

CgenOperand input_value(CgenContext *context, Input input) {
    const Kernel *kernel = current_function(context)->kernel;
    if (input == INPUT_HIDDEN_POINTER && kernel)
        return hidden_pointer(context, kernel);
    if (input == INPUT_FLAT_SCRATCH ||
        (is_group_id(input) && has_feature(context, "architected-sgprs"))) {
        want(context, input);
        return no_operand();
    }
    return arrival(context, input);
}

CgenOperand packed_workitem_ids(CgenContext *context, Inputs wanted) {
    CgenOperand ids = arrival(context, INPUT_ITEM_X);
    for (uint32_t dimension = 1; dimension < DIMENSIONS; dimension++) {
        if (!(wanted & INPUT_BIT(INPUT_ITEM_X + dimension)))
            continue;
        CgenOperand id = arrival(context, INPUT_ITEM_X + dimension);
        if (items_are_packed(context))
            continue;
        CgenOperand shifted = new_virtual(context, BANK_VGPR, 1);
        CgenOperand merged = new_virtual(context, BANK_VGPR, 1);
        EMIT(context, "v_lshlrev_b32", shifted, immediate((int64_t)dimension * ITEM_ID_BITS), id);
        EMIT(context, "v_or_b32", merged, ids, shifted);
        ids = merged;
    }
    return ids;
}

/* Whether the packed ids in y and z are 0, because they are not enabled or cannot be more. */
static bool has_only_x(CgenContext *context) {
    const Current *current = current_function(context);
    return current->kernel &&
           (!(current->possible & ITEM_INPUTS & ~INPUT_BIT(INPUT_ITEM_X)) ||
            !(largest_workitem_id(context, 1) | largest_workitem_id(context, 2)));
}

static CgenOperand workitem_id(CgenContext *context, Input input) {
    CgenOperand ids = arrival(context, input);
    if (!items_are_packed(context) || (input == INPUT_ITEM_X && has_only_x(context)))
        return ids;
    CgenOperand id = new_virtual(context, BANK_VGPR, 1);
    if (input == INPUT_ITEM_X)
        EMIT(context, "v_and_b32", id, immediate((1 << ITEM_ID_BITS) - 1), ids);
    else
        EMIT(context, "v_bfe_u32", id, ids,
             immediate((int64_t)(input - INPUT_ITEM_X) * ITEM_ID_BITS), immediate(ITEM_ID_BITS));
    return id;
}

static CgenOperand architected_group_id(CgenContext *context, Input input) {
    const Current *current = current_function(context);
    CgenOperand id = new_virtual(context, BANK_SGPR, 1);
    CgenOperand pair = physical(REGISTER_GROUP_YZ, 1);
    if (input == INPUT_GROUP_X)
        EMIT(context, "s_mov_b32", id, physical(REGISTER_GROUP_X, 1));
    else if (input == INPUT_GROUP_Z)
        EMIT(context, "s_lshr_b32", id, pair, immediate(GROUP_ID_BITS));
    else if (current->kernel && !(current->possible & INPUT_BIT(INPUT_GROUP_Z)))
        EMIT(context, "s_mov_b32", id, pair);
    else
        EMIT(context, "s_and_b32", id, pair, immediate((1 << GROUP_ID_BITS) - 1));
    return id;
}

void select_input(CgenContext *context, CgenOperand result, Input input) {
    current_function(context)->usage.inputs |= INPUT_BIT(input);
    CgenOperand value =
        is_item_id(input) ? workitem_id(context, input) : input_value(context, input);
    if (value.kind == CGEN_OPERAND_NONE)
        value = architected_group_id(context, input);
    emit_copy(context, result, &value, 1);
}

CgenOperand preloaded_word(CgenContext *context, uint32_t index) {
    Current *current = current_function(context);
    if (!current->parameters) {
        current->parameter_count = current->kernel->arguments.preloaded_words;
        current->parameters =
            allocate_in_function(context, current->parameter_count * sizeof(CgenOperand));
    }
    if (current->parameters[index].kind == CGEN_OPERAND_NONE)
        current->parameters[index] = new_virtual(context, BANK_SGPR, 1);
    return current->parameters[index];
}

/* The results of the mark that opens a function. */
typedef struct Arrivals {
    CgenOperand *operands;
    uint32_t count;
} Arrivals;

static void arrive(Arrivals *arrivals, CgenOperand units, uint32_t number) {
    if (units.kind != CGEN_OPERAND_NONE)
        arrivals->operands[arrivals->count++] =
            with_flags(fixed_to(units, number), CGEN_OPERAND_DEFINE);
}

static Inputs enabled_inputs(CgenContext *context, const Current *current) {
    Inputs enabled = current->wanted;
    if (current->kernel->arguments.preloaded_words)
        enabled |= INPUT_BIT(INPUT_ARGUMENT_POINTER);
    if (has_feature(context, "architected-flat-scratch"))
        return enabled & ~INPUT_BIT(INPUT_FLAT_SCRATCH);
    /* Whether anything will be spilled is not known yet. */
    return scratch_is_buffer(context) ? enabled : enabled | INPUT_BIT(INPUT_FLAT_SCRATCH);
}

/* Places the enabled inputs of a range from register `next` on, and returns the one after them. */
static uint32_t place_scalars(Current *current, Arrivals *arrivals, Input first, Input last,
                              uint32_t next) {
    for (Input input = first; input <= last; input++) {
        if (!(current->kernel->inputs & INPUT_BIT(input)))
            continue;
        arrive(arrivals, current->inputs[input], next);
        current->registers[input] = next;
        next += inputs[input].size;
    }
    return next;
}

/* AMDGPUUsage, "Initial Kernel Execution State". */
static void place_kernel_inputs(CgenContext *context, Current *current, Arrivals *arrivals) {
    Kernel *kernel = current->kernel;
    kernel->inputs = enabled_inputs(context, current);
    uint32_t next = scratch_is_buffer(context) ? RESOURCE_SIZE : 0;
    next = place_scalars(current, arrivals, INPUT_DISPATCH_POINTER, INPUT_FLAT_SCRATCH, next);
    current->preload_register = next;
    for (uint32_t word = 0; word < current->parameter_count; word++)
        arrive(arrivals, current->parameters[word], next + word);
    next += kernel->arguments.preloaded_words;
    if (has_feature(context, "user-sgpr-init16-bug") && family_of(context)->wave_size == 32) {
        uint32_t group_ids = kernel->inputs >> INPUT_GROUP_X & ((1 << DIMENSIONS) - 1);
        next = larger_of(next, INITIAL_SGPRS - (uint32_t)__builtin_popcount(group_ids));
    }
    kernel->user_sgprs = next;
    if (!has_feature(context, "architected-sgprs"))
        next = place_scalars(current, arrivals, INPUT_GROUP_X, INPUT_GROUP_Z, next);
    current->wave_offset_register = next;
    current->usage.sgprs = larger_of(current->usage.sgprs, next);
    for (uint32_t dimension = 0; dimension < DIMENSIONS; dimension++)
        arrive(arrivals, current->inputs[INPUT_ITEM_X + dimension], REGISTER_V0 + dimension);
}

static void place_function_inputs(const Current *current, Arrivals *arrivals) {
    for (Input input = 0; input < INPUT_COUNT; input++)
        arrive(arrivals, current->inputs[input],
               is_item_id(input) ? REGISTER_WORKITEM_IDS : input_register(input).id);
    for (uint32_t index = 0; index < current->parameter_count; index++)
        arrive(arrivals, current->parameters[index], current->places[index].number);
    arrive(arrivals, current->return_address, REGISTER_RETURN_ADDRESS);
}

void select_entry(CgenContext *context) {
    Current *current = current_function(context);
    if (!current->kernel)
        place_parameters(context);
    size_t most = INPUT_COUNT + current->parameter_count + 1;
    Arrivals arrivals = {allocate_in_function(context, most * sizeof(CgenOperand)), 0};
    if (current->kernel)
        place_kernel_inputs(context, current, &arrivals);
    else
        place_function_inputs(current, &arrivals);
    emit_operands(context, CGEN_PSEUDO_MARK, CGEN_INSTRUCTION_BARRIER, arrivals.operands,
                  arrivals.count);
}
