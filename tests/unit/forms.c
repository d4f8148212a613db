/* Walks every variant of every instruction on every processor.
 *
 * With a processor, a list of features and a seed as arguments, prints an instance of each of its
 * forms instead. The seed 0 gives plain instances, and others fill the fields at random. */
#include "01-target/loader.h"
#include "02-encoding/internal.h"
#include "02-encoding/syntax.h"

#include <glib.h>
#include <stdio.h>

enum { ATTEMPTS = 20000 };

static Loader *loader;

typedef void Visit(const Target *target);

static void visit_processors(gconstpointer data) {
    Visit *visit = *(Visit *const *)data;
    uint32_t count = 0;
    const Plugin *plugin;
    for (uint32_t p = 0; (plugin = loader_plugin(loader, p)); p++)
        for (uint32_t i = 0; plugin->image && i < image_processor_count(plugin->image);
             i++, count++) {
            Target target;
            target_init(&target, plugin->image, i, plugin->family->syntax);
            visit(&target);
        }
    g_assert_cmpuint(count, >, 0);
}

/* Requirements. */

static bool has_parent(const Target *target, uint32_t form) {
    const CgenOperation *operation = target_operation(target, target->forms[form].operation);
    for (uint32_t i = operation->first_form; i < operation->first_form + operation->form_count; i++)
        if (!form_layout(target, i)->variant &&
            form_layout(target, i)->format == form_layout(target, form)->format &&
            target->holds[target->forms[i].requirement])
            return target->holds[operation->requirement];
    return false;
}

static void check_parents(const Target *target) {
    for (uint32_t form = 1; form < target_count(target, CGEN_SECTION_FORMS); form++)
        if (target->holds[target->forms[form].requirement] && !has_parent(target, form))
            g_error("%s has a variant of %s without what the instruction requires",
                    target_processor_name(target),
                    operation_name(target, target->forms[form].operation));
}

/* As the processor comes, and with each feature in turn the other way. */
static void check_requirements(const Target *target) {
    const CgenFeature *features = TARGET_RECORDS(target, CgenFeature, CGEN_SECTION_FEATURES);
    check_parents(target);
    for (uint32_t i = 0; i < target_count(target, CGEN_SECTION_FEATURES); i++) {
        Target changed = *target;
        const char *name = target_text(target, features[i].name);
        target_set_feature(&changed, name, strlen(name), !feature_set_has(&target->features, i));
        check_parents(&changed);
    }
}

/* Instances. */

static void set_field(const Target *target, uint32_t *words, uint32_t first, uint32_t count,
                      uint32_t value) {
    for (const CgenPiece *piece = target->pieces + first; count--; piece++) {
        words[piece->word] &= ~(cgen_piece_mask(*piece) << piece->position);
        words[piece->word] |= (value >> piece->from & cgen_piece_mask(*piece)) << piece->position;
    }
}

/* A register that suits any tuple and overlaps no other operand, or else the default. */
static uint32_t plain_value(const Target *target, const CgenSlot *slot) {
    if (!(slot->accepts & CGEN_ACCEPTS_REGISTERS))
        return slot->accepts == CGEN_ACCEPTS_NONE ? slot->preset : slot->preset ^ slot->flip;
    uint32_t code = 0;
    for (uint32_t bank = target->bank_count; bank-- > 0;)
        if (slot->accepts >> bank & 1 && bank_is_per_lane(target, bank))
            code = target->registers[target->banks[bank].first + 32 * (slot->index % 4)].code;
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
        if ((form_layout(target, other)->flags & PAIR_FLAGS) == (role ^ PAIR_FLAGS))
            return other;
    return 0;
}

/* Decodes bits that have the form's tag and opcode, until they are an instruction by all the rules.
 */
static void find_instance(const Target *target, uint32_t form, GRand *random, bool starts_plain,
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
            return;
    }
    g_error("%s: no bits decode to %s in %s %s and encode again", target_processor_name(target),
            operation_name(target, target->forms[form].operation),
            target_text(target, form_layout(target, form)->format),
            target_text(target, form_layout(target, form)->variant));
}

static void check_text(const Target *target, const CgenInstruction *instruction, Text text) {
    InstructionBuffer parsed;
    SyntaxError error;
    Encoding before, after;
    if (!parse_instruction(target, text.items, text.items + text.count, NULL, &parsed, &error))
        g_error("%s: %.*s: %s", target_processor_name(target), (int)text.count, text.items,
                error.message);
    encode_instruction(target, instruction, &before);
    encode_instruction(target, parsed.instructions, &after);
    /* A longer form may hold what a shorter one can, and is then written in the same way. */
    if (parsed.instructions->operation != instruction->operation ||
        (after.form >= before.form &&
         (before.size != after.size || memcmp(before.words, after.words, before.size) != 0)))
        g_error("%s: %.*s assembles to other bits", target_processor_name(target), (int)text.count,
                text.items);
}

static void walk_instances(const Target *target, uint32_t seed, bool prints) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    Arena arena = {0};
    Text text = {0};
    for (uint32_t form = 1; form < target_count(target, CGEN_SECTION_FORMS); form++) {
        if (!target->holds[target->forms[form].requirement])
            continue;
        InstructionBuffer buffer;
        find_instance(target, form, random, !seed, &buffer);
        text.count = 0;
        print_instruction(target, buffer.instructions, NULL, (Writer){&arena, &text});
        if (prints)
            printf("%.*s\n", (int)text.count, text.items);
        else
            check_text(target, buffer.instructions, text);
    }
    arena_destroy(&arena);
}

static void check_round_trips(const Target *target) {
    walk_instances(target, 0, false);
}

static void print_instances(const char *processor, const char *features, uint32_t seed) {
    const Plugin *rival, *plugin = loader_find_processor(loader, processor, &rival);
    g_assert_nonnull(plugin);
    Target target;
    target_init(&target, plugin->image, (uint32_t)image_find_processor(plugin->image, processor),
                plugin->family->syntax);
    g_auto(GStrv) changes = g_strsplit(features, ",", 0);
    for (char **change = changes; *change; change++)
        target_set_feature(&target, *change + 1, strlen(*change + 1), **change == '+');
    walk_instances(&target, seed, true);
}

int main(int count, char **arguments) {
    static Visit *const requirements = check_requirements, *const round_trips = check_round_trips;
    loader = loader_new();
    if (count == 4 && *arguments[1] != '-') {
        print_instances(arguments[1], arguments[2],
                        (uint32_t)g_ascii_strtoull(arguments[3], NULL, 10));
        return 0;
    }
    g_test_init(&count, &arguments, NULL);
    g_test_add_data_func("/forms/requirements", (gconstpointer)&requirements, visit_processors);
    g_test_add_data_func("/forms/round-trips", (gconstpointer)&round_trips, visit_processors);
    return g_test_run();
}
