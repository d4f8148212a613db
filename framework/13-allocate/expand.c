/* Operands become registers, and pseudo-operations the family's instructions. Neighbouring words
 * are moved, stored and reloaded together. Within a block each register's content is numbered, so
 * that a move of what is already there is left out. */
#include "13-allocate/allocate.h"
#include "13-allocate/inline_assembly.h"
#include "13-allocate/slots.h"
#include "13-allocate/webs.h"

typedef struct Content {
    uint32_t number; /* equal numbers are equal values; those before the block's first are stale */
    uint32_t bits;
    bool is_constant;
} Content;

/* Words that one call of a hook will move. */
typedef struct Batch {
    uint32_t operation; /* 0 if it is empty */
    Operand registers;
    Operand other; /* a copy's source, or the first slot as an immediate */
} Batch;

typedef struct Expander {
    MachineFunction *machine;
    CgenContext *context;
    const CgenAllocationHooks *hooks;
    Code output;
    Batch batch;
    Precedent precedent;
    Content contents[REGISTER_LIMIT];
    uint32_t first_number, next_number;
} Expander;

static void make_registers(Operand *operand) {
    if (is_virtual(operand)) {
        operand->kind = CGEN_OPERAND_REGISTER;
        operand->id = fixed_register(operand);
        operand->value = 0;
    }
}

static Operand as_registers(Operand operand) {
    make_registers(&operand);
    return operand;
}

static void overwrite(Expander *expander, const Operand *registers) {
    for (uint32_t number = registers->id, end = number + registers->size; number != end; number++)
        expander->contents[number] = (Content){.number = expander->next_number++};
}

static Content content_of(Expander *expander, const Operand *word) {
    const RegisterSet *usable = &expander->machine->allocation->rules.usable;
    if (word->kind != CGEN_OPERAND_REGISTER || !set_has(usable, word->id))
        return (Content){expander->next_number++, (uint32_t)word->value,
                         word->kind == CGEN_OPERAND_IMMEDIATE};
    if (expander->contents[word->id].number < expander->first_number)
        overwrite(expander, word);
    return expander->contents[word->id];
}

/* Notes a copy of one word, and returns whether it changes anything. */
static bool note_copy(Expander *expander, const Operand *to, const Operand *from) {
    Content old = content_of(expander, to), new = content_of(expander, from);
    if (old.number == new.number || (old.is_constant && new.is_constant &&old.bits == new.bits))
        return false;
    expander->contents[to->id] = new;
    return true;
}

static void flush(Expander *expander) {
    Batch batch = expander->batch;
    expander->batch.operation = 0;
    if (batch.operation == CGEN_PSEUDO_COPY)
        expander->hooks->move(expander->context, batch.registers, batch.other);
    else if (batch.operation == PSEUDO_SPILL)
        expander->hooks->spill(expander->context, batch.registers, (uint32_t)batch.other.value);
    else if (batch.operation == PSEUDO_RELOAD)
        expander->hooks->reload(expander->context, batch.registers, (uint32_t)batch.other.value);
}

static bool continues_batch(const Batch *batch, const Batch *next) {
    uint32_t size = batch->registers.size, to = batch->registers.id, from = batch->other.id;
    if (batch->operation != next->operation || batch->other.kind != next->other.kind ||
        to + size != next->registers.id || next->registers.id % BANK_SPAN == 0 ||
        next->registers.size > 1 || size == TUPLE_LIMIT)
        return false;
    if (batch->operation != CGEN_PSEUDO_COPY)
        return batch->other.value + size == next->other.value;
    if (batch->other.kind == CGEN_OPERAND_IMMEDIATE)
        return size == 1 && to % 2 == 0;
    return batch->other.kind == CGEN_OPERAND_REGISTER && from + size == next->other.id &&
           next->other.id % BANK_SPAN != 0 && (to > from + size || from > to + size);
}

static void add_to_batch(Expander *expander, const MachineInstruction *instruction, Batch next) {
    Batch *batch = &expander->batch;
    next.registers.flags = next.other.flags = 0;
    if (!continues_batch(batch, &next)) {
        flush(expander);
        *batch = next;
        expander->machine->location = instruction->location;
        return;
    }
    batch->other.size = ++batch->registers.size;
    if (next.operation == CGEN_PSEUDO_COPY && next.other.kind == CGEN_OPERAND_IMMEDIATE)
        batch->other.value =
            (int64_t)((uint64_t)next.other.value << 32 | (uint32_t)batch->other.value);
}

/* Such a copy may leave the source's other lanes with other values. */
static bool takes_one_lane(const Expander *expander, const Operand *to, const Operand *from) {
    const Target *target = expander->machine->compilation->target;
    return from->kind == CGEN_OPERAND_REGISTER && bank_is_per_lane(target, from->id / BANK_SPAN) &&
           !bank_is_per_lane(target, to->id / BANK_SPAN);
}

static void expand_copy(Expander *expander, const MachineInstruction *copy) {
    const Operand *result = &copy->operands[0];
    Operand to = as_registers(*result), from = as_registers(copy->operands[1]);
    if (from.kind == CGEN_OPERAND_NONE || (is_virtual(result) && dies_wholly(result)))
        return;
    if (to.size > 1 || takes_one_lane(expander, &to, &from))
        overwrite(expander, &to);
    else if (!note_copy(expander, &to, &from))
        return;
    add_to_batch(expander, copy, (Batch){CGEN_PSEUDO_COPY, to, from});
}

static void expand_slot_access(Expander *expander, const MachineInstruction *access) {
    Operand registers = as_registers(access->operands[0]);
    if (registers.kind == CGEN_OPERAND_NONE)
        return;
    if (access->operation == PSEUDO_RELOAD)
        overwrite(expander, &registers);
    uint32_t slot = expander->machine->allocation->slots.items[slot_owner(access)];
    add_to_batch(expander, access,
                 (Batch){access->operation, registers, immediate_operand(slot, 1)});
}

/* A write that nothing reads would still have to be waited for. */
static bool can_discard(const MachineFunction *machine, const MachineInstruction *instruction,
                        const Operand *operand) {
    const Target *target = machine->compilation->target;
    uint32_t discard = machine->allocation->rules.discard_register;
    return discard && is_virtual_result(operand) && dies_wholly(operand) &&
           is_mask_operand(machine, instruction, operand) &&
           instruction->operand_count ==
               target_operation(target, instruction->operation)->operand_count;
}

static inline void expand_result(Expander *expander, const MachineInstruction *instruction,
                                 Operand *result) {
    bool is_discarded =
        result != instruction->operands && can_discard(expander->machine, instruction, result);
    make_registers(result);
    if (is_discarded)
        result->id = expander->machine->allocation->rules.discard_register;
    /* Before a block's first copy nothing is known that could be lost. */
    if (result->kind == CGEN_OPERAND_REGISTER && expander->next_number != expander->first_number)
        overwrite(expander, result);
}

static void expand_other(Expander *expander, const MachineInstruction *instruction) {
    MachineFunction *machine = expander->machine;
    if (expander->batch.operation)
        flush(expander);
    FOR_EACH_OPERAND(instruction, operand) {
        if (!(operand->flags & (CGEN_OPERAND_DEFINE | CGEN_OPERAND_CLOBBER)))
            make_registers(operand);
        else
            expand_result(expander, instruction, operand);
    }

    const Operand *operands = instruction->operands;
    if (instruction->operation == PSEUDO_SWAP)
        expander->hooks->swap(expander->context, register_operand(operands[0].id, 1),
                              register_operand(operands[1].id, 1));
    else if (instruction->operation == CGEN_PSEUDO_ASSEMBLY)
        expand_inline_assembly(machine, instruction, &expander->precedent);
    if (is_pseudo(instruction))
        return;
    PUSH(machine->arena, expander->output, *instruction);
    expander->hooks->shorten(expander->context, &LAST(expander->output));
}

static void expand_block(Expander *expander, MachineBlock *block) {
    expander->first_number = expander->next_number;
    expander->output.count = 0;
    /* Or it would grow in the function's arena, and stay there. */
    RESERVE(scratch_of(expander->machine), expander->output, 2 * block->code.count);
    for (uint32_t index = count_phis(block); index < block->code.count; index++) {
        const MachineInstruction *instruction = &block->code.items[index];
        if (instruction->operation == CGEN_PSEUDO_COPY)
            expand_copy(expander, instruction);
        else if (names_slot(instruction))
            expand_slot_access(expander, instruction);
        else
            expand_other(expander, instruction);
    }
    flush(expander);
    replace_code(expander->machine, block, &expander->output);
}

static void begin_spills(const Expander *expander) {
    const MachineFunction *machine = expander->machine;
    CgenSpillArea *area = &machine->allocation->spills;
    area->size = sizeof *area;
    for (uint32_t block = 0; block < machine->blocks.count; block++) {
        const Code *code = &machine->blocks.items[block].code;
        for (uint32_t index = 0; index < code->count; index++) {
            FOR_EACH_OPERAND(&code->items[index], operand) {
                Operand registers = as_registers(*operand);
                if (registers.kind == CGEN_OPERAND_REGISTER && !is_phi(&code->items[index]))
                    cgen_set_add(&area->used, registers.id, registers.size);
            }
        }
    }
    expander->hooks->begin_spills(expander->context, area);
}

void expand(Compilation *compilation) {
    MachineFunction *machine = compilation->machine;
    Expander *expander = NEW(scratch_of(machine), Expander);
    expander->machine = machine;
    expander->context = &compilation->context;
    expander->hooks = compilation->family->allocation;
    expander->next_number = 1;
    machine->output = &expander->output;
    machine->origin = 0;
    if (machine->allocation->spills.scalar_slots || machine->allocation->spills.lane_slots)
        begin_spills(expander);
    for (uint32_t block = 0; block < machine->blocks.count; block++)
        expand_block(expander, &machine->blocks.items[block]);
    machine->output = NULL;
    machine->stage = STAGE_EXPANDED;
}
