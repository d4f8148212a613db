/* Two single-precision operations in one instruction. Each source is an aligned pair of registers,
 * of which either half of the operation picks a word and may negate it. */
#include "../constants.h"
#include "../lowering/build.h"
#include "hooks.h"

typedef struct Word {
    CgenValue value;
    CgenValue tuple; /* that it is a part of, or 0 */
    uint32_t index;
    bool is_negated;
} Word;

static Word trace_word(CgenContext *context, CgenValue value) {
    Word word = {.value = value};
    const CgenNode *node = ir_node(context, value);
    if (node->operation == CGEN_OP_FNEG) {
        word = (Word){.value = node->operands[0], .is_negated = true};
        node = ir_node(context, word.value);
    }
    if (node->operation == CGEN_OP_BITCAST)
        node = ir_node(context, node->operands[0]);
    if (node->operation == CGEN_OP_PART) {
        CgenType whole = ir_type(context, node->operands[0]);
        word.index = node->detail.index;
        word.tuple = (word.index | 1) < CGEN_LENGTH_OF(whole) ? node->operands[0] : 0;
    }
    return word;
}

/* Sets each word's index to its place in the pair. */
static CgenOperand pair_of(CgenContext *context, Word *low, Word *high) {
    if (low->tuple && low->tuple == high->tuple && low->index / 2 == high->index / 2)
        return context->selection->source(context, low->tuple, low->index & ~1U, 2);
    bool is_splat = low->value == high->value;
    low->index = 0;
    high->index = !is_splat;
    CgenOperand first = source_of(context, low->value);
    if (is_splat && is_inline_word(first))
        return first;
    bool is_per_lane = ir_node(context, low->value)->bank == CGEN_BANK_VECTOR ||
                       ir_node(context, high->value)->bank == CGEN_BANK_VECTOR;
    CgenOperand pair = new_virtual(context, is_per_lane ? BANK_VGPR : BANK_SGPR, 2);
    CgenOperand second = is_splat ? (CgenOperand){.size = 1} : source_of(context, high->value);
    emit_operands(context, CGEN_PSEUDO_COPY, 0, OPERANDS(pair, first, second));
    return pair;
}

bool select_float_pair(CgenContext *context, uint32_t operation, const CgenValue *matched) {
    const CgenNode *node = ir_node(context, matched[0]);
    uint32_t count = node->operand_count / 2;
    CgenOperand operands[8] = {result_of(context, matched[0])};
    Swizzle swizzle = {0};
    for (uint32_t number = 0; number < count; number++) {
        Word words[2] = {trace_word(context, node->operands[number]),
                         trace_word(context, node->operands[count + number])};
        operands[1 + number] = pair_of(context, &words[0], &words[1]);
        if (words[0].index % 2 + words[1].index % 2 &&
            has_feature(context, "packed-words-share-scalars"))
            operands[1 + number] =
                context->selection->move_to_bank(context, operands[1 + number], BANK_VGPR);
        for (uint32_t side = 0; side < 2; side++) {
            swizzle.high[side] |= words[side].index % 2 << number;
            swizzle.negated[side] |= (uint32_t)words[side].is_negated << number;
        }
    }
    emit_swizzled(context, operation, operands, count, &swizzle);
    return true;
}
