/* Makes a stencil from a form. */
#include "02-encoding/cut.h"

/* The bits of the instruction that belong to several slots, or to a slot and a fixed field. */
static void find_shared_bits(const Target *target, const CgenLayout *layout, uint32_t *taken,
                             uint32_t *shared) {
    memcpy(taken, layout->mask, sizeof layout->mask);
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
    find_shared_bits(target, layout, stencil->taken, shared);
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

/* The form may be 0. `kind` is the one of the layout's flags that it must have. */
static Stencil *cut_stencil(const Target *target, Arena *arena, const CgenOperation *operation,
                            uint32_t form, uint32_t kind) {
    const CgenLayout *layout = form_layout(target, form);
    size_t most_holes = (size_t)operation->operand_count + layout->slot_count;
    Stencil *stencil = arena_take_zeroed(arena, sizeof *stencil + most_holes * sizeof(Hole));
    stencil->operand_count = stencil->hole_count = operation->operand_count;
    stencil->size = (uint8_t)(4 * layout->word_count);
    stencil->scalar_room =
        layout->scalar_limit ? layout->scalar_limit - !!layout->implied_scalar : UINT8_MAX;
    if (form && (layout->flags & (kind | CGEN_LAYOUT_HOOKED | PAIR_FLAGS)) == kind &&
        cut_holes(target, stencil, &target->forms[form]))
        stencil->form = (uint16_t)form;
    return stencil;
}

Stencil *cut_next_stencil(const Target *target, Arena *arena, uint32_t operation, uint32_t tried) {
    const CgenOperation *record = target_operation(target, operation);
    uint32_t form = tried ? tried + 1 : record->first_form;
    uint32_t end = record->first_form + record->form_count;
    while (form < end && !target->holds[target->forms[form].requirement])
        form++;
    return cut_stencil(target, arena, record, form < end ? form : 0, CGEN_LAYOUT_PLAIN);
}

Stencil *cut_half_stencil(const Target *target, Arena *arena, uint32_t operation, bool is_second) {
    uint32_t kind = is_second ? CGEN_LAYOUT_SECOND_OF_PAIR : CGEN_LAYOUT_FIRST_OF_PAIR;
    return cut_stencil(target, arena, target_operation(target, operation),
                       pair_form(target, operation, kind, 1, CGEN_MAX_WORDS), kind);
}
