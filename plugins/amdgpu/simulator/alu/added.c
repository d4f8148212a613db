/* Runs an operation whose semantics a plugin has added. */
#include "alu.h"

enum { MOST_WORDS = 32 };

static uint32_t *word_of(Wave *wave, const CgenOperand *operand, uint32_t index, uint64_t lane) {
    uint32_t number = operand->id + index;
    return is_vector_register(operand) ? &vector_register(wave, number)[lane]
                                       : &wave->scalars[number];
}

static void compute_lane(Wave *wave, const Instruction *instruction, uint64_t lane) {
    const CgenSemantics *semantics = instruction->plan;
    uint32_t words[MOST_OPERANDS][MOST_WORDS];
    uint32_t *operands[MOST_OPERANDS];
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        const CgenOperand *operand = &instruction->operands[i];
        uint64_t first = read_lane(wave, operand, lane);
        operands[i] = memcpy(words[i], &first, sizeof first);
        for (uint32_t word = 2; is_register(operand) && word < operand->size; word++)
            words[i][word] = *word_of(wave, operand, word, lane);
    }
    semantics->compute(operands);
    for (uint32_t i = 0; i < semantics->result_count && i < instruction->operand_count; i++) {
        const CgenOperand *operand = &instruction->operands[i];
        for (uint32_t word = 0; is_register(operand) && word < operand->size; word++)
            *word_of(wave, operand, word, lane) = words[i][word];
    }
}

static void execute_added(Wave *wave, const Instruction *instruction) {
    FOR_EACH_LANE(lane, is_vector_register(&instruction->operands[0]) ? active_lanes(wave) : 1)
        compute_lane(wave, instruction, lane);
}

const Operation added_operation = {.execute = execute_added};
