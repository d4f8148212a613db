/* The hooks, and what concerns a code object as a whole: its version, its target and its end. */
#include "descriptor.h"
#include "state.h"

enum { EM_AMDGPU = 224, OSABI_AMDHSA = 64 };
enum { KERNEL_ALIGNMENT = 256 };

#define S_NOP 0xbf800000u

/* A mode that is part of the target's identity: unsupported, left open, off or on. */
static const struct {
    const char *name, *support;
    const char *on, *off; /* in the target's name */
    uint32_t shift;       /* in the ELF flags */
} modes[] = {{"sramecc", "sramecc-support", ":sramecc+", ":sramecc-", 10},
             {"xnack", "xnack-support", ":xnack+", ":xnack-", 8}};

void identify_target(CgenContext *context) {
    enum { OPEN = 1, OFF = 2, ON = 3, GENERIC_VERSION = 1 << 24 };
    ProgramState *state = program_state(context);
    const char *processor = context->host->processor(context);
    uint32_t flags = (uint32_t)parameter(context, "elf_machine");
    const char *target = join_texts(context, "amdgcn-amd-amdhsa--", processor);
    for (size_t index = 0; index < COUNT_OF(modes); index++) {
        if (!has_feature(context, modes[index].support))
            continue;
        bool is_on = has_feature(context, modes[index].name);
        bool is_chosen = context->object->is_chosen(context, modes[index].name);
        flags |= (uint32_t)(!is_chosen ? OPEN : is_on ? ON : OFF) << modes[index].shift;
        if (is_chosen)
            target = join_texts(context, target, is_on ? modes[index].on : modes[index].off);
    }
    if (has_feature(context, "requires-cov6")) {
        if (state->version < 6)
            FAIL(context, 0, "%s needs code object version 6", processor);
        flags |= GENERIC_VERSION;
    }
    state->target = target;
    *context->object->header(context) =
        (CgenObjectHeader){EM_AMDGPU, OSABI_AMDHSA, (uint8_t)(state->version - 2), flags};
}

void set_version(CgenContext *context, CgenLocation location, int64_t version) {
    if (version < OLDEST_VERSION || version > NEWEST_VERSION)
        FAIL(context, location, "code object version %lld is not supported; choose 4, 5 or 6",
             (long long)version);
    program_state(context)->version = (uint32_t)version;
}

/* The module's flag counts in hundreds, and wins: the front end has built its code for it. */
uint32_t wanted_version(CgenContext *context) {
    uint32_t version = NEWEST_VERSION;
    const char *option = context->host->option(context, "amdhsa-code-object-version");
    if (read_numbers(context->object->module_flag(context, "amdhsa_code_object_version"), &version,
                     1))
        return version / 100;
    return option && !read_numbers(option, &version, 1) ? 0 : version;
}

static void check_convention(CgenContext *context, CgenSymbol symbol) {
    const CgenSymbolSummary *summary = summary_of(context, symbol);
    const char *convention = context->ir->signature(context, symbol)->convention;
    if (!strncmp(convention, "amdgpu_", strlen("amdgpu_")) && !symbol_is_kernel(context, symbol))
        FAIL(context, summary->location,
             "'%s' has the graphics calling convention %s; only kernels and C functions are "
             "supported",
             summary->name, convention);
}

static void begin_module(CgenContext *context) {
    ProgramState *state = program_state(context);
    uint32_t limit = context->object->symbol_limit(context);
    set_version(context, 0, wanted_version(context));
    identify_target(context);
    state->shared = allocate_in_module(context, sizeof(Shared) + limit * sizeof(SymbolState));
    state->notes = allocate_in_module(context, limit * sizeof(SymbolNotes));
    state->reached = allocate_in_module(context, limit * sizeof(CgenSymbol));
    for (CgenSymbol symbol = 1; symbol < limit; symbol++)
        if (summary_of(context, symbol)->flags & CGEN_SYMBOL_FUNCTION)
            check_convention(context, symbol);
    lay_out_shared_lds(context);
    context->object->print(context, "\t.amdgcn_target \"%s\"\n\t.amdhsa_code_object_version %u\n",
                           state->target, state->version);
}

static void join_module(CgenContext *context, const CgenContext *main) {
    uint32_t limit = context->object->symbol_limit(context);
    ProgramState *state = program_state(context);
    *state = *family_of(main)->program;
    state->notes = allocate_in_module(context, limit * sizeof(SymbolNotes));
    state->reached = allocate_in_module(context, limit * sizeof(CgenSymbol));
}

static bool is_stored(CgenContext *context, uint32_t space) {
    (void)context;
    return !is_lds_space(space);
}

static CgenCodeLayout code_layout(CgenContext *context) {
    return (CgenCodeLayout){.alignment = is_kernel(context) ? KERNEL_ALIGNMENT : WORD_BYTES,
                            .anchor = find_name(context, CGEN_NAME_OPERATION, "s_getpc_b64")};
}

static void end_function(CgenContext *context, const CgenRegisterUse *use, uint64_t code_bytes) {
    Current *current = current_function(context);
    record_usage(context, use);
    if (!current->kernel)
        return;
    Shared *shared = program_state(context)->shared;
    *(shared->kernels ? &shared->last_kernel->next : &shared->kernels) = current->kernel;
    shared->last_kernel = current->kernel;
    current->kernel->code_bytes = code_bytes;
    if (!current->usage.is_incomplete)
        finish_kernel(context, current->kernel);
}

/* The chip fetches instructions ahead, and must find some. */
static void pad_code(CgenContext *context) {
    const CgenObjectServices *object = context->object;
    uint32_t line = (uint32_t)parameter(context, "code_line_bytes");
    uint32_t words = line * (uint32_t)parameter(context, "code_padding_lines") / WORD_BYTES;
    uint32_t word = (uint32_t)parameter(context, "code_padding_word");
    if (!words)
        return;
    object->enter_section(context, CGEN_CONTENTS_CODE);
    object->align(context, line, word);
    for (uint32_t index = 0; index < words; index++)
        object->append(context, &word, sizeof word);
    object->print(context, "\t.p2alignl %d, 0x%x\n\t.fill %u, 4, 0x%x\n\n", __builtin_ctz(line),
                  word, words, word);
}

static void end_module(CgenContext *context) {
    for (Kernel *kernel = program_state(context)->shared->kernels; kernel; kernel = kernel->next)
        if (!kernel->metadata)
            finish_kernel(context, kernel);
    pad_code(context);
    write_metadata(context);
}

static const CgenRelocation relocations[] = {
    [RELOCATION_ABS32_LO] = {4, CGEN_RELOCATION_LOW},
    [RELOCATION_ABS32_HI] = {4, CGEN_RELOCATION_HIGH},
    [RELOCATION_ABS64] = {8, 0},
    [RELOCATION_REL32] = {4, CGEN_RELOCATION_RELATIVE},
    [RELOCATION_REL64] = {8, CGEN_RELOCATION_RELATIVE},
    [RELOCATION_ABS32] = {4, 0},
    [RELOCATION_GOTPCREL] = {4, CGEN_RELOCATION_RELATIVE | CGEN_RELOCATION_TABLE},
    [RELOCATION_GOTPCREL32_LO] = {4, CGEN_RELOCATION_RELATIVE | CGEN_RELOCATION_TABLE |
                                         CGEN_RELOCATION_LOW},
    [RELOCATION_GOTPCREL32_HI] = {4, CGEN_RELOCATION_RELATIVE | CGEN_RELOCATION_TABLE |
                                         CGEN_RELOCATION_HIGH},
    [RELOCATION_REL32_LO] = {4, CGEN_RELOCATION_RELATIVE | CGEN_RELOCATION_LOW},
    [RELOCATION_REL32_HI] = {4, CGEN_RELOCATION_RELATIVE | CGEN_RELOCATION_HIGH},
};

const CgenProgramHooks program_hooks = {
    .size = sizeof program_hooks,
    .relocations = relocations,
    .relocation_count = COUNT_OF(relocations),
    .rebase_relocation = RELOCATION_RELATIVE64,
    .filler = S_NOP,
    .begin_module = begin_module,
    .is_stored = is_stored,
    .prologue = emit_prologue,
    .epilogue = emit_epilogue,
    .code_layout = code_layout,
    .preamble = emit_preload_fallback,
    .relax_branch = relax_branch,
    .end_function = end_function,
    .end_module = end_module,
    .join_module = join_module,
    .begin_assembly = begin_assembly,
    .end_assembly = end_assembly,
    .assemble_directive = assemble_directive,
    .evaluate = evaluate_builtin,
    .pads_branch = pads_branch,
};
