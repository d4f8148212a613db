/* The `hazard` statement:
 *
 *     hazard NAME [sticky] [pairs] [flushed] [inherited]
 *         first STEP
 *         [middle STEP]
 *         last STEP, ...
 *         [within [passes] N [of STEP]]
 *         [until STEP | wait COUNTER..., ...]
 *         [remedy ITEM] */
#include "description/timing.h"

/* A timer's time must fit in a word when it is written in unary, passes included. */
enum { LONGEST_DISTANCE = 32 };

static void read_distance(TimingTables *tables, Line *line, CgenHazard *hazard) {
    hazard->flags |= CGEN_HAZARD_TIMED;
    if (line_accept(line, "passes")) {
        hazard->flags |= CGEN_HAZARD_ADDS_PASSES;
        if (line_at_end(line))
            return;
    }
    int64_t sign = line_accept(line, "-") ? -1 : 1;
    line_accept(line, "+");
    int64_t distance = line_take_number(line);
    if (distance < 0 || distance > LONGEST_DISTANCE)
        line_fail(line, "a distance is from 0 to %d", LONGEST_DISTANCE);
    hazard->distance = (int16_t)(sign * distance);
    if (line_accept(line, "of"))
        hazard->clock = take_step(tables, line);
}

static CgenSteps take_steps(TimingTables *tables, Line *line) {
    int32_t named = find_timing_name(tables->step_lists, line_peek(line));
    if (named != CGEN_NOT_FOUND) {
        TimingName list = tables->step_lists.items[named];
        line_take(line, "steps");
        return (CgenSteps){(uint16_t)list.first, (uint16_t)list.count};
    }
    CgenSteps steps = {take_step(tables, line), 1};
    for (; line_accept(line, ","); steps.count++)
        take_step(tables, line);
    return steps;
}

/* steps NAME = STEP, ... */
void read_step_list(TimingTables *tables, Line *line) {
    const char *name = line_take(line, "a name");
    line_expect(line, "=");
    CgenSteps steps = take_steps(tables, line);
    PUSH(tables->arena, tables->step_lists, (TimingName){name, NULL, steps.first, steps.count});
}

static void read_last_steps(TimingTables *tables, Line *line, CgenHazard *hazard) {
    if (hazard->last.count)
        line_fail(line, "a hazard has one 'last' line, with commas between its steps");
    hazard->last = take_steps(tables, line);
}

static void read_endings(TimingTables *tables, Line *line, CgenHazard *hazard) {
    if (hazard->endings.count || hazard->ending_counters)
        line_fail(line, "a hazard has one 'until' line, with commas between its endings");
    hazard->endings.first = (uint16_t)description_count(tables->description, CGEN_SECTION_STEPS);
    do {
        if (line_accept(line, "wait")) {
            hazard->ending_counters |= take_counters(tables, line);
        } else {
            take_step(tables, line);
            hazard->endings.count++;
        }
    } while (line_accept(line, ","));
}

static void read_clause(TimingTables *tables, Line *line, CgenHazard *hazard) {
    if (line_accept(line, "first"))
        hazard->first = take_step(tables, line);
    else if (line_accept(line, "middle"))
        hazard->middle = take_step(tables, line);
    else if (line_accept(line, "last"))
        read_last_steps(tables, line, hazard);
    else if (line_accept(line, "within"))
        read_distance(tables, line, hazard);
    else if (line_accept(line, "until"))
        read_endings(tables, line, hazard);
    else if (line_accept(line, "remedy"))
        hazard->remedy = take_item(tables, line);
    else
        line_fail(line, "expected first, middle, last, within, until or remedy");
    line_expect_end(line);
}

static bool refers_to_subject(const TimingTables *tables, uint32_t index) {
    const CgenSequenceItem *item =
        &RECORDS(tables->description, CgenSequenceItem, CGEN_SECTION_SEQUENCE_ITEMS)[index];
    for (uint32_t at = 0; at < item->operand_count; at++)
        if (item->operands[at].kind == CGEN_OPERAND_VIRTUAL)
            return true;
    return false;
}

static void check_hazard(const TimingTables *tables, const Line *line, const CgenHazard *hazard) {
    bool is_timed = hazard->flags & CGEN_HAZARD_TIMED;
    if (!hazard->first || !hazard->last.count)
        line_fail(line, "a hazard needs a 'first' and a 'last' line");
    if (!is_timed && !hazard->endings.count && !hazard->ending_counters && !hazard->remedy)
        line_fail(line, "a hazard needs a 'within', an 'until' or a 'remedy' line");
    if (hazard->flags & CGEN_HAZARD_FLUSHED && refers_to_subject(tables, hazard->remedy))
        line_fail(line, "a flushed hazard has no last step whose operands its remedy could take");
    if (hazard->clock && !hazard->remedy)
        line_fail(line, "no-operations do not count toward this distance, so it needs a 'remedy'");
    if (hazard->flags & CGEN_HAZARD_STICKY && (is_timed || !hazard->middle))
        line_fail(line, "a sticky hazard has a 'middle' line and no 'within' line");
    if (hazard->flags & CGEN_HAZARD_INHERITED && (is_timed || hazard->middle))
        line_fail(line, "an inherited hazard has neither a 'middle' nor a 'within' line");
}

void read_hazard(TimingTables *tables, Line *line) {
    CgenHazard hazard = {.name = description_intern(tables->description, line_take(line, "a name")),
                         .requirement = (uint16_t)tables->requirement};
    hazard.flags |= line_accept(line, "sticky") ? CGEN_HAZARD_STICKY : 0;
    hazard.flags |= line_accept(line, "pairs") ? CGEN_HAZARD_PAIRS : 0;
    hazard.flags |= line_accept(line, "flushed") ? CGEN_HAZARD_FLUSHED : 0;
    hazard.flags |= line_accept(line, "inherited") ? CGEN_HAZARD_INHERITED : 0;
    for (Line *clause = line->children; clause; clause = clause->next)
        read_clause(tables, clause, &hazard);
    check_hazard(tables, line, &hazard);
    APPEND_RECORD(tables->description, CGEN_SECTION_HAZARDS, hazard);
}
