/* Calls every intrinsic with types and constants that its signature lets through but that no front
 * end writes. Each call must compile past the verifiers, or be refused. `--verbose` shows them. */
#include "judge.h"

#include "00-support/arena.h"
#include "01-target/loader.h"
#include "01-target/target.h"

#include <cgen/ir.h>
#include <glib.h>

static const char *const odd_types[] = {
    "void",       "i1",  "i8",          "i32",       "i128",      "half",
    "double",     "ptr", "<3 x i8>",    "<2 x i1>",  "<5 x i32>", "<40 x float>",
    "{i64, i64}", "{}",  "<64 x half>", "{i32, i1}", "[2 x i32]", "ptr addrspace(7)"};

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

static bool try_function(const char *processor, const char *result, const char *name,
                         const char *parameters, const char *arguments) {
    bool has_value = !g_str_equal(result, "void");
    g_autofree char *text = g_strdup_printf(
        "define %s @f(%s) { %s call %s @llvm.%s(%s) ret %s %s }", result, parameters,
        has_value ? "%r =" : "", result, name, arguments, result, has_value ? "%r" : "");
    if (g_test_verbose())
        g_printerr("%s\n", text);
    CgenOptions options = {
        .size = sizeof options, .processor = processor, .output = CGEN_OUTPUT_OBJECT};
    return judge_compilation(session, options, &(CgenSource){"call", text, strlen(text)});
}

static bool try_call(const Call *call) {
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
    return try_function(call->processor, result, call->name, parameters->str, arguments->str);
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

/* An image intrinsic's shape follows from its name. These are right, with the result first. */
static const struct {
    const char *name, *types;
} image_calls[] = {
    {"load.mip.2darray", "<4 x half>,i32 15,i32,i32,i32,i32,<8 x i32>,i32 0,i32 0"},
    {"store.2d", "void,<2 x float>,i32 3,i32,i32,<8 x i32>,i32 0,i32 0"},
    {"getresinfo.3d", "<4 x float>,i32 15,i32,<8 x i32>,i32 0,i32 0"},
    {"atomic.cmpswap.1d", "i32,i32,i32,i32,<8 x i32>,i32 0,i32 0"},
    {"sample.c.d.o.1d",
     "float,i32 1,i32,float,float,float,float,<8 x i32>,<4 x i32>,i1 0,i32 0,i32 0"},
    {"gather4.b.2d", "<4 x float>,i32 1,half,half,half,<8 x i32>,<4 x i32>,i1 0,i32 0,i32 0"},
};

static bool try_image_call(const char *processor, const char *name, char **types) {
    g_autoptr(GString) parameters = g_string_new("i32 %unused");
    g_autoptr(GString) arguments = g_string_new("");
    for (uint32_t index = 1; types[index]; index++) {
        g_string_append_printf(arguments, "%s%s", index > 1 ? ", " : "", types[index]);
        if (*types[index] == 'i' && strchr(types[index], ' ')) /* a constant */
            continue;
        g_string_append_printf(arguments, " %%p%u", index);
        g_string_append_printf(parameters, ", %s %%p%u", types[index], index);
    }
    g_autofree char *full_name = g_strconcat("amdgcn.image.", name, NULL);
    return try_function(processor, types[0], full_name, parameters->str, arguments->str);
}

/* Each type in turn becomes each odd one, is given twice, or is left out. */
static void try_image_variants(const char *processor, const char *name, const char *right) {
    g_auto(GStrv) types = g_strsplit(right, ",", -1);
    g_assert_true(try_image_call(processor, name, types));
    uint32_t count = g_strv_length(types);
    char *changed[16];
    for (uint32_t index = 0; index < count; index++) {
        memcpy(changed, types, (count + 1) * sizeof *types);
        for (size_t odd = 0; odd < COUNT_OF(odd_types); odd++) {
            changed[index] = (char *)odd_types[odd];
            try_image_call(processor, name, changed);
        }
        memcpy(changed + index, types + index + 1, (count - index) * sizeof *types);
        g_assert_false(try_image_call(processor, name, changed));
        changed[index] = types[index];
        memcpy(changed + index + 1, types + index, (count + 1 - index) * sizeof *types);
        g_assert_false(try_image_call(processor, name, changed));
    }
}

static void test_images(const void *processor) {
    for (size_t index = 0; index < COUNT_OF(image_calls); index++)
        try_image_variants(processor, image_calls[index].name, image_calls[index].types);
}

/* These two take metadata, and so have no signature in the description. */
static void test_named_registers(void) {
    static const char *const bodies[] = {
        "call void @llvm.write_register(metadata !0, TYPE %value) ret void",
        "%read = call TYPE @llvm.read_register(metadata !0) store TYPE %read, ptr null ret void"};
    CgenOptions options = {
        .size = sizeof options, .processor = "gfx900", .output = CGEN_OUTPUT_OBJECT};
    for (size_t body = 0; body < COUNT_OF(bodies); body++) {
        for (size_t type = 0; type < COUNT_OF(odd_types); type++) {
            g_autoptr(GString) text = g_string_new("");
            g_string_printf(text,
                            "define amdgpu_kernel void @f(TYPE %%value) { %s } !0 = !{!\"m0\"}",
                            bodies[body]);
            g_string_replace(text, "TYPE", odd_types[type], 0);
            g_assert_cmpint(
                judge_compilation(session, options, &(CgenSource){"call", text->str, text->len}),
                ==, g_str_equal(odd_types[type], "i32"));
        }
    }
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
    g_test_add_data_func("/odd-calls/images/gfx900", "gfx900", test_images);
    g_test_add_data_func("/odd-calls/images/gfx1200", "gfx1200", test_images);
    g_test_add_func("/odd-calls/named-registers", test_named_registers);
    session = cgen_session_new();
    int status = g_test_run();
    cgen_session_free(session);
    return status;
}
