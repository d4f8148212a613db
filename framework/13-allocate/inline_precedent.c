/* Programs wrap one instruction in a function, and inline it thousands of times. Where the text
 * takes all its registers from its operands, one reading of it serves for the pieces that follow.
 */
#include "13-allocate/inline_assembly.h"

#include "03-ir/function.h"

#include <glib.h>

/* A mnemonic, then nothing but numbers and mentions of operands. */
static bool is_plain_text(const char *text) {
    text += strspn(text, " \t\n");
    if (!g_ascii_isalpha(*text))
        return false;
    while (g_ascii_isalnum(*text) || *text == '_')
        text++;
    if (!g_ascii_isspace(*text))
        return false;
    text += strspn(text, " \t,$0123456789");
    return !text[strspn(text, "; \t\n")];
}

static bool is_per_lane(const Target *target, const Operand *operand) {
    return operand->kind == CGEN_OPERAND_REGISTER &&
           target->registers[operand->id].flags & CGEN_REGISTER_PER_LANE;
}

/* The first of the pseudo-instruction's operands that names this register, or their count. */
static uint32_t find_register(const MachineInstruction *pseudo, const Operand *wanted) {
    uint32_t index = 0;
    while (index < pseudo->operand_count && (pseudo->operands[index].kind != wanted->kind ||
                                             pseudo->operands[index].id != wanted->id))
        index++;
    return index;
}

/* Whether each register tells which operand it came from. A tied input stands for its output. */
static bool has_distinct_registers(const Target *target, const MachineInstruction *pseudo) {
    for (uint32_t index = 0; index < pseudo->operand_count; index++) {
        const Operand *operand = &pseudo->operands[index];
        if (operand->kind == CGEN_OPERAND_REGISTER &&
            (!is_per_lane(target, operand) ||
             (find_register(pseudo, operand) != index && !(operand->flags & CGEN_OPERAND_TIED))))
            return false;
    }
    return true;
}

static const CgenSignature *call_of(const Compilation *compilation,
                                    const MachineInstruction *pseudo) {
    return node_at(compilation->function, pseudo->origin)->detail.call;
}

void set_precedent(Precedent *precedent, const Compilation *compilation,
                   const MachineInstruction *pseudo, const MachineInstruction *instruction) {
    if (instruction->operand_count > MAX_OPERANDS || pseudo->operand_count > MAX_OPERANDS ||
        !is_plain_text(call_of(compilation, pseudo)->assembly) ||
        !has_distinct_registers(compilation->target, pseudo))
        return;
    *precedent = (Precedent){call_of(compilation, pseudo), *pseudo, *instruction, {0}};
    for (uint32_t index = 0; index < instruction->operand_count; index++) {
        const Operand *operand = &instruction->operands[index];
        uint32_t source = find_register(pseudo, operand);
        if (is_per_lane(compilation->target, operand) && source < pseudo->operand_count)
            precedent->sources[index] = (uint8_t)(source + 1);
    }
}

static bool differs_in_number_alone(const Target *target, const Operand *one,
                                    const Operand *other) {
    return one->kind == other->kind && one->size == other->size && one->value == other->value &&
           (one->kind != CGEN_OPERAND_REGISTER ||
            target->registers[one->id].group == target->registers[other->id].group);
}

bool follow_precedent(const Precedent *precedent, const Compilation *compilation,
                      const MachineInstruction *pseudo, InstructionBuffer *buffer) {
    if (precedent->call != call_of(compilation, pseudo))
        return false;
    for (uint32_t index = 0; index < pseudo->operand_count; index++)
        if (!differs_in_number_alone(compilation->target, &pseudo->operands[index],
                                     &precedent->pseudo.operands[index]))
            return false;
    MachineInstruction *instruction = buffer->instructions;
    *instruction = precedent->instruction;
    instruction->operands = buffer->operands[0];
    for (uint32_t index = 0; index < instruction->operand_count; index++) {
        instruction->operands[index] = precedent->instruction.operands[index];
        if (precedent->sources[index])
            instruction->operands[index].id = pseudo->operands[precedent->sources[index] - 1].id;
    }
    return !check_instruction(compilation->target, instruction, NULL).message;
}
