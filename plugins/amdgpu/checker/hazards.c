/* Applies the tables of hazards to one instruction after another. rules.h explains their rows. */
#include <stdio.h>
#include <string.h>

#include "rules.h"

enum { MOST_RULES = 64 };

typedef uint64_t Rows; /* a bit for each of the processor's rules */

#define FOR_EACH_ROW(row, rows) \
    for (Rows rest = (rows), row; rest && (row = (Rows)__builtin_ctzll(rest), 1); rest &= rest - 1)

typedef struct Hazards {
    const Rule *rules[MOST_RULES];
    uint32_t count;
    Rows chosen;
    PendingSet started; /* by the current instruction */
} Hazards;

static void add_rules(Checker *checker, const Rule *table) {
    Hazards *hazards = checker->hazards;
    for (const Rule *rule = table; rule->needs; rule++) {
        if (!has(checker, rule->needs))
            continue;
        if (hazards->count == MOST_RULES)
            fail(checker, "the processor has more than %d rules", MOST_RULES);
        hazards->rules[hazards->count++] = rule;
    }
}

void learn_hazards(Checker *checker) {
    checker->hazards = allocate(checker, sizeof(Hazards));
    add_rules(checker, wait_state_rules);
    add_rules(checker, matrix_rules);
    add_rules(checker, rdna_rules);
}

/* A mark's row comes before the rows that follow it. */
void choose_hazards(Checker *checker) {
    Hazards *hazards = checker->hazards;
    Classes present = checker->function.classes;
    uint32_t wanted_marks = 0;
    hazards->chosen = 0;
    hazards->started = (PendingSet){0};
    for (uint32_t row = hazards->count; row--;) {
        const Rule *rule = hazards->rules[row];
        bool is_wanted =
            (rule->second.any & present) || (rule->sets && wanted_marks >> rule->sets & 1);
        if (is_wanted && ((rule->first.any & present) || rule->is_assumed)) {
            hazards->chosen |= (Rows)1 << row;
            wanted_marks |= 1U << rule->follows;
        }
    }
}

static const Rule *rule_of(const Checker *checker, const Pending *pending) {
    return checker->hazards->rules[pending->rule];
}

/* In wait states or counted instructions; 0 if no number ends it. */
static uint32_t duration(const Checker *checker, const Pending *pending) {
    const uint8_t *states = rule_of(checker, pending)->states;
    bool is_by_passes = states[PASSES_8];
    return states[is_by_passes ? checker->function.instructions[pending->origin].passes : 0];
}

static int32_t time_left(const Checker *checker, const Pending *pending) {
    return (int32_t)duration(checker, pending) - pending->age;
}

static uint32_t time_taken(const Rule *rule, const Instruction *instruction) {
    return rule->counted ? (instruction->classes & rule->counted) != 0 : instruction->wait_states;
}

static Rows rows_in(const PendingSet *set) {
    Rows rows = 0;
    for (uint32_t index = 0; index < set->count; index++)
        rows |= (Rows)1 << set->items[index].rule;
    return rows;
}

static bool touches(const Match *match, const Instruction *instruction, Range range) {
    FOR_EACH_ACCESS(access, instruction)
        if (access_matches(match, access) && overlap(access->range, range))
            return true;
    return false;
}

/* For an instruction that matches the rule's `second`. Sets the registers that are concerned. */
static bool runs_into(const Checker *checker, const Pending *pending,
                      const Instruction *instruction, Range *range) {
    const Rule *rule = rule_of(checker, pending);
    Encounter encounter = {&checker->function.instructions[pending->origin], instruction, NULL,
                           pending};
    *range = pending->range;
    if (!rule->second.uses || !pending->range.end || rule->is_for_any_register)
        return !rule->applies || rule->applies(encounter);
    if (pending->partner.end && !touches(&rule->second, instruction, pending->partner))
        return false;
    FOR_EACH_ACCESS(access, instruction) {
        encounter.access = access;
        if (access_matches(&rule->second, access) && overlap(access->range, pending->range) &&
            (!rule->applies || rule->applies(encounter))) {
            *range = common_part(access->range, pending->range);
            return true;
        }
    }
    return false;
}

static bool is_rewritten(const Checker *checker, const Pending *pending,
                         const Instruction *instruction) {
    static const Match write = {SALU | VALU, WRITES, SCALAR | VGPR};
    return rule_of(checker, pending)->is_for_last_write && (instruction->classes & write.any) &&
           (touches(&write, instruction, pending->range) ||
            touches(&write, instruction, pending->partner));
}

/* Ends the hazards of the cured rows, and lets the instruction's time pass for the others. */
static void pass_time(const Checker *checker, PendingSet *set, const Instruction *instruction,
                      Rows cured) {
    uint32_t kept = 0;
    for (const Pending *pending = set->items; pending < set->items + set->count; pending++) {
        uint32_t end = duration(checker, pending);
        uint32_t age = end ? pending->age + time_taken(rule_of(checker, pending), instruction) : 0;
        if ((cured >> pending->rule & 1) || (end && age >= end) ||
            is_rewritten(checker, pending, instruction))
            continue;
        set->items[kept] = *pending;
        set->items[kept++].age = (uint8_t)age;
    }
    set->count = kept;
}

static Rows rows_with_remedy(const Hazards *hazards, const char *remedy) {
    Rows rows = 0;
    for (uint32_t row = 0; remedy && row < hazards->count; row++)
        if (hazards->rules[row]->remedy && strcmp(hazards->rules[row]->remedy, remedy) == 0)
            rows |= (Rows)1 << row;
    return rows;
}

/* After an error, goes on as if the remedy were there, so that it is asked for once. */
static void report_missing(Checker *checker, PendingSet *set, uint32_t index, Pending pending,
                           Range range) {
    const Rule *rule = rule_of(checker, &pending);
    int32_t missing = rule->remedy ? 0 : time_left(checker, &pending);
    char no_op[16];
    (void)snprintf(no_op, sizeof no_op, "s_nop %d", missing - 1);
    report_fault(checker, (Fault){index, pending.origin, range, rule->text, rule->source,
                                  rule->remedy ? rule->remedy : no_op, rule->is_warning});
    if (rule->is_warning)
        pass_time(checker, set, &(Instruction){0}, (Rows)1 << pending.rule);
    else
        pass_time(checker, set, &(Instruction){.wait_states = (uint8_t)missing},
                  rows_with_remedy(checker->hazards, rule->remedy));
}

/* Errors go first, and among them the hazard that lasts longest. */
static int32_t urgency(const Checker *checker, const Pending *pending) {
    return time_left(checker, pending) - (rule_of(checker, pending)->is_warning ? UINT8_MAX : 0);
}

/* Returns false once nothing is in the way. */
static bool check_second(Checker *checker, PendingSet *set, uint32_t index, Rows threatening) {
    const Pending *worst = NULL;
    Range worst_range = {0}, range;
    for (const Pending *pending = set->items; pending < set->items + set->count; pending++) {
        if ((threatening >> pending->rule & 1) &&
            runs_into(checker, pending, &checker->function.instructions[index], &range) &&
            (!worst || urgency(checker, pending) > urgency(checker, worst))) {
            worst = pending;
            worst_range = range;
        }
    }
    if (worst)
        report_missing(checker, set, index, *worst, worst_range);
    return worst;
}

static void start(Checker *checker, Pending pending) {
    const Instruction *origin = &checker->function.instructions[pending.origin];
    const Rule *rule = rule_of(checker, &pending);
    bool has_time = rule->states[0] || rule->states[PASSES_8];
    pending.variant =
        rule->applies ? origin->operation * PASS_COUNTS + origin->passes : origin->passes;
    if (!has_time || pending.age < duration(checker, &pending))
        add_pending(checker, &checker->hazards->started, pending);
}

/* Starts `fresh` for each mark of the set that its rule follows. */
static void start_after_marks(Checker *checker, const PendingSet *set, Pending fresh) {
    const Rule *rule = rule_of(checker, &fresh);
    const Instruction *instruction = &checker->function.instructions[fresh.origin];
    for (uint32_t index = 0; index < set->count; index++) {
        Pending mark = set->items[index];
        if (rule_of(checker, &mark)->sets != rule->follows)
            continue;
        if (rule->link == CONTINUES) {
            mark.rule = fresh.rule;
            mark.age += rule->states[0] ? time_taken(rule, instruction) : 0;
            start(checker, mark);
        } else if (rule->link == JOINS) {
            fresh.partner = mark.range;
            if (!overlap(fresh.range, mark.range))
                start(checker, fresh);
        } else if (!mark.range.end ||
                   overlap(fresh.range,
                           rule->link == SAME_PAIR ? aligned_to(mark.range, 2) : mark.range)) {
            start(checker, fresh);
            return;
        }
    }
}

static void start_row(Checker *checker, const PendingSet *set, Pending fresh) {
    const Rule *rule = rule_of(checker, &fresh);
    if (!rule->follows)
        start(checker, fresh);
    else
        start_after_marks(checker, set, fresh);
    if (rule->link == SAME_PAIR)
        start_after_marks(checker, &checker->hazards->started, fresh);
}

static void start_hazards(Checker *checker, const PendingSet *set, uint32_t index) {
    const Instruction *instruction = &checker->function.instructions[index];
    checker->hazards->started.count = 0;
    FOR_EACH_ROW(row, checker->hazards->chosen) {
        const Rule *rule = checker->hazards->rules[row];
        Pending fresh = {.origin = index, .rule = (uint16_t)row};
        if (!matches(&rule->first, instruction))
            continue;
        if (!rule->first.uses)
            start_row(checker, set, fresh);
        FOR_EACH_ACCESS(access, instruction) {
            Range all = access->range;
            uint16_t step = rule->is_for_last_write ? 2 : all.end - all.start;
            for (uint16_t at = all.start; access_matches(&rule->first, access) && at < all.end;
                 at += step) {
                fresh.range = common_part(all, (Range){at, at + step});
                start_row(checker, set, fresh);
            }
        }
    }
}

void enter_hazards(Checker *checker, PendingSet *set) {
    FOR_EACH_ROW(row, checker->hazards->chosen)
        if (checker->hazards->rules[row]->is_assumed)
            add_pending(checker, set,
                        (Pending){CALLER, (uint16_t)row, .range = registers(0, FIRST_M0)});
}

void step_hazards(Checker *checker, PendingSet *set, uint32_t index) {
    const Instruction *instruction = &checker->function.instructions[index];
    Rows threatening = 0, cured = 0;
    FOR_EACH_ROW(row, rows_in(set)) {
        const Rule *rule = checker->hazards->rules[row];
        threatening |= (Rows)matches(&rule->second, instruction) << row;
        for (size_t cure = 0; cure < COUNT_OF(rule->cures); cure++)
            cured |= (Rows)matches(&rule->cures[cure], instruction) << row;
    }
    while (threatening && check_second(checker, set, index, threatening)) {
    }
    start_hazards(checker, set, index);
    pass_time(checker, set, instruction, cured);
    for (uint32_t started = 0; started < checker->hazards->started.count; started++)
        add_pending(checker, set, checker->hazards->started.items[started]);
    if (instruction->classes & CALL) {
        set->count = 0;
        enter_hazards(checker, set);
    }
}
