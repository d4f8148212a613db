/* A compiled kernel's descriptor. */
#include "../allocation/allocation.h"
#include "descriptor.h"
#include "state.h"

enum {
    ASSUMED_STACK_BYTES = 16384, /* where version 4 has no way to say that the need is unknown */
    PREFETCH_BYTES = 128,
};

uint32_t vgpr_ceiling(CgenContext *context, CgenSymbol function) {
    uint32_t lanes = family_of(context)->wave_size;
    uint32_t simds =
        has_feature(context, "workgroup-processors") && has_feature(context, "cumode") ? 2 : 4;
    uint32_t waves =
        (largest_workgroup_of(context, function) + lanes * simds - 1) / (lanes * simds);
    uint32_t file = (uint32_t)parameter(context, "vgpr_file_words") / lanes;
    uint32_t granule = (uint32_t)parameter(context, "vgpr_file_granule_words") / lanes;
    uint32_t share = file / waves / granule * granule;
    uint32_t limit = largest_field_value(context, FIELD_NEXT_FREE_VGPR);
    return share < limit ? share : limit;
}

/* A function of another module may use any register that the kernel can have. */
static Usage complete_usage(CgenContext *context, const Kernel *kernel) {
    Usage usage = state_of(context, kernel->symbol)->usage;
    if (usage.is_incomplete) {
        Usage largest = program_state(context)->shared->largest;
        largest.calls_outside &= usage.calls_unknown;
        uint32_t own = usage.stack_bytes;
        merge_usage(&usage, &largest);
        usage.stack_bytes = own;
    }
    if (!usage.calls_outside)
        return usage;
    uint32_t vgprs = vgpr_ceiling(context, kernel->symbol);
    if (has_feature(context, "unified-accumulators"))
        vgprs /= 2;
    merge_usage(&usage, &(Usage){.sgprs = (uint32_t)parameter(context, "numbered_sgpr_limit"),
                                 .vgprs = vgprs,
                                 .agprs = has_feature(context, "mai-insts") ? vgprs : 0,
                                 .uses_vcc = true});
    return usage;
}

static void set_registers(CgenContext *context, const Kernel *kernel, const Usage *usage,
                          uint32_t *fields) {
    uint32_t vgprs = larger_of(usage->vgprs, 1);
    if (!has_feature(context, "packed-tid"))
        vgprs = larger_of(vgprs, fields[FIELD_ITEM_IDS] + 1);
    fields[FIELD_ACCUMULATOR_OFFSET] = (uint32_t)align_up(vgprs, ACCUMULATOR_GRANULE);
    fields[FIELD_NEXT_FREE_VGPR] = total_vgprs(context, vgprs, usage->agprs);
    fields[FIELD_NEXT_FREE_SGPR] = larger_of(usage->sgprs, 1);
    fields[FIELD_RESERVE_VCC] = usage->uses_vcc;
    if (has_field(context, FIELD_RESERVE_FLAT_SCRATCH))
        fields[FIELD_RESERVE_FLAT_SCRATCH] =
            usage->names_flat_scratch || (fields[FIELD_FLAT_SCRATCH_INIT] && kernel->has_scratch);
    const CgenSymbolSummary *summary = summary_of(context, kernel->symbol);
    for (Field field = FIELD_NEXT_FREE_VGPR; field <= FIELD_NEXT_FREE_SGPR; field++)
        if (fields[field] > largest_field_value(context, field))
            FAIL(context, summary->location, "kernel '%s' needs %u %s registers, and %s has %u",
                 summary->name, fields[field], field == FIELD_NEXT_FREE_VGPR ? "vector" : "scalar",
                 context->host->processor(context), largest_field_value(context, field));
}

static void set_inputs(CgenContext *context, const Kernel *kernel, uint32_t *fields) {
    for (Input input = INPUT_DISPATCH_POINTER; input <= INPUT_FLAT_SCRATCH; input++)
        fields[FIELD_DISPATCH_POINTER + input] = kernel->inputs >> input & 1;
    for (uint32_t dimension = 0; dimension < DIMENSIONS; dimension++) {
        fields[FIELD_GROUP_X + dimension] = kernel->inputs >> (INPUT_GROUP_X + dimension) & 1;
        if (kernel->inputs & INPUT_BIT(INPUT_ITEM_X + dimension))
            fields[FIELD_ITEM_IDS] = dimension;
    }
    fields[FIELD_PRIVATE_SEGMENT_BUFFER] = scratch_is_buffer(context);
    fields[FIELD_PRELOAD_LENGTH] = kernel->arguments.preloaded_words;
    fields[FIELD_USER_SGPR_COUNT] = kernel->user_sgprs;
    fields[FIELD_WAVE_OFFSET] = fields[FIELD_PRIVATE_SEGMENT] = kernel->has_scratch;
}

static bool keeps_denormals(const char *mode) {
    return strncmp(mode, "preserve-sign", strlen("preserve-sign")) != 0 &&
           strncmp(mode, "positive-zero", strlen("positive-zero")) != 0;
}

/* The attribute is "results,operands". Bit 0 of the field keeps operands, and bit 1 results. */
static uint32_t denormal_mode(const char *attribute) {
    if (!attribute)
        return 3;
    const char *comma = strchr(attribute, ',');
    return keeps_denormals(comma ? comma + 1 : attribute) | keeps_denormals(attribute) << 1;
}

static void set_modes(CgenContext *context, CgenSymbol kernel, uint32_t *fields) {
    const char *all = context->ir->attribute(context, kernel, "denormal-fp-math");
    const char *single = context->ir->attribute(context, kernel, "denormal-fp-math-f32");
    const char *ieee = context->ir->attribute(context, kernel, "amdgpu-ieee");
    const char *clamp = context->ir->attribute(context, kernel, "amdgpu-dx10-clamp");
    fields[FIELD_DENORMALS_32] = denormal_mode(single ? single : all);
    fields[FIELD_DENORMALS_16_64] = denormal_mode(all);
    fields[FIELD_IEEE_MODE] = !ieee || !strcmp(ieee, "true");
    fields[FIELD_DX10_CLAMP] = !clamp || !strcmp(clamp, "true");
}

static void set_sizes(CgenContext *context, const Kernel *kernel, const Usage *usage,
                      uint32_t *fields) {
    bool can_be_dynamic = program_state(context)->version >= 5;
    uint64_t stack = usage->stack_bytes;
    if (usage->has_dynamic_stack && !can_be_dynamic)
        stack += ASSUMED_STACK_BYTES;
    check_stack_bytes(context, kernel->symbol, stack);
    fields[FIELD_PRIVATE_SEGMENT_SIZE] = (uint32_t)stack;
    fields[FIELD_DYNAMIC_STACK] = usage->has_dynamic_stack && can_be_dynamic;
    fields[FIELD_GROUP_SEGMENT_SIZE] = kernel->lds_bytes;
    fields[FIELD_KERNARG_SIZE] = argument_segment_bytes(context, kernel);
    uint64_t lines = (kernel->code_bytes + PREFETCH_BYTES - 1) / PREFETCH_BYTES;
    uint32_t most = largest_field_value(context, FIELD_PREFETCH_SIZE);
    fields[FIELD_PREFETCH_SIZE] = lines < most ? (uint32_t)lines : most;
}

/* The occupancy that each resource would allow by itself, where that is below the chip's. */
static void report_limits(CgenContext *context, const Kernel *kernel, uint32_t sgprs,
                          uint32_t vgprs) {
    uint32_t workgroup = largest_workgroup_of(context, kernel->symbol);
    const struct {
        const char *name;
        uint32_t waves;
    } limits[] = {
        {"occupancy_by_sgprs", kernel_occupancy(context, sgprs, 0, 0, workgroup)},
        {"occupancy_by_vgprs", kernel_occupancy(context, 0, vgprs, 0, workgroup)},
        {"occupancy_by_lds", kernel_occupancy(context, 0, 0, kernel->lds_bytes, workgroup)},
    };
    for (size_t index = 0; index < COUNT_OF(limits); index++)
        if (limits[index].waves < kernel_occupancy(context, 0, 0, 0, workgroup))
            context->object->report_resource(context, kernel->symbol, limits[index].name,
                                             limits[index].waves);
}

static void report_resources(CgenContext *context, const Kernel *kernel, const Usage *usage,
                             const Descriptor *descriptor) {
    uint32_t sgprs = total_sgprs(context, descriptor);
    uint32_t vgprs = descriptor->fields[FIELD_NEXT_FREE_VGPR];
    const struct {
        const char *name;
        uint32_t value;
    } resources[] = {
        {"sgprs", sgprs},
        {"vgprs", vgprs},
        {"agprs", usage->agprs},
        {"scratch_bytes", descriptor->fields[FIELD_PRIVATE_SEGMENT_SIZE]},
        {"dynamic_stack", usage->has_dynamic_stack},
        {"lds_bytes", kernel->lds_bytes},
        {"wave_size", family_of(context)->wave_size},
        {"occupancy", kernel_occupancy(context, sgprs, vgprs, kernel->lds_bytes,
                                       largest_workgroup_of(context, kernel->symbol))},
    };
    for (size_t index = 0; index < COUNT_OF(resources); index++)
        context->object->report_resource(context, kernel->symbol, resources[index].name,
                                         resources[index].value);
    if (context->host->option(context, "report"))
        report_limits(context, kernel, sgprs, vgprs);
}

void finish_kernel(CgenContext *context, Kernel *kernel) {
    Usage usage = complete_usage(context, kernel);
    Descriptor descriptor = default_descriptor(context);
    set_inputs(context, kernel, descriptor.fields);
    set_registers(context, kernel, &usage, descriptor.fields);
    set_sizes(context, kernel, &usage, descriptor.fields);
    set_modes(context, kernel->symbol, descriptor.fields);
    context->object->enter_section(context, CGEN_CONTENTS_CONSTANTS);
    context->object->align(context, DESCRIPTOR_BYTES, 0);
    context->object->print(context, "\t.p2align %d, 0\n", __builtin_ctz(DESCRIPTOR_BYTES));
    print_descriptor(context, kernel->symbol, &descriptor);
    write_descriptor(context, kernel->symbol, summary_of(context, kernel->symbol)->location,
                     &descriptor);
    kernel->metadata = describe_kernel(context, kernel, &descriptor, usage.agprs);
    report_resources(context, kernel, &usage, &descriptor);
}
