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

typedef struct Pairer {
    MachineFunction *machine;
    const Target *target;
    Access registers[REGISTER_LIMIT];
    uint32_t singles[SINGLES_LIMIT], single_count; /* indices in the block, oldest first */
    Code *code;
    uint32_t start;     /* the time of the block's first instruction */
    uint32_t *partners; /* by index: one more than the index of what follows it, or MOVED */
} Pairer;

#define MOVED UINT32_MAX

typedef struct Use {
    uint16_t first, count;
    bool is_written;
} Use;

/* The registers that an instruction reads or writes, by operand and then by implication. */
static uint32_t use_count(const Target *target, const MachineInstruction *instruction) {
    if (is_pseudo(instruction))
        return instruction->operand_count;
    return instruction->operand_count +
           target_operation(target, instruction->operation)->implicit_count;
}

static inline Use use_at(const Target *target, const MachineInstruction *instruction,
                         uint32_t index) {
    if (index >= instruction->operand_count) {
        const CgenImplicit *implicit = &operation_implicits(
            target, instruction->operation)[index - instruction->operand_count];
        return (Use){implicit->number, (uint16_t)target_size(target, implicit->size),
                     implicit->is_written};
    }
    const Operand *operand = &instruction->operands[index];
    return (Use){(uint16_t)operand->id, operand->kind == CGEN_OPERAND_REGISTER ? operand->size : 0,
                 destroys_registers(operand)};
}

static void note_accesses(Pairer *pairer, const MachineInstruction *instruction, uint32_t time) {
    bool is_load =
        !is_pseudo(instruction) &&
        operation_has_trait(pairer->target, instruction->operation, CGEN_TRAIT_READS_MEMORY);
    for (uint32_t index = use_count(pairer->target, instruction); index-- > 0;) {
        Use use = use_at(pairer->target, instruction, index);
        for (uint32_t number = use.first; number < (uint32_t)use.first + use.count; number++) {
            Access *access = &pairer->registers[number];
            uint32_t *latest = use.is_written ? &access->written : &access->read;
            *latest = MAX(*latest, time);
            access->is_awaited = use.is_written & is_load;
        }
    }
}

/* The earliest time at which an instruction can be issued together with another. The first use of
 * a load stays where it is, so as not to wait sooner. */
static uint32_t earliest_time(const Pairer *pairer, const MachineInstruction *instruction) {
    uint32_t time = 0;
    for (uint32_t index = use_count(pairer->target, instruction); index-- > 0;) {
        Use use = use_at(pairer->target, instruction, index);
        for (uint32_t number = use.first; number < (uint32_t)use.first + use.count; number++) {
            const Access *access = &pairer->registers[number];
            time = MAX(time, access->is_awaited ? UINT32_MAX : access->written + 1);
            time = MAX(time, use.is_written ? access->read : 0);
        }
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

/* Whether nothing since `time` depends on the instruction that stands there. */
static bool can_sink(const Pairer *pairer, const MachineInstruction *instruction, uint32_t time) {
    for (uint32_t index = use_count(pairer->target, instruction); index-- > 0;) {
        Use use = use_at(pairer->target, instruction, index);
        for (uint32_t number = use.first; number < (uint32_t)use.first + use.count; number++) {
            const Access *access = &pairer->registers[number];
            if (access->written > time || (use.is_written && access->read > time))
                return false;
        }
    }
    return true;
}

static bool join(Pairer *pairer, uint32_t staying, uint32_t moving) {
    Compilation *compilation = pairer->machine->compilation;
    MachineInstruction *items = pairer->code->items;
    if (!compilation->family->allocation->pair(&compilation->context, &items[staying],
                                               &items[moving]))
        return false;
    items[staying].flags |= CGEN_INSTRUCTION_PAIRED;
    pairer->partners[staying] = moving + 1;
    pairer->partners[moving] = MOVED;
    note_accesses(pairer, &items[staying], pairer->start + staying);
    note_accesses(pairer, &items[moving], pairer->start + staying);
    return true;
}

static void forget_single(Pairer *pairer, uint32_t position) {
    memmove(&pairer->singles[position], &pairer->singles[position + 1],
            (--pairer->single_count - position) * sizeof *pairer->singles);
}

static bool find_partner(Pairer *pairer, uint32_t index) {
    const MachineInstruction *items = pairer->code->items;
    while (pairer->single_count && pairer->singles[0] + REACH < index)
        forget_single(pairer, 0);
    uint32_t earliest = pairer->single_count ? earliest_time(pairer, &items[index]) : 0;
    for (uint32_t position = 0; position < pairer->single_count; position++) {
        uint32_t single = pairer->singles[position], time = pairer->start + single;
        if (earliest <= time ? join(pairer, single, index)
                             : can_sink(pairer, &items[single], time) &&
                                   !touches_result_of(&items[index], &items[single]) &&
                                   join(pairer, index, single)) {
            forget_single(pairer, position);
            return true;
        }
    }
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
        if (find_partner(pairer, index))
            return true;
        if (pairer->single_count == SINGLES_LIMIT)
            forget_single(pairer, 0);
        pairer->singles[pairer->single_count++] = index;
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
