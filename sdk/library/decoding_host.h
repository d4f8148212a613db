/* Lends the loader's targets and the decoder to plugins that work on finished code. */
#ifndef CGEN_LIBRARY_DECODING_HOST_H
#define CGEN_LIBRARY_DECODING_HOST_H

#include "session.h"

#include "01-target/target.h"

#include <cgen/simulator.h>

typedef struct DecodingHost {
    CgenSimulatorHost public;
    Compilation *compilation;
    Loader *loader;
    Target target;
    Text line;
} DecodingHost;

DecodingHost decoding_host(Compilation *compilation, Loader *loader);
/* NULL if the plugin lacks the ability, or is broken. */
const void *ability_of(const Plugin *plugin, const char *name);

#endif
