#include "04-read/incompatible.h"

#include "01-target/target.h"
#include "03-ir/function.h"

static bool guards_operations(const Target *target, uint32_t feature) {
    const CgenRequirement *requirements =
        TARGET_RECORDS(target, CgenRequirement, CGEN_SECTION_REQUIREMENTS);
    for (uint32_t operation = 1; operation < target_count(target, CGEN_SECTION_OPERATIONS);
         operation++)
        if (feature_set_has(&requirements[target->operations[operation].requirement].present,
                            feature))
            return true;
    return false;
}

/* One of two features that exclude each other is a mode, which an option could still choose. */
static bool is_out_of_reach(const Target *target, uint32_t feature) {
    static const CgenFeatureSet none;
    const CgenFeature *record =
        &TARGET_RECORDS(target, CgenFeature, CGEN_SECTION_FEATURES)[feature];
    return !feature_set_has(&target->features, feature) &&
           !feature_set_has(&target->processor->features, feature) &&
           !memcmp(&record->excluded, &none, sizeof none) && guards_operations(target, feature);
}

/* The first feature of a list such as "+a,-b" that is asked for in vain, or CGEN_NOT_FOUND. */
static int32_t missing_feature(const Target *target, const char *list) {
    for (const char *item = list; *item; item += *item == ',') {
        size_t length = strcspn(item, ",");
        int32_t feature =
            *item == '+' ? cgen_image_find(target->image, CGEN_NAME_FEATURE, item + 1, length - 1)
                         : CGEN_NOT_FOUND;
        if (feature != CGEN_NOT_FOUND && is_out_of_reach(target, (uint32_t)feature))
            return feature;
        item += length;
    }
    return CGEN_NOT_FOUND;
}

static bool uses_intrinsics(const Function *function) {
    for (Value value = 1; value < function->values.count; value++)
        if (node_at(function, value)->operation >= CGEN_OP_INTRINSIC)
            return true;
    return false;
}

static Function *trapping_body(Compilation *compilation, CgenSymbol id) {
    const Symbol *symbol = symbol_at(compilation->module, id);
    Function *function = function_new(compilation, id);
    function->cursor.location = symbol->location;
    for (uint32_t index = 0; index < symbol->signature.parameter_count; index++)
        value_insert(function, &(Node){.operation = CGEN_OP_PARAMETER,
                                       .type = symbol->signature.parameters[index].type,
                                       .detail.bits = index});
    value_insert(function, &(Node){.operation = CGEN_OP_TRAP});
    value_insert(function, &(Node){.operation = CGEN_OP_UNREACHABLE});
    return function;
}

void trap_in_incompatible_functions(Compilation *compilation) {
    const Target *target = compilation->target;
    for (CgenSymbol id = 1; id < compilation->module->symbols.count; id++) {
        Symbol *symbol = symbol_at(compilation->module, id);
        if (!symbol->body || symbol->linkage < LINKAGE_INTERNAL)
            continue;
        /* The features that were meant for another processor are ignored. */
        const char *processor = symbol_attribute(symbol, "target-cpu");
        const char *features = symbol_attribute(symbol, "target-features");
        if (!features || (processor && strcmp(processor, target_processor_name(target)) != 0))
            continue;
        int32_t feature = missing_feature(target, features);
        if (feature == CGEN_NOT_FOUND || !uses_intrinsics(symbol->body))
            continue;
        report(
            compilation, SEVERITY_WARNING, symbol->location,
            "'@%s' needs the feature '%s', which %s lacks; a call of it will trap", symbol->name,
            target_text(target,
                        TARGET_RECORDS(target, CgenFeature, CGEN_SECTION_FEATURES)[feature].name),
            target_processor_name(target));
        symbol->body = trapping_body(compilation, id);
    }
}
