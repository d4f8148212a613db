#include "address.h"

#include "../lowering/build.h"

static bool is_sum(const CgenNode *node) {
    return node->operation == CGEN_OP_POINTER_ADD || node->operation == CGEN_OP_ADD ||
           (node->operation == CGEN_OP_OR && node->flags & CGEN_FLAG_DISJOINT);
}

Address split_constant(CgenContext *context, CgenValue address, int64_t least, int64_t greatest) {
    const CgenNode *node = ir_node(context, address);
    Address split = {.base = is_sum(node) ? node->operands[0] : 0, .flags = node->flags};
    uint64_t bits = 0;
    if (ir_is_constant(context, split.base ? node->operands[1] : address, &bits)) {
        split.offset = node->type == CGEN_I32 ? (int32_t)bits : (int64_t)bits;
        if (least <= split.offset && split.offset <= greatest &&
            (split.base || node->type == CGEN_I32))
            return split;
    }
    return (Address){.base = address};
}

static uint64_t known_zeros(CgenContext *context, CgenValue value) {
    uint64_t zeros = 0;
    uint64_t ones = 0;
    context->ir->known_bits(context, value, &zeros, &ones);
    return zeros;
}

static bool is_scalar(CgenContext *context, CgenValue value) {
    const CgenNode *node = ir_node(context, value);
    return node->bank == CGEN_BANK_SCALAR && node->operation != CGEN_OP_UNDEF;
}

ScalarBased split_scalar_base(CgenContext *context, CgenValue address) {
    const CgenNode *node = ir_node(context, address);
    for (uint32_t side = 0; is_sum(node) && side < 2; side++) {
        CgenValue base = node->operands[side];
        CgenValue offset = node->operands[!side];
        if (is_scalar(context, base) && known_zeros(context, offset) >> 32 == UINT32_MAX)
            return (ScalarBased){.base = base, .offset = offset};
    }
    return (ScalarBased){.base = is_scalar(context, address) ? address : 0};
}

static bool fits_signed_word(CgenContext *context, CgenValue value) {
    return known_zeros(context, value) >> 31 == UINT64_MAX >> 31 ||
           context->ir->sign_bits(context, value) > 32;
}

/* The index, if the offset is one that fits a word times so many bytes; else 0. */
static CgenValue scaled_index(CgenContext *context, CgenValue offset, uint32_t bytes) {
    const CgenNode *node = ir_node(context, offset);
    bool is_narrowed =
        node->operation == CGEN_OP_PACK && known_zeros(context, offset) >> 32 == UINT32_MAX;
    if (is_narrowed)
        node = ir_node(context, node->operands[0]);
    uint64_t amount = 0;
    if (node->operation != CGEN_OP_SHL || !ir_is_constant(context, node->operands[1], &amount) ||
        !amount || amount >= 32 || 1U << amount != bytes)
        return 0;
    /* A shift in one word must not have lost bits. */
    bool fits = is_narrowed ? !((uint32_t)~known_zeros(context, node->operands[0]) >> (32 - amount))
                            : fits_signed_word(context, node->operands[0]);
    return fits ? node->operands[0] : 0;
}

ScalarBased split_vector_offset(CgenContext *context, CgenValue address, uint32_t bytes) {
    if (!has_feature(context, "signed-vector-offsets"))
        return split_scalar_base(context, address);
    const CgenNode *node = ir_node(context, address);
    for (uint32_t side = 0; is_sum(node) && side < 2; side++) {
        CgenValue base = node->operands[side];
        CgenValue offset = node->operands[!side];
        if (!is_scalar(context, base))
            continue;
        CgenValue index =
            has_feature(context, "scaled-offsets") ? scaled_index(context, offset, bytes) : 0;
        if (index || fits_signed_word(context, offset))
            return (ScalarBased){base, index ? index : offset, index != 0};
    }
    return (ScalarBased){.base = is_scalar(context, address) ? address : 0};
}

bool has_unsigned_base(CgenContext *context, Address address) {
    return !address.base || !address.offset || address.flags & CGEN_FLAG_NO_UNSIGNED_WRAP ||
           known_zeros(context, address.base) >> 31 & 1;
}

bool is_multiple_of(CgenContext *context, CgenValue value, uint64_t power_of_two) {
    return !(~known_zeros(context, value) & (power_of_two - 1));
}
