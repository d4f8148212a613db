/* Assembly to an object, in the syntax of LLVM's assembler, and bytes back to assembly. An error is
 * reported and the next line is read. */
#ifndef CGEN_ASSEMBLER_ASSEMBLE_H
#define CGEN_ASSEMBLER_ASSEMBLE_H

#include "00-support/compilation.h"

/* Where in the object an instruction of the source lies. */
typedef struct Placement {
    uint64_t offset;
    uint32_t section;
    CgenLocation location;
} Placement;

typedef ARRAY(Placement) Placements;

/* The source as the options' kind of output. Assembly is the source in its usual spelling.
 * `placements` may be NULL. */
Text assemble_source(Compilation *compilation, bool shows_encoding, Placements *placements);
/* The source is a list of bytes as numbers. */
Text disassemble_source(Compilation *compilation, bool shows_encoding);
/* The pass that puts a module's own assembly into the object, which holds no code yet. */
void assemble_module_text(Compilation *compilation);

#endif
