/* The spiller reloads a value just before its use, where the wave would wait for memory. Once
 * registers are assigned, a reload can start as soon as its register is free. */
#include "13-allocate/reloads.h"

#include "12-schedule/steps.h"
#include "13-allocate/slots.h"

#include <glib.h>

enum { REACH = 128 }; /* in steps */

/* Times count steps through the whole function. */
typedef struct Lifter {
    MachineFunction *machine;
    uint32_t free_from[REGISTER_LIMIT];
    uint32_t *stored_until; /* by slot */
    uint32_t start;         /* of the block */
    uint32_t floor;         /* no reload passes a barrier or another reload */
} Lifter;

static bool uses_lane_slot(const MachineFunction *machine, const MachineInstruction *instruction) {
    return names_slot(instruction) && unit_edges(machine, slot_owner(instruction)) == LANE_EDGES;
}

static uint32_t slot_of(const MachineFunction *machine, const MachineInstruction *instruction) {
    return machine->allocation->slots.items[slot_owner(instruction)];
}

static bool is_lone_reload(const MachineFunction *machine, const Step *step) {
    return step->first + 1 == step->end && step->first->operation == PSEUDO_RELOAD &&
           uses_lane_slot(machine, step->first);
}

static uint32_t first_register(const Operand *operand) {
    return is_virtual(operand) ? fixed_register(operand) : operand->id;
}

static void note_step(Lifter *lifter, const Step *step, uint32_t after) {
    if (step->kind == STEP_BARRIER)
        lifter->floor = after;
    FOR_EACH_IN_STEP(step, instruction) {
        if (instruction->operation == CGEN_PSEUDO_ASSEMBLY)
            lifter->floor = after;
        if (instruction->operation == PSEUDO_SPILL && uses_lane_slot(lifter->machine, instruction))
            lifter->stored_until[slot_of(lifter->machine, instruction)] = after;
        FOR_EACH_OPERAND(instruction, operand) {
            bool has_registers = operand->kind == CGEN_OPERAND_REGISTER ||
                                 (is_virtual(operand) && is_fixed(operand));
            for (uint32_t word = 0; has_registers && word < operand->size; word++)
                lifter->free_from[first_register(operand) + word] = after;
        }
    }
}

/* Reloads of neighbouring slots stay together, as one instruction may serve them. */
static uint32_t end_of_run(const MachineFunction *machine, const Steps *steps, uint32_t first) {
    uint32_t end = first + 1;
    while (end < steps->count && is_lone_reload(machine, &steps->items[end]) &&
           slot_of(machine, steps->items[end].first) ==
               slot_of(machine, steps->items[end - 1].first) + 1)
        end++;
    return end;
}

static uint32_t earliest_time(const Lifter *lifter, const Step *step, const Step *end,
                              uint32_t now) {
    uint32_t time = MAX(lifter->floor, now > REACH ? now - REACH : 0);
    for (; step != end; step++) {
        time = MAX(time, lifter->free_from[first_register(step->first->operands)]);
        time = MAX(time, lifter->stored_until[slot_of(lifter->machine, step->first)]);
    }
    return time;
}

static void lift_in_block(Lifter *lifter, MachineBlock *block) {
    Steps steps = find_steps(lifter->machine, block);
    uint32_t *places = NEW_UNSET(scratch_of(lifter->machine), uint32_t, steps.count);
    lifter->floor = lifter->start;
    for (uint32_t first = 0, end; first < steps.count; first = end) {
        const Step *step = &steps.items[first];
        bool is_reload = is_lone_reload(lifter->machine, step);
        uint32_t time = lifter->start + first;
        end = is_reload ? end_of_run(lifter->machine, &steps, first) : first + 1;
        if (is_reload)
            lifter->floor = time = earliest_time(lifter, step, &steps.items[end], time);
        for (uint32_t index = first; index < end; index++) {
            places[index] = is_reload ? time - lifter->start : NO_STEP;
            note_step(lifter, &steps.items[index], lifter->start + index + 1);
        }
    }
    reorder_steps(&steps, order_by_places(&steps, places));
    lifter->start += steps.count;
}

static bool has_reload(const MachineBlock *block) {
    for (uint32_t index = 0; index < block->code.count; index++)
        if (block->code.items[index].operation == PSEUDO_RELOAD)
            return true;
    return false;
}

void lift_reloads(MachineFunction *machine) {
    uint32_t slots = machine->allocation->spills.lane_slots;
    if (!slots || !machine->compilation->options.optimisation)
        return;
    Arena *arena = scratch_of(machine);
    Lifter *lifter = NEW(arena, Lifter);
    lifter->machine = machine;
    lifter->stored_until = NEW_ARRAY(arena, uint32_t, slots);
    for (uint32_t block = 0; block < machine->blocks.count; block++) {
        ArenaMark mark = arena_mark(arena);
        if (has_reload(&machine->blocks.items[block]))
            lift_in_block(lifter, &machine->blocks.items[block]);
        arena_release(arena, mark);
    }
}
