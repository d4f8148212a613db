#include "check.h"

#include "15-object/object.h"
#include "17-assembler/assemble.h"
#include "decoding_host.h"

#include <cgen/checker.h>
#include <elf.h>

typedef struct Check {
    CgenCheck public;
    Compilation *compilation;
    Placements placements; /* empty if the source is an object */
} Check;

bool is_object(const Source *source) {
    return strncmp(source->text, ELFMAG, SELFMAG) == 0;
}

/* A checker stops after a few reports, so each may take a pass over the source. */
static CgenLocation locate(CgenCheck *public, const char *section, uint64_t offset,
                           uint32_t *line) {
    const Check *check = (Check *)public;
    for (uint32_t index = 0; index < check->placements.count; index++) {
        const Placement *placement = &check->placements.items[index];
        if (placement->offset != offset ||
            strcmp(check->compilation->object->sections.items[placement->section].name, section) !=
                0)
            continue;
        *line = 1;
        for (uint32_t byte = 0; byte + 1 < placement->location; byte++)
            *line += check->compilation->source.text[byte] == '\n';
        return placement->location;
    }
    return 0;
}

static void record(CgenCheck *public, bool is_error, CgenLocation location, const char *message) {
    Compilation *compilation = ((Check *)public)->compilation;
    report(compilation, is_error ? SEVERITY_ERROR : SEVERITY_WARNING, location, "%s%s%s",
           location ? "" : compilation->source.name, location ? "" : ": ", message);
}

static void run_checker(Check *check, Loader *loader, const TargetRequest *request,
                        const void *bytes, size_t size) {
    Compilation *compilation = check->compilation;
    DecodingHost host = decoding_host(compilation, loader);
    const char *features = request->features ? request->features : "";
    check->public = (CgenCheck){sizeof check->public, bytes, size, features, locate, record};
    const Plugin *plugin;
    for (uint32_t index = 0; (plugin = loader_plugin(loader, index)); index++) {
        const CgenChecker *checker = ability_of(plugin, CGEN_ABILITY_CHECKER);
        if (checker && checker->check(&host.public, &check->public))
            return;
    }
    fail(compilation, 0, "%s: no installed checker knows this kind of code",
         compilation->source.name);
}

void check_object(Compilation *compilation, Loader *loader, const TargetRequest *request) {
    /* An object's last byte is zero, which a source does not count. */
    run_checker(&(Check){.compilation = compilation}, loader, request, compilation->source.text,
                compilation->source.length + 1);
}

Text check_assembly(Compilation *compilation, Loader *loader, const TargetRequest *request) {
    OutputKind *output = &compilation->options.output;
    bool wants_object = *output == OUTPUT_OBJECT || *output == OUTPUT_LOADABLE;
    Check check = {.compilation = compilation};
    if (!wants_object)
        *output = OUTPUT_OBJECT;
    Text object = assemble_source(compilation, false, &check.placements);
    if (object.count)
        run_checker(&check, loader, request, object.items, object.count);
    return wants_object ? object : (Text){0};
}
