/* Runs LLVM's programs, each on many kernels at once, because starting one takes longer than
 * compiling a kernel. */
#include "runs.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

__attribute__((format(printf, 1, 2))) static char *run_tool(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *command = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *errors = NULL;
    g_autoptr(GError) error = NULL;
    int status;
    if (g_spawn_command_line_sync(command, NULL, &errors, &status, &error) &&
        g_spawn_check_wait_status(status, &error))
        return NULL;
    char *cause = errors && *errors ? errors : error->message;
    return g_strdup_printf("%.*s: %.*s", (int)strcspn(command, " "), command,
                           (int)strcspn(cause, "\n"), cause);
}

static void write_module(const GString *text) {
    unlink("module.ll"); /* to replace a file would wait for the disk */
    if (!g_file_set_contents("module.ll", text->str, (gssize)text->len, NULL))
        g_error("cannot write a temporary file");
}

/* The host's minnum may give either zero, where the IR's gives the lesser. */
static const char *const host_words[][2] = {{"amdgpu_kernel ", ""},
                                            {"@llvm.amdgcn.", "@host."},
                                            {"@llvm.minnum.", "@llvm.minimumnum."},
                                            {"@llvm.maxnum.", "@llvm.maximumnum."},
                                            {"\ndeclare ", "\n; "},
                                            {"\nuselistorder ", "\n; "},
                                            {"\ntarget ", "\n; "}};

char *compile_for_host(const Program *programs, int count, bool is_hasty, void **library) {
    g_autoptr(GString) module = g_string_new(NULL);
    for (int i = 0; i < count; i++) {
        g_autoptr(GString) text = g_string_new(programs[i].text->str);
        for (size_t word = 0; word < G_N_ELEMENTS(host_words); word++)
            g_string_replace(text, host_words[word][0], host_words[word][1], 0);
        g_string_append(module, text->str);
    }
    write_module(g_string_append(module, host_declarations));
    /* With AVX-512, llc gets some programs wrong and crashes on others. */
    char *complaint = run_tool("llc-22 -O0 -mcpu=native -mattr=-avx512f -relocation-model=pic "
                               "-disable-verify %s -filetype=obj module.ll -o host.o",
                               is_hasty ? "-combiner-disabled" : "");
    if (complaint || (complaint = run_tool("cc -shared host.o -lm -o host.so")))
        return complaint;
    /* The loader knows a library by its name, and one of each kind may be open. */
    const char *name = is_hasty ? "./hasty.so" : "./careful.so";
    rename("host.so", name);
    *library = dlopen(name, RTLD_NOW);
    return *library ? NULL : g_strdup(dlerror());
}

char *compile_with_llc(const Program *programs, int count, GBytes **code) {
    g_autoptr(GString) module = g_string_new(NULL);
    for (int i = 0; i < count; i++)
        g_string_append(module, programs[i].text->str);
    /* llc gives up on budgets that cgen keeps. */
    g_string_replace(module, "\"amdgpu-num-", "\"unused-", 0);
    write_module(module);
    /* On a rare program it does not end. */
    char *complaint = run_tool("timeout 30 llc-22 -O1 -mtriple=amdgcn-amd-amdhsa -mcpu=%s "
                               "-mattr=%s -filetype=obj module.ll -o llc.o",
                               programs->chip->processor, programs->chip->features);
    if (complaint || (complaint = run_tool("ld.lld-22 -shared llc.o -o llc.hsaco")))
        return complaint;
    char *bytes;
    gsize size;
    if (!g_file_get_contents("llc.hsaco", &bytes, &size, NULL))
        return g_strdup("cannot read llc's code");
    *code = g_bytes_new_take(bytes, size);
    return NULL;
}

char *run_passes(GString *text, const char *passes) {
    write_module(text);
    g_autofree char *quoted = g_shell_quote(passes), *result = NULL;
    char *complaint =
        run_tool("opt-22 -S -mtriple=amdgcn-amd-amdhsa -passes=%s module.ll -o opt.ll", quoted);
    if (!complaint && g_file_get_contents("opt.ll", &result, NULL, NULL))
        g_string_assign(text, result);
    return complaint;
}
