/* What hooks can ask of a description's `timing` blocks, which docs/timing.md describes. The host
 * inserts waits and keeps hazards apart by itself. */
#ifndef CGEN_ABI_TIMING_H
#define CGEN_ABI_TIMING_H

#include <cgen/instruction.h>

/* A few instructions with a name, and attributes for the caller to add to one of its own. Waits in
 * it have CGEN_INSTRUCTION_SOFT. */
typedef struct CgenSequence {
    const CgenInstruction *instructions;
    const CgenOperand *attributes;
    uint32_t count, attribute_count;
} CgenSequence;

typedef struct CgenTimingServices {
    uint32_t size;
    /* The processor's sequence of this name, which is empty if it has none. Each call builds a
     * copy that lasts as long as the compilation. */
    CgenSequence (*sequence)(CgenContext *, const char *name);
} CgenTimingServices;

#endif
