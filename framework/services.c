#include "services.h"

#include "01-target/target.h"
#include "03-ir/operators.h"
#include "05-simplify/fold.h"
#include "09-machine/machine.h"
#include "10-select/select.h"
#include "14-waits/passes.h"
#include "16-emit/emit.h"

static void *allocate(CgenContext *context, CgenLifetime lifetime, size_t bytes) {
    Compilation *compilation = compilation_of(context);
    return arena_take_zeroed(lifetime == CGEN_LIFETIME_FUNCTION ? &compilation->function_arena
                                                                : &compilation->module_arena,
                             bytes);
}

__attribute__((format(printf, 3, 4))) static void
fail_hook(CgenContext *context, CgenLocation location, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report_list(compilation_of(context), SEVERITY_ERROR, location, format, arguments);
    va_end(arguments);
    longjmp(compilation_of(context)->failure, 1);
}

static int32_t find(CgenContext *context, CgenNameKind kind, const char *name) {
    return target_find(compilation_of(context)->target, kind, name);
}

static int64_t parameter(CgenContext *context, int32_t id) {
    return id < 0 ? 0 : target_parameter(compilation_of(context)->target, (uint32_t)id);
}

static const char *processor(CgenContext *context) {
    return target_processor_name(compilation_of(context)->target);
}

static const char *option(CgenContext *context, const char *name) {
    const Options *options = &compilation_of(context)->options;
    if (options->report && !strcmp(name, "report"))
        return "";
    for (uint32_t index = options->target_option_count; index--;)
        if (!strcmp(options->target_options[index].name, name))
            return options->target_options[index].value;
    return NULL;
}

static const CgenHost host_services = {
    .size = sizeof host_services,
    .allocate = allocate,
    .fail = fail_hook,
    .find = find,
    .parameter = parameter,
    .processor = processor,
    .option = option,
};

static Function *function_in(CgenContext *context) {
    return compilation_of(context)->function;
}

static Module *module_in(CgenContext *context) {
    return compilation_of(context)->module;
}

static const CgenNode *node(CgenContext *context, CgenValue value) {
    const Function *function = function_in(context);
    if (compilation_of(context)->machine) /* by then no value is replaced any more */
        return node_at(function, value);
    const Node *found = node_at(function, value_resolve(function, value));
    resolve_operands(function, found);
    return found;
}

static CgenLocation location(CgenContext *context, CgenValue value) {
    const Function *function = function_in(context);
    CgenLocation own = instruction_at(function, value)->location;
    return own ? own : function->cursor.location;
}

static CgenValue build(CgenContext *context, const CgenNode *wanted) {
    return fold_build(function_in(context), wanted);
}

static void find_known_bits(CgenContext *context, CgenValue value, uint64_t *zeros,
                            uint64_t *ones) {
    KnownBits known = known_bits(function_in(context), value);
    *zeros = known.zeros;
    *ones = known.ones;
}

static uint32_t count_sign_bits(CgenContext *context, CgenValue value) {
    return sign_bits(function_in(context), value);
}

static uint64_t size_of(CgenContext *context, CgenType type) {
    return type_size(module_in(context), type);
}

static uint32_t alignment_of(CgenContext *context, CgenType type) {
    return type_alignment(module_in(context), type);
}

static const char *scope_name(CgenContext *context, uint32_t scope) {
    return module_in(context)->scopes.items[scope];
}

static bool has_mark(CgenContext *context, CgenAccess access, const char *name) {
    for (uint32_t marks = access.marks; marks; marks &= marks - 1)
        if (!strcmp(module_in(context)->marks.items[__builtin_ctz(marks)], name))
            return true;
    return false;
}

static CgenSymbol current_function(CgenContext *context) {
    return function_in(context) ? function_in(context)->symbol : 0;
}

static const char *attribute(CgenContext *context, CgenSymbol symbol, const char *name) {
    return symbol_attribute(symbol_at(module_in(context), symbol), name);
}

static const CgenSignature *signature(CgenContext *context, CgenSymbol symbol) {
    return &symbol_at(module_in(context), symbol)->signature;
}

static const char *name_operator(CgenContext *context, uint32_t operation) {
    return operator_name(compilation_of(context), operation);
}

static const CgenIrServices ir_services = {
    .size = sizeof ir_services,
    .node = node,
    .location = location,
    .build = build,
    .known_bits = find_known_bits,
    .sign_bits = count_sign_bits,
    .size_of = size_of,
    .alignment_of = alignment_of,
    .scope_name = scope_name,
    .has_mark = has_mark,
    .function = current_function,
    .attribute = attribute,
    .signature = signature,
    .operator_name = name_operator,
};

void begin_family(Compilation *compilation) {
    compilation->context = (CgenContext){
        .size = sizeof(CgenContext),
        .host = &host_services,
        .ir = &ir_services,
        .machine = &machine_services,
        .selection = &selection_services,
        .object = &object_services,
        .timing = &timing_services,
    };
    compilation->family->begin(&compilation->context);
}
