/* A step's own links are numbered in a row. A unit from outside gets its link at its first use. */
#include "12-schedule/region.h"

typedef struct Builder {
    const Steps *steps;
    Arena *arena;
    Range range;
    UnitNumbers *units; /* their links, counted from `first` */
    Region region;
    uint32_t *tokens;     /* by step: the link by which others follow a load or a store */
    uint32_t *first_load; /* by store: one more than a load that must precede it, or 0 */
    uint32_t *next_load;  /* by load: likewise, the next for the same store */
    uint32_t next_store;  /* in the list of stores */
    uint32_t step;
} Builder;

static uint32_t add_link(Builder *builder, Link link) {
    PUSH(builder->arena, builder->region.links, link);
    return builder->region.links.count - 1;
}

/* Until the users are listed, a link's range holds their count and the latest of them. */
static void use_link(Builder *builder, uint32_t number) {
    Link *link = &builder->region.links.items[number];
    if (link->maker == builder->step || link->users.first == builder->step + 1)
        return;
    link->users.first = builder->step + 1;
    link->users.end++;
    PUSH(builder->arena, builder->region.used, number);
}

static void add_unit(Builder *builder, Unit unit, uint32_t maker) {
    Link link = {.maker = maker,
                 .bank = (uint8_t)bank_of(builder->steps->machine, unit),
                 .is_unit = true,
                 .lives_on = true};
    builder->units->numbers[unit] = builder->units->first + add_link(builder, link);
}

static void add_operand(Builder *builder, const Operand *operand) {
    UnitNumbers *units = builder->units;
    for (uint32_t word = 0; word < operand->size; word++) {
        Unit unit = operand->id + word;
        if (units->numbers[unit] < units->first)
            add_unit(builder, unit, NO_STEP);
        uint32_t link = units->numbers[unit] - units->first;
        use_link(builder, link);
        if (dying_units(operand) >> word & 1)
            builder->region.links.items[link].lives_on = false;
    }
}

static void order_memory(Builder *builder, const Step *step) {
    uint32_t first = builder->range.first, own = builder->step;
    if (step->after != NO_STEP && step->after >= first)
        use_link(builder, builder->tokens[step->after - first]);
    for (uint32_t load = builder->first_load[own]; load; load = builder->next_load[load - 1])
        use_link(builder, builder->tokens[load - 1]);
    builder->tokens[own] = add_link(builder, (Link){.maker = own});

    const Ids *stores = &builder->steps->stores;
    while (builder->next_store < stores->count && stores->items[builder->next_store] <= first + own)
        builder->next_store++;
    uint32_t store =
        step->kind == STEP_LOAD ? store_after(builder->steps, step, builder->next_store) : NO_STEP;
    if (store < builder->range.end) {
        builder->next_load[own] = builder->first_load[store - first];
        builder->first_load[store - first] = own + 1;
    }
}

static void add_step(Builder *builder, const Step *step) {
    Region *region = &builder->region;
    region->uses[builder->step].first = region->used.count;
    region->makes[builder->step].first = region->links.count;
    if (step->kind != STEP_PLAIN)
        order_memory(builder, step);
    FOR_EACH_IN_STEP(step, instruction) {
        FOR_EACH_OPERAND(instruction, operand) {
            for (uint32_t word = 0; is_virtual_result(operand) && word < operand->size; word++)
                add_unit(builder, operand->id + word, builder->step);
        }
    }
    region->makes[builder->step].end = region->links.count;
    FOR_EACH_IN_STEP(step, instruction) {
        FOR_EACH_OPERAND(instruction, operand) {
            if (is_virtual_result(operand) || (is_virtual(operand) && !is_phi(instruction)))
                add_operand(builder, operand);
        }
    }
    region->uses[builder->step].end = region->used.count;
}

static void list_users(Builder *builder) {
    Region *region = &builder->region;
    uint32_t total = 0;
    for (uint32_t number = 0; number < region->links.count; number++) {
        Range *users = &region->links.items[number].users;
        uint32_t count = users->end;
        *users = (Range){total, total};
        total += count;
    }
    region->users = NEW_UNSET(builder->arena, uint32_t, total);
    for (uint32_t step = 0; step < region->count; step++) {
        FOR_EACH_IN(region->uses[step], use) {
            region->users[region->links.items[region->used.items[use]].users.end++] = step;
        }
    }
}

static uint32_t first_store_from(const Ids *stores, uint32_t step) {
    uint32_t low = 0, high = stores->count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (stores->items[middle] < step)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

Region make_region(const Steps *steps, Range range, UnitNumbers *units) {
    Arena *arena = &steps->machine->compilation->scratch;
    uint32_t count = range.end - range.first;
    Builder builder = {.steps = steps,
                       .arena = arena,
                       .range = range,
                       .units = units,
                       .region = {.count = count,
                                  .uses = NEW_UNSET(arena, Range, count),
                                  .makes = NEW_UNSET(arena, Range, count)},
                       .tokens = NEW_UNSET(arena, uint32_t, count),
                       .first_load = NEW_ARRAY(arena, uint32_t, count),
                       .next_load = NEW_UNSET(arena, uint32_t, count),
                       .next_store = first_store_from(&steps->stores, range.first)};
    RESERVE(arena, builder.region.links, 2 * count);
    RESERVE(arena, builder.region.used, 3 * count);
    for (; builder.step < count; builder.step++)
        add_step(&builder, &steps->items[range.first + builder.step]);
    list_users(&builder);
    units->first += builder.region.links.count;
    return builder.region;
}

bool reorder_regions(MachineFunction *machine, uint32_t block, UnitNumbers *units, Reorder *reorder,
                     void *data) {
    Arena *arena = scratch_of(machine);
    Steps steps = find_steps(machine, &machine->blocks.items[block]);
    uint32_t *order = NEW_ARRAY(arena, uint32_t, steps.count);
    bool has_changed = false;
    for (Range range = {0, 0}; range.end < steps.count; range.first = range.end) {
        bool is_barrier = steps.items[range.end++].kind == STEP_BARRIER;
        while (!is_barrier && range.end < steps.count &&
               steps.items[range.end].kind != STEP_BARRIER)
            range.end++;
        FOR_EACH_IN(range, step) {
            order[step] = step - range.first;
        }
        ArenaMark mark = arena_mark(arena);
        has_changed |= reorder(data, &steps, range, units, order + range.first);
        arena_release(arena, mark);
        FOR_EACH_IN(range, step) {
            order[step] += range.first;
        }
    }
    if (has_changed)
        reorder_steps(&steps, order);
    return has_changed;
}
