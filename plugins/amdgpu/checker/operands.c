/* Lists the registers that an instruction touches, and what it does with each. */
#include <stdlib.h>
#include <string.h>

#include "classify.h"

enum { NULL_REGISTER = 125, FIRST_CONSTANT = 235, VCCZ = 251, EXECZ = 252, STATE_ID = 0x3f };

static uint16_t bank_of(uint32_t number) {
    if (number >= FIRST_VGPR)
        return number >= FIRST_STATE ? STATE : number >= FIRST_AGPR ? AGPR : VGPR;
    if (number >= FIRST_CONSTANT || number == NULL_REGISTER)
        return number == VCCZ || number == EXECZ ? ZERO_FLAG : 0;
    if (number == FIRST_M0)
        return M0;
    return number - FIRST_VCC < 2 ? VCC : number - FIRST_EXEC < 2 ? EXEC : SGPR;
}

static void add(Instruction *instruction, Range range, uint32_t uses) {
    uint16_t bank = bank_of(range.start / 2);
    if (!bank || instruction->access_count == MOST_ACCESSES)
        return;
    instruction->accesses[instruction->access_count++] = (Access){range, (uint16_t)uses, bank};
    instruction->uses |= uses;
    instruction->banks |= bank;
}

static uint32_t positional_count(const CgenInstruction *decoded) {
    uint32_t count = 0;
    while (count < decoded->operand_count &&
           decoded->operands[count].kind != CGEN_OPERAND_ATTRIBUTE)
        count++;
    return count;
}

/* The position of what a store or an atomic sends to memory. */
static uint32_t data_position(const Instruction *instruction, const CgenInstruction *decoded) {
    bool has_result = decoded->operands[0].flags & CGEN_OPERAND_DEFINE;
    if (instruction->classes & (BUFFER | IMAGE))
        return has_result ? positional_count(decoded) - 1 : 0;
    return has_result + 1;
}

/* Vega 4.5: not for an image with a descriptor of 256 bits, nor for a buffer with an SGPR offset.
 */
static bool sends_data_late(const Instruction *instruction, const CgenInstruction *decoded) {
    enum { BUFFER_OFFSET = 3 };
    if (instruction->classes & BUFFER)
        return decoded->operands[BUFFER_OFFSET].kind != CGEN_OPERAND_REGISTER;
    return instruction->classes & (FLAT | GLOBAL);
}

static uint32_t source_uses(const Instruction *instruction, const Operation *operation,
                            const CgenInstruction *decoded, uint32_t position) {
    enum { LANE_NUMBER = 2, SUM = 3 };
    const CgenOperand *operand = &decoded->operands[position];
    bool is_tied = operand->flags & CGEN_OPERAND_TIED;
    uint32_t uses = is_tied ? READS : READS | READS_SOURCE;
    if (operation->classes & (MFMA | WMMA | DOT)) {
        bool is_sum = operation->shape & ADDS_TO_RESULT ? is_tied : position == SUM;
        uses |= is_sum ? READS_SUM : READS_FACTOR;
    }
    if ((operation->classes & (READ_LANE | WRITE_LANE)) && position == LANE_NUMBER)
        uses |= READS_LANE_NUMBER;
    if ((operation->shape & TAKES_MASK) && position + 1 == positional_count(decoded))
        uses |= READS_MASK;
    if ((operation->classes & STORE) && operand->size > 2 &&
        position == data_position(instruction, decoded) && sends_data_late(instruction, decoded))
        uses |= READS_WIDE_DATA;
    return uses;
}

static void add_operand(Instruction *instruction, const Operation *operation,
                        const CgenInstruction *decoded, uint32_t position) {
    const CgenOperand *operand = &decoded->operands[position];
    Range range = registers(operand->id, operand->size);
    bool is_result = operand->flags & CGEN_OPERAND_DEFINE;
    uint32_t half = operation->shape & (LOW_HALF | HIGH_HALF);
    if (half && !is_result && (operand->flags & CGEN_OPERAND_TIED))
        return; /* the load leaves the other half alone */
    if (operation->classes & STORE ? position != data_position(instruction, decoded) : !is_result)
        half = 0;
    if ((half & HIGH_HALF) || (operand->modifiers & CGEN_MODIFIER_HIGH_HALF))
        range.start++;
    else if (half || (operand->modifiers & CGEN_MODIFIER_LOW_HALF))
        range.end--;
    add(instruction, range,
        is_result ? WRITES : source_uses(instruction, operation, decoded, position));
}

/* The decoder gives the first part of an address that is a list. The syntax has them all, as in
 * " [v4, v[8:10]]". */
static void add_address_list(const Checker *checker, Instruction *instruction,
                             const CgenInstruction *decoded) {
    char *next = strstr(checker->host->print(checker->host, decoded), " [");
    for (bool goes_on = next; goes_on; goes_on = *next == ',') {
        bool is_tuple = next[3] == '[';
        uint32_t first = (uint32_t)strtoul(next + 3 + is_tuple, &next, 10), last = first;
        if (is_tuple)
            last = (uint32_t)strtoul(next + 1, &next, 10);
        next += is_tuple;
        add(instruction, registers(FIRST_VGPR + first, last + 1 - first), READS | READS_SOURCE);
    }
}

static void add_unnamed(const Checker *checker, Instruction *instruction,
                        const Operation *operation) {
    uint32_t mask_size = checker->lanes / 32;
    bool has_lanes = operation->classes & (VALU | VMEM | LDS | PARAMETER | EXPORT);
    if (operation->shape & TAKES_VCC)
        add(instruction, registers(FIRST_VCC, mask_size), READS | READS_MASK);
    if (has_lanes || (operation->shape & TESTS_EXEC))
        add(instruction, registers(FIRST_EXEC, mask_size), IMPLIES);
    if (operation->shape & SETS_EXEC)
        add(instruction, registers(FIRST_EXEC, mask_size), WRITES);
    if (instruction->classes & (M0_MESSAGE | M0_ADDRESS))
        add(instruction, registers(FIRST_M0, 1), IMPLIES);
    if (operation->shape & (SETS_STATE | GETS_STATE))
        add(instruction, registers(FIRST_STATE + (instruction->number & STATE_ID), 1),
            operation->shape & SETS_STATE ? WRITES : READS);
}

void add_accesses(Checker *checker, Instruction *instruction, const Operation *operation,
                  const CgenInstruction *decoded) {
    for (uint32_t position = 0; position < decoded->operand_count; position++)
        if (decoded->operands[position].kind == CGEN_OPERAND_REGISTER)
            add_operand(instruction, operation, decoded, position);
    if (operation->classes & IMAGE)
        add_address_list(checker, instruction, decoded);
    add_unnamed(checker, instruction, operation);
}
