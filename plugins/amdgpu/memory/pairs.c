/* LDS instructions with two addresses. Each has an offset of eight bits, which counts elements, or
 * in the stride64 forms 64 of them. */
#include "memory/memory.h"

#include "family.h"

enum { OFFSET_COUNT = 256, LONG_STRIDE = 64 };

/* By whether it stores, whether its elements have two words, and whether its stride is long. */
static const char *const intrinsics[2][2][2] = {
    {{"amdgpu.ds.load2.b32", "amdgpu.ds.load2st64.b32"},
     {"amdgpu.ds.load2.b64", "amdgpu.ds.load2st64.b64"}},
    {{"amdgpu.ds.store2.b32", "amdgpu.ds.store2st64.b32"},
     {"amdgpu.ds.store2.b64", "amdgpu.ds.store2st64.b64"}},
};

static bool try_form(CgenContext *context, const CgenAccessPair *pair, bool is_long,
                     int64_t displacement, CgenPairedAccess *paired) {
    int64_t step = (int64_t)pair->access.bytes * (is_long ? LONG_STRIDE : 1);
    for (uint32_t index = 0; index < 2; index++) {
        int64_t offset = pair->offsets[index] - displacement;
        if (offset < 0 || offset % step || offset / step >= OFFSET_COUNT)
            return false;
        paired->immediates[index] = (uint32_t)(offset / step);
    }
    int32_t intrinsic = find_name(context, CGEN_NAME_INTRINSIC,
                                  intrinsics[pair->is_store][pair->access.bytes == 8][is_long]);
    paired->operation = CGEN_OP_INTRINSIC + (uint32_t)intrinsic;
    paired->displacement = displacement;
    return intrinsic != CGEN_NOT_FOUND;
}

/* A displacement costs an addition, so the first choice is one that later pairs can share. */
bool pair_lds_accesses(CgenContext *context, const CgenAccessPair *pair, CgenPairedAccess *paired) {
    int64_t bytes = pair->access.bytes;
    if (pair->access.space != SPACE_LOCAL || (bytes != 4 && bytes != 8) ||
        pair->access.alignment_log2 < (bytes == 4 ? 2 : 3))
        return false;
    int64_t first = pair->offsets[0];
    return try_form(context, pair, false, 0, paired) || try_form(context, pair, true, 0, paired) ||
           try_form(context, pair, false, first & -(bytes * OFFSET_COUNT), paired) ||
           try_form(context, pair, true, first & (bytes * LONG_STRIDE - 1), paired) ||
           try_form(context, pair, false, first, paired);
}
