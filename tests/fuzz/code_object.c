/* Code objects: the simulator loads one, reads its metadata, and runs the first steps of a kernel
 * on made-up arguments. The wait checker has a reader of its own, and gets the inputs
 * that ask for it in the header's padding. */
#define _GNU_SOURCE /* memmem */
#include "harness.h"

#include <cgen/assemble.h>
#include <cgen/run.h>
#include <elf.h>
#include <glib.h>

enum { STEPS = 60 };

/* The table of names has "NAME.kd" for each kernel. */
static char *first_kernel(CgenSource input) {
    const char *end = memmem(input.bytes, input.size, ".kd", sizeof ".kd");
    const char *start = end;
    while (start && start != input.bytes && start[-1])
        start--;
    return end ? g_strndup(start, (size_t)(end - start)) : g_strdup("kernel");
}

void try_input(CgenSession *session, CgenSource input) {
    if (input.size > EI_PAD && ((const uint8_t *)input.bytes)[EI_PAD]) {
        judge(cgen_assemble(session, &(CgenOptions){.size = sizeof(CgenOptions)}, &input,
                            CGEN_CHECK));
        return;
    }
    g_autofree char *kernel = first_kernel(input);
    judge(cgen_run(session, &(CgenLaunch){.size = sizeof(CgenLaunch),
                                          .dimensions = 1,
                                          .code_object = input.bytes,
                                          .code_object_size = input.size,
                                          .kernel = kernel,
                                          .step_limit = STEPS,
                                          .synthetic_seed = 1}));
}
