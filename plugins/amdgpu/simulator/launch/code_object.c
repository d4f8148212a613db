/* Loads a code object as the runtime's loader does. No offset in the file is trusted. */
#include <elf.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "../access/memory.h"
#include "launch.h"

enum { OS_ABI_HSA = 64, OLDEST_ABI = 2, NEWEST_ABI = 4, NOTE_METADATA = 32 };
enum { MOST_IMAGE_BYTES = 1 << 30 };
enum { ABS32_LO = 1, ABS32_HI = 2, ABS64 = 3, ABS32 = 6, RELATIVE64 = 13 };

static Bytes part_of(Run *run, Bytes whole, uint64_t offset, uint64_t size, const char *what) {
    if (offset > whole.size || size > whole.size - offset)
        fail(run, "the code object is damaged: %s is out of bounds", what);
    return (Bytes){whole.data + offset, size};
}

static Bytes file_part(Run *run, uint64_t offset, uint64_t size, const char *what) {
    Bytes file = {run->launch->code_object, run->launch->code_object_size};
    return part_of(run, file, offset, size, what);
}

/* Copies out an element of a table, which need not be aligned. */
static void read_element(Run *run, Bytes table, uint64_t index, void *element, size_t size) {
    memcpy(element, part_of(run, table, index * size, size, "an index").data, size);
}

bool is_code_object(const void *bytes, uint64_t size) {
    Elf64_Ehdr header;
    if (size < sizeof header)
        return false;
    memcpy(&header, bytes, sizeof header);
    return memcmp(header.e_ident, ELFMAG, SELFMAG) == 0 && header.e_ident[EI_CLASS] == ELFCLASS64 &&
           header.e_machine == EM_AMDGPU;
}

static void check_header(Run *run, const Elf64_Ehdr *header) {
    if (header->e_type != ET_DYN)
        fail(run,
             "the object is not loadable: use -filetype=hsaco, or link it with ld.lld -shared");
    if (header->e_ident[EI_OSABI] != OS_ABI_HSA)
        fail(run, "the code object is not for amdhsa");
    int abi = header->e_ident[EI_ABIVERSION];
    if (abi < OLDEST_ABI || abi > NEWEST_ABI)
        fail(run, "code object version %d is not supported; 4, 5 and 6 are", abi + 2);
}

static void read_notes(Run *run, Bytes notes) {
    Elf64_Nhdr note;
    for (uint64_t at = 0; at + sizeof note <= notes.size;) {
        memcpy(&note, notes.data + at, sizeof note);
        at += sizeof note + round_up(note.n_namesz, 4);
        Bytes contents = part_of(run, notes, at, note.n_descsz, "a note");
        if (note.n_type == NOTE_METADATA) {
            MetadataNote *added = allocate(run, sizeof *added);
            *added = (MetadataNote){contents, run->object->metadata};
            run->object->metadata = added;
        }
        at += round_up(note.n_descsz, 4);
    }
}

static uint64_t image_size(Run *run, Bytes segments) {
    uint64_t size = 0;
    for (uint64_t i = 0; i < segments.size / sizeof(Elf64_Phdr); i++) {
        Elf64_Phdr segment;
        read_element(run, segments, i, &segment, sizeof segment);
        if (segment.p_type != PT_LOAD)
            continue;
        if (segment.p_vaddr > MOST_IMAGE_BYTES || segment.p_memsz > MOST_IMAGE_BYTES)
            fail(run, "a segment of the code object passes the limit of 1 GiB");
        if (segment.p_filesz > segment.p_memsz || segment.p_vaddr < size)
            fail(run, "the code object is damaged: its segments overlap");
        size = segment.p_vaddr + segment.p_memsz;
    }
    return size;
}

static void load_segment(Run *run, const Elf64_Phdr *segment, uint8_t *image) {
    Bytes contents = file_part(run, segment->p_offset, segment->p_filesz, "a segment");
    uint8_t *bytes = image + segment->p_vaddr;
    uint64_t address = CODE_OBJECT_ADDRESS + segment->p_vaddr;
    memcpy(bytes, contents.data, contents.size);
    bool is_writable = segment->p_flags & PF_W;
    map_region(run, is_writable ? "the code object's data" : "the code object's constants", address,
               bytes, segment->p_memsz, is_writable ? WRITABLE : READ_ONLY);
    if (segment->p_flags & PF_X) {
        run->object->code_address = address;
        run->object->code = (Bytes){bytes, segment->p_memsz};
    }
}

static uint8_t *load_segments(Run *run, const Elf64_Ehdr *header) {
    Bytes segments = file_part(run, header->e_phoff, header->e_phnum * sizeof(Elf64_Phdr),
                               "the table of segments");
    uint64_t size = image_size(run, segments);
    uint8_t *image = allocate(run, size);
    run->object->image = (Bytes){image, size};
    for (uint32_t i = 0; i < header->e_phnum; i++) {
        Elf64_Phdr segment;
        read_element(run, segments, i, &segment, sizeof segment);
        if (segment.p_type == PT_LOAD)
            load_segment(run, &segment, image);
        else if (segment.p_type == PT_NOTE)
            read_notes(run, file_part(run, segment.p_offset, segment.p_filesz, "a note"));
    }
    return image;
}

static Bytes section_contents(Run *run, const Elf64_Shdr *section) {
    return file_part(run, section->sh_offset, section->sh_size, "a section");
}

static const char *symbol_name(const CodeObject *object, const Elf64_Sym *symbol) {
    Bytes names = object->symbol_names;
    bool is_whole = symbol->st_name < names.size && names.data[names.size - 1] == 0;
    return is_whole ? (const char *)names.data + symbol->st_name : "";
}

static uint64_t relocated_value(Run *run, const Elf64_Rela *relocation) {
    uint64_t value = CODE_OBJECT_ADDRESS + (uint64_t)relocation->r_addend;
    if (ELF64_R_TYPE(relocation->r_info) == RELATIVE64)
        return value;
    Elf64_Sym symbol;
    read_element(run, run->object->symbols, ELF64_R_SYM(relocation->r_info), &symbol,
                 sizeof symbol);
    if (symbol.st_shndx != SHN_UNDEF)
        return value + symbol.st_value - (symbol.st_shndx == SHN_ABS ? CODE_OBJECT_ADDRESS : 0);
    if (ELF64_ST_BIND(symbol.st_info) != STB_WEAK)
        fail(run, "the code object needs '%s', which it does not define",
             symbol_name(run->object, &symbol));
    return (uint64_t)relocation->r_addend;
}

static void relocate(Run *run, Bytes relocations, uint8_t *image) {
    for (uint64_t i = 0; i < relocations.size / sizeof(Elf64_Rela); i++) {
        Elf64_Rela relocation;
        read_element(run, relocations, i, &relocation, sizeof relocation);
        uint32_t type = ELF64_R_TYPE(relocation.r_info);
        bool is_wide = type == ABS64 || type == RELATIVE64;
        if (!is_wide && type != ABS32 && type != ABS32_LO && type != ABS32_HI)
            fail(run, "the loader does not apply relocations of type %u", type);
        uint64_t value = relocated_value(run, &relocation) >> (type == ABS32_HI ? 32 : 0);
        Bytes place =
            part_of(run, run->object->image, relocation.r_offset, is_wide ? 8 : 4, "a relocation");
        memcpy(image + relocation.r_offset, &value, place.size);
    }
}

static void link_image(Run *run, const Elf64_Ehdr *header, uint8_t *image) {
    Bytes sections = file_part(run, header->e_shoff, header->e_shnum * sizeof(Elf64_Shdr),
                               "the table of sections");
    Elf64_Shdr section;
    for (uint32_t i = 0; i < header->e_shnum; i++) {
        read_element(run, sections, i, &section, sizeof section);
        if (section.sh_type != SHT_DYNSYM)
            continue;
        run->object->symbols = section_contents(run, &section);
        read_element(run, sections, section.sh_link, &section, sizeof section);
        run->object->symbol_names = section_contents(run, &section);
    }
    for (uint32_t i = 0; i < header->e_shnum; i++) {
        read_element(run, sections, i, &section, sizeof section);
        if (section.sh_type == SHT_RELA && section.sh_flags & SHF_ALLOC)
            relocate(run, section_contents(run, &section), image);
    }
}

void load_code_object(Run *run) {
    Elf64_Ehdr header;
    memcpy(&header, file_part(run, 0, sizeof header, "the header").data, sizeof header);
    check_header(run, &header);
    run->object = allocate(run, sizeof(CodeObject));
    run->object->flags = header.e_flags;
    link_image(run, &header, load_segments(run, &header));
}

const void *find_symbol(Run *run, const char *name, uint64_t size, uint64_t *address) {
    const CodeObject *object = run->object;
    for (uint64_t i = 0; i < object->symbols.size / sizeof(Elf64_Sym); i++) {
        Elf64_Sym symbol;
        read_element(run, object->symbols, i, &symbol, sizeof symbol);
        if (symbol.st_shndx == SHN_UNDEF || strcmp(symbol_name(object, &symbol), name) != 0)
            continue;
        *address = CODE_OBJECT_ADDRESS + symbol.st_value;
        return part_of(run, object->image, symbol.st_value, size, "a symbol").data;
    }
    return NULL;
}

void describe_address(const Run *run, uint64_t address, char *text, size_t size) {
    const CodeObject *object = run->object;
    uint64_t offset = address - CODE_OBJECT_ADDRESS;
    snprintf(text, size, "0x%" PRIx64, offset < object->image.size ? offset : address);
    for (uint64_t at = 0; at + sizeof(Elf64_Sym) <= object->symbols.size; at += sizeof(Elf64_Sym)) {
        Elf64_Sym symbol;
        memcpy(&symbol, object->symbols.data + at, sizeof symbol);
        if (ELF64_ST_TYPE(symbol.st_info) == STT_FUNC && offset - symbol.st_value < symbol.st_size)
            snprintf(text, size, "%.80s+0x%" PRIx64, symbol_name(object, &symbol),
                     offset - symbol.st_value);
    }
}
