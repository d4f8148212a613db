/* Finds the copies of constants, and shares them within blocks. */
#include "12-schedule/constants.h"

#include "00-support/hashing.h"

#include <glib.h>

enum { GAP_LIMIT = 512 }; /* instructions through which a word is kept without a use */

static bool sets_word(const MachineFunction *machine, const MachineInstruction *instruction) {
    if (!is_unit_copy(instruction))
        return false;
    const Operand *source = &instruction->operands[1];
    return source->kind == CGEN_OPERAND_IMMEDIATE ||
           (is_virtual(source) && unit_edges(machine, source->id) == WAVE_EDGES &&
            unit_edges(machine, instruction->operands[0].id) == LANE_EDGES);
}

static uint32_t bits_of(const Operand *source) {
    return is_virtual(source) ? source->id : (uint32_t)source->value;
}

/* The table counts the words from 1. */
static uint32_t intern_word(Constants *constants, HashTable *table, uint32_t bank, Operand source) {
    Arena *arena = scratch_of(constants->machine);
    if (hash_table_is_full(table))
        hash_table_grow(table, arena);
    uint32_t hash = finish_hash(((uint64_t)bank << 32 | bits_of(&source)) * HASH_MULTIPLIER);
    for (uint32_t probe = hash;; probe++) {
        HashPlace *place = hash_place(table, probe);
        if (!place->number) {
            PUSH(arena, constants->words, (Word){source, bank, 0, 0});
            *place = (HashPlace){hash, ++table->count};
        }
        const Word *word = &constants->words.items[place->number - 1];
        if (place->hash == hash && word->bank == bank && word->source.kind == source.kind &&
            bits_of(&word->source) == bits_of(&source))
            return place->number - 1;
    }
}

static void add_setting(Constants *constants, HashTable *table, uint32_t block,
                        const MachineInstruction *copy) {
    Unit unit = copy->operands[0].id;
    uint32_t index =
        intern_word(constants, table, bank_of(constants->machine, unit), copy->operands[1]);
    PUSH(scratch_of(constants->machine), constants->settings, (Setting){unit, block, 0, index});
    uint32_t setting = constants->setting_of[unit] = constants->settings.count;
    Word *word = &constants->words.items[index];
    *(word->last ? &constants->settings.items[word->last - 1].next : &word->first) = setting;
    word->last = setting;
}

static void note_bonds(Constants *constants, const MachineInstruction *instruction) {
    FOR_EACH_OPERAND(instruction, operand) {
        if (!is_virtual(operand) || (operand->size == 1 && instruction->flags & INSTRUCTION_PLAIN))
            continue;
        uint32_t bonds =
            (operand->size > 1 ? BOUND_IN_TUPLE : 0) |
            (is_fixed(operand) || operand->flags & CGEN_OPERAND_TIED ? BOUND_IN_PLACE : 0);
        for (uint32_t word = 0; bonds && word < operand->size; word++)
            constants->bonds[operand->id + word] |= (uint8_t)bonds;
    }
}

static void survey_block(Constants *constants, HashTable *table, uint32_t block) {
    const MachineFunction *machine = constants->machine;
    const Code *code = &machine->blocks.items[block].code;
    uint32_t earlier = constants->settings.count;
    for (uint32_t index = 0; index < code->count; index++) {
        if (sets_word(machine, &code->items[index]))
            add_setting(constants, table, block, &code->items[index]);
        if (constants->settings.count > earlier)
            note_bonds(constants, &code->items[index]);
    }
    for (EdgeSet edges = 0; edges < EDGE_SET_COUNT && constants->settings.count > earlier;
         edges++) {
        Ids live_out = live_units(machine, block, edges)->out;
        for (uint32_t index = 0; index < live_out.count; index++)
            constants->bonds[live_out.items[index]] |= BOUND_BEYOND_BLOCK;
    }
}

Constants find_constants(MachineFunction *machine) {
    Arena *arena = scratch_of(machine);
    uint32_t units = machine->unit_banks.count;
    HashTable table = {0};
    Constants constants = {.machine = machine,
                           .setting_of = NEW_ARRAY(arena, uint32_t, units),
                           .bonds = NEW_ARRAY(arena, uint8_t, units),
                           .unit_count = units};
    for (uint32_t block = 0; block < machine->blocks.count; block++)
        survey_block(&constants, &table, block);
    return constants;
}

/* The latest unit that was set to a word in this block. */
typedef struct Holder {
    Unit unit;
    uint32_t block;  /* counted from 1 */
    uint32_t alive;  /* of the units that it stands for */
    uint32_t ending; /* the instruction at which the last of them died */
} Holder;

typedef struct Sharer {
    const Constants *constants;
    const CgenDemand *budget;
    Holder (*holders)[2];       /* by word: one that is free to lie anywhere, and one in a tuple */
    Unit *stand_ins;            /* by setting: the unit that holds its word */
    uint32_t *live[BANK_LIMIT]; /* by instruction: the units that are alive after it */
    CgenDemand count;
    uint32_t block, now;
} Sharer;

static Holder *holder_for(const Sharer *sharer, const Setting *setting) {
    return &sharer
                ->holders[setting->word][sharer->constants->bonds[setting->unit] & BOUND_IN_TUPLE];
}

static bool keep_until_now(Sharer *sharer, const Holder *holder, uint32_t bank) {
    if (holder->block != sharer->block + 1 || holder->alive)
        return holder->block == sharer->block + 1;
    if (sharer->now - holder->ending > GAP_LIMIT)
        return false;
    uint32_t *live = sharer->live[bank], peak = 0;
    for (uint32_t index = holder->ending; index < sharer->now; index++)
        peak = MAX(peak, live[index]);
    if (peak >= sharer->budget->units[bank])
        return false;
    for (uint32_t index = holder->ending; index < sharer->now; index++)
        live[index]++;
    return true;
}

/* A free unit gives way to the holder. A piece of a tuple is copied from the last such piece, which
 * costs nothing if the tuples can share their place. Returns whether the copy has changed. */
static bool pass_setting(Sharer *sharer, const Setting *setting, MachineInstruction *copy) {
    uint32_t bonds = sharer->constants->bonds[setting->unit];
    Unit *stand_in = &sharer->stand_ins[setting - sharer->constants->settings.items];
    Holder *holder = holder_for(sharer, setting);
    if (bonds & ~(uint32_t)BOUND_IN_TUPLE || dies_wholly(copy->operands))
        return false;
    bool is_shared =
        !(bonds && holder->alive) &&
        keep_until_now(sharer, holder, bank_of(sharer->constants->machine, setting->unit));
    if (is_shared)
        copy->operands[1] = bonds ? virtual_operand(holder->unit, 1) : (Operand){.size = 1};
    if (!is_shared || bonds)
        *holder = (Holder){.unit = setting->unit, .block = sharer->block + 1};
    holder->alive++;
    *stand_in = holder->unit;
    return is_shared;
}

static void pass_source(Sharer *sharer, const MachineInstruction *instruction, Operand *source) {
    const Constants *constants = sharer->constants;
    for (uint32_t word = 0; word < source->size; word++) {
        Unit unit = source->id + word;
        bool dies = dying_units(source) >> word & 1 && !is_read_later(instruction, source, unit);
        sharer->count.units[bank_of(constants->machine, unit)] -= dies;
        const Setting *setting = setting_of(constants, unit);
        Unit stand_in = setting ? sharer->stand_ins[setting - constants->settings.items] : 0;
        if (!stand_in)
            continue;
        Holder *holder = holder_for(sharer, setting);
        if (dies && holder->unit == stand_in && --holder->alive == 0)
            holder->ending = sharer->now;
        source->id += stand_in - unit;
    }
}

static bool share_within_block(Sharer *sharer) {
    MachineFunction *machine = sharer->constants->machine;
    const Code *code = &machine->blocks.items[sharer->block].code;
    for (uint32_t bank = 0; bank < BANK_LIMIT; bank++)
        sharer->live[bank] = NEW_UNSET(scratch_of(machine), uint32_t, code->count);
    sharer->count = live_at_start(machine, sharer->block);
    bool has_changed = false;
    for (sharer->now = 0; sharer->now < code->count; sharer->now++) {
        MachineInstruction *instruction = &code->items[sharer->now];
        FOR_EACH_OPERAND(instruction, operand) {
            if (is_virtual_result(operand))
                sharer->count.units[bank_of(machine, operand->id)] +=
                    operand->size - (uint32_t)__builtin_popcount(dying_units(operand));
            else if (is_virtual(operand) && !is_phi(instruction))
                pass_source(sharer, instruction, operand);
        }
        const Setting *setting = is_unit_copy(instruction)
                                     ? setting_of(sharer->constants, instruction->operands[0].id)
                                     : NULL;
        if (setting)
            has_changed |= pass_setting(sharer, setting, instruction);
        for (uint32_t bank = 0; bank < BANK_LIMIT; bank++)
            sharer->live[bank][sharer->now] = sharer->count.units[bank];
    }
    return has_changed;
}

static bool is_repeated_in_block(const Constants *constants, const Setting *setting) {
    return setting->next && constants->settings.items[setting->next - 1].block == setting->block &&
           constants->setting_of[setting->unit] &&
           !(constants->bonds[setting->unit] & ~BOUND_IN_TUPLE);
}

void share_within_blocks(const Constants *constants, const CgenDemand *budget) {
    MachineFunction *machine = constants->machine;
    Arena *arena = scratch_of(machine);
    Sharer sharer = {.constants = constants,
                     .budget = budget,
                     .holders =
                         arena_take_zeroed(arena, constants->words.count * sizeof(Holder[2])),
                     .stand_ins = NEW_ARRAY(arena, Unit, constants->settings.count),
                     .block = UINT32_MAX};
    for (uint32_t index = 0; index < constants->settings.count; index++) {
        const Setting *setting = &constants->settings.items[index];
        if (setting->block == sharer.block || !is_repeated_in_block(constants, setting))
            continue;
        sharer.block = setting->block;
        if (share_within_block(&sharer))
            measure_block(machine, sharer.block);
    }
}
