#include "14-waits/parts.h"

#include <glib.h>

/* A footprint has a bit for each zone that is read, the same further up for each that is written,
 * and one for having attributes. The last zone takes in any that there is no bit for. */
enum { ZONE_COUNT = 31, NEVER = 31, WRITTEN = 32, HAS_ATTRIBUTES = 63 };

static const uint32_t *divide_into_zones(const Timing *timing) {
    uint32_t *zones =
        NEW_ARRAY(&timing->compilation->module_arena, uint32_t, timing->register_count + 1);
    for (uint32_t index = 0; index < target_count(timing->target, CGEN_SECTION_STEPS); index++) {
        const CgenStep *step = &timing->steps[index];
        uint32_t end = step->first_register + step->register_count;
        if (step->first_register < timing->register_count)
            zones[step->first_register] = 1;
        if (end < timing->register_count)
            zones[end] = 1;
    }
    for (uint32_t number = 0, zone = 0; number < timing->register_count; number++) {
        zone += zones[number] && number && zone + 1 < ZONE_COUNT;
        zones[number] = 1u << zone;
    }
    return zones;
}

static uint64_t zones_of(const uint32_t *zones, uint32_t first, uint32_t size) {
    return 2 * (uint64_t)zones[first + size - 1] - zones[first];
}

/* What a step asks of a footprint, and the parts that it then gives. */
typedef struct Casting {
    uint32_t step;
    uint64_t any; /* it needs one of these bits, if there are any; no footprint has NEVER */
    uint64_t all; /* and each of these */
    Parts parts;
} Casting;

typedef struct Castings {
    const uint32_t *zones; /* by register: its zone's bit */
    ARRAY(Casting) steps;  /* those that some hazard names */
    uint64_t always_ticks;
} Castings;

static Casting casting_for(const Timing *timing, const uint32_t *zones, uint32_t index) {
    const CgenStep *step = &timing->steps[index];
    Casting casting = {.step = index};
    if ((step->flags & (CGEN_STEP_ATTRIBUTE | CGEN_STEP_WITHOUT)) == CGEN_STEP_ATTRIBUTE)
        casting.all = BIT(HAS_ATTRIBUTES);
    if (!step->register_count)
        return casting;
    uint32_t end = MIN(step->first_register + step->register_count, timing->register_count);
    uint64_t touched = step->first_register < end
                           ? zones_of(zones, step->first_register, end - step->first_register)
                           : 0;
    casting.any = BIT(NEVER) | (step->flags & CGEN_STEP_READS ? touched : 0) |
                  (step->flags & CGEN_STEP_WRITES ? touched << WRITTEN : 0);
    return casting;
}

/* By step: the parts that it plays in the processor's hazards. */
static Parts *parts_of_steps(const Timing *timing) {
    Parts *parts = NEW_ARRAY(&timing->compilation->scratch, Parts,
                             target_count(timing->target, CGEN_SECTION_STEPS));
    for (uint32_t index = 0; index < timing->hazard_count; index++) {
        const CgenHazard *hazard = timing->hazards[index];
        parts[hazard->first].begins |= BIT(index);
        parts[hazard->middle].advances |= BIT(index);
        parts[hazard->clock].ticks |= BIT(index);
        for (uint32_t step = 0; step < hazard->last.count; step++)
            parts[hazard->last.first + step].completes |= BIT(index);
        for (uint32_t step = 0; step < hazard->endings.count; step++)
            parts[hazard->endings.first + step].ends |= BIT(index);
    }
    return parts;
}

static const Castings *list_castings(const Timing *timing) {
    Arena *arena = &timing->compilation->module_arena;
    const Parts *parts = parts_of_steps(timing);
    Castings *castings = NEW(arena, Castings);
    castings->zones = divide_into_zones(timing);
    castings->always_ticks = parts[0].ticks;
    for (uint32_t index = 1; index < target_count(timing->target, CGEN_SECTION_STEPS); index++) {
        Parts own = parts[index];
        if (own.begins | own.advances | own.completes | own.ends | own.ticks) {
            PUSH(arena, castings->steps, casting_for(timing, castings->zones, index));
            LAST(castings->steps).parts = own;
        }
    }
    return castings;
}

static void add_parts(Parts *parts, const Casting *casting, uint64_t footprint) {
    parts->ticks |= casting->parts.ticks;
    if ((casting->any && !(footprint & casting->any)) || casting->all & ~footprint)
        return;
    parts->begins |= casting->parts.begins;
    parts->advances |= casting->parts.advances;
    parts->completes |= casting->parts.completes;
    parts->ends |= casting->parts.ends;
}

OUT_OF_LINE static const Parts *new_parts(Timing *timing, const MachineInstruction *instruction,
                                          uint64_t footprint) {
    const Castings *castings = timing->castings;
    Parts *parts = NEW(&timing->compilation->module_arena, Parts);
    Profile *profile = profile_of(timing, instruction);
    parts->profile = profile;
    parts->is_special = profile->wait || profile->is_call || profile->is_return;
    parts->footprint = footprint;
    for (uint32_t index = 0; index < profile->implicit_count; index++) {
        CgenImplicit implicit = profile->implicits[index];
        footprint |=
            zones_of(castings->zones, implicit.number, target_size(timing->target, implicit.size))
            << (implicit.is_written ? WRITTEN : 0);
    }
    parts->ticks = castings->always_ticks;
    for (uint32_t index = 0; index < castings->steps.count; index++)
        if (step_has_operation(timing, castings->steps.items[index].step, instruction->operation))
            add_parts(parts, &castings->steps.items[index], footprint);
    parts->next = profile->parts;
    return profile->parts = parts;
}

static uint64_t footprint_of(const uint32_t *zones, const MachineInstruction *instruction) {
    uint64_t footprint = 0;
    const Operand *end = instruction->operands + instruction->operand_count;
    for (const Operand *operand = instruction->operands; operand < end; operand++) {
        if (operand->kind == CGEN_OPERAND_REGISTER)
            footprint |= zones_of(zones, operand->id, operand->size)
                         << (operand->flags & CGEN_OPERAND_DEFINE ? WRITTEN : 0);
        else if (operand->kind == CGEN_OPERAND_ATTRIBUTE)
            footprint |= BIT(HAS_ATTRIBUTES);
    }
    return footprint;
}

void find_parts(Timing *timing, Code code, const Parts **parts) {
    static const Parts none = {0};
    if (!timing->castings)
        timing->castings = list_castings(timing);
    const uint32_t *zones = timing->castings->zones;
    for (uint32_t index = 0; index < code.count; index++) {
        const MachineInstruction *instruction = &code.items[index];
        if (is_pseudo(instruction)) {
            parts[index] = &none;
            continue;
        }
        uint64_t footprint = footprint_of(zones, instruction);
        const Parts *known = profile_of(timing, instruction)->parts;
        while (known && known->footprint != footprint)
            known = known->next;
        parts[index] = known ? known : new_parts(timing, instruction, footprint);
    }
}
