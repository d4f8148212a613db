/* Puts a remedy before each instruction that would complete a hazard.
 *
 * The pass tracks the hazards that have begun. One that ends by itself is a *timer* in a short
 * list: the registers concerned, and how much longer it runs. One that lasts until something ends
 * it is a set of *marked* registers. A hazard of three steps has a timer or set for what has made
 * the first step, and another for what has made the second and so is *armed*.
 *
 * Sets of hazards are words of bits, and an instruction's parts say which it can affect,
 * so most instructions are passed over after a few tests. Hazards that the function cannot
 * complete are left out from the start. */
#include "00-support/bits.h"
#include "14-waits/flow.h"
#include "14-waits/parts.h"
#include "14-waits/passes.h"

typedef struct Timer {
    uint8_t hazard;
    bool is_armed;
    uint8_t size; /* with `first`, the operand that began it; 0 if its step names no registers */
    uint8_t left;
    uint16_t first, operation;
} Timer;

typedef struct Marks {
    uint32_t begun, armed; /* indices into Hazards.words; the same if there is no middle step */
    uint32_t word_count;
} Marks;

typedef struct Hazards {
    Timing *timing;
    MachineFunction *machine;
    Arena *arena;
    uint64_t relevant, timed, sticky, flushed, inherited;
    uint64_t ended_by_counter[CGEN_MAX_COUNTERS];
    Marks marks[CGEN_MAX_HAZARDS];
    bool is_kernel;
    const Parts ***parts; /* by block and instruction */

    ARRAY(Timer) timers;
    uint64_t *words;
    uint64_t begun, armed; /* the hazards that have marks of each kind */
    uint64_t running;      /* those that have timers */

    const MachineInstruction *touched; /* the instruction that `touches` describes */
    Touches touches;
    Edits *edits;
} Hazards;

/* What must go before an instruction. */
typedef struct Need {
    uint64_t remedies;
    uint32_t wait_states;
    const MachineInstruction *subject; /* the one that calls for the remedies */
} Need;

static const CgenStep *step_at(const Hazards *hazards, uint32_t step) {
    return &hazards->timing->steps[step];
}

/* The next of some steps that has the instruction's operation, or NULL. */
static const CgenStep *next_step(const Hazards *hazards, CgenSteps *steps,
                                 const MachineInstruction *instruction) {
    while (steps->count) {
        uint32_t step = steps->first + --steps->count;
        if (step_has_operation(hazards->timing, step, instruction->operation))
            return step_at(hazards, step);
    }
    return NULL;
}

static Touches touches_of(Hazards *hazards, const MachineInstruction *instruction) {
    if (hazards->touched != instruction)
        gather_touches(hazards->timing, instruction, profile_of(hazards->timing, instruction),
                       &hazards->touches);
    hazards->touched = instruction;
    return hazards->touches;
}

static inline bool step_takes(const CgenStep *step, Touch touch) {
    if (!(step->flags & touch.access) ||
        !ranges_overlap(touch.first, touch.size, step->first_register, step->register_count))
        return false;
    bool is_whole = touch.size >= step->register_count;
    return (!step->positions || step->positions & touch.position) &&
           !(step->flags & (is_whole ? CGEN_STEP_PART : CGEN_STEP_WHOLE)) &&
           (touch.size > 2 || !(step->flags & CGEN_STEP_WIDE));
}

/* Whether the instruction makes the step, on whichever registers. */
static bool makes_step(Hazards *hazards, const CgenStep *step,
                       const MachineInstruction *instruction) {
    if (!step_admits(hazards->timing, step, instruction))
        return false;
    if (!step->register_count)
        return true;
    Touches touches = touches_of(hazards, instruction);
    for (uint32_t index = 0; index < touches.count; index++)
        if (step_takes(step, touches.items[index]))
            return true;
    return false;
}

static bool follows_registers(const Hazards *hazards, const CgenHazard *hazard,
                              const CgenStep *step) {
    const CgenStep *first = step_at(hazards, hazard->first);
    return step->register_count && step->register_count == first->register_count &&
           step->first_register == first->first_register;
}

/* Timers. */

static bool continues_timer(Hazards *hazards, Timer timer, const CgenStep *step,
                            const MachineInstruction *instruction) {
    if (step->flags & CGEN_STEP_OTHER && instruction->operation == timer.operation)
        return false;
    if (!follows_registers(hazards, hazards->timing->hazards[timer.hazard], step))
        return makes_step(hazards, step, instruction);
    Touches touches = touches_of(hazards, instruction);
    for (uint32_t index = 0; index < touches.count; index++) {
        Touch touch = touches.items[index];
        bool is_same = touch.first == timer.first && touch.size == timer.size;
        if (ranges_overlap(touch.first, touch.size, timer.first, timer.size) &&
            step_takes(step, touch) &&
            !(step->flags & (is_same ? CGEN_STEP_SHIFTED : CGEN_STEP_SAME)))
            return step_admits(hazards->timing, step, instruction);
    }
    return false;
}

static bool completes_timer(Hazards *hazards, Timer timer, const MachineInstruction *instruction) {
    CgenSteps steps = hazards->timing->hazards[timer.hazard]->last;
    for (const CgenStep *step; (step = next_step(hazards, &steps, instruction));)
        if (continues_timer(hazards, timer, step, instruction))
            return true;
    return false;
}

static void add_timer(Hazards *hazards, Timer timer) {
    PUSH(hazards->arena, hazards->timers, timer);
    hazards->running |= BIT(timer.hazard);
}

static void start_timers(Hazards *hazards, uint32_t index, const MachineInstruction *instruction,
                         const Parts *parts) {
    const CgenHazard *hazard = hazards->timing->hazards[index];
    const CgenStep *step = step_at(hazards, hazard->first);
    int32_t left =
        hazard->distance + (hazard->flags & CGEN_HAZARD_ADDS_PASSES ? parts->profile->passes : 0);
    if (left <= 0)
        return;
    Timer timer = {.hazard = (uint8_t)index,
                   .is_armed = !hazard->middle,
                   .left = (uint8_t)left,
                   .operation = instruction->operation};
    if (!step->register_count) {
        add_timer(hazards, timer);
        return;
    }
    Touches touches = touches_of(hazards, instruction);
    for (uint32_t at = 0; at < touches.count; at++) {
        if (step_takes(step, touches.items[at])) {
            timer.first = touches.items[at].first;
            timer.size = touches.items[at].size;
            add_timer(hazards, timer);
        }
    }
}

static void run_timers(Hazards *hazards, uint64_t ticking, uint32_t wait_states) {
    uint32_t kept = 0;
    hazards->running = 0;
    for (uint32_t index = 0; index < hazards->timers.count; index++) {
        Timer timer = hazards->timers.items[index];
        uint32_t passed = ticking & BIT(timer.hazard) ? wait_states : 0;
        if (timer.left <= passed)
            continue;
        timer.left -= passed;
        hazards->timers.items[kept++] = timer;
        hazards->running |= BIT(timer.hazard);
    }
    hazards->timers.count = kept;
}

static void arm_timers(Hazards *hazards, uint64_t which, const MachineInstruction *instruction) {
    for (uint32_t index = 0; index < hazards->timers.count; index++) {
        Timer *timer = &hazards->timers.items[index];
        const CgenStep *step = step_at(hazards, hazards->timing->hazards[timer->hazard]->middle);
        if (which & BIT(timer->hazard) && !timer->is_armed)
            timer->is_armed = continues_timer(hazards, *timer, step, instruction);
    }
}

/* Marks. Bit N of a set is the Nth register of the first step's range. */

/* Up to 64 bits of a set, which may lie across two of its words. A longer touch is a whole bank
 * that is passed on, and never one that a step is about. */
typedef struct Span {
    uint32_t word;
    uint64_t low, high;
} Span;

static Span span_of(const CgenStep *step, Touch touch, bool takes_pairs) {
    uint32_t from = touch.first > step->first_register ? touch.first - step->first_register : 0;
    uint32_t to = touch.first + touch.size - step->first_register;
    to = to < step->register_count ? to : step->register_count;
    from &= ~(uint32_t)takes_pairs;
    to += to & takes_pairs;
    uint64_t bits = low_bits(to - from);
    return (Span){from / 64, bits << from % 64, bits >> 1 >> (63 - from % 64)};
}

static void mark_begun(Hazards *hazards, uint32_t index, const MachineInstruction *instruction) {
    const CgenHazard *hazard = hazards->timing->hazards[index];
    const CgenStep *step = step_at(hazards, hazard->first);
    Marks marks = hazards->marks[index];
    uint64_t *set = hazards->words + marks.begun;
    uint64_t *marked = hazard->middle ? &hazards->begun : &hazards->armed;
    if (!step->register_count) {
        set[0] = 1;
        *marked |= BIT(index);
        return;
    }
    Touches touches = touches_of(hazards, instruction);
    for (uint32_t at = 0; at < touches.count; at++) {
        if (!step_takes(step, touches.items[at]))
            continue;
        Span span = span_of(step, touches.items[at], hazard->flags & CGEN_HAZARD_PAIRS);
        set[span.word] |= span.low;
        set[span.word + 1] |= span.high;
        *marked |= BIT(index);
    }
}

/* Whether a step touches registers of `set`. If there is a set `found`, they are added to it. */
static bool touches_marks(Hazards *hazards, const CgenStep *step,
                          const MachineInstruction *instruction, const uint64_t *set,
                          uint64_t *found) {
    uint64_t any = 0;
    if (!step_admits(hazards->timing, step, instruction))
        return false;
    Touches touches = touches_of(hazards, instruction);
    for (uint32_t at = 0; at < touches.count; at++) {
        if (!step_takes(step, touches.items[at]))
            continue;
        Span span = span_of(step, touches.items[at], false);
        span.low &= set[span.word];
        span.high &= set[span.word + 1];
        any |= span.low | span.high;
        if (found) {
            found[span.word] |= span.low;
            found[span.word + 1] |= span.high;
        }
    }
    return any;
}

static void arm_marks(Hazards *hazards, uint32_t index, const MachineInstruction *instruction) {
    const CgenHazard *hazard = hazards->timing->hazards[index];
    const CgenStep *step = step_at(hazards, hazard->middle);
    Marks marks = hazards->marks[index];
    uint64_t *begun = hazards->words + marks.begun, *armed = hazards->words + marks.armed;
    if (follows_registers(hazards, hazard, step)) {
        if (touches_marks(hazards, step, instruction, begun, armed))
            hazards->armed |= BIT(index);
    } else if (makes_step(hazards, step, instruction)) {
        memcpy(armed, begun, marks.word_count * sizeof *armed);
        hazards->armed |= BIT(index);
    }
}

static bool completes_marks(Hazards *hazards, uint32_t index,
                            const MachineInstruction *instruction) {
    const CgenHazard *hazard = hazards->timing->hazards[index];
    const uint64_t *armed = hazards->words + hazards->marks[index].armed;
    CgenSteps steps = hazard->last;
    for (const CgenStep *step; (step = next_step(hazards, &steps, instruction));)
        if (follows_registers(hazards, hazard, step)
                ? touches_marks(hazards, step, instruction, armed, NULL)
                : makes_step(hazards, step, instruction))
            return true;
    return false;
}

static void fill_set(Hazards *hazards, uint32_t start, uint32_t word_count, uint64_t word) {
    for (uint32_t index = 0; index < word_count; index++)
        hazards->words[start + index] = word;
}

/* Makes the first step of some hazards on every register, as unknown code may have done. */
static void assume_begun(Hazards *hazards, uint64_t which) {
    FOR_EACH_BIT(index, which)
        fill_set(hazards, hazards->marks[index].begun, hazards->marks[index].word_count,
                 UINT64_MAX);
    hazards->begun |= which & hazards->sticky;
    hazards->armed |= which & hazards->inherited;
}

/* Both kinds. */

static void end_hazards(Hazards *hazards, uint64_t which) {
    if (which & hazards->running)
        run_timers(hazards, which, UINT8_MAX);
    FOR_EACH_BIT(index, which & hazards->armed)
        fill_set(hazards, hazards->marks[index].armed, hazards->marks[index].word_count, 0);
    FOR_EACH_BIT(index, which & hazards->begun & ~hazards->sticky)
        fill_set(hazards, hazards->marks[index].begun, hazards->marks[index].word_count, 0);
    hazards->armed &= ~which;
    hazards->begun &= ~which | hazards->sticky;
}

static uint64_t ended_by(Hazards *hazards, const MachineInstruction *instruction,
                         const Parts *parts) {
    uint64_t live = hazards->running | hazards->armed | (hazards->begun & ~hazards->sticky);
    uint64_t ended = 0;
    if (parts->profile->wait && live) {
        Wait wait = decode_wait(parts->profile->wait, instruction);
        FOR_EACH_BIT(counter, wait.counters)
            if (!wait.counts[counter])
                ended |= hazards->ended_by_counter[counter];
    }
    FOR_EACH_BIT(index, parts->ends & live) {
        CgenSteps steps = hazards->timing->hazards[index]->endings;
        for (const CgenStep *step; (step = next_step(hazards, &steps, instruction));)
            if (makes_step(hazards, step, instruction))
                ended |= BIT(index);
    }
    return ended;
}

/* What an instruction does to the hazards that had begun before it. */
static void pass_time(Hazards *hazards, const MachineInstruction *instruction, const Parts *parts) {
    if (parts->profile->wait || parts->ends & (hazards->running | hazards->armed | hazards->begun))
        end_hazards(hazards, ended_by(hazards, instruction, parts));
    if (!(hazards->running & parts->ticks))
        return;
    const CgenRole *nop = hazards->timing->nop;
    bool is_nop = nop && instruction->operation == nop->operation;
    run_timers(hazards, parts->ticks,
               1 + (is_nop ? (uint32_t)instruction->operands[0].value % nop->numbers[0] : 0));
}

static void make_steps(Hazards *hazards, const MachineInstruction *instruction,
                       const Parts *parts) {
    if (parts->advances & hazards->running)
        arm_timers(hazards, parts->advances, instruction);
    FOR_EACH_BIT(index, parts->begins & hazards->relevant) {
        if (!step_admits(hazards->timing, step_at(hazards, hazards->timing->hazards[index]->first),
                         instruction))
            continue;
        if (hazards->timed & BIT(index))
            start_timers(hazards, (uint32_t)index, instruction, parts);
        else
            mark_begun(hazards, (uint32_t)index, instruction);
    }
    FOR_EACH_BIT(index, parts->advances & hazards->begun)
        arm_marks(hazards, (uint32_t)index, instruction);
    if (parts->profile->is_call)
        assume_begun(hazards, hazards->inherited | hazards->sticky);
}

static void add_need(const Hazards *hazards, Need *need, uint32_t index, uint32_t wait_states,
                     const MachineInstruction *instruction) {
    if (hazards->timing->hazards[index]->remedy) {
        need->remedies |= BIT(index);
        need->subject = instruction;
    } else if (wait_states > need->wait_states)
        need->wait_states = wait_states;
}

static uint64_t flushed_by(const Hazards *hazards, const Parts *parts) {
    bool leaves = parts->profile->is_call || (parts->profile->is_return && !hazards->is_kernel);
    return leaves ? hazards->flushed : 0;
}

static void find_need(Hazards *hazards, const MachineInstruction *instruction, const Parts *parts,
                      Need *need) {
    uint64_t flushed = flushed_by(hazards, parts);
    uint64_t possible = parts->completes | flushed;
    FOR_EACH_BIT(index, possible & hazards->armed)
        if (flushed & BIT(index) || completes_marks(hazards, (uint32_t)index, instruction))
            add_need(hazards, need, (uint32_t)index, 1, instruction);
    for (uint32_t index = 0; possible & hazards->running && index < hazards->timers.count;
         index++) {
        Timer timer = hazards->timers.items[index];
        if (!(possible & BIT(timer.hazard)) || !timer.is_armed)
            continue;
        if (flushed & BIT(timer.hazard) || completes_timer(hazards, timer, instruction))
            add_need(hazards, need, timer.hazard, timer.left, instruction);
    }
}

static void insert(Hazards *hazards, uint32_t position, MachineInstruction instruction) {
    const Parts *parts = NULL;
    find_parts(hazards->timing, (Code){&instruction, 1, 1}, &parts);
    PUSH(hazards->arena, *hazards->edits, (Edit){position, instruction});
    pass_time(hazards, &instruction, parts);
    make_steps(hazards, &instruction, parts);
    hazards->touched = NULL;
}

/* The waits come first, since they may also protect the instructions of other remedies. */
static void insert_remedies(Hazards *hazards, uint32_t position, const Need *need) {
    Arena *arena = hazards->machine->arena;
    const CgenSequenceItem *items = hazards->timing->items;
    Wait wait = {0};
    FOR_EACH_BIT(index, need->remedies)
        wait.counters |= items[hazards->timing->hazards[index]->remedy].counters;
    while (wait.counters)
        insert(hazards, position, encode_wait(hazards->timing, arena, &wait));
    FOR_EACH_BIT(index, need->remedies) {
        const CgenSequenceItem *item = &items[hazards->timing->hazards[index]->remedy];
        bool is_still_live = (hazards->armed | hazards->running) & BIT(index);
        if (item->operation && is_still_live)
            insert(hazards, position, item_instruction(arena, item, need->subject));
    }
    end_hazards(hazards, need->remedies);
}

static void insert_need(Hazards *hazards, uint32_t position, const Need *need) {
    const CgenRole *nop = hazards->timing->nop;
    uint32_t before = hazards->edits->count;
    insert_remedies(hazards, position, need);
    if (need->wait_states && !nop)
        fail(hazards->timing->compilation, 0, "the description has hazards but no 'nop'");
    for (uint32_t filled = hazards->edits->count - before; filled < need->wait_states;) {
        uint32_t missing = need->wait_states - filled;
        uint32_t states = missing < nop->numbers[0] ? missing : nop->numbers[0];
        insert(hazards, position,
               numbered_instruction(hazards->machine->arena, nop->operation, states - 1));
        filled += states;
    }
}

/* A group may branch within itself, so nothing is taken to end there. */
static void visit_group(Hazards *hazards, Code code, const Parts **parts, uint32_t first,
                        uint32_t end) {
    Need need = {0};
    for (uint32_t index = first; index < end && hazards->armed | hazards->running; index++)
        find_need(hazards, &code.items[index], parts[index], &need);
    if (need.remedies || need.wait_states)
        insert_need(hazards, first, &need);
    for (uint32_t index = first; index < end; index++) {
        if (index == first)
            pass_time(hazards, &code.items[index], parts[index]);
        make_steps(hazards, &code.items[index], parts[index]);
    }
}

/* A fact is a word of a set, under a key of its hazard and index; or a timer, whose key is all but
 * the time that it has left. */
enum { TIMER_KEY = 62, HAZARD_KEY = 48 };

static Fact timer_fact(Timer timer) {
    return (Fact){BIT(TIMER_KEY) | (uint64_t)timer.hazard << HAZARD_KEY |
                      (uint64_t)timer.is_armed << 40 | (uint64_t)timer.size << 32 |
                      (uint64_t)timer.first << 16 | timer.operation,
                  low_bits(timer.left)};
}

static void load_fact(Hazards *hazards, Fact fact) {
    uint32_t hazard = fact.key >> HAZARD_KEY & UINT8_MAX, word = (uint32_t)fact.key;
    if (fact.key & BIT(TIMER_KEY)) {
        add_timer(hazards, (Timer){.hazard = (uint8_t)hazard,
                                   .is_armed = fact.key >> 40 & 1,
                                   .size = (uint8_t)(fact.key >> 32),
                                   .left = (uint8_t)(64 - __builtin_clzll(fact.bits)),
                                   .first = (uint16_t)(fact.key >> 16),
                                   .operation = (uint16_t)fact.key});
        return;
    }
    hazards->words[word] = fact.bits;
    *(word >= hazards->marks[hazard].armed ? &hazards->armed : &hazards->begun) |= BIT(hazard);
}

/* Timers are few, and start in nearly the order of their keys or its reverse. */
static void insert_sorted(Arena *arena, Facts *facts, Fact fact) {
    uint32_t place = facts->count;
    while (place && facts->items[place - 1].key > fact.key)
        place--;
    if (place && facts->items[place - 1].key == fact.key) {
        facts->items[place - 1].bits |= fact.bits;
        return;
    }
    PUSH(arena, *facts, fact);
    memmove(&facts->items[place + 1], &facts->items[place],
            (facts->count - 1 - place) * sizeof fact);
    facts->items[place] = fact;
}

static void save_facts(Hazards *hazards, Facts *facts) {
    FOR_EACH_BIT(hazard, hazards->begun | hazards->armed) {
        Marks marks = hazards->marks[hazard];
        for (uint32_t word = marks.begun; word < marks.armed + marks.word_count; word++) {
            if (hazards->words[word])
                PUSH(hazards->arena, *facts,
                     (Fact){hazard << HAZARD_KEY | word, hazards->words[word]});
            hazards->words[word] = 0;
        }
    }
    for (uint32_t index = 0; index < hazards->timers.count; index++)
        insert_sorted(hazards->arena, facts, timer_fact(hazards->timers.items[index]));
    hazards->timers.count = 0;
    hazards->begun = hazards->armed = hazards->running = 0;
}

static bool is_bystander(const Hazards *hazards, const Parts *parts) {
    uint64_t live = hazards->armed | hazards->running;
    return !parts->profile ||
           !((parts->begins & hazards->relevant) | (parts->advances & (live | hazards->begun)) |
             (parts->completes & live) | (parts->ticks & hazards->running) |
             (parts->ends & (live | (hazards->begun & ~hazards->sticky))) | parts->is_special);
}

static void visit_block(void *pass, uint32_t block, Facts in, Facts *out, Edits *edits) {
    Hazards *hazards = pass;
    Code code = hazards->machine->blocks.items[block].code;
    const Parts **parts = hazards->parts[block];
    hazards->edits = edits;
    for (uint32_t index = 0; index < in.count; index++)
        load_fact(hazards, in.items[index]);
    if (!block)
        assume_begun(hazards, hazards->inherited | (hazards->is_kernel ? 0 : hazards->sticky));
    for (uint32_t first = 0, end; first < code.count; first = end) {
        end = group_end(code, first);
        if (end > first + 1 || !is_bystander(hazards, parts[first]))
            visit_group(hazards, code, parts, first, end);
    }
    save_facts(hazards, out);
}

static uint64_t hazards_with(const Timing *timing, uint32_t flags) {
    uint64_t found = 0;
    for (uint32_t index = 0; index < timing->hazard_count; index++)
        if (timing->hazards[index]->flags & flags)
            found |= BIT(index);
    return found;
}

static bool may_complete(const Hazards *hazards, CgenSteps steps,
                         const MachineInstruction *instruction) {
    for (const CgenStep *step; (step = next_step(hazards, &steps, instruction));)
        if (step_admits(hazards->timing, step, instruction))
            return true;
    return false;
}

/* Finds each instruction's parts, and returns the hazards that may be both begun and completed. */
static uint64_t cast_function(Hazards *hazards) {
    Timing *timing = hazards->timing;
    MachineFunction *machine = hazards->machine;
    uint64_t completed = 0;
    uint64_t begun = hazards_with(timing, CGEN_HAZARD_STICKY | CGEN_HAZARD_INHERITED);
    hazards->parts = NEW_UNSET(hazards->arena, const Parts **, machine->blocks.count);
    for (uint32_t block = 0; block < machine->blocks.count; block++) {
        Code code = machine->blocks.items[block].code;
        const Parts **parts = NEW_UNSET(hazards->arena, const Parts *, code.count);
        find_parts(timing, code, hazards->parts[block] = parts);
        for (uint32_t index = 0; index < code.count; index++) {
            begun |= parts[index]->begins;
            if (parts[index]->is_special)
                completed |= flushed_by(hazards, parts[index]);
            FOR_EACH_BIT(hazard, parts[index]->completes & ~completed)
                if (may_complete(hazards, timing->hazards[hazard]->last, &code.items[index]))
                    completed |= BIT(hazard);
        }
    }
    return begun & completed;
}

static void lay_out_marks(Hazards *hazards) {
    uint32_t total = 0;
    FOR_EACH_BIT(index, hazards->relevant & ~hazards->timed) {
        const CgenHazard *hazard = hazards->timing->hazards[index];
        uint32_t count = step_at(hazards, hazard->first)->register_count / 64 + 1;
        hazards->marks[index] = (Marks){total, hazard->middle ? total + count : total, count};
        total = hazards->marks[index].armed + count;
    }
    hazards->words = NEW_ARRAY(hazards->arena, uint64_t, total + 1);
}

void avoid_hazards(Compilation *compilation) {
    Timing *timing = timing_of(compilation);
    Hazards hazards = {.timing = timing,
                       .machine = compilation->machine,
                       .arena = &compilation->scratch,
                       .timed = hazards_with(timing, CGEN_HAZARD_TIMED),
                       .flushed = hazards_with(timing, CGEN_HAZARD_FLUSHED),
                       .is_kernel = is_compiling_kernel(compilation)};
    hazards.relevant = timing->hazard_count ? cast_function(&hazards) : 0;
    if (!hazards.relevant)
        return;
    hazards.sticky = hazards_with(timing, CGEN_HAZARD_STICKY) & hazards.relevant;
    hazards.inherited = hazards_with(timing, CGEN_HAZARD_INHERITED) & hazards.relevant;
    FOR_EACH_BIT(index, hazards.relevant)
        FOR_EACH_BIT(counter, timing->hazards[index]->ending_counters)
            hazards.ended_by_counter[counter] |= BIT(index);
    lay_out_marks(&hazards);
    run_flow(hazards.machine, visit_block, &hazards);
}
