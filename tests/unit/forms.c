/* Walks every variant of every instruction on every processor.
 *
 * With a processor, a list of features and a seed as arguments, prints an instance of each of its
 * forms instead. The seed 0 gives plain instances, and others fill the fields at random. */
#include "01-target/loader.h"
#include "02-encoding/instances.h"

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
