/* What is known of a function while its code is being encoded. */
#ifndef CGEN_EMIT_EMITTER_H
#define CGEN_EMIT_EMITTER_H

#include "02-encoding/encoding.h"
#include "13-allocate/tally.h"
#include "15-object/object.h"

#define IN_PREAMBLE UINT32_MAX

/* An instruction with a field to fill in. Offsets count from the start of the function. */
typedef struct Site {
    MachineInstruction *instruction;
    Fixup fixup;
    uint32_t start, end;
    uint32_t anchor; /* the latest address that the code has read */
    uint32_t block;
} Site;

typedef struct Emitter {
    Compilation *compilation;
    MachineFunction *machine;
    Object *object;
    const CgenProgramHooks *hooks;
    CgenSymbol symbol;
    CgenCodeLayout layout;
    Code preamble;
    uint64_t start;  /* of the function in its section */
    uint32_t anchor; /* as in a site */
    Ids labels;      /* by block, and then by label within a block: the offset */
    ARRAY(Site) sites;
    Tally *tally; /* of the blocks alone */
    Text pending; /* bytes that have yet to be added to the section */
} Emitter;

/* Of the label that the site names. */
int64_t label_offset(const Emitter *emitter, const Site *site);
/* Returns whether any branch was changed, and so the function must be encoded again. */
bool relax_branches(Emitter *emitter);

/* The instruction's own operand, of which the fixup has a copy. */
static inline Operand *fixed_operand(const Site *site) {
    for (const MachineInstruction *instruction = site->instruction;; instruction++)
        for (uint32_t index = 0; index < instruction->operand_count; index++)
            if (instruction->operands[index].kind == site->fixup.operand.kind)
                return &instruction->operands[index];
}

#endif
