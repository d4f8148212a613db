/* What an instruction can do to a source as it reads it: DPP takes it from another lane, and SDWA
 * and op_sel take a byte or a half of it. */
#include "../lowering/build.h"
#include "hooks.h"

/* Some bits of a word. A half-precision user ignores all above its 16. */
typedef struct Field {
    CgenValue word;
    uint32_t offset, width;
    bool is_signed, is_half;
} Field;

static uint64_t constant_operand(CgenContext *context, const CgenNode *node, uint32_t index) {
    uint64_t bits = 0;
    return ir_is_constant(context, node->operands[index], &bits) ? bits : UINT64_MAX;
}

/* Moves the field to the operand of a constant shift of this kind, if that is what its word is. */
static void undo_shift(CgenContext *context, Field *field, CgenOperator shift) {
    const CgenNode *node = ir_node(context, field->word);
    uint64_t amount = node->operation == shift ? constant_operand(context, node, 1) : UINT64_MAX;
    if (amount < 32 &&
        (shift == CGEN_OP_SHL ? amount <= field->offset : amount + field->width <= 32)) {
        field->word = node->operands[0];
        field->offset += (uint32_t)(shift == CGEN_OP_SHL ? -amount : amount);
    }
}

/* Its width is 0 if the value is no field of another. */
static Field field_of(CgenContext *context, const CgenNode *node) {
    Field field = {.is_signed = node->operation == CGEN_OP_ASHR, .is_half = node->type == CGEN_F16};
    uint64_t constant = node->operand_count == 2 ? constant_operand(context, node, 1) : UINT64_MAX;
    if (node->type == CGEN_I32 && node->operation == CGEN_OP_AND &&
        (constant == UINT8_MAX || constant == UINT16_MAX)) {
        field.word = node->operands[0];
        field.width = (uint32_t)__builtin_popcountll(constant);
        undo_shift(context, &field, CGEN_OP_LSHR);
    } else if (node->type == CGEN_I32 && (node->operation == CGEN_OP_LSHR || field.is_signed) &&
               (constant == 16 || constant == 24)) {
        field = (Field){node->operands[0], (uint32_t)constant, 32 - (uint32_t)constant,
                        field.is_signed, false};
        undo_shift(context, &field, CGEN_OP_SHL);
    } else if (field.is_half && node->operation == CGEN_OP_EXTRACT_ELEMENT && constant == 1) {
        field = (Field){node->operands[0], 16, 16, false, true};
    } else if (field.is_half && node->operation == CGEN_OP_BITCAST) {
        field = (Field){node->operands[0], 0, 16, false, true};
        undo_shift(context, &field, CGEN_OP_LSHR);
        field.width = field.offset;
    }
    if (field.width != 8 && field.width != 16)
        return (Field){0};
    return field.offset % field.width ? (Field){0} : field;
}

static uint32_t field_steps(CgenContext *context, Field field, uint32_t source,
                            CgenSourceStep *steps) {
    enum { FIRST_BYTE = 0, FIRST_WORD = 4 };
    uint32_t count = 0;
    if (source < 2 && has_feature(context, "sdwa")) {
        uint32_t part = (field.width == 8 ? FIRST_BYTE : FIRST_WORD) + field.offset / field.width;
        steps[count++] = (CgenSourceStep){
            .input = field.word,
            .modifiers = field.is_signed ? CGEN_MODIFIER_SIGN_EXTEND : 0,
            .attributes = {attribute(context, source ? "src1_sel" : "src0_sel", part)},
            .attribute_count = 1};
    }
    /* Where the syntax names halves of registers, it does not let op_sel stand in for that. */
    if (field.is_half && !has_feature(context, "real-true16"))
        steps[count++] = (CgenSourceStep){.input = field.word,
                                          .attributes = {attribute(context, "op_sel", 1 << source)},
                                          .attribute_count = 1};
    return count;
}

/* A lane whose source is out of reach or inactive reads 0 under `bound_ctrl`, and is otherwise left
 * as it was. So the move can go only if its old value does not matter, or is 0 too. */
static uint32_t lane_steps(CgenContext *context, CgenValue value, const CgenNode *move,
                           CgenSourceStep *steps) {
    enum { OLD, SOURCE, CONTROL, ROWS, BANKS, ZEROES, ALL = 15 };
    uint64_t rows = constant_operand(context, move, ROWS);
    uint64_t banks = constant_operand(context, move, BANKS);
    bool zeroes = constant_operand(context, move, ZEROES) ||
                  !constant_operand(context, move, OLD) ||
                  ir_node(context, move->operands[OLD])->operation == CGEN_OP_UNDEF;
    if (!zeroes || rows != ALL || banks != ALL || !context->selection->has_one_use(context, value))
        return 0;
    steps[0] = (CgenSourceStep){
        .input = move->operands[SOURCE],
        .needs_first_source = true,
        .attributes = {attribute(context, "dpp_ctrl",
                                 (int64_t)constant_operand(context, move, CONTROL)),
                       attribute(context, "row_mask", ALL), attribute(context, "bank_mask", ALL),
                       attribute(context, "bound_ctrl", 1)},
        .attribute_count = 4};
    return 1;
}

const uint16_t step_operators[] = {CGEN_OP_BITCAST,
                                   CGEN_OP_AND,
                                   CGEN_OP_LSHR,
                                   CGEN_OP_ASHR,
                                   CGEN_OP_EXTRACT_ELEMENT,
                                   CGEN_OP_INTRINSIC,
                                   0};

uint32_t find_steps(CgenContext *context, CgenValue value, uint32_t source, CgenSourceStep *steps) {
    const CgenNode *node = ir_node(context, value);
    switch (node->operation) {
    case CGEN_OP_BITCAST:
        if (node->type == CGEN_F32 && context->selection->has_one_use(context, value) &&
            is_intrinsic(context, ir_node(context, node->operands[0]), "amdgcn.update.dpp"))
            return find_steps(context, node->operands[0], source, steps);
        break;
    case CGEN_OP_AND:
    case CGEN_OP_LSHR:
    case CGEN_OP_ASHR:
    case CGEN_OP_EXTRACT_ELEMENT:
        break;
    default:
        return is_intrinsic(context, node, "amdgcn.update.dpp")
                   ? lane_steps(context, value, node, steps)
                   : 0;
    }
    Field field = field_of(context, node);
    return field.width ? field_steps(context, field, source, steps) : 0;
}
