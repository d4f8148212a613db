#include "14-waits/parts.h"

/* A footprint has a bit for each zone that is read, the same further up for each that is written,
 * and one for having attributes. The last zone takes in any that there is no bit for. */
enum { ZONE_COUNT = 31, WRITTEN = 32, HAS_ATTRIBUTES = 63 };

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

OUT_OF_LINE static bool footprint_fits(const Timing *timing, const CgenStep *step,
                                       uint64_t footprint) {
    if (((step->flags & (CGEN_STEP_ATTRIBUTE | CGEN_STEP_WITHOUT)) == CGEN_STEP_ATTRIBUTE &&
         !(footprint & BIT(HAS_ATTRIBUTES))))
        return false;
    if (!step->register_count)
        return true;
    if (step->first_register >= timing->register_count)
        return false;
    uint32_t room = timing->register_count - step->first_register;
    uint64_t zones = zones_of(timing->zones, step->first_register,
                              step->register_count < room ? step->register_count : room);
    return (step->flags & CGEN_STEP_READS && footprint & zones) ||
           (step->flags & CGEN_STEP_WRITES && footprint & zones << WRITTEN);
}

static inline bool step_fits(const Timing *timing, uint32_t index, uint32_t operation,
                             uint64_t footprint) {
    return step_has_operation(timing, index, operation) &&
           footprint_fits(timing, &timing->steps[index], footprint);
}

static inline uint64_t any_fits(const Timing *timing, CgenSteps steps, uint32_t operation,
                                uint64_t footprint) {
    for (uint32_t index = 0; index < steps.count; index++)
        if (step_fits(timing, steps.first + index, operation, footprint))
            return 1;
    return 0;
}

OUT_OF_LINE static const Parts *new_parts(Timing *timing, const MachineInstruction *instruction,
                                          uint64_t footprint) {
    uint32_t operation = instruction->operation;
    Parts *parts = NEW(&timing->compilation->module_arena, Parts);
    Profile *profile = profile_of(timing, instruction);
    parts->profile = profile;
    parts->is_special = profile->wait || profile->is_call || profile->is_return;
    parts->footprint = footprint;
    for (uint32_t index = 0; index < profile->implicit_count; index++) {
        CgenImplicit implicit = profile->implicits[index];
        footprint |=
            zones_of(timing->zones, implicit.number, target_size(timing->target, implicit.size))
            << (implicit.is_written ? WRITTEN : 0);
    }
    for (uint32_t index = 0; index < timing->hazard_count; index++) {
        const CgenHazard *hazard = timing->hazards[index];
        if (step_fits(timing, hazard->first, operation, footprint))
            parts->begins |= BIT(index);
        if (step_fits(timing, hazard->middle, operation, footprint))
            parts->advances |= BIT(index);
        if (!hazard->clock || step_has_operation(timing, hazard->clock, operation))
            parts->ticks |= BIT(index);
        parts->completes |= any_fits(timing, hazard->last, operation, footprint) << index;
        parts->ends |= any_fits(timing, hazard->endings, operation, footprint) << index;
    }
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
    if (!timing->zones)
        timing->zones = divide_into_zones(timing);
    for (uint32_t index = 0; index < code.count; index++) {
        const MachineInstruction *instruction = &code.items[index];
        if (is_pseudo(instruction)) {
            parts[index] = &none;
            continue;
        }
        uint64_t footprint = footprint_of(timing->zones, instruction);
        const Parts *known = profile_of(timing, instruction)->parts;
        while (known && known->footprint != footprint)
            known = known->next;
        parts[index] = known ? known : new_parts(timing, instruction, footprint);
    }
}
