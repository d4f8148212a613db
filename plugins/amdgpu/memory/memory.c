/* The address spaces, and how wide an access to each can be. */
#include "memory/memory.h"

#include "program/program.h"

enum { WORD = 4, WIDEST_VECTOR_ACCESS = 16, WIDEST_SCALAR_ACCESS = 64 };

typedef enum Storage { VIDEO_MEMORY = 1, LDS = 2, GDS = 4, SCRATCH = 8 } Storage;

static uint32_t storage_of(uint32_t space) {
    switch (space) {
    case SPACE_FLAT:
        return VIDEO_MEMORY | LDS | SCRATCH;
    case SPACE_REGION:
        return GDS;
    case SPACE_LOCAL:
        return LDS;
    case SPACE_PRIVATE:
        return SCRATCH;
    default:
        return VIDEO_MEMORY;
    }
}

static bool may_alias(uint32_t space, uint32_t other_space) {
    return storage_of(space) & storage_of(other_space);
}

static bool is_constant(uint32_t space) {
    return space == SPACE_CONSTANT || space == SPACE_CONSTANT_32;
}

static uint32_t power_of_two_within(uint32_t bytes) {
    return 1U << (31 - __builtin_clz(bytes | 1));
}

static uint32_t widest_scalar_load(CgenContext *context, uint32_t bytes, uint32_t alignment) {
    if (alignment < WORD)
        return power_of_two_within(bytes < alignment ? bytes : alignment);
    if (bytes / WORD == 3 && has_operation(context, "s_load_b96"))
        return 3 * WORD;
    return power_of_two_within(bytes < WIDEST_SCALAR_ACCESS ? bytes : WIDEST_SCALAR_ACCESS);
}

static bool splits_misaligned_lds(CgenContext *context) {
    return has_feature(context, "lds-misaligned-bug") && !has_feature(context, "cumode");
}

/* Where words are aligned but the whole is not, a pair of narrower accesses is the faster. */
static uint32_t lds_limit(CgenContext *context, uint32_t alignment) {
    if (alignment >= WORD || !has_feature(context, "unaligned-ds-access"))
        return alignment;
    return splits_misaligned_lds(context) ? WORD : WIDEST_VECTOR_ACCESS;
}

/* A buffer interleaves the lanes' scratch word by word, so an access moves at most one. */
static uint32_t scratch_limit(CgenContext *context, uint32_t alignment) {
    if (alignment < WORD && !has_feature(context, "unaligned-scratch-access"))
        return alignment;
    return scratch_is_buffer(context) ? WORD : WIDEST_VECTOR_ACCESS;
}

static uint32_t flat_limit(CgenContext *context, uint32_t alignment) {
    if (splits_misaligned_lds(context))
        return alignment;
    if (alignment < WORD && !has_feature(context, "unaligned-scratch-access"))
        return alignment;
    /* Before there were scratch instructions, flat ones did not follow the interleaving. */
    return has_feature(context, "flat-scratch-insts") || has_feature(context, "gfx9-insts")
               ? WIDEST_VECTOR_ACCESS
               : WORD;
}

static uint32_t vector_limit(CgenContext *context, uint32_t space, uint32_t alignment) {
    switch (space) {
    case SPACE_FLAT:
        return flat_limit(context, alignment);
    case SPACE_LOCAL:
    case SPACE_REGION:
        return lds_limit(context, alignment);
    case SPACE_PRIVATE:
        return scratch_limit(context, alignment);
    default:
        return alignment >= WORD || has_feature(context, "unaligned-buffer-access")
                   ? WIDEST_VECTOR_ACCESS
                   : alignment;
    }
}

static uint32_t widest_access(CgenContext *context, CgenAccess access, CgenBankRole bank) {
    uint32_t alignment =
        access.alignment_log2 < 4 ? 1U << access.alignment_log2 : WIDEST_VECTOR_ACCESS;
    if (bank == CGEN_BANK_SCALAR)
        return widest_scalar_load(context, access.bytes, alignment);
    uint32_t limit = vector_limit(context, access.space, alignment);
    uint32_t bytes = access.bytes < limit ? access.bytes : limit;
    return bytes < WORD ? power_of_two_within(bytes) : bytes / WORD * WORD;
}

/* A quarter of the registers that a lane can count on when its whole work-group is resident. */
static uint32_t array_budget(CgenContext *context) {
    uint32_t registers = is_kernel(context) && largest_workgroup(context) <= 512 ? 256 : 128;
    return registers / 4 * WORD;
}

const CgenMemoryHooks memory_hooks = {
    .size = sizeof memory_hooks,
    .generic_space = SPACE_FLAT,
    .may_alias = may_alias,
    .is_constant = is_constant,
    .is_kernel = symbol_is_kernel,
    .widest_access = widest_access,
    .pair = pair_lds_accesses,
    .array_budget = array_budget,
    .known_zeros = known_zeros,
};
