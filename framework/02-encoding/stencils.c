/* A stencil holds the words of an instruction whose operands all have the code 0 and whose
 * attributes all have their defaults. Encoding flips the bits in which the real ones differ. Bits
 * that several slots share are left alone, so that no two can contradict each other. */
#include "02-encoding/stencils.h"

#include "00-support/bits.h"
#include "02-encoding/internal.h"

#include <cgen/allocation.h>

/* A slot of a stencil. Its masks are over the slot's value. */
typedef struct Hole {
    const CgenSlot *slot; /* NULL for an operand that is not encoded */
    uint32_t free;        /* the bits that may be flipped */
    uint32_t direct;      /* those of them that lie in the first piece alone */
    uint32_t groups;      /* of the registers that it takes */
    uint16_t flip;        /* as the slot's */
    bool is_limited;      /* a source, and so counts if it is a scalar */
    uint8_t word, turn;   /* of the first piece */
    uint8_t size, type;   /* of the operand; the size is 0 if it varies */
} Hole;

typedef struct Stencil {
    uint32_t words[CGEN_MAX_WORDS];
    uint16_t form; /* 0 if the form has no stencil, or the operation no further plain form */
    uint8_t size;  /* in bytes */
    uint8_t operand_count, hole_count;
    uint8_t scalar_room; /* how many scalars the operands may be */
    struct Stencil *next;
    Hole holes[]; /* by operand, and then those of the attributes */
} Stencil;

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

/* Making stencils. */

static void flip_pieces(const CgenPiece *piece, uint32_t count, uint32_t bits, uint32_t *words) {
    for (; count--; piece++)
        words[piece->word] ^= rotate_left(bits, piece->position - piece->from) & piece->field;
}

/* The bits of the instruction that belong to several slots, or to a slot and a fixed field. */
static void find_shared_bits(const Target *target, const CgenLayout *layout, uint32_t *shared) {
    uint32_t taken[CGEN_MAX_WORDS];
    memcpy(taken, layout->mask, sizeof taken);
    const CgenPiece *piece = &target->pieces[layout->first_opcode_piece];
    for (uint32_t left = layout->opcode_piece_count; left--; piece++)
        taken[piece->word] |= piece->field;
    FOR_EACH_SLOT(slot, target, layout) {
        piece = &target->pieces[slot->first_piece];
        for (uint32_t left = slot->piece_count; left--; piece++) {
            shared[piece->word] |= taken[piece->word] & piece->field;
            taken[piece->word] |= piece->field;
        }
    }
}

/* The bits of a slot's value that mean more than they say. */
static uint32_t special_bits(const CgenSlot *slot) {
    return (slot->flags & CGEN_SLOT_PACKS_HALF ? PACKED_HALF_BIT | HALF_BIT : 0) |
           (slot->flags & CGEN_SLOT_BANK_BIT ? slot_bank_bit(slot) : 0);
}

static Hole hole_for(const Target *target, const CgenSlot *slot, const uint32_t *shared) {
    Hole hole = {.slot = slot, .free = ~special_bits(slot)};
    for (uint32_t index = slot->piece_count, elsewhere = 0; index--;) {
        CgenPiece piece = target->pieces[slot->first_piece + index];
        uint32_t back = piece.from - piece.position, bits = rotate_left(piece.field, back);
        hole.free &= ~rotate_left(piece.field & shared[piece.word], back);
        hole.direct = bits & hole.free & slot->covered & ~elsewhere;
        hole.word = piece.word;
        hole.turn = (uint8_t)-back;
        elsewhere |= bits;
    }
    return hole;
}

/* The value that a slot has in the stencil's own words. */
static uint32_t resting_value(const CgenSlot *slot) {
    return slot->flags & CGEN_SLOT_ATTRIBUTE     ? slot->preset ^ slot->flip
           : slot->accepts & CGEN_ACCEPTS_NUMBER ? 0
                                                 : CGEN_SLOT_PRESENT;
}

static bool is_ordinary(const CgenSlot *slot) {
    if (slot->flags & CGEN_SLOT_ATTRIBUTE)
        return !(slot->flags & CGEN_SLOT_REQUIRED) && !(slot->preset & ~slot->covered);
    return slot->accepts & CGEN_ACCEPTS_NUMBER ||
           !(slot->flip & (special_bits(slot) | ~(uint32_t)CGEN_SLOT_CODE_MASK));
}

static void add_hole(const Target *target, Stencil *stencil, uint32_t operation, Hole hole) {
    const CgenSlot *slot = hole.slot;
    flip_pieces(&target->pieces[slot->first_piece], slot->piece_count, resting_value(slot),
                stencil->words);
    if (slot->flags & CGEN_SLOT_ATTRIBUTE) {
        stencil->holes[stencil->hole_count++] = hole;
        return;
    }
    const CgenOperandInfo *info = &operation_operands(target, operation)[slot->index];
    hole.groups = slot->accepts & CGEN_ACCEPTS_NUMBER ? 0 : slot->accepts & CGEN_ACCEPTS_REGISTERS;
    hole.size = (uint8_t)target_size(target, info->size);
    hole.type = info->type;
    hole.flip = (uint16_t)slot->flip;
    hole.is_limited = !(info->flags & CGEN_OPERAND_DEFINE);
    stencil->holes[slot->index] = hole;
}

/* Returns false if the form is too intricate for a stencil. */
static bool cut_holes(const Target *target, Stencil *stencil, const CgenForm *form) {
    const CgenLayout *layout = &target->layouts[form->layout];
    uint32_t shared[CGEN_MAX_WORDS] = {0}, clashes = 0;
    find_shared_bits(target, layout, shared);
    memcpy(stencil->words, layout->bits, sizeof stencil->words);
    flip_pieces(&target->pieces[layout->first_opcode_piece], layout->opcode_piece_count,
                form->opcode, stencil->words);
    FOR_EACH_SLOT(slot, target, layout) {
        Hole hole = hole_for(target, slot, shared);
        bool is_second = !(slot->flags & CGEN_SLOT_ATTRIBUTE) && stencil->holes[slot->index].slot;
        if (!is_ordinary(slot) || is_second || resting_value(slot) & ~hole.free)
            return false;
        add_hole(target, stencil, form->operation, hole);
    }
    for (uint32_t word = 0; word < CGEN_MAX_WORDS; word++)
        clashes |= stencil->words[word] & shared[word];
    return !clashes;
}

/* For the operation's first form from this one on that the processor has. */
static Stencil *make_stencil(const Stencils *stencils, const CgenOperation *operation,
                             uint32_t form) {
    const Target *target = stencils->target;
    uint32_t end = operation->first_form + operation->form_count;
    while (form < end && !target->holds[target->forms[form].requirement])
        form++;
    const CgenLayout *layout = form_layout(target, form < end ? form : 0);
    size_t most_holes = (size_t)operation->operand_count + layout->slot_count;
    Stencil *stencil =
        arena_take_zeroed(stencils->arena, sizeof *stencil + most_holes * sizeof(Hole));
    stencil->operand_count = stencil->hole_count = operation->operand_count;
    stencil->size = (uint8_t)(4 * layout->word_count);
    stencil->scalar_room =
        layout->scalar_limit ? layout->scalar_limit - !!layout->implied_scalar : UINT8_MAX;
    uint32_t kind = layout->flags & (CGEN_LAYOUT_PLAIN | CGEN_LAYOUT_HOOKED | PAIR_FLAGS);
    if (form < end && kind == CGEN_LAYOUT_PLAIN && cut_holes(target, stencil, &target->forms[form]))
        stencil->form = (uint16_t)form;
    return stencil;
}

/* Using them. */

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

static Verdict fill_in_operands(Print *print, const Stencil *stencil, const CgenOperand *operand) {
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

static Verdict fill_in(const Stencils *stencils, const Stencil *stencil,
                       const CgenInstruction *instruction, Encoding *encoding) {
    if (!stencil->form || instruction->operand_count < stencil->operand_count)
        return UNSURE;
    Print print = {
        .target = stencils->target, .registers = stencils->registers, .encoding = encoding};
    memcpy(encoding->words, stencil->words, sizeof stencil->words);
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
    encoding->fixup.kind = FIXUP_NONE;
    return FITS;
}

bool encode_by_stencil(Stencils *stencils, const CgenInstruction *instruction, Encoding *encoding) {
    const Target *target = stencils->target;
    Stencil **link = &stencils->first[instruction->operation];
    Verdict verdict = instruction->flags & CGEN_INSTRUCTION_PAIRED ? UNSURE : MISFITS;
    for (uint32_t tried = 0; verdict == MISFITS; link = &(*link)->next) {
        if (RARELY(!*link)) {
            const CgenOperation *operation = target_operation(target, instruction->operation);
            *link = make_stencil(stencils, operation, tried ? tried + 1 : operation->first_form);
        }
        tried = (*link)->form;
        if (!instruction->form || instruction->form == tried || !tried)
            verdict = fill_in(stencils, *link, instruction, encoding);
    }
    return verdict == FITS || encode_instruction(target, instruction, encoding);
}
