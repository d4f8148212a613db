/* Compiles a kernel in memory, and runs it on the simulator. Usage: jit [PROCESSOR] */
#include <cgen.h>
#include <cgen/run.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static const char kernel[] = "define amdgpu_kernel void @square(ptr addrspace(1) %numbers) {\n"
                             "  %id = call i32 @llvm.amdgcn.workitem.id.x()\n"
                             "  %place = getelementptr i32, ptr addrspace(1) %numbers, i32 %id\n"
                             "  %number = load i32, ptr addrspace(1) %place\n"
                             "  %square = mul i32 %number, %number\n"
                             "  store i32 %square, ptr addrspace(1) %place\n"
                             "  ret void\n"
                             "}\n";

static CgenResult *check(CgenResult *result) {
    for (size_t index = 0; index < result->diagnostic_count; index++)
        (void)fprintf(stderr, "jit: %s\n", result->diagnostics[index].message);
    if (!result->succeeded)
        exit(1);
    return result;
}

int main(int count, char **arguments) {
    CgenSession *session = cgen_session_new();
#ifdef PLUGIN_FOLDER /* the static library cannot know where it was installed */
    cgen_session_add_folder(session, PLUGIN_FOLDER);
#endif
    CgenOptions options = {.size = sizeof options,
                           .output = CGEN_OUTPUT_LOADABLE,
                           .processor = count > 1 ? arguments[1] : "gfx1200"};
    CgenSource source = {"square.ll", kernel, sizeof kernel};
    CgenResult *code = check(cgen_compile(session, &options, &source));
    for (size_t index = 0; index < code->resource_count; index++)
        printf("%s: %" PRIu64 "\n", code->resources[index].name, code->resources[index].value);

    int32_t numbers[8] = {1, 2, 3, 4, 5, 6, 7, 8};
    CgenArgument buffer = {.kind = CGEN_ARGUMENT_BUFFER, .data = numbers, .size = sizeof numbers};
    CgenLaunch launch = {.size = sizeof launch,
                         .code_object = code->output,
                         .code_object_size = code->output_size,
                         .kernel = "square",
                         .dimensions = 1,
                         .global_size = {8, 1, 1},
                         .local_size = {8, 1, 1},
                         .step_limit = 1000,
                         .arguments = &buffer,
                         .argument_count = 1};
    cgen_result_free(check(cgen_run(session, &launch)));
    for (int index = 0; index < 8; index++)
        printf("%" PRId32 "%c", numbers[index], index < 7 ? ' ' : '\n');

    cgen_result_free(code);
    cgen_session_free(session);
    return 0;
}
