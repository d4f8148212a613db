/* Legalisation: the family says what the machine has, and the host rewrites all else.
 *
 * Each instruction that is not legal is offered to `rewrite` as it is. If the hook declines, the
 * host takes one step (a vector becomes its elements, a narrow integer a word, a wide one several),
 * and treats each new instruction in the same way. One whose types are legal is offered to `lower`,
 * and only then gets the host's own expansion.
 *
 * While these hooks run, `ir->build` legalises what it is given, so they may build with any type
 * and operator, except for phis and terminators. Pointers are already integers: a SPACE_CAST
 * names its spaces as below, and an intrinsic has that of its first pointer in detail.access.
 * The location of value 0 is that of the instruction. The host may renumber what a hook has built,
 * so no value is kept from one call to the next. */
#ifndef CGEN_ABI_LOWERING_H
#define CGEN_ABI_LOWERING_H

#include <cgen/ir.h>

/* In the detail.bits of a SPACE_CAST. CGEN_FLAG_NONZERO says that its operand is not null. */
#define CGEN_CAST_SPACES(from, to) ((uint64_t)(from) | (uint64_t)(to) << 8)
#define CGEN_CAST_FROM(bits) ((uint32_t)(bits)&0xffu)
#define CGEN_CAST_TO(bits) ((uint32_t)(bits) >> 8)

/* `is_legal` is required. */
typedef struct CgenLoweringHooks {
    uint32_t size;
    /* Whether the machine has this operation on values; `operand` is the type of the first one.
     * A type is legal if its PHI is, as i1, i32 and i64 must be. The host builds the rest from
     * i32's sums, products, logic, shifts, comparisons and selects, and from i64's sums, products
     * and comparisons, so those must be legal too. */
    bool (*is_legal)(CgenContext *, CgenOperator, CgenType result, CgenType operand);
    /* Returns what replaces the instruction (any value, if it has no result), or 0 to decline.
     * Besides what `is_legal` refuses, it gets memory accesses, intrinsics, operators with
     * effects, and at each use a SYMBOL that is not being called. A SYMBOL that is built with an
     * integer type stays as it is. It must replace each PARAMETER of a kernel. An ALLOCA that runs
     * once, in the entry block, has CGEN_FLAG_INVARIANT. The node lasts until the hook returns. */
    CgenValue (*rewrite)(CgenContext *, const CgenNode *);
    /* Likewise once the types are legal; memory accesses then have their `bytes`. */
    CgenValue (*lower)(CgenContext *, const CgenNode *);
    /* Whether an ATOMIC or a COMPARE_SWAP is one instruction. If not, it becomes a loop around a
     * compare-and-swap of at least a word. By default it is one. */
    bool (*is_native_atomic)(CgenContext *, const CgenNode *);
    /* Builds the condition under which such an access goes to memory that no other thread sees,
     * and is to be a plain load and store. It is mostly a constant, and by default false. */
    CgenValue (*is_unshared)(CgenContext *, const CgenNode *);
    /* Whether calls pass two 16-bit elements of a vector in one word, or each in its own. By
     * default they do. */
    bool (*passes_pairs)(CgenContext *);
    /* A result of more registers than this is stored through a hidden first parameter. */
    uint32_t result_words;
    /* An integer argument of more registers than this is passed as the address of a copy; 0 if
     * there is no such limit. */
    uint32_t argument_words;
} CgenLoweringHooks;

#endif
