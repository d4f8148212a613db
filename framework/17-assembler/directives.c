/* The directives for sections, symbols and data. All others are offered to the family. */
#include "17-assembler/assembler.h"

#include "00-support/bits.h"

#include <elf.h>
#include <glib.h>
#include <inttypes.h>

enum { ALIGNMENT_LOG2_LIMIT = 28 };

static int64_t take_in_range(Assembler *assembler, int64_t least, int64_t most) {
    peek(assembler);
    const char *place = assembler->next;
    int64_t number = take_number(assembler);
    if (number < least || number > most)
        refuse_at(assembler, place, "%" PRId64 " is not between %" PRId64 " and %" PRId64, number,
                  least, most);
    return number;
}

static void skip_rest(Assembler *assembler, int unused G_GNUC_UNUSED) {
    assembler->next = assembler->end;
}

static void enter(Assembler *assembler, const char *name, CgenContents contents) {
    assembler->previous_section = assembler->object->current;
    object_enter_section(assembler->object, name, contents);
}

static void enter_usual(Assembler *assembler, int contents) {
    enter(assembler, usual_section_name((CgenContents)contents), (CgenContents)contents);
}

static CgenContents contents_by_name(const char *name) {
    CgenContents contents = CGEN_CONTENTS_CODE;
    while (contents < CGEN_CONTENTS_UNLOADED &&
           !g_str_has_prefix(name, usual_section_name(contents)))
        contents++;
    return contents;
}

static CgenContents take_section_flags(Assembler *assembler) {
    const char *flags = take_string(assembler).items;
    bool has_type = accept(assembler, ",") && (accept(assembler, "@") || accept(assembler, "%"));
    if (!strchr(flags, 'a'))
        return CGEN_CONTENTS_UNLOADED;
    if (has_type && accept(assembler, "nobits"))
        return CGEN_CONTENTS_ZEROS;
    if (has_type && accept(assembler, "note"))
        return CGEN_CONTENTS_NOTES;
    if (strchr(flags, 'x'))
        return CGEN_CONTENTS_CODE;
    return strchr(flags, 'w') ? CGEN_CONTENTS_DATA : CGEN_CONTENTS_CONSTANTS;
}

/* Groups and merging are left out, which costs a linked program space and nothing else. */
static void enter_named(Assembler *assembler, int is_pushed) {
    bool is_quoted = peek(assembler) == '"';
    const char *name = is_quoted ? take_name(assembler) : assembler->next;
    size_t length = is_quoted ? strlen(name) : strcspn(name, ", \t\r\n");
    if (!length)
        refuse_at(assembler, assembler->next, "expected a section's name");
    assembler->next += is_quoted ? 0 : length;
    name = arena_text(assembler->object->arena, name, length);
    CgenContents contents =
        accept(assembler, ",") ? take_section_flags(assembler) : contents_by_name(name);
    skip_rest(assembler, 0);
    if (is_pushed)
        PUSH(assembler->object->arena, assembler->section_stack, assembler->object->current);
    enter(assembler, name, contents);
}

static void leave_section(Assembler *assembler, int is_popped) {
    if (is_popped && !assembler->section_stack.count)
        refuse_at(assembler, assembler->next, "no section has been pushed");
    uint32_t section = is_popped ? POP(assembler->section_stack) : assembler->previous_section;
    assembler->previous_section = assembler->object->current;
    assembler->object->current = section;
}

static void bind(Assembler *assembler, int binding) {
    do {
        CgenSymbol symbol = take_symbol(assembler);
        object_symbol(assembler->object, symbol)->binding = (uint8_t)binding;
        object_symbol(assembler->object, symbol)->is_declared = true;
    } while (accept(assembler, ","));
}

static void set_visibility(Assembler *assembler, int visibility) {
    do {
        CgenSymbol symbol = take_symbol(assembler);
        object_symbol(assembler->object, symbol)->visibility = (uint8_t)visibility;
    } while (accept(assembler, ","));
}

static void set_type(Assembler *assembler, int unused G_GNUC_UNUSED) {
    static const char *const types[] = {
        [STT_NOTYPE] = "notype", [STT_OBJECT] = "object", [STT_FUNC] = "function"};
    CgenSymbol symbol = take_symbol(assembler);
    expect(assembler, ",");
    if (!accept(assembler, "%"))
        expect(assembler, "@");
    uint8_t type = 0;
    while (!accept(assembler, types[type]))
        if (++type == COUNT_OF(types))
            refuse_at(assembler, assembler->next, "expected function, object or notype");
    object_symbol(assembler->object, symbol)->type = type;
}

static void set_size(Assembler *assembler, int unused G_GNUC_UNUSED) {
    CgenSymbol symbol = take_symbol(assembler);
    expect(assembler, ",");
    uint64_t size = (uint64_t)take_number(assembler);
    object_symbol(assembler->object, symbol)->size = size;
}

void assign_symbol(Assembler *assembler, CgenSymbol symbol) {
    Expression value = take_expression(assembler);
    ObjectSymbol base = {.section = SECTION_ABSOLUTE};
    if (value.symbol)
        base = *look_up(assembler, value.symbol);
    if (!base.section && assembler->earlier)
        refuse_at(assembler, assembler->next, "'%s' is not defined", base.name);
    ObjectSymbol *assigned = object_symbol(assembler->object, symbol);
    assigned->section = base.section;
    assigned->value = base.value + (uint64_t)value.number;
    assigned->type = assigned->type ? assigned->type : base.type;
    assigned->size = assigned->size ? assigned->size : base.size;
}

static void set_symbol(Assembler *assembler, int unused G_GNUC_UNUSED) {
    CgenSymbol symbol = take_symbol(assembler);
    expect(assembler, ",");
    assign_symbol(assembler, symbol);
}

static uint32_t take_alignment(Assembler *assembler) {
    const char *place = assembler->next;
    int64_t alignment = take_in_range(assembler, 0, 1 << ALIGNMENT_LOG2_LIMIT);
    if (alignment && !is_power_of_two((uint64_t)alignment))
        refuse_at(assembler, place, "an alignment must be a power of two");
    return alignment ? (uint32_t)alignment : 1;
}

/* A common symbol that is not local becomes a weak definition. */
static void define_common(Assembler *assembler, int is_local) {
    Object *object = assembler->object;
    CgenSymbol symbol = take_symbol(assembler);
    expect(assembler, ",");
    uint64_t size = (uint64_t)take_in_range(assembler, 0, INT64_C(1) << 48);
    uint32_t alignment = accept(assembler, ",") ? take_alignment(assembler) : 1;
    uint32_t resumed = object->current;
    object_enter_section(object, usual_section_name(CGEN_CONTENTS_ZEROS), CGEN_CONTENTS_ZEROS);
    object_align(object, alignment, 0);
    object_define(object, symbol);
    object_append(object, NULL, size);
    object->current = resumed;
    ObjectSymbol *common = object_symbol(object, symbol);
    common->size = size;
    common->type = STT_OBJECT;
    if (!is_local && !common->is_declared)
        common->binding = STB_WEAK;
}

enum { IN_BYTES = 1, FILLS_WORDS = 2 };

static void align(Assembler *assembler, int kind) {
    uint32_t alignment = kind & IN_BYTES ? take_alignment(assembler)
                                         : 1u << take_in_range(assembler, 0, ALIGNMENT_LOG2_LIMIT);
    bool is_code = current_section(assembler->object)->kind == CGEN_CONTENTS_CODE;
    uint32_t word = is_code ? assembler->hooks->filler : 0;
    if (accept(assembler, ",")) {
        word = (uint32_t)take_number(assembler);
        word = kind & FILLS_WORDS ? word : (word & UINT8_MAX) * 0x01010101u;
    }
    object_align(assembler->object, alignment, word);
}

static void add_numbers(Assembler *assembler, int bytes) {
    Object *object = assembler->object;
    do {
        peek(assembler);
        const char *place = assembler->next;
        Expression value = take_expression(assembler);
        uint32_t type = !value.symbol
                            ? 0
                            : plain_relocation(object, (uint32_t)bytes,
                                               value.is_relative * CGEN_RELOCATION_RELATIVE);
        if (value.symbol && !type)
            refuse_at(assembler, place, "an address cannot be stored in these %d bytes", bytes);
        if (type)
            object_relocate(object, current_section(object)->size, type, value.symbol,
                            value.number);
        else if (bytes < 8 && value.number >> 8 * bytes && value.number >> (8 * bytes - 1) != -1)
            refuse_at(assembler, place, "%" PRId64 " does not fit in %d bytes", value.number,
                      bytes);
        object_append(object, type ? NULL : &value.number, (uint64_t)bytes);
    } while (accept(assembler, ","));
}

static void add_floats(Assembler *assembler, int bytes) {
    do {
        peek(assembler);
        char *end;
        double wide = scan_double(assembler->next, &end);
        float narrow = (float)wide;
        if (end == assembler->next || end > assembler->end)
            refuse_at(assembler, assembler->next, "expected a number");
        assembler->next = end;
        object_append(assembler->object, bytes == sizeof wide ? (void *)&wide : (void *)&narrow,
                      (uint64_t)bytes);
    } while (accept(assembler, ","));
}

static void add_strings(Assembler *assembler, int is_terminated) {
    do {
        Text text = take_string(assembler);
        object_append(assembler->object, text.items, text.count + (uint64_t)is_terminated);
    } while (accept(assembler, ","));
}

/* The room is taken first, so that too much is refused at once, and is then filled by doubling. */
static void append_repeated(Object *object, uint64_t pattern, uint64_t width, uint64_t size) {
    uint64_t start = current_section(object)->size;
    object_append(object, &pattern, MIN(width, size));
    object_append(object, NULL, size - MIN(width, size));
    char *bytes = current_section(object)->bytes.items;
    for (uint64_t done = width; bytes && pattern && done < size; done *= 2)
        memcpy(bytes + start + done, bytes + start, MIN(done, size - done));
}

static void fill(Assembler *assembler, int has_width) {
    int64_t count = take_in_range(assembler, 0, INT64_C(1) << 48);
    int64_t width = has_width && accept(assembler, ",") ? take_in_range(assembler, 0, 8) : 1;
    uint64_t pattern = accept(assembler, ",") ? (uint32_t)take_number(assembler) : 0;
    append_repeated(assembler->object, pattern, (uint64_t)width, (uint64_t)(count * width));
}

static const struct {
    const char *name;
    void (*run)(Assembler *, int);
    int argument;
} directives[] = {
    {".long", add_numbers, 4},
    {".byte", add_numbers, 1},
    {".short", add_numbers, 2},
    {".int", add_numbers, 4},
    {".quad", add_numbers, 8},
    {".2byte", add_numbers, 2},
    {".4byte", add_numbers, 4},
    {".8byte", add_numbers, 8},
    {".float", add_floats, 4},
    {".double", add_floats, 8},
    {".ascii", add_strings, false},
    {".asciz", add_strings, true},
    {".string", add_strings, true},
    {".zero", fill, false},
    {".space", fill, false},
    {".skip", fill, false},
    {".fill", fill, true},
    {".p2align", align, 0},
    {".p2alignl", align, FILLS_WORDS},
    {".align", align, IN_BYTES},
    {".balign", align, IN_BYTES},
    {".balignl", align, IN_BYTES | FILLS_WORDS},
    {".set", set_symbol, 0},
    {".equ", set_symbol, 0},
    {".globl", bind, STB_GLOBAL},
    {".global", bind, STB_GLOBAL},
    {".weak", bind, STB_WEAK},
    {".local", bind, STB_LOCAL},
    {".hidden", set_visibility, STV_HIDDEN},
    {".protected", set_visibility, STV_PROTECTED},
    {".type", set_type, 0},
    {".size", set_size, 0},
    {".comm", define_common, false},
    {".lcomm", define_common, true},
    {".text", enter_usual, CGEN_CONTENTS_CODE},
    {".rodata", enter_usual, CGEN_CONTENTS_CONSTANTS},
    {".data", enter_usual, CGEN_CONTENTS_DATA},
    {".bss", enter_usual, CGEN_CONTENTS_ZEROS},
    {".section", enter_named, false},
    {".pushsection", enter_named, true},
    {".popsection", leave_section, true},
    {".previous", leave_section, false},
    /* What only debuggers and a linker's optimisations read is dropped. */
    {".ident", skip_rest, 0},
    {".file", skip_rest, 0},
    {".loc", skip_rest, 0},
    {".addrsig", skip_rest, 0},
    {".addrsig_sym", skip_rest, 0},
};

static Assembler *assembler_of(CgenContext *context) {
    return compilation_of(context)->object->assembler;
}

static CgenLocation read_location(CgenContext *context) {
    peek(assembler_of(context));
    return location_of(assembler_of(context), assembler_of(context)->next);
}

static int64_t read_number(CgenContext *context) {
    return take_number(assembler_of(context));
}

static CgenSymbol read_symbol(CgenContext *context) {
    return take_symbol(assembler_of(context));
}

static const char *read_string(CgenContext *context) {
    return take_string(assembler_of(context)).items;
}

static const char *read_lines(CgenContext *context, const char *end, CgenLocation *start) {
    Assembler *assembler = assembler_of(context);
    char *first = assembler->next_line;
    char *line = first;
    while (*line && !g_str_has_prefix(line + strspn(line, " \t"), end)) {
        line += strcspn(line, "\n");
        line += *line == '\n';
    }
    assembler->next_line = line;
    if (!*line)
        refuse_at(assembler, assembler->next, "there is no %s to end this", end);
    next_statement(assembler);
    expect(assembler, end);
    *start = location_of(assembler, first);
    return arena_text(assembler->object->arena, first, (size_t)(line - first));
}

void assemble_directive(Assembler *assembler, const char *name, const char *place) {
    static const CgenDirectiveReader reader = {sizeof reader, read_location, read_number,
                                               read_symbol,   read_string,   read_lines};
    for (size_t index = 0; index < COUNT_OF(directives); index++) {
        if (!strcmp(name, directives[index].name)) {
            directives[index].run(assembler, directives[index].argument);
            return;
        }
    }
    if (g_str_has_prefix(name, ".cfi_"))
        skip_rest(assembler, 0);
    else if (!assembler->hooks->assemble_directive(&assembler->compilation->context, &reader, name))
        refuse_at(assembler, place, "unknown directive '%s'", name);
}
