/* Descriptions. One that compiles must give an image that the loader and the conformance kit's
 * table check accept, and that can be described. */
#define _GNU_SOURCE /* memfd_create, memmem */
#include "harness.h"

#include "01-target/validate.h"
#include "02-encoding/describe.h"

#include <cgen/kit.h>
#include <glib.h>
#include <sys/mman.h>
#include <unistd.h>

static void use_image(const CgenImage *image, size_t size) {
    g_assert_cmpstr(image_problem(image, size), ==, NULL);
    Arena arena = {0};
    Text text = {0};
    g_assert_cmpstr(image_fault(image), ==, NULL);
    Target target;
    target_init(&target, image, 0, NULL);
    describe_target(&target, (Writer){&arena, &text});
    for (uint32_t id = 0; id < target_count(&target, CGEN_SECTION_OPERATIONS); id++)
        describe_instruction(&target, operation_name(&target, id), (Writer){&arena, &text});
    arena_destroy(&arena);
}

void try_input(CgenSession *session, CgenSource input) {
    /* A made-up path could name any file of the machine. */
    if (memmem(input.bytes, input.size, "extends", strlen("extends")))
        return;
    int file = memfd_create("description", 0);
    g_assert_cmpint(write(file, input.bytes, input.size), ==, input.size);
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", file);
    CgenResult *result = cgen_compile_description(session, path);
    close(file);
    if (result->succeeded)
        use_image(result->output, result->output_size);
    judge(result);
}
