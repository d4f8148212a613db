#include "01-target/choice.h"

#include "00-support/text.h"
#include "01-target/target.h"

#include <glib.h>

static void list_processors(Writer writer, const Plugin *plugin) {
    for (uint32_t index = 0; index < image_processor_count(plugin->image); index++)
        write_format(writer, "%s%s", index ? ", " : "", image_processor_name(plugin->image, index));
}

/* Fails with the message and a line for each plugin that has processors or is broken. */
static _Noreturn void fail_with_choices(Compilation *compilation, Loader *loader,
                                        CgenLocation location, const char *message) {
    Text text = {0};
    Writer writer = {&compilation->module_arena, &text};
    const Plugin *plugin;
    for (uint32_t index = 0; (plugin = loader_plugin(loader, index)); index++) {
        if (plugin->problem) {
            write_format(writer, "\n  %s cannot be loaded: %s", plugin->path, plugin->problem);
        } else if (plugin->image) {
            write_format(writer, "\n  %s: ", plugin->name);
            list_processors(writer, plugin);
        }
    }
    if (!text.count)
        fail(compilation, location,
             "%s; no plugin with processors is in CGEN_PLUGIN_PATH or in lib/cgen beside the "
             "program's folder",
             message);
    fail(compilation, location, "%s; the plugins and their processors are:%.*s", message,
         (int)text.count, text.items);
}

static const Plugin *named_plugin(Compilation *compilation, Loader *loader, const char *name) {
    const Plugin *plugin = loader_load(loader, name);
    if (!plugin)
        fail_with_choices(compilation, loader, 0,
                          arena_format(&compilation->module_arena, "unknown plugin '%s'", name));
    if (plugin->problem)
        fail(compilation, 0, "cannot load the plugin '%s': %s", plugin->path, plugin->problem);
    return plugin;
}

static const Plugin *plugin_for(Compilation *compilation, Loader *loader, const char *processor,
                                CgenLocation location) {
    if (!processor)
        fail_with_choices(compilation, loader, 0,
                          "no processor is given by -mcpu, --plugin or the input");
    const Plugin *rival;
    const Plugin *plugin = loader_find_processor(loader, processor, &rival);
    if (!plugin)
        fail_with_choices(
            compilation, loader, location,
            arena_format(&compilation->module_arena, "unknown processor '%s'", processor));
    if (rival)
        fail(compilation, location, "both '%s' and '%s' have %s; choose one with --plugin",
             plugin->path, rival->path, processor);
    return plugin;
}

static uint32_t processor_in(Compilation *compilation, const Plugin *plugin, const char *name) {
    int32_t index = image_find_processor(plugin->image, name);
    if (index != CGEN_NOT_FOUND)
        return (uint32_t)index;
    Text text = {0};
    list_processors((Writer){&compilation->module_arena, &text}, plugin);
    fail(compilation, 0, "the plugin '%s' has no processor '%s'; it has %.*s", plugin->name, name,
         (int)text.count, text.items);
}

static void set_feature_by_option(Compilation *compilation, Target *target, const char *name,
                                  int length, bool on) {
    CgenFeatureSet stated = target->chosen;
    int32_t id = cgen_image_find(target->image, CGEN_NAME_FEATURE, name, (size_t)length);
    if (id != CGEN_NOT_FOUND && feature_set_has(&stated, (uint32_t)id) &&
        feature_set_has(&target->features, (uint32_t)id) != on)
        report(compilation, SEVERITY_WARNING, 0, "'%c%.*s' overrides an earlier '%c%.*s'",
               on ? '+' : '-', length, name, on ? '-' : '+', length, name);
    FeatureChange change = target_set_feature(target, name, (size_t)length, on);
    if (change == FEATURE_UNKNOWN)
        report(compilation, SEVERITY_WARNING, 0, "'%.*s' is not a feature of %s, and is ignored",
               length, name, target_processor_name(target));
    else if (change == FEATURE_FIXED)
        report(compilation, SEVERITY_WARNING, 0, "'%.*s' cannot be turned %s on %s", length, name,
               on ? "on" : "off", target_processor_name(target));
}

/* Front ends state every feature that their LLVM knows, so only an option's are reported. */
static void set_features(Compilation *compilation, Target *target, const char *list,
                         bool is_option) {
    for (const char *item = list; item && *item; item += *item == ',') {
        bool on = *item != '-';
        item += *item == '+' || *item == '-';
        size_t length = strcspn(item, ",");
        if (length && is_option)
            set_feature_by_option(compilation, target, item, (int)length, on);
        else if (length)
            target_set_feature(target, item, length, on);
        item += length;
    }
}

typedef struct Part {
    const char *text;
    int length;
} Part;

enum { ARCHITECTURE = 0, SYSTEM = 2 };

static Part triple_part(const char *triple, uint32_t index) {
    for (; index && *triple; triple++)
        index -= *triple == '-';
    return (Part){triple, (int)strcspn(triple, "-")};
}

static bool parts_are_equal(Part left, Part right) {
    return left.length == right.length && !strncmp(left.text, right.text, (size_t)left.length);
}

static bool agrees_in(const Compilation *compilation, const char *triple, uint32_t index) {
    return parts_are_equal(triple_part(triple, index),
                           triple_part(compilation->family->triple, index));
}

void check_triple(Compilation *compilation, const char *triple, CgenLocation location) {
    const char *wanted = compilation->family->triple;
    Part system = triple_part(triple, SYSTEM);
    bool is_bare = !system.length || parts_are_equal(system, triple_part("unknown", 0));
    bool has_system = agrees_in(compilation, triple, SYSTEM);
    if (!agrees_in(compilation, triple, ARCHITECTURE) || !(has_system || is_bare))
        fail(compilation, location, "the triple '%s' is not supported; %s is", triple, wanted);
    if (!has_system)
        report(compilation, SEVERITY_WARNING, location,
               "the triple '%s' names no system, and is compiled as %s", triple, wanted);
}

/* Whether the input's features are meant for the chosen processor. */
static bool agrees_with_input(Compilation *compilation, const Target *target,
                              const TargetRequest *request) {
    if (!request->stated_processor)
        return true;
    int32_t stated = image_find_processor(target->image, request->stated_processor);
    const CgenProcessor *processors =
        TARGET_RECORDS(target, CgenProcessor, CGEN_SECTION_PROCESSORS);
    if (stated != CGEN_NOT_FOUND && processors[stated].canonical == target->processor->canonical)
        return true;
    report(compilation, SEVERITY_WARNING, request->stated_location,
           "the input is for %s, and is compiled for %s without its target-features",
           request->stated_processor, target_processor_name(target));
    return false;
}

void choose_target(Compilation *compilation, Loader *loader, const TargetRequest *request) {
    const char *name = request->processor ? request->processor : request->stated_processor;
    const Plugin *plugin =
        request->plugin ? named_plugin(compilation, loader, request->plugin) : NULL;
    if (!plugin || !plugin->image)
        plugin = plugin_for(compilation, loader, name,
                            request->processor ? 0 : request->stated_location);
    bool is_default =
        !request->processor && (!name || image_find_processor(plugin->image, name) < 0);
    Target *target = NEW(&compilation->module_arena, Target);
    target_init(target, plugin->image, is_default ? 0 : processor_in(compilation, plugin, name),
                plugin->family->syntax);
    compilation->target = target;
    compilation->family = plugin->family;
    if (request->architecture && !agrees_in(compilation, request->architecture, ARCHITECTURE))
        fail(compilation, 0, "%s is not of the architecture '%s'; its triple is %s",
             target_processor_name(target), request->architecture, plugin->family->triple);
    if (request->triple)
        check_triple(compilation, request->triple, 0);
    if (agrees_with_input(compilation, target, request))
        set_features(compilation, target, request->stated_features, false);
    set_features(compilation, target, request->features, true);
}
