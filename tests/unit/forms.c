/* Walks every variant of every instruction on every processor.
 *
 * With a processor, a list of features and a seed as arguments, prints an instance of each of its
 * forms instead. The seed 0 gives plain instances, and others fill the fields at random. */
#include "01-target/loader.h"
#include "02-encoding/instances.h"
#include "02-encoding/stencils.h"
#include "02-encoding/syntax.h"

#include <glib.h>
#include <stdio.h>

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

static void check_round_trips(const Target *target) {
    Arena arena = {0};
    const char *failure = round_trip_instances(target, (Writer){&arena, &(Text){0}});
    if (failure)
        g_error("%s: %s", target_processor_name(target), failure);
    arena_destroy(&arena);
}

/* Stencils. */

static bool same_fixup(const Fixup *one, const Fixup *other) {
    return one->kind == other->kind &&
           (one->kind == FIXUP_NONE ||
            (one->offset == other->offset && one->width == other->width &&
             one->slot == other->slot && one->operand.id == other->operand.id));
}

static void compare_encoders(const Target *target, Stencils *stencils,
                             const CgenInstruction *instruction, const char *origin) {
    Encoding quick, general;
    bool fits = encode_instruction(target, instruction, &general);
    if (encode_by_stencil(stencils, instruction, &quick) != fits ||
        (fits && (quick.form != general.form || quick.partner_form != general.partner_form ||
                  quick.size != general.size || !same_fixup(&quick.fixup, &general.fixup) ||
                  memcmp(quick.words, general.words, general.size) != 0)))
        g_error("%s: the stencil differs for '%s' or a variation of it",
                target_processor_name(target), origin);
}

/* Changes one operand, mostly to something that the form does not take. */
static void vary(const Target *target, CgenOperand *operand, GRand *random) {
    uint32_t number = (uint32_t)g_rand_int_range(random, 0, CGEN_REGISTER_LIMIT);
    int32_t change = g_rand_int_range(random, 0, 5);
    int64_t value = (int32_t)g_rand_int(random) >> g_rand_int_range(random, 0, 32);
    if (operand->kind == CGEN_OPERAND_ATTRIBUTE)
        operand->value = value;
    else if (change == 0)
        operand->modifiers ^= (uint8_t)(1 << number % 8);
    else if (change == 1)
        *operand =
            (CgenOperand){.kind = CGEN_OPERAND_IMMEDIATE, .size = operand->size, .value = value};
    else if (change == 2)
        *operand = (CgenOperand){.kind = CGEN_OPERAND_BLOCK, .size = 1, .id = number};
    else if (register_is_available(target, number))
        *operand = (CgenOperand){
            .kind = CGEN_OPERAND_REGISTER, .size = MAX(operand->size, 1), .id = number};
}

static void check_stencils(const Target *target) {
    enum { VARIATIONS = 6, PAIR_VARIATIONS = 200 };
    Arena arena = {0};
    Text text = {0};
    g_assert_cmpstr(write_instances(target, 0, (Writer){&arena, &text}), ==, NULL);
    g_auto(GStrv) lines = g_strsplit(arena_text(&arena, text.items, text.count - 1), "\n", 0);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    Stencils *stencils = stencils_new(target, &arena);
    for (char **line = lines; *line; line++) {
        InstructionBuffer buffer;
        g_assert_true(parse_instruction(target, *line, strchr(*line, '\0'), NULL, &buffer,
                                        &(SyntaxError){0}));
        CgenInstruction *instruction = buffer.instructions;
        compare_encoders(target, stencils, instruction, *line);
        instruction->form = 0;
        bool is_pair = instruction->flags & CGEN_INSTRUCTION_PAIRED;
        uint32_t rounds = is_pair ? PAIR_VARIATIONS : instruction->operand_count ? VARIATIONS : 0;
        for (uint32_t round = 0; round < rounds; round++) {
            const CgenInstruction *half = &instruction[is_pair && g_rand_boolean(random)];
            CgenOperand *operand =
                &half->operands[g_rand_int_range(random, 0, half->operand_count)];
            CgenOperand kept = *operand;
            vary(target, operand, random);
            compare_encoders(target, stencils, instruction, *line);
            if (round % 2 || is_pair)
                *operand = kept;
        }
    }
    arena_destroy(&arena);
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
    Arena arena = {0};
    Text text = {0};
    g_assert_cmpstr(write_instances(&target, seed, (Writer){&arena, &text}), ==, NULL);
    fwrite(text.items, 1, text.count, stdout);
    arena_destroy(&arena);
}

int main(int count, char **arguments) {
    static Visit *const requirements = check_requirements, *const round_trips = check_round_trips,
                        *const stencils = check_stencils;
    loader = loader_new();
    if (count == 4 && *arguments[1] != '-') {
        print_instances(arguments[1], arguments[2],
                        (uint32_t)g_ascii_strtoull(arguments[3], NULL, 10));
        return 0;
    }
    g_test_init(&count, &arguments, NULL);
    g_test_add_data_func("/forms/requirements", (gconstpointer)&requirements, visit_processors);
    g_test_add_data_func("/forms/round-trips", (gconstpointer)&round_trips, visit_processors);
    g_test_add_data_func("/forms/stencils", (gconstpointer)&stencils, visit_processors);
    return g_test_run();
}
