/* What operands are made of: registers, inline constants, classes of them, and vocabularies. */
#include "description/internal.h"

enum { MAX_REGISTERS = 4096, MAX_CODE = 4095 };

typedef struct Registers {
    uint32_t group_count;
    uint8_t group_flags[CGEN_MAX_GROUPS];
    Ids classes; /* what each accepts */
    ARRAY(CgenConstant) integers, fractions;
} Registers;

static Registers *registers_of(Description *description) {
    return STATE(description, Registers, register_statements);
}

static CgenRegister *register_record(Description *description, int64_t number) {
    while (description_count(description, CGEN_SECTION_REGISTERS) <= number)
        APPEND_RECORD(description, CGEN_SECTION_REGISTERS, (CgenRegister){0});
    return &RECORDS(description, CgenRegister, CGEN_SECTION_REGISTERS)[number];
}

static void define_class(Description *description, const char *name, uint32_t accepts) {
    Registers *registers = registers_of(description);
    description_redeclare(description, NAME_CLASS, name, registers->classes.count);
    PUSH(&description->arena, registers->classes, accepts);
}

static uint32_t declare_group(Line *line) {
    Registers *registers = registers_of(line->description);
    if (registers->group_count == CGEN_MAX_GROUPS)
        line_fail(line, "more than %d register groups", CGEN_MAX_GROUPS);
    const char *name = line_take(line, "a name");
    description_declare(line, NAME_GROUP, name, registers->group_count);
    define_class(line->description, name, 1u << registers->group_count);
    return registers->group_count++;
}

static void read_bank(Description *description, Line *line) {
    static const char *const roles[] = {"scalar", "vector", "mask", "per-lane", NULL};
    CgenBank bank = {.name = description_intern(description, line_peek(line))};
    uint32_t group = declare_group(line);
    if (group == CGEN_MAX_BANKS)
        line_fail(line, "more than %d banks", CGEN_MAX_BANKS);
    Range numbers = line_take_range(line, MAX_REGISTERS - 1);
    bank.first = (uint16_t)numbers.first;
    bank.count = (uint16_t)(numbers.last - numbers.first + 1);
    while (!line_at_end(line) && strcmp(line_peek(line), "requires") != 0)
        bank.roles |= 1u << line_take_keyword(line, roles);
    bank.requirement = (uint16_t)line_take_requirement(line);
    registers_of(description)->group_flags[group] =
        bank.roles & CGEN_BANK_PER_LANE ? CGEN_REGISTER_PER_LANE : CGEN_REGISTER_SCALAR_READ;
    APPEND_RECORD(description, CGEN_SECTION_BANKS, bank);
}

static void read_group(Description *description, Line *line) {
    uint32_t group = declare_group(line);
    registers_of(description)->group_flags[group] =
        line_accept(line, "uncounted") ? 0 : CGEN_REGISTER_SCALAR_READ;
}

/* `registers NUMBERS GROUP code FIRST`, or `registers NUMBERS absent`. */
static void read_registers(Description *description, Line *line) {
    Range numbers = line_take_range(line, MAX_REGISTERS - 1);
    CgenRegister record = {0};
    if (!line_accept(line, "absent")) {
        record.group = (uint8_t)line_take_name(line, NAME_GROUP);
        record.flags = CGEN_REGISTER_EXISTS | registers_of(description)->group_flags[record.group];
        line_expect(line, "code");
        record.code = (uint16_t)line_take_bounded(line, MAX_CODE);
        record.requirement = (uint16_t)line_take_requirement(line);
    }
    for (int64_t number = numbers.first; number <= numbers.last; number++, record.code++) {
        CgenRegister *old = register_record(description, number);
        record.group = record.flags ? record.group : old->group;
        *old = record;
    }
}

static void check_banks(Description *description) {
    const CgenBank *banks = RECORDS(description, CgenBank, CGEN_SECTION_BANKS);
    for (uint32_t i = 0; i < description_count(description, CGEN_SECTION_BANKS); i++)
        if ((uint32_t)banks[i].first + banks[i].count >
            description_count(description, CGEN_SECTION_REGISTERS))
            description_fail(description, "the bank '%s' goes beyond the last register",
                             description_text(description, banks[i].name));
}

/* `name NAME... NUMBERS [any-size]`, or `file PREFIX... NUMBERS`. */
static void read_register_name(Description *description, Line *line) {
    Range numbers;
    do
        line_take(line, "register numbers");
    while (!token_is_range(line_peek(line), &numbers));
    uint32_t name_end = line->cursor;
    numbers = line_take_range(line, MAX_REGISTERS - 1);
    CgenRegisterName name = {.number = (uint16_t)numbers.first,
                             .size = (uint16_t)(numbers.last - numbers.first + 1),
                             .is_file = strcmp(line->tokens[0], "file") == 0};
    if (line_accept(line, "any-size"))
        name.size = 0;
    name.requirement = (uint16_t)line_take_requirement(line);
    uint32_t first = description_count(description, CGEN_SECTION_REGISTER_NAMES);
    for (uint32_t i = 1; i < name_end; i++) {
        name.name = description_intern(description, line->tokens[i]);
        description_declare(line, CGEN_NAME_REGISTER_NAME, line->tokens[i],
                            APPEND_RECORD(description, CGEN_SECTION_REGISTER_NAMES, name));
        description_declare(line, CGEN_NAME_REGISTER, line->tokens[i], name.number);
    }
    for (int64_t number = numbers.first; number <= numbers.last; number++) {
        CgenRegister *record = register_record(description, number);
        record->file = (uint16_t)(name.is_file ? first + 1 : 0);
        record->flags |= record->flags && !name.size ? CGEN_REGISTER_ANY_SIZE : 0;
    }
}

CgenImplicit take_named_register(Line *line) {
    bool is_mask = line_accept(line, "mask");
    uint32_t id = line_take_name(line, CGEN_NAME_REGISTER_NAME);
    const CgenRegisterName *name =
        &RECORDS(line->description, CgenRegisterName, CGEN_SECTION_REGISTER_NAMES)[id];
    return (CgenImplicit){.number = name->number,
                          .size = is_mask ? CGEN_SIZE_MASK : (uint8_t)MAX(name->size, 1)};
}

static void read_alignment(Description *description, Line *line) {
    CgenAlignment rule = {.group = (uint16_t)line_take_name(line, NAME_GROUP)};
    line_expect(line, "from");
    rule.size = (uint16_t)line_take_bounded(line, CGEN_MAX_TUPLE);
    line_expect(line, "to");
    rule.alignment = (uint16_t)line_take_bounded(line, CGEN_MAX_TUPLE);
    if (!rule.alignment || (rule.alignment & (rule.alignment - 1)))
        line_fail(line, "an alignment must be a power of two");
    rule.requirement = (uint16_t)line_take_requirement(line);
    APPEND_RECORD(description, CGEN_SECTION_ALIGNMENTS, rule);
}

/* Inline constants. */

static void read_integers(Description *description, Line *line) {
    Range values;
    if (!token_is_range(line_take(line, "a range"), &values) ||
        ABS(values.last - values.first) > MAX_CODE)
        line_fail(line, "expected a short range of integers");
    line_expect(line, "code");
    uint32_t code = line_take_bounded(line, MAX_CODE);
    int64_t step = values.first <= values.last ? 1 : -1;
    Registers *registers = registers_of(description);
    for (int64_t value = values.first; value != values.last + step; value += step) {
        uint32_t text =
            description_intern(description, arena_format(&description->arena, "%d", (int)value));
        PUSH(&description->arena, registers->integers,
             (CgenConstant){(uint64_t)value, (uint32_t)value, (uint16_t)value, (uint16_t)value,
                            text, text, (uint16_t)code++, 0, 0});
    }
}

/* `constant TEXT [WIDE-TEXT] code CODE F16 BF16 F32 F64`. */
static void read_fraction(Description *description, Line *line) {
    CgenConstant constant = {.text = description_intern(description, line_take(line, "a number"))};
    constant.wide_text = constant.text;
    if (strcmp(line_peek(line), "code") != 0)
        constant.wide_text = description_intern(description, line_take(line, "'code'"));
    line_expect(line, "code");
    constant.code = (uint16_t)line_take_bounded(line, MAX_CODE);
    constant.f16 = (uint16_t)line_take_bounded(line, UINT16_MAX);
    constant.bf16 = (uint16_t)line_take_bounded(line, UINT16_MAX);
    constant.f32 = line_take_bounded(line, UINT32_MAX);
    constant.f64 = (uint64_t)line_take_number(line);
    constant.requirement = (uint16_t)line_take_requirement(line);
    Registers *registers = registers_of(description);
    PUSH(&description->arena, registers->fractions, constant);
}

/* `literal code CODE`, or `literal wide code CODE after BITS`. */
static void read_literal(Description *description, Line *line) {
    CgenImage *header = &description->header;
    bool is_wide = line_accept(line, "wide");
    line_expect(line, "code");
    if (!is_wide) {
        header->literal_code = line_take_bounded(line, MAX_CODE);
        return;
    }
    header->wide_literal_code = line_take_bounded(line, MAX_CODE);
    line_expect(line, "after");
    header->wide_literal_after = line_take_bounded(line, 32 * (CGEN_MAX_WORDS - 1)) / 32;
}

static void read_halves(Description *description, Line *line) {
    description->header.halves_requirement = line_take_requirement(line);
}

static int compare_integers(const void *first, const void *second) {
    return (int)((const CgenConstant *)first)->f32 - (int)((const CgenConstant *)second)->f32;
}

static void give_code(Description *description, uint32_t code, uint32_t meaning) {
    while (description_count(description, CGEN_SECTION_CODES) <= code)
        APPEND_RECORD(description, CGEN_SECTION_CODES, (uint16_t){CGEN_CODE_UNUSED});
    uint16_t *entry = &RECORDS(description, uint16_t, CGEN_SECTION_CODES)[code];
    if (*entry != CGEN_CODE_UNUSED)
        description_fail(description, "the operand code %u has two meanings", code);
    *entry = (uint16_t)meaning;
}

static void finish_codes(Description *description) {
    Registers *registers = registers_of(description);
    CgenImage *header = &description->header;
    uint32_t count = registers->integers.count;
    if (count)
        qsort(registers->integers.items, count, sizeof(CgenConstant), compare_integers);
    header->least_constant = count ? (int32_t)registers->integers.items[0].f32 : 0;
    header->greatest_constant = header->least_constant + (int32_t)count - 1;
    if (count && (int32_t)LAST(registers->integers).f32 != header->greatest_constant)
        description_fail(description, "the inline integers have a gap");
    description_append(description, CGEN_SECTION_CONSTANTS, registers->integers.items,
                       sizeof(CgenConstant), count);
    description_append(description, CGEN_SECTION_CONSTANTS, registers->fractions.items,
                       sizeof(CgenConstant), registers->fractions.count);
    for (uint32_t i = 0; i < description_count(description, CGEN_SECTION_CONSTANTS); i++)
        give_code(description, RECORDS(description, CgenConstant, CGEN_SECTION_CONSTANTS)[i].code,
                  CGEN_CODE_CONSTANT + i);
    for (uint32_t i = 0; i < description_count(description, CGEN_SECTION_REGISTERS); i++)
        if (register_record(description, i)->flags)
            give_code(description, register_record(description, i)->code, i);
    define_class(description, "none", CGEN_ACCEPTS_NONE);
    define_class(description, "inline", CGEN_ACCEPTS_INLINE);
    define_class(description, "literal", CGEN_ACCEPTS_LITERAL);
    define_class(description, "number", CGEN_ACCEPTS_NUMBER);
    define_class(description, "label", CGEN_ACCEPTS_LABEL | CGEN_ACCEPTS_NUMBER);
    define_class(description, "byte-label",
                 CGEN_ACCEPTS_BYTE_LABEL | CGEN_ACCEPTS_LABEL | CGEN_ACCEPTS_NUMBER);
    define_class(description, "relocated", CGEN_ACCEPTS_RELOCATED | CGEN_ACCEPTS_NUMBER);
}

uint32_t common_code_bits(Description *description, uint32_t accepts) {
    uint32_t common = accepts & CGEN_ACCEPTS_INLINE ? 0 : CGEN_SLOT_CODE_MASK;
    if (accepts & CGEN_ACCEPTS_LITERAL)
        common &= description->header.literal_code;
    const CgenRegister *records = RECORDS(description, CgenRegister, CGEN_SECTION_REGISTERS);
    for (uint32_t i = description_count(description, CGEN_SECTION_REGISTERS); common && i-- > 0;)
        if (records[i].flags && accepts >> records[i].group & 1)
            common &= records[i].code;
    return common == CGEN_SLOT_CODE_MASK ? 0 : common;
}

uint32_t line_take_class(Line *line) {
    return registers_of(line->description)->classes.items[line_take_name(line, NAME_CLASS)];
}

static void read_class(Description *description, Line *line) {
    const char *name = line_take(line, "a name");
    line_expect(line, ":");
    uint32_t accepts = 0;
    while (!line_at_end(line)) {
        const char *token = line_take(line, "a class");
        uint32_t id = find_or_fail(line, NAME_CLASS, token + (*token == '-'));
        uint32_t members = registers_of(description)->classes.items[id];
        accepts = *token == '-' ? accepts & ~members : accepts | members;
    }
    define_class(description, name, accepts);
}

static void repeat_words(Description *description, uint32_t first) {
    CgenWord word;
    while ((word = RECORDS(description, CgenWord, CGEN_SECTION_WORDS)[first++]).name)
        APPEND_RECORD(description, CGEN_SECTION_WORDS, word);
}

/* Each line is a value, then the words for it and for those after it. `-` skips a value. */
static void read_vocabulary(Description *description, Line *line) {
    const char *name = line_take(line, "a name");
    bool is_amended = line_accept(line, "amended");
    uint32_t old = is_amended ? find_or_fail(line, CGEN_NAME_VOCABULARY, name) : 0;
    description_redeclare(description, CGEN_NAME_VOCABULARY, name,
                          description_count(description, CGEN_SECTION_WORDS));
    FOR_EACH_CHILD(child, line) {
        uint32_t first = description_count(description, CGEN_SECTION_WORDS);
        CgenWord word = {.value = line_take_bounded(child, UINT32_MAX)};
        while (!line_at_end(child) && strcmp(line_peek(child), "requires") != 0) {
            Names names = expand_braces(child, line_take(child, "a word"));
            for (uint32_t i = 0; i < names.count; i++, word.value++) {
                word.name = description_intern(description, names.items[i]);
                if (strcmp(names.items[i], "-") != 0)
                    APPEND_RECORD(description, CGEN_SECTION_WORDS, word);
            }
        }
        uint32_t requirement = line_take_requirement(child);
        for (uint32_t i = first; i < description_count(description, CGEN_SECTION_WORDS); i++)
            RECORDS(description, CgenWord, CGEN_SECTION_WORDS)[i].requirement = requirement;
    }
    if (is_amended)
        repeat_words(description, old);
    APPEND_RECORD(description, CGEN_SECTION_WORDS, (CgenWord){0});
}

static void read_relocation(Description *description, Line *line) {
    CgenRelocationName record = {.name =
                                     description_intern(description, line_take(line, "a name"))};
    record.relocation = line_take_bounded(line, UINT8_MAX);
    APPEND_RECORD(description, CGEN_SECTION_RELOCATIONS, record);
}

const StatementKind register_statements[] = {
    {"bank", read_bank, NULL},
    {"group", read_group, NULL},
    {"registers", read_registers, NULL},
    {"name file", read_register_name, check_banks},
    {"align", read_alignment, NULL},
    {"halves", read_halves, NULL},
    {"integers", read_integers, NULL},
    {"constant", read_fraction, NULL},
    {"literal", read_literal, finish_codes},
    {"class", read_class, NULL},
    {"vocabulary", read_vocabulary, NULL},
    {"relocation", read_relocation, NULL},
    {0},
};
