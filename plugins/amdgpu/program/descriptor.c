/* AMDGPUUsage, "Kernel Descriptor". */
#include "descriptor.h"

#include "state.h"

/* Where the descriptor's words start, in bits. */
enum { ENTRY_OFFSET = 128, RSRC3 = 352, RSRC1 = 384, RSRC2 = 416, PROPERTIES = 448 };
enum { DERIVED = 8 * DESCRIPTOR_BYTES }; /* goes into other fields, in granules */

static const struct {
    const char *name;
    uint16_t position;
    uint8_t width, preset;
    const char *feature; /* that the field needs; after '!', that rules it out */
} fields[FIELD_COUNT] = {
    {"group_segment_fixed_size", 0, 32, 0, NULL},
    {"private_segment_fixed_size", 32, 32, 0, NULL},
    {"kernarg_size", 64, 32, 0, NULL},
    {"user_sgpr_count", RSRC2 + 1, 5, 0, NULL},
    {"user_sgpr_private_segment_buffer", PROPERTIES, 1, 0, "!architected-flat-scratch"},
    {"user_sgpr_dispatch_ptr", PROPERTIES + 1, 1, 0, NULL},
    {"user_sgpr_queue_ptr", PROPERTIES + 2, 1, 0, NULL},
    {"user_sgpr_kernarg_segment_ptr", PROPERTIES + 3, 1, 0, NULL},
    {"user_sgpr_dispatch_id", PROPERTIES + 4, 1, 0, NULL},
    {"user_sgpr_flat_scratch_init", PROPERTIES + 5, 1, 0, "!architected-flat-scratch"},
    {"user_sgpr_kernarg_preload_length", PROPERTIES + 16, 7, 0, "kernarg-preload"},
    {"user_sgpr_kernarg_preload_offset", PROPERTIES + 23, 9, 0, "kernarg-preload"},
    {"user_sgpr_private_segment_size", PROPERTIES + 6, 1, 0, NULL},
    {"wavefront_size32", PROPERTIES + 10, 1, 0, "workgroup-processors"},
    {"uses_dynamic_stack", PROPERTIES + 11, 1, 0, NULL},
    {"system_sgpr_private_segment_wavefront_offset", RSRC2, 1, 0, "!architected-flat-scratch"},
    {"enable_private_segment", RSRC2, 1, 0, "architected-flat-scratch"},
    {"system_sgpr_workgroup_id_x", RSRC2 + 7, 1, 1, NULL},
    {"system_sgpr_workgroup_id_y", RSRC2 + 8, 1, 0, NULL},
    {"system_sgpr_workgroup_id_z", RSRC2 + 9, 1, 0, NULL},
    {"system_sgpr_workgroup_info", RSRC2 + 10, 1, 0, NULL},
    {"system_vgpr_workitem_id", RSRC2 + 11, 2, 0, NULL},
    {"next_free_vgpr", DERIVED, 10, 0, NULL},
    {"next_free_sgpr", DERIVED, 7, 0, NULL},
    {"accum_offset", DERIVED, 9, 4, "unified-accumulators"},
    {"named_barrier_count", RSRC3 + 14, 3, 0, "named-barriers"},
    {"reserve_vcc", DERIVED, 1, 1, NULL},
    {"reserve_flat_scratch", DERIVED, 1, 1, "!architected-flat-scratch"},
    {"reserve_xnack_mask", DERIVED, 1, 0, "xnack-support"},
    {"float_round_mode_32", RSRC1 + 12, 2, 0, NULL},
    {"float_round_mode_16_64", RSRC1 + 14, 2, 0, NULL},
    {"float_denorm_mode_32", RSRC1 + 16, 2, 0, NULL},
    {"float_denorm_mode_16_64", RSRC1 + 18, 2, 3, NULL},
    {"dx10_clamp", RSRC1 + 21, 1, 1, "!round-robin-scheduling"},
    {"ieee_mode", RSRC1 + 23, 1, 1, "!round-robin-scheduling"},
    {"fp16_overflow", RSRC1 + 26, 1, 0, "fp16-overflow-mode"},
    {"tg_split", RSRC3 + 16, 1, 0, "unified-accumulators"},
    {"workgroup_processor_mode", RSRC1 + 29, 1, 0, "workgroup-processor-mode"},
    {"memory_ordered", RSRC1 + 30, 1, 1, "workgroup-processors"},
    {"forward_progress", RSRC1 + 31, 1, 1, "workgroup-processors"},
    {"shared_vgpr_count", RSRC3, 4, 0, "workgroup-processors"},
    {"inst_pref_size", RSRC3 + 4, 8, 0, "entry-prefetch"},
    {"round_robin_scheduling", RSRC1 + 21, 1, 0, "round-robin-scheduling"},
    {"exception_fp_ieee_invalid_op", RSRC2 + 24, 1, 0, NULL},
    {"exception_fp_denorm_src", RSRC2 + 25, 1, 0, NULL},
    {"exception_fp_ieee_div_zero", RSRC2 + 26, 1, 0, NULL},
    {"exception_fp_ieee_overflow", RSRC2 + 27, 1, 0, NULL},
    {"exception_fp_ieee_underflow", RSRC2 + 28, 1, 0, NULL},
    {"exception_fp_ieee_inexact", RSRC2 + 29, 1, 0, NULL},
    {"exception_int_div_zero", RSRC2 + 30, 1, 0, NULL},
};

const char *field_name(Field field) {
    return fields[field].name;
}

bool has_field(CgenContext *context, Field field) {
    const char *feature = fields[field].feature;
    return !feature || has_feature(context, feature + (*feature == '!')) != (*feature == '!');
}

uint32_t largest_field_value(CgenContext *context, Field field) {
    switch (field) {
    case FIELD_PREFETCH_SIZE:
        return (uint32_t)parameter(context, "entry_prefetch_limit");
    case FIELD_NEXT_FREE_VGPR:
        return (uint32_t)parameter(context, "addressable_vgprs");
    case FIELD_USER_SGPR_COUNT:
        return (1U << parameter(context, "user_sgpr_count_bits")) - 1;
    case FIELD_NEXT_FREE_SGPR:
        return (uint32_t)parameter(context, "addressable_sgprs");
    case FIELD_ACCUMULATOR_OFFSET:
        return VGPR_COUNT;
    default:
        return (uint32_t)((UINT64_C(1) << fields[field].width) - 1);
    }
}

bool may_be_on(CgenContext *context, const char *feature, const char *support) {
    return has_feature(context, support) &&
           (has_feature(context, feature) || !context->object->is_chosen(context, feature));
}

Descriptor default_descriptor(CgenContext *context) {
    Descriptor descriptor;
    for (Field field = 0; field < FIELD_COUNT; field++)
        descriptor.fields[field] = fields[field].preset;
    descriptor.fields[FIELD_WAVE32] = family_of(context)->wave_size == 32;
    descriptor.fields[FIELD_RESERVE_XNACK_MASK] = may_be_on(context, "xnack", "xnack-support");
    descriptor.fields[FIELD_GROUP_SPLIT] = has_feature(context, "tgsplit");
    descriptor.fields[FIELD_WGP_MODE] = !has_feature(context, "cumode");
    return descriptor;
}

uint32_t implied_user_sgprs(const Descriptor *descriptor) {
    const uint32_t *values = descriptor->fields;
    uint32_t count = 4 * values[FIELD_PRIVATE_SEGMENT_BUFFER] + values[FIELD_PRELOAD_LENGTH] +
                     values[FIELD_PRIVATE_SIZE_INPUT];
    for (Field field = FIELD_DISPATCH_POINTER; field <= FIELD_FLAT_SCRATCH_INIT; field++)
        count += 2 * values[field];
    return count;
}

/* The pairs lie in a fixed order at the top, so each brings those above it. */
uint32_t reserved_sgprs(CgenContext *context, const Descriptor *descriptor) {
    const uint32_t *values = descriptor->fields;
    bool are_apart = has_feature(context, "workgroup-processors");
    if (values[FIELD_RESERVE_FLAT_SCRATCH] && !are_apart)
        return (uint32_t)parameter(context, "flat_scratch_extra_sgprs");
    if (values[FIELD_RESERVE_XNACK_MASK] && !are_apart)
        return 4;
    return values[FIELD_RESERVE_VCC] ? 2 : 0;
}

uint32_t total_sgprs(CgenContext *context, const Descriptor *descriptor) {
    if (has_feature(context, "sgpr-init-bug"))
        return (uint32_t)parameter(context, "total_sgpr_limit");
    return descriptor->fields[FIELD_NEXT_FREE_SGPR] + reserved_sgprs(context, descriptor);
}

uint32_t total_vgprs(CgenContext *context, uint32_t vgprs, uint32_t agprs) {
    if (agprs && has_feature(context, "unified-accumulators"))
        return (uint32_t)align_up(vgprs, ACCUMULATOR_GRANULE) + agprs;
    return larger_of(vgprs, agprs);
}

static void put(uint32_t *words, uint32_t position, uint32_t value) {
    words[position / 32] |= value << position % 32;
}

/* How many granules hold the registers, less one. */
static uint32_t granules(uint32_t count, uint32_t granule) {
    return count ? (count - 1) / granule : 0;
}

void write_descriptor(CgenContext *context, CgenSymbol kernel, CgenLocation location,
                      const Descriptor *descriptor) {
    enum { SGPR_GRANULE = 8 };
    const uint32_t *values = descriptor->fields;
    uint32_t sgprs = values[FIELD_NEXT_FREE_SGPR] + reserved_sgprs(context, descriptor);
    if (sgprs > parameter(context, "total_sgpr_limit"))
        FAIL(context, location,
             "kernel %s needs %u scalar registers with the reserved ones, and %s has %u",
             context->object->spelling(context, kernel), sgprs, context->host->processor(context),
             (uint32_t)parameter(context, "total_sgpr_limit"));
    uint32_t words[DESCRIPTOR_BYTES / WORD_BYTES] = {0};
    for (Field field = 0; field < FIELD_COUNT; field++)
        if (fields[field].position != DERIVED && has_field(context, field))
            put(words, fields[field].position, values[field]);
    bool is_unified = has_feature(context, "unified-accumulators");
    uint32_t granule = (uint32_t)parameter(context, "descriptor_vgpr_granule");
    put(words, RSRC1,
        granules(values[FIELD_NEXT_FREE_VGPR], values[FIELD_WAVE32] ? 2 * granule : granule));
    if (!has_feature(context, "workgroup-processors"))
        put(words, RSRC1 + 6, granules(total_sgprs(context, descriptor), SGPR_GRANULE));
    if (is_unified)
        put(words, RSRC3, granules(values[FIELD_ACCUMULATOR_OFFSET], ACCUMULATOR_GRANULE));

    const CgenObjectServices *object = context->object;
    object->define_companion(context, kernel, ".kd", DESCRIPTOR_BYTES);
    /* The entry counts from the descriptor's start, not from the field. */
    object->relocate(context, ENTRY_OFFSET / 8, RELOCATION_REL64, kernel, ENTRY_OFFSET / 8);
    object->append(context, words, sizeof words);
}

void print_descriptor(CgenContext *context, CgenSymbol kernel, const Descriptor *descriptor) {
    const CgenObjectServices *object = context->object;
    if (!object->wants_text(context))
        return;
    object->print(context, "\t.amdhsa_kernel %s\n", object->spelling(context, kernel));
    for (Field field = 0; field < FIELD_COUNT; field++) {
        /* The compiler never sets the first two kinds, and version 4 lacks the third. */
        bool is_optional = field == FIELD_SHARED_VGPRS || field >= FIELD_FIRST_EXCEPTION ||
                           (field == FIELD_DYNAMIC_STACK && program_state(context)->version < 5);
        if (has_field(context, field) && (descriptor->fields[field] || !is_optional))
            object->print(context, "\t\t.amdhsa_%s %u\n", fields[field].name,
                          descriptor->fields[field]);
    }
    object->print(context, "\t.end_amdhsa_kernel\n\n");
}
