#include "15-object/elf_file.h"

#include "00-support/bits.h"
#include "15-object/elf.h"

static uint32_t add_name(Arena *arena, Text *names, const char *name) {
    uint32_t offset = names->count;
    write_bytes((Writer){arena, names}, name, strlen(name) + 1);
    return offset;
}

ElfFile elf_new(Object *object) {
    ElfFile file = {.object = object};
    file.section_numbers = NEW_ARRAY(object->arena, uint32_t, object->sections.count);
    elf_add_section(&file, "", (Elf64_Shdr){0}, NULL);
    return file;
}

uint32_t elf_add_section(ElfFile *file, const char *name, Elf64_Shdr header, const void *bytes) {
    header.sh_name = add_name(file->object->arena, &file->section_names, name);
    PUSH(file->object->arena, file->sections, (ElfSection){header, bytes});
    return file->sections.count - 1;
}

void elf_add_sections_of(ElfFile *file, CgenContents kind) {
    static const Elf64_Shdr headers[] = {
        [CGEN_CONTENTS_CODE] = {.sh_type = SHT_PROGBITS, .sh_flags = SHF_ALLOC | SHF_EXECINSTR},
        [CGEN_CONTENTS_CONSTANTS] = {.sh_type = SHT_PROGBITS, .sh_flags = SHF_ALLOC},
        [CGEN_CONTENTS_DATA] = {.sh_type = SHT_PROGBITS, .sh_flags = SHF_ALLOC | SHF_WRITE},
        [CGEN_CONTENTS_ZEROS] = {.sh_type = SHT_NOBITS, .sh_flags = SHF_ALLOC | SHF_WRITE},
        [CGEN_CONTENTS_NOTES] = {.sh_type = SHT_NOTE, .sh_flags = SHF_ALLOC},
        [CGEN_CONTENTS_UNLOADED] = {.sh_type = SHT_PROGBITS},
    };
    for (uint32_t index = 1; index < file->object->sections.count; index++) {
        const Section *section = &file->object->sections.items[index];
        if (section->kind != kind)
            continue;
        Elf64_Shdr header = headers[kind];
        header.sh_size = section->size;
        header.sh_addralign = section->alignment;
        file->section_numbers[index] =
            elf_add_section(file, section->name, header, section->bytes.items);
    }
}

static bool is_local(const ObjectSymbol *symbol) {
    return symbol->binding == STB_LOCAL && symbol->section != SECTION_UNDEFINED;
}

static bool is_listed(const ObjectSymbol *symbol, bool is_dynamic) {
    if (is_dynamic && (is_local(symbol) || symbol->visibility == STV_HIDDEN))
        return false;
    bool is_temporary = is_local(symbol) && !strncmp(symbol->name, ".L", 2);
    return symbol->is_referenced || (symbol->section != SECTION_UNDEFINED && !is_temporary);
}

static void list_symbols(const Object *object, ElfSymbols *symbols, bool is_dynamic, bool locals) {
    for (CgenSymbol id = 1; id < object->symbols.count; id++) {
        const ObjectSymbol *symbol = object_symbol(object, id);
        if (is_local(symbol) != locals || !is_listed(symbol, is_dynamic))
            continue;
        uint8_t binding = !locals && symbol->binding == STB_LOCAL ? STB_GLOBAL : symbol->binding;
        symbols->numbers[id] = symbols->entries.count;
        PUSH(object->arena, symbols->entries,
             (Elf64_Sym){.st_name = add_name(object->arena, &symbols->names, symbol->name),
                         .st_info = (uint8_t)ELF64_ST_INFO(binding, symbol->type),
                         .st_other = symbol->visibility,
                         .st_size = symbol->size});
    }
}

ElfSymbols elf_list_symbols(const ElfFile *file, bool is_dynamic) {
    const Object *object = file->object;
    ElfSymbols symbols = {.numbers = NEW_ARRAY(object->arena, uint32_t, object->symbols.count)};
    PUSH(object->arena, symbols.entries,
         (Elf64_Sym){.st_name = add_name(object->arena, &symbols.names, "")});
    list_symbols(object, &symbols, is_dynamic, true);
    symbols.local_count = symbols.entries.count;
    list_symbols(object, &symbols, is_dynamic, false);
    return symbols;
}

uint32_t elf_add_symbols(ElfFile *file, const ElfSymbols *symbols, bool is_dynamic) {
    uint64_t flags = is_dynamic ? SHF_ALLOC : 0;
    Elf64_Shdr table = {.sh_type = is_dynamic ? SHT_DYNSYM : SHT_SYMTAB,
                        .sh_flags = flags,
                        .sh_size = symbols->entries.count * sizeof(Elf64_Sym),
                        .sh_link = file->sections.count + 1,
                        .sh_info = symbols->local_count,
                        .sh_addralign = sizeof(Elf64_Xword),
                        .sh_entsize = sizeof(Elf64_Sym)};
    Elf64_Shdr names = {.sh_type = SHT_STRTAB,
                        .sh_flags = flags,
                        .sh_size = symbols->names.count,
                        .sh_addralign = 1};
    elf_add_section(file, is_dynamic ? ".dynsym" : ".symtab", table, symbols->entries.items);
    return elf_add_section(file, is_dynamic ? ".dynstr" : ".strtab", names, symbols->names.items) -
           1;
}

uint64_t elf_address_of(const ElfFile *file, CgenSymbol symbol) {
    const ObjectSymbol *placed = object_symbol(file->object, symbol);
    if (placed->section == SECTION_ABSOLUTE)
        return placed->value;
    return elf_header_of(file, file->section_numbers[placed->section])->sh_addr + placed->value;
}

void elf_place_symbols(const ElfFile *file, ElfSymbols *symbols) {
    for (CgenSymbol id = 1; id < file->object->symbols.count; id++) {
        if (!symbols->numbers[id])
            continue;
        Elf64_Sym *entry = &symbols->entries.items[symbols->numbers[id]];
        uint32_t section = object_symbol(file->object, id)->section;
        entry->st_shndx =
            section == SECTION_ABSOLUTE ? SHN_ABS : (uint16_t)file->section_numbers[section];
        entry->st_value = elf_address_of(file, id);
    }
}

/* Gives the remaining sections their offsets, and returns where the last one ends. */
static uint64_t place_sections(ElfFile *file) {
    uint64_t end = sizeof(Elf64_Ehdr);
    for (uint32_t index = 1; index < file->sections.count; index++) {
        Elf64_Shdr *header = elf_header_of(file, index);
        if (!header->sh_offset)
            header->sh_offset = round_up(end, header->sh_addralign);
        if (header->sh_type != SHT_NOBITS)
            end = header->sh_offset + header->sh_size;
    }
    return end;
}

static Elf64_Ehdr file_header(const ElfFile *file, uint16_t type, uint64_t section_headers) {
    const CgenObjectHeader *target = &file->object->header;
    return (Elf64_Ehdr){.e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB,
                                    EV_CURRENT, target->os_abi, target->abi_version},
                        .e_type = type,
                        .e_machine = target->machine,
                        .e_version = EV_CURRENT,
                        .e_phoff = file->segments.count ? sizeof(Elf64_Ehdr) : 0,
                        .e_shoff = section_headers,
                        .e_flags = target->flags,
                        .e_ehsize = sizeof(Elf64_Ehdr),
                        .e_phentsize = file->segments.count ? sizeof(Elf64_Phdr) : 0,
                        .e_phnum = (uint16_t)file->segments.count,
                        .e_shentsize = sizeof(Elf64_Shdr),
                        .e_shnum = (uint16_t)file->sections.count,
                        .e_shstrndx = (uint16_t)(file->sections.count - 1)};
}

Text elf_write(ElfFile *file, uint16_t type) {
    elf_add_section(file, ".shstrtab", (Elf64_Shdr){.sh_type = SHT_STRTAB, .sh_addralign = 1},
                    NULL);
    LAST(file->sections).header.sh_size = file->section_names.count;
    LAST(file->sections).bytes = file->section_names.items;

    uint64_t section_headers = round_up(place_sections(file), sizeof(Elf64_Xword));
    uint64_t size = section_headers + file->sections.count * sizeof(Elf64_Shdr);
    if (size > INT32_MAX)
        fail(file->object->compilation, 0, "the object file would be larger than 2 GB");
    char *bytes = NEW_ARRAY(file->object->arena, char, size);
    Elf64_Ehdr header = file_header(file, type, section_headers);
    memcpy(bytes, &header, sizeof header);
    if (file->segments.count)
        memcpy(bytes + sizeof header, file->segments.items,
               file->segments.count * sizeof(Elf64_Phdr));
    for (uint32_t index = 0; index < file->sections.count; index++) {
        const ElfSection *section = &file->sections.items[index];
        if (section->bytes)
            memcpy(bytes + section->header.sh_offset, section->bytes, section->header.sh_size);
        memcpy(bytes + section_headers + index * sizeof(Elf64_Shdr), &section->header,
               sizeof(Elf64_Shdr));
    }
    return (Text){bytes, (uint32_t)size, (uint32_t)size};
}

static void add_relocations(ElfFile *file, uint32_t index, const ElfSymbols *symbols,
                            uint32_t symbol_table) {
    Arena *arena = file->object->arena;
    const Section *section = &file->object->sections.items[index];
    Elf64_Rela *entries = NEW_UNSET(arena, Elf64_Rela, section->relocations.count);
    for (uint32_t entry = 0; entry < section->relocations.count; entry++) {
        const Relocation *relocation = &section->relocations.items[entry];
        entries[entry] =
            (Elf64_Rela){relocation->offset,
                         ELF64_R_INFO(symbols->numbers[relocation->symbol], relocation->type),
                         relocation->addend};
    }
    Elf64_Shdr header = {.sh_type = SHT_RELA,
                         .sh_flags = SHF_INFO_LINK,
                         .sh_size = section->relocations.count * sizeof(Elf64_Rela),
                         .sh_link = symbol_table,
                         .sh_info = file->section_numbers[index],
                         .sh_addralign = sizeof(Elf64_Xword),
                         .sh_entsize = sizeof(Elf64_Rela)};
    elf_add_section(file, arena_join(arena, ".rela", section->name), header, entries);
}

static Text write_relocatable(Object *object) {
    ElfFile file = elf_new(object);
    for (CgenContents kind = CGEN_CONTENTS_CODE; kind <= CGEN_CONTENTS_UNLOADED; kind++)
        elf_add_sections_of(&file, kind);
    ElfSymbols symbols = elf_list_symbols(&file, false);
    elf_place_symbols(&file, &symbols);
    uint32_t symbol_table = elf_add_symbols(&file, &symbols, false);
    for (uint32_t index = 1; index < object->sections.count; index++)
        if (object->sections.items[index].relocations.count)
            add_relocations(&file, index, &symbols, symbol_table);
    return elf_write(&file, ET_REL);
}

Text write_object(Object *object) {
    OutputKind kind = object->compilation->options.output;
    if (kind == OUTPUT_LOADABLE)
        return write_loadable(object);
    return kind == OUTPUT_OBJECT ? write_relocatable(object) : (Text){0};
}
