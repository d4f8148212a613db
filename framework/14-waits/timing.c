/* Picks from a description's timing tables what holds for the processor. */
#include "14-waits/timing.h"

#include "00-support/bits.h"
#include "03-ir/function.h"

#include <cgen/memory.h>

static void take_counters(Timing *timing) {
    const Target *target = timing->target;
    const CgenWait *waits = TARGET_RECORDS(target, CgenWait, CGEN_SECTION_WAITS);
    for (uint32_t index = 0; index < target_count(target, CGEN_SECTION_WAITS); index++) {
        if (!target->holds[waits[index].requirement])
            continue;
        FOR_EACH_BIT(counter, waits[index].counters) {
            uint32_t width = (uint32_t)__builtin_popcount(waits[index].fields[counter]);
            timing->longest_wait[counter] = (uint8_t)(low_bits(width) - 1);
        }
    }
    timing->events = TARGET_RECORDS(target, CgenEvent, CGEN_SECTION_EVENTS);
    for (uint32_t event = 0; event < target_count(target, CGEN_SECTION_EVENTS); event++) {
        if (!target->holds[timing->events[event].requirement])
            continue;
        timing->available_events |= BIT(event);
        timing->counter_events[timing->events[event].counter] |= BIT(event);
    }
}

static void check_room(const Timing *timing, uint32_t count, uint32_t most, const char *what) {
    if (count == most)
        fail(timing->compilation, 0, "the description gives %s more than %u %s",
             target_processor_name(timing->target), most, what);
}

static void take_hazards(Timing *timing) {
    const Target *target = timing->target;
    const CgenHazard *hazards = TARGET_RECORDS(target, CgenHazard, CGEN_SECTION_HAZARDS);
    for (uint32_t index = 0; index < target_count(target, CGEN_SECTION_HAZARDS); index++) {
        if (!target->holds[hazards[index].requirement])
            continue;
        check_room(timing, timing->hazard_count, CGEN_MAX_HAZARDS, "hazards");
        timing->hazards[timing->hazard_count++] = &hazards[index];
    }
}

static void take_role(Timing *timing, const CgenRole *role) {
    switch (role->kind) {
    case CGEN_ROLE_AWAITS:
        check_room(timing, timing->await_count, MAX_AWAITS, "'await' statements");
        timing->awaits[timing->await_count++] = role;
        break;
    case CGEN_ROLE_PIPE:
        check_room(timing, timing->pipe_count, CGEN_MAX_PIPES, "pipes");
        timing->pipes[timing->pipe_count++] = role;
        break;
    case CGEN_ROLE_NOP:
        timing->nop = role;
        break;
    case CGEN_ROLE_DELAY:
        timing->delay = role;
        break;
    case CGEN_ROLE_CLAUSE:
        timing->has_clauses = true;
        break;
    default:
        break;
    }
}

Timing *timing_of(Compilation *compilation) {
    if (compilation->caches.timing) {
        compilation->caches.timing->compilation =
            compilation; /* it may have been another helper's */
        return compilation->caches.timing;
    }
    const Target *target = compilation->target;
    Timing *timing = compilation->caches.timing = NEW(&compilation->module_arena, Timing);
    timing->compilation = compilation;
    timing->target = target;
    timing->steps = TARGET_RECORDS(target, CgenStep, CGEN_SECTION_STEPS);
    timing->operation_sets = TARGET_RECORDS(target, uint64_t, CGEN_SECTION_OPERATION_SETS);
    timing->items = TARGET_RECORDS(target, CgenSequenceItem, CGEN_SECTION_SEQUENCE_ITEMS);
    timing->register_count = target_count(target, CGEN_SECTION_REGISTERS);
    timing->profiles = NEW_ARRAY(&compilation->module_arena, Profile *,
                                 target_count(target, CGEN_SECTION_OPERATIONS));
    take_counters(timing);
    take_hazards(timing);
    const CgenRole *roles = TARGET_RECORDS(target, CgenRole, CGEN_SECTION_ROLES);
    for (uint32_t index = 0; index < target_count(target, CGEN_SECTION_ROLES); index++)
        if (target->holds[roles[index].requirement])
            take_role(timing, &roles[index]);
    return timing;
}

static void profile_roles(const Timing *timing, uint32_t operation, Profile *profile) {
    const Target *target = timing->target;
    const CgenRole *roles = TARGET_RECORDS(target, CgenRole, CGEN_SECTION_ROLES);
    uint32_t await = 0;
    uint8_t pipe = 0;
    for (uint32_t index = 0; index < target_count(target, CGEN_SECTION_ROLES); index++) {
        const CgenRole *role = &roles[index];
        if (!target->holds[role->requirement])
            continue;
        await += role->kind == CGEN_ROLE_AWAITS;
        pipe += role->kind == CGEN_ROLE_PIPE;
        if (!step_has_operation(timing, role->step, operation))
            continue;
        if (role->kind == CGEN_ROLE_AWAITS)
            profile->awaits |= BIT(await - 1);
        else if (role->kind == CGEN_ROLE_PIPE)
            profile->pipe = pipe;
        else if (role->kind == CGEN_ROLE_PASSES)
            profile->passes = (uint8_t)role->numbers[0];
        else if (role->kind == CGEN_ROLE_CLAUSE)
            profile->clause = role;
        else if (role->kind == CGEN_ROLE_RELEASE)
            profile->release = role;
    }
}

Profile *make_profile(Timing *timing, uint32_t operation) {
    const Target *target = timing->target;
    Profile *profile = NEW(&timing->compilation->module_arena, Profile);
    profile->implicits = operation_implicits(target, operation);
    profile->implicit_count = target_operation(target, operation)->implicit_count;
    profile->is_call = operation_has_trait(target, operation, CGEN_TRAIT_CALL);
    profile->is_return = operation_has_trait(target, operation, CGEN_TRAIT_RETURN);
    profile->is_memory = operation_has_trait(target, operation, CGEN_TRAIT_READS_MEMORY) ||
                         operation_has_trait(target, operation, CGEN_TRAIT_WRITES_MEMORY);
    FOR_EACH_BIT(event, timing->available_events)
        if (step_has_operation(timing, timing->events[event].step, operation))
            profile->events |= BIT(event);
    const CgenWait *waits = TARGET_RECORDS(target, CgenWait, CGEN_SECTION_WAITS);
    for (uint32_t index = 0; index < target_count(target, CGEN_SECTION_WAITS); index++)
        if (waits[index].operation == operation && target->holds[waits[index].requirement])
            profile->wait = &waits[index];
    profile_roles(timing, operation, profile);
    profile->concerns_counters = profile->events || profile->awaits || profile->release ||
                                 profile->is_call || profile->is_return;
    return timing->profiles[operation] = profile;
}

bool is_compiling_kernel(Compilation *compilation) {
    return compilation->family->memory->is_kernel(&compilation->context,
                                                  compilation->function->symbol);
}

static bool has_attribute(const CgenStep *step, const MachineInstruction *instruction) {
    for (uint32_t index = 0; index < instruction->operand_count; index++) {
        const Operand *operand = &instruction->operands[index];
        if (operand->kind == CGEN_OPERAND_ATTRIBUTE && operand->id == step->attribute)
            return !step->attribute_bits || operand->value & step->attribute_bits;
    }
    return false;
}

static bool overwrites_source(const MachineInstruction *instruction) {
    const Operand *operands = instruction->operands, *end = operands + instruction->operand_count;
    for (const Operand *result = operands; result < end && result->flags & CGEN_OPERAND_DEFINE;
         result++)
        for (const Operand *source = result + 1; source < end; source++)
            if (result->kind == CGEN_OPERAND_REGISTER && source->kind == CGEN_OPERAND_REGISTER &&
                ranges_overlap(result->id, result->size, source->id, source->size))
                return true;
    return false;
}

static bool is_placed(const Compilation *compilation, const MachineInstruction *instruction) {
    const Node *origin = node_at(compilation->function, instruction->origin);
    return origin->operation >= CGEN_OP_LOAD && origin->operation <= CGEN_OP_COMPARE_SWAP &&
           origin->detail.access.space != compilation->family->memory->generic_space;
}

bool meets_conditions(const Timing *timing, const CgenStep *step,
                      const MachineInstruction *instruction) {
    if (step->flags & CGEN_STEP_ATTRIBUTE &&
        has_attribute(step, instruction) == !!(step->flags & CGEN_STEP_WITHOUT))
        return false;
    if (step->flags & CGEN_STEP_MUTABLE && instruction->flags & CGEN_INSTRUCTION_INVARIANT)
        return false;
    if (step->flags & CGEN_STEP_COMPILED && instruction->flags & CGEN_INSTRUCTION_VERBATIM)
        return false;
    if (step->flags & (CGEN_STEP_PLACED | CGEN_STEP_UNPLACED) &&
        is_placed(timing->compilation, instruction) != (bool)(step->flags & CGEN_STEP_PLACED))
        return false;
    return !(step->flags & CGEN_STEP_OVERLAPPING) || overwrites_source(instruction);
}
