/* The entry point of the family plugin: what all AMD GPU generations share. */
#include "family.h"
#include "lowering/obsolete.h"

#include <string.h>

extern const struct CgenSyntaxHooks syntax_hooks;
extern const struct CgenMemoryHooks memory_hooks;
extern const struct CgenLoweringHooks lowering_hooks;
extern const struct CgenSelectionHooks selection_hooks;
extern const struct CgenAllocationHooks allocation_hooks;
extern const struct CgenInlineAssemblyHooks inline_assembly_hooks;
extern const struct CgenProgramHooks program_hooks;

/* Where the linker puts the names is chance, so two that share a place must not evict each other.
 */
int32_t find_name_slowly(CgenContext *context, CgenNameKind kind, const char *name) {
    enum { PROBES = 4 };
    CachedName *entry = NULL;
    for (uint32_t probe = 0; probe < PROBES && (!entry || entry->name); probe++) {
        entry = cached_name(context, name, probe);
        if (entry->name == name && entry->kind == kind)
            return entry->id;
    }
    *entry = (CachedName){name, context->host->find(context, kind, name), kind};
    return entry->id;
}

uint32_t required_name(CgenContext *context, CgenNameKind kind, const char *name) {
    int32_t id = find_name(context, kind, name);
    if (id == CGEN_NOT_FOUND)
        FAIL(context, 0, "this needs '%s', which %s lacks", name,
             context->host->processor(context));
    return (uint32_t)id;
}

const char *join_texts(CgenContext *context, const char *first, const char *second) {
    char *text =
        context->host->allocate(context, CGEN_LIFETIME_MODULE, strlen(first) + strlen(second) + 1);
    stpcpy(stpcpy(text, first), second);
    return text;
}

static void begin(CgenContext *context) {
    context->family_state = context->host->allocate(context, CGEN_LIFETIME_MODULE, sizeof(Family));
    family_of(context)->wave_size = has_feature(context, "wavefrontsize32") ? 32 : 64;
}

static const CgenConvention conventions[] = {
    {"amdgpu_kernel", 91},
    {"spir_kernel", 76},
    {"spir_func", 75},
    {"amdgpu_gfx", 100},
    {"amdgpu_vs", 87},
    {"amdgpu_gs", 88},
    {"amdgpu_ps", 89},
    {"amdgpu_cs", 90},
    {"amdgpu_hs", 93},
    {"amdgpu_ls", 95},
    {"amdgpu_es", 96},
    {"amdgpu_cs_chain", 104},
    {"amdgpu_cs_chain_preserve", 105},
    {"amdgpu_gfx_whole_wave", 124},
    {0},
};

static const CgenFamily family = {
    .size = sizeof family,
    .triple = "amdgcn-amd-amdhsa",
    .data_layout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-"
                   "p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-"
                   "v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-"
                   "n32:64-S32-A5-G1-ni:7:8:9",
    .conventions = conventions,
    .obsolete = obsolete_intrinsics,
    .begin = begin,
    .syntax = &syntax_hooks,
    .memory = &memory_hooks,
    .lowering = &lowering_hooks,
    .selection = &selection_hooks,
    .allocation = &allocation_hooks,
    .inline_assembly = &inline_assembly_hooks,
    .program = &program_hooks,
};

const CgenPlugin *cgen_plugin_entry(uint32_t host_version) {
    static const CgenPlugin plugin = {.size = sizeof plugin,
                                      .abi_version = CGEN_ABI_VERSION,
                                      .name = "amdgpu",
                                      .family = &family};
    return host_version >= CGEN_ABI_VERSION ? &plugin : NULL;
}
