/* Addresses in LDS.
 *
 * A kernel's own variables are packed for that kernel. A variable that another function names needs
 * one address in all kernels that reach the function, so those come first: each goes just above
 * what any of its kernels holds already. No table is then needed at run time. Dynamic LDS, which is
 * any external variable without a size, starts where the static part ends. */
#include "state.h"

#include <stdlib.h>

bool is_lds_space(uint32_t space) {
    return space == SPACE_LOCAL || space == SPACE_REGION;
}

static bool is_local_variable(const CgenSymbolSummary *summary) {
    return !(summary->flags & CGEN_SYMBOL_FUNCTION) && !summary->aliasee &&
           summary->space == SPACE_LOCAL;
}

static bool is_dynamic(const CgenSymbolSummary *variable) {
    return !variable->bytes && !(variable->flags & CGEN_SYMBOL_DEFINED);
}

/* Wider accesses need more alignment than a variable may state. */
static uint32_t alignment_of(const CgenSymbolSummary *variable) {
    uint32_t useful = 1;
    while (useful < 16 && useful < variable->bytes && variable->bytes % (2 * (uint64_t)useful) == 0)
        useful *= 2;
    return larger_of(variable->alignment, useful);
}

/* Returns the end of the variable; sizes that no chip has are kept from wrapping. */
static uint32_t place(CgenContext *context, CgenSymbol variable, uint32_t top, uint32_t *address) {
    const CgenSymbolSummary *summary = summary_of(context, variable);
    uint64_t start = align_up(top, alignment_of(summary));
    *address = (uint32_t)start;
    return summary->bytes > INT32_MAX || start + summary->bytes > INT32_MAX
               ? INT32_MAX
               : (uint32_t)(start + summary->bytes);
}

typedef struct OwnVariable {
    uint32_t alignment;
    CgenSymbol symbol;
    uint32_t address;
} OwnVariable;

static int most_aligned_first(const void *left, const void *right) {
    const OwnVariable *first = left;
    const OwnVariable *second = right;
    if (first->alignment != second->alignment)
        return first->alignment > second->alignment ? -1 : 1;
    return (first->symbol > second->symbol) - (first->symbol < second->symbol);
}

typedef struct Layout {
    uint32_t static_bytes;
    uint32_t dynamic_alignment; /* 0 if there is no dynamic LDS */
    bool shares_dynamic;
    OwnVariable *variables;
    uint32_t count;
} Layout;

static Layout place_own_variables(CgenContext *context, CgenSymbol kernel) {
    ProgramState *state = program_state(context);
    uint32_t reached_count = walk_from(context, kernel);
    Layout layout = {.static_bytes = state_of(context, kernel)->lds_top,
                     .variables =
                         allocate_in_function(context, reached_count * sizeof(OwnVariable))};
    for (uint32_t index = 0; index < reached_count; index++) {
        CgenSymbol symbol = state->reached[index];
        const CgenSymbolSummary *summary = summary_of(context, symbol);
        if (!is_local_variable(summary))
            continue;
        if (is_dynamic(summary)) {
            layout.dynamic_alignment = larger_of(layout.dynamic_alignment, summary->alignment);
            layout.shares_dynamic |= state_of(context, symbol)->is_shared_lds;
        } else if (!state_of(context, symbol)->is_shared_lds) {
            layout.variables[layout.count++] = (OwnVariable){alignment_of(summary), symbol, 0};
        }
    }
    qsort(layout.variables, layout.count, sizeof(OwnVariable), most_aligned_first);
    for (OwnVariable *own = layout.variables; own != layout.variables + layout.count; own++)
        layout.static_bytes = place(context, own->symbol, layout.static_bytes, &own->address);
    return layout;
}

uint32_t lds_address(CgenContext *context, CgenSymbol variable) {
    const CgenSymbolSummary *summary = summary_of(context, variable);
    const Kernel *kernel = current_function(context)->kernel;
    if (is_local_variable(summary) && is_dynamic(summary))
        return kernel ? kernel->lds_bytes : program_state(context)->shared_dynamic_lds;
    OwnVariable key = {.alignment = alignment_of(summary), .symbol = variable};
    const OwnVariable *own = kernel
                                 ? bsearch(&key, kernel->own_variables, kernel->own_variable_count,
                                           sizeof key, most_aligned_first)
                                 : NULL;
    return own ? own->address : state_of(context, variable)->address;
}

void lay_out_kernel_lds(CgenContext *context, Kernel *kernel) {
    ProgramState *state = program_state(context);
    Layout layout = place_own_variables(context, kernel->symbol);
    kernel->own_variables = layout.variables;
    kernel->own_variable_count = layout.count;
    uint32_t reserved = 0; /* by a front end that has laid out LDS itself */
    read_numbers(context->ir->attribute(context, kernel->symbol, "amdgpu-lds-size"), &reserved, 1);
    kernel->has_dynamic_lds = layout.dynamic_alignment;
    kernel->lds_bytes = layout.shares_dynamic
                            ? state->shared_dynamic_lds
                            : (uint32_t)align_up(larger_of(layout.static_bytes, reserved),
                                                 larger_of(layout.dynamic_alignment, 1));
    int64_t limit = parameter(context, "lds_limit");
    const CgenSymbolSummary *summary = summary_of(context, kernel->symbol);
    if (kernel->lds_bytes > limit)
        FAIL(context, summary->location, "kernel '%s' needs %u bytes of LDS, and %s has %u",
             summary->name, kernel->lds_bytes, context->host->processor(context), (uint32_t)limit);
}

static bool is_defined_kernel(CgenContext *context, CgenSymbol symbol) {
    uint32_t flags = summary_of(context, symbol)->flags;
    return flags & CGEN_SYMBOL_FUNCTION && flags & CGEN_SYMBOL_DEFINED &&
           symbol_is_kernel(context, symbol);
}

/* Returns whether there are any. */
static bool mark_shared_variables(CgenContext *context, uint32_t limit) {
    bool has_any = false;
    for (CgenSymbol symbol = 1; symbol < limit; symbol++) {
        const CgenSymbolSummary *summary = summary_of(context, symbol);
        if (!(summary->flags & CGEN_SYMBOL_FUNCTION) || symbol_is_kernel(context, symbol))
            continue;
        for (uint32_t index = 0; index < summary->reference_count; index++) {
            CgenSymbol named = summary->references[index];
            if (is_local_variable(summary_of(context, named)))
                has_any = state_of(context, named)->is_shared_lds = true;
        }
    }
    return has_any;
}

typedef struct User {
    struct User *next;
    CgenSymbol kernel;
} User;

/* By variable: the kernels that reach it. */
static User **find_users(CgenContext *context, uint32_t limit) {
    ProgramState *state = program_state(context);
    User **users = allocate_in_module(context, limit * sizeof(User *));
    for (CgenSymbol kernel = 1; kernel < limit; kernel++) {
        uint32_t count = is_defined_kernel(context, kernel) ? walk_from(context, kernel) : 0;
        for (uint32_t index = 0; index < count; index++) {
            CgenSymbol variable = state->reached[index];
            if (!state_of(context, variable)->is_shared_lds)
                continue;
            User *user = allocate_in_module(context, sizeof(User));
            *user = (User){users[variable], kernel};
            users[variable] = user;
        }
    }
    return users;
}

static void place_shared_variable(CgenContext *context, CgenSymbol variable, const User *users) {
    SymbolState *symbols = program_state(context)->shared->symbols;
    uint32_t top = 0;
    for (const User *user = users; user; user = user->next)
        top = larger_of(top, symbols[user->kernel].lds_top);
    top = place(context, variable, top, &symbols[variable].address);
    for (const User *user = users; user; user = user->next)
        symbols[user->kernel].lds_top = top;
}

static uint32_t shared_dynamic_address(CgenContext *context, uint32_t limit) {
    uint32_t top = 0;
    uint32_t alignment = 1;
    for (CgenSymbol kernel = 1; kernel < limit; kernel++) {
        Layout layout =
            is_defined_kernel(context, kernel) ? place_own_variables(context, kernel) : (Layout){0};
        if (layout.shares_dynamic) {
            top = larger_of(top, layout.static_bytes);
            alignment = larger_of(alignment, layout.dynamic_alignment);
        }
    }
    return (uint32_t)align_up(top, alignment);
}

/* GDS belongs to the whole device, so its variables have one address each. */
static void lay_out_gds(CgenContext *context, uint32_t limit) {
    uint32_t top = 0;
    for (CgenSymbol symbol = 1; symbol < limit; symbol++)
        if (summary_of(context, symbol)->space == SPACE_REGION)
            top = place(context, symbol, top, &state_of(context, symbol)->address);
}

void lay_out_shared_lds(CgenContext *context) {
    ProgramState *state = program_state(context);
    uint32_t limit = context->object->symbol_limit(context);
    lay_out_gds(context, limit);
    if (!mark_shared_variables(context, limit))
        return;
    User **users = find_users(context, limit);
    for (CgenSymbol symbol = 1; symbol < limit; symbol++)
        if (users[symbol] && !is_dynamic(summary_of(context, symbol)))
            place_shared_variable(context, symbol, users[symbol]);
    state->shared_dynamic_lds = shared_dynamic_address(context, limit);
}
