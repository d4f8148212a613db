/* An instruction whose operands do not simply fit. Each operand with a constraint claims the
 * registers that cost the fewest moves. Every unit that a claim displaces then gets a new home, and
 * all the moves happen at once before the instruction. */
#include "13-allocate/assigner.h"

#include <glib.h>

/* What a choice costs. */
enum {
    COST_OFF_PLAN = 1,
    COST_SAVE = 2,
    COST_MOVE = 4,
    COST_PIECE_OFF_PLAN = 6,
    COST_OVERFLOW = 256, /* for each register beyond the occupancy's */
    COST_IMPOSSIBLE = 1 << 24,
};

/* An operand, or a tied pair of them. */
typedef struct Claim {
    const Operand *source, *result; /* either may be NULL */
    const Operand *units;           /* the result if there is one */
} Claim;

typedef struct Displaced {
    Unit unit;
    uint32_t from;
} Displaced;

typedef struct Arrangement {
    Assigner *assigner;
    const MachineInstruction *instruction;
    RegisterSet inputs;          /* hold a source when the instruction starts */
    RegisterSet outputs;         /* are overwritten */
    RegisterSet early;           /* are overwritten before all sources have been read */
    RegisterSet gathered;        /* inputs that are as good a home for their unit as any */
    Unit needed[REGISTER_LIMIT]; /* in each input; 0 for a word of an immediate */
    Displaced displaced[REGISTER_LIMIT];
    uint32_t displaced_count;
} Arrangement;

static bool dies(const Assigner *assigner, Unit unit) {
    return assigner->marks[unit] == assigner->mark;
}

static void mark_dying_sources(Assigner *assigner, const MachineInstruction *instruction) {
    assigner->mark++;
    FOR_EACH_OPERAND(instruction, operand) {
        for (uint32_t word = 0; is_virtual_source(operand) && word < operand->size; word++)
            if (dying_units(operand) >> word & 1)
                assigner->marks[operand->id + word] = assigner->mark;
    }
}

static Unit occupant_of(const Assigner *assigner, uint32_t number) {
    return set_has(&assigner->occupied, number) ? assigner->occupants[number] : 0;
}

static Unit source_word(const Claim *claim, uint32_t word) {
    return is_virtual(claim->source) ? claim->source->id + word : 0;
}

/* `units` is NULL if the operand claims nothing, or leaves that to its tied result. */
static Claim claim_of(const MachineInstruction *instruction, const Operand *operand) {
    const Operand *partner =
        operand->flags & CGEN_OPERAND_TIED ? tied_partner(instruction, operand) : NULL;
    if (is_virtual_result(operand))
        return (Claim){partner, operand, operand};
    if (is_virtual(operand) && !partner && (operand->size > 1 || is_fixed(operand)))
        return (Claim){operand, NULL, operand};
    return (Claim){0};
}

static uint32_t required_place(const Claim *claim) {
    if (is_fixed(claim->units))
        return fixed_register(claim->units);
    if (claim->source && is_virtual(claim->source) && is_fixed(claim->source))
        return fixed_register(claim->source);
    return NO_REGISTER;
}

static bool is_early(const Claim *claim) {
    return claim->result && claim->result->flags & CGEN_OPERAND_EARLY;
}

static uint32_t source_cost(const Arrangement *arrangement, const Claim *claim, uint32_t word,
                            uint32_t number) {
    const Assigner *assigner = arrangement->assigner;
    Unit unit = source_word(claim, word), occupant = occupant_of(assigner, number);
    if (set_has(&arrangement->early, number))
        return COST_IMPOSSIBLE;
    if (set_has(&arrangement->inputs, number))
        return unit && arrangement->needed[number] == unit && !is_early(claim) ? 0
                                                                               : COST_IMPOSSIBLE;
    if (unit && occupant == unit)
        return claim->result && !dies(assigner, unit) ? COST_MOVE : 0;
    bool moves_anyway = unit && occupant - claim->source->id < claim->source->size;
    return occupant && !moves_anyway ? 2 * COST_MOVE : COST_MOVE;
}

static uint32_t result_cost(const Arrangement *arrangement, const Claim *claim, uint32_t number) {
    bool is_input = set_has(&arrangement->inputs, number);
    if (is_input && is_early(claim))
        return COST_IMPOSSIBLE;
    Unit unit = is_input ? arrangement->needed[number] : occupant_of(arrangement->assigner, number);
    return unit && (is_early(claim) || !dies(arrangement->assigner, unit)) ? COST_MOVE : 0;
}

/* `room` is how many registers can yet be claimed without pushing a unit beyond the occupancy. */
static uint32_t place_cost(const Arrangement *arrangement, const Claim *claim, uint32_t first,
                           int32_t room) {
    const Assigner *assigner = arrangement->assigner;
    uint32_t cost = 0;
    for (uint32_t word = 0; word < claim->units->size; word++) {
        uint32_t number = first + word;
        if (claim->result && set_has(&arrangement->outputs, number))
            return COST_IMPOSSIBLE;
        cost += claim->source ? source_cost(arrangement, claim, word, number)
                              : result_cost(arrangement, claim, number);
        cost += set_has(&assigner->plan.cheap, number) ? 0 : COST_SAVE;
        bool is_shared =
            set_has(&arrangement->inputs, number) && dies(assigner, arrangement->needed[number]);
        if (!claim->source && !is_shared && --room < 0)
            cost += COST_OVERFLOW;
    }
    if (first != planned_register(&assigner->plan, claim->units->id)) {
        bool is_piece = web_of(&assigner->plan, claim->units->id)->width > claim->units->size;
        cost += is_piece && !claim->source ? COST_PIECE_OFF_PLAN : COST_OFF_PLAN;
    }
    return cost;
}

static Mask claimed_registers(const Arrangement *arrangement, uint32_t bank) {
    return mask_or(bank_mask(&arrangement->inputs, bank), bank_mask(&arrangement->outputs, bank));
}

static int32_t room_left(const Arrangement *arrangement, uint32_t bank) {
    const Assigner *assigner = arrangement->assigner;
    int32_t room = (int32_t)mask_count(mask_without(bank_mask(&assigner->plan.within, bank),
                                                    claimed_registers(arrangement, bank)));
    Mask others =
        mask_without(bank_mask(&assigner->occupied, bank), bank_mask(&arrangement->inputs, bank));
    for (uint32_t number; (number = mask_take_first(&others, bank)) != NO_REGISTER;)
        room -= !dies(assigner, assigner->occupants[number]);
    return room;
}

/* The cheapest place among some registers, or with `lowest` the first that is possible. */
static uint32_t search(const Arrangement *arrangement, const Claim *claim, const RegisterSet *among,
                       bool lowest) {
    const MachineFunction *machine = arrangement->assigner->machine;
    uint32_t bank = bank_of(machine, claim->units->id);
    Mask starts = mask_and(mask_windows(bank_mask(among, bank), claim->units->size),
                           mask_aligned(operand_alignment(machine, claim->units), 0));
    int32_t room = room_left(arrangement, bank);
    uint32_t best = NO_REGISTER, best_cost = COST_IMPOSSIBLE;
    for (uint32_t first; (first = mask_take_first(&starts, bank)) != NO_REGISTER;) {
        uint32_t cost = place_cost(arrangement, claim, first, room);
        if (cost < best_cost)
            best = first, best_cost = cost;
        if (lowest && best != NO_REGISTER)
            break;
    }
    return best;
}

/* A tuple that is read twice lies in one place, as a form may take only so many different scalars.
 */
static uint32_t place_of_twin(const Arrangement *arrangement, const Claim *claim) {
    const MachineInstruction *instruction = arrangement->instruction;
    if (claim->result)
        return NO_REGISTER;
    FOR_EACH_OPERAND(instruction, other) {
        uint32_t place = arrangement->assigner->places[other - instruction->operands];
        if (place != NO_REGISTER && is_virtual(other) && !other->flags && !is_fixed(other) &&
            other->id == claim->source->id && other->size == claim->source->size &&
            place_cost(arrangement, claim, place, 0) < COST_IMPOSSIBLE)
            return place;
    }
    return NO_REGISTER;
}

/* Where a claim displaces nothing, or NO_REGISTER. */
static uint32_t obvious_place(const Arrangement *arrangement, const Claim *claim) {
    Assigner *assigner = arrangement->assigner;
    const Operand *source = claim->source;
    if (source && is_virtual(source) && (!claim->result || dies_wholly(source))) {
        uint32_t home = assigner->homes[source->id];
        if (lies_in_row(assigner, source) &&
            place_cost(arrangement, claim, home, 0) < COST_IMPOSSIBLE)
            return home;
        /* Only a plan makes the search for the fewest moves worth its time. */
        if (!assigner->plan.is_blank)
            return NO_REGISTER;
    }
    uint32_t bank = bank_of(assigner->machine, claim->units->id);
    uint32_t place = find_place(
        assigner, claim->units,
        mask_without(free_registers(assigner, bank), claimed_registers(arrangement, bank)));
    return place == planned_register(&assigner->plan, claim->units->id) ||
                   !web_of(&assigner->plan, claim->units->id)->member_count
               ? place
               : NO_REGISTER;
}

static void stake(Arrangement *arrangement, const Claim *claim, uint32_t first) {
    uint16_t *places = arrangement->assigner->places;
    for (uint32_t word = 0; word < claim->units->size; word++) {
        uint32_t number = first + word;
        if (claim->source) {
            set_add(&arrangement->inputs, number);
            arrangement->needed[number] = source_word(claim, word);
        }
        if (claim->result)
            set_add(&arrangement->outputs, number);
        else if (!is_fixed(claim->source))
            set_add(&arrangement->gathered, number);
        if (is_early(claim))
            set_add(&arrangement->early, number);
    }
    if (claim->source)
        places[claim->source - arrangement->instruction->operands] = (uint16_t)first;
    if (claim->result)
        places[claim->result - arrangement->instruction->operands] = (uint16_t)first;
}

static void check_fixed_source(const Arrangement *arrangement, const Claim *claim, uint32_t first) {
    for (uint32_t word = 0; word < claim->units->size; word++)
        if (set_has(&arrangement->inputs, first + word) &&
            arrangement->needed[first + word] != source_word(claim, word))
            fail(arrangement->assigner->machine->compilation, arrangement->instruction->location,
                 "two different operands must lie in the same register");
}

static void stake_fixed_claims(Arrangement *arrangement) {
    const MachineInstruction *instruction = arrangement->instruction;
    arrangement->inputs = arrangement->outputs = (RegisterSet){0};
    arrangement->early = arrangement->gathered = (RegisterSet){0};
    memset(arrangement->assigner->places, 0xff, instruction->operand_count * sizeof(uint16_t));
    FOR_EACH_OPERAND(instruction, operand) {
        if (destroys_registers(operand)) {
            cgen_set_add(&arrangement->outputs, operand->id, operand->size);
            if (instruction->operation == CGEN_PSEUDO_ASSEMBLY ||
                operand->flags & CGEN_OPERAND_EARLY)
                cgen_set_add(&arrangement->early, operand->id, operand->size);
        }
        Claim claim = claim_of(instruction, operand);
        if (!claim.units || required_place(&claim) == NO_REGISTER)
            continue;
        if (claim.source)
            check_fixed_source(arrangement, &claim, required_place(&claim));
        stake(arrangement, &claim, required_place(&claim));
    }
}

/* The widest claim that has no place yet. Unless they are to be packed, sources go first. */
static Claim next_claim(const Arrangement *arrangement, bool packed) {
    const MachineInstruction *instruction = arrangement->instruction;
    Claim best = {0};
    uint32_t best_rank = 0;
    FOR_EACH_OPERAND(instruction, operand) {
        if (arrangement->assigner->places[operand - instruction->operands] != NO_REGISTER)
            continue;
        Claim claim = claim_of(instruction, operand);
        if (!claim.units)
            continue;
        uint32_t rank =
            operand->size + (packed ? 0 : TUPLE_LIMIT * (!!claim.source + !claim.result));
        if (rank > best_rank)
            best = claim, best_rank = rank;
    }
    return best;
}

/* Returns a claim for which there was no place, if there is one. */
static Claim stake_claims(Arrangement *arrangement, bool packed) {
    Assigner *assigner = arrangement->assigner;
    stake_fixed_claims(arrangement);
    for (Claim claim; (claim = next_claim(arrangement, packed)).units;) {
        uint32_t place = place_of_twin(arrangement, &claim);
        if (place == NO_REGISTER && !packed)
            place = obvious_place(arrangement, &claim);
        if (place == NO_REGISTER && !packed)
            place = search(arrangement, &claim, &assigner->plan.within, false);
        if (place == NO_REGISTER)
            place =
                search(arrangement, &claim, &assigner->machine->allocation->rules.usable, packed);
        if (place == NO_REGISTER)
            return claim;
        pay_for(&assigner->plan, place, claim.units->size);
        stake(arrangement, &claim, place);
    }
    return (Claim){0};
}

static void move_immediates(Arrangement *arrangement) {
    Assigner *assigner = arrangement->assigner;
    const MachineInstruction *instruction = arrangement->instruction;
    FOR_EACH_OPERAND(instruction, operand) {
        uint32_t place = assigner->places[operand - instruction->operands];
        if (is_virtual(operand) || place == NO_REGISTER)
            continue;
        for (uint32_t word = 0; word < tied_partner(instruction, operand)->size; word++)
            add_move(assigner->machine, &assigner->moves, place + word, word_of(*operand, word));
    }
}

static void displace(Arrangement *arrangement, uint32_t number) {
    Assigner *assigner = arrangement->assigner;
    Unit unit = assigner->occupants[number];
    arrangement->displaced[arrangement->displaced_count++] = (Displaced){unit, number};
    vacate(assigner, unit);
    assigner->homes[unit] = NO_REGISTER;
}

static bool is_needed_in(const Arrangement *arrangement, Unit unit, uint32_t number) {
    return set_has(&arrangement->inputs, number) && arrangement->needed[number] == unit;
}

static bool can_stay(const Arrangement *arrangement, Unit unit, uint32_t number) {
    bool is_input = set_has(&arrangement->inputs, number);
    if (is_input && arrangement->needed[number] != unit)
        return false;
    if (dies(arrangement->assigner, unit))
        return is_input || !set_has(&arrangement->early, number);
    return !set_has(&arrangement->outputs, number);
}

static void fill_inputs(Arrangement *arrangement, uint32_t bank) {
    Assigner *assigner = arrangement->assigner;
    Mask inputs = bank_mask(&arrangement->inputs, bank);
    for (uint32_t number; (number = mask_take_first(&inputs, bank)) != NO_REGISTER;)
        if (arrangement->needed[number])
            add_move(assigner->machine, &assigner->moves, number,
                     register_operand(assigner->homes[arrangement->needed[number]], 1));
}

static void clear_claims(Arrangement *arrangement, uint32_t bank) {
    const Assigner *assigner = arrangement->assigner;
    Mask taken =
        mask_and(claimed_registers(arrangement, bank), bank_mask(&assigner->occupied, bank));
    for (uint32_t number; (number = mask_take_first(&taken, bank)) != NO_REGISTER;)
        if (!can_stay(arrangement, assigner->occupants[number], number))
            displace(arrangement, number);
}

/* A unit that is copied to an input makes that its home, unless it is better off where it is. */
static void adopt_inputs(Arrangement *arrangement, uint32_t bank) {
    Assigner *assigner = arrangement->assigner;
    Mask inputs = mask_and(bank_mask(&arrangement->inputs, bank),
                           bank_mask(&assigner->machine->allocation->rules.usable, bank));
    for (uint32_t number; (number = mask_take_first(&inputs, bank)) != NO_REGISTER;) {
        Unit unit = arrangement->needed[number];
        if (!unit || !can_stay(arrangement, unit, number))
            continue;
        uint32_t home = assigner->homes[unit];
        if (home != NO_REGISTER) {
            if (is_needed_in(arrangement, unit, home) ||
                !(dies(assigner, unit) || set_has(&arrangement->gathered, number)))
                continue;
            vacate(assigner, unit);
        }
        occupy(assigner, unit, number);
    }
}

/* Frees a register whose unit dies here, and so can make do with one that is overwritten. */
static uint32_t displace_dying(Arrangement *arrangement, uint32_t bank) {
    const Assigner *assigner = arrangement->assigner;
    Mask others =
        mask_without(bank_mask(&assigner->occupied, bank), claimed_registers(arrangement, bank));
    for (uint32_t number; (number = mask_take_first(&others, bank)) != NO_REGISTER;) {
        if (dies(assigner, assigner->occupants[number])) {
            displace(arrangement, number);
            return number;
        }
    }
    return NO_REGISTER;
}

static uint32_t new_home(Arrangement *arrangement, Unit unit) {
    Assigner *assigner = arrangement->assigner;
    uint32_t bank = bank_of(assigner->machine, unit);
    Mask available =
        mask_without(free_registers(assigner, bank), bank_mask(&arrangement->inputs, bank));
    available = mask_without(available, bank_mask(&arrangement->early, bank));
    Mask lasting = mask_without(available, bank_mask(&arrangement->outputs, bank));
    if (dies(assigner, unit))
        return find_any_place(assigner, unit, available);
    Mask within = bank_mask(&assigner->plan.within, bank);
    if (mask_is_empty(mask_and(lasting, within)) && !mask_is_empty(mask_and(available, within))) {
        uint32_t freed = displace_dying(arrangement, bank);
        if (freed != NO_REGISTER)
            return freed;
    }
    return find_any_place(assigner, unit, lasting);
}

static void house_displaced(Arrangement *arrangement, bool dying) {
    Assigner *assigner = arrangement->assigner;
    for (uint32_t index = 0; index < arrangement->displaced_count; index++) {
        Displaced displaced = arrangement->displaced[index];
        if (assigner->homes[displaced.unit] != NO_REGISTER ||
            dies(assigner, displaced.unit) != dying)
            continue;
        uint32_t home = new_home(arrangement, displaced.unit);
        occupy(assigner, displaced.unit, home);
        add_move(assigner->machine, &assigner->moves, home, register_operand(displaced.from, 1));
    }
}

static void make_way(Arrangement *arrangement) {
    Assigner *assigner = arrangement->assigner;
    arrangement->displaced_count = 0;
    move_immediates(arrangement);
    for (uint32_t bank = 0; bank < BANK_LIMIT; bank++) {
        fill_inputs(arrangement, bank);
        clear_claims(arrangement, bank);
        adopt_inputs(arrangement, bank);
    }
    house_displaced(arrangement, false);
    house_displaced(arrangement, true);
    RegisterSet taken = assigner->occupied;
    for (size_t word = 0; word < COUNT_OF(taken.words); word++)
        taken.words[word] |= arrangement->inputs.words[word];
    flush_moves(assigner, &taken);
}

void arrange(Assigner *assigner, const MachineInstruction *instruction) {
    Arrangement arrangement;
    arrangement.assigner = assigner;
    arrangement.instruction = instruction;
    mark_dying_sources(assigner, instruction);
    Claim failed = stake_claims(&arrangement, false);
    if (failed.units)
        failed = stake_claims(&arrangement, true);
    if (failed.units)
        fail_for_lack_of_registers(assigner->machine, instruction->location,
                                   bank_of(assigner->machine, failed.units->id), 1);
    make_way(&arrangement);
    FOR_EACH_OPERAND(instruction, operand) {
        uint16_t *place = &assigner->places[operand - instruction->operands];
        if (is_virtual(operand) && *place == NO_REGISTER)
            *place = assigner->homes[operand->id];
    }
}
