/* The instructions that the timing tables spell out: waits, and the items of sequences. */
#include "14-waits/passes.h"
#include "14-waits/timing.h"

uint32_t deposit_bits(uint32_t number, uint32_t field) {
    uint32_t bits = 0;
    for (; field; field &= field - 1, number >>= 1)
        if (number & 1)
            bits |= field & -field;
    return bits;
}

static uint32_t extract_bits(uint32_t bits, uint32_t field) {
    uint32_t number = 0;
    for (uint32_t place = 1; field; field &= field - 1, place <<= 1)
        if (bits & field & -field)
            number |= place;
    return number;
}

MachineInstruction numbered_instruction(Arena *arena, uint32_t operation, uint32_t number) {
    Operand *operand = NEW_UNSET(arena, Operand, 1);
    *operand = immediate_operand(number, 1);
    return (MachineInstruction){
        .operation = (uint16_t)operation, .operand_count = 1, .operands = operand};
}

Wait decode_wait(const CgenWait *form, const MachineInstruction *instruction) {
    Wait wait = {0};
    const Operand *operand = instruction->operands;
    /* Any other register adds an unknown amount to the count. */
    if (form->leading.kind && operand++->id != form->leading.id)
        return wait;
    uint32_t bits = (uint32_t)operand->value;
    FOR_EACH_BIT(counter, form->counters)
        if (~bits & form->fields[counter])
            wait_add(&wait, (uint32_t)counter, extract_bits(bits, form->fields[counter]));
    return wait;
}

/* Of the forms that serve equally many counters, the description lists the best first. */
static const CgenWait *choose_wait_form(const Timing *timing, uint32_t counters) {
    const Target *target = timing->target;
    const CgenWait *forms = TARGET_RECORDS(target, CgenWait, CGEN_SECTION_WAITS), *best = NULL;
    int most = 0;
    for (uint32_t index = 0; index < target_count(target, CGEN_SECTION_WAITS); index++) {
        uint32_t served = forms[index].counters & counters;
        if (served && target->holds[forms[index].requirement] &&
            __builtin_popcount(served) > most) {
            best = &forms[index];
            most = __builtin_popcount(served);
        }
    }
    if (!best)
        fail(timing->compilation, 0, "the description has a counter that %s cannot wait for",
             target_processor_name(target));
    return best;
}

MachineInstruction encode_wait(const Timing *timing, Arena *arena, Wait *wait) {
    const CgenWait *form = choose_wait_form(timing, wait->counters);
    uint32_t bits = 0;
    FOR_EACH_BIT(counter, form->counters) {
        uint32_t field = form->fields[counter];
        bits |= wait->counters & BIT(counter) ? deposit_bits(wait->counts[counter], field) : field;
    }
    wait->counters &= ~form->counters;
    if (!form->leading.kind)
        return numbered_instruction(arena, form->operation, bits);
    Operand operands[] = {form->leading, immediate_operand(bits, 1)};
    return (MachineInstruction){.operation = form->operation,
                                .operand_count = COUNT_OF(operands),
                                .operands = arena_copy(arena, operands, sizeof operands)};
}

MachineInstruction item_instruction(Arena *arena, const CgenSequenceItem *item,
                                    const MachineInstruction *subject) {
    Operand *operands = arena_copy(arena, item->operands, item->operand_count * sizeof(Operand));
    for (uint32_t index = 0; subject && index < item->operand_count; index++) {
        if (operands[index].kind == CGEN_OPERAND_VIRTUAL) {
            operands[index].kind = CGEN_OPERAND_REGISTER;
            operands[index].id = subject->operands[operands[index].id].id;
        }
    }
    return (MachineInstruction){
        .operation = item->operation, .operand_count = item->operand_count, .operands = operands};
}

static const CgenSequenceName *find_sequence(const Target *target, const char *name) {
    const CgenSequenceName *names =
        TARGET_RECORDS(target, CgenSequenceName, CGEN_SECTION_SEQUENCES);
    for (uint32_t index = target_count(target, CGEN_SECTION_SEQUENCES); index-- > 0;)
        if (target->holds[names[index].requirement] &&
            !strcmp(target_text(target, names[index].name), name))
            return &names[index];
    return NULL;
}

static CgenSequence build_sequence(CgenContext *context, const char *name) {
    Compilation *compilation = compilation_of(context);
    const Timing *timing = timing_of(compilation);
    Arena *arena = &compilation->module_arena;
    const CgenSequenceName *found = find_sequence(timing->target, name);
    CgenSequence sequence = {0};
    Code code = {0};
    for (uint32_t index = 0; found && index < found->item_count; index++) {
        const CgenSequenceItem *item = &timing->items[found->first_item + index];
        if (item->operation)
            PUSH(arena, code, item_instruction(arena, item, NULL));
        else if (item->operand_count)
            sequence = (CgenSequence){.attributes = item->operands,
                                      .attribute_count = item->operand_count};
        for (Wait wait = {.counters = item->counters}; wait.counters;) {
            PUSH(arena, code, encode_wait(timing, arena, &wait));
            LAST(code).flags = CGEN_INSTRUCTION_SOFT;
        }
    }
    sequence.instructions = code.items;
    sequence.count = code.count;
    return sequence;
}

const CgenTimingServices timing_services = {.size = sizeof timing_services,
                                            .sequence = build_sequence};
