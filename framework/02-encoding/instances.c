/* No table says which operands make an instruction by all the rules, so instances are found by
 * trial: bits with a form's tag and opcode are decoded, checked and encoded again. */
#include "02-encoding/instances.h"

#include "02-encoding/internal.h"
#include "02-encoding/syntax.h"

#include <glib.h>

enum { ATTEMPTS = 20000 };

static void set_field(const Target *target, uint32_t *words, uint32_t first, uint32_t count,
                      uint32_t value) {
    for (const CgenPiece *piece = target->pieces + first; count--; piece++) {
        words[piece->word] &= ~(cgen_piece_mask(*piece) << piece->position);
        words[piece->word] |= (value >> piece->from & cgen_piece_mask(*piece)) << piece->position;
    }
}

static uint32_t spaced_code(const Target *target, const CgenBank *bank, uint32_t position) {
    uint32_t spacing = MIN(CGEN_MAX_TUPLE, bank->count / 4);
    return target->registers[bank->first + spacing * (position % 4)].code;
}

/* A register that suits any tuple and overlaps no other operand, or else the default. */
static uint32_t plain_value(const Target *target, const CgenSlot *slot) {
    if (!(slot->accepts & CGEN_ACCEPTS_REGISTERS))
        return slot->accepts == CGEN_ACCEPTS_NONE ? slot->preset : slot->preset ^ slot->flip;
    uint32_t code = 0;
    for (uint32_t bank = target->bank_count; bank-- > 0;)
        if (slot->accepts >> bank & 1 && bank_is_per_lane(target, bank))
            code = spaced_code(target, &target->banks[bank], slot->index);
    return (code ^ slot->flip) | CGEN_SLOT_PRESENT;
}

/* `boldness` is the share of the fields that are filled at random. */
static void fill_form(const Target *target, uint32_t form, GRand *random, double boldness,
                      uint32_t *words) {
    const CgenLayout *layout = form_layout(target, form);
    FOR_EACH_SLOT(slot, target, layout) {
        bool keeps = (slot->flags & CGEN_SLOT_CONSTANT) || g_rand_double(random) >= boldness;
        uint32_t value = keeps ? plain_value(target, slot) : g_rand_int(random);
        set_field(target, words, slot->first_piece, slot->piece_count,
                  keeps || g_rand_boolean(random) ? value : value & g_rand_int(random));
    }
    for (uint32_t i = 0; i < CGEN_MAX_WORDS; i++)
        words[i] = (words[i] & ~layout->mask[i]) | layout->bits[i];
    set_field(target, words, layout->first_opcode_piece, layout->opcode_piece_count,
              target->forms[form].opcode);
}

static uint32_t some_partner(const Target *target, uint32_t form) {
    uint32_t role = form_layout(target, form)->flags & PAIR_FLAGS;
    for (uint32_t other = 1; role && other < target_count(target, CGEN_SECTION_FORMS); other++)
        if ((form_layout(target, other)->flags & PAIR_FLAGS) == (role ^ PAIR_FLAGS) &&
            form_layout(target, other)->word_count == form_layout(target, form)->word_count)
            return other;
    return 0;
}

/* Decodes bits that have the form's tag and opcode, until they are an instruction by all the rules.
 */
static bool find_instance(const Target *target, uint32_t form, GRand *random, bool starts_plain,
                          InstructionBuffer *buffer) {
    uint32_t partner = some_partner(target, form),
             word_count = form_layout(target, form)->word_count;
    bool is_second = form_layout(target, form)->flags & CGEN_LAYOUT_SECOND_OF_PAIR;
    for (uint32_t attempt = 0; attempt < ATTEMPTS; attempt++) {
        uint32_t words[CGEN_MAX_WORDS + 1] = {0};
        if (partner)
            fill_form(target, partner, random, 0.5, words);
        fill_form(target, form, random, starts_plain || attempt > 100 ? attempt % 100 / 400.0 : 0.5,
                  words);
        words[word_count] = 0x1234;
        Encoding encoding;
        if (decode_instruction(target, (const uint8_t *)words, sizeof words, buffer) &&
            buffer->instructions[is_second].form == form &&
            !check_instruction(target, buffer->instructions, NULL).message &&
            encode_instruction(target, buffer->instructions, &encoding) &&
            memcmp(encoding.words, words, encoding.size) == 0)
            return true;
    }
    return false;
}

static const char *text_failure(const Target *target, const CgenInstruction *instruction,
                                const char *text, int length, Arena *arena) {
    InstructionBuffer parsed;
    SyntaxError error;
    Encoding before, after;
    if (!parse_instruction(target, text, text + length, NULL, &parsed, &error))
        return arena_format(arena, "'%.*s' does not assemble: %s", length, text, error.message);
    encode_instruction(target, instruction, &before);
    encode_instruction(target, parsed.instructions, &after);
    /* A longer form may hold what a shorter one can, and is then written in the same way. */
    if (parsed.instructions->operation != instruction->operation ||
        (after.form >= before.form &&
         (before.size != after.size || memcmp(before.words, after.words, before.size) != 0)))
        return arena_format(arena, "'%.*s' assembles to other bits", length, text);
    return NULL;
}

static const char *lack_of_instance(const Target *target, uint32_t form, Arena *arena) {
    const CgenLayout *layout = form_layout(target, form);
    return arena_format(arena, "no bits decode to %s in %s%s%s and encode again",
                        operation_name(target, target->forms[form].operation),
                        target_text(target, layout->format), layout->variant ? " " : "",
                        target_text(target, layout->variant));
}

static const char *walk_forms(const Target *target, uint32_t seed, bool parses, Writer writer) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    const char *failure = NULL;
    for (uint32_t form = 1; form < target_count(target, CGEN_SECTION_FORMS) && !failure; form++) {
        if (!target->holds[target->forms[form].requirement])
            continue;
        InstructionBuffer buffer;
        if (!find_instance(target, form, random, !seed, &buffer))
            return lack_of_instance(target, form, writer.arena);
        uint32_t start = writer.text->count;
        print_instruction(target, buffer.instructions, NULL, writer);
        if (parses)
            failure = text_failure(target, buffer.instructions, writer.text->items + start,
                                   (int)(writer.text->count - start), writer.arena);
        write_bytes(writer, "\n", 1);
    }
    return failure;
}

const char *write_instances(const Target *target, uint32_t seed, Writer writer) {
    return walk_forms(target, seed, false, writer);
}

const char *round_trip_instances(const Target *target, Writer writer) {
    return walk_forms(target, 0, true, writer);
}
