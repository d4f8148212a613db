/* Each load in turn gets the earliest place, within a window, at which it and the few steps that
 * compute its address may stand. Nothing else moves. Loads whose places are close share one, and so
 * come out as a cluster. */
#include "12-schedule/passes.h"

#include <glib.h>

enum {
    WINDOW = 96,       /* in steps; less for a load that takes less */
    CLUSTER_REACH = 8, /* how far from the last cluster a load is drawn to it */
    MANY_USES = 3,
    SLICE_LIMIT = 12, /* the steps that a load may take with it */
};

typedef struct Slot {
    uint32_t place;     /* the step before which it is to stand; its own number if it stays */
    uint32_t first_use; /* the first step that reads a result, or NO_STEP */
    uint32_t last_use;  /* the last one, if all the results die in the block */
    uint32_t visit;     /* one more than the latest load whose slice it is in */
    uint16_t latency;   /* of a load */
    uint8_t results[BANK_LIMIT];
    uint8_t uses; /* of words, up to MANY_USES */
    bool is_moved;
} Slot;

typedef struct Hoister {
    const MachineFunction *machine;
    Steps steps;
    UnitNumbers *units; /* their defining steps, counted from `first` */
    const CgenDemand *budget;
    Slot *slots;
    uint32_t *live[BANK_LIMIT]; /* by step: the units that are alive before it */
    uint32_t floor;             /* the first step after the latest barrier */
    uint32_t cluster;           /* the latest place that a load was given */
    uint32_t slice[SLICE_LIMIT], slice_count;
    bool lacks_room;
} Hoister;

static uint32_t defining_step(const Hoister *hoister, Unit unit) {
    uint32_t number = hoister->units->numbers[unit];
    return number >= hoister->units->first ? number - hoister->units->first : NO_STEP;
}

static void note_source(Hoister *hoister, uint32_t step, const MachineInstruction *instruction,
                        const Operand *source, CgenDemand *live) {
    for (uint32_t word = 0; word < source->size; word++) {
        uint32_t definer = defining_step(hoister, source->id + word);
        if (definer != NO_STEP && definer != step) {
            Slot *slot = &hoister->slots[definer];
            slot->first_use = MIN(slot->first_use, step);
            slot->uses += slot->uses < MANY_USES;
        }
        if (!(dying_units(source) >> word & 1) ||
            is_read_later(instruction, source, source->id + word))
            continue;
        uint32_t bank = bank_of(hoister->machine, source->id);
        live->units[bank]--;
        if (definer == step)
            hoister->slots[step].results[bank]--;
        else if (definer != NO_STEP)
            hoister->slots[definer].last_use = step;
    }
}

static void note_result(Hoister *hoister, uint32_t step, const Operand *result, CgenDemand *live) {
    uint32_t bank = bank_of(hoister->machine, result->id), alive = 0;
    for (uint32_t word = 0; word < result->size; word++) {
        hoister->units->numbers[result->id + word] = hoister->units->first + step;
        alive += !(dying_units(result) >> word & 1);
    }
    live->units[bank] += alive;
    hoister->slots[step].results[bank] = (uint8_t)(hoister->slots[step].results[bank] + alive);
}

static void survey(Hoister *hoister, CgenDemand live) {
    for (uint32_t step = 0; step < hoister->steps.count; step++) {
        hoister->slots[step] = (Slot){.place = step, .first_use = NO_STEP, .last_use = NO_STEP};
        for (uint32_t bank = 0; bank < BANK_LIMIT; bank++)
            hoister->live[bank][step] = live.units[bank];
        FOR_EACH_IN_STEP(&hoister->steps.items[step], instruction) {
            FOR_EACH_OPERAND(instruction, operand) {
                if (is_virtual_result(operand))
                    note_result(hoister, step, operand, &live);
                else if (is_virtual(operand) && !is_phi(instruction))
                    note_source(hoister, step, instruction, operand, &live);
            }
        }
    }
}

static bool can_join_slice(const Hoister *hoister, const Step *step) {
    return step->kind == STEP_PLAIN && !step->has_fixed_operand &&
           hoister->slice_count < SLICE_LIMIT;
}

/* Adds to the slice the step that defines a source, or else returns the place that it allows. What
 * depends on another load stays behind the first use of that, which has to wait anyway. */
static uint32_t follow_source(Hoister *hoister, uint32_t load, uint32_t definer, uint32_t place) {
    if (definer == NO_STEP || hoister->slots[definer].visit == load + 1)
        return place;
    Slot *slot = &hoister->slots[definer];
    const Step *step = &hoister->steps.items[definer];
    uint32_t behind = slot->is_moved ? slot->place : definer + 1;
    if (step->kind == STEP_LOAD)
        return MAX(place, MAX(behind, MIN(slot->first_use, slot->place + WINDOW)));
    if (behind <= place)
        return place;
    if (!can_join_slice(hoister, step))
        return behind;
    slot->visit = load + 1;
    hoister->slice[hoister->slice_count++] = definer;
    return place;
}

/* Finds the load's slice, and returns the earliest place from `place` on that its sources allow. */
static uint32_t find_slice(Hoister *hoister, uint32_t load, uint32_t place) {
    hoister->slice[0] = load;
    hoister->slice_count = 1;
    hoister->slots[load].visit = load + 1;
    for (uint32_t index = 0; index < hoister->slice_count && place < load; index++) {
        FOR_EACH_IN_STEP(&hoister->steps.items[hoister->slice[index]], instruction) {
            FOR_EACH_OPERAND(instruction, operand) {
                for (uint32_t word = 0; is_virtual_source(operand) && word < operand->size; word++)
                    place = follow_source(hoister, load, defining_step(hoister, operand->id + word),
                                          place);
            }
        }
    }
    return place;
}

/* Whether a step's results are still needed once the rest of the slice has run. */
static bool outlives_slice(const Hoister *hoister, uint32_t load, uint32_t step) {
    const Slot *slot = &hoister->slots[step];
    return step == load || slot->last_use == NO_STEP ||
           hoister->slots[slot->last_use].visit != load + 1 ||
           hoister->slots[slot->first_use].visit != load + 1;
}

/* Takes off the count the words that a step reads last, if all their other readers have moved. So a
 * chain of addresses, each of which comes from the one before, holds one register. */
static void credit_sources(const Hoister *hoister, uint32_t load, uint32_t step,
                           CgenDemand *added) {
    FOR_EACH_OPERAND(hoister->steps.items[step].first, operand) {
        bool ends_word = is_virtual_source(operand) && operand->size == 1 && dying_units(operand);
        uint32_t definer = ends_word ? defining_step(hoister, operand->id) : NO_STEP;
        if (definer == NO_STEP || definer == step)
            continue;
        const Slot *slot = &hoister->slots[definer];
        uint32_t *count = &added->units[bank_of(hoister->machine, operand->id)];
        if (slot->visit != load + 1 && slot->uses < MANY_USES && *count &&
            (slot->first_use == step || hoister->slots[slot->first_use].is_moved))
            --*count;
    }
}

static CgenDemand slice_results(const Hoister *hoister, uint32_t load) {
    CgenDemand added = {0};
    for (uint32_t index = 0; index < hoister->slice_count; index++)
        if (outlives_slice(hoister, load, hoister->slice[index]))
            for (uint32_t bank = 0; bank < BANK_LIMIT; bank++)
                added.units[bank] += hoister->slots[hoister->slice[index]].results[bank];
    for (uint32_t index = 0; index < hoister->slice_count; index++)
        credit_sources(hoister, load, hoister->slice[index], &added);
    return added;
}

static uint32_t place_with_room(const Hoister *hoister, uint32_t load, uint32_t place,
                                const CgenDemand *added) {
    for (uint32_t bank = 0; bank < BANK_LIMIT; bank++) {
        uint32_t step = load;
        while (added->units[bank] && step > place &&
               hoister->live[bank][step - 1] + added->units[bank] <= hoister->budget->units[bank])
            step--;
        place = added->units[bank] ? step : place;
    }
    return place;
}

static bool hoist(Hoister *hoister, uint32_t load) {
    hoister->slots[load].is_moved = true; /* so that it leads the loads that come to its place */
    uint32_t after = hoister->steps.items[load].after;
    uint32_t earliest = MAX(hoister->floor, after == NO_STEP ? 0 : after + 1);
    uint32_t latency = latency_of(hoister->machine, hoister->steps.items[load].end - 1);
    hoister->slots[load].latency = (uint16_t)latency;
    uint32_t window = MIN(WINDOW, MAX(latency, CLUSTER_REACH));
    uint32_t place = MAX(earliest, load > window ? load - window : 0);
    if (hoister->cluster >= earliest && hoister->cluster + CLUSTER_REACH >= place)
        place = MIN(place, hoister->cluster);
    place = find_slice(hoister, load, place);
    if (place >= load)
        return false;
    CgenDemand added = slice_results(hoister, load);
    uint32_t wanted = place;
    place = place_with_room(hoister, load, place, &added);
    hoister->lacks_room |= place != wanted;
    if (place == load)
        return false;
    for (uint32_t bank = 0; bank < BANK_LIMIT; bank++)
        for (uint32_t step = place; added.units[bank] && step <= load; step++)
            hoister->live[bank][step] += added.units[bank];
    for (uint32_t index = 0; index < hoister->slice_count; index++) {
        Slot *slot = &hoister->slots[hoister->slice[index]];
        slot->is_moved |= place <= slot->place;
        slot->place = MIN(slot->place, place);
    }
    hoister->cluster = place;
    return true;
}

static uint32_t *sort_by_place(const Hoister *hoister) {
    uint32_t *places = NEW_UNSET(scratch_of(hoister->machine), uint32_t, hoister->steps.count);
    for (uint32_t step = 0; step < hoister->steps.count; step++)
        places[step] = hoister->slots[step].is_moved ? hoister->slots[step].place : NO_STEP;
    return order_by_places(&hoister->steps, places);
}

static uint32_t count_stalls(const Hoister *hoister, const uint32_t *order) {
    uint32_t count = hoister->steps.count, time = 0;
    uint32_t *ready = NEW_ARRAY(&hoister->machine->compilation->scratch, uint32_t, count);
    for (uint32_t index = 0; index < count; index++, time++) {
        const Slot *slot = &hoister->slots[order[index]];
        time = MAX(time, ready[order[index]]);
        if (slot->latency && slot->first_use != NO_STEP)
            ready[slot->first_use] = MAX(ready[slot->first_use], time + slot->latency);
    }
    return time - count;
}

Hoisted hoist_loads(MachineFunction *machine, uint32_t block, const CgenDemand *budget,
                    UnitNumbers *units) {
    Arena *arena = &machine->compilation->scratch;
    Hoister hoister = {.machine = machine,
                       .steps = find_steps(machine, &machine->blocks.items[block]),
                       .units = units,
                       .budget = budget};
    uint32_t count = hoister.steps.count;
    hoister.slots = NEW_UNSET(arena, Slot, count);
    for (uint32_t bank = 0; bank < BANK_LIMIT; bank++)
        hoister.live[bank] = NEW_UNSET(arena, uint32_t, count);
    survey(&hoister, live_at_start(machine, block));
    bool has_changed = false;
    for (uint32_t step = 0; step < count; step++) {
        if (hoister.steps.items[step].kind == STEP_BARRIER)
            hoister.floor = step + 1;
        else if (hoister.steps.items[step].kind == STEP_LOAD)
            has_changed |= hoist(&hoister, step);
    }
    const uint32_t *order = sort_by_place(&hoister);
    if (has_changed)
        reorder_steps(&hoister.steps, order);
    units->first += count;
    return (Hoisted){has_changed, hoister.lacks_room, count_stalls(&hoister, order)};
}
