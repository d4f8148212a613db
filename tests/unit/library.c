/* The library's promises: errors are values, a memory limit holds, nothing leaks, threads share a
 * session, and kernels come with their resources. */
#include <cgen.h>
#include <glib.h>
#include <malloc.h>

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
    options.verify = true;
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

static size_t heap_bytes(void) {
    struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

/* The allocator counts the few small blocks that it keeps at hand as used. */
enum { HEAP_SLACK = 4096 };

/* Rising limits stop one compilation at later and later passes. */
static void check_every_limit(uint32_t threads) {
    g_autoptr(GString) text = g_string_new("");
    for (int function = 0; function < 3; function++) {
        g_string_append_printf(text, "define i32 @f%d(i32 %%v0, i32 %%x) {\n", function);
        for (int index = 0; index < 200; index++)
            g_string_append_printf(text, "%%v%d = sdiv i32 %%x, %%v%d\n", index + 1, index);
        g_string_append(text, "ret i32 %v200\n}");
    }
    CgenOptions options = {.processor = "gfx900", .output = CGEN_OUTPUT_OBJECT, .threads = threads};
    CgenResult *unlimited = compile(options, text->str);
    size_t before = heap_bytes();
    CgenResult *result;
    for (options.memory_limit = 1; !(result = compile(options, text->str))->succeeded;
         options.memory_limit += 256 << 10) {
        g_assert_cmpuint(result->diagnostic_count, ==, 1);
        g_assert_nonnull(strstr(result->diagnostics->message, "memory"));
        g_assert_cmpuint(result->output_size, ==, 0);
        cgen_result_free(result);
    }
    g_assert_cmpuint(options.memory_limit, >, 1 << 20);
    g_assert_cmpmem(result->output, result->output_size, unlimited->output, unlimited->output_size);
    cgen_result_free(result);
    g_assert_cmpuint(heap_bytes(), <=, before + HEAP_SLACK);
    cgen_result_free(unlimited);
}

static void test_every_limit(void) {
    check_every_limit(1);
    check_every_limit(3);
}

static const char *const processors[] = {"gfx700",  "gfx803",  "gfx900",  "gfx942",
                                         "gfx1010", "gfx1030", "gfx1100", "gfx1200"};
enum { THREADS = G_N_ELEMENTS(processors), ROUNDS = 25 };

static CgenResult *compile_for(const char *processor, const char *text) {
    return compile((CgenOptions){.processor = processor, .output = CGEN_OUTPUT_LOADABLE}, text);
}

static void compile_many(int count) {
    for (int index = 0; index < count; index++)
        cgen_result_free(compile_for(processors[index % THREADS], index % 3 ? kernel : "define @"));
}

/* With "-m slow", over 10,000 compilations. */
static void test_leaks(void) {
    cgen_result_free(NULL);
    cgen_session_free(NULL);
    compile_many(3 * THREADS);
    size_t before = heap_bytes();
    compile_many(g_test_slow() ? 10000 : 500);
    g_assert_cmpuint(heap_bytes(), <=, before + HEAP_SLACK);
}

typedef struct Work {
    const char *processor;
    CgenResult *alone;
} Work;

static void *compile_again(void *data) {
    const Work *work = data;
    for (int round = 0; round < ROUNDS; round++) {
        CgenResult *result = compile_for(work->processor, kernel);
        g_assert_true(result->succeeded);
        g_assert_cmpmem(result->output, result->output_size, work->alone->output,
                        work->alone->output_size);
        cgen_result_free(result);
    }
    return NULL;
}

static void renew_session(void) {
    cgen_session_free(session);
    session = cgen_session_new();
}

/* The threads get a new session, so that they also load the plugins at once. */
static void test_threads(void) {
    Work works[THREADS];
    GThread *threads[THREADS];
    for (size_t index = 0; index < THREADS; index++)
        works[index] = (Work){processors[index], compile_for(processors[index], kernel)};
    renew_session();
    for (size_t index = 0; index < THREADS; index++)
        threads[index] = g_thread_new(NULL, compile_again, &works[index]);
    for (size_t index = 0; index < THREADS; index++) {
        g_thread_join(threads[index]);
        cgen_result_free(works[index].alone);
    }
}

static uint64_t resource(const CgenResult *result, const char *owner, const char *name) {
    for (size_t index = 0; index < result->resource_count; index++) {
        const CgenResource *each = &result->resources[index];
        if (g_str_equal(each->kernel, owner) && g_str_equal(each->name, name))
            return each->value;
    }
    g_error("%s has no figure for %s", owner, name);
}

static const char hungry_kernels[] =
    "@shared = addrspace(3) global [30000 x i8] undef\n"
    "define amdgpu_kernel void @vectors() #0 {\n"
    "  call void asm sideeffect \"\", \"~{v99}\"()\n  ret void\n}\n"
    "define amdgpu_kernel void @scalars() #0 {\n"
    "  call void asm sideeffect \"\", \"~{s95}\"()\n  ret void\n}\n"
    "define amdgpu_kernel void @memory(i32 %i) #0 {\n"
    "  %own = alloca [4000 x i8], addrspace(5)\n"
    "  %at = getelementptr i8, ptr addrspace(5) %own, i32 %i\n"
    "  store volatile i8 1, ptr addrspace(5) %at\n"
    "  store volatile i8 1, ptr addrspace(3) @shared\n  ret void\n}\n"
    "attributes #0 = { \"amdgpu-flat-work-group-size\"=\"256,256\" }";

/* The occupancies are those that llc prints for the same kernels. On gfx1200, the marks that hold
 * the clobbers also pass through pairing. */
static void test_resources(void) {
    static const struct {
        const char *processor;
        uint64_t wave_size, by_vectors, by_scalars, by_memory;
    } cases[] = {{"gfx900", 64, 2, 8, 2}, {"gfx942", 64, 4, 7, 2}, {"gfx1200", 32, 12, 16, 8}};
    for (size_t index = 0; index < G_N_ELEMENTS(cases); index++) {
        CgenOptions options = {.processor = cases[index].processor, .output = CGEN_OUTPUT_NONE};
        CgenResult *result = compile(options, hungry_kernels);
        renew_session();
        g_assert_cmpuint(resource(result, "vectors", "vgprs"), ==, 100);
        g_assert_cmpuint(resource(result, "vectors", "scratch_bytes"), ==, 0);
        g_assert_cmpuint(resource(result, "vectors", "wave_size"), ==, cases[index].wave_size);
        g_assert_cmpuint(resource(result, "vectors", "occupancy"), ==, cases[index].by_vectors);
        g_assert_cmpuint(resource(result, "scalars", "sgprs"), >=, 96);
        g_assert_cmpuint(resource(result, "scalars", "occupancy"), ==, cases[index].by_scalars);
        g_assert_cmpuint(resource(result, "memory", "lds_bytes"), ==, 30000);
        g_assert_cmpuint(resource(result, "memory", "scratch_bytes"), ==, 4000);
        g_assert_cmpuint(resource(result, "memory", "occupancy"), ==, cases[index].by_memory);
        cgen_result_free(result);
    }
}

static void test_missing_folder(void) {
    g_assert_false(cgen_session_add_folder(session, "no such folder"));
}

int main(int count, char **arguments) {
    g_test_init(&count, &arguments, NULL);
    g_test_add_func("/library/threads", test_threads);
    g_test_add_func("/library/diagnostic", test_diagnostic);
    g_test_add_func("/library/memory-limit", test_memory_limit);
    g_test_add_func("/library/every-limit", test_every_limit);
    g_test_add_func("/library/leaks", test_leaks);
    g_test_add_func("/library/resources", test_resources);
    g_test_add_func("/library/missing-folder", test_missing_folder);
    session = cgen_session_new();
    int status = g_test_run();
    cgen_session_free(session);
    return status;
}
