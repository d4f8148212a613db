/* Carries inputs, registers and stack up the call graph.
 *
 * A callee that has been compiled is known exactly. One that has not is part of a recursion: its
 * inputs are bounded by the operators in all that it reaches, and its registers by the largest
 * function of the module, for which a kernel's descriptor then waits. */
#include "state.h"

#define PASSED_INPUTS ((INPUT_BIT(INPUT_COUNT) - 1) & ~INPUT_BIT(INPUT_ARGUMENT_POINTER))

void merge_usage(Usage *usage, const Usage *callee) {
    usage->inputs |= callee->inputs;
    usage->sgprs = larger_of(usage->sgprs, callee->sgprs);
    usage->vgprs = larger_of(usage->vgprs, callee->vgprs);
    usage->agprs = larger_of(usage->agprs, callee->agprs);
    usage->stack_bytes = larger_of(usage->stack_bytes, callee->stack_bytes);
    usage->uses_vcc |= callee->uses_vcc;
    usage->names_flat_scratch |= callee->names_flat_scratch;
    usage->has_dynamic_stack |= callee->has_dynamic_stack;
    usage->is_incomplete |= callee->is_incomplete;
    usage->calls_unknown |= callee->calls_unknown;
    usage->calls_outside |= callee->calls_outside;
}

/* Where the chip has no registers for them, the apertures and the queue are found in memory. */
static Inputs inputs_for_tables(CgenContext *context) {
    if (has_feature(context, "aperture-regs"))
        return 0;
    return INPUT_BIT(program_state(context)->version >= 5 ? INPUT_HIDDEN_POINTER
                                                          : INPUT_QUEUE_POINTER);
}

static Inputs inputs_of_operators(CgenContext *context, const CgenSymbolSummary *summary) {
    Inputs inputs = 0;
    for (uint32_t index = 0; index < summary->operator_count; index++) {
        const CgenNode node = {.operation = summary->operators[index]};
        if (node.operation == CGEN_OP_TRAP)
            inputs |= inputs_for_tables(context);
        else if (node.operation == CGEN_OP_SPACE_CAST ||
                 is_intrinsic(context, &node, "amdgcn.is.shared") ||
                 is_intrinsic(context, &node, "amdgcn.is.private"))
            inputs |= inputs_for_tables(context) | INPUT_BIT(INPUT_FLAT_SCRATCH);
        else if (node.operation == CGEN_OP_ATOMIC || node.operation == CGEN_OP_COMPARE_SWAP)
            inputs |= inputs_for_tables(context); /* a flat one may have to test its address */
        else if (node.operation >= CGEN_OP_INTRINSIC)
            inputs |= INPUT_BIT(input_of_operator(context, node.operation));
    }
    return inputs & PASSED_INPUTS;
}

static void predict(CgenContext *context, CgenSymbol function, Usage *usage) {
    *usage = (Usage){.has_dynamic_stack = true, .is_incomplete = true};
    for (uint32_t index = walk_from(context, function); index--;) {
        const CgenSymbolSummary *summary =
            summary_of(context, program_state(context)->reached[index]);
        usage->inputs |= inputs_of_operators(context, summary);
        usage->calls_outside |=
            summary->flags & CGEN_SYMBOL_FUNCTION && !(summary->flags & CGEN_SYMBOL_DEFINED);
        usage->calls_unknown |=
            usage->calls_outside || summary->flags & CGEN_SYMBOL_CALLS_INDIRECTLY;
    }
}

/* A pointer leads to a function whose address is taken, here or in a module that this one names. */
static void predict_pointer(CgenContext *context, Usage *usage) {
    *usage = (Usage){.has_dynamic_stack = true, .is_incomplete = true, .calls_unknown = true};
    for (CgenSymbol symbol = context->object->symbol_limit(context); --symbol;) {
        uint32_t flags = summary_of(context, symbol)->flags;
        usage->calls_outside |= flags & CGEN_SYMBOL_FUNCTION && flags & CGEN_SYMBOL_ADDRESS_TAKEN &&
                                !(flags & CGEN_SYMBOL_DEFINED);
    }
}

const Usage *usage_of(CgenContext *context, CgenSymbol callee) {
    const SymbolState *state = state_of(context, callee);
    if (state->is_compiled)
        return &state->usage;
    SymbolNotes *notes = &program_state(context)->notes[callee];
    if (!notes->is_predicted && callee)
        predict(context, callee, &notes->prediction);
    else if (!notes->is_predicted)
        predict_pointer(context, &notes->prediction);
    notes->is_predicted = true;
    return &notes->prediction;
}

Inputs inputs_for(CgenContext *context, CgenSymbol callee) {
    const Usage *usage = usage_of(context, callee);
    if (!usage->calls_unknown)
        return usage->inputs;
    Inputs excluded = excluded_inputs(context, context->ir->function(context)) |
                      (callee ? excluded_inputs(context, callee) : 0);
    return usage->inputs | (PASSED_INPUTS & ~excluded);
}

Inputs possible_inputs(CgenContext *context, CgenSymbol function) {
    const CgenSymbolSummary *summary = summary_of(context, function);
    Inputs inputs = inputs_of_operators(context, summary);
    for (uint32_t index = 0; index < summary->callee_count; index++)
        inputs |= inputs_for(context, summary->references[index]);
    if (summary->flags & CGEN_SYMBOL_CALLS_INDIRECTLY)
        inputs |= inputs_for(context, 0);
    return inputs;
}

uint32_t extent(const CgenRegisterSet *set, uint32_t first, uint32_t count) {
    uint32_t end = first + count;
    while (end > first && !cgen_set_has(set, end - 1))
        end = set->words[(end - 1) / 64] ? end - 1 : (end - 1) / 64 * 64;
    return end > first ? end - first : 0;
}

static const CgenRegisterSet *clobbers_of(CgenContext *context, const CgenRegisterUse *use) {
    const Current *current = current_function(context);
    const CgenRegisterSet *tail = state_of(context, current->tail_callee)->clobbers;
    CgenRegisterSet *clobbers = allocate_in_module(context, sizeof *clobbers);
    for (uint32_t number = 0; number < REGISTER_COUNT; number++)
        if ((cgen_set_has(&use->written, number) && !is_costly_register(context, number)) ||
            (current->tail_call && is_clobbered(context, tail, number)))
            cgen_set_add(clobbers, number, 1);
    return clobbers;
}

static void note_early_calls(CgenContext *context, const CgenSymbolSummary *caller) {
    for (uint32_t index = 0; index < caller->callee_count; index++) {
        SymbolState *callee = state_of(context, caller->references[index]);
        if (!callee->is_compiled)
            callee->is_called_early = true;
    }
}

void record_usage(CgenContext *context, const CgenRegisterUse *use) {
    Current *current = current_function(context);
    Usage *usage = &current->usage;
    merge_usage(usage, &(Usage){.sgprs = extent(&use->named, REGISTER_S0, REGISTER_VCC),
                                .vgprs = extent(&use->named, REGISTER_V0, VGPR_COUNT),
                                .agprs = extent(&use->named, REGISTER_A0, VGPR_COUNT),
                                .uses_vcc = extent(&use->named, REGISTER_VCC, 2),
                                .names_flat_scratch = extent(&use->named, REGISTER_FLAT_SCRATCH, 2),
                                .has_dynamic_stack = current->allocates_dynamically});
    uint64_t stack = (uint64_t)usage->stack_bytes + frame_bytes(context);
    usage->stack_bytes = stack > UINT32_MAX ? UINT32_MAX : (uint32_t)stack;

    SymbolState *symbol = state_of(context, current->symbol);
    symbol->usage = *usage;
    symbol->is_compiled = true;
    symbol->saves_nothing = current->saves_nothing;
    note_early_calls(context, summary_of(context, current->symbol));
    if (current->kernel)
        return;
    merge_usage(&program_state(context)->shared->largest, usage);
    uint32_t flags = summary_of(context, current->symbol)->flags;
    if (flags & CGEN_SYMBOL_BOUND && !(flags & CGEN_SYMBOL_WEAK))
        symbol->clobbers = clobbers_of(context, use);
}
