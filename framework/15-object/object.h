/* An object file in the making: sections of bytes, symbols and relocations. The compiler and the
 * assembler both fill one, and elf.h turns it into a file. All of it lies in the module's arena. */
#ifndef CGEN_OBJECT_OBJECT_H
#define CGEN_OBJECT_OBJECT_H

#include "00-support/text.h"

#include <cgen/program.h>

typedef struct Relocation {
    uint64_t offset;
    int64_t addend;
    CgenSymbol symbol;
    uint32_t type; /* ELF's number */
} Relocation;

typedef struct Section {
    const char *name;
    CgenContents kind;
    uint32_t alignment;
    uint64_t size;
    Text bytes; /* stays empty in a section of zeros */
    ARRAY(Relocation) relocations;
} Section;

enum { SECTION_UNDEFINED = 0, SECTION_ABSOLUTE = 0xfff1 };

typedef struct ObjectSymbol {
    const char *name;
    const char *spelling; /* see `object_spelling` */
    uint64_t value, size;
    CgenLocation location;
    uint32_t section;
    uint8_t binding, type, visibility; /* STB_, STT_ and STV_ of <elf.h> */
    bool is_referenced;                /* by a relocation */
    bool is_declared;                  /* a directive has stated its binding */
} ObjectSymbol;

typedef struct Resource {
    const char *kernel, *name;
    uint64_t value;
    CgenSymbol symbol; /* the kernel's */
} Resource;

typedef struct Object {
    Compilation *compilation;
    Arena *arena;
    CgenObjectHeader header;
    ARRAY(Section) sections;     /* number 0 is unused */
    ARRAY(ObjectSymbol) symbols; /* likewise */
    Ids symbol_table;            /* hashes the first `count` symbols by name */
    uint32_t current;            /* the section that is being added to */
    bool wants_text;
    Text text;                    /* the same as assembly, if that is wanted */
    CgenSymbolSummary *summaries; /* in the compiler, of the module's symbols */
    struct Stencils *stencils;    /* likewise, for encoding instructions */
    struct Assembler *assembler;  /* while one is adding to it */
    ARRAY(Resource) resources;    /* no part of the file */
} Object;

/* Becomes the compilation's object. Its current section is the usual one for code. */
Object *object_new(Compilation *compilation, bool wants_text);

static inline Section *current_section(const Object *object) {
    return &object->sections.items[object->current];
}

static inline ObjectSymbol *object_symbol(const Object *object, CgenSymbol symbol) {
    return &object->symbols.items[symbol];
}

static inline Writer object_writer(Object *object) {
    return (Writer){object->arena, &object->text};
}

/* A new local symbol that is not yet defined. The name is not copied. */
CgenSymbol object_add_symbol(Object *object, const char *name);
/* The symbol of that name, which is added, with a copy of the name, if there is none. */
CgenSymbol object_symbol_named(Object *object, const char *name, size_t length);
/* At the end of the current section. It is an error to define a symbol twice. */
void object_define(Object *object, CgenSymbol symbol);

const char *usual_section_name(CgenContents kind);
/* Makes a section the current one, adding it if it is new, and prints that if it is a change. */
void object_enter_section(Object *object, const char *name, CgenContents kind);
/* These add to the current section and print nothing. NULL stands for zeros. */
void object_append(Object *object, const void *bytes, uint64_t count);
void object_align(Object *object, uint32_t alignment, uint32_t word);
/* `offset` counts from the start of the current section. */
void object_relocate(Object *object, uint64_t offset, uint32_t type, CgenSymbol symbol,
                     int64_t addend);
/* Sets bits in the word at an offset. */
void object_patch(Section *section, uint64_t offset, uint32_t bits);
void object_add_note(Object *object, const char *owner, uint32_t type, const void *bytes,
                     size_t count);

/* The target's type of relocation for a whole field of this size, or 0 if it has none. `flags` are
 * CgenRelocationFlag. */
uint32_t plain_relocation(const Object *object, uint32_t bytes, uint32_t flags);

/* Assembly text. Printing does nothing unless text is wanted. */
void object_print(Object *object, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* A name, in quotes if an assembler would take it for anything else. */
const char *spell_name(Object *object, const char *name);
const char *object_spelling(Object *object, CgenSymbol symbol);
/* The directives for a symbol's binding, visibility and type. */
void object_print_declaration(Object *object, CgenSymbol symbol);
/* Data directives for bytes; NULL stands for zeros. */
void object_print_bytes(Object *object, const uint8_t *bytes, uint64_t count);

#endif
