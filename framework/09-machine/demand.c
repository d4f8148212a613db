/* A backward walk over each block counts the live units of each bank. The peak decides the
 * occupancy; a cautious bound beside it decides whether the spiller has to look at all. */
#include "09-machine/demand.h"

#include <glib.h>

typedef struct Gauge {
    const MachineFunction *machine;
    const uint8_t *banks;
    uint32_t *since;
    uint32_t start, now; /* a unit is alive if it has been so since `start` or later */
    CgenDemand live;
    CgenDemand limits; /* the capacities, but none for a bank that is not used */
    int64_t room;      /* at least so many more units of any bank are within its limit */
    BlockDemand demand;
} Gauge;

static void keep_usable(const MachineFunction *machine, CgenRegisterSet *set) {
    for (size_t word = 0; word < COUNT_OF(set->words); word++)
        set->words[word] &= machine->allocation->rules.usable.words[word];
}

uint32_t occupancy_at(const MachineFunction *machine, const CgenDemand *demand,
                      CgenRegisterSet *within) {
    Compilation *compilation = machine->compilation;
    *within = (CgenRegisterSet){0};
    CgenDemand all = *demand;
    all.units[compilation->target->vector_bank] += machine->allocation->spills.whole_wave_count;
    uint32_t waves =
        compilation->family->allocation->occupancy(&compilation->context, &all, within);
    keep_usable(machine, within);
    return waves;
}

Operand *tied_partner(const MachineInstruction *instruction, const Operand *operand) {
    const uint32_t role_flags = CGEN_OPERAND_TIED | CGEN_OPERAND_DEFINE;
    uint32_t role = operand->flags & role_flags, rank = 0;
    for (const Operand *earlier = instruction->operands; earlier != operand; earlier++)
        rank += (earlier->flags & role_flags) == role;
    FOR_EACH_OPERAND(instruction, other) {
        if ((other->flags & role_flags) == (role ^ CGEN_OPERAND_DEFINE) && rank-- == 0)
            return other;
    }
    return NULL;
}

CgenDemand instruction_footprint(const MachineFunction *machine,
                                 const MachineInstruction *instruction) {
    CgenDemand footprint = {0};
    CgenRegisterSet named = {0};
    bool names_any = false;
    FOR_EACH_OPERAND(instruction, operand) {
        if (destroys_registers(operand)) {
            cgen_set_add(&named, operand->id, operand->size);
            names_any = true;
        } else if (is_virtual(operand) && is_fixed(operand)) {
            cgen_set_add(&named, fixed_register(operand), operand->size);
            names_any = true;
        } else if (is_virtual_result(operand) ||
                   (is_virtual(operand) && !(operand->flags & CGEN_OPERAND_TIED))) {
            footprint.units[bank_of(machine, operand->id)] += operand->size;
        }
    }
    if (names_any) {
        keep_usable(machine, &named);
        for (uint32_t bank = 0; bank < machine->compilation->target->bank_count; bank++)
            footprint.units[bank] += mask_count(bank_mask(&named, bank));
    }
    return footprint;
}

void fail_for_lack_of_registers(const MachineFunction *machine, CgenLocation location,
                                uint32_t bank, uint32_t lacking) {
    const Target *target = machine->compilation->target;
    uint32_t usable = mask_count(bank_mask(&machine->allocation->rules.usable, bank));
    fail(machine->compilation, location ? location : machine->location,
         "this needs at least %u %s registers at once, and the function may use %u",
         usable + lacking, target_text(target, target->banks[bank].name), usable);
}

static void note_need(Gauge *gauge, uint32_t bank, uint32_t units) {
    uint32_t capacity = gauge->machine->allocation->capacity.units[bank];
    if (units > capacity + gauge->demand.excess.units[bank])
        gauge->demand.excess.units[bank] = units - capacity;
}

static void raise_peak(Gauge *gauge, uint32_t bank, uint32_t units) {
    if (units > gauge->demand.peak.units[bank])
        gauge->demand.peak.units[bank] = units;
}

OUT_OF_LINE static void pass_result(Gauge *gauge, Operand *result) {
    uint32_t *since = &gauge->since[result->id], size = result->size, start = gauge->start;
    uint32_t dead = since[0] < start, bank = gauge->banks[result->id];
    uint32_t live = gauge->live.units[bank] + dead;
    since[0] = 0;
    for (uint32_t word = 1; word < size; word++) {
        uint32_t is_dead = since[word] < start;
        dead |= is_dead << word;
        live += is_dead;
        since[word] = 0;
    }
    set_dying(result, dead);
    raise_peak(gauge, bank, live);
    gauge->live.units[bank] = live - size;
}

/* Returns whether the unit was dead, which is too hard to predict for a branch. */
static inline uint32_t bring_to_life(uint32_t *since, uint32_t start, uint32_t now) {
    uint32_t was_dead = *since < start;
    *since += (now - *since) & -was_dead;
    return was_dead;
}

/* Returns how many of its units come to life. */
OUT_OF_LINE static uint32_t pass_source(const Gauge *gauge, Operand *source) {
    uint32_t *since = &gauge->since[source->id], now = gauge->now, start = gauge->start;
    uint32_t dying = 0, born = 0, word = 0;
    do {
        born += bring_to_life(&since[word], start, now);
        dying |= (uint32_t)(since[word] == now) << word;
    } while (++word < source->size);
    set_dying(source, dying);
    return born;
}

/* Ties a sum to its addend for as long as that dies there. */
static void tie_if_possible(const MachineFunction *machine, const MachineInstruction *instruction) {
    enum { ADDEND = 3 };
    Operand *result = &instruction->operands[0], *addend = &instruction->operands[ADDEND];
    bool can_tie = is_virtual(addend) && addend->size == result->size && dies_wholly(addend) &&
                   bank_of(machine, addend->id) == bank_of(machine, result->id);
    FOR_EACH_OPERAND(instruction, other) {
        if (other != addend && is_virtual_source(other) && other->id < addend->id + addend->size &&
            addend->id < other->id + other->size)
            can_tie = false;
    }
    result->flags =
        (uint8_t)((result->flags & ~CGEN_OPERAND_TIED) | (can_tie ? CGEN_OPERAND_TIED : 0));
    addend->flags = result->flags & CGEN_OPERAND_TIED;
}

/* Early results, and tied ones that cannot take over their source, coexist with all sources. */
static void count_early_results(Gauge *gauge, const MachineInstruction *instruction) {
    FOR_EACH_OPERAND(instruction, result) {
        if (!is_virtual_result(result))
            continue;
        bool is_early = result->flags & CGEN_OPERAND_EARLY;
        if (result->flags & CGEN_OPERAND_TIED) {
            const Operand *source = tied_partner(instruction, result);
            is_early = source && !(is_virtual(source) && dies_wholly(source));
        }
        uint32_t bank = gauge->banks[result->id];
        if (is_early)
            raise_peak(gauge, bank, gauge->live.units[bank] + result->size);
    }
}

/* `words` is at least the instruction's footprint in any bank.  */
OUT_OF_LINE static void check_room(Gauge *gauge, const MachineInstruction *instruction,
                                   uint32_t words) {
    for (uint32_t bank = 0; bank < BANK_LIMIT; bank++) {
        uint32_t live = gauge->live.units[bank];
        if (live + words > gauge->limits.units[bank])
            note_need(gauge, bank,
                      live + instruction_footprint(gauge->machine, instruction).units[bank]);
    }
    gauge->room -= words;
}

/* No instruction reads what it defines, so the order of its operands does not matter. */
OUT_OF_LINE static void pass_instruction(Gauge *gauge, const MachineInstruction *instruction) {
    uint32_t words = 0, flags = 0;
    FOR_EACH_OPERAND(instruction, operand) {
        words += operand->size;
        flags |= operand->flags;
        if (is_virtual_result(operand))
            pass_result(gauge, operand);
    }
    gauge->demand.widest = MAX(gauge->demand.widest, words);
    check_room(gauge, instruction, words);
    FOR_EACH_OPERAND(instruction, operand) {
        if (is_virtual_source(operand))
            gauge->live.units[gauge->banks[operand->id]] += pass_source(gauge, operand);
    }
    if (flags & CGEN_OPERAND_CLOBBER && !is_pseudo(instruction))
        gauge->demand.has_call |= operation_has_trait(gauge->machine->compilation->target,
                                                      instruction->operation, CGEN_TRAIT_CALL);
    if (flags & CGEN_OPERAND_EARLY &&
        has_any_trait(gauge->machine, instruction, &gauge->machine->allocation->rules.in_place))
        tie_if_possible(gauge->machine, instruction);
    if (flags & (CGEN_OPERAND_EARLY | CGEN_OPERAND_TIED))
        count_early_results(gauge, instruction);
}

/* Takes the room for a plain instruction, if there is that much beyond doubt. */
static inline bool take_room(Gauge *gauge) {
    if (gauge->room < PLAIN_WORDS) {
        gauge->room = INT32_MAX;
        for (uint32_t bank = 0; bank < BANK_LIMIT; bank++)
            gauge->room =
                MIN(gauge->room, (int64_t)gauge->limits.units[bank] - gauge->live.units[bank]);
    }
    return (gauge->room -= PLAIN_WORDS) >= 0;
}

/* As `pass_instruction`, for a plain one that has room. */
static inline void pass_plain_instruction(Gauge *gauge, const MachineInstruction *instruction) {
    uint32_t *since = gauge->since, start = gauge->start, now = gauge->now;
    const uint8_t *banks = gauge->banks;
    Operand *operand = instruction->operands, *end = operand + instruction->operand_count;
    if (operand != end && is_lone_result(operand)) {
        Unit unit = operand->id;
        uint32_t is_dead = since[unit] < start, live = gauge->live.units[banks[unit]] + is_dead;
        since[unit] = 0;
        set_dying(operand++, is_dead);
        raise_peak(gauge, banks[unit], live);
        gauge->live.units[banks[unit]] = live - 1;
    } else if (operand != end && is_virtual_result(operand)) {
        pass_result(gauge, operand++);
    }
    for (; operand != end; operand++) {
        Unit unit = operand->id;
        if (is_lone_source(operand)) {
            gauge->live.units[banks[unit]] += bring_to_life(&since[unit], start, now);
            set_dying(operand, since[unit] == now);
        } else if (is_virtual(operand)) {
            gauge->live.units[banks[unit]] += pass_source(gauge, operand);
        }
    }
}

/* Phis are defined all at once, so a dead one counts too. */
static void pass_phis(Gauge *gauge, const MachineInstruction *phis, uint32_t count) {
    for (uint32_t index = 0; index < count; index++) {
        Operand *result = &phis[index].operands[0];
        bool is_dead = gauge->since[result->id] < gauge->start;
        set_dying(result, is_dead);
        gauge->live.units[gauge->banks[result->id]] += is_dead;
    }
    for (uint32_t bank = 0; bank < BANK_LIMIT; bank++) {
        raise_peak(gauge, bank, gauge->live.units[bank]);
        note_need(gauge, bank, gauge->live.units[bank]);
    }
}

void count_units(const MachineFunction *machine, const Ids *units, EdgeSet edges,
                 CgenDemand *counts) {
    if (units->count && !machine->allocation->mixes_banks[edges]) {
        counts->units[bank_of(machine, units->items[0])] += units->count;
        return;
    }
    for (uint32_t index = 0; index < units->count; index++)
        counts->units[bank_of(machine, units->items[index])]++;
}

void measure_block(MachineFunction *machine, uint32_t number) {
    Allocation *allocation = machine->allocation;
    const MachineBlock *block = &machine->blocks.items[number];
    if (allocation->live_since.count < machine->unit_banks.count) {
        allocation->live_since.count = machine->unit_banks.count + machine->unit_banks.count / 8;
        allocation->live_since.items =
            NEW_ARRAY(machine->arena, uint32_t, allocation->live_since.count);
    }
    Gauge gauge = {.machine = machine,
                   .banks = machine->unit_banks.items,
                   .since = allocation->live_since.items,
                   .start = allocation->clock + 1,
                   .now = allocation->clock + 1,
                   .demand.widest = block->code.count ? PLAIN_WORDS : 0};
    for (uint32_t bank = 0; bank < BANK_LIMIT; bank++)
        gauge.limits.units[bank] =
            allocation->capacity.units[bank] ? allocation->capacity.units[bank] : UINT32_MAX;
    for (EdgeSet edges = 0; edges < EDGE_SET_COUNT; edges++) {
        Ids live_out = live_units(machine, number, edges)->out;
        count_units(machine, &live_out, edges, &gauge.live);
        uint32_t *since = gauge.since, start = gauge.start;
        for (uint32_t index = 0; block->code.count && index < live_out.count; index++)
            since[live_out.items[index]] = start;
    }
    uint32_t phi_count = count_phis(block);
    for (uint32_t index = block->code.count; index-- > phi_count;) {
        const MachineInstruction *instruction = &block->code.items[index];
        gauge.now++;
        if (instruction->flags & INSTRUCTION_PLAIN && take_room(&gauge))
            pass_plain_instruction(&gauge, instruction);
        else
            pass_instruction(&gauge, instruction);
    }
    pass_phis(&gauge, block->code.items, phi_count);
    allocation->blocks[number] = gauge.demand;
    allocation->knows_total = false;
    allocation->clock = gauge.now;
}

void add_passing_units(MachineFunction *machine, uint32_t block, const CgenDemand *units) {
    Allocation *allocation = machine->allocation;
    BlockDemand *demand = &allocation->blocks[block];
    bool may_overflow = false;
    for (uint32_t bank = 0; bank < BANK_LIMIT; bank++) {
        demand->peak.units[bank] += units->units[bank];
        may_overflow |= units->units[bank] && demand->peak.units[bank] + demand->widest >
                                                  allocation->capacity.units[bank];
    }
    allocation->knows_total = false;
    if (may_overflow)
        measure_block(machine, block);
}

BlockDemand demand_of_blocks(const MachineFunction *machine, uint32_t first, uint32_t end) {
    BlockDemand total = {0};
    for (uint32_t number = first; number < end; number++) {
        const BlockDemand *block = &machine->allocation->blocks[number];
        for (uint32_t bank = 0; bank < BANK_LIMIT; bank++) {
            total.peak.units[bank] = MAX(total.peak.units[bank], block->peak.units[bank]);
            total.excess.units[bank] = MAX(total.excess.units[bank], block->excess.units[bank]);
        }
    }
    return total;
}

BlockDemand function_demand(const MachineFunction *machine) {
    Allocation *allocation = machine->allocation;
    if (!allocation->knows_total)
        allocation->total = demand_of_blocks(machine, 0, machine->blocks.count);
    allocation->knows_total = true;
    return allocation->total;
}

static void measure_blocks(MachineFunction *machine) {
    for (uint32_t number = 0; number < machine->blocks.count; number++)
        measure_block(machine, number);
}

void measure_function(MachineFunction *machine) {
    compute_liveness(machine);
    measure_blocks(machine);
}

void reserve_register(MachineFunction *machine, uint32_t number) {
    set_remove(&machine->allocation->rules.usable, number);
    machine->allocation->capacity.units[number / BANK_SPAN]--;
}

static void ask_for_rules(MachineFunction *machine, const CgenDemand *demand) {
    Compilation *compilation = machine->compilation;
    Allocation *allocation = machine->allocation;
    allocation->rules = (CgenRegisterRules){.size = sizeof allocation->rules};
    compilation->family->allocation->rules(&compilation->context, demand, &allocation->rules);
    for (uint32_t bank = 0; bank < compilation->target->bank_count; bank++) {
        uint32_t usable = mask_count(bank_mask(&allocation->rules.usable, bank));
        /* Where there is no swap, a cycle of moves needs one register to spare. */
        allocation->capacity.units[bank] = usable - (usable && !allocation->rules.swap_cost[bank]);
    }
}

static void check_banks(Compilation *compilation) {
    const Target *target = compilation->target;
    for (uint32_t bank = 0; bank < target->bank_count; bank++)
        if (bank >= BANK_LIMIT || target->banks[bank].first != bank * BANK_SPAN ||
            target->banks[bank].count > BANK_SPAN)
            fail(compilation, 0,
                 "cannot allocate bank '%s': there may be %d banks, and bank N has up to %d "
                 "registers, numbered from N times that",
                 target_text(target, target->banks[bank].name), BANK_LIMIT, BANK_SPAN);
}

void begin_allocation(MachineFunction *machine) {
    check_banks(machine->compilation);
    Allocation *allocation = machine->allocation = NEW(machine->arena, Allocation);
    allocation->blocks = NEW_UNSET(machine->arena, BlockDemand, machine->blocks.count);
    ask_for_rules(machine, &(CgenDemand){0});
}

static void find_mixed_banks(MachineFunction *machine) {
    uint32_t used[EDGE_SET_COUNT] = {0};
    for (uint32_t bank = 0; bank < machine->compilation->target->bank_count; bank++)
        used[bank_edges(machine, bank)] +=
            memchr(machine->unit_banks.items, (int)bank, machine->unit_banks.count) != NULL;
    for (EdgeSet edges = 0; edges < EDGE_SET_COUNT; edges++)
        machine->allocation->mixes_banks[edges] = used[edges] > 1;
}

void settle_rules(MachineFunction *machine) {
    const Allocation *allocation = machine->allocation;
    find_mixed_banks(machine);
    measure_function(machine);
    CgenDemand before = allocation->capacity, peak = function_demand(machine).peak;
    ask_for_rules(machine, &peak);
    if (memcmp(&before, &allocation->capacity, sizeof before) != 0)
        measure_blocks(machine);
}
