#ifndef CGEN_SELECT_INLINE_ASSEMBLY_H
#define CGEN_SELECT_INLINE_ASSEMBLY_H

#include "03-ir/function.h"

/* Emits a CGEN_PSEUDO_ASSEMBLY, and the copies around it. Its operands are the outputs, the inputs
 * that match no output, those that do in the order of their outputs, and the clobbers. */
void select_inline_assembly(Compilation *compilation, Value value);

#endif
