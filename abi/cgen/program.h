/* What makes a program of compiled functions: frames, far branches, relocations, and whatever the
 * target's loader wants beside the code.
 *
 * Functions are compiled callees first, as far as recursion allows. The hooks from `code_layout` to
 * `end_function` run for one function at a time, in that order. Only they may add to the object, or
 * leave anything for other functions. The other hooks may run earlier, and may read only what was
 * left by the function's callees; or by any function, if it calls through a pointer. */
#ifndef CGEN_ABI_PROGRAM_H
#define CGEN_ABI_PROGRAM_H

#include <cgen/allocation.h>
#include <cgen/machine.h>
#include <cgen/object.h>

/* How a relocation's value comes from its symbol's address and its addend. */
typedef enum CgenRelocationFlag {
    CGEN_RELOCATION_RELATIVE = 1 << 0, /* less the address of the field */
    CGEN_RELOCATION_TABLE = 1 << 1,    /* of the symbol's slot in the global offset table */
    CGEN_RELOCATION_LOW = 1 << 2,      /* the lower 32 bits */
    CGEN_RELOCATION_HIGH = 1 << 3,     /* the upper 32 bits */
} CgenRelocationFlag;

/* A relocation type. A symbol operand's `modifiers` hold its ELF number. */
typedef struct CgenRelocation {
    uint8_t bytes; /* 4 or 8; 0 for a number that is not in use */
    uint8_t flags; /* CgenRelocationFlag */
} CgenRelocation;

/* The registers in a function's code. */
typedef struct CgenRegisterUse {
    uint32_t size;
    CgenRegisterSet named;   /* by any operand other than a call's clobber */
    CgenRegisterSet written; /* defined or clobbered */
} CgenRegisterUse;

/* How code is laid out. */
typedef struct CgenCodeLayout {
    uint32_t alignment; /* of the function's entry, in bytes */
    /* The operation that reads the address of the instruction after it, or CGEN_NOT_FOUND. The
     * compiler's relative operands count from the latest such address, whatever lies between. */
    int32_t anchor;
} CgenCodeLayout;

/* Reads the rest of a directive. Each function fails if it does not find what it reads, and the
 * assembler then goes on with the next line. Texts last until the directive has been read. */
typedef struct CgenDirectiveReader {
    uint32_t size;
    CgenLocation (*location)(CgenContext *);
    int64_t (*number)(CgenContext *);
    CgenSymbol (*symbol)(CgenContext *);
    const char *(*string)(CgenContext *);
    /* The lines that follow, as they are, up to the one with the directive `end`. */
    const char *(*lines)(CgenContext *, const char *end, CgenLocation *start);
} CgenDirectiveReader;

/* A name in an assembler's expression that may be the family's, with any arguments. */
typedef struct CgenBuiltin {
    uint32_t size;
    const char *name;
    const int64_t *arguments;
    uint32_t argument_count;
    const CgenRegisterSet *named; /* the registers that the instructions so far have named */
} CgenBuiltin;

/* `begin_module`, `prologue` and `epilogue` are required. */
typedef struct CgenProgramHooks {
    uint32_t size;
    const CgenRelocation *relocations; /* by ELF number */
    uint32_t relocation_count;
    /* The loader's type that adds the load address to the addend; 0 if there is no loadable form.
     */
    uint32_t rebase_relocation;
    uint32_t filler; /* the word that pads code */

    /* Fills in the header. Symbols have their summaries. */
    void (*begin_module)(CgenContext *);
    /* Whether the variables of an address space lie in the object file. By default all do. */
    bool (*is_stored)(CgenContext *, uint32_t space);
    /* Once registers are assigned: emits what goes first in the function, and then what goes
     * before the last instruction of each block that has no successor. A kernel saves nothing, and
     * is told of no register. */
    void (*prologue)(CgenContext *, const CgenRegisterUse *);
    void (*epilogue)(CgenContext *, const CgenInstruction *last);
    /* Of the current function. By default it is aligned to four bytes, and has no anchor. */
    CgenCodeLayout (*code_layout)(CgenContext *);
    /* May emit finished code for the function's address. Block 0 then starts at the next multiple
     * of the alignment. */
    void (*preamble)(CgenContext *);
    /* If a branch cannot go `distance` bytes from its own start, emits what replaces it and
     * returns true. There, block `after` is the end of the replacement, and a block in place of
     * a literal becomes its distance from the anchor. If the first instruction is a branch to
     * `after`, other branches to the same target may be led to the rest. The hook is also asked
     * about distances that do not come to be, and what it emits is then dropped. */
    bool (*relax_branch)(CgenContext *, const CgenInstruction *, int64_t distance, uint32_t after);
    /* The function's code has been written. */
    void (*end_function)(CgenContext *, const CgenRegisterUse *, uint64_t code_bytes);
    /* All code has been written; the variables follow. */
    void (*end_module)(CgenContext *);
    /* May be NULL. Lets the host compile functions on several threads, each function from start to
     * end in one of several further contexts. This hook follows `begin` in each of those. It may
     * read the state of the `main` context, which has had `begin_module` and is given no other hook
     * until `end_module`. Memory of the module's lifetime is good in all of them. Only the hooks
     * from `code_layout` to `end_function` may change what contexts share. */
    void (*join_module)(CgenContext *, const CgenContext *main);

    /* The assembler reads its input several times, and starts each time with an empty object.
     * These two frame one reading. The second fills in the header, and is by default
     * `begin_module`. */
    void (*begin_assembly)(CgenContext *);
    void (*end_assembly)(CgenContext *);
    /* These return false for a name that is not the family's. */
    bool (*assemble_directive)(CgenContext *, const CgenDirectiveReader *, const char *name);
    bool (*evaluate)(CgenContext *, const CgenBuiltin *, int64_t *value);
    /* Whether the assembler must put the filler after a branch over this many words. */
    bool (*pads_branch)(CgenContext *, int64_t words);
} CgenProgramHooks;

#endif
