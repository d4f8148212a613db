/* Single-precision forms that take in more than a pattern can say: a literal in a short
 * multiply-add, halves that are widened as they are read, and a result that is clamped. */
#include "../constants.h"
#include "../lowering/build.h"
#include "hooks.h"

/* A value with the changes of sign around it taken off. */
typedef struct Signed {
    CgenValue value;
    uint8_t modifiers;
} Signed;

static Signed without_signs(CgenContext *context, Signed source) {
    for (;;) {
        const CgenNode *node = ir_node(context, source.value);
        if (node->operation == CGEN_OP_FABS)
            source.modifiers |= CGEN_MODIFIER_ABSOLUTE;
        else if (node->operation != CGEN_OP_FNEG)
            return source;
        else if (!(source.modifiers & CGEN_MODIFIER_ABSOLUTE))
            source.modifiers ^= CGEN_MODIFIER_NEGATE;
        source.value = node->operands[0];
    }
}

static CgenOperand modified_source(CgenContext *context, Signed source) {
    CgenOperand operand = source_of(context, source.value);
    operand.modifiers = source.modifiers;
    return operand;
}

/* The factors and the addend of a multiply-add, or of a sum whose first operand is a product. */
static void find_terms(CgenContext *context, const CgenValue *matched, Signed terms[3]) {
    matched += ir_node(context, matched[0])->operation == CGEN_OP_FADD ? 2 : 1;
    for (uint32_t index = 0; index < 3; index++)
        terms[index] = without_signs(context, (Signed){matched[index], 0});
}

static bool is_plain_vector(CgenContext *context, Signed term) {
    return !term.modifiers && ir_node(context, term.value)->bank == CGEN_BANK_VECTOR;
}

static bool is_literal(CgenContext *context, Signed term, uint64_t *bits) {
    return ir_is_constant(context, term.value, bits) && !term.modifiers &&
           !is_inline_word(immediate((int32_t)*bits));
}

/* The long form takes no literal before gfx10, and can never be half of a pair. */
bool select_with_literal(CgenContext *context, uint32_t operation, const CgenValue *matched) {
    Signed terms[3];
    find_terms(context, matched, terms);
    uint32_t place =
        operation == (uint32_t)find_name(context, CGEN_NAME_OPERATION, "v_fmamk_f32") ? 1 : 2;
    uint64_t bits = 0;
    if (!is_literal(context, terms[place], &bits))
        return false;
    if (place == 1 && terms[0].modifiers == CGEN_MODIFIER_NEGATE) {
        bits ^= UINT32_C(1) << 31;
        terms[0].modifiers = 0;
    }
    /* Of two constants, the other is kept in a register. */
    uint64_t other = 0;
    if (!is_plain_vector(context, terms[0]) ||
        !(is_plain_vector(context, terms[3 - place]) ||
          (place == 1 && is_literal(context, terms[2], &other))))
        return false;
    CgenOperand operands[4] = {result_of(context, matched[0])};
    for (uint32_t index = 0; index < 3; index++)
        operands[1 + index] =
            index == place ? immediate((int32_t)bits) : source_of(context, terms[index].value);
    emit_operands(context, operation, 0, operands, COUNT_OF(operands));
    return true;
}

static bool is_widened_half(CgenContext *context, CgenValue value) {
    const CgenNode *node = ir_node(context, value);
    return node->operation == CGEN_OP_FPEXT && node->bank == CGEN_BANK_VECTOR;
}

/* `op_sel_hi` says which sources are halves, and `op_sel` which of those lie high in their word. */
bool select_mixed(CgenContext *context, uint32_t operation, const CgenValue *matched) {
    Signed terms[3];
    find_terms(context, matched, terms);
    bool saves_conversion = false;
    for (uint32_t index = 0; index < 3; index++) {
        CgenValue value = terms[index].value;
        if (ir_node(context, value)->operation <= CGEN_OP_UNDEF)
            return false;
        saves_conversion |=
            is_widened_half(context, value) && context->selection->has_one_use(context, value);
    }
    if (!saves_conversion)
        return false;
    CgenOperand operands[6] = {result_of(context, matched[0])};
    uint32_t halves = 0, high = 0;
    for (uint32_t index = 0; index < 3; index++) {
        Signed term = terms[index];
        if (is_widened_half(context, term.value)) {
            term.value = ir_node(context, term.value)->operands[0];
            term = without_signs(context, term);
            halves |= 1U << index;
            high |= (uint32_t)trace_to_word(context, &term.value) << index;
        }
        operands[1 + index] = modified_source(context, term);
    }
    operands[4] = attribute(context, "op_sel", high);
    operands[5] = attribute(context, "op_sel_hi", halves);
    emit_operands(context, operation, 0, operands, COUNT_OF(operands));
    return true;
}

/* Matches `min(max(operation(...), 0), 1)`. The maximum turns a NaN into 0, and so does the clamp
 * unless the function asks otherwise. */
bool select_clamped(CgenContext *context, uint32_t operation, const CgenValue *matched) {
    const char *mode =
        context->ir->attribute(context, context->ir->function(context), "amdgpu-dx10-clamp");
    if (mode && strcmp(mode, "false") == 0)
        return false;
    const CgenNode *inner = ir_node(context, matched[2]);
    CgenOperand operands[5] = {result_of(context, matched[0])};
    for (uint32_t index = 0; index < inner->operand_count; index++)
        operands[1 + index] =
            modified_source(context, without_signs(context, (Signed){inner->operands[index], 0}));
    operands[1 + inner->operand_count] = attribute(context, "clamp", 1);
    emit_operands(context, operation, 0, operands, 2 + inner->operand_count);
    return true;
}
