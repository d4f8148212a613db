/* Who calls and names what. One walk over the module, before its first function is compiled. */
#include "16-emit/emit.h"

#include "01-target/target.h"
#include "03-ir/function.h"

typedef struct Survey {
    Arena *arena; /* for the three lists, which are reused */
    CgenSymbolSummary *summaries;
    CgenSymbol owner;
    /* By symbol and by operator: the last owner that listed it. */
    CgenSymbol *called_by, *named_by, *used_by;
    Ids callees, others;
    ARRAY(uint16_t) operators;
} Survey;

static void note_call(Survey *survey, CgenSymbol callee) {
    if (survey->called_by[callee] != survey->owner)
        PUSH(survey->arena, survey->callees, callee);
    survey->called_by[callee] = survey->owner;
}

static void note_address(Survey *survey, CgenSymbol symbol) {
    if (survey->named_by[symbol] != survey->owner)
        PUSH(survey->arena, survey->others, symbol);
    survey->named_by[symbol] = survey->owner;
    survey->summaries[symbol].flags |= CGEN_SYMBOL_ADDRESS_TAKEN;
}

static void survey_operands(Survey *survey, const Function *function, const Node *node) {
    for (uint32_t index = 0; index < node->operand_count; index++) {
        const Node *operand = node_at(function, value_resolve(function, node->operands[index]));
        bool is_callee = node->operation == CGEN_OP_CALL && index == 0;
        if (operand->operation == CGEN_OP_SYMBOL)
            (is_callee ? note_call : note_address)(survey, operand->detail.symbol);
        else if (is_callee)
            survey->summaries[survey->owner].flags |= CGEN_SYMBOL_CALLS_INDIRECTLY;
    }
}

static bool may_be_symbol(const void *function, Value value) {
    return (int)is_symbol(function, value) | is_replaced(function, value);
}

static void survey_body(Survey *survey, const Function *function) {
    bool has_symbols = function_may_have(function, CGEN_OP_SYMBOL);
    for (Value value = 1; value < function->values.count; value++) {
        const Node *node = node_at(function, value);
        if (!instruction_at(function, value)->block)
            continue;
        if (survey->used_by[node->operation] != survey->owner)
            PUSH(survey->arena, survey->operators, node->operation);
        survey->used_by[node->operation] = survey->owner;
        if ((has_symbols && any_operand(node, may_be_symbol, function)) ||
            node->operation == CGEN_OP_CALL)
            survey_operands(survey, function, node);
    }
}

static uint32_t symbol_flags(const Symbol *symbol) {
    bool is_weak = symbol->linkage == LINKAGE_WEAK;
    bool is_bound = symbol->linkage >= LINKAGE_INTERNAL || symbol->visibility != VISIBILITY_DEFAULT;
    bool is_internal = symbol->linkage >= LINKAGE_INTERNAL && !symbol->is_retained;
    return (is_internal ? CGEN_SYMBOL_INTERNAL : 0) |
           (symbol->kind == SYMBOL_FUNCTION ? CGEN_SYMBOL_FUNCTION : 0) |
           (symbol->is_defined ? CGEN_SYMBOL_DEFINED : 0) | (is_weak ? CGEN_SYMBOL_WEAK : 0) |
           (is_bound && (symbol->is_defined || !is_weak) ? CGEN_SYMBOL_BOUND : 0) |
           (symbol->is_defined && !symbol->is_undefined ? CGEN_SYMBOL_INITIALISED : 0);
}

static void summarise(Survey *survey, const Symbol *symbol, Arena *arena) {
    survey->callees.count = survey->others.count = survey->operators.count = 0;
    if (symbol->body)
        survey_body(survey, symbol->body);
    for (uint32_t index = 0; index < symbol->references.count; index++)
        note_address(survey, symbol->references.items[index].symbol);

    CgenSymbolSummary *summary = &survey->summaries[survey->owner];
    summary->callee_count = survey->callees.count;
    for (uint32_t index = 0; index < survey->others.count; index++)
        if (survey->called_by[survey->others.items[index]] != survey->owner)
            PUSH(survey->arena, survey->callees, survey->others.items[index]);
    summary->reference_count = survey->callees.count;
    summary->references =
        arena_copy(arena, survey->callees.items, survey->callees.count * sizeof(CgenSymbol));
    summary->operator_count = survey->operators.count;
    summary->operators =
        arena_copy(arena, survey->operators.items, survey->operators.count * sizeof(uint16_t));
    summary->location = symbol->location;
    summary->flags |= symbol_flags(symbol);
    summary->size = sizeof *summary;
    summary->bytes = symbol->size;
    summary->alignment = symbol->alignment ? symbol->alignment : 1;
    summary->space = symbol->space;
    if (symbol->kind == SYMBOL_ALIAS && symbol->references.count)
        summary->aliasee = symbol->references.items[0].symbol;
}

CgenSymbolSummary *summarise_symbols(Compilation *compilation) {
    const Module *module = compilation->module;
    Arena *scratch = &compilation->scratch;
    uint32_t count = module->symbols.count;
    uint32_t operators =
        CGEN_OP_INTRINSIC + target_count(compilation->target, CGEN_SECTION_INTRINSICS);
    Survey survey = {.arena = scratch,
                     .summaries = NEW_ARRAY(&compilation->module_arena, CgenSymbolSummary, count),
                     .called_by = NEW_ARRAY(scratch, CgenSymbol, count),
                     .named_by = NEW_ARRAY(scratch, CgenSymbol, count),
                     .used_by = NEW_ARRAY(scratch, CgenSymbol, operators)};
    RESERVE(scratch, survey.callees, 1);
    RESERVE(scratch, survey.operators, 1);
    for (survey.owner = 1; survey.owner < count; survey.owner++)
        summarise(&survey, symbol_at(module, survey.owner), &compilation->module_arena);
    return survey.summaries;
}

Ids functions_callees_first(Compilation *compilation) {
    const Module *module = compilation->module;
    const CgenSymbolSummary *summaries = compilation->object->summaries;
    Arena *scratch = &compilation->scratch;
    /* By symbol: 0 until it is reached, then one more than the callees that have been visited. */
    uint32_t *progress = NEW_ARRAY(scratch, uint32_t, module->symbols.count);
    Ids order = {0};
    Ids path = {0};
    for (CgenSymbol root = 1; root < module->symbols.count; root++) {
        if (!progress[root]++)
            PUSH(scratch, path, root);
        while (path.count) {
            CgenSymbol caller = LAST(path);
            if (progress[caller] <= summaries[caller].callee_count) {
                CgenSymbol callee = summaries[caller].references[progress[caller]++ - 1];
                if (!progress[callee]) {
                    progress[callee] = 1;
                    PUSH(scratch, path, callee);
                }
            } else if (symbol_at(module, POP(path))->body) {
                PUSH(&compilation->module_arena, order, caller);
            }
        }
    }
    return order;
}
