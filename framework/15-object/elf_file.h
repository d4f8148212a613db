/* What relocatable and loadable files share: a list of sections, symbol tables, and the writing. */
#ifndef CGEN_OBJECT_ELF_FILE_H
#define CGEN_OBJECT_ELF_FILE_H

#include "15-object/object.h"

#include <elf.h>

typedef struct ElfSection {
    Elf64_Shdr header;
    const void *bytes;
} ElfSection;

typedef struct ElfFile {
    Object *object;
    ARRAY(ElfSection) sections;
    ARRAY(Elf64_Phdr) segments;
    uint32_t *section_numbers; /* by the object's number: the file's */
    Text section_names;
} ElfFile;

typedef struct ElfSymbols {
    ARRAY(Elf64_Sym) entries;
    Text names;
    uint32_t local_count; /* with the null entry */
    uint32_t *numbers;    /* by CgenSymbol: the entry, or 0 */
} ElfSymbols;

ElfFile elf_new(Object *object);

static inline Elf64_Shdr *elf_header_of(const ElfFile *file, uint32_t section) {
    return &file->sections.items[section].header;
}

/* Returns the section's number. The bytes are read when the file is written. */
uint32_t elf_add_section(ElfFile *file, const char *name, Elf64_Shdr header, const void *bytes);
/* Adds those of the object's sections that are of one kind. */
void elf_add_sections_of(ElfFile *file, CgenContents kind);

/* Lists all symbols, or those that a loader sees. Their places are left for `elf_place_symbols`. */
ElfSymbols elf_list_symbols(const ElfFile *file, bool is_dynamic);
/* Adds the table and, straight after it, its names. Returns the table's number. */
uint32_t elf_add_symbols(ElfFile *file, const ElfSymbols *symbols, bool is_dynamic);
/* Once all the object's sections have been added and have their addresses. */
void elf_place_symbols(const ElfFile *file, ElfSymbols *symbols);
uint64_t elf_address_of(const ElfFile *file, CgenSymbol symbol);

/* Sections that have no offset yet follow those that have one. */
Text elf_write(ElfFile *file, uint16_t type);

/* A shared object, as a linker would make of this object alone, with every symbol that it defines
 * bound to that definition. Applies the relocations to the object's bytes. */
Text write_loadable(Object *object);

#endif
