/* Instructions whose immediates are worked out from a pattern's constants. */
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

/* The IR numbers the classes as the instruction does. */
bool select_float_class(CgenContext *context, uint32_t operation, const CgenValue *matched) {
    CgenOperand classes = immediate((int64_t)ir_node(context, matched[0])->detail.bits);
    CgenOperand source = source_of(context, matched[1]);
    CgenOperand result = result_of(context, matched[0]);
    emit_operands(context, operation, 0, (CgenOperand[]){result, source, classes}, 3);
    return true;
}
