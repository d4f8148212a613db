/* The module's symbols, and the object file that is being written.
 *
 * The object is always built as bytes. Where the user wants assembly, whoever adds bytes also
 * prints the directives that stand for them. The module's symbols keep their numbers in the
 * object, and further ones follow. */
#ifndef CGEN_ABI_OBJECT_H
#define CGEN_ABI_OBJECT_H

#include <cgen/ir.h>

/* What a symbol is, and how the module uses it. */
typedef enum CgenSymbolFlag {
    CGEN_SYMBOL_FUNCTION = 1 << 0,
    CGEN_SYMBOL_DEFINED = 1 << 1,
    CGEN_SYMBOL_BOUND = 1 << 2,         /* no other shared object can supply or replace it */
    CGEN_SYMBOL_WEAK = 1 << 3,          /* the linker may take another definition, or find none */
    CGEN_SYMBOL_INITIALISED = 1 << 4,   /* a variable whose initialiser is not undef */
    CGEN_SYMBOL_ADDRESS_TAKEN = 1 << 5, /* used other than as a callee */
    CGEN_SYMBOL_CALLS_INDIRECTLY = 1 << 6,
    CGEN_SYMBOL_INTERNAL = 1 << 7, /* nothing but the module's IR can name it */
} CgenSymbolFlag;

/* A symbol of the module, as it was before the first function was compiled. */
typedef struct CgenSymbolSummary {
    uint32_t size;
    const char *name; /* in the object */
    CgenLocation location;
    uint32_t flags; /* CgenSymbolFlag */
    uint64_t bytes; /* of a variable */
    uint32_t alignment, space;
    CgenSymbol aliasee; /* what an alias stands for, else 0 */
    /* What the body or the initialiser names, each once. The first `callee_count` are called. */
    uint32_t reference_count, callee_count;
    uint32_t operator_count;
    const CgenSymbol *references;
    const uint16_t *operators; /* the CgenOperators in the body, each once */
} CgenSymbolSummary;

/* The kinds of section. */
typedef enum CgenContents {
    CGEN_CONTENTS_CODE = 0,
    CGEN_CONTENTS_CONSTANTS = 1,
    CGEN_CONTENTS_DATA = 2,
    CGEN_CONTENTS_ZEROS = 3,
    CGEN_CONTENTS_NOTES = 4,
    CGEN_CONTENTS_UNLOADED = 5,
} CgenContents;

/* The fields of the ELF header that depend on the target. */
typedef struct CgenObjectHeader {
    uint16_t machine;
    uint8_t os_abi, abi_version;
    uint32_t flags;
} CgenObjectHeader;

/* These may be called from the program hooks' `begin_module` on. */
typedef struct CgenObjectServices {
    uint32_t size;
    /* The module's symbols are numbered from 1 to below this. */
    uint32_t (*symbol_limit)(CgenContext *);
    /* Lasts as long as the compilation. */
    const CgenSymbolSummary *(*summary)(CgenContext *, CgenSymbol);
    /* A module flag's value, or NULL. */
    const char *(*module_flag)(CgenContext *, const char *name);
    /* The next node of named metadata, as a function's attribute would give it, or NULL after the
     * last. `position` starts at 0. */
    const char *(*next_metadata)(CgenContext *, const char *name, uint32_t *position);
    /* Whether an option or attribute turned the feature on or off, rather than leaving it open. */
    bool (*is_chosen)(CgenContext *, const char *feature);

    /* Whether assembly is wanted. If not, `print` does nothing. */
    bool (*wants_text)(CgenContext *);
    void (*print)(CgenContext *, const char *format, ...);
    /* A symbol's name as assembly spells it. */
    const char *(*spelling)(CgenContext *, CgenSymbol);

    /* The host's, for the family to fill in. */
    CgenObjectHeader *(*header)(CgenContext *);
    /* Makes the usual section of a kind the current one, and prints that. */
    void (*enter_section)(CgenContext *, CgenContents);
    /* The rest print nothing, and add to the end of the current section. */
    void (*append)(CgenContext *, const void *bytes, size_t count);
    /* Pads with copies of a 32-bit word up to a multiple of `alignment` bytes. */
    void (*align)(CgenContext *, uint32_t alignment, uint32_t word);
    /* Asks for a relocation of the bytes that lie `offset` beyond the end. */
    void (*relocate)(CgenContext *, uint32_t offset, uint32_t type, CgenSymbol, int64_t addend);
    /* Defines a data symbol of `size` bytes, named as `owner` with a suffix, and bound and visible
     * as that is. The owner can then no longer be replaced when the program is loaded. */
    void (*define_companion)(CgenContext *, CgenSymbol owner, const char *suffix, uint64_t size);
    /* Adds a record to the note section, whichever is current. */
    void (*add_note)(CgenContext *, const char *owner, uint32_t type, const void *bytes,
                     size_t count);
    /* Tells the host's caller how much of something a kernel needs. The name is copied. For a
     * report, "occupancy_by_X" after "occupancy" is the waves that X alone would allow. */
    void (*report_resource)(CgenContext *, CgenSymbol kernel, const char *name, uint64_t value);
} CgenObjectServices;

#endif
