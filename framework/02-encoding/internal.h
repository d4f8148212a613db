/* What the encoder, decoder, printer and parser share. */
#ifndef CGEN_ENCODING_INTERNAL_H
#define CGEN_ENCODING_INTERNAL_H

#include "02-encoding/encoding.h"

#include <cgen/syntax.h>

enum {
    HALF_MODIFIERS = CGEN_MODIFIER_LOW_HALF | CGEN_MODIFIER_HIGH_HALF,
    HALF_BIT = CGEN_MODIFIER_HIGH_HALF << CGEN_SLOT_MODIFIER_SHIFT,
    PACKED_HALF_BIT = 1 << 7,
    LITERAL_MODIFIERS = CGEN_MODIFIER_LITERAL | CGEN_MODIFIER_WIDE_LITERAL,
    PAIR_FLAGS = CGEN_LAYOUT_FIRST_OF_PAIR | CGEN_LAYOUT_SECOND_OF_PAIR,
};

/* The slots of a layout that the processor has. */
#define FOR_EACH_SLOT(slot, target, layout)                             \
    for (const CgenSlot *slot = (target)->slots + (layout)->first_slot, \
                        *slots_end = (slot) + (layout)->slot_count;     \
         (slot) < slots_end; (slot)++)                                  \
        if ((target)->holds[(slot)->requirement])

static inline bool fits_width(int64_t value, uint32_t width) {
    return value >= -(INT64_C(1) << (width - 1)) && value < INT64_C(1) << width;
}

static inline bool is_narrow_type(uint32_t type) {
    return type >= CGEN_VALUE_I16 && type <= CGEN_VALUE_BF16;
}

static inline bool is_wide_type(uint32_t type) {
    return type == CGEN_VALUE_I64 || type == CGEN_VALUE_F64;
}

/* Why a slot cannot hold a number, or NULL. Gives a negative number the bits that stand for it. */
static inline const char *number_problem(const CgenSlot *slot, int64_t *number) {
    uint32_t width = 32 - (uint32_t)__builtin_clz(slot->covered | 1);
    int64_t half = INT64_C(1) << (width - 1);
    if ((slot->flags & CGEN_SLOT_SIGNED) && *number >= half)
        return "the value is out of range";
    if ((slot->flags & (CGEN_SLOT_SIGNED | CGEN_SLOT_WRAPS)) && *number < 0 && *number >= -half)
        *number += 2 * half;
    if ((slot->flags & CGEN_SLOT_CONSTANT) && *number != slot->preset)
        return "this instruction cannot have this value here";
    return (uint64_t)*number & ~(uint64_t)slot->covered ? "the value is out of range" : NULL;
}

/* Why registers, of which the first is available, are no tuple; or NULL. */
static inline const char *tuple_problem(const Target *target, const CgenOperand *operand) {
    const CgenRegister *first = &target->registers[operand->id];
    if (operand->size <= 1 || (first->flags & CGEN_REGISTER_ANY_SIZE))
        return NULL;
    uint32_t last = operand->id + operand->size - 1;
    if (!register_is_available(target, last) || target->registers[last].file != first->file ||
        target->registers[last].group != first->group)
        return "the tuple runs past the last register";
    return operand->id & (bank_alignment(target, first->group, operand->size) - 1)
               ? "invalid register alignment"
               : NULL;
}

/* For a symbol or a block in a slot that takes a number. */
static inline Fixup field_fixup(const Target *target, FixupKind kind, const CgenSlot *slot,
                                const CgenOperand *operand) {
    const CgenPiece *piece = &target->pieces[slot->first_piece];
    return (Fixup){kind, (uint8_t)(piece->word * 4 + piece->position / 8), piece->width, *operand,
                   slot};
}

/* The first form for one half of a pair that has from `least` to `most` words, or 0. */
uint32_t pair_form(const Target *target, uint32_t operation, uint32_t pair_flag, uint32_t least,
                   uint32_t most);

/* How many words a literal has. */
typedef enum LiteralWidth {
    LITERAL_NARROW,
    LITERAL_EITHER, /* two if one cannot hold it */
    LITERAL_WIDE,   /* two, since the operation has a 64-bit operand that is always a literal */
} LiteralWidth;

LiteralWidth wide_form_literal(const Target *target, uint32_t form);

static inline LiteralWidth literal_width(const Target *target, uint32_t form, uint32_t type) {
    return is_wide_type(type) &&
                   form_layout(target, form)->word_count <= target->image->wide_literal_after
               ? wide_form_literal(target, form)
               : LITERAL_NARROW;
}

/* Of a slot with CGEN_SLOT_BANK_BIT. */
static inline uint32_t slot_bank_bit(const CgenSlot *slot) {
    return 0x80000000u >> __builtin_clz(slot->covered & CGEN_SLOT_CODE_MASK);
}

static inline bool slot_names_halves(const Target *target, const CgenSlot *slot) {
    return (slot->modifiers & HALF_MODIFIERS) && target->holds[target->image->halves_requirement];
}

/* The bits that an inline constant stands for in an operand of this type. */
int64_t inline_value(const Target *target, const CgenConstant *constant, uint32_t type);
/* An integer in the text is an inline constant of a 16-bit integer only if it is one in 32 bits. */
static inline bool reads_as_inline(const Target *target, uint32_t type, int64_t value) {
    return inline_constant(target, type, value) &&
           (type != CGEN_VALUE_I16 ||
            (value >= target->image->least_constant && value <= target->image->greatest_constant));
}

/* The literal word for an immediate operand. False if there is none. */
bool literal_word(const CgenOperand *operand, uint32_t type, uint32_t *word);

extern const CgenSyntaxServices syntax_services;

static inline CgenSyntaxContext syntax_context(const Target *target,
                                               const CgenInstruction *instruction) {
    return (CgenSyntaxContext){&syntax_services, target, instruction, false};
}

/* The hook of a slot in CGEN_STYLE_HOOK, or NULL if the family lacks it. */
const CgenNotation *slot_notation(const Target *target, const CgenSlot *slot);
/* The first word of the vocabulary of a slot in CGEN_STYLE_WORD. */
const CgenWord *slot_vocabulary(const Target *target, const CgenSlot *slot);
/* Objects to a value that the style of its slot has no way to write. The form must be set. */
Objection notation_objection(const Target *target, const CgenInstruction *instruction);

/* The instruction as the slots of a hooked form take it, in `buffer`. */
const CgenInstruction *complete_instruction(const Target *target,
                                            const CgenInstruction *instruction, uint32_t form,
                                            InstructionBuffer *buffer);

/* Gives positional operands their flags, and tied sources their registers. */
void finish_operands(const Target *target, CgenInstruction *instruction);

/* As encode_instruction, but with virtual operands, whose fields mean nothing. */
bool encode_virtual(const Target *target, const CgenInstruction *instruction,
                    const uint8_t *unit_banks, Encoding *encoding);

/* What stands against the form that comes nearest to taking the instruction. */
Objection nearest_objection(const Target *target, const CgenInstruction *instruction,
                            const uint8_t *unit_banks);

#endif
