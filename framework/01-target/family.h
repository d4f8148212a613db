/* A family's hooks as the passes see them: every table at the host's size, and no hook missing.
 * That is what lets a table grow without breaking the plugins that were built before. */
#ifndef CGEN_TARGET_FAMILY_H
#define CGEN_TARGET_FAMILY_H

#include <cgen/inline_assembly.h>
#include <cgen/lowering.h>
#include <cgen/memory.h>
#include <cgen/program.h>
#include <cgen/selection.h>
#include <cgen/syntax.h>

typedef struct CompleteFamily {
    CgenFamily family; /* points to the rest */
    CgenSyntaxHooks syntax;
    CgenMemoryHooks memory;
    CgenLoweringHooks lowering;
    CgenSelectionHooks selection;
    CgenAllocationHooks allocation;
    CgenInlineAssemblyHooks inline_assembly;
    CgenProgramHooks program;
} CompleteFamily;

/* Copies a plugin's tables, with the default for whatever they leave out. Returns the name of a
 * member that is missing and has no default, or NULL. */
const char *complete_family(CompleteFamily *complete, const CgenFamily *given);

#endif
