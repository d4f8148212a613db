/* The phrases that timing statements are made of: steps, which pick out instructions and their
 * registers, and items, which spell out instructions. */
#include "00-support/bits.h"
#include "description/timing.h"

enum { LAST_POSITION = 31 };

typedef struct Qualifier {
    const char *word;
    uint16_t flags;
} Qualifier;

static const Qualifier accesses[] = {
    {"reads", CGEN_STEP_READS},
    {"writes", CGEN_STEP_WRITES},
    {"touches", CGEN_STEP_READS | CGEN_STEP_WRITES},
    {0},
};

static const Qualifier operand_qualifiers[] = {
    {"whole", CGEN_STEP_WHOLE}, {"partial", CGEN_STEP_PART},    {"wide", CGEN_STEP_WIDE},
    {"same", CGEN_STEP_SAME},   {"shifted", CGEN_STEP_SHIFTED}, {0},
};

static const Qualifier instruction_qualifiers[] = {
    {"other", CGEN_STEP_OTHER},
    {"overlapping", CGEN_STEP_OVERLAPPING},
    {"mutable", CGEN_STEP_MUTABLE},
    {"compiled", CGEN_STEP_COMPILED},
    {"placed", CGEN_STEP_PLACED},
    {"unplaced", CGEN_STEP_UNPLACED},
    {0},
};

static uint16_t take_qualifiers(Line *line, const Qualifier *qualifiers) {
    uint16_t flags = 0;
    for (; qualifiers->word; qualifiers++)
        if (line_accept(line, qualifiers->word))
            flags |= qualifiers->flags;
    return flags;
}

int32_t find_timing_name(TimingNames names, const char *name) {
    for (uint32_t index = 0; index < names.count; index++)
        if (!strcmp(names.items[index].name, name))
            return (int32_t)index;
    return CGEN_NOT_FOUND;
}

bool at_end_of_list(const Line *line) {
    static const char *const words[] = {"",       ",",       ";",       ":",
                                        "=",      "with",    "without", "reads",
                                        "writes", "touches", "before",  "unless"};
    for (size_t index = 0; index < COUNT_OF(words); index++)
        if (!strcmp(line_peek(line), words[index]))
            return true;
    return false;
}

static uint32_t operation_count(const TimingTables *tables) {
    return description_count(tables->description, CGEN_SECTION_OPERATIONS);
}

/* A class, a trait, or a pattern of names. */
static const uint64_t *named_operations(const TimingTables *tables, const Line *line,
                                        const char *name) {
    int32_t class = find_timing_name(tables->classes, name);
    if (class != CGEN_NOT_FOUND)
        return tables->classes.items[class].operations;
    uint64_t *set = bitset_new(tables->arena, operation_count(tables));
    int32_t trait = description_find(tables->description, CGEN_NAME_TRAIT, name);
    if (trait == CGEN_NOT_FOUND) {
        Ids matches = matching_operations(line, name);
        for (uint32_t index = 0; index < matches.count; index++)
            bitset_add(set, matches.items[index]);
        return set;
    }
    const CgenOperation *operations =
        RECORDS(tables->description, CgenOperation, CGEN_SECTION_OPERATIONS);
    for (uint32_t operation = 1; operation < operation_count(tables); operation++)
        if (cgen_has_trait(&operations[operation].traits, (uint32_t)trait))
            bitset_add(set, operation);
    return set;
}

/* From left to right: a name adds operations, `-name` takes them out, and `&name` keeps only them.
 */
static void take_operations(const TimingTables *tables, Line *line, uint64_t *set) {
    do {
        const char *token = line_take(line, "a class, a trait or operations");
        bool is_marked = *token == '-' || *token == '&';
        const uint64_t *named = named_operations(tables, line, token + is_marked);
        for (uint32_t word = 0; word <= operation_count(tables) / 64; word++)
            set[word] = *token == '-'   ? set[word] & ~named[word]
                        : *token == '&' ? set[word] & named[word]
                                        : set[word] | named[word];
    } while (!at_end_of_list(line));
}

/* A later generation may restate a class, for the statements that follow. */
void read_class(TimingTables *tables, Line *line) {
    TimingName class = {.name = line_take(line, "a name"),
                        .operations = bitset_new(tables->arena, operation_count(tables))};
    line_expect(line, "=");
    take_operations(tables, line, class.operations);
    int32_t earlier = find_timing_name(tables->classes, class.name);
    if (earlier == CGEN_NOT_FOUND)
        PUSH(tables->arena, tables->classes, class);
    else
        tables->classes.items[earlier] = class;
}

static TimingName take_registers(const TimingTables *tables, Line *line) {
    int32_t range = find_timing_name(tables->ranges, line_peek(line));
    if (range != CGEN_NOT_FOUND) {
        line_take(line, "registers");
        return tables->ranges.items[range];
    }
    uint32_t id = line_take_name(line, CGEN_NAME_REGISTER_NAME);
    CgenRegisterName name =
        RECORDS(tables->description, CgenRegisterName, CGEN_SECTION_REGISTER_NAMES)[id];
    return (TimingName){.first = name.number, .count = name.size ? name.size : 1};
}

void read_register_range(TimingTables *tables, Line *line) {
    const char *name = line_take(line, "a name");
    line_expect(line, "=");
    TimingName first = take_registers(tables, line);
    line_expect(line, "to");
    TimingName last = take_registers(tables, line);
    if (last.first < first.first)
        line_fail(line, "the range ends before it starts");
    PUSH(tables->arena, tables->ranges,
         (TimingName){name, NULL, first.first, last.first + last.count - first.first});
}

static uint32_t intern_operations(const TimingTables *tables, const uint64_t *set) {
    Description *description = tables->description;
    uint32_t words = operation_count(tables) / 64 + 1;
    const uint64_t *known = RECORDS(description, uint64_t, CGEN_SECTION_OPERATION_SETS);
    for (uint32_t start = 0; start < description_count(description, CGEN_SECTION_OPERATION_SETS);
         start += words)
        if (!memcmp(known + start, set, words * sizeof *set))
            return start;
    return description_append(description, CGEN_SECTION_OPERATION_SETS, set, sizeof *set, words);
}

static void take_positions(Line *line, CgenStep *step) {
    do {
        int64_t position = line_take_number(line);
        if (position < 0 || position > LAST_POSITION)
            line_fail(line, "an operand's position is from 0 to %d", LAST_POSITION);
        step->positions |= 1u << position;
    } while (!at_end_of_list(line));
}

uint16_t take_step(TimingTables *tables, Line *line) {
    CgenStep step = {.flags = take_qualifiers(line, instruction_qualifiers)};
    uint64_t *set = bitset_new(tables->arena, operation_count(tables));
    take_operations(tables, line, set);
    step.operations = intern_operations(tables, set);
    bool is_without = line_accept(line, "without");
    if (is_without || line_accept(line, "with")) {
        step.flags |= CGEN_STEP_ATTRIBUTE | (is_without ? CGEN_STEP_WITHOUT : 0);
        step.attribute = (uint16_t)line_take_name(line, CGEN_NAME_ATTRIBUTE);
        if (line_accept(line, "&"))
            step.attribute_bits = (uint32_t)line_take_number(line);
    }
    uint16_t access = take_qualifiers(line, accesses);
    if (access) {
        step.flags |= access | take_qualifiers(line, operand_qualifiers);
        TimingName registers = take_registers(tables, line);
        step.first_register = (uint16_t)registers.first;
        step.register_count = (uint16_t)registers.count;
        if (line_accept(line, "at"))
            take_positions(line, &step);
    }
    return (uint16_t)APPEND_RECORD(tables->description, CGEN_SECTION_STEPS, step);
}

uint32_t take_counter(const TimingTables *tables, Line *line) {
    const char *name = line_take(line, "a counter");
    int32_t counter = find_timing_name(tables->counters, name);
    if (counter == CGEN_NOT_FOUND)
        line_fail(line, "unknown counter '%s'; a 'wait' statement declares one", name);
    return (uint32_t)counter;
}

uint32_t take_counters(const TimingTables *tables, Line *line) {
    uint32_t counters = 0;
    do
        counters |= 1u << take_counter(tables, line);
    while (!at_end_of_list(line));
    return counters;
}

static bool at_attribute(const Line *line) {
    return line->cursor + 1 < line->token_count && !strcmp(line->tokens[line->cursor + 1], "=");
}

CgenOperand take_item_operand(const TimingTables *tables, Line *line) {
    int64_t number = 0;
    const char *token = line_peek(line);
    if (at_attribute(line)) {
        uint32_t attribute = line_take_name(line, CGEN_NAME_ATTRIBUTE);
        line_expect(line, "=");
        return (CgenOperand){
            .kind = CGEN_OPERAND_ATTRIBUTE, .id = attribute, .value = line_take_number(line)};
    }
    if (*token == '$' && token_is_number(token + 1, &number)) {
        line_take(line, "an operand");
        if (number < 0 || number > LAST_POSITION)
            line_fail(line, "an operand's position is from 0 to %d", LAST_POSITION);
        return (CgenOperand){.kind = CGEN_OPERAND_VIRTUAL, .size = 1, .id = (uint32_t)number};
    }
    if (token_is_number(token, &number))
        return (CgenOperand){
            .kind = CGEN_OPERAND_IMMEDIATE, .size = 1, .value = line_take_number(line)};
    TimingName registers = take_registers(tables, line);
    return (CgenOperand){
        .kind = CGEN_OPERAND_REGISTER, .size = (uint8_t)registers.count, .id = registers.first};
}

static void complete_operands(const TimingTables *tables, const Line *line,
                              CgenSequenceItem *item) {
    Description *description = tables->description;
    CgenOperation operation =
        RECORDS(description, CgenOperation, CGEN_SECTION_OPERATIONS)[item->operation];
    const CgenOperandInfo *infos = RECORDS(description, CgenOperandInfo, CGEN_SECTION_OPERANDS);
    uint32_t positional = 0;
    while (positional < item->operand_count &&
           item->operands[positional].kind != CGEN_OPERAND_ATTRIBUTE)
        positional++;
    if (positional != operation.operand_count)
        line_fail(line, "'%s' takes %u operands", description_text(description, operation.name),
                  operation.operand_count);
    for (uint32_t index = 0; index < positional; index++)
        item->operands[index].flags = infos[operation.first_operand + index].flags;
}

uint16_t take_item(const TimingTables *tables, Line *line) {
    CgenSequenceItem item = {0};
    if (line_accept(line, "wait"))
        item.counters = take_counters(tables, line);
    else if (!at_attribute(line))
        item.operation = (uint16_t)line_take_name(line, CGEN_NAME_OPERATION);
    while (!at_end_of_list(line)) {
        if (item.operand_count == CGEN_MAX_ITEM_OPERANDS)
            line_fail(line, "an item has at most %d operands", CGEN_MAX_ITEM_OPERANDS);
        item.operands[item.operand_count++] = take_item_operand(tables, line);
        line_accept(line, ",");
    }
    if (item.operation)
        complete_operands(tables, line, &item);
    return (uint16_t)APPEND_RECORD(tables->description, CGEN_SECTION_SEQUENCE_ITEMS, item);
}

uint16_t take_items(const TimingTables *tables, Line *line, uint16_t *count) {
    uint16_t first = take_item(tables, line);
    for (*count = 1; line_accept(line, ";"); ++*count)
        take_item(tables, line);
    return first;
}
