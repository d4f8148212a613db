/* The assembler's directives and functions for AMDHSA: AMDGPUUsage, "Code Object V3 and Above
 * Directives". */
#include "descriptor.h"
#include "document.h"
#include "state.h"

typedef struct OpenKernel {
    CgenSymbol symbol;
    CgenLocation location;
    Descriptor descriptor;
    bool is_given[FIELD_COUNT];
} OpenKernel;

void begin_assembly(CgenContext *context) {
    program_state(context)->open_kernel = NULL;
    set_version(context, 0, wanted_version(context));
}

void end_assembly(CgenContext *context) {
    const OpenKernel *open = program_state(context)->open_kernel;
    if (open)
        FAIL(context, open->location, "there is no .end_amdhsa_kernel to end this");
    identify_target(context);
}

static void check_target(CgenContext *context, const CgenDirectiveReader *reader) {
    CgenLocation location = reader->location(context);
    const char *stated = reader->string(context);
    identify_target(context);
    if (strcmp(stated, program_state(context)->target) != 0)
        FAIL(context, location, "this is for %s, but the options choose %s", stated,
             program_state(context)->target);
}

static void open_kernel(CgenContext *context, const CgenDirectiveReader *reader) {
    CgenLocation location = reader->location(context);
    if (program_state(context)->open_kernel)
        FAIL(context, location, "the kernel before this one has not ended");
    OpenKernel *open = allocate_in_module(context, sizeof(OpenKernel));
    *open = (OpenKernel){.symbol = reader->symbol(context),
                         .location = location,
                         .descriptor = default_descriptor(context)};
    program_state(context)->open_kernel = open;
}

static void set_field(CgenContext *context, const CgenDirectiveReader *reader, Field field) {
    OpenKernel *open = program_state(context)->open_kernel;
    CgenLocation location = reader->location(context);
    const char *name = field_name(field);
    int64_t value = reader->number(context);
    if (!open)
        FAIL(context, location, ".amdhsa_%s must stand within .amdhsa_kernel", name);
    if (!has_field(context, field) && (field != FIELD_RESERVE_XNACK_MASK || value))
        FAIL(context, location, "%s has no .amdhsa_%s", context->host->processor(context), name);
    if (open->is_given[field])
        FAIL(context, location, ".amdhsa_%s is given twice", name);
    open->is_given[field] = true;
    if (value < 0 || value > largest_field_value(context, field))
        FAIL(context, location, ".amdhsa_%s is %lld, and can be at most %u", name, (long long)value,
             largest_field_value(context, field));
    if (field == FIELD_ACCUMULATOR_OFFSET && (!value || value % 4))
        FAIL(context, location, ".amdhsa_%s must be a multiple of 4, and not 0", name);
    open->descriptor.fields[field] = (uint32_t)value;
}

static void close_kernel(CgenContext *context, const CgenDirectiveReader *reader) {
    OpenKernel *open = program_state(context)->open_kernel;
    CgenLocation location = reader->location(context);
    program_state(context)->open_kernel = NULL;
    if (!open)
        FAIL(context, location, "there is no .amdhsa_kernel to end");
    for (Field field = FIELD_NEXT_FREE_VGPR; field <= FIELD_ACCUMULATOR_OFFSET; field++)
        if (has_field(context, field) && !open->is_given[field])
            FAIL(context, location, "a kernel needs .amdhsa_%s", field_name(field));
    uint32_t *count = &open->descriptor.fields[FIELD_USER_SGPR_COUNT];
    uint32_t implied = implied_user_sgprs(&open->descriptor);
    if (!open->is_given[FIELD_USER_SGPR_COUNT])
        *count = implied;
    if (*count < implied || *count > largest_field_value(context, FIELD_USER_SGPR_COUNT))
        FAIL(context, location, "the enabled inputs take %u user registers, which do not fit",
             implied);
    write_descriptor(context, open->symbol, open->location, &open->descriptor);
}

static void set_code_object_version(CgenContext *context, const CgenDirectiveReader *reader) {
    CgenLocation location = reader->location(context);
    set_version(context, location, reader->number(context));
}

static void add_metadata(CgenContext *context, const CgenDirectiveReader *reader) {
    CgenLocation start;
    const char *text = reader->lines(context, ".end_amdgpu_metadata", &start);
    write_document(context, parse_document(context, text, start));
}

bool assemble_directive(CgenContext *context, const CgenDirectiveReader *reader, const char *name) {
    static const struct {
        const char *name;
        void (*run)(CgenContext *, const CgenDirectiveReader *);
    } directives[] = {
        {".amdgcn_target", check_target},
        {".amdhsa_code_object_version", set_code_object_version},
        {".amdhsa_kernel", open_kernel},
        {".end_amdhsa_kernel", close_kernel},
        {".amdgpu_metadata", add_metadata},
    };
    for (size_t index = 0; index < COUNT_OF(directives); index++) {
        if (!strcmp(name, directives[index].name)) {
            directives[index].run(context, reader);
            return true;
        }
    }
    size_t prefix = strlen(".amdhsa_");
    for (Field field = 0; field < FIELD_COUNT && !strncmp(name, ".amdhsa_", prefix); field++) {
        if (!strcmp(name + prefix, field_name(field))) {
            set_field(context, reader, field);
            return true;
        }
    }
    return false;
}

static bool is_call(const CgenBuiltin *builtin, const char *name, uint32_t count) {
    return builtin->argument_count == count && !strcmp(builtin->name, name);
}

static int64_t extra_sgprs(CgenContext *context, const int64_t *uses) {
    Descriptor descriptor = {0};
    descriptor.fields[FIELD_RESERVE_VCC] = uses[0] != 0;
    descriptor.fields[FIELD_RESERVE_FLAT_SCRATCH] =
        uses[1] || !has_field(context, FIELD_RESERVE_FLAT_SCRATCH);
    descriptor.fields[FIELD_RESERVE_XNACK_MASK] = uses[2] != 0;
    return reserved_sgprs(context, &descriptor);
}

static int64_t fold_arguments(const CgenBuiltin *builtin, bool is_maximum) {
    int64_t value = builtin->arguments[0];
    for (uint32_t index = 1; index < builtin->argument_count; index++) {
        int64_t next = builtin->arguments[index];
        value = !is_maximum ? value | next : next > value ? next : value;
    }
    return value;
}

bool evaluate_builtin(CgenContext *context, const CgenBuiltin *builtin, int64_t *value) {
    const int64_t *arguments = builtin->arguments;
    bool is_maximum = !strcmp(builtin->name, "max");
    if (is_call(builtin, ".amdgcn.next_free_vgpr", 0))
        *value = extent(builtin->named, REGISTER_V0, VGPR_COUNT);
    else if (is_call(builtin, ".amdgcn.next_free_sgpr", 0))
        *value = extent(builtin->named, REGISTER_S0, REGISTER_VCC);
    else if (builtin->argument_count && (is_maximum || !strcmp(builtin->name, "or")))
        *value = fold_arguments(builtin, is_maximum);
    else if (is_call(builtin, "alignto", 2) && arguments[1] > 0)
        *value = (int64_t)align_up((uint64_t)arguments[0], (uint64_t)arguments[1]);
    else if (is_call(builtin, "totalnumvgprs", 2))
        *value = total_vgprs(context, (uint32_t)arguments[1], (uint32_t)arguments[0]);
    else if (is_call(builtin, "extrasgprs", 3))
        *value = extra_sgprs(context, arguments);
    else
        return false;
    return true;
}
