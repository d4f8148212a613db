/* Dual issue. One walk notes when each register was last read and written. An instruction that can
 * be paired looks among the recent ones that are still single for a partner to which it can rise,
 * or which can sink to it, and the family says whether their registers allow it. */
#include "12-schedule/schedule.h"

#include "02-encoding/encoding.h"
#include "09-machine/demand.h"

#include <glib.h>

enum { SINGLES_LIMIT = 8, REACH = 24 };

/* Time counts instructions through the whole function, from 1. */
typedef struct Access {
    uint32_t read, written;
    bool is_awaited; /* it is loaded, and nothing has read it yet */
} Access;

/* A register that an instruction reads or writes. */
typedef struct Use {
    uint16_t number;
    bool is_written;
} Use;

/* No operation that can be paired has as many. */
enum { USE_LIMIT = 16 };

/* An instruction that could be half of a pair. */
typedef struct Single {
    uint32_t index; /* in the block */
    bool is_pinned; /* it is known that it cannot sink */
    uint8_t use_count;
    Use uses[USE_LIMIT];
} Single;

typedef struct Pairer {
    MachineFunction *machine;
    const Target *target;
    Access registers[REGISTER_LIMIT];
    Single places[SINGLES_LIMIT + 1];
    Single *singles[SINGLES_LIMIT + 1]; /* oldest first, and then the places that are free */
    uint32_t single_count;
    Code *code;
    uint32_t start;     /* the time of the block's first instruction */
    uint32_t *partners; /* by index: one more than the index of what follows it, or MOVED */
} Pairer;

#define MOVED UINT32_MAX

static inline void note_access(Pairer *pairer, Use use, uint32_t time, bool is_load) {
    Access *access = &pairer->registers[use.number];
    uint32_t *latest = use.is_written ? &access->written : &access->read;
    *latest = MAX(*latest, time);
    access->is_awaited = use.is_written & is_load;
}

/* Sources come first, as a register that is both read and loaded is still to be awaited. */
static void note_accesses(Pairer *pairer, const MachineInstruction *instruction, uint32_t time) {
    const Target *target = pairer->target;
    bool is_load = false;
    if (!is_pseudo(instruction)) {
        is_load = operation_has_trait(target, instruction->operation, CGEN_TRAIT_READS_MEMORY);
        const CgenImplicit *implicits = operation_implicits(target, instruction->operation);
        for (uint32_t index = target_operation(target, instruction->operation)->implicit_count;
             index--;)
            for (uint32_t word = target_size(target, implicits[index].size); word--;)
                note_access(
                    pairer,
                    (Use){(uint16_t)(implicits[index].number + word), implicits[index].is_written},
                    time, is_load);
    }
    for (const Operand *operand = instruction->operands + instruction->operand_count;
         operand-- != instruction->operands;)
        for (uint32_t word = 0; operand->kind == CGEN_OPERAND_REGISTER && word < operand->size;
             word++)
            note_access(pairer, (Use){(uint16_t)(operand->id + word), destroys_registers(operand)},
                        time, is_load);
}

static void note_single(Pairer *pairer, const Single *single, uint32_t index) {
    for (uint32_t use = 0; use < single->use_count; use++)
        note_access(pairer, single->uses[use], pairer->start + index, false);
}

static inline uint32_t add_uses(Use *uses, uint32_t count, uint32_t first, uint32_t size,
                                bool is_written) {
    if (size == 1)
        uses[count % USE_LIMIT] = (Use){(uint16_t)first, is_written};
    for (uint32_t word = 0; size > 1 && word < size; word++)
        uses[(count + word) % USE_LIMIT] = (Use){(uint16_t)(first + word), is_written};
    return count + size;
}

/* Returns false if they are too many. */
static bool list_uses(const Target *target, const MachineInstruction *instruction, Single *single) {
    uint32_t count = 0;
    FOR_EACH_OPERAND(instruction, operand) {
        if (operand->kind == CGEN_OPERAND_REGISTER)
            count = add_uses(single->uses, count, operand->id, operand->size,
                             destroys_registers(operand));
    }
    const CgenImplicit *implicit = operation_implicits(target, instruction->operation);
    for (uint32_t left = target_operation(target, instruction->operation)->implicit_count; left--;
         implicit++)
        count = add_uses(single->uses, count, implicit->number, target_size(target, implicit->size),
                         implicit->is_written);
    single->use_count = (uint8_t)count;
    return count <= USE_LIMIT;
}

/* The earliest time at which an instruction can be issued together with another. The first use of
 * a load stays where it is, so as not to wait sooner. */
static uint32_t earliest_time(const Pairer *pairer, const Single *single) {
    uint32_t time = 0;
    for (const Use *use = single->uses; use != single->uses + single->use_count; use++) {
        const Access *access = &pairer->registers[use->number];
        if (access->is_awaited)
            return UINT32_MAX;
        time = MAX(time, access->written + 1);
        time = MAX(time, use->is_written ? access->read : 0);
    }
    return time;
}

static bool touches_result_of(const MachineInstruction *later, const MachineInstruction *earlier) {
    const Operand *result = earlier->operands;
    FOR_EACH_OPERAND(later, operand) {
        if (operand->kind == CGEN_OPERAND_REGISTER && operand->id < result->id + result->size &&
            result->id < operand->id + operand->size)
            return true;
    }
    return false;
}

/* Whether nothing since its time depends on the instruction. */
static bool can_sink(const Pairer *pairer, Single *single) {
    uint32_t time = pairer->start + single->index;
    for (uint32_t index = 0; !single->is_pinned && index < single->use_count; index++) {
        const Access *access = &pairer->registers[single->uses[index].number];
        single->is_pinned =
            access->written > time || (single->uses[index].is_written && access->read > time);
    }
    return !single->is_pinned;
}

static bool join(Pairer *pairer, const Single *first, const Single *second) {
    uint32_t staying = first->index, moving = second->index;
    Compilation *compilation = pairer->machine->compilation;
    MachineInstruction *items = pairer->code->items;
    if (!compilation->family->allocation->pair(&compilation->context, &items[staying],
                                               &items[moving]))
        return false;
    items[staying].flags |= CGEN_INSTRUCTION_PAIRED;
    pairer->partners[staying] = moving + 1;
    pairer->partners[moving] = MOVED;
    note_single(pairer, first, staying);
    note_single(pairer, second, staying);
    return true;
}

static void forget_single(Pairer *pairer, uint32_t position) {
    Single *freed = pairer->singles[position];
    for (; position < SINGLES_LIMIT; position++)
        pairer->singles[position] = pairer->singles[position + 1];
    pairer->singles[SINGLES_LIMIT] = freed;
    pairer->single_count--;
}

static bool find_partner(Pairer *pairer, const Single *latest) {
    const MachineInstruction *items = pairer->code->items;
    uint32_t earliest = pairer->single_count ? earliest_time(pairer, latest) : 0;
    for (uint32_t position = 0; position < pairer->single_count; position++) {
        Single *single = pairer->singles[position];
        if (earliest <= pairer->start + single->index
                ? join(pairer, single, latest)
                : can_sink(pairer, single) &&
                      !touches_result_of(&items[latest->index], &items[single->index]) &&
                      join(pairer, latest, single)) {
            forget_single(pairer, position);
            return true;
        }
    }
    return false;
}

/* Returns whether the instruction has found a partner. */
static bool pass_single(Pairer *pairer, uint32_t index) {
    while (pairer->single_count && pairer->singles[0]->index + REACH < index)
        forget_single(pairer, 0);
    Single *single = pairer->singles[pairer->single_count];
    single->index = index;
    single->is_pinned = false;
    if (!list_uses(pairer->target, &pairer->code->items[index], single)) {
        note_accesses(pairer, &pairer->code->items[index], pairer->start + index);
        return false;
    }
    if (find_partner(pairer, single))
        return true;
    note_single(pairer, single, index);
    if (++pairer->single_count > SINGLES_LIMIT)
        forget_single(pairer, 0);
    return false;
}

static bool is_barrier(const Target *target, const MachineInstruction *instruction) {
    enum {
        FLAGS = CGEN_INSTRUCTION_BARRIER | CGEN_INSTRUCTION_VERBATIM | INSTRUCTION_SEALED,
        TRAITS = 1 << CGEN_TRAIT_HAS_EFFECTS | 1 << CGEN_TRAIT_BRANCH | 1 << CGEN_TRAIT_CALL,
    };
    return instruction->flags & FLAGS ||
           (!is_pseudo(instruction) &&
            target_operation(target, instruction->operation)->traits.words[0] & TRAITS);
}

/* Returns whether the instruction has found a partner. */
static bool pass_instruction(Pairer *pairer, uint32_t index) {
    const MachineInstruction *instruction = &pairer->code->items[index];
    if (is_barrier(pairer->target, instruction)) {
        pairer->single_count = 0;
    } else if (!(instruction->flags & CGEN_INSTRUCTION_ORDERED) && !is_pseudo(instruction) &&
               operation_pairs(pairer->target, instruction->operation, true)) {
        return pass_single(pairer, index);
    }
    note_accesses(pairer, instruction, pairer->start + index);
    return false;
}

static void bring_partners_together(const Pairer *pairer, Arena *arena) {
    Code *code = pairer->code;
    const MachineInstruction *old = arena_copy(arena, code->items, code->count * sizeof *old);
    MachineInstruction *next = code->items;
    for (uint32_t index = 0; index < code->count; index++) {
        uint32_t partner = pairer->partners[index];
        if (partner != MOVED)
            *next++ = old[index];
        if (partner && partner != MOVED)
            *next++ = old[partner - 1];
    }
}

void schedule_again(Compilation *compilation) {
    MachineFunction *machine = compilation->machine;
    if (!compilation->options.optimisation || !machine->allocation->rules.pair_banks)
        return;
    Arena *arena = &compilation->scratch;
    Pairer *pairer = NEW(arena, Pairer);
    pairer->machine = machine;
    pairer->target = compilation->target;
    pairer->start = 1;
    for (uint32_t place = 0; place <= SINGLES_LIMIT; place++)
        pairer->singles[place] = &pairer->places[place];
    for (uint32_t block = 0; block < machine->blocks.count; block++) {
        ArenaMark mark = arena_mark(arena);
        pairer->code = &machine->blocks.items[block].code;
        pairer->partners = NEW_ARRAY(arena, uint32_t, pairer->code->count);
        pairer->single_count = 0;
        bool has_pairs = false;
        for (uint32_t index = 0; index < pairer->code->count; index++)
            has_pairs |= pass_instruction(pairer, index);
        if (has_pairs)
            bring_partners_together(pairer, arena);
        pairer->start += pairer->code->count;
        arena_release(arena, mark);
    }
}
