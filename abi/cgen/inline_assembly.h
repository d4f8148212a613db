/* Inline assembly: the letters of its constraints. The host knows the rest of LLVM's notation,
 * `i` and `n` included, and takes the names of registers from the description. */
#ifndef CGEN_ABI_INLINE_ASSEMBLY_H
#define CGEN_ABI_INLINE_ASSEMBLY_H

#include <cgen/instruction.h>

/* What one code of a constraint accepts. */
typedef struct CgenConstraintCode {
    const char *code; /* one letter, or the two that follow a `^` */
    uint32_t banks;   /* bit N if it takes registers of bank N */
    /* Whether it takes this constant, extended by sign from its width. NULL if it takes none. */
    bool (*takes)(int64_t value, uint32_t bits);
} CgenConstraintCode;

/* A family without these refuses inline assembly. One that has them needs them all. */
typedef struct CgenInlineAssemblyHooks {
    uint32_t size;
    const CgenConstraintCode *codes; /* ended by one without a code */
    /* Whether the ABI or the compiler relies on a register throughout the current function. */
    bool (*is_reserved)(CgenContext *, uint32_t number);
    /* During selection, emit what gives a register that is no bank's the value of a constant or
     * of scalar units, as one instruction with these flags. */
    void (*set_register)(CgenContext *, CgenOperand named, CgenOperand source, uint32_t flags);
    /* Likewise, emit what turns a lane mask into a 0 or 1 for each lane, and back. */
    void (*mask_to_lanes)(CgenContext *, CgenOperand result, CgenOperand mask);
    void (*lanes_to_mask)(CgenContext *, CgenOperand result, CgenOperand lanes);
} CgenInlineAssemblyHooks;

#endif
