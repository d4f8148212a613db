/* What depends on the address space: casts, the 32-bit constant space, loads that could be scalar,
 * and which atomics the memory can do by itself. */
#include "lowering/lowering.h"

#include "program/program.h"

#include <stdlib.h>

static bool is_segment(uint32_t space) {
    return space == SPACE_LOCAL || space == SPACE_PRIVATE;
}

static CgenValue extend_constant_address(CgenContext *context, CgenValue address) {
    const char *high = context->ir->attribute(context, context->ir->function(context),
                                              "amdgpu-32bit-address-high-bits");
    return ir_pack(context, CGEN_I64, address,
                   ir_word(context, high ? (uint32_t)strtoul(high, NULL, 0) : 0));
}

/* Where scratch has no aperture, the generation's patterns say how its addresses map. */
static CgenValue cross_aperture(CgenContext *context, CgenType type, CgenValue pointer,
                                AddressSpace segment) {
    bool leaves = type == CGEN_I64;
    if (segment == SPACE_PRIVATE && has_feature(context, "globally-addressable-scratch"))
        return INTRINSIC(context, type,
                         leaves ? "amdgpu.scratch.to.flat" : "amdgpu.flat.to.scratch", pointer);
    return leaves ? ir_pack(context, type, pointer, aperture_base(context, segment))
                  : resize(context, type, pointer);
}

/* Null is 0 among flat addresses, and all ones in a segment, where 0 is in use. */
CgenValue cast_between_spaces(CgenContext *context, CgenType type, CgenValue pointer,
                              uint64_t spaces, bool may_be_null) {
    uint32_t from = CGEN_CAST_FROM(spaces);
    uint32_t to = CGEN_CAST_TO(spaces);
    CgenType source = ir_type(context, pointer);
    if (from == SPACE_BUFFER_RESOURCE && to == SPACE_BUFFER_POINTER)
        return ir_pack(context, type, ir_word(context, 0), pointer);
    if (from == SPACE_CONSTANT_32 && type == CGEN_I64)
        return extend_constant_address(context, pointer);
    if (source == CGEN_I64 && (type == CGEN_I64 || to == SPACE_CONSTANT_32))
        return resize(context, type, pointer);
    bool leaves_segment = is_segment(from) && to == SPACE_FLAT;
    if (!leaves_segment && !(from == SPACE_FLAT && is_segment(to)))
        return ir_undef(context, type);
    CgenValue cast = cross_aperture(context, type, pointer, leaves_segment ? from : to);
    if (!may_be_null)
        return cast;
    CgenValue is_valid = ir_compare(context, UNEQUAL, pointer,
                                    ir_constant(context, source, leaves_segment ? UINT32_MAX : 0));
    return ir_select(context, is_valid, cast,
                     ir_constant(context, type, leaves_segment ? 0 : UINT32_MAX));
}

/* Selection sees no 32-bit constant space, and none of the numbers that other targets use. */
CgenValue rewrite_access(CgenContext *context, const CgenNode *node) {
    uint32_t space = node->detail.access.space;
    if (space != SPACE_CONSTANT_32 && space <= SPACE_BUFFER_POINTER)
        return 0;
    CgenValue operands[3];
    memcpy(operands, node->operands, node->operand_count * sizeof *operands);
    if (space == SPACE_CONSTANT_32)
        operands[0] = extend_constant_address(context, operands[0]);
    if (ir_type(context, operands[0]) != CGEN_I64)
        FAIL(context, ir_place(context),
             "memory in address space %u is reached through the buffer intrinsics only", space);
    CgenNode access = *node;
    access.operands = operands;
    access.detail.access.space = space == SPACE_CONSTANT_32 ? SPACE_CONSTANT : SPACE_GLOBAL;
    return context->ir->build(context, &access);
}

/* Older scalar loads take whole words only. The word around a small constant can be read where
 * its place is known: the pointers that the ABI hands over are aligned. */
CgenValue widen_constant_load(CgenContext *context, const CgenNode *node) {
    enum { OFFSET_CHAIN_LIMIT = 8 };
    CgenAccess access = node->detail.access;
    if (access.bytes >= 4 || access.space != SPACE_CONSTANT || access.ordering ||
        node->flags & (CGEN_FLAG_VOLATILE | CGEN_FLAG_SIGNED))
        return 0;
    CgenValue address = node->operands[0];
    uint64_t offset = 0;
    CgenValue base = address;
    const CgenNode *origin = ir_node(context, base);
    for (uint64_t bits, depth = 0;
         depth < OFFSET_CHAIN_LIMIT && origin->operation == CGEN_OP_POINTER_ADD &&
         ir_is_constant(context, origin->operands[1], &bits);
         depth++) {
        offset += bits;
        base = origin->operands[0];
        origin = ir_node(context, base);
    }
    if (origin->operation >= CGEN_OP_INTRINSIC && !origin->operand_count &&
        offset % 4 + access.bytes <= 4)
        address = ir_with(context, CGEN_OP_POINTER_ADD, base, offset - offset % 4);
    else if (access.alignment_log2 >= 2 && !has_operation(context, "s_load_u8"))
        offset = 0;
    else
        return 0;
    CgenValue word = ir_load(context, CGEN_I32, address, SPACE_CONSTANT, 4, node->flags);
    return ir_with(context, CGEN_OP_AND, ir_with(context, CGEN_OP_LSHR, word, offset % 4 * 8),
                   (1U << access.bytes * 8) - 1);
}

typedef struct FloatAtomic {
    CgenAtomic atomic;
    CgenType type;
    const char *lds, *global, *flat; /* an operation, and two features */
} FloatAtomic;

static const FloatAtomic float_atomics[] = {
    {CGEN_ATOMIC_FADD, CGEN_F32, "ds_add_f32", "atomic-fadd-rtn-insts",
     "flat-atomic-fadd-f32-inst"},
    {CGEN_ATOMIC_FADD, CGEN_F64, "ds_add_f64", "flat-buffer-global-fadd-f64-inst",
     "flat-buffer-global-fadd-f64-inst"},
    {CGEN_ATOMIC_FADD, V2F16, "ds_pk_add_f16", "atomic-buffer-global-pk-add-f16-insts",
     "atomic-flat-pk-add-16-insts"},
    {CGEN_ATOMIC_FADD, V2BF16, "ds_pk_add_bf16", "atomic-global-pk-add-bf16-inst",
     "atomic-flat-pk-add-16-insts"},
    {CGEN_ATOMIC_FMAX, CGEN_F32, "ds_max_num_f32", "atomic-fmin-fmax-global-f32",
     "atomic-fmin-fmax-flat-f32"},
    {CGEN_ATOMIC_FMAX, CGEN_F64, "ds_max_num_f64", "atomic-fmin-fmax-global-f64",
     "atomic-fmin-fmax-flat-f64"},
};

static bool is_marked(CgenContext *context, CgenAccess access, const char *mark) {
    return context->ir->has_mark(context, access, mark);
}

static bool has_system_scope(CgenContext *context, CgenAccess access) {
    return !access.scope || strcmp(context->ir->scope_name(context, access.scope), "one-as") == 0;
}

/* Floating-point atomics are done in the cache, which fine-grained memory bypasses. */
static bool reaches_float_unit(CgenContext *context, CgenAccess access) {
    return is_marked(context, access, "amdgpu.no.fine.grained.memory") ||
           (has_feature(context, "agent-scope-fine-grained-remote-memory-atomics") &&
            (!has_system_scope(context, access) ||
             is_marked(context, access, "amdgpu.no.remote.memory")));
}

static bool is_native_float_atomic(CgenContext *context, CgenType type, CgenAccess access) {
    CgenAtomic atomic = access.atomic == CGEN_ATOMIC_FMIN ? CGEN_ATOMIC_FMAX : access.atomic;
    const FloatAtomic *entry = float_atomics;
    while (entry->atomic != atomic || entry->type != type)
        if (++entry == float_atomics + COUNT_OF(float_atomics))
            return false;
    if (access.space == SPACE_LOCAL || access.space == SPACE_REGION)
        return has_operation(context, entry->lds);
    bool loses_denormals = atomic == CGEN_ATOMIC_FADD && type == CGEN_F32 &&
                           !has_feature(context, "memory-atomic-fadd-f32-denormal-support") &&
                           denormal_mode(context, type) &&
                           !is_marked(context, access, "amdgpu.ignore.denormal.mode");
    if (access.space == SPACE_BUFFER_POINTER && type == V2BF16 &&
        !has_feature(context, "atomic-buffer-pk-add-bf16-inst"))
        return false;
    return has_feature(context, access.space == SPACE_FLAT ? entry->flat : entry->global) &&
           !loses_denormals && reaches_float_unit(context, access);
}

/* Over PCIe there are only exchanges and additions. */
static bool is_native_integer_atomic(CgenContext *context, CgenAccess access) {
    if (access.atomic == CGEN_ATOMIC_NAND || access.atomic >= CGEN_ATOMIC_USUB_COND)
        return false;
    return access.atomic <= CGEN_ATOMIC_ADD || access.space == SPACE_LOCAL ||
           access.space == SPACE_REGION || !has_system_scope(context, access) ||
           is_marked(context, access, "amdgpu.no.remote.memory") ||
           is_marked(context, access, "amdgpu.no.fine.grained.memory");
}

bool is_native_atomic(CgenContext *context, const CgenNode *node) {
    CgenAccess access = node->detail.access;
    if (bits_in(node->type) != 32 && bits_in(node->type) != 64)
        return false;
    if (node->operation == CGEN_OP_COMPARE_SWAP)
        return true;
    return access.atomic >= CGEN_ATOMIC_FADD && access.atomic <= CGEN_ATOMIC_FMINIMUM
               ? is_native_float_atomic(context, node->type, access)
               : is_native_integer_atomic(context, access);
}

/* Scratch is interleaved by words, so a flat atomic on two of them would miss the second. */
CgenValue is_unshared(CgenContext *context, const CgenNode *node) {
    CgenAccess access = node->detail.access;
    if (access.space == SPACE_FLAT && bits_in(node->type) > 32 &&
        !is_marked(context, access, "noalias.addrspace"))
        return INTRINSIC(context, CGEN_I1, "amdgcn.is.private", node->operands[0]);
    return ir_constant(context, CGEN_I1, access.space == SPACE_PRIVATE);
}
