#include "13-allocate/tally.h"

/* The trait counts on processors where the parameter of the same name is set. */
void begin_tally(Tally *tally, const Target *target) {
    *tally =
        (Tally){.target = target, .overreaching = CGEN_NOT_FOUND, .use.size = sizeof tally->use};
    int32_t parameter = target_find(target, CGEN_NAME_PARAMETER, "reads_past_source");
    if (parameter != CGEN_NOT_FOUND && target_parameter(target, (uint32_t)parameter))
        tally->overreaching = target_find(target, CGEN_NAME_TRAIT, "reads_past_source");
}

void tally_operand(Tally *tally, const MachineInstruction *instruction, const Operand *operand) {
    if (operand->flags & (CGEN_OPERAND_DEFINE | CGEN_OPERAND_CLOBBER))
        cgen_set_add(&tally->use.written, operand->id, operand->size);
    if (!(operand->flags & CGEN_OPERAND_CLOBBER) || is_pseudo(instruction) ||
        !operation_has_trait(tally->target, instruction->operation, CGEN_TRAIT_CALL))
        cgen_set_add(&tally->use.named, operand->id, operand->size);
}

/* Such an operation needs the register after its first source to exist. */
void tally_overreach(Tally *tally, const MachineInstruction *instruction) {
    const Target *target = tally->target;
    if (is_pseudo(instruction) ||
        !operation_has_trait(target, instruction->operation, (uint32_t)tally->overreaching))
        return;
    Operand source =
        instruction->operands[target_operation(target, instruction->operation)->result_count];
    CgenBank bank = target->banks[target->vector_bank];
    if (source.kind == CGEN_OPERAND_REGISTER && source.id - bank.first + 1 < bank.count &&
        source.id >= bank.first)
        cgen_set_add(&tally->use.named, source.id + 1, 1);
}

/* One product gathers the lowest bits of eight bytes. */
static uint64_t as_bits(const bool *flags) {
    uint64_t bits = 0;
    for (uint32_t first = 0; first < 64; first += 8) {
        uint64_t bytes;
        memcpy(&bytes, flags + first, sizeof bytes);
        bits |= bytes * UINT64_C(0x0102040810204080) >> 56 << first;
    }
    return bits;
}

CgenRegisterUse finish_tally(Tally *tally) {
    for (size_t word = 0; word < COUNT_OF(tally->use.named.words); word++) {
        uint64_t written = as_bits(&tally->seen[CGEN_OPERAND_DEFINE][word * 64]);
        tally->use.written.words[word] |= written;
        tally->use.named.words[word] |= written | as_bits(&tally->seen[0][word * 64]);
    }
    return tally->use;
}
