/* The library's promises: errors are values, a memory limit holds, and threads share a session. */
#include <cgen.h>
#include <glib.h>

static const char kernel[] = "define amdgpu_kernel void @k(ptr addrspace(1) %p, i32 %x) {\n"
                             "  %y = udiv i32 %x, 7\n"
                             "  store i32 %y, ptr addrspace(1) %p\n"
                             "  ret void\n"
                             "}";

static CgenSession *session;

/* The text lies in memory of its exact size, with no zero after it. */
static CgenResult *compile(CgenOptions options, const char *text) {
    g_autofree void *bytes = g_memdup2(text, strlen(text));
    options.size = sizeof options;
    return cgen_compile(session, &options, &(CgenSource){"name.ll", bytes, strlen(text)});
}

static void test_diagnostic(void) {
    CgenResult *result = compile((CgenOptions){.processor = "gfx900"}, "\n  @x = global i8 y");
    g_assert_false(result->succeeded);
    g_assert_cmpuint(result->diagnostic_count, ==, 1);
    const CgenDiagnostic *diagnostic = result->diagnostics;
    g_assert_true(diagnostic->is_error);
    g_assert_cmpstr(diagnostic->file, ==, "name.ll");
    g_assert_cmpuint(diagnostic->line, ==, 2);
    g_assert_cmpuint(diagnostic->column, ==, 18);
    g_assert_cmpstr(diagnostic->excerpt + diagnostic->caret, ==, "y");
    cgen_result_free(result);
}

static void test_memory_limit(void) {
    const char *large = "@x = global { i8, [99999999 x i8] } { i8 1, [99999999 x i8] undef }";
    CgenOptions options = {.processor = "gfx900", .memory_limit = 64 << 20};
    CgenResult *result = compile(options, large);
    g_assert_false(result->succeeded);
    g_assert_nonnull(strstr(result->diagnostics->message, "memory"));
    cgen_result_free(result);
    result = compile(options, kernel);
    g_assert_true(result->succeeded);
    cgen_result_free(result);
}

static void *compile_object(void *processor) {
    return compile((CgenOptions){.processor = processor, .output = CGEN_OUTPUT_LOADABLE}, kernel);
}

static void test_threads(void) {
    static char processors[][8] = {"gfx700", "gfx803", "gfx942", "gfx1030", "gfx1100", "gfx1200"};
    GThread *threads[G_N_ELEMENTS(processors)];
    for (size_t index = 0; index < G_N_ELEMENTS(processors); index++)
        threads[index] = g_thread_new(NULL, compile_object, processors[index]);
    for (size_t index = 0; index < G_N_ELEMENTS(processors); index++) {
        CgenResult *together = g_thread_join(threads[index]);
        CgenResult *again = compile_object(processors[index]);
        g_assert_true(together->succeeded);
        g_assert_cmpmem(together->output, together->output_size, again->output, again->output_size);
        cgen_result_free(together);
        cgen_result_free(again);
    }
}

int main(int count, char **arguments) {
    g_test_init(&count, &arguments, NULL);
    g_test_add_func("/library/threads", test_threads);
    g_test_add_func("/library/diagnostic", test_diagnostic);
    g_test_add_func("/library/memory-limit", test_memory_limit);
    session = cgen_session_new();
    int status = g_test_run();
    cgen_session_free(session);
    return status;
}
