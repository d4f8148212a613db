/* Reductions and shuffles over a wave, from ballots and reads of lanes. None needs a loop, or lanes
 * that are not active. */
#include "lowering/lowering.h"

static CgenValue has_bit(CgenContext *context, CgenValue value, uint32_t bit) {
    return ir_compare(context, UNEQUAL, ir_with(context, CGEN_OP_AND, value, UINT64_C(1) << bit),
                      ir_constant(context, ir_type(context, value), 0));
}

/* The sum over the active lanes, or with XOR the parity, from a count for each bit. */
static CgenValue sum_of_lanes(CgenContext *context, CgenValue value, CgenOperator operation) {
    CgenType type = ir_type(context, value);
    CgenValue sum = ir_constant(context, type, 0);
    for (uint32_t bit = 0; bit < CGEN_WIDTH_OF(type); bit++) {
        CgenValue count = resize(
            context, type,
            ir_unary(context, CGEN_OP_CTPOP, lanes_where(context, has_bit(context, value, bit))));
        if (operation != CGEN_OP_ADD)
            count =
                ir_with(context, operation == CGEN_OP_XOR ? CGEN_OP_AND : CGEN_OP_UMIN, count, 1);
        sum = ir_binary(context, CGEN_OP_ADD, sum, ir_with(context, CGEN_OP_SHL, count, bit));
    }
    return sum;
}

/* The largest value of the active lanes, by binary search. */
static CgenValue largest_of_lanes(CgenContext *context, CgenValue value) {
    CgenType type = ir_type(context, value);
    CgenValue largest = ir_constant(context, type, 0);
    for (uint32_t bit = CGEN_WIDTH_OF(type); bit--;) {
        CgenValue guess = ir_with(context, CGEN_OP_OR, largest, UINT64_C(1) << bit);
        CgenValue lanes = lanes_where(context, ir_compare(context, AT_LEAST, value, guess));
        largest = ir_select(
            context,
            ir_compare(context, UNEQUAL, lanes, ir_constant(context, ir_type(context, lanes), 0)),
            guess, largest);
    }
    return largest;
}

/* Flipping bits before and after turns each reduction into a sum, an OR or an unsigned maximum. */
CgenValue reduce_wave(CgenContext *context, const CgenNode *node) {
    if (node->type != CGEN_I32 && node->type != CGEN_I64)
        refuse_intrinsic(context, node, "takes an i32 or an i64");
    const char *name = strrchr(intrinsic_name(context, node), '.') + 1;
    uint64_t sign = UINT64_C(1) << (CGEN_WIDTH_OF(node->type) - 1);
    uint64_t flipped =
        (strstr(name, "min") || strstr(name, "and") ? UINT64_MAX : 0) ^ (name[0] == 'm' ? sign : 0);
    CgenValue value = ir_with(context, CGEN_OP_XOR, operand_of(context, node, 0), flipped);
    if (strchr(name, 'm'))
        value = largest_of_lanes(context, value);
    else
        value = sum_of_lanes(context, value,
                             strstr("add sub", name) ? CGEN_OP_ADD
                             : name[0] == 'x'        ? CGEN_OP_XOR
                                                     : CGEN_OP_OR);
    if (strcmp(name, "sub") == 0)
        return ir_binary(context, CGEN_OP_SUB, ir_constant(context, node->type, 0), value);
    return ir_with(context, CGEN_OP_XOR, value, flipped);
}

/* As unsigned integers, floats are in order once the sign of the positive ones is flipped, and all
 * bits of the others. The least integer stands for a NaN. */
CgenValue extreme_of_floats(CgenContext *context, const CgenNode *node) {
    uint32_t flipped = is_intrinsic(context, node, "amdgcn.wave.reduce.fmin") ? UINT32_MAX : 0;
    uint32_t sign = UINT32_C(1) << 31;
    CgenValue value = ir_unary(context, CGEN_OP_CANONICALIZE, node->operands[0]);
    CgenValue bits = ir_bitcast(context, CGEN_I32, value);
    CgenValue flips = ir_with(context, CGEN_OP_OR, ir_with(context, CGEN_OP_ASHR, bits, 31), sign);
    CgenValue key =
        ir_with(context, CGEN_OP_XOR, ir_binary(context, CGEN_OP_XOR, bits, flips), flipped);
    key = ir_select(context, ir_compare(context, CGEN_UNORDERED, value, value), ir_word(context, 0),
                    key);
    key = ir_with(context, CGEN_OP_XOR, largest_of_lanes(context, key), flipped ^ sign);
    flips = ir_with(context, CGEN_OP_LSHR, ir_with(context, CGEN_OP_ASHR, key, 31), 1);
    return ir_bitcast(context, CGEN_F32, ir_binary(context, CGEN_OP_XOR, key, flips));
}

/* From the lowest lane up, as in llc, since the order shows in the rounding. */
CgenValue sum_of_floats(CgenContext *context, const CgenNode *node) {
    bool adds = is_intrinsic(context, node, "amdgcn.wave.reduce.fadd");
    CgenValue active = lanes_where(context, ir_constant(context, CGEN_I1, 1));
    CgenValue sum = ir_f32(context, adds ? -0.0F : 0.0F);
    for (uint32_t lane = 0; lane < family_of(context)->wave_size; lane++) {
        CgenValue term = INTRINSIC(context, CGEN_F32, "amdgcn.readlane", node->operands[0],
                                   ir_word(context, lane));
        sum = ir_select(context, has_bit(context, active, lane),
                        ir_binary(context, adds ? CGEN_OP_FADD : CGEN_OP_FSUB, sum, term), sum);
    }
    return sum;
}

/* Where no permutation spans the wave, each lane picks from the values of all. */
CgenValue shuffle_words(CgenContext *context, const CgenNode *node) {
    uint32_t lanes = family_of(context)->wave_size;
    CgenValue index = node->operands[1];
    if (has_operation(context, "ds_bpermute_b32") &&
        (lanes == 32 || !has_feature(context, "gfx10-insts") ||
         has_feature(context, "gfx12-insts")))
        return INTRINSIC(context, CGEN_I32, "amdgcn.ds.bpermute",
                         ir_with(context, CGEN_OP_SHL, index, 2), node->operands[0]);
    CgenValue picked = ir_word(context, 0);
    index = ir_with(context, CGEN_OP_AND, index, lanes - 1);
    for (uint32_t lane = 0; lane < lanes; lane++)
        picked = ir_select(context, ir_compare(context, CGEN_EQUAL, index, ir_word(context, lane)),
                           INTRINSIC(context, CGEN_I32, "amdgcn.readlane", node->operands[0],
                                     ir_word(context, lane)),
                           picked);
    return picked;
}
