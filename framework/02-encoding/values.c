/* Immediates as inline constants and literals, and the notations of numbers. */
#include "02-encoding/internal.h"

static const CgenConstant *constants_of(const Target *target) {
    return TARGET_RECORDS(target, CgenConstant, CGEN_SECTION_CONSTANTS);
}

static uint32_t integer_count(const Target *target) {
    return (uint32_t)(target->image->greatest_constant - target->image->least_constant + 1);
}

/* Integer operands of 16 bits, alone or in pairs, see a fraction as 32-bit operands do. */
int64_t inline_value(const Target *target, const CgenConstant *constant, uint32_t type) {
    bool is_integer = constant < constants_of(target) + integer_count(target);
    if (is_integer || type == CGEN_VALUE_I64 || type == CGEN_VALUE_F64)
        return (int64_t)constant->f64;
    if (type == CGEN_VALUE_F16 || type == CGEN_VALUE_V2F16)
        return constant->f16;
    return type == CGEN_VALUE_BF16 || type == CGEN_VALUE_V2BF16 ? constant->bf16 : constant->f32;
}

const CgenConstant *inline_constant(const Target *target, uint32_t type, int64_t value) {
    int64_t integer = value;
    if (is_narrow_type(type) && fits_width(value, 16)) {
        integer = (int16_t)value;
        value = (uint16_t)value;
    } else if (type != CGEN_VALUE_I64 && type != CGEN_VALUE_F64 && fits_width(value, 32)) {
        integer = (int32_t)value;
        value = (uint32_t)value;
    }
    const CgenConstant *constants = constants_of(target);
    if (integer >= target->image->least_constant && integer <= target->image->greatest_constant)
        return &constants[integer - target->image->least_constant];
    for (uint32_t i = integer_count(target); i < target_count(target, CGEN_SECTION_CONSTANTS); i++)
        if (inline_value(target, &constants[i], type) == value)
            return target->holds[constants[i].requirement] ? &constants[i] : NULL;
    return NULL;
}

bool literal_word(const CgenOperand *operand, uint32_t type, uint32_t *word) {
    int64_t value = operand->value;
    *word = (uint32_t)value;
    if (type == CGEN_VALUE_F64) {
        *word = (uint32_t)((uint64_t)value >> 32);
        return (uint32_t)value == 0;
    }
    /* How the word is widened depends on the operation, so bit 31 has to be asked for. */
    if (type == CGEN_VALUE_I64)
        return value >= 0 &&
               value <= (operand->modifiers & CGEN_MODIFIER_LITERAL ? UINT32_MAX : INT32_MAX);
    if (is_narrow_type(type)) {
        if (type != CGEN_VALUE_I16 || !(operand->modifiers & CGEN_MODIFIER_LITERAL))
            *word = (uint16_t)value;
        return fits_width(value, 16);
    }
    return fits_width(value, 32);
}

LiteralWidth wide_form_literal(const Target *target, uint32_t form) {
    const CgenOperandInfo *infos = operation_operands(target, target->forms[form].operation);
    FOR_EACH_SLOT(slot, target, form_layout(target, form))
        if (slot->accepts == CGEN_ACCEPTS_LITERAL && is_wide_type(infos[slot->index].type))
            return LITERAL_WIDE;
    return LITERAL_EITHER;
}

const CgenNotation *slot_notation(const Target *target, const CgenSlot *slot) {
    const char *name = target_text(target, slot->notation);
    for (uint32_t i = 0; target->syntax && i < target->syntax->notation_count; i++)
        if (strcmp(target->syntax->notations[i].name, name) == 0)
            return &target->syntax->notations[i];
    return NULL;
}

const CgenWord *slot_vocabulary(const Target *target, const CgenSlot *slot) {
    const char *name = target_text(target, slot->notation);
    return TARGET_RECORDS(target, CgenWord, CGEN_SECTION_WORDS) +
           cgen_image_find(target->image, CGEN_NAME_VOCABULARY, name, strlen(name));
}

static bool has_notation(const Target *target, const CgenInstruction *instruction,
                         const CgenSlot *slot, int64_t value) {
    if (slot->style == CGEN_STYLE_WORD) {
        for (const CgenWord *word = slot_vocabulary(target, slot); word->name; word++)
            if (word->value == value && target->holds[word->requirement])
                return true;
        return false;
    }
    const CgenNotation *notation =
        slot->style == CGEN_STYLE_HOOK ? slot_notation(target, slot) : NULL;
    CgenSyntaxContext context = syntax_context(target, instruction);
    char text[CGEN_NOTATION_CAPACITY];
    *text = '\0';
    return !notation || notation->print(&context, value, text);
}

Objection notation_objection(const Target *target, const CgenInstruction *instruction) {
    FOR_EACH_SLOT(slot, target, form_layout(target, instruction->form)) {
        if (slot->style < CGEN_STYLE_WORD)
            continue;
        bool is_attribute = slot->flags & CGEN_SLOT_ATTRIBUTE;
        int64_t value = is_attribute ? attribute_value(instruction, slot->index, slot->preset)
                        : slot->accepts & CGEN_ACCEPTS_NUMBER
                            ? instruction->operands[slot->index].value
                            : slot->index;
        if (slot->flags & CGEN_SLOT_WRAPS)
            value &= slot->covered;
        if (!has_notation(target, instruction, slot, value))
            return (Objection){"the value means nothing on this processor",
                               is_attribute ? -1 : slot->index};
    }
    return (Objection){NULL, -1};
}

const CgenInstruction *complete_instruction(const Target *target,
                                            const CgenInstruction *instruction, uint32_t form,
                                            InstructionBuffer *buffer) {
    CgenInstruction *copy = buffer->instructions;
    *copy = *instruction;
    copy->form = (uint16_t)form;
    copy->operands = buffer->operands[0];
    copy->operand_count = 0;
    for (uint32_t i = 0; i < instruction->operand_count && copy->operand_count < MAX_OPERANDS; i++)
        if (!(instruction->operands[i].flags & CGEN_OPERAND_IMPLICIT))
            copy->operands[copy->operand_count++] = instruction->operands[i];
    CgenSyntaxContext context = syntax_context(target, copy);
    if (target->syntax)
        target->syntax->complete(&context, copy, MAX_OPERANDS);
    return copy;
}

void finish_operands(const Target *target, CgenInstruction *instruction) {
    const CgenOperation *operation = target_operation(target, instruction->operation);
    const CgenOperandInfo *infos = operation_operands(target, instruction->operation);
    for (uint32_t i = 0, tied = 0; i < operation->operand_count; i++) {
        if (i >= operation->result_count && (infos[i].flags & CGEN_OPERAND_TIED))
            instruction->operands[i] = instruction->operands[tied++];
        instruction->operands[i].flags = infos[i].flags;
    }
}
