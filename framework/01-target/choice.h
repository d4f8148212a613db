/* Choosing the target of a compilation from what the user and the input ask for. */
#ifndef CGEN_TARGET_CHOICE_H
#define CGEN_TARGET_CHOICE_H

#include "00-support/compilation.h"
#include "01-target/loader.h"

/* Any of these may be NULL. */
typedef struct TargetRequest {
    const char *plugin, *architecture, *triple, *processor;
    const char *features; /* as "+a,-b" */
    /* What the input states, which yields to the above. */
    const char *stated_processor, *stated_features;
    CgenLocation stated_location;
} TargetRequest;

/* Sets the compilation's target and family, or fails with the valid choices. */
void choose_target(Compilation *compilation, Loader *loader, const TargetRequest *request);

/* Fails unless the family compiles for this triple. */
void check_triple(Compilation *compilation, const char *triple, CgenLocation location);

#endif
