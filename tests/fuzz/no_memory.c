/* Whichever allocation the system refuses, a call gives its usual result or an error that names
 * memory. The linker sends the allocations of the library and of GLib here. */
#include <cgen/assemble.h>
#include <glib.h>
#include <stdatomic.h>

static atomic_long granted = LONG_MAX; /* how many more; below zero once one has been refused */

/* NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming, cert-*) */
void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *memory, size_t size);

void *__wrap_malloc(size_t size) {
    return granted-- > 0 ? __real_malloc(size) : NULL;
}

void *__wrap_calloc(size_t count, size_t size) {
    return granted-- > 0 ? __real_calloc(count, size) : NULL;
}

void *__wrap_realloc(void *memory, size_t size) {
    return granted-- > 0 ? __real_realloc(memory, size) : NULL;
}
/* NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming, cert-*) */

typedef struct Case {
    const char *name;
    CgenSource source;
    bool is_assembly, succeeds;
} Case;

#define SOURCE(text) \
    { "input", text, sizeof(text) - 1 }

static const Case cases[] = {
    {"/no-memory/compile",
     SOURCE("@large = addrspace(1) global {i8, [9000000 x i8]} {i8 1, [9000000 x i8] undef}\n"
            "define float @f(float %x) { %y = fmul float %x, 1.5 ret float %y }\n"
            "define amdgpu_kernel void @k() { call void asm \"s_nop 0\", \"\"() ret void }"),
     .succeeds = true},
    {"/no-memory/utf-16", SOURCE("\xff\xfe;\0a\0 \x4e"), .succeeds = true},
    {"/no-memory/error", SOURCE("define void @f() { call void asm \"\", \"?\"(i32 0) ret void }"),
     .succeeds = false},
    {"/no-memory/assemble", SOURCE("v_mov_b32 v0, 1.5\n.fill 9000000, 1, 7"), .is_assembly = true,
     .succeeds = true},
};

/* Each call has a new session, so that it also loads the plugins. */
static CgenResult *call(const Case *tried, long allocations, bool *was_refused) {
    CgenSession *session = cgen_session_new();
    CgenOptions options = {.size = sizeof options,
                           .processor = "gfx900",
                           .output = CGEN_OUTPUT_LOADABLE,
                           .threads = 2};
    granted = allocations;
    CgenResult *result = tried->is_assembly ? cgen_assemble(session, &options, &tried->source, 0)
                                            : cgen_compile(session, &options, &tried->source);
    *was_refused = atomic_exchange(&granted, LONG_MAX) < 0;
    cgen_session_free(session);
    return result;
}

static void test_case(const void *data) {
    const Case *tried = data;
    bool was_refused = true;
    long allocations = 0;
    for (; was_refused; allocations++) {
        CgenResult *result = call(tried, allocations, &was_refused);
        g_assert_true(result->succeeded == (tried->succeeds && !was_refused));
        if (!result->succeeded)
            g_assert_true(was_refused == !!strstr(result->diagnostics->message, "memory"));
        cgen_result_free(result);
    }
    g_assert_cmpint(allocations, >, 3);
}

int main(int count, char **arguments) {
    g_test_init(&count, &arguments, NULL);
    for (size_t index = 0; index < G_N_ELEMENTS(cases); index++)
        g_test_add_data_func(cases[index].name, &cases[index], test_case);
    return g_test_run();
}
