/* Makes operands fit their instructions. Patterns and hooks pass whatever is at hand; this forward
 * walk swaps sources to reach a short form, and moves what no form takes into a register. A move
 * is used again for a while, but not for so long that it would tie up a register for nothing. */
#include "10-select/selector.h"

#include "02-encoding/encoding.h"

typedef struct Move {
    Operand source, moved;
    uint32_t last_use; /* on the fitter's clock */
} Move;

enum { MOVE_SLOTS = 256, VECTOR_MOVE_LIFE = 48, SCALAR_MOVE_LIFE = 256, LONGEST_GLUED_RUN = 8 };
enum { FINGERPRINT_BITS = 9, MOST_FINGERPRINTED = 8, VERDICT_MASK = 15 };

struct Fitter {
    const Selector *selector;
    MachineFunction *machine;
    const Target *target;
    uint32_t clock; /* counts instructions */
    Move moves[MOVE_SLOTS];
};

Fitter *fitter_new(const Selector *selector) {
    Compilation *compilation = selector->compilation;
    if (!compilation->caches.verdicts)
        compilation->caches.verdicts =
            NEW_ARRAY(&compilation->module_arena, uint64_t, 1 << FINGERPRINT_BITS);
    Fitter *fitter = NEW(&compilation->scratch, Fitter);
    fitter->selector = selector;
    fitter->machine = selector->machine;
    fitter->target = selector->target;
    return fitter;
}

static bool same_operand(const Operand *first, const Operand *second) {
    return memcmp(first, second, sizeof *first) == 0;
}

static bool is_per_lane(const Fitter *fitter, const Operand *operand) {
    return operand->kind == CGEN_OPERAND_VIRTUAL &&
           bank_is_per_lane(fitter->target, fitter->machine->unit_banks.items[operand->id]);
}

static Operand moved_source(Fitter *fitter, Operand source, uint32_t bank, uint16_t flags) {
    uint64_t key = (source.id ^ (uint64_t)source.value) * 4 + bank;
    Move *move = &fitter->moves[key * HASH_MULTIPLIER >> 56];
    uint32_t life = bank_is_per_lane(fitter->target, bank) ? VECTOR_MOVE_LIFE : SCALAR_MOVE_LIFE;
    /* A named register may have changed since. */
    if (source.kind == CGEN_OPERAND_REGISTER || !same_operand(&move->source, &source) ||
        fitter->clock - move->last_use > life ||
        fitter->machine->unit_banks.items[move->moved.id] != bank) {
        *move = (Move){source, move_to_bank(fitter->machine, source, bank), 0};
        LAST(*fitter->machine->output).flags |= flags & CGEN_INSTRUCTION_GLUED;
    }
    move->last_use = fitter->clock;
    return move->moved;
}

static uint32_t first_mention(const Operand *operands, Unit unit) {
    uint32_t index = 0;
    while (operands[index].id != unit || operands[index].kind != CGEN_OPERAND_VIRTUAL)
        index++;
    return index;
}

/* A hash of all that a form can see. Of a unit that is its bank, and of a scalar one also which
 * others it equals. */
static uint64_t fingerprint(const Selector *selector, const MachineInstruction *instruction) {
    const uint64_t odd = HASH_MULTIPLIER;
    const uint8_t *banks = selector->machine->unit_banks.items;
    const Operand *operands = instruction->operands;
    uint64_t hash = (instruction->operation + UINT64_C(1)) * odd;
    uint32_t vector_bank = selector->target->vector_bank;
    for (const Operand *operand = operands; operand != operands + instruction->operand_count;
         operand++) {
        uint32_t head, id = operand->id;
        memcpy(&head, operand, sizeof head);
        if (operand->kind != CGEN_OPERAND_VIRTUAL)
            hash = ((hash ^ hash >> 32) + (uint64_t)operand->value) * odd;
        else if ((id = banks[id]) != vector_bank)
            id |= first_mention(operands, operand->id) << 8;
        hash = ((hash ^ hash >> 32) + ((uint64_t)id << 32 | head)) * odd;
    }
    return hash ^ hash >> 32;
}

/* Most instructions look like an earlier one, and the walk through their forms can be spared. A
 * verdict is kept in the low bits of the fingerprint. Should two of those ever collide, the encoder
 * refuses the result. */
int32_t find_misfit(const Selector *selector, const MachineInstruction *instruction) {
    const uint8_t *banks = selector->machine->unit_banks.items;
    if (instruction->operand_count > MOST_FINGERPRINTED || instruction->form)
        return misfit_operand(selector->target, instruction, banks);
    uint64_t print = fingerprint(selector, instruction) & ~(uint64_t)VERDICT_MASK;
    uint64_t *known = &selector->compilation->caches.verdicts[print >> (64 - FINGERPRINT_BITS)];
    if ((*known ^ print) > VERDICT_MASK)
        *known = print | (uint32_t)(misfit_operand(selector->target, instruction, banks) -
                                    OPERANDS_NEVER_FIT);
    return (int32_t)(*known & VERDICT_MASK) + OPERANDS_NEVER_FIT;
}

static _Noreturn void fail_to_fit(const Fitter *fitter, const MachineInstruction *instruction) {
    Objection objection =
        check_instruction(fitter->target, instruction, fitter->machine->unit_banks.items);
    fail(fitter->machine->compilation, instruction->location, "cannot use '%s' for this: %s",
         operation_name(fitter->target, instruction->operation),
         objection.message ? objection.message : "no form takes its operands");
}

static bool fits_as_scalar(const Fitter *fitter, const MachineInstruction *instruction,
                           Operand *operand) {
    Operand kept = *operand;
    operand->kind = CGEN_OPERAND_VIRTUAL;
    operand->id = fitter->selector->stand_ins[0];
    operand->value = 0;
    bool fits = find_misfit(fitter->selector, instruction) == OPERANDS_FIT;
    *operand = kept;
    return fits;
}

/* A constant goes to a scalar register if that is enough, since those are the cheaper ones. */
static uint32_t choose_bank(const Fitter *fitter, const MachineInstruction *instruction,
                            uint32_t position) {
    const Target *target = fitter->target;
    Operand *operand = &instruction->operands[position];
    uint32_t banks = operand_accepts(target, instruction->operation, position) &
                     ((1U << target->bank_count) - 1);
    if (operand->kind == CGEN_OPERAND_VIRTUAL)
        banks &= ~(1U << fitter->machine->unit_banks.items[operand->id]);
    if (!banks)
        fail_to_fit(fitter, instruction);
    if (operand->kind == CGEN_OPERAND_IMMEDIATE && banks >> target->scalar_bank & 1 &&
        operand->size <= 2 && fits_as_scalar(fitter, instruction, operand))
        return target->scalar_bank;
    return banks >> target->vector_bank & 1 ? target->vector_bank : (uint32_t)__builtin_ctz(banks);
}

static void move_source(Fitter *fitter, const MachineInstruction *instruction, uint32_t position) {
    Operand *operand = &instruction->operands[position];
    Operand plain = *operand;
    plain.modifiers = plain.flags = 0;
    Operand moved =
        moved_source(fitter, plain, choose_bank(fitter, instruction, position), instruction->flags);
    moved.modifiers = operand->modifiers;
    moved.flags = operand->flags;
    *operand = moved;
}

/* Any value will do for an undefined source, and a constant 0 takes no register. */
OUT_OF_LINE static void settle_undefined(Fitter *fitter, const MachineInstruction *instruction,
                                         uint32_t position) {
    Operand *operand = &instruction->operands[position];
    if (operand_accepts(fitter->target, instruction->operation, position) & CGEN_ACCEPTS_INLINE)
        *operand = immediate_operand(0, operand->size);
    else
        move_source(fitter, instruction, position);
}

/* Short forms want their second source in a per-lane register. */
static void swap_toward_short_form(const Fitter *fitter, MachineInstruction *instruction) {
    const CgenOperation *operation = target_operation(fitter->target, instruction->operation);
    Operand *sources = &instruction->operands[operation->result_count];
    if (!operation->swapped || !is_per_lane(fitter, &sources[0]) ||
        is_per_lane(fitter, &sources[1]) || instruction->operand_count > operation->operand_count ||
        !operation_is_available(fitter->target, operation->swapped))
        return;
    Operand first = sources[0];
    sources[0] = sources[1];
    sources[1] = first;
    instruction->operation = operation->swapped;
}

/* The commonest case needs no look at the forms: only per-lane registers, where such are taken. */
static bool is_all_per_lane(const Fitter *fitter, const MachineInstruction *instruction,
                            uint32_t count) {
    if (count != instruction->operand_count)
        return false;
    const CgenOperandInfo *infos = operation_operands(fitter->target, instruction->operation);
    const uint8_t *banks = fitter->machine->unit_banks.items;
    uint32_t bank = fitter->target->vector_bank, accepts = 1u << bank;
    for (const Operand *operand = instruction->operands; count--; operand++) {
        if (operand->kind != CGEN_OPERAND_VIRTUAL || operand->modifiers ||
            banks[operand->id] != bank)
            return false;
        accepts &= infos++->accepts;
    }
    return accepts;
}

/* A tied source is not encoded, so no form objects to its bank. It must be the result's. */
static void fit_tied_source(const Fitter *fitter, const MachineInstruction *instruction,
                            Operand *source) {
    const Operand *result = instruction->operands;
    if (!(source->flags & CGEN_OPERAND_TIED) || source == result ||
        source->kind != CGEN_OPERAND_VIRTUAL || result->kind != CGEN_OPERAND_VIRTUAL)
        return;
    MachineFunction *machine = fitter->machine;
    uint32_t emitted = machine->output->count;
    source->id = move_to_bank(machine, virtual_operand(source->id, source->size),
                              machine->unit_banks.items[result->id])
                     .id;
    if (machine->output->count != emitted)
        LAST(*machine->output).flags |= instruction->flags & CGEN_INSTRUCTION_GLUED;
}

/* Gives the instruction a result in a bank that it can write, and returns the one it had. */
static Operand move_result(const Fitter *fitter, const MachineInstruction *instruction,
                           uint32_t position) {
    Operand *result = &instruction->operands[position];
    Operand wanted = virtual_operand(result->id, result->size);
    result->id = machine_new_units(fitter->machine, choose_bank(fitter, instruction, position),
                                   result->size);
    return wanted;
}

/* Returns the units that the first result must be copied to, if there are any. */
OUT_OF_LINE static Operand move_misfits(Fitter *fitter, const MachineInstruction *instruction,
                                        uint32_t count) {
    Operand wanted = {0};
    for (uint32_t tries = 0;; tries++) {
        int32_t misfit = find_misfit(fitter->selector, instruction);
        if (misfit == OPERANDS_FIT)
            return wanted;
        if (misfit == OPERANDS_NEVER_FIT || tries > 2 * count)
            fail_to_fit(fitter, instruction);
        const Operand *operand = &instruction->operands[misfit];
        if (!(operand->flags & CGEN_OPERAND_DEFINE))
            move_source(fitter, instruction, (uint32_t)misfit);
        else if (!misfit && !wanted.size && operand->kind == CGEN_OPERAND_VIRTUAL)
            wanted = move_result(fitter, instruction, 0);
        else
            fail_to_fit(fitter, instruction);
    }
}

static void fit_instruction(Fitter *fitter, MachineInstruction *instruction) {
    MachineFunction *machine = fitter->machine;
    uint32_t count = target_operation(fitter->target, instruction->operation)->operand_count;
    Operand *operands = instruction->operands;
    Operand wanted = {0};
    if (!is_all_per_lane(fitter, instruction, count)) {
        for (uint32_t position = 0; position < count; position++)
            if (operands[position].kind == CGEN_OPERAND_NONE && operands[position].size)
                settle_undefined(fitter, instruction, position);
        swap_toward_short_form(fitter, instruction);
        if (find_misfit(fitter->selector, instruction) != OPERANDS_FIT)
            wanted = move_misfits(fitter, instruction, count);
        if (count)
            fit_tied_source(fitter, instruction, &operands[count - 1]);
    }
    PUSH(machine->arena, *machine->output, *instruction);
    if (wanted.size)
        emit_copy(machine, (Operand[]){wanted, virtual_operand(operands->id, operands->size)}, 2);
}

static bool writes_flag(const Fitter *fitter, const MachineInstruction *instruction) {
    if (is_pseudo(instruction))
        return instruction->operation == CGEN_PSEUDO_ASSEMBLY;
    const CgenImplicit *implicits = operation_implicits(fitter->target, instruction->operation);
    uint32_t flag = fitter->machine->compilation->family->selection->flag;
    for (uint32_t left = target_operation(fitter->target, instruction->operation)->implicit_count;
         left--;)
        if (implicits[left].is_written && implicits[left].number == flag)
            return true;
    return false;
}

/* Whether the glued run that the output ends in starts with the same test, and keeps its flag. */
OUT_OF_LINE static bool repeats_test(const Fitter *fitter, const MachineInstruction *test) {
    const Code *output = fitter->machine->output;
    uint32_t results = target_operation(fitter->target, test->operation)->result_count;
    for (uint32_t back = 1; back <= output->count && back <= LONGEST_GLUED_RUN; back++) {
        const MachineInstruction *earlier = &output->items[output->count - back];
        if (writes_flag(fitter, earlier))
            return earlier->operation == test->operation &&
                   earlier->operand_count == test->operand_count &&
                   !memcmp(earlier->operands + results, test->operands + results,
                           (test->operand_count - results) * sizeof(Operand));
        if (!(earlier->flags & CGEN_INSTRUCTION_GLUED))
            return false;
    }
    return false;
}

static inline void fit_group(Fitter *fitter, MachineInstruction *instructions, uint32_t count) {
    MachineFunction *machine = fitter->machine;
    for (uint32_t index = 0; index < count; index++, fitter->clock++) {
        MachineInstruction *instruction = &instructions[index];
        machine->location = instruction->location;
        machine->origin = instruction->origin;
        if (is_pseudo(instruction))
            PUSH(machine->arena, *machine->output, *instruction);
        else if (!(instruction->flags & INSTRUCTION_ONLY_TESTS) ||
                 !repeats_test(fitter, instruction))
            fit_instruction(fitter, instruction);
    }
}

void fit_groups(Fitter *fitter, Code groups, Ids starts) {
    fitter->clock += SCALAR_MOVE_LIFE + 1; /* no move of another block is used again */
    for (uint32_t end = groups.count, start; starts.count; end = start) {
        start = POP(starts);
        fit_group(fitter, groups.items + start, end - start);
    }
}
