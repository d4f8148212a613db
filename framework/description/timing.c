/* The `timing` block, whose statements make the tables of 01-target/image_timing.h. A block holds
 * where its requirement does, and one that no processor of the description can meet is skipped, so
 * a generation inherits only what still applies to it. */
#include "description/timing.h"

#include "00-support/bits.h"

enum { MOST_PASSES = 32, WIDEST_COUNTER = 8 };

static uint32_t take_bounded(Line *line, int64_t least, int64_t most) {
    int64_t number = line_take_number(line);
    if (number < least || number > most)
        line_fail(line, "expected a number from %lld to %lld", (long long)least, (long long)most);
    return (uint32_t)number;
}

/* `[15:14, 3:0]` or `[7]`, as a mask. */
static uint32_t take_field(Line *line) {
    uint64_t field = 0;
    line_expect(line, "[");
    do {
        uint32_t high = take_bounded(line, 0, 31);
        uint32_t low = line_accept(line, ":") ? take_bounded(line, 0, high) : high;
        field |= low_bits(high + 1) & ~low_bits(low);
    } while (line_accept(line, ","));
    line_expect(line, "]");
    return (uint32_t)field;
}

static uint32_t declare_counter(TimingTables *tables, Line *line) {
    if (find_timing_name(tables->counters, line_peek(line)) == CGEN_NOT_FOUND) {
        if (tables->counters.count == CGEN_MAX_COUNTERS)
            line_fail(line, "a description has at most %d counters", CGEN_MAX_COUNTERS);
        PUSH(tables->arena, tables->counters, (TimingName){.name = line_peek(line)});
    }
    return take_counter(tables, line);
}

/* wait OPERATION [OPERAND]: COUNTER[BITS]... */
static void read_wait(TimingTables *tables, Line *line) {
    CgenWait wait = {.operation = (uint16_t)line_take_name(line, CGEN_NAME_OPERATION),
                     .requirement = (uint16_t)tables->requirement};
    if (!at_end_of_list(line))
        wait.leading = take_item_operand(tables, line);
    line_expect(line, ":");
    do {
        uint32_t counter = declare_counter(tables, line);
        wait.counters |= 1u << counter;
        wait.fields[counter] = take_field(line);
        if (__builtin_popcount(wait.fields[counter]) > WIDEST_COUNTER)
            line_fail(line, "a counter has at most %d bits", WIDEST_COUNTER);
    } while (!line_at_end(line));
    APPEND_RECORD(tables->description, CGEN_SECTION_WAITS, wait);
}

/* A name stands for all the events so far that have it, and `*` for all of them. */
static uint32_t take_events(const TimingTables *tables, Line *line) {
    Description *description = tables->description;
    const CgenEvent *events = RECORDS(description, CgenEvent, CGEN_SECTION_EVENTS);
    uint32_t all = 0;
    do {
        const char *name = line_take(line, "an event");
        uint32_t named = 0;
        for (uint32_t at = 0; at < description_count(description, CGEN_SECTION_EVENTS); at++)
            if (!strcmp(name, "*") || !strcmp(name, description_text(description, events[at].name)))
                named |= 1u << at;
        if (!named)
            line_fail(line, "unknown event '%s'", name);
        all |= named;
    } while (!at_end_of_list(line));
    return all;
}

/* event NAME on COUNTER [FLAG...] [within EVENT...]: STEP */
static void read_event(TimingTables *tables, Line *line) {
    static const char *const flags[] = {"unordered", "holds-sources", "overwrites",
                                        "outlives-calls"};
    if (description_count(tables->description, CGEN_SECTION_EVENTS) == CGEN_MAX_EVENTS)
        line_fail(line, "a description has at most %d events", CGEN_MAX_EVENTS);
    CgenEvent event = {.name = description_intern(tables->description, line_take(line, "a name")),
                       .requirement = (uint16_t)tables->requirement};
    line_expect(line, "on");
    event.counter = (uint16_t)take_counter(tables, line);
    for (size_t flag = 0; flag < COUNT_OF(flags); flag++)
        event.flags |= line_accept(line, flags[flag]) << flag;
    if (line_accept(line, "within"))
        event.outer = take_events(tables, line);
    line_expect(line, ":");
    event.step = take_step(tables, line);
    APPEND_RECORD(tables->description, CGEN_SECTION_EVENTS, event);
}

/* without NAME...: inherited events and hazards that the description's processors do not have. */
static void read_without(TimingTables *tables, Line *line) {
    Description *description = tables->description;
    uint16_t never = (uint16_t)requirement_never(description);
    CgenEvent *events = RECORDS(description, CgenEvent, CGEN_SECTION_EVENTS);
    CgenHazard *hazards = RECORDS(description, CgenHazard, CGEN_SECTION_HAZARDS);
    if (tables->requirement)
        line_fail(line, "'without' holds for all processors, so its block can require nothing");
    do {
        const char *text = line_take(line, "an event or a hazard");
        uint32_t name = description_intern(description, text);
        bool is_known = false;
        for (uint32_t at = 0; at < description_count(description, CGEN_SECTION_EVENTS); at++)
            if (events[at].name == name) {
                events[at].requirement = never;
                is_known = true;
            }
        for (uint32_t at = 0; at < description_count(description, CGEN_SECTION_HAZARDS); at++)
            if (hazards[at].name == name) {
                hazards[at].requirement = never;
                is_known = true;
            }
        if (!is_known)
            line_fail(line, "unknown event or hazard '%s'", text);
    } while (!line_at_end(line));
}

/* sequence NAME... = ITEM; ... */
static void read_sequence(TimingTables *tables, Line *line) {
    Names names = {0};
    do {
        Names expanded = expand_braces(line, line_take(line, "a name"));
        for (uint32_t index = 0; index < expanded.count; index++)
            PUSH(tables->arena, names, expanded.items[index]);
    } while (!line_accept(line, "="));
    CgenSequenceName sequence = {.requirement = (uint16_t)tables->requirement};
    if (!line_accept(line, "nothing"))
        sequence.first_item = take_items(tables, line, &sequence.item_count);
    for (uint32_t index = 0; index < names.count; index++) {
        sequence.name = description_intern(tables->description, names.items[index]);
        APPEND_RECORD(tables->description, CGEN_SECTION_SEQUENCES, sequence);
    }
}

static void add_role(const TimingTables *tables, CgenRoleKind kind, CgenRole role) {
    role.kind = kind;
    role.requirement = (uint16_t)tables->requirement;
    APPEND_RECORD(tables->description, CGEN_SECTION_ROLES, role);
}

static uint32_t take_labelled(Line *line, const char *label, int64_t least, int64_t most) {
    line_expect(line, label);
    return take_bounded(line, least, most);
}

static uint16_t take_subject(TimingTables *tables, Line *line, const char *separator) {
    line_expect(line, separator);
    return take_step(tables, line);
}

/* await EVENT... before STEP */
static void read_await(TimingTables *tables, Line *line) {
    CgenRole role = {.numbers = {take_events(tables, line)}};
    role.step = take_subject(tables, line, "before");
    add_role(tables, CGEN_ROLE_AWAITS, role);
}

/* passes N: STEP */
static void read_passes(TimingTables *tables, Line *line) {
    CgenRole role = {.numbers = {take_bounded(line, 1, MOST_PASSES)}};
    role.step = take_subject(tables, line, ":");
    add_role(tables, CGEN_ROLE_PASSES, role);
}

/* nop OPERATION most N */
static void read_nop(TimingTables *tables, Line *line) {
    CgenRole role = {.operation = (uint16_t)line_take_name(line, CGEN_NAME_OPERATION)};
    role.numbers[0] = take_labelled(line, "most", 1, UINT8_MAX);
    add_role(tables, CGEN_ROLE_NOP, role);
}

/* clause OPERATION most N: STEP, ... */
static void read_clause(TimingTables *tables, Line *line) {
    CgenRole role = {.operation = (uint16_t)line_take_name(line, CGEN_NAME_OPERATION)};
    role.numbers[0] = take_labelled(line, "most", 2, UINT16_MAX);
    line_expect(line, ":");
    do {
        role.step = take_step(tables, line);
        add_role(tables, CGEN_ROLE_CLAUSE, role);
    } while (line_accept(line, ","));
}

/* pipe depth N cycles N code N: STEP */
static void read_pipe(TimingTables *tables, Line *line) {
    static const char *const labels[] = {"depth", "cycles", "code"};
    CgenRole role = {0};
    for (size_t index = 0; index < COUNT_OF(labels); index++)
        role.numbers[index] = take_labelled(line, labels[index], 0, UINT8_MAX);
    role.step = take_subject(tables, line, ":");
    add_role(tables, CGEN_ROLE_PIPE, role);
}

/* delay OPERATION first[BITS] skip[BITS] second[BITS] most N */
static void read_delay(TimingTables *tables, Line *line) {
    static const char *const labels[] = {"first", "skip", "second"};
    CgenRole role = {.operation = (uint16_t)line_take_name(line, CGEN_NAME_OPERATION)};
    for (size_t index = 0; index < COUNT_OF(labels); index++) {
        line_expect(line, labels[index]);
        role.numbers[index] = take_field(line);
    }
    role.numbers[COUNT_OF(labels)] = take_labelled(line, "most", 0, UINT8_MAX);
    add_role(tables, CGEN_ROLE_DELAY, role);
}

/* release above N during EVENT... unless EVENT... before STEP = ITEM; ... */
static void read_release(TimingTables *tables, Line *line) {
    CgenRole role = {.numbers[2] = take_labelled(line, "above", 0, UINT16_MAX)};
    line_expect(line, "during");
    role.numbers[0] = take_events(tables, line);
    line_expect(line, "unless");
    role.numbers[1] = take_events(tables, line);
    role.step = take_subject(tables, line, "before");
    line_expect(line, "=");
    uint16_t count = 0;
    role.numbers[3] = take_items(tables, line, &count);
    role.numbers[4] = count;
    add_role(tables, CGEN_ROLE_RELEASE, role);
}

static void read_statement(TimingTables *tables, Line *line) {
    static const struct {
        const char *keyword;
        void (*read)(TimingTables *, Line *);
    } statements[] = {
        {"class", read_class},     {"registers", read_register_range},
        {"wait", read_wait},       {"event", read_event},
        {"await", read_await},     {"hazard", read_hazard},
        {"passes", read_passes},   {"sequence", read_sequence},
        {"nop", read_nop},         {"clause", read_clause},
        {"pipe", read_pipe},       {"delay", read_delay},
        {"release", read_release}, {"steps", read_step_list},
        {"without", read_without},
    };
    const char *keyword = line_take(line, "a statement");
    for (size_t index = 0; index < COUNT_OF(statements); index++) {
        if (!strcmp(keyword, statements[index].keyword)) {
            statements[index].read(tables, line);
            line_expect_end(line);
            return;
        }
    }
    line_fail(line, "'%s' is no statement of a timing block", keyword);
}

static TimingTables *tables_of(Description *description) {
    TimingTables *tables = description_state(description, timing_statements, sizeof *tables);
    if (!tables->description) {
        *tables =
            (TimingTables){.description = description, .arena = description_arena(description)};
        CgenStep no_step = {0};
        CgenSequenceItem no_item = {0};
        APPEND_RECORD(description, CGEN_SECTION_STEPS, no_step);
        APPEND_RECORD(description, CGEN_SECTION_SEQUENCE_ITEMS, no_item);
    }
    return tables;
}

static void read_timing(Description *description, Line *line) {
    TimingTables *tables = tables_of(description);
    tables->requirement = line_take_requirement(line);
    if (!requirement_is_possible(description, tables->requirement))
        return;
    for (Line *statement = line->children; statement; statement = statement->next)
        read_statement(tables, statement);
}

const StatementKind timing_statements[] = {{"timing", read_timing, NULL}, {0}};
