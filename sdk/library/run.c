/* Finds a simulator for a code object, and runs a launch on it. */
#include "decoding_host.h"

#include <cgen/run.h>

enum { ERROR_BYTES = 1024 };

static const CgenSimulator *find_simulator(Compilation *compilation, Loader *loader,
                                           const CgenLaunch *launch) {
    const Plugin *plugin;
    for (uint32_t index = 0; (plugin = loader_plugin(loader, index)); index++) {
        const CgenSimulator *simulator = ability_of(plugin, CGEN_ABILITY_SIMULATOR);
        if (simulator && simulator->accepts(launch->code_object, launch->code_object_size))
            return simulator;
    }
    fail(compilation, 0, "this is not a code object that an installed simulator can run");
}

static Text simulate(Compilation *compilation, Loader *loader, TargetRequest *request, void *data) {
    (void)request;
    const CgenLaunch *launch = data;
    DecodingHost host = decoding_host(compilation, loader);
    char error[ERROR_BYTES];
    if (!find_simulator(compilation, loader, launch)
             ->run(&host.public, launch, error, sizeof error))
        fail(compilation, 0, "%s", error);
    return (Text){0};
}

CgenResult *cgen_run(CgenSession *session, const CgenLaunch *launch) {
    CgenLaunch known = {0};
    memcpy(&known, launch, launch->size < sizeof known ? launch->size : sizeof known);
    known.size = sizeof known;
    return run_job(session, &(CgenOptions){.size = sizeof(CgenOptions)}, &(CgenSource){0}, simulate,
                   &known);
}
