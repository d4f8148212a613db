#include "decoding_host.h"

#include "02-encoding/syntax.h"

static const Target *target_of(const CgenSimulatorHost *host) {
    return &((const DecodingHost *)host)->target;
}

static void set_features(Target *target, const char *features) {
    while (*features) {
        size_t length = strcspn(features, ",");
        if (length)
            target_set_feature(target, features + 1, length - 1, *features == '+');
        features += length + (features[length] == ',');
    }
}

static const char *choose(CgenSimulatorHost *public, const char *parameter, int64_t value,
                          const char *features) {
    DecodingHost *host = (DecodingHost *)public;
    const Plugin *plugin;
    for (uint32_t index = 0; (plugin = loader_plugin(host->loader, index)); index++) {
        if (plugin->problem || !plugin->image || !plugin->family)
            continue;
        for (uint32_t processor = 0; processor < image_processor_count(plugin->image);
             processor++) {
            target_init(&host->target, plugin->image, processor, plugin->family->syntax);
            int32_t id = target_find(&host->target, CGEN_NAME_PARAMETER, parameter);
            if (id == CGEN_NOT_FOUND || target_parameter(&host->target, (uint32_t)id) != value)
                continue;
            set_features(&host->target, features);
            return target_processor_name(&host->target);
        }
    }
    return NULL;
}

static int32_t find(CgenSimulatorHost *host, CgenNameKind kind, const char *name) {
    return target_find(target_of(host), kind, name);
}

static int64_t parameter(CgenSimulatorHost *host, int32_t id) {
    return target_parameter(target_of(host), (uint32_t)id);
}

static uint32_t decode(CgenSimulatorHost *host, const uint8_t *bytes, uint64_t size,
                       CgenDecoded *decoded) {
    _Static_assert(sizeof(InstructionBuffer) == sizeof(CgenDecoded), "they have one layout");
    return decode_instruction(target_of(host), bytes, size, (InstructionBuffer *)decoded);
}

static const char *name_operation(CgenSimulatorHost *host, uint32_t operation) {
    return operation_name(target_of(host), operation);
}

static const char *print(CgenSimulatorHost *public, const CgenInstruction *instruction) {
    DecodingHost *host = (DecodingHost *)public;
    Writer writer = {&host->compilation->module_arena, &host->line};
    host->line.count = 0;
    print_instruction(&host->target, instruction, NULL, writer);
    write_bytes(writer, "", 1);
    return host->line.items;
}

const void *ability_of(const Plugin *plugin, const char *name) {
    return plugin->problem ? NULL : plugin_ability(plugin, name);
}

static const CgenSemanticsTable *semantics(CgenSimulatorHost *host, uint32_t wanted) {
    const Plugin *plugin;
    for (uint32_t index = 0; (plugin = loader_plugin(((DecodingHost *)host)->loader, index));
         index++) {
        const CgenSemanticsTable *table = ability_of(plugin, CGEN_ABILITY_SEMANTICS);
        if (table && !wanted--)
            return table;
    }
    return NULL;
}

DecodingHost decoding_host(Compilation *compilation, Loader *loader) {
    return (DecodingHost){.public = {sizeof(CgenSimulatorHost), choose, find, parameter, decode,
                                     name_operation, print, semantics},
                          .compilation = compilation,
                          .loader = loader};
}
