/* Calls every intrinsic with types and constants that its signature lets through but that no front
 * end writes. Each call must compile past the verifiers, or be refused. `--verbose` shows them. */
#include "judge.h"

#include "00-support/arena.h"
#include "01-target/loader.h"
#include "01-target/target.h"

#include <cgen/ir.h>
#include <glib.h>

static const char *const odd_types[] = {"void",
                                        "i1",
                                        "i8",
                                        "i32",
                                        "i128",
                                        "half",
                                        "double",
                                        "ptr",
                                        "<3 x i8>",
                                        "<2 x i1>",
                                        "<5 x i32>",
                                        "<40 x float>",
                                        "{i64, i64}",
                                        "{}",
                                        "{i32, i1}",
                                        "[2 x i32]",
                                        "ptr addrspace(7)"};

/* Where the arguments come from: parameters, or these constants in place of each integer. */
static const char *const constants[] = {NULL, "0", "-1", "2", "poison"};

static CgenSession *session;

static char *spelling(uint32_t rule, const char *odd_type) {
    if (rule == CGEN_TYPE_ANY || rule == CGEN_TYPE_SAME)
        return g_strdup(odd_type);
    uint32_t width = CGEN_WIDTH_OF(rule);
    uint32_t kind = CGEN_KIND_OF(rule);
    g_autofree char *element = kind == CGEN_KIND_INTEGER ? g_strdup_printf("i%u", width)
                               : kind == CGEN_KIND_POINTER
                                   ? g_strdup_printf("ptr addrspace(%u)", CGEN_SPACE_OF(rule))
                               : kind == CGEN_KIND_BFLOAT ? g_strdup("bfloat")
                               : kind == CGEN_KIND_FLOAT  ? g_strdup(width == 16   ? "half"
                                                                     : width == 32 ? "float"
                                                                                   : "double")
                                                          : g_strdup("void");
    return CGEN_LENGTH_OF(rule) ? g_strdup_printf("<%u x %s>", CGEN_LENGTH_OF(rule), element)
                                : g_steal_pointer(&element);
}

typedef struct Call {
    const char *processor, *name;
    const uint32_t *rules;
    uint32_t rule_count;
    const char *odd_type, *constant;
    bool keeps_first; /* the first argument is a parameter all the same */
} Call;

static char *module_for(const Call *call) {
    g_autoptr(GString) parameters = g_string_new("");
    g_autoptr(GString) arguments = g_string_new("");
    for (uint32_t index = 1; index < call->rule_count; index++) {
        g_autofree char *type = spelling(call->rules[index], call->odd_type);
        const char *comma = index > 1 ? ", " : "";
        g_string_append_printf(parameters, "%s%s %%p%u", comma, type, index);
        if (call->constant && *type == 'i' && !(call->keeps_first && index == 1))
            g_string_append_printf(arguments, "%s%s %s", comma, type, call->constant);
        else
            g_string_append_printf(arguments, "%s%s %%p%u", comma, type, index);
    }
    g_autofree char *result = spelling(call->rules[0], call->odd_type);
    bool has_value = !g_str_equal(result, "void");
    return g_strdup_printf("define %s @f(%s) { %s call %s @llvm.%s(%s) ret %s %s }", result,
                           parameters->str, has_value ? "%r =" : "", result, call->name,
                           arguments->str, result, has_value ? "%r" : "");
}

static bool try_call(const Call *call) {
    g_autofree char *text = module_for(call);
    if (g_test_verbose())
        g_printerr("%s\n", text);
    CgenOptions options = {
        .size = sizeof options, .processor = call->processor, .output = CGEN_OUTPUT_OBJECT};
    return judge_compilation(session, options, &(CgenSource){"call", text, strlen(text)});
}

static uint32_t try_variants(Call call) {
    bool is_overloaded = false;
    for (uint32_t index = 0; index < call.rule_count; index++)
        is_overloaded |= call.rules[index] == CGEN_TYPE_ANY;
    uint32_t compiled = 0;
    for (size_t type = 0; type < (is_overloaded ? COUNT_OF(odd_types) : 1); type++) {
        for (size_t constant = 0; constant < COUNT_OF(constants); constant++) {
            call.odd_type = odd_types[type];
            call.constant = constants[constant];
            call.keeps_first = constant % 2;
            compiled += try_call(&call);
        }
    }
    return compiled;
}

static void test_processor(const void *processor) {
    Loader *loader = loader_new();
    const CgenImage *image = loader_find_processor(loader, processor, &(const Plugin *){0})->image;
    Target target;
    target_init(&target, image, (uint32_t)image_find_processor(image, processor), NULL);
    uint32_t compiled = 0;
    for (uint32_t id = 0; id < target_count(&target, CGEN_SECTION_INTRINSICS); id++) {
        const CgenIntrinsic *intrinsic = target_intrinsic(&target, id);
        Call call = {.processor = processor,
                     .name = target_text(&target, intrinsic->name),
                     .rules = TARGET_RECORDS(&target, uint32_t, CGEN_SECTION_SIGNATURES) +
                              intrinsic->first_type,
                     .rule_count = intrinsic->type_count};
        /* Lowering checks these, whose shapes follow from their names. */
        if (!call.rule_count && !g_str_has_prefix(call.name, "amdgcn.image."))
            g_test_fail_printf("%s has no signature, so any call of it gets through", call.name);
        if (call.rule_count && *call.rules != CGEN_TYPE_PRIVATE &&
            target.holds[intrinsic->requirement])
            compiled += try_variants(call);
    }
    g_assert_cmpuint(compiled, >, 500);
    loader_free(loader);
}

int main(int count, char **arguments) {
    g_test_init(&count, &arguments, NULL);
    g_test_add_data_func("/odd-calls/gfx950", "gfx950", test_processor);
    g_test_add_data_func("/odd-calls/gfx1200", "gfx1200", test_processor);
    session = cgen_session_new();
    int status = g_test_run();
    cgen_session_free(session);
    return status;
}
