/* Instruction selection, for what the description's patterns cannot say.
 *
 * The host walks each function backward, so a value's users are selected before the value itself,
 * and a value that nothing asked for is skipped. Within one call of a hook, instructions are
 * emitted in their natural order. */
#ifndef CGEN_ABI_SELECTION_H
#define CGEN_ABI_SELECTION_H

#include <cgen/ir.h>
#include <cgen/machine.h>

typedef struct CgenSelectionServices {
    uint32_t size;
    /* The units, in the value's bank, that the code for a value must define. */
    CgenOperand (*result)(CgenContext *, CgenValue);
    /* Whether any instruction reads the value that is being selected. */
    bool (*is_used)(CgenContext *, CgenValue);
    /* `count` words of a value from word `first` on, or all of it if `count` is 0: units in
     * whichever bank they lie, or an immediate. */
    CgenOperand (*source)(CgenContext *, CgenValue, uint32_t first, uint32_t count);
    /* An operand as units in a bank of the description. Only what is uniform may leave a per-lane
     * bank for a scalar one. */
    CgenOperand (*move_to_bank)(CgenContext *, CgenOperand, uint32_t bank);
    /* As the machine's `emit`, but first moves each source that the operation cannot take into a
     * register that it can. */
    void (*emit)(CgenContext *, const CgenInstruction *);
} CgenSelectionServices;

#endif
