/* Puts operands into the holes of stencils, which are cut when they are first needed. */
#include "02-encoding/stencils.h"

#include "02-encoding/cut.h"

#include <cgen/allocation.h>

/* What the stencils need to know of a register. */
typedef struct Register {
    uint16_t code;
    uint8_t group; /* NO_GROUP if the processor lacks it */
    bool is_scalar;
} Register;

enum { NO_GROUP = CGEN_MAX_GROUPS };

struct Stencils {
    const Target *target;
    Arena *arena;
    Register registers[CGEN_REGISTER_LIMIT];
    Stencil *first[]; /* by operation */
};

Stencils *stencils_new(const Target *target, Arena *arena) {
    size_t count = target_count(target, CGEN_SECTION_OPERATIONS);
    Stencils *stencils = arena_take_zeroed(arena, sizeof *stencils + count * sizeof(Stencil *));
    stencils->target = target;
    stencils->arena = arena;
    for (uint32_t number = 0; number < CGEN_REGISTER_LIMIT; number++) {
        const CgenRegister *record =
            register_is_available(target, number) ? &target->registers[number] : NULL;
        stencils->registers[number] = record ? (Register){record->code, record->group,
                                                          record->flags & CGEN_REGISTER_SCALAR_READ}
                                             : (Register){.group = NO_GROUP};
    }
    return stencils;
}

typedef enum Verdict { FITS, MISFITS, UNSURE } Verdict;

typedef struct Print {
    const Target *target;
    const Register *registers;
    Encoding *encoding;
    uint32_t scalars; /* counting each as often as it is read */
    bool has_literal;
} Print;

static Verdict flip_hole(const Print *print, const Hole *hole, uint32_t bits) {
    uint32_t *words = print->encoding->words;

    if (bits & ~hole->free)
        return UNSURE;
    flip_pieces(&print->target->pieces[hole->slot->first_piece], hole->slot->piece_count, bits,
                words);
    return FITS;
}

static Verdict fill_with_code(const Print *print, const Hole *hole, uint32_t code,
                              uint32_t modifiers) {
    const CgenSlot *slot = hole->slot;
    code ^= slot->flip;
    if (code & ~slot->covered || modifiers & ~slot->modifiers)
        return modifiers & LITERAL_MODIFIERS || slot->flags & CGEN_SLOT_PACKS_HALF ? UNSURE
                                                                                   : MISFITS;
    return flip_hole(print, hole, code | modifiers << CGEN_SLOT_MODIFIER_SHIFT);
}

static Verdict fill_with_number(const Print *print, const Hole *hole, int64_t number) {
    if (number_problem(hole->slot, &number))
        return UNSURE;
    return flip_hole(print, hole, (uint32_t)number ^ hole->slot->flip ^ resting_value(hole->slot));
}

static Verdict fill_with_immediate(Print *print, const Hole *hole, const CgenOperand *operand,
                                   uint32_t *literal) {
    uint32_t accepts = hole->slot->accepts;
    if (accepts & CGEN_ACCEPTS_NUMBER)
        return fill_with_number(print, hole, operand->value);
    const CgenConstant *constant = accepts & CGEN_ACCEPTS_INLINE
                                       ? inline_constant(print->target, hole->type, operand->value)
                                       : NULL;
    if (constant)
        return hole->slot->piece_count
                   ? fill_with_code(print, hole, constant->code, operand->modifiers)
                   : UNSURE;
    if (!(accepts & CGEN_ACCEPTS_LITERAL))
        return MISFITS;
    if (print->has_literal || is_wide_type(hole->type) ||
        !literal_word(operand, hole->type, literal))
        return UNSURE;
    print->has_literal = true;
    print->scalars++;
    return fill_with_code(print, hole, print->target->image->literal_code, operand->modifiers);
}

static inline Verdict fill_with_register(Print *print, const Hole *hole,
                                         const CgenOperand *operand) {
    Register record = print->registers[operand->id % CGEN_REGISTER_LIMIT];
    if (!(hole->groups >> record.group & 1))
        return hole->slot ? MISFITS : FITS;
    if ((operand->size | hole->size) != 1 &&
        ((hole->size && operand->size != hole->size) || tuple_problem(print->target, operand)))
        return UNSURE;
    print->scalars += record.is_scalar & hole->is_limited;
    uint32_t bits = record.code ^ hole->flip;
    if ((bits & ~hole->direct) | operand->modifiers)
        return fill_with_code(print, hole, record.code, operand->modifiers);
    print->encoding->words[hole->word] ^= rotate_left(bits, hole->turn);
    return FITS;
}

static Verdict fill_with_nothing(const Print *print, const Hole *hole) {
    const CgenSlot *slot = hole->slot;
    if ((slot->accepts & (CGEN_ACCEPTS_NONE | CGEN_ACCEPTS_NUMBER)) != CGEN_ACCEPTS_NONE ||
        slot->preset > CGEN_SLOT_CODE_MASK)
        return UNSURE;
    return flip_hole(print, hole, slot->preset | CGEN_SLOT_PRESENT);
}

static Verdict fill_with_label(const Print *print, const Hole *hole, const CgenOperand *operand) {
    uint32_t accepts = hole->slot->accepts;
    if (!(accepts & CGEN_ACCEPTS_NUMBER) || !(accepts & CGEN_ACCEPTS_LABEL))
        return UNSURE;
    print->encoding->fixup = field_fixup(print->target, FIXUP_BRANCH, hole->slot, operand);
    return FITS;
}

static inline Verdict fill_in_operands(Print *print, const Stencil *stencil,
                                       const CgenOperand *operand) {
    uint32_t *literal = &print->encoding->words[stencil->size / 4];
    const Hole *hole = stencil->holes, *end = hole + stencil->operand_count;
    for (; hole != end; hole++, operand++) {
        Verdict verdict = UNSURE;
        if (operand->kind == CGEN_OPERAND_REGISTER)
            verdict = fill_with_register(print, hole, operand);
        else if (!hole->slot)
            continue;
        else if (operand->kind == CGEN_OPERAND_IMMEDIATE)
            verdict = fill_with_immediate(print, hole, operand, literal);
        else if (operand->kind == CGEN_OPERAND_NONE)
            verdict = fill_with_nothing(print, hole);
        else if (operand->kind == CGEN_OPERAND_BLOCK)
            verdict = fill_with_label(print, hole, operand);
        if (verdict != FITS)
            return verdict;
    }
    return FITS;
}

/* `filled` has a bit for each hole that an earlier attribute went into. */
static Verdict fill_in_attribute(const Print *print, const Stencil *stencil,
                                 const CgenOperand *attribute, uint64_t *filled) {
    uint64_t before = *filled;
    for (uint32_t index = stencil->operand_count; index < stencil->hole_count; index++) {
        const Hole *hole = &stencil->holes[index];
        if (hole->slot->index != attribute->id)
            continue;
        if (before >> index % 64 & 1 || fill_with_number(print, hole, attribute->value) != FITS)
            return UNSURE;
        *filled |= UINT64_C(1) << index % 64;
    }
    const CgenAttribute *attributes =
        TARGET_RECORDS(print->target, CgenAttribute, CGEN_SECTION_ATTRIBUTES);
    return *filled == before && (attribute->value || attributes[attribute->id].zero_matters)
               ? MISFITS
               : FITS;
}

__attribute__((always_inline)) static inline Verdict fill_in(const Stencils *stencils,
                                                             const Stencil *stencil,
                                                             const CgenInstruction *instruction,
                                                             Encoding *encoding) {
    if (!stencil->form || instruction->operand_count < stencil->operand_count)
        return UNSURE;
    Print print = {
        .target = stencils->target, .registers = stencils->registers, .encoding = encoding};
    memcpy(encoding->words, stencil->words, sizeof stencil->words);
    encoding->fixup.kind = FIXUP_NONE;
    Verdict verdict = fill_in_operands(&print, stencil, instruction->operands);
    uint64_t filled = 0;
    for (uint32_t index = stencil->operand_count;
         verdict == FITS && index < instruction->operand_count; index++)
        if (instruction->operands[index].kind == CGEN_OPERAND_ATTRIBUTE)
            verdict = fill_in_attribute(&print, stencil, &instruction->operands[index], &filled);
    if (verdict != FITS)
        return verdict;
    /* Over the limit, it matters which of the scalars are the same. */
    if (print.scalars > stencil->scalar_room)
        return UNSURE;
    encoding->size = stencil->size + 4u * print.has_literal;
    encoding->form = stencil->form;
    encoding->partner_form = 0;
    return FITS;
}

static const Stencil *stencil_for_half(Stencils *stencils, uint32_t operation, bool is_second) {
    Stencil **first = &stencils->first[operation];
    if (!*first)
        *first = cut_next_stencil(stencils->target, stencils->arena, operation, 0);
    Stencil **half = &(*first)->halves[is_second];
    if (!*half)
        *half = cut_half_stencil(stencils->target, stencils->arena, operation, is_second);
    return *half;
}

/* Returns false if it takes the encoder to tell. The halves must agree in the bits that both use,
 * and in their literal. */
OUT_OF_LINE static bool fill_in_pair(Stencils *stencils, const CgenInstruction *pair,
                                     Encoding *encoding) {
    const Stencil *first = stencil_for_half(stencils, pair[0].operation, false);
    const Stencil *second = stencil_for_half(stencils, pair[1].operation, true);
    Encoding other;
    if (first->size != second->size || (pair->form && pair->form != first->form) ||
        fill_in(stencils, first, &pair[0], encoding) != FITS ||
        fill_in(stencils, second, &pair[1], &other) != FITS || other.fixup.kind != FIXUP_NONE)
        return false;
    uint32_t literal = first->size / 4, clashes = 0;
    for (uint32_t word = 0; word < literal; word++) {
        clashes |=
            (encoding->words[word] ^ other.words[word]) & first->taken[word] & second->taken[word];
        encoding->words[word] |= other.words[word];
    }
    if (other.size > second->size) {
        if (encoding->size > first->size)
            clashes |= encoding->words[literal] ^ other.words[literal];
        encoding->words[literal] = other.words[literal];
        encoding->size = other.size;
    }
    encoding->partner_form = other.form;
    return !clashes;
}

bool encode_by_stencil(Stencils *stencils, const CgenInstruction *instruction, Encoding *encoding) {
    Stencil **link = &stencils->first[instruction->operation];
    Verdict verdict = MISFITS;
    if (instruction->flags & CGEN_INSTRUCTION_PAIRED)
        verdict = fill_in_pair(stencils, instruction, encoding) ? FITS : UNSURE;
    for (uint32_t tried = 0; verdict == MISFITS; link = &(*link)->next) {
        if (RARELY(!*link))
            *link =
                cut_next_stencil(stencils->target, stencils->arena, instruction->operation, tried);
        tried = (*link)->form;
        if (!instruction->form || instruction->form == tried || !tried)
            verdict = fill_in(stencils, *link, instruction, encoding);
    }
    return verdict == FITS || encode_instruction(stencils->target, instruction, encoding);
}
