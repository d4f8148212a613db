/* Webs are placed one after another on a timeline of the registers, the hardest first: those that
 * an operand fixes, then the widest. Each takes the lowest registers that are free in all its
 * spans. One that finds none is left to the walk, which can move values. */
#include "13-allocate/plan.h"

#include <glib.h>

enum {
    PERIOD = 16,
    FORESIGHT = 2048, /* steps of the plan that one choice looks at; keeps the walk linear */
    SHORT_LIFE = 48,  /* a mask that lives longer would keep others from the best register */
};

typedef struct Period Period;

static inline Mask busy_within_period(const Timeline *timeline, uint32_t first, uint32_t end) {
    Mask busy = timeline->periods[first / PERIOD].always;
    for (const Mask *moment = &timeline->moments[first]; moment != &timeline->moments[end];
         moment++)
        busy = mask_or(busy, *moment);
    return busy;
}

static inline Mask busy_between(const Timeline *timeline, uint32_t start, uint32_t end) {
    if (!timeline->moment_at || start >= end)
        return (Mask){0};
    uint32_t first = timeline->moment_at[start], last = timeline->moment_at[end - 1];
    if (first / PERIOD == last / PERIOD)
        return busy_within_period(timeline, first, last + 1);
    Mask busy = busy_within_period(timeline, first, (first / PERIOD + 1) * PERIOD);
    for (uint32_t period = first / PERIOD + 1; period != last / PERIOD; period++)
        busy = mask_or(busy, timeline->periods[period].ever);
    return mask_or(busy, busy_within_period(timeline, last / PERIOD * PERIOD, last + 1));
}

static void mark_fixed_uses(uint32_t *changes, const FixedUses *uses) {
    for (uint32_t index = 0; index < uses->count; index++)
        changes[uses->items[index].time] = changes[uses->items[index].time + 1] = 1;
}

OUT_OF_LINE static void begin_timeline(Plan *plan, uint32_t bank) {
    Arena *arena = scratch_of(plan->machine);
    const Webs *webs = &plan->webs;
    const Span *spans = webs->spans.items;
    uint32_t *moment_at = NEW_ARRAY(arena, uint32_t, webs->duration + 2);
    for (const Web *web = webs->webs.items; web <= &LAST(webs->webs); web++)
        for (uint32_t slot = 0; web->member_count && web->bank == bank && slot < web->width; slot++)
            for (uint32_t at = web->slots[slot]; at; at = spans[at].earlier)
                moment_at[spans[at].start] = moment_at[spans[at].end] = 1;
    mark_fixed_uses(moment_at, &webs->clobbers);
    mark_fixed_uses(moment_at, &webs->fixed_operands);
    uint32_t last = 0;
    for (uint32_t time = 0; time <= webs->duration; time++)
        moment_at[time] = last += moment_at[time];
    plan->timelines[bank] = (Timeline){moment_at, NEW_ARRAY(arena, Mask, last + 1),
                                       NEW_ARRAY(arena, Period, last / PERIOD + 1)};
}

static inline void book_within_period(const Timeline *timeline, uint32_t number, uint32_t first,
                                      uint32_t end) {
    mask_add(&timeline->periods[first / PERIOD].ever, number);
    for (Mask *moment = &timeline->moments[first], *stop = moment + (end - first); moment != stop;
         moment++)
        mask_add(moment, number);
}

static inline void book(Plan *plan, uint32_t number, uint32_t start, uint32_t end) {
    if (!plan->timelines[number / BANK_SPAN].moment_at)
        begin_timeline(plan, number / BANK_SPAN);
    const Timeline timeline = plan->timelines[number / BANK_SPAN];
    uint32_t first = timeline.moment_at[start], after = timeline.moment_at[end];
    if (first >= after)
        return;
    uint32_t final = (after - 1) / PERIOD;
    if (first / PERIOD != final) {
        book_within_period(&timeline, number, first, (first / PERIOD + 1) * PERIOD);
        for (uint32_t period = first / PERIOD + 1; period != final; period++) {
            mask_add(&timeline.periods[period].always, number);
            mask_add(&timeline.periods[period].ever, number);
        }
        first = final * PERIOD;
    }
    book_within_period(&timeline, number, first, after);
}

void pay_for(Plan *plan, uint32_t first, uint32_t count) {
    const RegisterSet *usable = &plan->machine->allocation->rules.usable;
    for (uint32_t number = first; number < first + count; number++) {
        if (!set_has(usable, number))
            continue;
        set_add(&plan->cheap, number);
        uint32_t bank = number / BANK_SPAN;
        while (!set_has(&plan->within, number)) {
            plan->demand.units[bank] =
                MAX(plan->demand.units[bank], mask_count(bank_mask(&plan->within, bank))) + 1;
            occupancy_at(plan->machine, &plan->demand, &plan->within);
        }
    }
}

void place_web(Plan *plan, Web *web, uint32_t base) {
    const Span *spans = plan->webs.spans.items;
    web->base = (uint16_t)base;
    for (uint32_t slot = 0; slot < web->width; slot++)
        for (uint32_t span = web->slots[slot]; span; span = spans[span].earlier)
            book(plan, base + slot, spans[span].start, spans[span].end);
    for (Unit unit = web->first_member; unit; unit = plan->webs.members[unit].next)
        plan->registers[unit] = (uint16_t)(base + plan->webs.members[unit].slot);
    pay_for(plan, base, web->width);
}

static inline uint32_t lowest_start(const Plan *plan, Mask starts, uint32_t bank, uint32_t size) {
    Mask cheap = mask_and(starts, mask_windows(bank_mask(&plan->cheap, bank), size));
    return mask_first(mask_is_empty(cheap) ? starts : cheap, bank);
}

uint32_t choose_registers(const Plan *plan, Mask available, const Request *request) {
    available = mask_and(available, bank_mask(&plan->within, request->bank));
    uint32_t life = request->end > request->start ? request->end - request->start : 0;
    for (uint32_t length = MIN(life, FORESIGHT);; length /= 2) {
        Mask starts =
            mask_without(available, busy_between(&plan->timelines[request->bank], request->start,
                                                 request->start + length));
        if (request->size > 1)
            starts = mask_and(mask_windows(starts, request->size),
                              mask_aligned(request->alignment, request->phase));
        if (!mask_is_empty(starts) || length == 0)
            return lowest_start(plan, starts, request->bank, request->size);
    }
}

uint32_t choose_register(const Plan *plan, const Mask *available, uint32_t preferred,
                         const Request *request) {
    uint32_t bank = request->bank, end = MIN(request->end, request->start + FORESIGHT);
    Mask open = mask_without(*available, busy_between(&plan->timelines[bank], request->start, end));
    if (preferred / BANK_SPAN == bank && mask_has(&open, preferred))
        return preferred;
    open = mask_and(open, bank_mask(&plan->within, bank));
    return mask_is_empty(open) ? choose_registers(plan, *available, request)
                               : lowest_start(plan, open, bank, 1);
}

/* The usable bases at which the web meets nothing that is planned. */
static Mask open_bases(const Plan *plan, const Web *web, bool at_fixed_place) {
    const Span *spans = plan->webs.spans.items;
    Mask usable = bank_mask(&plan->machine->allocation->rules.usable, web->bank);
    Mask bases = mask_aligned(web->alignment, web->phase);
    for (uint32_t slot = 0; slot < web->width; slot++) {
        Mask open = usable;
        for (uint32_t at = web->slots[slot]; at; at = spans[at].earlier) {
            uint32_t start = spans[at].start + (at_fixed_place && spans[at].follows_clobber);
            open =
                mask_without(open, busy_between(&plan->timelines[web->bank], start, spans[at].end));
        }
        bases = mask_and(bases, slot ? mask_shifted(open, slot) : open);
    }
    return bases;
}

static void place_at_fixed_base(Plan *plan, Web *web) {
    Mask bases = open_bases(plan, web, true);
    if (web->fixed / BANK_SPAN == web->bank && mask_has(&bases, web->fixed))
        place_web(plan, web, web->fixed);
}

static void place_anywhere(Plan *plan, Web *web) {
    uint32_t favourite = plan->machine->allocation->rules.mask_register;
    Mask bases = open_bases(plan, web, false);
    Mask within = mask_and(bases, mask_windows(bank_mask(&plan->within, web->bank), web->width));
    /* What lives across a call can only lie in registers that the call keeps. */
    if (mask_is_empty(within) && web->crosses_clobber)
        within = bases;
    if (web->is_mask && web->end - web->start < SHORT_LIFE && mask_has(&within, favourite))
        place_web(plan, web, favourite);
    else if (!mask_is_empty(within))
        place_web(plan, web, lowest_start(plan, within, web->bank, web->width));
}

static void book_all(Plan *plan, const FixedUses *uses) {
    for (uint32_t index = 0; index < uses->count; index++) {
        FixedUse use = uses->items[index];
        for (uint32_t number = use.first; number < (uint32_t)use.first + use.count; number++)
            if (set_has(&plan->machine->allocation->rules.usable, number))
                book(plan, number, use.time, use.time + 1);
    }
}

typedef struct Turn {
    uint32_t key, web;
} Turn;

typedef ARRAY(Turn) Turns;

/* A radix sort, which keeps the order of equal keys. */
static void sort_turns(Arena *arena, Turns *turns) {
    enum { DIGIT_BITS = 6, DIGITS = 1 << DIGIT_BITS };
    Turn *spare = NEW_UNSET(arena, Turn, turns->count);
    uint32_t all_keys = 0;
    for (uint32_t index = 0; index < turns->count; index++)
        all_keys |= turns->items[index].key;
    for (uint32_t shift = 0; shift < 32 && all_keys >> shift; shift += DIGIT_BITS) {
        uint32_t starts[DIGITS + 1] = {0};
        for (uint32_t index = 0; index < turns->count; index++)
            starts[(turns->items[index].key >> shift) % DIGITS + 1]++;
        for (uint32_t digit = 0; digit < DIGITS; digit++)
            starts[digit + 1] += starts[digit];
        for (uint32_t index = 0; index < turns->count; index++)
            spare[starts[(turns->items[index].key >> shift) % DIGITS]++] = turns->items[index];
        Turn *sorted = spare;
        spare = turns->items;
        turns->items = sorted;
    }
}

/* The shortest go first: a long one would have to leave its register for each of them. */
static void place_fixed_webs(Plan *plan) {
    Arena *arena = scratch_of(plan->machine);
    Web *webs = plan->webs.webs.items;
    Turns turns = {0};
    for (uint32_t index = 1; index < plan->webs.webs.count; index++)
        if (webs[index].member_count && webs[index].fixed != NO_REGISTER)
            PUSH(arena, turns, (Turn){webs[index].end - webs[index].start, index});
    sort_turns(arena, &turns);
    for (uint32_t index = 0; index < turns.count; index++)
        place_at_fixed_base(plan, &webs[turns.items[index].web]);
}

static void place_other_webs(Plan *plan) {
    Arena *arena = scratch_of(plan->machine);
    Web *webs = plan->webs.webs.items;
    Turns turns = {0};
    RESERVE(arena, turns, plan->webs.webs.count);
    for (uint32_t index = 1; index < plan->webs.webs.count; index++) {
        const Web *web = &webs[index];
        uint32_t narrowness =
            g_bit_storage(TUPLE_LIMIT * 2 - 1) - g_bit_storage(web->width * 2 - 1);
        if (web->member_count && web->base == NO_REGISTER)
            PUSH(arena, turns, (Turn){narrowness * plan->webs.duration + web->start, index});
    }
    sort_turns(arena, &turns);
    for (uint32_t index = 0; index < turns.count; index++)
        place_anywhere(plan, &webs[turns.items[index].web]);
}

void make_plan(Plan *plan, MachineFunction *machine) {
    /* The moves that a plan saves cost less time than the plan. */
    bool is_blank = !machine->compilation->options.optimisation;
    *plan = (Plan){.machine = machine,
                   .is_blank = is_blank,
                   .webs = is_blank ? no_webs(machine) : find_webs(machine),
                   .demand = function_demand(machine).peak};
    plan->registers = no_registers(machine, machine->unit_banks.count);
    const CgenRegisterRules *rules = &machine->allocation->rules;
    for (size_t word = 0; word < COUNT_OF(plan->cheap.words); word++)
        plan->cheap.words[word] = rules->usable.words[word] & ~rules->costly.words[word];
    occupancy_at(machine, &plan->demand, &plan->within);
    const FixedUses *fixed = &plan->webs.fixed_operands;
    for (uint32_t index = 0; index < fixed->count; index++)
        pay_for(plan, fixed->items[index].first, fixed->items[index].count);

    book_all(plan, &plan->webs.clobbers);
    place_fixed_webs(plan);
    book_all(plan, fixed);
    place_other_webs(plan);
}
