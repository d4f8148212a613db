/* What a runtime reads about each kernel: AMDGPUUsage, "Code Object Metadata". */
#include "descriptor.h"
#include "document.h"
#include "state.h"

#include <stdio.h>

/* A piece of an attribute's value. */
typedef struct Span {
    const char *text;
    size_t length;
} Span;

static void add_number(CgenContext *context, Entry *map, const char *key, int64_t number) {
    add_member(map, key, new_number(context, ENTRY_NUMBER, number));
}

static void add_truth(CgenContext *context, Entry *map, const char *key, bool truth) {
    add_member(map, key, new_number(context, ENTRY_TRUTH, truth));
}

/* Empty or absent text is left out. */
static void add_span(CgenContext *context, Entry *map, const char *key, Span span) {
    if (span.length)
        add_member(map, key, new_text(context, span.text, span.length));
}

static void add_text(CgenContext *context, Entry *map, const char *key, const char *text) {
    add_span(context, map, key, (Span){text, text ? strlen(text) : 0});
}

/* A list of the numbers in the text, if it has as many as are wanted. */
static void add_numbers(CgenContext *context, Entry *map, const char *key, const char *text,
                        uint32_t count) {
    uint32_t numbers[DIMENSIONS];
    if (read_numbers(text, numbers, count) != count)
        return;
    Entry *list = add_member(map, key, new_entry(context, ENTRY_LIST));
    for (uint32_t index = 0; index < count; index++)
        add_number(context, list, NULL, numbers[index]);
}

static Span take_line(const char **lines) {
    if (!*lines)
        return (Span){"", 0};
    Span line = {*lines, strcspn(*lines, "\n")};
    *lines += line.length + (line.text[line.length] != '\0');
    return line;
}

static bool contains(Span span, const char *word) {
    size_t length = strlen(word);
    for (size_t start = 0; start + length <= span.length; start++)
        if (!memcmp(span.text + start, word, length))
            return true;
    return false;
}

static bool equals(Span span, const char *word) {
    return span.length == strlen(word) && contains(span, word);
}

/* What OpenCL's front end says of an argument. */
enum { NOTE_NAME, NOTE_TYPE, NOTE_BASE_TYPE, NOTE_ACCESS, NOTE_QUALIFIERS, NOTE_COUNT };

static const char *const note_names[NOTE_COUNT] = {
    "!kernel_arg_name", "!kernel_arg_type", "!kernel_arg_base_type", "!kernel_arg_access_qual",
    "!kernel_arg_type_qual"};

static const char *opaque_kind(const Span *notes) {
    Span type = notes[NOTE_BASE_TYPE];
    if (contains(notes[NOTE_QUALIFIERS], "pipe"))
        return "pipe";
    if (type.length > strlen("image1d") && !strncmp(type.text, "image", strlen("image")) &&
        strchr("123", type.text[strlen("image")]) && !memcmp(type.text + type.length - 2, "_t", 2))
        return "image";
    if (equals(type, "sampler_t"))
        return "sampler";
    return equals(type, "queue_t") ? "queue" : NULL;
}

/* What lies in the argument segment. */
static CgenType argument_type(const CgenParameter *parameter) {
    return parameter->passing & CGEN_PASS_BY_REFERENCE ? parameter->pointee_type : parameter->type;
}

static void describe_pointer(CgenContext *context, Entry *map, const CgenParameter *parameter) {
    static const char *const spaces[] = {"generic", "global",   "region",
                                         "local",   "constant", "private"};
    uint32_t space = CGEN_SPACE_OF(argument_type(parameter));
    add_text(context, map, ".value_kind",
             space == SPACE_LOCAL ? "dynamic_shared_pointer" : "global_buffer");
    add_text(context, map, ".address_space", space < COUNT_OF(spaces) ? spaces[space] : NULL);
    if (space == SPACE_LOCAL)
        add_number(context, map, ".pointee_align", larger_of(parameter->alignment, 1));
}

static bool is_pointer(const CgenParameter *parameter) {
    CgenType type = argument_type(parameter);
    /* LLVM takes a fat buffer pointer apart before it writes the metadata. */
    return CGEN_KIND_OF(type) == CGEN_KIND_POINTER && !CGEN_LENGTH_OF(type) &&
           CGEN_SPACE_OF(type) != SPACE_BUFFER_POINTER;
}

static void describe_argument(CgenContext *context, Entry *map, const CgenParameter *parameter,
                              const Span *notes) {
    static const char *const qualifiers[][2] = {{"const", ".is_const"},
                                                {"restrict", ".is_restrict"},
                                                {"volatile", ".is_volatile"},
                                                {"pipe", ".is_pipe"}};
    add_number(context, map, ".size", argument_bytes(context, parameter));
    const char *kind = opaque_kind(notes);
    if (!kind && is_pointer(parameter))
        describe_pointer(context, map, parameter);
    else
        add_text(context, map, ".value_kind", kind ? kind : "by_value");
    if (notes[NOTE_NAME].length)
        add_span(context, map, ".name", notes[NOTE_NAME]);
    else
        add_text(context, map, ".name", parameter->name);
    add_span(context, map, ".type_name", notes[NOTE_TYPE]);
    Span access = notes[NOTE_ACCESS];
    if (equals(access, "read_only") || equals(access, "write_only") || equals(access, "read_write"))
        add_span(context, map, ".access", access);
    if (is_pointer(parameter) && parameter->passing & CGEN_PASS_NO_ALIAS &&
        parameter->passing & (CGEN_PASS_READ_ONLY | CGEN_PASS_WRITE_ONLY))
        add_text(context, map, ".actual_access",
                 parameter->passing & CGEN_PASS_READ_ONLY ? "read_only" : "write_only");
    for (size_t index = 0; index < COUNT_OF(qualifiers); index++)
        if (contains(notes[NOTE_QUALIFIERS], qualifiers[index][0]))
            add_truth(context, map, qualifiers[index][1], true);
}

static void add_explicit_arguments(CgenContext *context, Entry *list, const Kernel *kernel) {
    const CgenSignature *signature = context->ir->signature(context, kernel->symbol);
    const char *lines[NOTE_COUNT];
    for (size_t note = 0; note < NOTE_COUNT; note++)
        lines[note] = context->ir->attribute(context, kernel->symbol, note_names[note]);
    for (uint32_t index = 0; index < signature->parameter_count; index++) {
        Span notes[NOTE_COUNT];
        for (size_t note = 0; note < NOTE_COUNT; note++)
            notes[note] = take_line(&lines[note]);
        Entry *map = add_member(list, NULL, new_entry(context, ENTRY_MAP));
        add_number(context, map, ".offset", kernel->arguments.offsets[index]);
        describe_argument(context, map, &signature->parameters[index], notes);
    }
}

typedef enum Condition { ALWAYS, IF_PRINTF, IF_DYNAMIC_LDS, IF_NO_APERTURES, IF_QUEUE } Condition;

typedef struct Hidden {
    const char *kind;
    uint8_t offset, size;
    Condition condition;
    const char *unless; /* an attribute that says it is not used */
} Hidden;

/* Of two at one offset, the first that applies is taken. */
static const Hidden hidden_v4[] = {
    {"hidden_global_offset_x", 0, 8, ALWAYS, NULL},
    {"hidden_global_offset_y", 8, 8, ALWAYS, NULL},
    {"hidden_global_offset_z", 16, 8, ALWAYS, NULL},
    {"hidden_printf_buffer", 24, 8, IF_PRINTF, NULL},
    {"hidden_hostcall_buffer", 24, 8, ALWAYS, "amdgpu-no-hostcall-ptr"},
    {"hidden_none", 24, 8, ALWAYS, NULL},
    {"hidden_default_queue", 32, 8, ALWAYS, "amdgpu-no-default-queue"},
    {"hidden_none", 32, 8, ALWAYS, NULL},
    {"hidden_completion_action", 40, 8, ALWAYS, "amdgpu-no-completion-action"},
    {"hidden_none", 40, 8, ALWAYS, NULL},
    {"hidden_multigrid_sync_arg", 48, 8, ALWAYS, "amdgpu-no-multigrid-sync-arg"},
    {"hidden_none", 48, 8, ALWAYS, NULL},
    {0},
};

static const Hidden hidden_v5[] = {
    {"hidden_block_count_x", 0, 4, ALWAYS, NULL},
    {"hidden_block_count_y", 4, 4, ALWAYS, NULL},
    {"hidden_block_count_z", 8, 4, ALWAYS, NULL},
    {"hidden_group_size_x", 12, 2, ALWAYS, NULL},
    {"hidden_group_size_y", 14, 2, ALWAYS, NULL},
    {"hidden_group_size_z", 16, 2, ALWAYS, NULL},
    {"hidden_remainder_x", 18, 2, ALWAYS, NULL},
    {"hidden_remainder_y", 20, 2, ALWAYS, NULL},
    {"hidden_remainder_z", 22, 2, ALWAYS, NULL},
    {"hidden_global_offset_x", 40, 8, ALWAYS, NULL},
    {"hidden_global_offset_y", 48, 8, ALWAYS, NULL},
    {"hidden_global_offset_z", 56, 8, ALWAYS, NULL},
    {"hidden_grid_dims", 64, 2, ALWAYS, NULL},
    {"hidden_printf_buffer", 72, 8, IF_PRINTF, NULL},
    {"hidden_hostcall_buffer", 80, 8, ALWAYS, "amdgpu-no-hostcall-ptr"},
    {"hidden_multigrid_sync_arg", 88, 8, ALWAYS, "amdgpu-no-multigrid-sync-arg"},
    {"hidden_heap_v1", 96, 8, ALWAYS, "amdgpu-no-heap-ptr"},
    {"hidden_default_queue", 104, 8, ALWAYS, "amdgpu-no-default-queue"},
    {"hidden_completion_action", 112, 8, ALWAYS, "amdgpu-no-completion-action"},
    {"hidden_dynamic_lds_size", 120, 4, IF_DYNAMIC_LDS, NULL},
    {"hidden_private_base", HIDDEN_PRIVATE_BASE, 4, IF_NO_APERTURES, NULL},
    {"hidden_shared_base", HIDDEN_SHARED_BASE, 4, IF_NO_APERTURES, NULL},
    {"hidden_queue_ptr", HIDDEN_QUEUE_POINTER, 8, IF_QUEUE, NULL},
    {0},
};

static bool takes_lds_pointer(CgenContext *context, const Kernel *kernel) {
    const CgenSignature *signature = context->ir->signature(context, kernel->symbol);
    for (uint32_t index = 0; index < signature->parameter_count; index++)
        if (signature->parameters[index].type == CGEN_POINTER(SPACE_LOCAL))
            return true;
    return false;
}

static bool applies(CgenContext *context, const Kernel *kernel, const Hidden *hidden) {
    switch (hidden->condition) {
    case IF_PRINTF:
        return context->object->next_metadata(context, "llvm.printf.fmts", &(uint32_t){0});
    case IF_DYNAMIC_LDS:
        return kernel->has_dynamic_lds || takes_lds_pointer(context, kernel);
    case IF_NO_APERTURES:
        return !has_feature(context, "aperture-regs");
    case IF_QUEUE:
        return !has_feature(context, "trap-finds-queue") ||
               !context->ir->attribute(context, kernel->symbol, "amdgpu-no-queue-ptr");
    default:
        return !hidden->unless || !context->ir->attribute(context, kernel->symbol, hidden->unless);
    }
}

static void add_hidden_arguments(CgenContext *context, Entry *list, const Kernel *kernel) {
    uint32_t bytes = hidden_bytes(context, kernel);
    uint32_t end = 0;
    for (const Hidden *hidden = program_state(context)->version >= 5 ? hidden_v5 : hidden_v4;
         hidden->kind && hidden->offset + hidden->size <= bytes; hidden++) {
        if (hidden->offset < end || !applies(context, kernel, hidden))
            continue;
        Entry *map = add_member(list, NULL, new_entry(context, ENTRY_MAP));
        add_number(context, map, ".offset", kernel->arguments.hidden_offset + hidden->offset);
        add_number(context, map, ".size", hidden->size);
        add_text(context, map, ".value_kind", hidden->kind);
        end = hidden->offset + hidden->size;
    }
}

static void add_launch_bounds(CgenContext *context, Entry *map, CgenSymbol kernel) {
    static const char *const group_keys[DIMENSIONS] = {
        ".max_num_workgroups_x", ".max_num_workgroups_y", ".max_num_workgroups_z"};
    const CgenIrServices *ir = context->ir;
    add_number(context, map, ".max_flat_workgroup_size", largest_workgroup_of(context, kernel));
    add_numbers(context, map, ".reqd_workgroup_size",
                ir->attribute(context, kernel, "!reqd_work_group_size"), DIMENSIONS);
    add_numbers(context, map, ".workgroup_size_hint",
                ir->attribute(context, kernel, "!work_group_size_hint"), DIMENSIONS);
    uint32_t groups[DIMENSIONS];
    uint32_t count = read_numbers(ir->attribute(context, kernel, "amdgpu-max-num-workgroups"),
                                  groups, DIMENSIONS);
    for (uint32_t index = 0; index < count; index++)
        if (groups[index] && groups[index] != UINT32_MAX)
            add_number(context, map, group_keys[index], groups[index]);
    const char *uniform = ir->attribute(context, kernel, "uniform-work-group-size");
    if (uniform && strcmp(uniform, "false") != 0 && program_state(context)->version >= 5)
        add_number(context, map, ".uniform_work_group_size", 1);
}

/* The hint is a type and whether it is signed, and is written as OpenCL spells it. */
static void add_type_hint(CgenContext *context, Entry *map, CgenSymbol kernel) {
    static const struct {
        CgenType type;
        const char *name;
    } elements[] = {{CGEN_I8, "char"},   {CGEN_I16, "short"}, {CGEN_I32, "int"},
                    {CGEN_I64, "long"},  {CGEN_F16, "half"},  {CGEN_F32, "float"},
                    {CGEN_F64, "double"}};
    uint32_t hint[2];
    if (read_numbers(context->ir->attribute(context, kernel, "!vec_type_hint"), hint, 2) != 2)
        return;
    const char *element = "unknown";
    for (size_t index = 0; index < COUNT_OF(elements); index++)
        if (elements[index].type == CGEN_ELEMENT_OF(hint[0]))
            element = elements[index].name;
    size_t size = sizeof "uunknown16383";
    char *name = allocate_in_module(context, size);
    (void)snprintf(name, size, "%s%s%.0u",
                   CGEN_KIND_OF(hint[0]) == CGEN_KIND_INTEGER && !hint[1] ? "u" : "", element,
                   CGEN_LENGTH_OF(hint[0]));
    add_text(context, map, ".vec_type_hint", name);
}

static void add_resources(CgenContext *context, Entry *map, const Kernel *kernel,
                          const Descriptor *descriptor) {
    const uint32_t *fields = descriptor->fields;
    add_number(context, map, ".kernarg_segment_size", fields[FIELD_KERNARG_SIZE]);
    add_number(context, map, ".kernarg_segment_align",
               larger_of(kernel->arguments.alignment, hidden_bytes(context, kernel) ? 8 : 0));
    add_number(context, map, ".group_segment_fixed_size", fields[FIELD_GROUP_SEGMENT_SIZE]);
    add_number(context, map, ".private_segment_fixed_size", fields[FIELD_PRIVATE_SEGMENT_SIZE]);
    add_number(context, map, ".wavefront_size", family_of(context)->wave_size);
    add_number(context, map, ".sgpr_count", total_sgprs(context, descriptor));
    add_number(context, map, ".vgpr_count", fields[FIELD_NEXT_FREE_VGPR]);
    add_number(context, map, ".sgpr_spill_count", kernel->scalar_spills);
    add_number(context, map, ".vgpr_spill_count", kernel->vector_spills);
    if (program_state(context)->version < 5)
        return;
    add_truth(context, map, ".uses_dynamic_stack", fields[FIELD_DYNAMIC_STACK]);
    if (has_field(context, FIELD_WGP_MODE))
        add_number(context, map, ".workgroup_processor_mode", fields[FIELD_WGP_MODE]);
}

Entry *describe_kernel(CgenContext *context, const Kernel *kernel, const Descriptor *descriptor,
                       uint32_t agprs) {
    Entry *map = new_entry(context, ENTRY_MAP);
    const char *name = summary_of(context, kernel->symbol)->name;
    add_text(context, map, ".name", name);
    add_text(context, map, ".symbol", join_texts(context, name, ".kd"));
    const char *version =
        context->object->next_metadata(context, "opencl.ocl.version", &(uint32_t){0});
    add_text(context, map, ".language", version ? "OpenCL C" : NULL);
    add_numbers(context, map, ".language_version", version, 2);
    if (context->ir->attribute(context, kernel->symbol, "device-init"))
        add_text(context, map, ".kind", "init");
    else if (context->ir->attribute(context, kernel->symbol, "device-fini"))
        add_text(context, map, ".kind", "fini");
    add_resources(context, map, kernel, descriptor);
    if (has_feature(context, "mai-insts"))
        add_number(context, map, ".agpr_count", agprs);
    add_launch_bounds(context, map, kernel->symbol);
    add_type_hint(context, map, kernel->symbol);
    Entry *arguments = add_member(map, ".args", new_entry(context, ENTRY_LIST));
    add_explicit_arguments(context, arguments, kernel);
    add_hidden_arguments(context, arguments, kernel);
    return map;
}

static void add_printf_formats(CgenContext *context, Entry *root) {
    Entry *formats = new_entry(context, ENTRY_LIST);
    uint32_t position = 0;
    const char *format;
    while ((format = context->object->next_metadata(context, "llvm.printf.fmts", &position)))
        add_text(context, formats, NULL, format);
    if (formats->count)
        add_member(root, "amdhsa.printf", formats);
}

void write_metadata(CgenContext *context) {
    const ProgramState *state = program_state(context);
    Entry *root = new_entry(context, ENTRY_MAP);
    Entry *kernels = add_member(root, "amdhsa.kernels", new_entry(context, ENTRY_LIST));
    for (const Kernel *kernel = state->shared->kernels; kernel; kernel = kernel->next)
        add_member(kernels, NULL, kernel->metadata);
    add_printf_formats(context, root);
    add_text(context, root, "amdhsa.target", state->target);
    add_numbers(context, root, "amdhsa.version", state->version >= 5 ? "1.2" : "1.1", 2);
    print_document(context, root);
    write_document(context, root);
}
