/* Bytes to instructions. The first word leads to a few forms, and the first of them that accounts
 * for every bit wins: a set bit that belongs to no field makes the bytes no instruction. */
#include "02-encoding/internal.h"

typedef struct Decoding {
    const Target *target;
    uint32_t words[CGEN_MAX_WORDS + 1], available;
    uint32_t claimed[CGEN_MAX_WORDS];
    uint32_t word_count; /* without the literal */
    uint32_t literal_words;
    uint32_t form;
} Decoding;

static uint32_t extract(Decoding *decoding, uint32_t first, uint32_t count) {
    uint32_t value = 0;
    for (const CgenPiece *piece = decoding->target->pieces + first; count--; piece++) {
        value |= (decoding->words[piece->word] >> piece->position & cgen_piece_mask(*piece))
                 << piece->from;
        decoding->claimed[piece->word] |= cgen_piece_mask(*piece) << piece->position;
    }
    return value;
}

static int64_t decode_number(const CgenSlot *slot, uint32_t bits) {
    uint32_t sign = 0x80000000u >> __builtin_clz(slot->covered | 1);
    bits ^= slot->flip;
    bool is_signed = (slot->flags & CGEN_SLOT_SIGNED) || (slot->accepts & CGEN_ACCEPTS_LABEL);
    return is_signed && (bits & sign) ? (int64_t)bits - 2 * (int64_t)sign : bits;
}

/* All operands that are literals must agree on how many words there are. */
static bool claim_literal(Decoding *decoding, const CgenSlot *slot, uint32_t count) {
    if (!(slot->accepts & CGEN_ACCEPTS_LITERAL) ||
        decoding->word_count + count > decoding->available ||
        (decoding->literal_words && decoding->literal_words != count))
        return false;
    decoding->literal_words = count;
    return true;
}

static bool decode_wide_literal(Decoding *decoding, const CgenSlot *slot, CgenOperand *operand) {
    if (!claim_literal(decoding, slot, 2))
        return false;
    operand->kind = CGEN_OPERAND_IMMEDIATE;
    memcpy(&operand->value, &decoding->words[decoding->word_count], sizeof operand->value);
    operand->modifiers |= CGEN_MODIFIER_WIDE_LITERAL;
    return true;
}

static bool decode_literal(Decoding *decoding, const CgenSlot *slot, uint32_t type,
                           CgenOperand *operand) {
    if (!claim_literal(decoding, slot, 1))
        return false;
    uint32_t word = decoding->words[decoding->word_count];
    operand->kind = CGEN_OPERAND_IMMEDIATE;
    operand->value = type == CGEN_VALUE_F64 ? (int64_t)((uint64_t)word << 32)
                     : is_narrow_type(type) ? (uint16_t)word
                                            : word;
    operand->modifiers |= CGEN_MODIFIER_LITERAL;
    return true;
}

static bool decode_register(const Target *target, const CgenSlot *slot, uint32_t number,
                            bool is_high, CgenOperand *operand) {
    if (!register_is_available(target, number) ||
        !(slot->accepts >> target->registers[number].group & 1))
        return false;
    operand->kind = CGEN_OPERAND_REGISTER;
    operand->id = number;
    if (!(target->registers[number].flags & CGEN_REGISTER_PER_LANE))
        return true;
    bool names_halves = slot_names_halves(target, slot);
    is_high &= names_halves;
    if ((slot->flags & CGEN_SLOT_PACKS_HALF) &&
        (target->registers[number].code & PACKED_HALF_BIT)) {
        operand->id -= PACKED_HALF_BIT;
        is_high = true;
    }
    if (is_high || names_halves)
        operand->modifiers |= is_high ? CGEN_MODIFIER_HIGH_HALF : CGEN_MODIFIER_LOW_HALF;
    return true;
}

static uint32_t code_meaning(const Target *target, uint32_t code) {
    return code < target_count(target, CGEN_SECTION_CODES)
               ? TARGET_RECORDS(target, uint16_t, CGEN_SECTION_CODES)[code]
               : CGEN_CODE_UNUSED;
}

static bool is_left_out(const CgenSlot *slot, uint32_t bits) {
    if (slot->covered & CGEN_SLOT_PRESENT)
        return !(bits & CGEN_SLOT_PRESENT);
    return slot->accepts == CGEN_ACCEPTS_NONE ||
           ((slot->accepts & CGEN_ACCEPTS_NONE) && slot->preset && bits == slot->preset);
}

static bool decode_operand(Decoding *decoding, const CgenSlot *slot, const CgenOperandInfo *info,
                           uint32_t bits, CgenOperand *operand) {
    const Target *target = decoding->target;
    if (is_left_out(slot, bits))
        return true;
    operand->size = (uint8_t)target_size(target, info->size);
    if (slot->accepts & CGEN_ACCEPTS_NUMBER) {
        operand->kind = CGEN_OPERAND_IMMEDIATE;
        operand->value = decode_number(slot, bits);
        return true;
    }
    operand->modifiers = (uint8_t)(bits >> CGEN_SLOT_MODIFIER_SHIFT & ~(uint32_t)HALF_MODIFIERS);
    uint32_t code = (bits ^ slot->flip) & CGEN_SLOT_CODE_MASK;
    if (literal_width(target, decoding->form, info->type) != LITERAL_NARROW &&
        (code == target->image->wide_literal_code || slot->accepts == CGEN_ACCEPTS_LITERAL))
        return decode_wide_literal(decoding, slot, operand);
    if (code == target->image->literal_code)
        return decode_literal(decoding, slot, info->type, operand);
    uint32_t meaning = code_meaning(target, code);
    if (meaning == CGEN_CODE_UNUSED && (slot->flags & CGEN_SLOT_BANK_BIT))
        meaning = code_meaning(target, code & ~slot_bank_bit(slot));
    if (meaning < CGEN_CODE_CONSTANT)
        return decode_register(target, slot, meaning, bits & HALF_BIT, operand);
    if (meaning == CGEN_CODE_UNUSED || !(slot->accepts & CGEN_ACCEPTS_INLINE))
        return false;
    const CgenConstant *constant =
        &TARGET_RECORDS(target, CgenConstant, CGEN_SECTION_CONSTANTS)[meaning - CGEN_CODE_CONSTANT];
    operand->kind = CGEN_OPERAND_IMMEDIATE;
    operand->value = inline_value(target, constant, info->type);
    return target->holds[constant->requirement];
}

static bool size_operands(const Target *target, CgenInstruction *instruction) {
    const CgenOperandInfo *infos = operation_operands(target, instruction->operation);
    CgenSyntaxContext context = syntax_context(target, instruction);
    for (uint32_t i = 0; i < target_operation(target, instruction->operation)->operand_count; i++) {
        CgenOperand *operand = &instruction->operands[i];
        if (operand->kind != CGEN_OPERAND_REGISTER)
            continue;
        if (infos[i].size == CGEN_SIZE_VARIABLE)
            operand->size =
                (uint8_t)(target->syntax ? target->syntax->operand_size(&context, i) : 1);
        if (!operand->size)
            *operand = (CgenOperand){.kind = CGEN_OPERAND_NONE};
        else if (!(target->registers[operand->id].flags & CGEN_REGISTER_ANY_SIZE) &&
                 !register_is_available(target, operand->id + operand->size - 1))
            return false;
    }
    return true;
}

static bool decode_form(Decoding *decoding, uint32_t form, CgenInstruction *instruction,
                        CgenOperand *operands) {
    const Target *target = decoding->target;
    const CgenLayout *layout = form_layout(target, form);
    const CgenOperation *operation = target_operation(target, target->forms[form].operation);
    if (layout->word_count > decoding->available ||
        extract(decoding, layout->first_opcode_piece, layout->opcode_piece_count) !=
            target->forms[form].opcode)
        return false;
    for (uint32_t i = 0; i < layout->word_count; i++) {
        if ((decoding->words[i] ^ layout->bits[i]) & layout->mask[i])
            return false;
        decoding->claimed[i] |= layout->mask[i];
    }
    decoding->word_count = layout->word_count;
    decoding->form = form;
    *instruction = (CgenInstruction){
        .operation = target->forms[form].operation,
        .form = (uint16_t)form,
        .operand_count = operation->operand_count,
        .operands = memset(operands, 0, operation->operand_count * sizeof *operands)};
    FOR_EACH_SLOT(slot, target, layout) {
        uint32_t bits = extract(decoding, slot->first_piece, slot->piece_count);
        if (((slot->flags & CGEN_SLOT_CONSTANT) || slot->accepts == CGEN_ACCEPTS_NONE) &&
            bits != slot->preset)
            return false;
        if (slot->flags & CGEN_SLOT_REPEATED) {
            uint32_t again = extract(decoding, slot[1].first_piece, slot[1].piece_count);
            if (decode_number(slot, bits) != decode_number(slot + 1, again))
                return false;
        } else if (slot->flags & CGEN_SLOT_ATTRIBUTE)
            operands[instruction->operand_count++] =
                (CgenOperand){.kind = CGEN_OPERAND_ATTRIBUTE,
                              .id = slot->index,
                              .value = decode_number(slot, bits)};
        else if (!decode_operand(decoding, slot,
                                 &target->operands[operation->first_operand + slot->index], bits,
                                 &operands[slot->index]))
            return false;
    }
    if (!size_operands(target, instruction))
        return false;
    finish_operands(target, instruction);
    return !notation_objection(target, instruction).message;
}

static bool is_accounted_for(const Decoding *decoding) {
    for (uint32_t i = 0; i < decoding->word_count; i++)
        if (decoding->words[i] & ~decoding->claimed[i])
            return false;
    return true;
}

static uint32_t first_entry(const CgenDecodeEntry *entries, uint32_t count, uint32_t bits) {
    uint32_t low = 0;
    while (low < count) {
        uint32_t middle = (low + count) / 2;
        if (entries[middle].bits < bits)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

/* The forms that the first word may begin, the most particular first. */
typedef struct Candidates {
    uint32_t group;
    const CgenDecodeEntry *entry, *end;
} Candidates;

static uint32_t next_candidate(const Decoding *decoding, Candidates *candidates, bool is_second) {
    const Target *target = decoding->target;
    const CgenDecodeGroup *groups =
        TARGET_RECORDS(target, CgenDecodeGroup, CGEN_SECTION_DECODE_GROUPS);
    uint32_t word = decoding->words[0];
    for (;;) {
        while (candidates->entry < candidates->end &&
               candidates->entry->bits == (word & groups[candidates->group - 1].mask)) {
            uint32_t form = candidates->entry++->form;
            if (target->holds[target->forms[form].requirement] &&
                !(form_layout(target, form)->flags & CGEN_LAYOUT_SECOND_OF_PAIR) != is_second)
                return form;
        }
        if (candidates->group == target_count(target, CGEN_SECTION_DECODE_GROUPS))
            return 0;
        const CgenDecodeGroup *group = &groups[candidates->group++];
        const CgenDecodeEntry *entries =
            TARGET_RECORDS(target, CgenDecodeEntry, CGEN_SECTION_DECODE_ENTRIES) +
            group->first_entry;
        uint32_t count = (word & group->common_mask) == group->common_bits ? group->entry_count : 0;
        candidates->entry = entries + first_entry(entries, count, word & group->mask);
        candidates->end = entries + count;
    }
}

static bool decode_partner(Decoding *decoding, InstructionBuffer *buffer) {
    Candidates candidates = {0};
    buffer->instructions[0].flags = CGEN_INSTRUCTION_PAIRED;
    for (uint32_t form; (form = next_candidate(decoding, &candidates, true));) {
        Decoding trial = *decoding;
        if (decode_form(&trial, form, &buffer->instructions[1], buffer->operands[1])) {
            *decoding = trial;
            return true;
        }
    }
    return false;
}

uint32_t decode_instruction(const Target *target, const uint8_t *bytes, size_t length,
                            InstructionBuffer *buffer) {
    Decoding start = {.target = target};
    start.available = length < sizeof start.words ? (uint32_t)length / 4 : CGEN_MAX_WORDS + 1;
    memcpy(start.words, bytes, start.available * sizeof *start.words);
    Candidates candidates = {0};
    for (uint32_t form; (form = next_candidate(&start, &candidates, false));) {
        Decoding trial = start;
        bool is_pair = form_layout(target, form)->flags & CGEN_LAYOUT_FIRST_OF_PAIR;
        if (decode_form(&trial, form, &buffer->instructions[0], buffer->operands[0]) &&
            (!is_pair || decode_partner(&trial, buffer)) && is_accounted_for(&trial))
            return 4 * (trial.word_count + trial.literal_words);
    }
    return 0;
}
