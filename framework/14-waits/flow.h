/* Forward data flow along the wave's edges, for passes that insert instructions.
 *
 * What a pass knows at a block's boundary is a short sorted list of facts, each a key and a word of
 * bits in which more bits are worse. Where paths join, the words of a key are or-ed together. A
 * number becomes such a word when it is written in unary.
 *
 * A pass may see a block several times, so it describes its changes as edits. Those of the last
 * visit are made at the end. */
#ifndef CGEN_WAITS_FLOW_H
#define CGEN_WAITS_FLOW_H

#include "09-machine/machine.h"

typedef struct Fact {
    uint64_t key, bits;
} Fact;

typedef ARRAY(Fact) Facts;

/* Inserts before the instruction at `position`; or removes that one, if there is no operation. */
typedef struct Edit {
    uint32_t position;
    MachineInstruction instruction;
} Edit;

typedef ARRAY(Edit) Edits; /* by rising position */

/* Appends to `out` and `edits`, which are empty, in the compilation's scratch arena. */
typedef void Transfer(void *pass, uint32_t block, Facts in, Facts *out, Edits *edits);

void run_flow(MachineFunction *machine, Transfer *transfer, void *pass);
void apply_edits(MachineFunction *machine, Code *code, Edits edits);

/* One past the last instruction of the group that starts at `first`. Nothing may be put within a
 * group, so all that its members need goes before it. */
static inline uint32_t group_end(Code code, uint32_t first) {
    uint32_t end = first + 1;
    while (end < code.count && (code.items[end - 1].flags & CGEN_INSTRUCTION_PAIRED ||
                                code.items[end].flags & INSTRUCTION_SEALED))
        end++;
    return end;
}

#endif
