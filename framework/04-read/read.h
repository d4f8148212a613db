/* Reading LLVM's IR, as text or as bitcode. */
#ifndef CGEN_READ_READ_H
#define CGEN_READ_READ_H

#include "01-target/choice.h"

bool is_bitcode(const Source *source);

/* Finds the processor and the features that the source states, before the target is chosen. */
void find_stated_target(Compilation *compilation, TargetRequest *request);

/* Makes the compilation's module from its source and libraries. All that it returns is well typed,
 * and every block is reachable. */
void read_module(Compilation *compilation);

#endif
