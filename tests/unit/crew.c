/* A crew that fails leaves the input to one thread, so no output shows whether it did its work. The
 * order of the module's types does: a crew meets those of the bodies last. */
#include "00-support/pool.h"
#include "01-target/loader.h"
#include "01-target/target.h"
#include "03-ir/function.h"
#include "04-read/read.h"

#include <glib.h>

enum { FUNCTION_COUNT = 2000, LENGTH_OF_VARIABLE = 9999 };

static GString *module_text(void) {
    GString *text = g_string_new(NULL);
    for (int index = 1; index <= FUNCTION_COUNT; index++)
        g_string_append_printf(text,
                               "define void @f%d() {\n"
                               "  %%own = alloca [%d x i8], addrspace(5)\n"
                               "  store ptr addrspace(5) %%own, ptr addrspace(1) @last\n"
                               "  ret void\n"
                               "}\n",
                               index, index);
    g_string_append_printf(text, "@last = external addrspace(1) global [%d x i8]\n",
                           LENGTH_OF_VARIABLE);
    return text;
}

static uint64_t length_of_first_array(const GString *text, uint32_t threads) {
    Loader *loader = loader_new();
    const Plugin *plugin = loader_load(loader, "amdgpu-gfx9");
    Target target;
    target_init(&target, plugin->image, 0, plugin->family->syntax);
    Compilation compilation = {.options.threads = threads,
                               .source = {"crew.ll", text->str, text->len, 0},
                               .target = &target,
                               .family = plugin->family};
    Pool pool;
    pool_init(&pool, SIZE_MAX, text->len);
    compilation_use_pool(&compilation, &pool);
    if (setjmp(compilation.failure))
        g_assert_not_reached();
    read_module(&compilation);
    const Module *module = compilation.module;
    g_assert_cmpuint(module->aggregates.count, ==, FUNCTION_COUNT + 1);
    g_assert_true(LAST(module->symbols).body->arena == &compilation.module_arena);
    uint64_t length = module->aggregates.items[0].count;
    pool_destroy(&pool);
    loader_free(loader);
    return length;
}

static void check_crew_reads(void) {
    GString *text = module_text();
    g_assert_cmpuint(length_of_first_array(text, 1), ==, 1);
    g_assert_cmpuint(length_of_first_array(text, 3), ==, LENGTH_OF_VARIABLE);
    g_string_free(text, TRUE);
}

int main(int count, char **arguments) {
    g_test_init(&count, &arguments, NULL);
    g_test_add_func("/crew/reads", check_crew_reads);
    return g_test_run();
}
