/* Selection of parameters, calls and returns. convention.c says where everything lies. */
#include "state.h"

enum {
    RESULT_WORD_LIMIT = 32,
    CLOBBER_RANGE_LIMIT = REGISTER_COUNT / 2,
    RANGE_SIZE_LIMIT = 32,
    REGISTER_TAIL_CALLEE = REGISTER_S0 + 44, /* which an epilogue leaves alone */
};

static Bank bank_of_register(uint32_t number) {
    return number < REGISTER_V0 ? BANK_SGPR : BANK_VGPR;
}

/* Gives a value what arrived in units of perhaps another bank. */
static void deliver(CgenContext *context, CgenValue value, CgenOperand units) {
    CgenOperand result = context->selection->result(context, value);
    if (context->machine->bank_of(context, result.id) == BANK_SGPR)
        units = first_lane(context, units);
    emit_copy(context, result, &units, 1);
}

void select_parameter(CgenContext *context, CgenValue value) {
    place_parameters(context);
    Current *current = current_function(context);
    uint32_t index = ir_node(context, value)->detail.index;
    const Place *place = &current->places[index];
    ScratchAddress address = frame_start(context);
    address.offset = place->offset;
    CgenOperand unit;
    if (place->is_register) {
        unit = current->parameters[index] =
            new_virtual(context, bank_of_register(place->number), 1);
    } else if (context->selection->signature(context)->parameters[index].passing &
               CGEN_PASS_BY_VALUE) {
        unit = new_virtual(context, BANK_SGPR, 1);
        emit_private_address(context, unit, address);
    } else {
        unit = new_virtual(context, BANK_VGPR, 1);
        scratch_move(context, false, unit, address);
    }
    deliver(context, value, unit);
}

/* The operands of a call or a return. */
typedef struct OperandList {
    CgenOperand *items;
    uint32_t count;
} OperandList;

static OperandList new_operand_list(CgenContext *context, size_t most) {
    return (OperandList){allocate_in_function(context, most * sizeof(CgenOperand)), 0};
}

/* A copy of its own keeps a value that is passed twice, or lives on, free of the constraint. */
static void pass(CgenContext *context, OperandList *list, CgenOperand source, uint32_t number) {
    Bank bank = bank_of_register(number);
    CgenOperand units = new_virtual(context, bank, source.size);
    if (bank == BANK_SGPR && source.kind == CGEN_OPERAND_VIRTUAL)
        source = first_lane(context, source);
    emit_copy(context, units, &source, 1);
    list->items[list->count++] = with_flags(fixed_to(units, number), CGEN_OPERAND_IMPLICIT);
}

static CgenOperand in_lanes(CgenContext *context, CgenValue word) {
    return context->selection->move_to_bank(
        context, context->selection->source(context, word, 0, 1), BANK_VGPR);
}

static void copy_by_value(CgenContext *context, const CgenParameter *parameter, CgenValue pointer,
                          ScratchAddress to) {
    ScratchAddress from = {.lane = in_lanes(context, pointer)};
    uint32_t widest = scratch_is_buffer(context) ? 1 : 4;
    while (from.offset < parameter->pointee_size) {
        uint32_t words = (parameter->pointee_size - from.offset) / WORD_BYTES;
        bool is_whole = words && parameter->alignment >= WORD_BYTES;
        CgenOperand data =
            new_virtual(context, BANK_VGPR, is_whole && words >= widest ? widest : 1);
        (is_whole ? scratch_move : scratch_move_byte)(context, false, data, from);
        (is_whole ? scratch_move : scratch_move_byte)(context, true, data, to);
        from.offset += is_whole ? data.size * WORD_BYTES : 1;
        to.offset += is_whole ? data.size * WORD_BYTES : 1;
    }
}

static bool is_undefined(CgenContext *context, CgenValue value) {
    return ir_node(context, value)->operation == CGEN_OP_UNDEF;
}

static void pass_arguments(CgenContext *context, OperandList *list, const CgenNode *call,
                           const Place *places) {
    const CgenSignature *signature = call->detail.call;
    for (uint32_t index = 0; index < signature->parameter_count; index++) {
        CgenValue argument = call->operands[index + 1];
        ScratchAddress slot = {.base = physical(REGISTER_STACK, 1), .offset = places[index].offset};
        if (places[index].is_register || is_undefined(context, argument))
            continue;
        if (signature->parameters[index].passing & CGEN_PASS_BY_VALUE)
            copy_by_value(context, &signature->parameters[index], argument, slot);
        else
            scratch_move(context, true, in_lanes(context, argument), slot);
    }
    for (uint32_t index = 0; index < signature->parameter_count; index++)
        if (places[index].is_register && !is_undefined(context, call->operands[index + 1]))
            pass(context, list,
                 context->selection->source(context, call->operands[index + 1], 0, 1),
                 places[index].number);
}

static void pass_inputs(CgenContext *context, OperandList *list, Inputs inputs) {
    for (Input input = 0; input < INPUT_COUNT; input++) {
        if (!(inputs & ~ITEM_INPUTS & INPUT_BIT(input)))
            continue;
        CgenOperand value = input_value(context, input);
        if (value.kind != CGEN_OPERAND_NONE)
            pass(context, list, value, input_register(input).id);
    }
    if (inputs & ITEM_INPUTS)
        pass(context, list, packed_workitem_ids(context, inputs), REGISTER_WORKITEM_IDS);
}

/* All but the registers in `defined`, which the call's results take. */
static void add_clobbers(CgenContext *context, OperandList *list, CgenSymbol callee,
                         const CgenRegisterSet *defined) {
    const CgenRegisterSet *known = state_of(context, callee)->clobbers;
    CgenOperand *range = NULL;
    for (uint32_t number = 0; number < REGISTER_COUNT; number++) {
        if (cgen_set_has(defined, number) || !is_clobbered(context, known, number)) {
            range = NULL;
        } else if (range && number % RANGE_SIZE_LIMIT && number != REGISTER_VCC) {
            range->size++;
        } else {
            range = &list->items[list->count++];
            *range = with_flags(physical(number, 1), CGEN_OPERAND_CLOBBER | CGEN_OPERAND_IMPLICIT);
        }
    }
}

static uint32_t checked_result_words(CgenContext *context, CgenValue value, uint32_t words) {
    if (words > RESULT_WORD_LIMIT)
        FAIL(context, context->ir->location(context, value),
             "a result of %u words does not fit in %d registers; return it through sret", words,
             RESULT_WORD_LIMIT);
    return words;
}

static CgenOperand callee_address(CgenContext *context, CgenValue call, CgenValue callee,
                                  CgenSymbol symbol) {
    if (!symbol)
        return first_lane(context, context->selection->source(context, callee, 0, 2));
    const CgenSymbolSummary *summary = summary_of(context, symbol);
    if (summary->flags & CGEN_SYMBOL_FUNCTION && symbol_is_kernel(context, symbol))
        FAIL(context, context->ir->location(context, call), "kernel '%s' cannot be called",
             summary->name);
    CgenOperand address = new_virtual(context, BANK_SGPR, 2);
    bool is_bound = summary->flags & CGEN_SYMBOL_BOUND;
    emit_symbol_address(context, address, symbol, !is_bound);
    return is_bound ? address : load_scalar_pair(context, address, 0);
}

/* Adds the results, each word in a unit of its own. Returns where they start in the list. */
static const CgenOperand *add_results(CgenContext *context, OperandList *list, uint32_t words) {
    for (uint32_t word = 0; word < words; word++)
        list->items[list->count++] =
            with_flags(fixed_to(new_virtual(context, BANK_VGPR, 1), REGISTER_V0 + word),
                       CGEN_OPERAND_DEFINE | CGEN_OPERAND_IMPLICIT);
    return list->items + list->count - words;
}

static void deliver_results(CgenContext *context, CgenValue value, const CgenOperand *results,
                            uint32_t words) {
    CgenOperand parts[RESULT_WORD_LIMIT];
    CgenOperand whole = new_virtual(context, BANK_VGPR, words);
    for (uint32_t word = 0; word < words; word++)
        parts[word] = part_of(results[word], 0, 1);
    emit_copy(context, whole, parts, words);
    deliver(context, value, whole);
}

static CgenSymbol callee_of(CgenContext *context, const CgenNode *call) {
    const CgenNode *target = ir_node(context, call->operands[0]);
    return target->operation == CGEN_OP_SYMBOL ? target->detail.symbol : 0;
}

/* Adds the arguments and the inputs, and counts what the callee uses as the caller's. */
static void pass_all(CgenContext *context, OperandList *list, const CgenNode *call) {
    CgenSymbol callee = callee_of(context, call);
    Usage outgoing = {0};
    const Place *places =
        place_arguments(context, call->detail.call, callee, &outgoing.stack_bytes);
    merge_usage(&current_function(context)->usage, &outgoing);
    merge_usage(&current_function(context)->usage, usage_of(context, callee));
    pass_inputs(context, list, inputs_for(context, callee));
    pass_arguments(context, list, call, places);
}

static void emit_transfer(CgenContext *context, const char *name, const OperandList *list) {
    emit_operands(context, required_name(context, CGEN_NAME_OPERATION, name),
                  CGEN_INSTRUCTION_BARRIER, list->items, list->count);
}

void select_call(CgenContext *context, CgenValue value) {
    Current *current = current_function(context);
    if (value == current->tail_call)
        return;
    current->is_returned_to = true;
    const CgenNode call = *ir_node(context, value);
    if (call.flags & CGEN_FLAG_MUST_TAIL)
        FAIL(
            context, context->ir->location(context, value),
            "this musttail call cannot become a jump, which takes a function with no other return, "
            "one callee for all lanes and no argument on the stack; use 'tail call'");
    CgenSymbol callee = callee_of(context, &call);
    uint32_t words = checked_result_words(
        context, value, call.type == CGEN_VOID ? 0 : larger_of(CGEN_LENGTH_OF(call.type), 1));
    OperandList list = new_operand_list(context, 2 + call.operand_count + INPUT_COUNT + words +
                                                     CLOBBER_RANGE_LIMIT);
    list.items[list.count++] =
        fixed_to(new_virtual(context, BANK_SGPR, 2), REGISTER_RETURN_ADDRESS);
    list.items[list.count++] = callee_address(context, value, call.operands[0], callee);
    pass_all(context, &list, &call);
    const CgenOperand *results = add_results(context, &list, words);
    CgenRegisterSet defined = {0};
    cgen_set_add(&defined, REGISTER_RETURN_ADDRESS, 2);
    cgen_set_add(&defined, REGISTER_V0, words);
    add_clobbers(context, &list, callee, &defined);
    emit_transfer(context, "s_swappc_b64", &list);
    if (words && context->selection->is_used(context, value))
        deliver_results(context, value, results, words);
}

void emit_end(CgenContext *context) {
    emit_transfer(context, "s_endpgm", &(OperandList){0});
}

static bool is_word_of(CgenContext *context, CgenValue word, CgenValue tuple, uint32_t index) {
    const CgenNode *node = ir_node(context, word);
    return word == tuple ? index == 0
                         : node->operation == CGEN_OP_PART && node->operands[0] == tuple &&
                               node->detail.index == index;
}

/* The call that can return in the function's stead, or 0. The function has one return, which all
 * its lanes reach, and the callee's stack must start empty where this frame does. The callee must
 * keep the registers that this function's callers expect to be kept. */
static CgenValue find_tail_call(CgenContext *context, CgenValue exit, const CgenNode *node) {
    CgenValue value = context->selection->previous(context, exit);
    while (value && ir_node(context, value)->operation == CGEN_OP_PART)
        value = context->selection->previous(context, value);
    const CgenNode *call = value ? ir_node(context, value) : NULL;
    if (!call || call->operation != CGEN_OP_CALL || !(call->flags & CGEN_FLAG_TAIL))
        return 0;
    for (uint32_t word = 0; word < node->operand_count; word++)
        if (!is_word_of(context, node->operands[word], value, word))
            return 0;
    CgenSymbol callee = callee_of(context, call);
    uint32_t stack_bytes;
    place_arguments(context, call->detail.call, callee, &stack_bytes);
    return stack_bytes || state_of(context, callee)->saves_nothing ? 0 : value;
}

static void select_tail_call(CgenContext *context, CgenValue value, CgenOperand return_address) {
    const CgenNode call = *ir_node(context, value);
    current_function(context)->tail_callee = callee_of(context, &call);
    OperandList list = new_operand_list(context, 2 + call.operand_count + INPUT_COUNT);
    list.items[list.count++] =
        fixed_to(callee_address(context, value, call.operands[0], callee_of(context, &call)),
                 REGISTER_TAIL_CALLEE);
    list.items[list.count++] = with_flags(return_address, CGEN_OPERAND_IMPLICIT);
    pass_all(context, &list, &call);
    emit_transfer(context, "s_setpc_b64", &list);
}

CgenOperand return_address_of(CgenContext *context) {
    Current *current = current_function(context);
    if (current->return_address.kind == CGEN_OPERAND_NONE)
        current->return_address = new_virtual(context, BANK_SGPR, 2);
    return current->return_address;
}

void select_return(CgenContext *context, CgenValue value) {
    Current *current = current_function(context);
    if (current->kernel) {
        emit_end(context);
        return;
    }
    const CgenNode node = *ir_node(context, value);
    uint32_t words = checked_result_words(context, value, node.operand_count);
    CgenOperand return_address = fixed_to(return_address_of(context), REGISTER_RETURN_ADDRESS);
    current->tail_call = find_tail_call(context, value, &node);
    if (current->tail_call) {
        select_tail_call(context, current->tail_call, return_address);
        return;
    }
    OperandList list = new_operand_list(context, 1 + words);
    list.items[list.count++] = return_address;
    for (uint32_t word = 0; word < words; word++) {
        CgenOperand source = context->selection->source(context, node.operands[word], 0, 1);
        if (source.kind != CGEN_OPERAND_NONE)
            pass(context, &list, source, REGISTER_V0 + word);
    }
    emit_transfer(context, "s_setpc_b64", &list);
}
