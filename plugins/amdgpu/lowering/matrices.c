/* The products of matrices that a pattern does not cover. */
#include "lowering/lowering.h"
#include "lowering/select.h"

/* The operands of amdgcn.mfma.scale.*, which amdgpu.mfma.scale keeps. */
enum {
    LEFT,
    RIGHT,
    SUM,
    LEFT_FORMAT,
    RIGHT_FORMAT,
    LEFT_BYTE,
    LEFT_SCALE,
    RIGHT_BYTE,
    RIGHT_SCALE
};

/* As many words as the factor's format fills: fp8, bf8, fp6, bf6 or fp4. */
static CgenValue factor(CgenContext *context, const CgenNode *node, uint32_t which) {
    static const uint8_t words[] = {8, 8, 6, 6, 4};
    uint64_t format = immediate_operand(context, node, LEFT_FORMAT + which);
    if (format >= COUNT_OF(words) ||
        bits_in(ir_type(context, node->operands[which])) < words[format] * 32U)
        refuse_intrinsic(context, node, "takes a format from 0 to 4, and a factor that holds it");
    return ir_part(context, tuple_of(words[format]), node->operands[which], 0);
}

CgenValue rewrite_scaled_product(CgenContext *context, const CgenNode *node) {
    CgenValue operands[RIGHT_SCALE + 1];
    memcpy(operands, node->operands, sizeof operands);
    operands[LEFT] = factor(context, node, LEFT);
    operands[RIGHT] = factor(context, node, RIGHT);
    return IR_BUILD(context, intrinsic_operator(context, "amdgpu.mfma.scale"), node->type,
                    .operands = operands, .operand_count = COUNT_OF(operands));
}

static bool is_zero(CgenContext *context, CgenValue value) {
    uint64_t bits;
    return ir_is_constant(context, value, &bits) && !bits;
}

/* As in llc, two scales that are the constant zero ask for no scaling. */
void select_scaled_product(CgenContext *context, CgenValue value, const CgenNode *node) {
    static const char *const names[2][2] = {
        {"v_mfma_f32_16x16x128_f8f6f4", "v_mfma_f32_32x32x64_f8f6f4"},
        {"v_mfma_scale_f32_16x16x128_f8f6f4", "v_mfma_scale_f32_32x32x64_f8f6f4"}};
    const CgenValue *operands = node->operands;
    bool scales =
        !is_zero(context, operands[LEFT_SCALE]) || !is_zero(context, operands[RIGHT_SCALE]);
    OperandList list = {{result_of(context, value), in_vector(context, operands[LEFT]),
                         in_vector(context, operands[RIGHT]), in_vector(context, operands[SUM])},
                        4};
    if (scales) {
        uint64_t left = immediate_operand(context, node, LEFT_BYTE);
        uint64_t right = immediate_operand(context, node, RIGHT_BYTE);
        add_operand(&list, in_vector(context, operands[LEFT_SCALE]));
        add_operand(&list, in_vector(context, operands[RIGHT_SCALE]));
        add_attribute(context, &list, "op_sel", (left & 1) | (right & 1) << 1);
        add_attribute(context, &list, "op_sel_hi", (left & 2) >> 1 | (right & 2));
    }
    add_attribute(context, &list, "cbsz", immediate_operand(context, node, LEFT_FORMAT));
    add_attribute(context, &list, "blgp", immediate_operand(context, node, RIGHT_FORMAT));
    const char *name = names[scales][bits_in(node->type) > 128];
    emit_operands(context, required_name(context, CGEN_NAME_OPERATION, name), 0, list.items,
                  list.count);
}

/* A product of 16-bit floats fills one half of each word. The tied form keeps the sum's other. */
CgenValue rewrite_tied_product(CgenContext *context, const CgenNode *node) {
    enum { IS_UPPER = SUM + 1, WORD_LIMIT = 8 };
    uint32_t count = bits_in(node->type) / 32;
    if (!count || count > WORD_LIMIT || has_feature(context, "gfx12-insts"))
        refuse_intrinsic(context, node, "does not exist for this type on this processor");
    uint32_t filled = immediate_operand(context, node, IS_UPPER) ? 0xffff0000 : 0xffff;
    bool is_half = is_intrinsic(context, node, "amdgcn.wmma.f16.16x16x16.f16.tied");
    CgenValue product =
        IR_BUILD(context,
                 intrinsic_operator(context, is_half ? "amdgcn.wmma.f16.16x16x16.f16"
                                                     : "amdgcn.wmma.bf16.16x16x16.bf16"),
                 node->type, .operands = node->operands, .operand_count = node->operand_count);
    CgenValue words[WORD_LIMIT];
    for (uint32_t word = 0; word < count; word++) {
        CgenValue fresh = ir_part(context, CGEN_I32, product, word);
        CgenValue old = ir_part(context, CGEN_I32, node->operands[SUM], word);
        words[word] = ir_binary(context, CGEN_OP_OR, ir_with(context, CGEN_OP_AND, fresh, filled),
                                ir_with(context, CGEN_OP_AND, old, ~filled));
    }
    return IR_BUILD(context, CGEN_OP_PACK, node->type, .operands = words, .operand_count = count);
}
