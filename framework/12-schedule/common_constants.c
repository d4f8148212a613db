/* Constants that several blocks set, or that a loop does. Each is set once, at the end of a block
 * that all lanes pass first, and then counts as alive in every block up to its last use. The same
 * goes for a constant that a phi takes from several edges, which can then be set in the phi's own
 * register before the lanes part. */
#include "12-schedule/constants.h"

#include <glib.h>
#include <stdlib.h>

enum {
    STEPS_PER_BLOCK = 64,     /* of walking over blocks, in all; keeps the pass linear */
    BLOCKS_PER_SAVING = 2048, /* through which one spared instruction is worth a register */
};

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
    CgenDemand *at_ends;  /* by block: what was alive there before */
    bool *is_rewritten;   /* by block */
    CgenDemand *added;    /* by block */
    Unit *stand_ins;      /* by setting, or 0 */
    Code *additions;      /* by block */
    int64_t steps_left;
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

/* Takes a register in the blocks from `first` up to `end`, if all have one to spare. If it is
 * needed only after the first one's code, what the rest of that block needs does not matter. */
static bool take_room(Hoisting *hoisting, uint32_t bank, uint32_t first, uint32_t end,
                      bool from_its_end) {
    for (uint32_t block = first; block < end; block++) {
        BlockDemand demand = hoisting->machine->allocation->blocks[block];
        if (block == first && from_its_end)
            demand = (BlockDemand){.peak = hoisting->at_ends[block]};
        if (hoisting->steps_left-- <= 0 || demand.has_call ||
            demand.peak.units[bank] + hoisting->added[block].units[bank] >=
                hoisting->budget->units[bank])
            return false;
    }
    for (uint32_t block = first; block < end; block++)
        hoisting->added[block].units[bank]++;
    return true;
}

static Unit set_in_block(Hoisting *hoisting, uint32_t block, uint32_t bank, Operand constant) {
    Unit unit = machine_new_units(hoisting->machine, bank, 1);
    append_pseudo(hoisting->machine, &hoisting->additions[block], CGEN_PSEUDO_COPY,
                  as_result(virtual_operand(unit, 1)), constant);
    hoisting->is_rewritten[block] = true;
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

static void share_word(Hoisting *hoisting, const Word *word, uint32_t saving) {
    uint32_t first = next_movable(hoisting, word->first)->block, site = first, end = 0;
    FOR_EACH_SETTING(hoisting, word, setting)
        end = setting->block + 1;
    if ((end - first) / BLOCKS_PER_SAVING >= saving)
        return;
    FOR_EACH_SETTING(hoisting, word, setting)
        site = common_dominator(hoisting, site, setting->block);
    while (block_at(hoisting, site)->loop_depth && hoisting->steps_left-- > 0)
        site = hoisting->dominators[site];
    while (end < hoisting->machine->blocks.count && block_at(hoisting, end - 1)->loop_depth &&
           hoisting->steps_left-- > 0)
        end++;
    if (!take_room(hoisting, word->bank, site, end, site != first))
        return;
    /* The block that dominates the others keeps its own settings, and lends them the last. */
    Unit unit = site == first ? 0 : set_in_block(hoisting, site, word->bank, word->source);
    FOR_EACH_SETTING(hoisting, word, setting) {
        hoisting->is_rewritten[setting->block] = true;
        if (setting->block == site) {
            unit = setting->unit;
            continue;
        }
        hoisting->stand_ins[setting - hoisting->constants->settings.items] = unit;
        keep_alive(hoisting->machine, unit, site, setting->block, false);
    }
    if (site == first)
        hoisting->constants->bonds[unit] |= BOUND_BEYOND_BLOCK;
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

static bool is_constant(const Operand *source, uint32_t bits) {
    return source->kind == CGEN_OPERAND_IMMEDIATE && (uint32_t)source->value == bits;
}

/* The constant that most of the phi's constants are, if there is such a one. */
static uint32_t commonest_constant(const MachineInstruction *phi) {
    uint32_t bits = 0, lead = 0;
    FOR_EACH_OPERAND(phi, source) {
        if (source->kind != CGEN_OPERAND_IMMEDIATE)
            continue;
        bits = lead ? bits : (uint32_t)source->value;
        lead = is_constant(source, bits) ? lead + 1 : lead - 1;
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
        uint32_t bits = commonest_constant(phi), edges = 0;
        for (uint32_t source = 1; source < phi->operand_count; source++)
            edges += is_constant(&phi->operands[source], bits);
        if (edges > 1)
            PUSH(scratch_of(hoisting->machine), hoisting->candidates,
                 (Candidate){.saving = edges - 1, .join = join, .phi = index});
    }
}

static void share_phi_constant(Hoisting *hoisting, uint32_t join, const MachineInstruction *phi) {
    const Ids *predecessors = &block_at(hoisting, join)->predecessors[LANE_EDGES];
    uint32_t bits = commonest_constant(phi), site = UINT32_MAX, end = 0;
    for (uint32_t edge = predecessors->count; edge-- > 0;) {
        uint32_t from = predecessors->items[edge];
        if (!is_constant(&phi->operands[1 + edge], bits))
            continue;
        site = site == UINT32_MAX ? from : common_dominator(hoisting, site, from);
        end = MAX(end, from + 1);
    }
    uint32_t bank = bank_of(hoisting->machine, phi->operands->id);
    if (end > join ||
        block_at(hoisting, site)->loop_depth != block_at(hoisting, join)->loop_depth ||
        !take_room(hoisting, bank, site, end, true))
        return;
    Unit unit = set_in_block(hoisting, site, bank, immediate_operand((int32_t)bits, 1));
    for (uint32_t edge = 0; edge < predecessors->count; edge++) {
        if (is_constant(&phi->operands[1 + edge], bits)) {
            phi->operands[1 + edge] = virtual_operand(unit, 1);
            keep_alive(hoisting->machine, unit, site, predecessors->items[edge], true);
        }
    }
}

/* Any other constant on an edge is set before the branch, so that the edge needs no code. */
static void clear_edges(Hoisting *hoisting, const MachineBlock *join) {
    MachineFunction *machine = hoisting->machine;
    for (uint32_t index = 0, count = count_phis(join); index < count; index++) {
        const MachineInstruction *phi = &join->code.items[index];
        const Ids *predecessors = phi_predecessors(machine, join, phi);
        uint32_t bank = bank_of(machine, phi->operands->id);
        for (uint32_t edge = 0; edge < predecessors->count; edge++) {
            Operand *source = &phi->operands[1 + edge];
            uint32_t from = predecessors->items[edge];
            const MachineBlock *fork =
                source->kind == CGEN_OPERAND_IMMEDIATE
                    ? fork_before(machine, block_at(hoisting, from), bank_edges(machine, bank))
                    : NULL;
            uint32_t site = fork ? (uint32_t)(fork - machine->blocks.items) : 0;
            if (!fork || !take_room(hoisting, bank, site, site + 1, true))
                continue;
            hoisting->added[from].units[bank]++;
            *source = virtual_operand(set_in_block(hoisting, site, bank, *source), 1);
            keep_alive(machine, source->id, site, from, true);
        }
    }
}

static int best_first(const void *left, const void *right) {
    const Candidate *first = left, *second = right;
    if (first->saving != second->saving)
        return first->saving > second->saving ? -1 : 1;
    return memcmp(first, second, sizeof *first);
}

static void update_block(const Hoisting *hoisting, uint32_t block) {
    MachineFunction *machine = hoisting->machine;
    if (hoisting->is_rewritten[block]) {
        use_stand_ins(hoisting, block_at(hoisting, block));
        append_to_block(machine, block_at(hoisting, block), &hoisting->additions[block]);
        measure_block(machine, block);
    } else {
        add_passing_units(machine, block, &hoisting->added[block]);
    }
}

static bool has_constant_phi(const MachineBlock *block) {
    for (uint32_t index = 0, count = count_phis(block); index < count; index++) {
        FOR_EACH_OPERAND(&block->code.items[index], source) {
            if (source->kind == CGEN_OPERAND_IMMEDIATE)
                return true;
        }
    }
    return false;
}

static void prepare(Hoisting *hoisting) {
    MachineFunction *machine = hoisting->machine;
    Arena *arena = scratch_of(machine);
    uint32_t count = machine->blocks.count;
    hoisting->at_ends = NEW_ARRAY(arena, CgenDemand, count);
    hoisting->added = NEW_ARRAY(arena, CgenDemand, count);
    hoisting->is_rewritten = NEW_ARRAY(arena, bool, count);
    hoisting->additions = NEW_ARRAY(arena, Code, count);
    hoisting->stand_ins = NEW_ARRAY(arena, Unit, hoisting->constants->settings.count);
    for (uint32_t block = 0; block < count; block++)
        for (EdgeSet edges = 0; edges < EDGE_SET_COUNT; edges++)
            count_units(machine, &live_units(machine, block, edges)->out, edges,
                        &hoisting->at_ends[block]);
}

static void share_candidates(Hoisting *hoisting) {
    if (!hoisting->candidates.count)
        return;
    find_dominators(hoisting);
    qsort(hoisting->candidates.items, hoisting->candidates.count, sizeof(Candidate), best_first);
    for (uint32_t index = 0; index < hoisting->candidates.count; index++) {
        Candidate candidate = hoisting->candidates.items[index];
        if (candidate.join)
            share_phi_constant(hoisting, candidate.join,
                               &block_at(hoisting, candidate.join)->code.items[candidate.phi]);
        else
            share_word(hoisting, &hoisting->constants->words.items[candidate.word],
                       candidate.saving);
    }
}

void share_among_blocks(Constants *constants, const CgenDemand *budget) {
    MachineFunction *machine = constants->machine;
    Hoisting hoisting = {.constants = constants,
                         .machine = machine,
                         .budget = budget,
                         .steps_left = (int64_t)STEPS_PER_BLOCK * machine->blocks.count};
    Ids joins = {0};
    for (uint32_t word = 0; word < constants->words.count; word++)
        nominate_word(&hoisting, word);
    for (uint32_t block = 1; block < machine->blocks.count; block++) {
        if (is_join(block_at(&hoisting, block)) && has_constant_phi(block_at(&hoisting, block))) {
            nominate_phis(&hoisting, block);
            PUSH(scratch_of(machine), joins, block);
        }
    }
    if (!hoisting.candidates.count && !joins.count)
        return;
    prepare(&hoisting);
    share_candidates(&hoisting);
    hoisting.steps_left = INT64_MAX;
    for (uint32_t index = 0; index < joins.count; index++)
        clear_edges(&hoisting, block_at(&hoisting, joins.items[index]));
    update_liveness(machine);
    for (uint32_t block = 0; block < machine->blocks.count; block++)
        update_block(&hoisting, block);
    for (uint32_t index = 0; index < constants->settings.count; index++)
        if (hoisting.stand_ins[index])
            constants->setting_of[constants->settings.items[index].unit] = 0;
}
