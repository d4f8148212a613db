/* Pairs of 16-bit values. A packed instruction picks and negates each half of each source by
 * itself, so splats, swaps and negations are folded into it. */
#include "../lowering/build.h"
#include "hooks.h"

typedef struct Half {
    CgenValue word;
    bool is_high, is_negated;
} Half;

static bool is_constant_of(CgenContext *context, CgenValue value, uint64_t wanted) {
    uint64_t bits = 0;
    return ir_is_constant(context, value, &bits) && bits == wanted;
}

/* Takes one step toward the word that a half comes from, if there is one. */
static bool trace_step(CgenContext *context, Half *half, bool may_negate) {
    const CgenNode *node = ir_node(context, half->word);
    switch (node->operation) {
    case CGEN_OP_FNEG:
        if (!may_negate || CGEN_ELEMENT_OF(node->type) != CGEN_F16)
            return false;
        half->is_negated ^= true;
        break;
    case CGEN_OP_BITCAST:
        break;
    case CGEN_OP_EXTRACT_ELEMENT:
        half->is_high = is_constant_of(context, node->operands[1], 1);
        break;
    case CGEN_OP_LSHR:
        if (half->is_high || !is_constant_of(context, node->operands[1], 16))
            return false;
        half->is_high = true;
        break;
    case CGEN_OP_COMPOSE:
        *half = (Half){node->operands[half->is_high], false, half->is_negated};
        return true;
    default:
        return false;
    }
    half->word = node->operands[0];
    return true;
}

static Half trace_half(CgenContext *context, Half half, bool may_negate) {
    for (int steps = 0; steps < 8 && trace_step(context, &half, may_negate); steps++)
        continue;
    return half;
}

bool trace_to_word(CgenContext *context, CgenValue *half) {
    Half traced = trace_half(context, (Half){*half, false, false}, false);
    *half = traced.word;
    return traced.is_high;
}

void emit_swizzled(CgenContext *context, uint32_t operation, CgenOperand *operands, uint32_t count,
                   const Swizzle *swizzle) {
    /* The bit of an absent third source is set, as the assembler sets it. */
    operands[count + 1] = attribute(context, "op_sel_hi", swizzle->high[1] | (count == 2 ? 4 : 0));
    operands[count + 2] = attribute(context, "op_sel", swizzle->high[0]);
    operands[count + 3] = attribute(context, "neg_lo", swizzle->negated[0]);
    operands[count + 4] = attribute(context, "neg_hi", swizzle->negated[1]);
    emit_operands(context, operation, 0, operands, count + 5);
}

static CgenOperand packed_source(CgenContext *context, CgenValue value, uint32_t number,
                                 Swizzle *swizzle) {
    bool may_negate = CGEN_ELEMENT_OF(ir_node(context, value)->type) == CGEN_F16;
    Half halves[2] = {trace_half(context, (Half){value, false, false}, may_negate),
                      trace_half(context, (Half){value, true, false}, may_negate)};
    if (halves[0].word != halves[1].word) {
        halves[0] = (Half){value, false, false};
        halves[1] = (Half){value, true, false};
    }
    CgenOperand source = source_of(context, halves[0].word);
    /* An inline constant fills the low half only. */
    if (source.kind == CGEN_OPERAND_IMMEDIATE &&
        (uint16_t)source.value == (uint16_t)(source.value >> 16)) {
        source.value &= UINT16_MAX;
        halves[0].is_high = halves[1].is_high = false;
    }
    for (uint32_t side = 0; side < 2; side++) {
        swizzle->high[side] |= (uint32_t)halves[side].is_high << number;
        swizzle->negated[side] ^= (uint32_t)halves[side].is_negated << number;
    }
    return source;
}

static void emit_packed(CgenContext *context, uint32_t operation, CgenValue root,
                        const CgenValue *sources, uint32_t count) {
    uint32_t subtracts = ir_node(context, root)->operation == CGEN_OP_FSUB ? 2 : 0;
    Swizzle swizzle = {.negated = {subtracts, subtracts}};
    CgenOperand operands[8] = {result_of(context, root)};
    for (uint32_t number = 0; number < count; number++)
        operands[1 + number] = packed_source(context, sources[number], number, &swizzle);
    emit_swizzled(context, operation, operands, count, &swizzle);
}

bool select_packed(CgenContext *context, uint32_t operation, const CgenValue *matched) {
    const CgenNode *root = ir_node(context, matched[0]);
    emit_packed(context, operation, matched[0], root->operands, root->operand_count);
    return true;
}

/* Matches `a * b + c`. */
bool select_packed_fused(CgenContext *context, uint32_t operation, const CgenValue *matched) {
    emit_packed(context, operation, matched[0], matched + 2, 3);
    return true;
}

bool select_compose_halves(CgenContext *context, uint32_t operation, const CgenValue *matched) {
    Half low = trace_half(context, (Half){matched[1], false, false}, false);
    Half high = trace_half(context, (Half){matched[2], false, false}, false);
    /* The selector names four bytes among those of the second source and then the first. */
    uint32_t selector = (low.is_high ? 0x0302 : 0x0100) | (high.is_high ? 0x07060000 : 0x05040000);
    CgenOperand operands[] = {result_of(context, matched[0]), source_of(context, high.word),
                              source_of(context, low.word), immediate(selector)};
    emit_operands(context, operation, 0, operands, COUNT_OF(operands));
    return true;
}
