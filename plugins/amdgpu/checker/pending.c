/* Sets of what is pending. Where two agree in all but age, the younger stands for both: whatever
 * ends it has ended the older too. */
#include <stddef.h>
#include <string.h>

#include "checker.h"

static int compare(const Pending *a, const Pending *b) {
    return memcmp(&a->rule, &b->rule, offsetof(Pending, age) - offsetof(Pending, rule));
}

static void reserve(Checker *checker, PendingSet *set, uint32_t count) {
    if (count <= set->capacity)
        return;
    set->capacity = count > 2 * set->capacity ? count : 2 * set->capacity;
    Pending *items = allocate(checker, set->capacity * sizeof *items);
    if (set->count)
        memcpy(items, set->items, set->count * sizeof *items);
    set->items = items;
}

/* The search starts at `*place`, which is left at the item. Returns whether the set has changed. */
static bool insert(Checker *checker, PendingSet *set, uint32_t *place, const Pending *pending) {
    for (uint32_t end = set->count; *place < end;) {
        uint32_t middle = (*place + end) / 2;
        if (compare(&set->items[middle], pending) < 0)
            *place = middle + 1;
        else
            end = middle;
    }
    if (*place == set->count || compare(&set->items[*place], pending) != 0) {
        reserve(checker, set, set->count + 1);
        memmove(set->items + *place + 1, set->items + *place,
                (set->count++ - *place) * sizeof *pending);
    } else if (set->items[*place].age <= pending->age) {
        return false;
    }
    set->items[*place] = *pending;
    return true;
}

void add_pending(Checker *checker, PendingSet *set, Pending pending) {
    uint32_t place = 0;
    if (!insert(checker, set, &place, &pending) && set->items[place].age == pending.age)
        set->items[place].origin = pending.origin; /* messages name the latest */
}

void copy_pending(Checker *checker, PendingSet *to, const PendingSet *from) {
    to->count = 0;
    reserve(checker, to, from->count);
    if (from->count)
        memcpy(to->items, from->items, from->count * sizeof *to->items);
    to->count = from->count;
}

bool merge_pending(Checker *checker, PendingSet *to, const PendingSet *from) {
    if (!to->count) {
        copy_pending(checker, to, from);
        return from->count;
    }
    bool has_changed = false;
    for (uint32_t index = 0, place = 0; index < from->count; index++)
        has_changed |= insert(checker, to, &place, &from->items[index]);
    return has_changed;
}
