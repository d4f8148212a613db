#include "session.h"

#include "02-encoding/describe.h"
#include "description/compile.h"

#include <cgen/kit.h>
#include <glib.h>

static const CgenOptions no_options = {.size = sizeof no_options};
static const CgenSource no_source;

static void list_plugin(Writer writer, const Plugin *plugin) {
    write_format(writer, "%s\n  path: %s\n", plugin->name, plugin->path);
    if (plugin->problem) {
        write_format(writer, "  cannot be used: %s\n", plugin->problem);
        return;
    }
    if (plugin->entry->requirement)
        write_format(writer, "  requires: %s\n", plugin->entry->requirement);
    if (plugin->image)
        describe_processors(plugin->image, writer);
}

static Text list(Compilation *compilation, Loader *loader, TargetRequest *request G_GNUC_UNUSED,
                 void *data G_GNUC_UNUSED) {
    Text text = {0};
    const Plugin *plugin;
    for (uint32_t i = 0; (plugin = loader_plugin(loader, i)); i++)
        list_plugin((Writer){&compilation->module_arena, &text}, plugin);
    return text;
}

CgenResult *cgen_list_plugins(CgenSession *session) {
    return run_job(session, &no_options, &no_source, list, NULL);
}

static Text describe(Compilation *compilation, Loader *loader, TargetRequest *request, void *data) {
    const char *instruction = data;
    choose_target(compilation, loader, request);
    Text text = {0};
    Writer writer = {&compilation->module_arena, &text};
    if (!instruction)
        describe_target(compilation->target, writer);
    else if (!describe_instruction(compilation->target, instruction, writer))
        fail(compilation, 0, "%s has no operation or mnemonic '%s'",
             target_text(compilation->target, compilation->target->image->name), instruction);
    return text;
}

CgenResult *cgen_describe(CgenSession *session, const CgenOptions *options,
                          const char *instruction) {
    return run_job(session, options, &no_source, describe, (void *)instruction);
}

static Text compile(Compilation *compilation, Loader *loader G_GNUC_UNUSED,
                    TargetRequest *request G_GNUC_UNUSED, void *path) {
    size_t size;
    g_autofree char *error = NULL;
    g_autofree char *installed = installed_path("share/cgen");
    g_autofree void *image = compile_description(path, installed, &size, &error);
    Text text = {0};
    if (image)
        write_bytes((Writer){&compilation->module_arena, &text}, image, size);
    else
        report(compilation, SEVERITY_ERROR, 0, "%s", error);
    return text;
}

CgenResult *cgen_compile_description(CgenSession *session, const char *path) {
    return run_job(session, &no_options, &no_source, compile, (void *)path);
}
