/* Orders that keep fewer units alive. Two linear sweeps take turns, each of which follows the order
 * that it is given except for moves that cannot raise the count: one sinks steps to their first
 * use, and the other lifts steps that end lives to their last source. Where that is not enough they
 * run eagerly, to get out of the rut: one then computes everything on demand, and the other uses up
 * what has been loaded before it loads more. */
#include "12-schedule/region.h"

#include <glib.h>

enum {
    FOCUS_WEIGHT = 4, /* of a unit in the bank that is short of registers; the others weigh 1 */
    TREE_LIMIT = 8,   /* steps that are looked at to judge whether one can sink */
};

typedef struct Sweeper {
    Region region;
    const Step *steps;
    bool is_eager;
    bool has_root; /* whether any step has been placed in its turn */
    uint32_t bank;
    uint32_t *waiting;   /* by step: what must be placed before it can be; NO_STEP once it is */
    uint32_t *remaining; /* by link: its users that are not placed yet */
    uint8_t *weights;    /* by link */
    uint8_t *dormant;    /* by link, while sinking: its weight, unless it is alive below */
    uint32_t *yields;    /* by step: the weight of its results that are read */
    uint32_t *makers;    /* by use: its link's */
    Ids candidates;
    Arena *arena;
} Sweeper;

static const Link *link_at(const Sweeper *sweeper, uint32_t link) {
    return &sweeper->region.links.items[link];
}

static uint32_t user_count(const Link *link) {
    return link->users.end - link->users.first;
}

static void weigh_links(Sweeper *sweeper) {
    const Region *region = &sweeper->region;
    sweeper->weights = NEW_UNSET(sweeper->arena, uint8_t, region->links.count);
    sweeper->dormant = NEW_UNSET(sweeper->arena, uint8_t, region->links.count);
    sweeper->yields = NEW_ARRAY(sweeper->arena, uint32_t, region->count);
    sweeper->makers = NEW_UNSET(sweeper->arena, uint32_t, region->used.count);
    for (uint32_t number = 0; number < region->links.count; number++) {
        const Link *link = link_at(sweeper, number);
        sweeper->weights[number] = !link->is_unit                ? 0
                                   : link->bank == sweeper->bank ? FOCUS_WEIGHT
                                                                 : 1;
        if (link->maker != NO_STEP && (link->lives_on || user_count(link)))
            sweeper->yields[link->maker] += sweeper->weights[number];
    }
    for (uint32_t use = 0; use < region->used.count; use++)
        sweeper->makers[use] = link_at(sweeper, region->used.items[use])->maker;
}

static void count_users(Sweeper *sweeper) {
    for (uint32_t link = 0; link < sweeper->region.links.count; link++)
        sweeper->remaining[link] = user_count(link_at(sweeper, link));
}

static void nominate(Sweeper *sweeper, uint32_t step) {
    PUSH(sweeper->arena, sweeper->candidates, step);
}

/* Sinking, which places steps from the last to the first. */

static bool is_alive_below(const Sweeper *sweeper, uint32_t number) {
    const Link *link = link_at(sweeper, number);
    return link->lives_on || sweeper->remaining[number] < user_count(link);
}

/* The weight that comes to life if a step is placed, together with those of the steps that serve it
 * alone which make that less. Stops counting beyond `most`. */
static uint32_t cost_of_sinking(const Sweeper *sweeper, uint32_t step, uint32_t *steps_left,
                                uint32_t most) {
    const Region *region = &sweeper->region;
    uint32_t cost = 0;
    for (uint32_t use = region->uses[step].first, end = region->uses[step].end;
         use != end && cost <= most;) {
        uint32_t maker = sweeper->makers[use], first = use, weight = 0;
        do
            weight += sweeper->dormant[region->used.items[use++]];
        while (use != end && sweeper->makers[use] == maker);
        if (weight && maker != NO_STEP && sweeper->waiting[maker] == use - first && *steps_left) {
            --*steps_left;
            uint32_t deeper = cost_of_sinking(sweeper, maker, steps_left, UINT32_MAX);
            weight = MIN(weight, deeper);
        }
        cost += weight;
    }
    return cost;
}

static bool should_sink(const Sweeper *sweeper, uint32_t step) {
    uint32_t steps_left = TREE_LIMIT;
    if (sweeper->waiting[step] != 0)
        return false;
    uint32_t weight = sweeper->yields[step];
    return (sweeper->is_eager && weight && sweeper->has_root) ||
           cost_of_sinking(sweeper, step, &steps_left, weight) <= weight;
}

static void place_last(Sweeper *sweeper, uint32_t step) {
    const Region *region = &sweeper->region;
    sweeper->waiting[step] = NO_STEP;
    FOR_EACH_IN(region->uses[step], use) {
        uint32_t number = region->used.items[use];
        const Link *link = link_at(sweeper, number);
        bool comes_to_life = !is_alive_below(sweeper, number);
        sweeper->remaining[number]--;
        sweeper->dormant[number] = 0;
        if (link->maker != NO_STEP && --sweeper->waiting[link->maker] == 0)
            nominate(sweeper, link->maker);
        for (uint32_t user = link->users.first; comes_to_life && user != link->users.end; user++)
            if (sweeper->waiting[region->users[user]] == 0)
                nominate(sweeper, region->users[user]);
    }
}

static void sink(Sweeper *sweeper, const uint32_t *given, uint32_t *order) {
    const Region *region = &sweeper->region;
    count_users(sweeper);
    for (uint32_t link = 0; link < region->links.count; link++)
        sweeper->dormant[link] = sweeper->weights[link] * !link_at(sweeper, link)->lives_on;
    for (uint32_t index = 0; index < region->count; index++) {
        uint32_t step = given[index];
        sweeper->waiting[step] = 0;
        FOR_EACH_IN(region->makes[step], link) {
            sweeper->waiting[step] += sweeper->remaining[link];
        }
        if (!sweeper->waiting[step])
            nominate(sweeper, step);
    }
    sweeper->has_root = false;
    for (uint32_t free = region->count, next = region->count; free > 0;) {
        bool is_early = sweeper->candidates.count;
        uint32_t step = is_early ? POP(sweeper->candidates) : given[--next];
        if (is_early ? should_sink(sweeper, step) : sweeper->waiting[step] != NO_STEP) {
            place_last(sweeper, step);
            sweeper->has_root |= !is_early;
            order[--free] = step;
        }
    }
    sweeper->candidates.count = 0;
}

/* Lifting, which places steps from the first to the last. */

static bool should_lift(const Sweeper *sweeper, uint32_t step) {
    if (sweeper->waiting[step] != 0)
        return false;
    uint32_t freed = 0;
    bool shortens_life = false;
    FOR_EACH_IN(sweeper->region.uses[step], use) {
        uint32_t number = sweeper->region.used.items[use];
        uint32_t weight = sweeper->weights[number] * !link_at(sweeper, number)->lives_on;
        shortens_life |= weight == FOCUS_WEIGHT;
        freed += weight * (sweeper->remaining[number] == 1);
    }
    return freed >= sweeper->yields[step] ||
           (sweeper->is_eager && shortens_life && sweeper->steps[step].kind != STEP_LOAD);
}

static void place_first(Sweeper *sweeper, uint32_t step) {
    const Region *region = &sweeper->region;
    sweeper->waiting[step] = NO_STEP;
    FOR_EACH_IN(region->makes[step], link) {
        FOR_EACH_IN(link_at(sweeper, link)->users, user) {
            if (--sweeper->waiting[region->users[user]] == 0)
                nominate(sweeper, region->users[user]);
        }
    }
    FOR_EACH_IN(region->uses[step], use) {
        uint32_t link = region->used.items[use];
        if (--sweeper->remaining[link] != 1)
            continue;
        FOR_EACH_IN(link_at(sweeper, link)->users, user) {
            if (sweeper->waiting[region->users[user]] == 0)
                nominate(sweeper, region->users[user]);
        }
    }
}

static void lift(Sweeper *sweeper, const uint32_t *given, uint32_t *order) {
    const Region *region = &sweeper->region;
    count_users(sweeper);
    for (uint32_t index = region->count; index-- > 0;) {
        uint32_t step = given[index];
        sweeper->waiting[step] = 0;
        FOR_EACH_IN(region->uses[step], use) {
            sweeper->waiting[step] += link_at(sweeper, region->used.items[use])->maker != NO_STEP;
        }
        if (!sweeper->waiting[step])
            nominate(sweeper, step);
    }
    for (uint32_t placed = 0, next = 0; placed < region->count;) {
        bool is_early = sweeper->candidates.count;
        uint32_t step = is_early ? POP(sweeper->candidates) : given[next++];
        if (is_early ? should_lift(sweeper, step) : sweeper->waiting[step] != NO_STEP) {
            place_first(sweeper, step);
            order[placed++] = step;
        }
    }
    sweeper->candidates.count = 0;
}

static const struct {
    void (*run)(Sweeper *, const uint32_t *given, uint32_t *order);
    bool is_eager;
} sweeps[] = {{sink, false}, {lift, true}, {sink, false}, {sink, true}, {lift, false}};

/* Judging. */

/* Returns the peak of an order, and leaves `live` as it is at the end. */
static CgenDemand peak_of(Sweeper *sweeper, const uint32_t *order, CgenDemand *live) {
    const Region *region = &sweeper->region;
    CgenDemand peak = *live;
    count_users(sweeper);
    for (uint32_t index = 0; index < region->count; index++) {
        FOR_EACH_IN(region->uses[order[index]], use) {
            const Link *link = link_at(sweeper, region->used.items[use]);
            bool is_last = !--sweeper->remaining[region->used.items[use]];
            live->units[link->bank] -= is_last & link->is_unit & !link->lives_on;
        }
        FOR_EACH_IN(region->makes[order[index]], number) {
            const Link *link = link_at(sweeper, number);
            live->units[link->bank] += link->is_unit && (link->lives_on || user_count(link));
            peak.units[link->bank] = MAX(peak.units[link->bank], live->units[link->bank]);
        }
    }
    return peak;
}

static uint32_t overshoot(const Sweeper *sweeper, CgenDemand peak, const CgenDemand *goal) {
    uint32_t total = 0;
    for (uint32_t bank = 0; bank < BANK_LIMIT; bank++)
        if (peak.units[bank] > goal->units[bank])
            total +=
                (peak.units[bank] - goal->units[bank]) * (bank == sweeper->bank ? FOCUS_WEIGHT : 1);
    return total;
}

/* Writes the best order that it finds to `best`, and takes `live` to the end of the region. */
static bool improve_region(Sweeper *sweeper, const CgenDemand *goal, CgenDemand *live,
                           uint32_t *best) {
    uint32_t count = sweeper->region.count;
    uint32_t *given = arena_copy(sweeper->arena, best, count * sizeof *best);
    uint32_t *order = NEW_UNSET(sweeper->arena, uint32_t, count);
    sweeper->waiting = NEW_UNSET(sweeper->arena, uint32_t, count);
    sweeper->remaining = NEW_UNSET(sweeper->arena, uint32_t, sweeper->region.links.count);
    CgenDemand at_start = *live;
    uint32_t first = overshoot(sweeper, peak_of(sweeper, given, live), goal), least = first;
    if (first)
        weigh_links(sweeper);
    for (size_t sweep = 0; sweep < COUNT_OF(sweeps) && least; sweep++) {
        sweeper->is_eager = sweeps[sweep].is_eager;
        sweeps[sweep].run(sweeper, given, order);
        CgenDemand running = at_start;
        uint32_t excess = overshoot(sweeper, peak_of(sweeper, order, &running), goal);
        if (excess < least)
            memcpy(best, order, count * sizeof *best);
        least = MIN(least, excess);
        uint32_t *spare = given;
        given = order;
        order = spare;
    }
    return least < first;
}

typedef struct Aim {
    uint32_t bank;
    const CgenDemand *goal;
    CgenDemand live; /* at the start of the next region */
} Aim;

static bool lower_in_region(void *data, const Steps *steps, Range range, UnitNumbers *units,
                            uint32_t *order) {
    Aim *aim = data;
    Sweeper sweeper = {.region = make_region(steps, range, units),
                       .steps = steps->items + range.first,
                       .bank = aim->bank,
                       .arena = scratch_of(steps->machine)};
    return improve_region(&sweeper, aim->goal, &aim->live, order);
}

bool lower_pressure(MachineFunction *machine, uint32_t block, uint32_t bank, const CgenDemand *goal,
                    UnitNumbers *units) {
    Aim aim = {bank, goal, live_at_start(machine, block)};
    return reorder_regions(machine, block, units, lower_in_region, &aim);
}
