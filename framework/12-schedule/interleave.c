/* A list scheduler for arithmetic. It keeps the given order, but while the next step waits for an
 * operand, a later one that is ready goes first if there is a register for it. Independent chains
 * so come to run side by side, which also gives dual issue its partners. */
#include "12-schedule/region.h"

#include <glib.h>

enum {
    WORD_BITS = 64,
    REACH = 3 * WORD_BITS, /* in steps */
    TRIALS = 6,            /* of steps whose operands are on their way, for one place */
};

typedef struct Entry {
    uint32_t waiting;          /* its links that are not made yet; NO_STEP once it is placed */
    uint32_t ready;            /* the time from which it has its operands */
    int8_t growth[BANK_LIMIT]; /* of the live units, if it went before its turn */
} Entry;

typedef struct Interleaver {
    const MachineFunction *machine;
    Region region;
    const Step *steps;
    Entry *entries;
    uint32_t *remaining; /* by link: its users that are not placed yet */
    uint64_t *movable;   /* a bit for each step that has its links, and may go before its turn */
    int32_t room[BANK_LIMIT];
    uint32_t now;
} Interleaver;

static void release(Interleaver *self, uint32_t step) {
    if (self->steps[step].kind == STEP_PLAIN && !self->steps[step].has_fixed_operand)
        self->movable[step / WORD_BITS] |= UINT64_C(1) << step % WORD_BITS;
}

static void place(Interleaver *self, uint32_t step) {
    const Region *region = &self->region;
    self->now = MAX(self->now, self->entries[step].ready);
    uint32_t latency = latency_of(self->machine, self->steps[step].end - 1);
    self->entries[step].waiting = NO_STEP;
    self->movable[step / WORD_BITS] &= ~(UINT64_C(1) << step % WORD_BITS);
    FOR_EACH_IN(region->uses[step], use) {
        self->remaining[region->used.items[use]]--;
    }
    FOR_EACH_IN(region->makes[step], number) {
        const Link *link = &region->links.items[number];
        FOR_EACH_IN(link->users, index) {
            Entry *user = &self->entries[region->users[index]];
            user->ready = MAX(user->ready, link->is_unit ? self->now + latency : 0);
            if (--user->waiting == 0)
                release(self, region->users[index]);
        }
    }
    self->now++;
}

static bool take_room(Interleaver *self, uint32_t step) {
    const Region *region = &self->region;
    int32_t growth[BANK_LIMIT] = {0};
    FOR_EACH_IN(region->makes[step], number) {
        const Link *link = &region->links.items[number];
        growth[link->bank] += link->is_unit && (link->lives_on || self->remaining[number]);
    }
    FOR_EACH_IN(region->uses[step], use) {
        const Link *link = &region->links.items[region->used.items[use]];
        growth[link->bank] -=
            link->is_unit && !link->lives_on && self->remaining[region->used.items[use]] == 1;
    }
    for (uint32_t bank = 0; bank < BANK_LIMIT; bank++)
        if (growth[bank] > MAX(self->room[bank], 0))
            return false;
    for (uint32_t bank = 0; bank < BANK_LIMIT; bank++) {
        self->room[bank] -= growth[bank];
        self->entries[step].growth[bank] = (int8_t)growth[bank];
    }
    return true;
}

static uint32_t choose(Interleaver *self, uint32_t next) {
    if (self->entries[next].ready <= self->now)
        return next;
    uint32_t trials = TRIALS, end = MIN(next + REACH, self->region.count);
    for (uint32_t word = next / WORD_BITS; word * WORD_BITS < end; word++) {
        for (uint64_t bits = self->movable[word]; bits; bits &= bits - 1) {
            uint32_t step = word * WORD_BITS + (uint32_t)__builtin_ctzll(bits);
            if (self->entries[step].ready <= self->now && take_room(self, step))
                return step;
            if (!--trials)
                return next;
        }
    }
    return next;
}

static void count_links(Interleaver *self) {
    const Region *region = &self->region;
    for (uint32_t number = 0; number < region->links.count; number++) {
        const Link *link = &region->links.items[number];
        self->remaining[number] = link->users.end - link->users.first;
        for (uint32_t user = link->users.first; link->maker != NO_STEP && user != link->users.end;
             user++)
            self->entries[region->users[user]].waiting++;
    }
    for (uint32_t step = 0; step < region->count; step++)
        if (!self->entries[step].waiting)
            release(self, step);
}

static bool interleave_region(void *data, const Steps *steps, Range range, UnitNumbers *units,
                              uint32_t *order) {
    const CgenDemand *room = data;
    Arena *arena = scratch_of(steps->machine);
    Interleaver self = {.machine = steps->machine,
                        .region = make_region(steps, range, units),
                        .steps = steps->items + range.first};
    uint32_t count = self.region.count;
    self.entries = NEW_ARRAY(arena, Entry, count);
    self.remaining = NEW_UNSET(arena, uint32_t, self.region.links.count);
    self.movable = NEW_ARRAY(arena, uint64_t, count / WORD_BITS + 1);
    for (uint32_t bank = 0; bank < BANK_LIMIT; bank++)
        self.room[bank] = (int32_t)room->units[bank];
    count_links(&self);
    bool has_changed = false;
    for (uint32_t placed = 0, next = 0; placed < count; placed++) {
        for (; self.entries[next].waiting == NO_STEP; next++)
            for (uint32_t bank = 0; bank < BANK_LIMIT; bank++)
                self.room[bank] += self.entries[next].growth[bank];
        order[placed] = choose(&self, next);
        has_changed |= order[placed] != next;
        place(&self, order[placed]);
    }
    return has_changed;
}

bool interleave(MachineFunction *machine, uint32_t block, CgenDemand room, UnitNumbers *units) {
    return reorder_regions(machine, block, units, interleave_region, &room);
}
