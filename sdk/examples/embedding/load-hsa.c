/* Compiles a kernel for the first GPU, and loads it with the HSA runtime.
 *
 * This needs an AMD GPU and its driver. The tests only build it: it has never been run. */
#include <cgen.h>
#include <hsa/hsa.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static const char kernel[] = "define amdgpu_kernel void @answer(ptr addrspace(1) %place) {\n"
                             "  store i32 42, ptr addrspace(1) %place\n"
                             "  ret void\n"
                             "}\n";

static void check(hsa_status_t status, const char *step) {
    if (status == HSA_STATUS_SUCCESS)
        return;
    (void)fprintf(stderr, "load-hsa: %s failed with HSA status 0x%x\n", step, status);
    exit(1);
}

static hsa_status_t take_if_gpu(hsa_agent_t agent, void *gpu) {
    hsa_device_type_t type;
    hsa_status_t status = hsa_agent_get_info(agent, HSA_AGENT_INFO_DEVICE, &type);
    if (status != HSA_STATUS_SUCCESS || type != HSA_DEVICE_TYPE_GPU)
        return status;
    *(hsa_agent_t *)gpu = agent;
    return HSA_STATUS_INFO_BREAK;
}

static CgenResult *compile(const char *processor) {
    CgenSession *session = cgen_session_new();
    CgenOptions options = {
        .size = sizeof options, .output = CGEN_OUTPUT_LOADABLE, .processor = processor};
    CgenSource source = {"answer.ll", kernel, sizeof kernel};
    CgenResult *code = cgen_compile(session, &options, &source);
    cgen_session_free(session);
    for (size_t index = 0; index < code->diagnostic_count; index++)
        (void)fprintf(stderr, "load-hsa: %s\n", code->diagnostics[index].message);
    if (!code->succeeded)
        exit(1);
    return code;
}

static hsa_executable_t load(hsa_agent_t gpu, hsa_code_object_reader_t reader) {
    hsa_profile_t profile;
    check(hsa_agent_get_info(gpu, HSA_AGENT_INFO_PROFILE, &profile), "asking for the profile");
    hsa_executable_t executable;
    check(hsa_executable_create_alt(profile, HSA_DEFAULT_FLOAT_ROUNDING_MODE_DEFAULT, NULL,
                                    &executable),
          "creating an executable");
    check(hsa_executable_load_agent_code_object(executable, gpu, reader, NULL, NULL), "loading");
    check(hsa_executable_freeze(executable, NULL), "freezing");
    return executable;
}

/* What a dispatch packet takes as its kernel_object. */
static uint64_t find_kernel(hsa_executable_t executable, hsa_agent_t gpu, const char *descriptor) {
    hsa_executable_symbol_t symbol;
    check(hsa_executable_get_symbol_by_name(executable, descriptor, &gpu, &symbol),
          "finding the kernel");
    uint64_t address;
    check(
        hsa_executable_symbol_get_info(symbol, HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_OBJECT, &address),
        "asking for its address");
    return address;
}

int main(void) {
    hsa_agent_t gpu = {0};
    if (hsa_init() != HSA_STATUS_SUCCESS ||
        hsa_iterate_agents(take_if_gpu, &gpu) != HSA_STATUS_INFO_BREAK) {
        (void)fputs("load-hsa: this example needs an AMD GPU and its driver, and found none\n",
                    stderr);
        return 1;
    }
    char processor[64];
    check(hsa_agent_get_info(gpu, HSA_AGENT_INFO_NAME, processor), "asking for the GPU's name");

    CgenResult *code = compile(processor);
    hsa_code_object_reader_t reader;
    check(hsa_code_object_reader_create_from_memory(code->output, code->output_size, &reader),
          "reading the code object");
    hsa_executable_t executable = load(gpu, reader);
    printf("loaded on %s at 0x%" PRIx64 "\n", processor, find_kernel(executable, gpu, "answer.kd"));

    hsa_executable_destroy(executable);
    hsa_code_object_reader_destroy(reader);
    cgen_result_free(code);
    hsa_shut_down();
    return 0;
}
