/* The rules beyond fitting a form, and questions about what the forms of an operation take. */
#include "02-encoding/internal.h"

Objection check_instruction(const Target *target, const CgenInstruction *instruction,
                            const uint8_t *unit_banks) {
    Encoding encoding;
    if (!encode_virtual(target, instruction, unit_banks, &encoding))
        return nearest_objection(target, instruction, unit_banks);
    bool is_pair = instruction->flags & CGEN_INSTRUCTION_PAIRED;
    CgenInstruction formed[2] = {instruction[0], instruction[is_pair]};
    formed[0].form = encoding.form;
    formed[1].form = encoding.partner_form;
    Objection objection = notation_objection(target, formed);
    CgenSyntaxContext context = syntax_context(target, formed);
    context.has_literal = encoding.size > 4u * form_layout(target, encoding.form)->word_count;
    if (!objection.message && target->syntax)
        objection.message = target->syntax->check(&context, &objection.operand);
    return objection;
}

static const CgenSlot *plain_slot(const Target *target, uint32_t form, uint32_t position) {
    const CgenLayout *layout = form_layout(target, form);
    if (target->holds[target->forms[form].requirement] && (layout->flags & CGEN_LAYOUT_PLAIN))
        FOR_EACH_SLOT(slot, target, layout)
            if (slot->index == position && !(slot->flags & CGEN_SLOT_ATTRIBUTE))
                return slot;
    return NULL;
}

/* A tied source lies where its result does. */
static uint32_t encoded_position(const Target *target, uint32_t operation, uint32_t position) {
    const CgenOperandInfo *infos = operation_operands(target, operation);
    if ((infos[position].flags & (CGEN_OPERAND_TIED | CGEN_OPERAND_DEFINE)) != CGEN_OPERAND_TIED)
        return position;
    uint32_t result = 0;
    for (uint32_t i = target_operation(target, operation)->result_count; i < position; i++)
        result += (infos[i].flags & CGEN_OPERAND_TIED) != 0;
    return result;
}

uint32_t operand_accepts(const Target *target, uint32_t operation, uint32_t position) {
    const CgenOperation *record = target_operation(target, operation);
    position = encoded_position(target, operation, position);
    uint32_t accepts = 0;
    for (uint32_t i = 0; i < record->form_count; i++) {
        const CgenSlot *slot = plain_slot(target, record->first_form + i, position);
        accepts |= slot ? slot->accepts : 0;
    }
    for (uint32_t bank = 0; bank < target->bank_count; bank++)
        if (!target->holds[target->banks[bank].requirement])
            accepts &= ~(1u << bank);
    return accepts;
}
