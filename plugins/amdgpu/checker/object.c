/* Finds the functions of a relocatable or loadable code object, and the processor and the size of
 * wave that each is for. No offset in the file is trusted.
 *
 * A function reaches from its symbol to the next one, so that no code goes unchecked. */
#include <elf.h>
#include <stdlib.h>
#include <string.h>

#include "checker.h"

enum { OS_ABI_HSA = 64, FLAGS_MACHINE = 0xff, FLAGS_XNACK = 0x300, XNACK_OFF = 0x200 };
enum { DESCRIPTOR_BYTES = 64, WAVE32_BYTE = 57, WAVE32_BIT = 1 << 2 };

typedef struct Bytes {
    const uint8_t *data;
    uint64_t size;
} Bytes;

/* Where a function starts; or a kernel's descriptor, under the kernel's name. */
typedef struct Start {
    const char *name;
    uint64_t length, offset;
    uint32_t section;
    uint32_t lanes; /* 0 without a descriptor */
    bool is_called;
} Start;

typedef struct Object {
    Checker *checker;
    Elf64_Ehdr header;
    Bytes file, sections, section_names, symbols, symbol_names;
    Start *descriptors, *starts;
    uint64_t descriptor_count, start_count;
    uint32_t asked_lanes;
} Object;

static Bytes part_of(const Object *object, Bytes whole, uint64_t offset, uint64_t size) {
    if (offset > whole.size || size > whole.size - offset)
        fail(object->checker, "the code object is damaged: a part of it is out of bounds");
    return (Bytes){whole.data + offset, size};
}

static Elf64_Shdr section_at(const Object *object, uint64_t index) {
    Elf64_Shdr section;
    memcpy(&section, part_of(object, object->sections, index * sizeof section, sizeof section).data,
           sizeof section);
    return section;
}

static Bytes contents_of(const Object *object, uint64_t index) {
    Elf64_Shdr section = section_at(object, index);
    return part_of(object, object->file, section.sh_offset, section.sh_size);
}

static const char *name_in(Bytes names, uint32_t offset) {
    bool is_whole = offset < names.size && !names.data[names.size - 1];
    return is_whole ? (const char *)names.data + offset : "";
}

static bool is_code(const Object *object, uint32_t index) {
    if (index >= object->header.e_shnum)
        return false;
    Elf64_Shdr section = section_at(object, index);
    return section.sh_type == SHT_PROGBITS && (section.sh_flags & SHF_EXECINSTR);
}

static void find_tables(Object *object) {
    const Elf64_Ehdr *header = &object->header;
    if (!header->e_shnum)
        fail(object->checker, "the code object has no table of sections");
    object->sections =
        part_of(object, object->file, header->e_shoff, header->e_shnum * sizeof(Elf64_Shdr));
    object->section_names = contents_of(object, header->e_shstrndx);
    for (uint32_t index = 0; index < header->e_shnum; index++) {
        Elf64_Shdr section = section_at(object, index);
        if (section.sh_type == SHT_SYMTAB ||
            (section.sh_type == SHT_DYNSYM && !object->symbols.size)) {
            object->symbols = contents_of(object, index);
            object->symbol_names = contents_of(object, section.sh_link);
        }
    }
}

static Start start_of(const Object *object, uint64_t index) {
    Elf64_Sym symbol;
    memcpy(&symbol, object->symbols.data + index * sizeof symbol, sizeof symbol);
    if (symbol.st_shndx == SHN_UNDEF || symbol.st_shndx >= object->header.e_shnum)
        return (Start){.name = ""};
    const char *name = name_in(object->symbol_names, symbol.st_name);
    return (Start){.name = name,
                   .length = strlen(name),
                   .offset = symbol.st_value - section_at(object, symbol.st_shndx).sh_addr,
                   .section = symbol.st_shndx,
                   .is_called = ELF64_ST_TYPE(symbol.st_info) == STT_FUNC};
}

static int by_name(const void *left, const void *right) {
    const Start *a = left, *b = right;
    if (a->length != b->length)
        return a->length < b->length ? -1 : 1;
    return memcmp(a->name, b->name, a->length);
}

/* Of those at one place, a kernel comes last, and before it any other function. */
static int by_place(const void *left, const void *right) {
    const Start *a = left, *b = right;
    if (a->section != b->section)
        return a->section < b->section ? -1 : 1;
    if (a->offset != b->offset)
        return a->offset < b->offset ? -1 : 1;
    int order = (int)(a->lanes + (a->length > 0)) - (int)(b->lanes + (b->length > 0));
    return order ? order : by_name(a, b);
}

static void find_descriptors(Object *object, uint64_t symbol_count) {
    object->descriptors = allocate(object->checker, symbol_count * sizeof(Start));
    for (uint64_t index = 0; index < symbol_count; index++) {
        Start start = start_of(object, index);
        if (start.length < strlen(".kd") || strcmp(start.name + start.length - 3, ".kd") != 0)
            continue;
        Bytes descriptor =
            part_of(object, contents_of(object, start.section), start.offset, DESCRIPTOR_BYTES);
        start.length -= strlen(".kd");
        start.lanes = descriptor.data[WAVE32_BYTE] & WAVE32_BIT ? 32 : 64;
        object->descriptors[object->descriptor_count++] = start;
    }
    qsort(object->descriptors, object->descriptor_count, sizeof(Start), by_name);
}

static void find_starts(Object *object, uint64_t symbol_count) {
    object->starts =
        allocate(object->checker, (symbol_count + object->header.e_shnum) * sizeof(Start));
    for (uint32_t index = 0; index < object->header.e_shnum; index++)
        if (is_code(object, index))
            object->starts[object->start_count++] =
                (Start){.name = name_in(object->section_names, section_at(object, index).sh_name),
                        .section = index};
    for (uint64_t index = 0; index < symbol_count; index++) {
        Start start = start_of(object, index);
        const Start *descriptor =
            bsearch(&start, object->descriptors, object->descriptor_count, sizeof start, by_name);
        if (!is_code(object, start.section) || !(descriptor || start.is_called))
            continue;
        start.lanes = descriptor ? descriptor->lanes : 0;
        /* Other systems than HSA have no descriptors to tell their kernels by. */
        start.is_called = !descriptor && object->header.e_ident[EI_OSABI] == OS_ABI_HSA;
        object->starts[object->start_count++] = start;
    }
    qsort(object->starts, object->start_count, sizeof(Start), by_place);
}

/* With `lanes` 0, the user's features or the processor's default decide. */
static void choose_processor(Object *object, uint32_t lanes) {
    Checker *checker = object->checker;
    uint32_t flags = object->header.e_flags;
    if (checker->lanes && lanes == object->asked_lanes)
        return;
    const char *features = !lanes        ? checker->check->features
                           : lanes == 32 ? "+wavefrontsize32"
                                         : "+wavefrontsize64";
    const char *name =
        checker->host->choose(checker->host, "elf_machine", flags & FLAGS_MACHINE, features);
    if (!name)
        fail(checker,
             "no installed plugin has the processor 0x%x that the code object's flags name",
             flags & FLAGS_MACHINE);
    if (parameter(checker, "has_unchecked_rules"))
        fail(checker, "the checker does not know the rules of %s", name);
    object->asked_lanes = lanes;
    checker->lanes = parameter(checker, "lanes");
    checker->may_replay = (flags & FLAGS_XNACK) && (flags & FLAGS_XNACK) != XNACK_OFF;
    learn_classes(checker);
    learn_counters(checker);
    learn_hazards(checker);
}

static void check_from(Object *object, const Start *start, const Start *next) {
    Bytes section = contents_of(object, start->section);
    uint64_t end = next && next->section == start->section ? next->offset : section.size;
    Bytes code = part_of(object, section, start->offset, end - start->offset);
    if (!code.size)
        return;
    /* A function runs in the waves of the kernels beside it. */
    uint32_t usual_lanes = object->descriptor_count ? object->descriptors->lanes : 0;
    choose_processor(object, start->lanes ? start->lanes : usual_lanes);
    object->checker->function = (Function){
        .name = start->name,
        .section = name_in(object->section_names, section_at(object, start->section).sh_name),
        .bytes = code.data,
        .size = (uint32_t)code.size,
        .section_offset = start->offset,
        .is_called = start->is_called};
    check_function(object->checker);
}

bool check_code_object(Checker *checker) {
    Object object = {checker,
                     .file = {checker->check->code_object, checker->check->code_object_size}};
    if (object.file.size < sizeof object.header)
        return false;
    memcpy(&object.header, object.file.data, sizeof object.header);
    if (object.header.e_ident[EI_CLASS] != ELFCLASS64 || object.header.e_machine != EM_AMDGPU)
        return false;
    find_tables(&object);
    find_descriptors(&object, object.symbols.size / sizeof(Elf64_Sym));
    find_starts(&object, object.symbols.size / sizeof(Elf64_Sym));
    for (uint64_t index = 0; index < object.start_count; index++)
        check_from(&object, &object.starts[index],
                   index + 1 < object.start_count ? &object.starts[index + 1] : NULL);
    return true;
}
