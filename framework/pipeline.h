/* The passes, in order. */
#ifndef CGEN_PIPELINE_H
#define CGEN_PIPELINE_H

#include "00-support/compilation.h"

/* Compiles the source for the target, and returns the output's bytes, which lie in the module's
 * arena. The family's `begin` hook has run, and `failure` is set. */
Text compile_module(Compilation *compilation);

#endif
