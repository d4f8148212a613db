/* One walk through the blocks gives every operand its registers. Most instructions find their
 * sources in place and their results' planned registers free; arrange.c handles the others. The
 * walk never spills: any unit can be moved, so it is enough that their number fits. */
#include "02-encoding/encoding.h"
#include "13-allocate/allocate.h"
#include "13-allocate/assigner.h"
#include "13-allocate/check.h"
#include "13-allocate/reloads.h"

enum { PAIR_REACH = 8 };

#define NOT_FIXED UINT32_MAX

static bool mask_has_run(const Mask *mask, uint32_t first, uint32_t size) {
    if (first == NO_REGISTER)
        return false;
    for (uint32_t number = first; number < first + size; number++)
        if (!mask_has(mask, number))
            return false;
    return true;
}

/* A web for which the plan found no room takes the best there is when its first unit is born. */
static void place_late(Assigner *assigner, Web *web, Mask available) {
    Request request = {web->bank, web->width, web->alignment, web->phase, assigner->now, web->end};
    uint32_t base = choose_registers(&assigner->plan, available, &request);
    if (base != NO_REGISTER)
        place_web(&assigner->plan, web, base);
}

uint32_t find_place(Assigner *assigner, const Operand *units, Mask available) {
    Plan *plan = &assigner->plan;
    Web *web = web_of(plan, units->id);
    uint32_t alignment = units->size > 1 ? operand_alignment(assigner->machine, units) : 1;
    if (web->member_count && web->base == NO_REGISTER)
        place_late(assigner, web, available);
    uint32_t planned = planned_register(plan, units->id);
    if (mask_has_run(&available, planned, units->size) && !(planned & (alignment - 1)))
        return planned;

    Request request = {
        bank_of(assigner->machine, units->id), units->size, alignment, 0, assigner->now,
        end_of_life(plan, units->id)};
    uint32_t place = choose_registers(plan, available, &request);
    if (place != NO_REGISTER)
        cgen_set_add(&plan->cheap, place, units->size);
    return place;
}

uint32_t find_any_place(Assigner *assigner, Unit unit, Mask available) {
    Operand units = virtual_operand(unit, 1);
    uint32_t bank = bank_of(assigner->machine, unit);
    uint32_t place = find_place(assigner, &units, available);
    if (place == NO_REGISTER)
        place = mask_first(available, bank);
    if (place == NO_REGISTER)
        fail_for_lack_of_registers(assigner->machine, 0, bank, 1);
    pay_for(&assigner->plan, place, 1);
    return place;
}

bool lies_in_row(const Assigner *assigner, const Operand *units) {
    const uint16_t *homes = &assigner->homes[units->id];
    for (uint32_t word = 1; word < units->size; word++)
        if (homes[word] != homes[0] + word)
            return false;
    return !(homes[0] & (operand_alignment(assigner->machine, units) - 1));
}

void flush_moves(Assigner *assigner, const RegisterSet *taken) {
    if (!assigner->moves.count)
        return;
    const CgenRegisterRules *rules = &assigner->machine->allocation->rules;
    uint32_t spares[BANK_LIMIT];
    for (uint32_t bank = 0; bank < BANK_LIMIT; bank++) {
        Mask spare = mask_without(bank_mask(&rules->usable, bank), bank_mask(taken, bank));
        Mask costless = mask_and(spare, mask_and(bank_mask(&assigner->plan.within, bank),
                                                 bank_mask(&assigner->plan.cheap, bank)));
        bool must_pay = mask_is_empty(costless) && !rules->swap_cost[bank];
        spares[bank] = mask_first(must_pay ? spare : costless, bank);
    }
    write_moves(assigner->machine, &assigner->moves, spares, &assigner->output);
}

static inline void vacate_dying(Assigner *assigner, const Operand *operand) {
    if (operand->size == 1) { /* whether it dies is too hard to predict for a branch */
        uint32_t home = assigner->homes[operand->id];
        assigner->occupied.words[home / 64] &= ~((uint64_t)dying_units(operand) << home % 64);
        return;
    }
    for (uint32_t dying = dying_units(operand); dying; dying &= dying - 1)
        vacate(assigner, operand->id + (uint32_t)__builtin_ctz(dying));
}

/* Sets the places of the sources and vacates the dying ones, for as long as the instruction can
 * read them where they are. */
static bool take_sources_in_place(Assigner *assigner, const MachineInstruction *instruction) {
    uint16_t *place = assigner->places;
    FOR_EACH_OPERAND(instruction, operand) {
        if (is_virtual_source(operand)) {
            *place = assigner->homes[operand->id];
            if ((operand->size > 1 && !lies_in_row(assigner, operand)) ||
                (is_fixed(operand) && fixed_register(operand) != *place) ||
                (operand->flags & CGEN_OPERAND_TIED && !dies_wholly(operand)))
                return false;
            vacate_dying(assigner, operand);
        } else if (operand->flags & CGEN_OPERAND_EARLY) {
            return false;
        } else if (!is_virtual(operand) && operand->flags) {
            if (operand->flags & CGEN_OPERAND_TIED ||
                destroys_usable(&assigner->machine->allocation->rules.usable, operand))
                return false;
        }
        place++;
    }
    return true;
}

static void vacate_dying_sources(Assigner *assigner, const MachineInstruction *instruction) {
    FOR_EACH_OPERAND(instruction, operand) {
        if (is_virtual_source(operand))
            vacate_dying(assigner, operand);
    }
}

static void occupy_all(Assigner *assigner, const Operand *units, uint32_t first) {
    for (uint32_t word = 0; word < units->size; word++)
        occupy(assigner, units->id + word, first + word);
}

/* An earlier result with which this one could be issued, or 0. Failing one, this is the next's. */
static inline Unit take_partner(Assigner *assigner, const MachineInstruction *instruction,
                                const Operand *result) {
    if (!assigner->makes_pairs || is_pseudo(instruction) ||
        !operation_pairs(assigner->machine->compilation->target, instruction->operation, true))
        return 0;
    Unit single = assigner->single;
    bool is_partner = single && assigner->now - assigner->single_time <= PAIR_REACH &&
                      !reads_unit(instruction, single);
    assigner->single = is_partner ? 0 : result->id;
    assigner->single_time = assigner->now;
    return is_partner ? single : 0;
}

/* Leaves out the bank of a likely partner's result, if others are free. */
static inline Mask registers_for_pairing(Assigner *assigner, const MachineInstruction *instruction,
                                         const Operand *result, Mask available) {
    const MachineFunction *machine = assigner->machine;
    uint32_t banks = machine->allocation->rules.pair_banks;
    Unit single = take_partner(assigner, instruction, result);
    if (!single)
        return available;
    Mask others = mask_without(
        mask_and(available, bank_mask(&assigner->plan.cheap, bank_of(machine, result->id))),
        mask_aligned(banks, assigner->homes[single] & (banks - 1)));
    bool has_room = !mask_is_empty(
        mask_and(others, bank_mask(&assigner->plan.within, bank_of(machine, result->id))));
    return has_room ? others : available;
}

/* For a unit of no web. To accumulate in the place of the last source often allows a shorter form.
 */
static inline uint32_t place_freely(Assigner *assigner, const MachineInstruction *instruction,
                                    const Operand *result) {
    const Operand *last = &instruction->operands[instruction->operand_count - 1];
    uint32_t bank = bank_of(assigner->machine, result->id);
    Mask available =
        registers_for_pairing(assigner, instruction, result, free_registers(assigner, bank));
    Request request = {bank, 1, 1, 0, assigner->now, end_of_life(&assigner->plan, result->id)};
    uint32_t preferred = is_virtual_source(last) ? assigner->homes[last->id] : NO_REGISTER;
    uint32_t place = choose_register(&assigner->plan, &available, preferred, &request);
    if (place != NO_REGISTER && place != preferred)
        set_add(&assigner->plan.cheap, place);
    return place;
}

/* Free registers for a result, or NO_REGISTER if something had better be moved. */
static uint32_t free_place_for(Assigner *assigner, const MachineInstruction *instruction,
                               const Operand *result) {
    Mask available = free_registers(assigner, bank_of(assigner->machine, result->id));
    uint32_t required = is_fixed(result) ? fixed_register(result) : NO_REGISTER;
    if (result->flags & CGEN_OPERAND_TIED) {
        const Operand *source = tied_partner(instruction, result);
        if (source && required != NO_REGISTER && required != assigner->homes[source->id])
            return NO_REGISTER;
        if (source)
            required = assigner->homes[source->id];
    }
    if (required != NO_REGISTER)
        return mask_has_run(&available, required, result->size) ? required : NO_REGISTER;

    if (!assigner->plan.webs.members[result->id].web && result->size == 1)
        return place_freely(assigner, instruction, result);
    take_partner(assigner, instruction, result);
    uint32_t place = find_place(assigner, result, available);
    uint32_t planned = planned_register(&assigner->plan, result->id);
    /* A piece of a tuple that is born elsewhere has to move, and its place be cleared anyway. */
    bool is_piece = web_of(&assigner->plan, result->id)->width > result->size;
    return is_piece && planned != NO_REGISTER && place != planned ? NO_REGISTER : place;
}

/* Takes back the results before `failed`, and brings the dying sources back to life. */
static void undo_results(Assigner *assigner, const MachineInstruction *instruction,
                         const Operand *failed) {
    for (const Operand *result = instruction->operands; result != failed; result++)
        for (uint32_t word = 0; is_virtual_result(result) && word < result->size; word++)
            vacate(assigner, result->id + word);
    FOR_EACH_OPERAND(instruction, source) {
        for (uint32_t word = 0; is_virtual_source(source) && word < source->size; word++)
            occupy(assigner, source->id + word, assigner->homes[source->id + word]);
    }
}

static bool place_without_moves(Assigner *assigner, const MachineInstruction *instruction) {
    if (!take_sources_in_place(assigner, instruction)) {
        undo_results(assigner, instruction, instruction->operands);
        return false;
    }
    FOR_EACH_POSSIBLE_RESULT(instruction, result) {
        if (!is_virtual_result(result))
            continue;
        uint32_t place = free_place_for(assigner, instruction, result);
        if (place == NO_REGISTER) {
            undo_results(assigner, instruction, result);
            return false;
        }
        assigner->places[result - instruction->operands] = (uint16_t)place;
        occupy_all(assigner, result, place);
    }
    return true;
}

static void place_with_moves(Assigner *assigner, const MachineInstruction *instruction) {
    assigner->machine->location = instruction->location;
    arrange(assigner, instruction);
    vacate_dying_sources(assigner, instruction);
    FOR_EACH_OPERAND(instruction, operand) {
        uint32_t place = assigner->places[operand - instruction->operands];
        if (is_virtual_result(operand)) {
            occupy_all(assigner, operand, place);
        } else if (!is_virtual(operand) && place != NO_REGISTER) {
            uint8_t flags = operand->flags;
            *operand = register_operand(place, tied_partner(instruction, operand)->size);
            operand->flags = flags;
        }
    }
}

/* A result that was fixed goes to its planned register at once, and not in some loop later. */
static void settle(Assigner *assigner, const Operand *result) {
    const RegisterSet *usable = &assigner->machine->allocation->rules.usable;
    for (uint32_t word = 0; word < result->size; word++) {
        Unit unit = result->id + word;
        uint32_t home = assigner->homes[unit], planned = planned_register(&assigner->plan, unit);
        if (dying_units(result) >> word & 1 ||
            (set_has(usable, home) && !is_free(assigner, planned)))
            continue;
        uint32_t place = find_any_place(assigner, unit,
                                        free_registers(assigner, bank_of(assigner->machine, unit)));
        append_pseudo(assigner->machine, &assigner->output, CGEN_PSEUDO_COPY,
                      as_result(register_operand(place, 1)), register_operand(home, 1));
        vacate(assigner, unit);
        occupy(assigner, unit, place);
    }
}

/* As `free_place_for`, for a result of one unit that may lie anywhere. */
static inline uint32_t place_for_lone_result(Assigner *assigner,
                                             const MachineInstruction *instruction) {
    if (!assigner->plan.webs.members[instruction->operands->id].web)
        return place_freely(assigner, instruction, instruction->operands);
    uint32_t planned = planned_register(&assigner->plan, instruction->operands->id);
    if (!is_free(assigner, planned))
        return free_place_for(assigner, instruction, instruction->operands);
    take_partner(assigner, instruction, instruction->operands);
    return planned;
}

/* Returns false, with nothing changed, if the instruction cannot do without moves. */
static inline bool assign_plain_instruction(Assigner *assigner,
                                            const MachineInstruction *instruction) {
    Operand *result = instruction->operands;
    bool is_in_place = true;
    bool has_result = instruction->operand_count && is_virtual_result(result);
    for (Operand *source = result + has_result; source != result + instruction->operand_count;
         source++) {
        if (!is_virtual(source))
            continue;
        fix_operand(source, assigner->homes[source->id]);
        vacate_dying(assigner, source);
        if (source->size > 1)
            is_in_place &= lies_in_row(assigner, source);
    }
    if (is_in_place && !has_result)
        return true;
    uint32_t place = !is_in_place        ? NO_REGISTER
                     : result->size == 1 ? place_for_lone_result(assigner, instruction)
                                         : free_place_for(assigner, instruction, result);
    if (place == NO_REGISTER) {
        undo_results(assigner, instruction, result);
        FOR_EACH_OPERAND(instruction, operand) {
            if (is_virtual(operand))
                fix_operand(operand, NOT_FIXED);
        }
        return false;
    }
    occupy_all(assigner, result, place);
    fix_operand(result, place);
    if (dying_units(result))
        vacate_dying(assigner, result);
    return true;
}

OUT_OF_LINE static void assign_instruction(Assigner *assigner,
                                           const MachineInstruction *instruction) {
    if (RARELY(instruction->operand_count > assigner->place_count)) {
        assigner->place_count = 2 * instruction->operand_count;
        assigner->places =
            NEW_UNSET(scratch_of(assigner->machine), uint16_t, assigner->place_count);
    }
    if (instruction->flags & INSTRUCTION_PLAIN || !place_without_moves(assigner, instruction))
        place_with_moves(assigner, instruction);
    append(assigner->machine, &assigner->output, instruction);
    bool has_fixed_result = false;
    FOR_EACH_OPERAND(instruction, operand) {
        if (is_virtual_result(operand)) {
            has_fixed_result |= is_fixed(operand);
            vacate_dying(assigner, operand);
        }
        if (is_virtual(operand))
            fix_operand(operand, assigner->places[operand - instruction->operands]);
    }
    if (!has_fixed_result)
        return;
    FOR_EACH_OPERAND(instruction, operand) {
        if (is_virtual_result(operand))
            settle(assigner, operand);
    }
}

static void assign_block(Assigner *assigner, uint32_t number) {
    MachineBlock *block = &assigner->machine->blocks.items[number];
    uint32_t phi_count = count_phis(block);
    enter_block(assigner, number);
    assigner->output.count = 0;
    uint32_t copied =
        phi_count; /* instructions go to the output only where moves may come between */
    for (uint32_t index = phi_count; index < block->code.count; index++) {
        const MachineInstruction *instruction = &block->code.items[index];
        assigner->now++;
        if (instruction->flags & INSTRUCTION_PLAIN &&
            assign_plain_instruction(assigner, instruction))
            continue;
        append_all(assigner->machine, &assigner->output, block->code.items + copied,
                   index - copied);
        assign_instruction(assigner, instruction);
        copied = index + 1;
    }
    assigner->now++;
    if (phi_count + assigner->output.count != copied)
        splice_code(assigner->machine, block, phi_count, copied, &assigner->output);
    leave_block(assigner, number);
}

void assign_registers(Compilation *compilation) {
    MachineFunction *machine = compilation->machine;
    Arena *arena = scratch_of(machine);
    Assigner *assigner = NEW(arena, Assigner);
    assigner->machine = machine;
    assigner->makes_pairs =
        machine->allocation->rules.pair_banks && compilation->options.optimisation;
    assigner->homes = NEW_ARRAY(arena, uint16_t, machine->unit_banks.count);
    assigner->marks = NEW_ARRAY(arena, uint32_t, machine->unit_banks.count);
    for (EdgeSet edges = 0; edges < EDGE_SET_COUNT; edges++)
        assigner->borders[edges] = NEW_ARRAY(arena, Borders, machine->blocks.count);
    make_plan(&assigner->plan, machine);
    for (uint32_t number = 0; number < machine->blocks.count; number++)
        assign_block(assigner, number);
    connect_blocks(assigner);
    lift_reloads(machine);
    machine->stage = STAGE_ASSIGNED;
    if (compilation->options.verify)
        check_assignment(machine);
}
