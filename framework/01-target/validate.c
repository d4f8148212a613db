/* Every index and offset of an image, held against the table that it points into.
 *
 * Loading must not page in a whole image, so it checks the outline and a few small tables. The rest
 * is for the plugin's author to run once. Tables are walked in order and the walk ends at the first
 * fault, so a check may rely on earlier tables, and on the ranges that it has itself tested.
 * Damage that stays in range is left to the checksum. */
#include "01-target/validate.h"

#include "01-target/target.h"

#include "00-support/bits.h"
#include "01-target/image_patterns.h"
#include "01-target/image_timing.h"
#include <cgen/ir.h>
#include <cgen/machine.h>
#include <glib.h>

typedef struct Walk {
    const CgenImage *image;
    const void *record;
    uint32_t index;
    const char *field; /* the first that is wrong */
} Walk;

static bool expect(Walk *walk, const char *field, bool holds) {
    if (!holds && !walk->field)
        walk->field = field;
    return holds;
}

static bool lies_in(const Walk *walk, uint32_t section, uint64_t first, uint64_t count) {
    return first + count <= walk->image->sections[section].count;
}

#define COUNT(section) (walk->image->sections[CGEN_SECTION_##section].count)
#define TABLE(Type, section) CGEN_RECORDS(walk->image, Type, CGEN_SECTION_##section)

/* These test a field of `record`. */
#define EXPECT(field, condition) expect(walk, #field, condition)
#define AT_MOST(field, limit) EXPECT(field, record->field <= (limit))
#define RUN(field, count, section) \
    expect(walk, #field, lies_in(walk, CGEN_SECTION_##section, record->field, count))
#define INDEX(field, section) RUN(field, 1, section)
#define TEXT(field) INDEX(field, STRINGS)
#define REQUIREMENT() INDEX(requirement, REQUIREMENTS)

/* Names, features and parameters. */

static void check_name(Walk *walk) {
    static const uint8_t sections[] = {
        [CGEN_NAME_FEATURE] = CGEN_SECTION_FEATURES,
        [CGEN_NAME_OPERATION] = CGEN_SECTION_OPERATIONS,
        [CGEN_NAME_ATTRIBUTE] = CGEN_SECTION_ATTRIBUTES,
        [CGEN_NAME_REGISTER] = CGEN_SECTION_REGISTERS,
        [CGEN_NAME_INTRINSIC] = CGEN_SECTION_INTRINSICS,
        [CGEN_NAME_TRAIT] = CGEN_SECTION_TRAITS,
        [CGEN_NAME_PARAMETER] = CGEN_SECTION_PARAMETERS,
        [CGEN_NAME_MNEMONIC] = CGEN_SECTION_MNEMONIC_FORMS,
        [CGEN_NAME_VOCABULARY] = CGEN_SECTION_WORDS,
        [CGEN_NAME_REGISTER_NAME] = CGEN_SECTION_REGISTER_NAMES,
    };
    const CgenName *record = walk->record;
    TEXT(text);
    if (record->text && record->kind < sizeof sections && sections[record->kind])
        EXPECT(id, lies_in(walk, sections[record->kind], record->id, 1));
    /* A search ends at an empty place. */
    uint32_t empty = 0;
    while (!walk->index && empty < COUNT(NAMES) && record[empty].text)
        empty++;
    EXPECT(text, empty < COUNT(NAMES));
}

/* For the records that start with a name and hold no other reference. */
static void check_named(Walk *walk) {
    EXPECT(name, *(const uint32_t *)walk->record < COUNT(STRINGS));
}

static void check_processor(Walk *walk) {
    const CgenProcessor *record = walk->record;
    TEXT(name);
    INDEX(canonical, PROCESSORS);
}

static void check_parameter(Walk *walk) {
    const CgenTunable *record = walk->record;
    TEXT(name);
    RUN(first_setting, record->setting_count, SETTINGS);
}

static void check_setting(Walk *walk) {
    const CgenSetting *record = walk->record;
    REQUIREMENT();
    if (record->processor != CGEN_ANY_PROCESSOR)
        INDEX(processor, PROCESSORS);
}

static void check_intrinsic(Walk *walk) {
    const CgenIntrinsic *record = walk->record;
    TEXT(name);
    REQUIREMENT();
    RUN(first_type, record->type_count, SIGNATURES);
}

/* Registers and constants. */

static void check_bank(Walk *walk) {
    const CgenBank *record = walk->record;
    TEXT(name);
    RUN(first, record->count, REGISTERS);
    REQUIREMENT();
}

static void check_alignment(Walk *walk) {
    const CgenAlignment *record = walk->record;
    AT_MOST(group, CGEN_MAX_GROUPS - 1);
    AT_MOST(size, CGEN_MAX_TUPLE);
    EXPECT(alignment, record->alignment && record->alignment <= UINT8_MAX);
    REQUIREMENT();
}

static void check_register(Walk *walk) {
    const CgenRegister *record = walk->record;
    REQUIREMENT();
    AT_MOST(file, COUNT(REGISTER_NAMES));
    AT_MOST(group, CGEN_MAX_GROUPS - 1);
}

static void check_register_name(Walk *walk) {
    const CgenRegisterName *record = walk->record;
    TEXT(name);
    RUN(number, MAX(record->size, 1), REGISTERS);
    REQUIREMENT();
}

static void check_constant(Walk *walk) {
    const CgenConstant *record = walk->record;
    TEXT(text);
    TEXT(wide_text);
    INDEX(code, CODES);
    REQUIREMENT();
}

static void check_code(Walk *walk) {
    uint32_t meaning = *(const uint16_t *)walk->record;
    if (meaning < CGEN_CODE_CONSTANT)
        EXPECT(register, meaning < COUNT(REGISTERS));
    else if (meaning != CGEN_CODE_UNUSED)
        EXPECT(constant, meaning - CGEN_CODE_CONSTANT < COUNT(CONSTANTS));
}

/* Operations and encodings. */

static void check_operation(Walk *walk) {
    const CgenOperation *record = walk->record;
    TEXT(name);
    AT_MOST(operand_count, MAX_OPERANDS);
    AT_MOST(result_count, record->operand_count);
    RUN(first_operand, record->operand_count, OPERANDS);
    RUN(first_implicit, record->implicit_count, IMPLICITS);
    INDEX(swapped, OPERATIONS);
    EXPECT(first_pair_form,
           !record->first_pair_form ||
               (uint32_t)(record->first_pair_form - record->first_form) < record->form_count);
    REQUIREMENT();
    if (RUN(first_form, record->form_count, FORMS))
        for (uint32_t i = 0; i < record->form_count; i++)
            EXPECT(first_form,
                   TABLE(CgenForm, FORMS)[record->first_form + i].operation == walk->index);
}

static void check_operand(Walk *walk) {
    const CgenOperandInfo *record = walk->record;
    TEXT(name);
    AT_MOST(type, CGEN_VALUE_V2BF16);
}

static void check_implicit(Walk *walk) {
    const CgenImplicit *record = walk->record;
    RUN(number, record->size < CGEN_SIZE_SPREAD ? record->size : 1, REGISTERS);
}

static void check_word(Walk *walk) {
    const CgenWord *record = walk->record;
    TEXT(name);
    REQUIREMENT();
    EXPECT(name, !record->name || walk->index + 1 < COUNT(WORDS));
}

static void check_form(Walk *walk) {
    const CgenForm *record = walk->record;
    TEXT(mnemonic);
    REQUIREMENT();
    if (!walk->index || !INDEX(operation, OPERATIONS) || !INDEX(layout, LAYOUTS))
        return;
    const CgenLayout *layout = &TABLE(CgenLayout, LAYOUTS)[record->layout];
    uint32_t operand_count = TABLE(CgenOperation, OPERATIONS)[record->operation].operand_count;
    const CgenSlot *slots = TABLE(CgenSlot, SLOTS);
    /* A run of slots that is out of range is the layout's fault, and is found there. */
    if (lies_in(walk, CGEN_SECTION_SLOTS, layout->first_slot, layout->slot_count))
        for (uint32_t i = layout->first_slot; i < layout->first_slot + layout->slot_count; i++)
            EXPECT(layout, slots[i].flags & CGEN_SLOT_ATTRIBUTE || slots[i].index < operand_count);
}

static void check_layout(Walk *walk) {
    const CgenLayout *record = walk->record;
    TEXT(format);
    TEXT(variant);
    TEXT(suffix);
    RUN(first_slot, record->slot_count, SLOTS);
    RUN(first_opcode_piece, record->opcode_piece_count, PIECES);
    AT_MOST(word_count, CGEN_MAX_WORDS);
    AT_MOST(implied_scalar, COUNT(REGISTERS));
}

static bool is_vocabulary(const CgenImage *image, uint32_t text) {
    const char *name = cgen_image_text(image, text);
    return cgen_image_find(image, CGEN_NAME_VOCABULARY, name, strlen(name)) != CGEN_NOT_FOUND;
}

static void check_slot(Walk *walk) {
    const CgenSlot *record = walk->record;
    TEXT(spelling);
    REQUIREMENT();
    RUN(first_piece, record->piece_count, PIECES);
    AT_MOST(style, CGEN_STYLE_HOOK);
    if (TEXT(notation) && record->style == CGEN_STYLE_WORD)
        EXPECT(notation, is_vocabulary(walk->image, record->notation));
    if (record->flags & CGEN_SLOT_ATTRIBUTE)
        INDEX(index, ATTRIBUTES);
    else if (record->accepts & CGEN_ACCEPTS_REGISTERS)
        INDEX(preset, CODES);
}

static void check_piece(Walk *walk) {
    const CgenPiece *record = walk->record;
    AT_MOST(word, CGEN_MAX_WORDS - 1);
    AT_MOST(width, 32);
    AT_MOST(from, 32 - MAX(record->width, 1));
    AT_MOST(position, 32 - MAX(record->width, 1));
    EXPECT(field, record->field == low_bits(record->width) << record->position % 32);
}

static void check_decode_group(Walk *walk) {
    const CgenDecodeGroup *record = walk->record;
    RUN(first_entry, record->entry_count, DECODE_ENTRIES);
}

static void check_decode_entry(Walk *walk) {
    const CgenDecodeEntry *record = walk->record;
    INDEX(form, FORMS);
}

static void check_mnemonic_form(Walk *walk) {
    uint32_t form = *(const uint16_t *)walk->record;
    EXPECT(form, form < COUNT(FORMS) && (!form || walk->index + 1 < COUNT(MNEMONIC_FORMS)));
}

/* Patterns. What a node or an operand may refer to depends on the pattern that it is part of. */

static void check_pattern_start(Walk *walk) {
    const uint32_t *start = walk->record;
    EXPECT(start, *start <= COUNT(PATTERNS) && (!walk->index || start[-1] <= *start));
}

static void check_node(Walk *walk, const CgenPatternNode *record, uint32_t index, uint32_t count) {
    EXPECT(operation, record->operation < CGEN_OP_INTRINSIC + COUNT(INTRINSICS));
    EXPECT(parent, !index || record->parent < index);
    AT_MOST(condition, CGEN_CONDITION_UNUSED);
    if (record->condition == CGEN_CONDITION_SAME)
        EXPECT(high, (uint64_t)record->high < count);
}

static void check_template(Walk *walk, const CgenPatternOperand *record, uint32_t node_count) {
    AT_MOST(kind, CGEN_TEMPLATE_NODE_ATTRIBUTE);
    AT_MOST(fixed, COUNT(REGISTERS));
    if (record->kind == CGEN_TEMPLATE_NODE)
        EXPECT(id, record->id < node_count);
    else if (record->kind == CGEN_TEMPLATE_TEMPORARY)
        AT_MOST(id, CGEN_MAX_PATTERN_TEMPORARIES - 1);
    else if (record->kind == CGEN_TEMPLATE_REGISTER)
        RUN(id, MAX(record->word_count, 1), REGISTERS);
    else if (record->kind >= CGEN_TEMPLATE_ATTRIBUTE)
        INDEX(id, ATTRIBUTES);
    if (record->kind == CGEN_TEMPLATE_NODE_ATTRIBUTE)
        EXPECT(value, (uint64_t)record->value < node_count);
}

static void check_emitted(Walk *walk, const CgenPatternInstruction *record, uint32_t node_count) {
    if (record->operation != CGEN_PSEUDO_COPY && record->operation != CGEN_PATTERN_TEST)
        INDEX(operation, OPERATIONS);
    const CgenPatternOperand *operands = TABLE(CgenPatternOperand, PATTERN_OPERANDS);
    if (RUN(first_operand, record->operand_count, PATTERN_OPERANDS))
        for (uint32_t i = 0; i < record->operand_count; i++)
            check_template(walk, &operands[record->first_operand + i], node_count);
}

static void check_pattern(Walk *walk) {
    const CgenPattern *record = walk->record;
    const CgenPatternNode *nodes = TABLE(CgenPatternNode, PATTERN_NODES);
    const CgenPatternInstruction *emitted = TABLE(CgenPatternInstruction, PATTERN_INSTRUCTIONS);
    REQUIREMENT();
    EXPECT(node_count, record->node_count && record->node_count <= CGEN_MAX_PATTERN_NODES);
    if (RUN(first_node, record->node_count, PATTERN_NODES))
        for (uint32_t i = 0; i < record->node_count; i++)
            check_node(walk, &nodes[record->first_node + i], i, record->node_count);
    if (RUN(first_instruction, record->instruction_count, PATTERN_INSTRUCTIONS))
        for (uint32_t i = 0; i < record->instruction_count; i++)
            check_emitted(walk, &emitted[record->first_instruction + i], record->node_count);
}

/* Counters and hazards. */

static void check_step(Walk *walk) {
    const CgenStep *record = walk->record;
    if (walk->index)
        RUN(operations, COUNT(OPERATIONS) / 64 + 1, OPERATION_SETS);
    if (record->flags & CGEN_STEP_ATTRIBUTE)
        INDEX(attribute, ATTRIBUTES);
    RUN(first_register, record->register_count, REGISTERS);
}

static void check_item_operand(Walk *walk, const CgenOperand *record) {
    if (record->kind == CGEN_OPERAND_REGISTER)
        RUN(id, MAX(record->size, 1), REGISTERS);
    else if (record->kind == CGEN_OPERAND_ATTRIBUTE)
        INDEX(id, ATTRIBUTES);
    else if (record->kind == CGEN_OPERAND_VIRTUAL)
        AT_MOST(id, MAX_OPERANDS - 1);
    else
        AT_MOST(kind, CGEN_OPERAND_IMMEDIATE);
}

static void check_wait(Walk *walk) {
    const CgenWait *record = walk->record;
    INDEX(operation, OPERATIONS);
    REQUIREMENT();
    AT_MOST(counters, (1u << CGEN_MAX_COUNTERS) - 1);
    check_item_operand(walk, &record->leading);
}

static void check_event(Walk *walk) {
    const CgenEvent *record = walk->record;
    TEXT(name);
    INDEX(step, STEPS);
    REQUIREMENT();
    AT_MOST(counter, CGEN_MAX_COUNTERS - 1);
}

static void check_hazard(Walk *walk) {
    const CgenHazard *record = walk->record;
    TEXT(name);
    REQUIREMENT();
    INDEX(first, STEPS);
    INDEX(middle, STEPS);
    RUN(last.first, record->last.count, STEPS);
    RUN(endings.first, record->endings.count, STEPS);
    INDEX(clock, STEPS);
    INDEX(remedy, SEQUENCE_ITEMS);
}

static void check_sequence(Walk *walk) {
    const CgenSequenceName *record = walk->record;
    TEXT(name);
    REQUIREMENT();
    RUN(first_item, record->item_count, SEQUENCE_ITEMS);
}

static void check_item(Walk *walk) {
    const CgenSequenceItem *record = walk->record;
    INDEX(operation, OPERATIONS);
    AT_MOST(counters, (1u << CGEN_MAX_COUNTERS) - 1);
    if (AT_MOST(operand_count, CGEN_MAX_ITEM_OPERANDS))
        for (uint32_t i = 0; i < record->operand_count; i++)
            check_item_operand(walk, &record->operands[i]);
}

static void check_role(Walk *walk) {
    const CgenRole *record = walk->record;
    AT_MOST(kind, CGEN_ROLE_RELEASE);
    REQUIREMENT();
    INDEX(step, STEPS);
    INDEX(operation, OPERATIONS);
    if (record->kind == CGEN_ROLE_RELEASE)
        RUN(numbers[3], record->numbers[4], SEQUENCE_ITEMS);
}

/* The tables. */

typedef struct Table {
    const char *name;
    size_t record_size;
    void (*check)(Walk *);
    bool is_checked_at_load;
    uint32_t least, most; /* records; a `most` of 0 is no limit */
} Table;

#define ROW(section, Type, ...) \
    [CGEN_SECTION_##section] = {.name = #section, .record_size = sizeof(Type), .check = __VA_ARGS__}

static const Table tables[CGEN_SECTION_COUNT] = {
    ROW(STRINGS, char, NULL, .least = 1),
    ROW(NAMES, CgenName, check_name, .least = 1),
    ROW(FEATURES, CgenFeature, check_named, .most = 64 * CGEN_FEATURE_WORDS),
    ROW(PROCESSORS, CgenProcessor, check_processor, true, .least = 1),
    ROW(REQUIREMENTS, CgenRequirement, NULL, .least = 1, .most = CGEN_MAX_REQUIREMENTS),
    ROW(PARAMETERS, CgenTunable, check_parameter, true),
    ROW(SETTINGS, CgenSetting, check_setting, true),
    ROW(TRAITS, uint32_t, check_named, .most = 64 * CGEN_TRAIT_WORDS),
    ROW(INTRINSICS, CgenIntrinsic, check_intrinsic),
    ROW(BANKS, CgenBank, check_bank, true, .most = CGEN_MAX_BANKS),
    ROW(ALIGNMENTS, CgenAlignment, check_alignment, true),
    ROW(REGISTERS, CgenRegister, check_register),
    ROW(REGISTER_NAMES, CgenRegisterName, check_register_name),
    ROW(CONSTANTS, CgenConstant, check_constant),
    ROW(CODES, uint16_t, check_code),
    ROW(OPERATIONS, CgenOperation, check_operation),
    ROW(OPERANDS, CgenOperandInfo, check_operand),
    ROW(IMPLICITS, CgenImplicit, check_implicit),
    ROW(ATTRIBUTES, CgenAttribute, check_named),
    ROW(WORDS, CgenWord, check_word),
    ROW(FORMS, CgenForm, check_form),
    ROW(LAYOUTS, CgenLayout, check_layout),
    ROW(SLOTS, CgenSlot, check_slot),
    ROW(PIECES, CgenPiece, check_piece),
    ROW(DECODE_GROUPS, CgenDecodeGroup, check_decode_group),
    ROW(DECODE_ENTRIES, CgenDecodeEntry, check_decode_entry),
    ROW(MNEMONIC_FORMS, uint16_t, check_mnemonic_form),
    ROW(RELOCATIONS, CgenRelocationName, check_named),
    ROW(SIGNATURES, uint32_t, NULL),
    ROW(PATTERN_STARTS, uint32_t, check_pattern_start),
    ROW(PATTERNS, CgenPattern, check_pattern),
    ROW(PATTERN_NODES, CgenPatternNode, NULL),
    ROW(PATTERN_INSTRUCTIONS, CgenPatternInstruction, NULL),
    ROW(PATTERN_OPERANDS, CgenPatternOperand, NULL),
    ROW(OPERATION_SETS, uint64_t, NULL),
    ROW(STEPS, CgenStep, check_step),
    ROW(WAITS, CgenWait, check_wait),
    ROW(EVENTS, CgenEvent, check_event, .most = CGEN_MAX_EVENTS),
    ROW(HAZARDS, CgenHazard, check_hazard),
    ROW(SEQUENCES, CgenSequenceName, check_sequence),
    ROW(SEQUENCE_ITEMS, CgenSequenceItem, check_item),
    ROW(ROLES, CgenRole, check_role),
};

/* Returns the table in which the walk has stopped at a fault, or NULL. */
static const Table *walk_tables(Walk *walk, bool is_loading) {
    for (uint32_t id = 0; id < CGEN_SECTION_COUNT; id++) {
        const Table *table = &tables[id];
        if (!table->check || (is_loading && !table->is_checked_at_load))
            continue;
        for (walk->index = 0; walk->index < walk->image->sections[id].count; walk->index++) {
            walk->record = CGEN_RECORDS(walk->image, char, id) + walk->index * table->record_size;
            table->check(walk);
            if (walk->field)
                return table;
        }
    }
    return NULL;
}

static bool sections_fit(const CgenImage *image) {
    for (uint32_t id = 0; id < CGEN_SECTION_COUNT; id++) {
        CgenSection section = image->sections[id];
        if (section.offset % 8 || section.count < tables[id].least ||
            (tables[id].most && section.count > tables[id].most) ||
            section.offset + (uint64_t)section.count * tables[id].record_size > image->size)
            return false;
    }
    return true;
}

static bool header_is_sound(Walk *walk) {
    const CgenImage *record = walk->image;
    int64_t integers = (int64_t)record->greatest_constant - record->least_constant + 1;
    return TEXT(name) && INDEX(halves_requirement, REQUIREMENTS) &&
           record->wide_literal_after < CGEN_MAX_WORDS && integers <= MAX(COUNT(CONSTANTS), 1) &&
           !(COUNT(NAMES) & (COUNT(NAMES) - 1)) && !TABLE(char, STRINGS)[COUNT(STRINGS) - 1];
}

const char *image_problem(const void *bytes, uint64_t size) {
    const CgenImage *image = bytes;
    if (size < sizeof *image || (uintptr_t)bytes % 8 || image->magic != CGEN_IMAGE_MAGIC)
        return "its image is not a compiled description";
    if (image->version != CGEN_IMAGE_VERSION)
        return "its description was compiled for another version of cgen";
    if (image->size > size || image->size < sizeof *image)
        return "its description is cut short";
    Walk walk = {.image = image};
    if (!sections_fit(image) || !header_is_sound(&walk) || walk_tables(&walk, true))
        return "a table of its description is damaged";
    return NULL;
}

char *image_fault(const CgenImage *image) {
    Walk walk = {.image = image};
    const Table *table = walk_tables(&walk, false);
    if (table)
        return g_strdup_printf("in record %u of CGEN_SECTION_%s, '%s' is out of range", walk.index,
                               table->name, walk.field);
    bool is_whole = image_checksum(image) == ((const uint64_t *)image)[image->size / 8 - 1];
    return is_whole ? NULL
                    : g_strdup("a table of its description is damaged, as its checksum is wrong");
}
