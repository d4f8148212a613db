/* The state of the module and of the current function, and what their attributes say. */
#include "state.h"

enum { WORKGROUP_LIMIT = 1024 };

ProgramState *program_state(CgenContext *context) {
    Family *family = family_of(context);
    if (!family->program)
        family->program = allocate_in_module(context, sizeof(ProgramState));
    return family->program;
}

bool symbol_is_kernel(CgenContext *context, CgenSymbol symbol) {
    const char *convention = context->ir->signature(context, symbol)->convention;
    return convention &&
           (!strcmp(convention, "amdgpu_kernel") || !strcmp(convention, "spir_kernel"));
}

static Kernel *begin_kernel(CgenContext *context, CgenSymbol symbol) {
    Kernel *kernel = allocate_in_module(context, sizeof(Kernel));
    kernel->symbol = symbol;
    kernel->arguments = lay_out_arguments(context, symbol);
    lay_out_kernel_lds(context, kernel);
    return kernel;
}

static bool calls_itself(const CgenSymbolSummary *summary, CgenSymbol symbol) {
    for (uint32_t index = 0; index < summary->callee_count; index++)
        if (summary->references[index] == symbol)
            return true;
    return false;
}

/* Inline assembly may name registers because the convention keeps them. */
static bool may_save_nothing(CgenContext *context, CgenSymbol symbol) {
    const CgenSymbolSummary *summary = summary_of(context, symbol);
    for (uint32_t index = 0; index < summary->operator_count; index++)
        if (summary->operators[index] == CGEN_OP_INLINE_ASSEMBLY)
            return false;
    return summary->flags & CGEN_SYMBOL_INTERNAL && !(summary->flags & CGEN_SYMBOL_ADDRESS_TAKEN) &&
           !state_of(context, symbol)->is_called_early && !calls_itself(summary, symbol);
}

Current *current_function(CgenContext *context) {
    FunctionState *state = function_state(context);
    if (state->program)
        return state->program;
    Current *current = state->program = allocate_in_function(context, sizeof *current);
    CgenSymbol symbol = context->ir->function(context);
    const CgenSymbolSummary *summary = summary_of(context, symbol);
    *current = (Current){.symbol = symbol,
                         .has_calls = summary->callee_count ||
                                      summary->flags & CGEN_SYMBOL_CALLS_INDIRECTLY};
    current->possible = possible_inputs(context, symbol);
    current->saves_nothing = may_save_nothing(context, symbol);
    if (symbol_is_kernel(context, symbol))
        current->kernel = begin_kernel(context, symbol);
    return current;
}

bool is_kernel(CgenContext *context) {
    return symbol_is_kernel(context, context->ir->function(context));
}

uint32_t lds_bytes(CgenContext *context) {
    const Kernel *kernel = current_function(context)->kernel;
    return kernel ? kernel->lds_bytes : 0;
}

void note_spills(CgenContext *context, uint32_t scalar, uint32_t vector) {
    Kernel *kernel = current_function(context)->kernel;
    if (kernel) {
        kernel->scalar_spills += scalar;
        kernel->vector_spills += vector;
    }
}

uint32_t read_numbers(const char *text, uint32_t *numbers, uint32_t most) {
    uint32_t count = 0;
    while (text && *text && count < most) {
        const char *start = text;
        uint32_t number = 0;
        for (; *text >= '0' && *text <= '9'; text++)
            number = number * 10 + (uint32_t)(*text - '0');
        if (text == start)
            text++;
        else
            numbers[count++] = number;
    }
    return count;
}

static const Shape *shape_of(CgenContext *context, CgenSymbol symbol) {
    Shape *shape = &program_state(context)->shape;
    if (shape->symbol == symbol)
        return shape;
    *shape = (Shape){.symbol = symbol, .largest = WORKGROUP_LIMIT};
    uint32_t range[2];
    const char *text = context->ir->attribute(context, symbol, "amdgpu-flat-work-group-size");
    if (read_numbers(text, range, 2) == 2 && range[0] && range[0] <= range[1] &&
        range[1] <= WORKGROUP_LIMIT)
        shape->largest = range[1];
    read_numbers(context->ir->attribute(context, symbol, "!reqd_work_group_size"), shape->sizes,
                 DIMENSIONS);
    for (uint32_t dimension = 0; dimension < DIMENSIONS; dimension++)
        if (!shape->sizes[dimension] || shape->sizes[dimension] > WORKGROUP_LIMIT)
            shape->sizes[dimension] = shape->largest;
    return shape;
}

uint32_t largest_workgroup_of(CgenContext *context, CgenSymbol symbol) {
    return shape_of(context, symbol)->largest;
}

uint32_t largest_workgroup(CgenContext *context) {
    return largest_workgroup_of(context, context->ir->function(context));
}

uint32_t largest_workitem_id(CgenContext *context, uint32_t dimension) {
    return shape_of(context, context->ir->function(context))->sizes[dimension] - 1;
}

static void reach(ProgramState *state, CgenSymbol symbol, uint32_t *count) {
    if (state->notes[symbol].visit != state->visit)
        state->reached[(*count)++] = symbol;
    state->notes[symbol].visit = state->visit;
}

static bool is_function(CgenContext *context, CgenSymbol symbol) {
    return summary_of(context, symbol)->flags & CGEN_SYMBOL_FUNCTION;
}

static void list_pointed_to(CgenContext *context, ProgramState *state) {
    uint32_t limit = context->object->symbol_limit(context);
    CgenSymbol *next = state->pointed_to = allocate_in_module(context, limit * sizeof(CgenSymbol));
    for (CgenSymbol symbol = 1; symbol < limit; symbol++)
        if (summary_of(context, symbol)->flags & CGEN_SYMBOL_ADDRESS_TAKEN &&
            is_function(context, symbol) && !symbol_is_kernel(context, symbol))
            *next++ = symbol;
}

static void reach_pointed_to(CgenContext *context, uint32_t *count) {
    ProgramState *state = program_state(context);
    if (!state->pointed_to)
        list_pointed_to(context, state);
    for (const CgenSymbol *symbol = state->pointed_to; *symbol; symbol++)
        reach(state, *symbol, count);
}

uint32_t walk_from(CgenContext *context, CgenSymbol root) {
    ProgramState *state = program_state(context);
    uint32_t count = 0;
    bool follows_pointers = false;
    state->visit++;
    reach(state, root, &count);
    for (uint32_t next = 0; next < count; next++) {
        const CgenSymbolSummary *summary = summary_of(context, state->reached[next]);
        if (summary->aliasee)
            reach(state, summary->aliasee, &count);
        if (!(summary->flags & CGEN_SYMBOL_FUNCTION))
            continue;
        for (uint32_t index = 0; index < summary->reference_count; index++)
            if (index < summary->callee_count || !is_function(context, summary->references[index]))
                reach(state, summary->references[index], &count);
        /* A function of another module may call back through a pointer that it was given. */
        if (!follows_pointers && (summary->flags & CGEN_SYMBOL_CALLS_INDIRECTLY ||
                                  !(summary->flags & CGEN_SYMBOL_DEFINED))) {
            follows_pointers = true;
            reach_pointed_to(context, &count);
        }
    }
    return count;
}
