/* Instructions whose immediates are worked out from a pattern's constants. */
#include "../constants.h"
#include "../lowering/build.h"
#include "hooks.h"

/* Matches `(a >> k) & m` and `(a << k) >> m`. */
bool select_bit_field(CgenContext *context, uint32_t operation, const CgenValue *matched) {
    enum { ROOT, INNER, SOURCE, K, M };
    const CgenNode *root = ir_node(context, matched[ROOT]);
    uint32_t k = (uint32_t)ir_node(context, matched[K])->detail.bits % 32;
    uint32_t m = (uint32_t)ir_node(context, matched[M])->detail.bits;
    bool is_mask = root->operation == CGEN_OP_AND;
    if (is_mask ? m & (m + 1) : m % 32 < k)
        return false;
    uint32_t offset = is_mask ? k : m % 32 - k;
    uint32_t width = is_mask ? (uint32_t)__builtin_popcount(m) : 32 - m % 32;
    if (width == 32 || offset + width > 32)
        return false;
    CgenOperand result = result_of(context, matched[ROOT]);
    CgenOperand source = source_of(context, matched[SOURCE]);
    if (root->bank == CGEN_BANK_SCALAR)
        emit_operands(context, operation, 0,
                      OPERANDS(result, source, immediate(width << 16 | offset)));
    else
        emit_operands(context, operation, 0,
                      OPERANDS(result, source, immediate(offset), immediate(width)));
    return true;
}

/* A number that is in the same order as the constant is for this minimum or maximum. */
static int64_t rank_of(const CgenNode *extremum, uint64_t bits) {
    if (extremum->type == CGEN_F32)
        return bits >> 31 ? -1 - (int64_t)(bits & INT32_MAX) : (int64_t)bits;
    return extremum->operation >= CGEN_OP_SMIN ? (int32_t)bits : (int64_t)bits;
}

/* Matches `min(max(a, low), high)` and the reverse, which are medians if the bounds are in order.
 */
bool select_median(CgenContext *context, uint32_t operation, const CgenValue *matched) {
    enum { ROOT, INNER, SOURCE, FIRST, SECOND, INFINITE = 0x7f800000 };
    const CgenNode *root = ir_node(context, matched[ROOT]);
    int64_t first = rank_of(root, ir_node(context, matched[FIRST])->detail.bits);
    int64_t second = rank_of(root, ir_node(context, matched[SECOND])->detail.bits);
    bool ends_in_maximum = root->operation == CGEN_OP_SMAX || root->operation == CGEN_OP_UMAX;
    if (ends_in_maximum ? first < second : first > second)
        return false;
    if (root->type == CGEN_F32 && (first < -1 - INFINITE || second > INFINITE))
        return false;
    CgenOperand bounds[] = {source_of(context, matched[FIRST]),
                            source_of(context, matched[SECOND])};
    /* Two moves would cost more than is saved. */
    if (!is_inline_word(bounds[0]) && !is_inline_word(bounds[1]) &&
        !has_feature(context, "gfx10-insts"))
        return false;
    CgenOperand result = result_of(context, matched[ROOT]);
    emit_operands(context, operation, 0,
                  OPERANDS(result, source_of(context, matched[SOURCE]), bounds[0], bounds[1]));
    return true;
}

/* The IR numbers the classes as the instruction does. */
bool select_float_class(CgenContext *context, uint32_t operation, const CgenValue *matched) {
    CgenOperand classes = immediate((int64_t)ir_node(context, matched[0])->detail.bits);
    CgenOperand source = source_of(context, matched[1]);
    CgenOperand result = result_of(context, matched[0]);
    emit_operands(context, operation, 0, (CgenOperand[]){result, source, classes}, 3);
    return true;
}
