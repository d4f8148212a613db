/* Links one object into a shared object.
 *
 * There are three segments: constants with the loader's tables, code, and data. Relative
 * relocations are applied here. What depends on the load address or on another shared object, which
 * is pointers in data and the slots of the global offset table, is left to the loader. */
#include "00-support/bits.h"
#include "15-object/elf_file.h"

enum { PAGE_BYTES = 4096, SEGMENT_COUNT_MAX = 6, DYNAMIC_TAG_COUNT = 9 };

typedef struct Linker {
    ElfFile file;
    Object *object;
    const CgenProgramHooks *hooks;
    ElfSymbols exported;
    uint32_t *slots; /* by CgenSymbol: its slot in the global offset table, plus one */
    uint32_t slot_count;
    ARRAY(Elf64_Rela) deferred; /* for the loader; has room for all from the start */
    uint32_t deferred_count;
    Elf64_Dyn *tags;
    uint32_t symbols, hash, relocations, dynamic, table; /* sections of the file */
} Linker;

static void count_deferred(Linker *linker) {
    const Object *object = linker->object;
    for (uint32_t index = 1; index < object->sections.count; index++) {
        const Section *section = &object->sections.items[index];
        for (uint32_t entry = 0; entry < section->relocations.count; entry++) {
            const Relocation *relocation = &section->relocations.items[entry];
            uint32_t flags = linker->hooks->relocations[relocation->type].flags;
            if (flags & CGEN_RELOCATION_TABLE && !linker->slots[relocation->symbol])
                linker->slots[relocation->symbol] = ++linker->slot_count;
            linker->deferred_count += !(flags & CGEN_RELOCATION_RELATIVE);
        }
    }
    linker->deferred_count += linker->slot_count;
    RESERVE(object->arena, linker->deferred, linker->deferred_count);
}

/* The function of the System V ABI. */
static uint32_t hash_name(const char *name) {
    uint32_t hash = 0;
    for (; *name; name++) {
        hash = (hash << 4) + (uint8_t)*name;
        hash = (hash ^ (hash >> 24 & 0xf0)) & 0x0fffffff;
    }
    return hash;
}

/* With as many buckets as symbols. */
static uint32_t add_hash_table(Linker *linker) {
    const ElfSymbols *symbols = &linker->exported;
    uint32_t count = symbols->entries.count;
    size_t length = 2 + 2 * (size_t)count;
    uint32_t *words = NEW_ARRAY(linker->object->arena, uint32_t, length);
    uint32_t *buckets = words + 2;
    uint32_t *chains = buckets + count;
    words[0] = words[1] = count;
    for (uint32_t index = 1; index < count; index++) {
        const char *name = symbols->names.items + symbols->entries.items[index].st_name;
        uint32_t *bucket = &buckets[hash_name(name) % count];
        chains[index] = *bucket;
        *bucket = index;
    }
    Elf64_Shdr header = {.sh_type = SHT_HASH,
                         .sh_flags = SHF_ALLOC,
                         .sh_size = length * sizeof *words,
                         .sh_link = linker->symbols,
                         .sh_addralign = sizeof *words,
                         .sh_entsize = sizeof *words};
    return elf_add_section(&linker->file, ".hash", header, words);
}

static Elf64_Shdr table_header(uint32_t type, uint64_t flags, uint32_t link, size_t count,
                               size_t entry_size) {
    return (Elf64_Shdr){.sh_type = type,
                        .sh_flags = SHF_ALLOC | flags,
                        .sh_size = count * entry_size,
                        .sh_link = link,
                        .sh_addralign = sizeof(Elf64_Xword),
                        .sh_entsize = entry_size};
}

static void add_loaded_sections(Linker *linker) {
    ElfFile *file = &linker->file;
    elf_add_sections_of(file, CGEN_CONTENTS_NOTES);
    linker->symbols = elf_add_symbols(file, &linker->exported, true);
    linker->hash = add_hash_table(linker);
    if (linker->deferred_count)
        linker->relocations = elf_add_section(
            file, ".rela.dyn",
            table_header(SHT_RELA, 0, linker->symbols, linker->deferred_count, sizeof(Elf64_Rela)),
            linker->deferred.items);
    elf_add_sections_of(file, CGEN_CONTENTS_CONSTANTS);
    elf_add_sections_of(file, CGEN_CONTENTS_CODE);
    linker->dynamic = elf_add_section(file, ".dynamic",
                                      table_header(SHT_DYNAMIC, SHF_WRITE, linker->symbols + 1,
                                                   DYNAMIC_TAG_COUNT, sizeof(Elf64_Dyn)),
                                      linker->tags);
    if (linker->slot_count)
        linker->table = elf_add_section(
            file, ".got",
            table_header(SHT_PROGBITS, SHF_WRITE, 0, linker->slot_count, sizeof(Elf64_Addr)), NULL);
    elf_add_sections_of(file, CGEN_CONTENTS_DATA);
    elf_add_sections_of(file, CGEN_CONTENTS_ZEROS);
}

static uint32_t permissions(const Elf64_Shdr *section) {
    return PF_R | (section->sh_flags & SHF_WRITE ? PF_W : 0) |
           (section->sh_flags & SHF_EXECINSTR ? PF_X : 0);
}

static void add_segment(ElfFile *file, uint32_t type, const Elf64_Shdr *section, uint64_t page) {
    PUSH(file->object->arena, file->segments,
         (Elf64_Phdr){type, permissions(section), section->sh_offset, section->sh_addr,
                      section->sh_addr, section->sh_size, section->sh_size, page});
}

/* Segments follow each other closely in the file, and start on pages of their own in memory. */
static void lay_out_segments(ElfFile *file) {
    uint64_t page = PAGE_BYTES;
    for (uint32_t index = 1; index < file->sections.count; index++)
        if (page < elf_header_of(file, index)->sh_addralign)
            page = elf_header_of(file, index)->sh_addralign;
    uint64_t headers = sizeof(Elf64_Ehdr) + SEGMENT_COUNT_MAX * sizeof(Elf64_Phdr);
    add_segment(file, PT_LOAD, &(Elf64_Shdr){.sh_size = headers}, page);
    for (uint32_t index = 1; index < file->sections.count; index++) {
        Elf64_Shdr *section = elf_header_of(file, index);
        Elf64_Phdr *segment = &LAST(file->segments);
        section->sh_offset = round_up(segment->p_offset + segment->p_memsz, section->sh_addralign);
        section->sh_addr = segment->p_vaddr + (section->sh_offset - segment->p_offset);
        if (permissions(section) != segment->p_flags) {
            section->sh_addr += page;
            add_segment(file, PT_LOAD, section, page);
            continue;
        }
        segment->p_memsz = section->sh_offset + section->sh_size - segment->p_offset;
        if (section->sh_type != SHT_NOBITS)
            segment->p_filesz = segment->p_memsz;
    }
}

static void describe_to_loader(Linker *linker) {
    ElfFile *file = &linker->file;
    const Elf64_Shdr *names = elf_header_of(file, linker->symbols + 1);
    const Elf64_Shdr *relocations = elf_header_of(file, linker->relocations);
    const Elf64_Dyn tags[DYNAMIC_TAG_COUNT] = {
        {DT_SYMTAB, {elf_header_of(file, linker->symbols)->sh_addr}},
        {DT_SYMENT, {sizeof(Elf64_Sym)}},
        {DT_STRTAB, {names->sh_addr}},
        {DT_STRSZ, {names->sh_size}},
        {DT_HASH, {elf_header_of(file, linker->hash)->sh_addr}},
        {linker->relocations ? DT_RELA : DT_NULL, {relocations->sh_addr}},
        {DT_RELASZ, {relocations->sh_size}},
        {DT_RELAENT, {sizeof(Elf64_Rela)}},
    };
    memcpy(linker->tags, tags, sizeof tags);
    add_segment(file, PT_DYNAMIC, elf_header_of(file, linker->dynamic), sizeof(Elf64_Xword));
    if (linker->symbols > 1) {
        Elf64_Shdr notes = *elf_header_of(file, 1);
        const Elf64_Shdr *last = elf_header_of(file, linker->symbols - 1);
        notes.sh_size = last->sh_offset + last->sh_size - notes.sh_offset;
        add_segment(file, PT_NOTE, &notes, sizeof(Elf64_Word));
    }
    PUSH(file->object->arena, file->segments,
         (Elf64_Phdr){.p_type = PT_GNU_STACK, .p_flags = PF_R | PF_W});
}

static _Noreturn void refuse_undefined(const Linker *linker, const ObjectSymbol *symbol) {
    fail(linker->object->compilation, symbol->location,
         "'%s' is not defined, and the loader cannot supply it; write a relocatable object and "
         "link it with the definition",
         symbol->name);
}

static void defer(Linker *linker, uint64_t address, uint32_t type, CgenSymbol id, int64_t addend) {
    const ObjectSymbol *symbol = object_symbol(linker->object, id);
    Elf64_Rela entry = {address, ELF64_R_INFO(linker->exported.numbers[id], type), addend};
    if (symbol->section != SECTION_UNDEFINED && symbol->section != SECTION_ABSOLUTE &&
        type == plain_relocation(linker->object, sizeof(Elf64_Addr), 0)) {
        entry.r_info = ELF64_R_INFO(0, linker->hooks->rebase_relocation);
        entry.r_addend += (int64_t)elf_address_of(&linker->file, id);
    } else if (!linker->exported.numbers[id] && symbol->section != SECTION_UNDEFINED) {
        fail(linker->object->compilation, symbol->location,
             "the loader cannot fill in a part of the address of '%s'", symbol->name);
    } else if (!linker->exported.numbers[id] && symbol->binding != STB_WEAK) {
        refuse_undefined(linker, symbol);
    }
    PUSH(linker->object->arena, linker->deferred, entry);
}

static uint64_t slot_address(const Linker *linker, CgenSymbol symbol) {
    return elf_header_of(&linker->file, linker->table)->sh_addr +
           (linker->slots[symbol] - 1) * sizeof(Elf64_Addr);
}

static void apply(Linker *linker, Section *section, uint64_t start, const Relocation *relocation) {
    const CgenRelocation *type = &linker->hooks->relocations[relocation->type];
    const ObjectSymbol *symbol = object_symbol(linker->object, relocation->symbol);
    uint64_t place = start + relocation->offset;
    if (!(type->flags & CGEN_RELOCATION_RELATIVE)) {
        defer(linker, place, relocation->type, relocation->symbol, relocation->addend);
        return;
    }
    uint64_t value = elf_address_of(&linker->file, relocation->symbol);
    if (type->flags & CGEN_RELOCATION_TABLE)
        value = slot_address(linker, relocation->symbol);
    else if (symbol->section == SECTION_UNDEFINED)
        refuse_undefined(linker, symbol);
    value += (uint64_t)relocation->addend - place;
    if (type->flags & CGEN_RELOCATION_HIGH)
        value >>= 32;
    memcpy(section->bytes.items + relocation->offset, &value, type->bytes);
}

static void relocate(Linker *linker) {
    Object *object = linker->object;
    for (uint32_t index = 1; index < object->sections.count; index++) {
        Section *section = &object->sections.items[index];
        uint64_t start = elf_header_of(&linker->file, linker->file.section_numbers[index])->sh_addr;
        for (uint32_t entry = 0; entry < section->relocations.count; entry++)
            apply(linker, section, start, &section->relocations.items[entry]);
    }
    for (CgenSymbol symbol = 1; symbol < object->symbols.count; symbol++)
        if (linker->slots[symbol])
            defer(linker, slot_address(linker, symbol),
                  plain_relocation(object, sizeof(Elf64_Addr), 0), symbol, 0);
}

Text write_loadable(Object *object) {
    Linker linker = {.file = elf_new(object),
                     .object = object,
                     .hooks = object->compilation->family->program,
                     .slots = NEW_ARRAY(object->arena, uint32_t, object->symbols.count),
                     .tags = NEW_ARRAY(object->arena, Elf64_Dyn, DYNAMIC_TAG_COUNT)};
    if (!linker.hooks->rebase_relocation)
        fail(object->compilation, 0,
             "this target has no loadable form; write an object with -filetype=obj, and link that");
    linker.exported = elf_list_symbols(&linker.file, true);
    count_deferred(&linker);
    add_loaded_sections(&linker);
    lay_out_segments(&linker.file);
    describe_to_loader(&linker);
    elf_add_sections_of(&linker.file, CGEN_CONTENTS_UNLOADED);
    relocate(&linker);
    elf_place_symbols(&linker.file, &linker.exported);
    ElfSymbols all = elf_list_symbols(&linker.file, false);
    elf_place_symbols(&linker.file, &all);
    elf_add_symbols(&linker.file, &all, false);
    return elf_write(&linker.file, ET_DYN);
}
