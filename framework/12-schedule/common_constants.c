/* Constants that several blocks set, or that a loop does. Each is set once, at the end of a block
 * that all lanes pass first, and then counts as alive in every block up to its last use. The same
 * goes for a constant that a phi takes from several edges, which can then be set in the phi's own
 * register before the lanes part. */
#include "12-schedule/constants.h"

#include <glib.h>
#include <stdlib.h>

enum { STEPS_PER_BLOCK = 64 }; /* of walking over blocks, in all; keeps the pass linear */

typedef struct Candidate {
    uint32_t saving;
    uint32_t word;
    uint32_t join, phi; /* for a phi's constant: its block, which is never 0, and its index */
} Candidate;

typedef struct Hoisting {
    Constants *constants;
    MachineFunction *machine;
    const CgenDemand *budget;
    ARRAY(Candidate) candidates;
    uint32_t *dominators; /* by lane block */
    CgenDemand *added;    /* by block */
    Unit *stand_ins;      /* by setting, or 0 */
    Code *additions;      /* by block */
    int64_t steps_left;
    bool has_changed;
} Hoisting;

static MachineBlock *block_at(const Hoisting *hoisting, uint32_t block) {
    return &hoisting->machine->blocks.items[block];
}

/* Falls back on the entry when the steps run out. */
static uint32_t common_dominator(Hoisting *hoisting, uint32_t first, uint32_t second) {
    while (first != second && hoisting->steps_left-- > 0) {
        uint32_t *later = first > second ? &first : &second;
        *later = hoisting->dominators[*later];
    }
    return first == second ? first : 0;
}

static void find_dominators(Hoisting *hoisting) {
    uint32_t count = hoisting->machine->blocks.count;
    hoisting->dominators = NEW_ARRAY(scratch_of(hoisting->machine), uint32_t, count);
    for (uint32_t block = 1; block < count; block++) {
        const Ids *predecessors = &block_at(hoisting, block)->predecessors[LANE_EDGES];
        uint32_t dominator = UINT32_MAX;
        for (uint32_t edge = predecessors->count; edge-- > 0;) {
            uint32_t from = predecessors->items[edge];
            if (from < block)
                dominator =
                    dominator == UINT32_MAX ? from : common_dominator(hoisting, dominator, from);
        }
        hoisting->dominators[block] = dominator == UINT32_MAX ? 0 : dominator;
    }
}

/* Takes a register in the blocks from `first` up to `end`, if all have one to spare. */
static bool take_room(Hoisting *hoisting, uint32_t bank, uint32_t first, uint32_t end) {
    const BlockDemand *demands = hoisting->machine->allocation->blocks;
    for (uint32_t block = first; block < end; block++)
        if (hoisting->steps_left-- <= 0 || demands[block].has_call ||
            demands[block].peak.units[bank] + hoisting->added[block].units[bank] >=
                hoisting->budget->units[bank])
            return false;
    for (uint32_t block = first; block < end; block++)
        hoisting->added[block].units[bank]++;
    return true;
}

static Unit set_in_block(Hoisting *hoisting, uint32_t block, uint32_t bank, Operand constant) {
    Unit unit = machine_new_units(hoisting->machine, bank, 1);
    append_pseudo(hoisting->machine, &hoisting->additions[block], CGEN_PSEUDO_COPY,
                  as_result(virtual_operand(unit, 1)), constant);
    hoisting->has_changed = true;
    return unit;
}

/* Constants that instructions read. */

static const Setting *next_movable(const Hoisting *hoisting, uint32_t number) {
    const Constants *constants = hoisting->constants;
    for (; number; number = constants->settings.items[number - 1].next) {
        const Setting *setting = &constants->settings.items[number - 1];
        if (!constants->bonds[setting->unit] &&
            block_at(hoisting, setting->block)->kind != BLOCK_WAVE)
            return setting;
    }
    return NULL;
}

#define FOR_EACH_SETTING(hoisting, word, setting)                                   \
    for (const Setting *(setting) = next_movable(hoisting, (word)->first); setting; \
         (setting) = next_movable(hoisting, (setting)->next))

static void nominate_word(Hoisting *hoisting, uint32_t index) {
    const Word *word = &hoisting->constants->words.items[index];
    uint32_t weight = 0, last_block = UINT32_MAX;
    FOR_EACH_SETTING(hoisting, word, setting) {
        if (setting->block != last_block)
            weight += 1 + block_at(hoisting, setting->block)->loop_depth;
        last_block = setting->block;
    }
    if (weight > 1 && word->source.kind == CGEN_OPERAND_IMMEDIATE)
        PUSH(scratch_of(hoisting->machine), hoisting->candidates,
             (Candidate){.saving = weight - 1, .word = index});
}

static void share_word(Hoisting *hoisting, const Word *word) {
    uint32_t first = next_movable(hoisting, word->first)->block, site = first, end = 0;
    FOR_EACH_SETTING(hoisting, word, setting) {
        site = common_dominator(hoisting, site, setting->block);
        end = setting->block + 1;
    }
    while (block_at(hoisting, site)->loop_depth && hoisting->steps_left-- > 0)
        site = hoisting->dominators[site];
    while (end < hoisting->machine->blocks.count && block_at(hoisting, end - 1)->loop_depth &&
           hoisting->steps_left-- > 0)
        end++;
    if (!take_room(hoisting, word->bank, site, end))
        return;
    /* The block that dominates the others keeps its own settings, and lends them the last. */
    Unit unit = site == first ? 0 : set_in_block(hoisting, site, word->bank, word->source);
    FOR_EACH_SETTING(hoisting, word, setting) {
        if (setting->block == site)
            unit = setting->unit;
        else
            hoisting->stand_ins[setting - hoisting->constants->settings.items] = unit;
    }
    if (site == first)
        hoisting->constants->bonds[unit] |= BOUND_BEYOND_BLOCK;
    hoisting->has_changed = true;
}

static void use_stand_ins(const Hoisting *hoisting, MachineBlock *block) {
    const Constants *constants = hoisting->constants;
    uint32_t kept = 0;
    for (uint32_t index = 0; index < block->code.count; index++) {
        const MachineInstruction *instruction = &block->code.items[index];
        bool is_needed = true;
        FOR_EACH_OPERAND(instruction, operand) {
            const Setting *setting =
                is_virtual(operand) ? setting_of(constants, operand->id) : NULL;
            Unit stand_in = setting ? hoisting->stand_ins[setting - constants->settings.items] : 0;
            operand->id = stand_in ? stand_in : operand->id;
            is_needed &= !stand_in || is_virtual_source(operand);
        }
        if (is_needed)
            block->code.items[kept++] = *instruction;
    }
    block->code.count = kept;
}

/* Constants that phis take. */

static const Operand *constant_in(const Hoisting *hoisting, const Operand *source) {
    const Setting *setting =
        is_virtual(source) ? setting_of(hoisting->constants, source->id) : NULL;
    if (setting)
        source = &hoisting->constants->words.items[setting->word].source;
    return source->kind == CGEN_OPERAND_IMMEDIATE ? source : NULL;
}

static bool is_constant(const Hoisting *hoisting, const Operand *source, uint32_t bits) {
    source = constant_in(hoisting, source);
    return source && (uint32_t)source->value == bits;
}

/* The constant that most of the phi's constants are, if there is such a one. */
static uint32_t commonest_constant(const Hoisting *hoisting, const MachineInstruction *phi) {
    uint32_t bits = 0, lead = 0;
    for (uint32_t index = 1; index < phi->operand_count; index++) {
        const Operand *source = constant_in(hoisting, &phi->operands[index]);
        if (source && !lead)
            bits = (uint32_t)source->value;
        if (source)
            lead += (uint32_t)source->value == bits ? 1 : UINT32_MAX;
    }
    return bits;
}

static void nominate_phis(Hoisting *hoisting, uint32_t join) {
    const MachineBlock *block = block_at(hoisting, join);
    for (uint32_t index = 0, count = count_phis(block); index < count; index++) {
        const MachineInstruction *phi = &block->code.items[index];
        if (phi->operand_count < 4 ||
            unit_edges(hoisting->machine, phi->operands->id) != LANE_EDGES)
            continue;
        uint32_t bits = commonest_constant(hoisting, phi), edges = 0;
        for (uint32_t source = 1; source < phi->operand_count; source++)
            edges += is_constant(hoisting, &phi->operands[source], bits);
        if (edges > 1)
            PUSH(scratch_of(hoisting->machine), hoisting->candidates,
                 (Candidate){.saving = edges - 1, .join = join, .phi = index});
    }
}

static void share_phi_constant(Hoisting *hoisting, uint32_t join, const MachineInstruction *phi) {
    const Ids *predecessors = &block_at(hoisting, join)->predecessors[LANE_EDGES];
    uint32_t bits = commonest_constant(hoisting, phi), site = UINT32_MAX, end = 0;
    for (uint32_t edge = predecessors->count; edge-- > 0;) {
        uint32_t from = predecessors->items[edge];
        if (!is_constant(hoisting, &phi->operands[1 + edge], bits))
            continue;
        site = site == UINT32_MAX ? from : common_dominator(hoisting, site, from);
        end = MAX(end, from + 1);
    }
    uint32_t bank = bank_of(hoisting->machine, phi->operands->id);
    if (end > join ||
        block_at(hoisting, site)->loop_depth != block_at(hoisting, join)->loop_depth ||
        !take_room(hoisting, bank, site, end))
        return;
    Unit unit = set_in_block(hoisting, site, bank, immediate_operand((int32_t)bits, 1));
    for (uint32_t index = 1; index < phi->operand_count; index++)
        if (is_constant(hoisting, &phi->operands[index], bits))
            phi->operands[index] = virtual_operand(unit, 1);
}

static int best_first(const void *left, const void *right) {
    const Candidate *first = left, *second = right;
    if (first->saving != second->saving)
        return first->saving > second->saving ? -1 : 1;
    return memcmp(first, second, sizeof *first);
}

static void rewrite_blocks(const Hoisting *hoisting) {
    Constants *constants = hoisting->constants;
    uint32_t rewritten = UINT32_MAX;
    for (uint32_t index = 0; index < constants->settings.count; index++) {
        const Setting *setting = &constants->settings.items[index];
        if (hoisting->stand_ins[index] && setting->block != rewritten)
            use_stand_ins(hoisting, block_at(hoisting, rewritten = setting->block));
        if (hoisting->stand_ins[index])
            constants->setting_of[setting->unit] = 0;
    }
    for (uint32_t block = 0; block < hoisting->machine->blocks.count; block++)
        if (hoisting->additions[block].count)
            append_to_block(hoisting->machine, block_at(hoisting, block),
                            &hoisting->additions[block]);
}

void share_among_blocks(Constants *constants, const CgenDemand *budget) {
    MachineFunction *machine = constants->machine;
    Arena *arena = scratch_of(machine);
    Hoisting hoisting = {.constants = constants,
                         .machine = machine,
                         .budget = budget,
                         .steps_left = (int64_t)STEPS_PER_BLOCK * machine->blocks.count};
    for (uint32_t word = 0; word < constants->words.count; word++)
        nominate_word(&hoisting, word);
    for (uint32_t block = 1; block < machine->blocks.count; block++)
        nominate_phis(&hoisting, block);
    if (!hoisting.candidates.count)
        return;
    find_dominators(&hoisting);
    hoisting.added = NEW_ARRAY(arena, CgenDemand, machine->blocks.count);
    hoisting.additions = NEW_ARRAY(arena, Code, machine->blocks.count);
    hoisting.stand_ins = NEW_ARRAY(arena, Unit, constants->settings.count);
    qsort(hoisting.candidates.items, hoisting.candidates.count, sizeof(Candidate), best_first);
    for (uint32_t index = 0; index < hoisting.candidates.count; index++) {
        Candidate candidate = hoisting.candidates.items[index];
        if (candidate.join)
            share_phi_constant(&hoisting, candidate.join,
                               &block_at(&hoisting, candidate.join)->code.items[candidate.phi]);
        else
            share_word(&hoisting, &constants->words.items[candidate.word]);
    }
    if (!hoisting.has_changed)
        return;
    rewrite_blocks(&hoisting);
    measure_function(machine);
}
