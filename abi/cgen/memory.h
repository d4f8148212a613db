/* What the optimiser has to know about a family: its address spaces, the accesses that one
 * instruction can make, and the values that its intrinsics give. */
#ifndef CGEN_ABI_MEMORY_H
#define CGEN_ABI_MEMORY_H

#include <cgen/ir.h>

/* In place of the number of an address space. */
#define CGEN_NO_SPACE UINT32_MAX

/* Two loads or two stores of the same size, at constant offsets from one base. */
typedef struct CgenAccessPair {
    CgenAccess access; /* with the smaller of their alignments */
    bool is_store;
    int64_t offsets[2]; /* in bytes, rising */
} CgenAccessPair;

/* An intrinsic that makes both accesses of a pair. Its operands are the address, for a store the
 * two values, and the two immediates as i32 constants. A load gives both values in one tuple. */
typedef struct CgenPairedAccess {
    uint32_t operation;
    int64_t displacement; /* what must be added to the base to get the address */
    uint32_t immediates[2];
} CgenPairedAccess;

/* `widest_access` is required. */
typedef struct CgenMemoryHooks {
    uint32_t size;
    /* The space whose pointers reach the others, or CGEN_NO_SPACE. Accesses leave it wherever the
     * space that a pointer came from is known. */
    uint32_t generic_space;
    /* Whether one byte can have an address in both spaces. By default it can. */
    bool (*may_alias)(uint32_t space, uint32_t other_space);
    /* Whether nothing writes the space while the program runs. */
    bool (*is_constant)(uint32_t space);
    /* Whether the function is started from outside the program: no store precedes its entry, and
     * its generic pointer parameters point into the space of global variables. */
    bool (*is_kernel)(CgenContext *, CgenSymbol);
    /* The most bytes, up to access.bytes, that one plain load or store moves at that alignment
     * between that space and that bank. */
    uint32_t (*widest_access)(CgenContext *, CgenAccess, CgenBankRole);
    /* Whether one instruction can make both accesses, and if so, which. */
    bool (*pair)(CgenContext *, const CgenAccessPair *, CgenPairedAccess *);
    /* How many bytes of arrays with run-time indices the current function may hold in registers. */
    uint32_t (*array_budget)(CgenContext *);
    /* The bits that are known to be 0 in what an intrinsic gives. Builds nothing. */
    uint64_t (*known_zeros)(CgenContext *, const CgenNode *);
} CgenMemoryHooks;

#endif
