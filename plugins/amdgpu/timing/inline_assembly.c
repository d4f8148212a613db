/* The constraint codes that LLVM's language reference lists for AMDGPU. */
#include "../emit.h"
#include "../program/program.h"

#include <cgen/inline_assembly.h>

static bool is_inline_integer(int64_t value, uint32_t bits) {
    (void)bits;
    return value >= -16 && value <= 64;
}

static bool is_inline(int64_t value, uint32_t bits) {
    /* 0.5, 1, 2 and 4, which may be negated, and 1/(2 pi), which may not. */
    static const uint64_t floats[][5] = {
        {0x3800, 0x3c00, 0x4000, 0x4400, 0x3118},
        {0x3f000000, 0x3f800000, 0x40000000, 0x40800000, 0x3e22f983},
        {0x3fe0000000000000, 0x3ff0000000000000, 0x4000000000000000, 0x4010000000000000,
         0x3fc45f306dc9c882}};
    if (bits != 16 && bits != 32 && bits != 64)
        return is_inline_integer(value, bits);
    const uint64_t *known = floats[bits / 32];
    uint64_t magnitude = (uint64_t)value & ((UINT64_C(1) << (bits - 1)) - 1);
    for (size_t index = 0; index < 4; index++)
        if (magnitude == known[index])
            return true;
    return (uint64_t)value == known[4] || is_inline_integer(value, bits);
}

static bool is_signed_16(int64_t value, uint32_t bits) {
    (void)bits;
    return value == (int16_t)value;
}

static bool is_signed_32(int64_t value, uint32_t bits) {
    (void)bits;
    return value == (int32_t)value;
}

static bool is_unsigned_32(int64_t value, uint32_t bits) {
    return bits <= 32 || value == (uint32_t)value || is_inline_integer(value, bits);
}

static bool halves_are_inline(int64_t value, uint32_t bits) {
    return bits < 64 ? is_inline(value, bits)
                     : is_inline((int32_t)value, 32) && is_inline(value >> 32, 32);
}

static bool is_any(int64_t value, uint32_t bits) {
    (void)value;
    (void)bits;
    return true;
}

enum { SGPRS = 1 << BANK_SGPR, VGPRS = 1 << BANK_VGPR, AGPRS = 1 << BANK_AGPR };

static const CgenConstraintCode codes[] = {
    {"s", SGPRS, NULL},
    {"v", VGPRS, NULL},
    {"a", AGPRS, NULL},
    {"r", SGPRS | VGPRS, NULL},
    {"VA", VGPRS | AGPRS, NULL},
    {"I", 0, is_inline_integer},
    {"J", 0, is_signed_16},
    {"A", 0, is_inline},
    {"B", 0, is_signed_32},
    {"C", 0, is_unsigned_32},
    {"DA", 0, halves_are_inline},
    {"DB", 0, is_any},
    {0},
};

/* M0 and SCC are set anew for each reader, so they may be clobbered freely. */
static bool is_reserved(CgenContext *context, uint32_t number) {
    bool is_special = number >= REGISTER_TTMP0 && number < REGISTER_V0;
    return is_special ? number != REGISTER_M0 && number != REGISTER_SCC
                      : is_reserved_register(context, number);
}

static void set_register(CgenContext *context, CgenOperand named, CgenOperand source,
                         uint32_t flags) {
    if (named.id == REGISTER_SCC)
        EMIT_FLAGGED(context, flags, "s_cmp_lg_u32", source, immediate(0));
    else
        emit_operands(context, CGEN_PSEUDO_COPY, flags,
                      OPERANDS(with_flags(named, CGEN_OPERAND_DEFINE), source));
}

static void mask_to_lanes(CgenContext *context, CgenOperand result, CgenOperand mask) {
    EMIT(context, "v_cndmask_b32", result, immediate(0), immediate(1), mask);
}

static void lanes_to_mask(CgenContext *context, CgenOperand result, CgenOperand lanes) {
    CgenOperand bit = new_virtual(context, BANK_VGPR, 1);
    EMIT(context, "v_and_b32", bit, immediate(1), lanes);
    EMIT(context, "v_cmp_ne_u32", result, immediate(0), bit);
}

const CgenInlineAssemblyHooks inline_assembly_hooks = {
    .size = sizeof inline_assembly_hooks,
    .codes = codes,
    .is_reserved = is_reserved,
    .set_register = set_register,
    .mask_to_lanes = mask_to_lanes,
    .lanes_to_mask = lanes_to_mask,
};
