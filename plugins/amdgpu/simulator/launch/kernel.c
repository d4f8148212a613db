/* Opens a kernel's descriptor, and refuses a launch that a runtime or the chip would refuse. */
#include <inttypes.h>
#include <string.h>

#include "launch.h"

enum { PROPERTY_WAVE32 = 1 << 10, PROPERTY_DYNAMIC_STACK = 1 << 11 };
enum { DESCRIPTOR_ALIGNMENT = 64, ENTRY_ALIGNMENT = 256, PRELOAD_PROLOGUE_BYTES = 256 };
enum { MOST_WORK_ITEMS = 1024, MOST_SCRATCH_BYTES = 1 << 20, SYNTHETIC_WORK_ITEMS = 64 };

static void read_descriptor(Run *run, Kernel *kernel) {
    const char *symbol = kernel->metadata.symbol;
    const void *bytes = find_symbol(run, symbol, sizeof(Descriptor), &kernel->descriptor_address);
    if (!bytes)
        fail(run, "the code object does not export the descriptor '%s'", symbol);
    memcpy(&kernel->descriptor, bytes, sizeof(Descriptor));
    kernel->entry = kernel->descriptor_address + (uint64_t)kernel->descriptor.entry_offset;
    if (kernel->descriptor_address % DESCRIPTOR_ALIGNMENT || kernel->entry % ENTRY_ALIGNMENT)
        fail(run, "a descriptor must be aligned to %d bytes, and a kernel's code to %d",
             DESCRIPTOR_ALIGNMENT, ENTRY_ALIGNMENT);
    if (bit_field(kernel->descriptor.preload, 0, 7))
        kernel->entry += PRELOAD_PROLOGUE_BYTES;
    kernel->wave_size = kernel->descriptor.properties & PROPERTY_WAVE32 ? 32 : 64;
}

static void count_registers(const Processor *processor, Kernel *kernel) {
    const Descriptor *descriptor = &kernel->descriptor;
    uint32_t vgpr_blocks = (uint32_t)bit_field(descriptor->resources1, 0, 6) + 1;
    uint32_t sgpr_blocks = (uint32_t)bit_field(descriptor->resources1, 6, 4) + 1;
    kernel->sgpr_count = processor->counts_sgprs ? 8 * sgpr_blocks : UINT32_MAX;
    kernel->vgpr_count = kernel->agpr_count = vgpr_blocks * processor->vgpr_granule;
    if (!processor->unified_accumulators)
        return;
    uint32_t first_accumulator = 4 * ((uint32_t)bit_field(descriptor->resources3, 0, 6) + 1);
    if (first_accumulator < kernel->vgpr_count)
        kernel->vgpr_count = first_accumulator;
    kernel->agpr_count -= kernel->vgpr_count;
}

/* A synthetic run without a global size gets one workgroup, as near to the local size as the kernel
 * allows. */
static void choose_sizes(const CgenLaunch *launch, Kernel *kernel) {
    static const uint32_t usual[3] = {SYNTHETIC_WORK_ITEMS, 1, 1};
    const KernelMetadata *metadata = &kernel->metadata;
    memcpy(kernel->local_size, launch->local_size, sizeof kernel->local_size);
    memcpy(kernel->global_size, launch->global_size, sizeof kernel->global_size);
    if (!launch->synthetic_seed || launch->global_size[0])
        return;
    uint64_t room = metadata->most_work_items;
    for (int i = 0; i < 3; i++) {
        uint64_t size = launch->local_size[0] ? launch->local_size[i] : usual[i];
        size = size < room ? size : room;
        room /= size ? size : 1;
        if (metadata->required_size[i])
            size = metadata->required_size[i];
        kernel->global_size[i] = kernel->local_size[i] = (uint32_t)size;
    }
}

static void check_sizes(Run *run, const Kernel *kernel) {
    const uint64_t *required = kernel->metadata.required_size;
    uint64_t work_items = 1;
    for (int i = 0; i < 3; i++) {
        uint32_t size = kernel->local_size[i];
        if (!size || size > MOST_WORK_ITEMS || !kernel->global_size[i])
            fail(run, "a global size must be at least 1, and a local size from 1 to %d",
                 MOST_WORK_ITEMS);
        if (required[i] && required[i] != size)
            fail(run, "the kernel requires a local size of %" PRIu64 ",%" PRIu64 ",%" PRIu64,
                 required[0], required[1], required[2]);
        work_items *= size;
    }
    uint64_t most = kernel->metadata.most_work_items;
    most = most < MOST_WORK_ITEMS ? most : MOST_WORK_ITEMS;
    if (work_items > most)
        fail(run, "the workgroup has %" PRIu64 " work-items, but the kernel takes at most %" PRIu64,
             work_items, most);
}

static void size_scratch(Run *run, Kernel *kernel) {
    uint64_t bytes = kernel->descriptor.scratch_bytes;
    if (kernel->descriptor.properties & PROPERTY_DYNAMIC_STACK)
        bytes += run->launch->stack_bytes;
    if (bytes > MOST_SCRATCH_BYTES)
        fail(run, "a work-item needs %" PRIu64 " bytes of scratch, but may have %d", bytes,
             MOST_SCRATCH_BYTES);
    kernel->scratch_bytes = (uint32_t)round_up(bytes, 4);
}

void open_kernel(Run *run) {
    Kernel *kernel = run->kernel = allocate(run, sizeof *kernel);
    kernel->metadata = read_metadata(run, run->launch->kernel);
    read_descriptor(run, kernel);
    choose_processor(run, run->object->flags, kernel->wave_size);
    count_registers(&run->processor, kernel);
    choose_sizes(run->launch, kernel);
    check_sizes(run, kernel);
    size_scratch(run, kernel);
}
