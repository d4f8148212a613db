/* Runs an operation whose semantics a plugin has added. */
#include "alu.h"

enum { MOST_WORDS = 32 };

static uint32_t *word_of(Wave *wave, const CgenOperand *operand, uint32_t index, uint64_t lane) {
    uint32_t number = operand->id + index;
    return is_vector_register(operand) ? &vector_register(wave, number)[lane]
                                       : &wave->scalars[number];
}

/* `moved`, unless it is NULL, stands for the first source. */
static void compute_lane(Wave *wave, const Instruction *instruction, uint64_t lane,
                         const uint64_t *moved) {
    const CgenSemantics *semantics = instruction->plan;
    uint32_t words[MOST_OPERANDS][MOST_WORDS];
    uint32_t *operands[MOST_OPERANDS];
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        const CgenOperand *operand = &instruction->operands[i];
        uint64_t first =
            moved && i == semantics->result_count ? *moved : read_lane(wave, operand, lane);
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
        compute_lane(wave, instruction, lane, NULL);
}

/* All lanes read before any writes, as the result may lie in the source's register. */
static void execute_with_dpp(Wave *wave, const Instruction *instruction) {
    const CgenSemantics *semantics = instruction->plan;
    const CgenOperand *source = &instruction->operands[semantics->result_count];
    int8_t from[MOST_LANES];
    uint64_t moved[MOST_LANES];
    uint64_t lanes = route_lanes(wave, instruction, from);
    FOR_EACH_LANE(lane, lanes)
        moved[lane] = from[lane] == NO_LANE ? 0 : read_lane(wave, source, (uint64_t)from[lane]);
    FOR_EACH_LANE(lane, lanes)
        compute_lane(wave, instruction, lane, &moved[lane]);
}

/* What these do depends on types, which a CgenSemantics does not state. */
static bool has_modifiers(const Instruction *instruction) {
    const int32_t *attributes = instruction->attributes;
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        if (instruction->operands[i].modifiers & ~(CGEN_MODIFIER_LITERAL | CGEN_MODIFIER_LOW_HALF))
            return true;
    if (has_attribute(instruction, ATTRIBUTE_OP_SEL_HI) &&
        __builtin_popcount(attributes[ATTRIBUTE_OP_SEL_HI]) + 1U < instruction->operand_count)
        return true;
    return attributes[ATTRIBUTE_CLAMP] || attributes[ATTRIBUTE_OMOD] ||
           attributes[ATTRIBUTE_OP_SEL] || attributes[ATTRIBUTE_NEG_LO] ||
           attributes[ATTRIBUTE_NEG_HI] || has_attribute(instruction, ATTRIBUTE_SRC0_SEL);
}

static void prepare_added(Run *run, Instruction *instruction) {
    if (has_modifiers(instruction))
        fail(run, "the semantics that a plugin gives %s cannot take modifiers", instruction->name);
    if (has_attribute(instruction, ATTRIBUTE_DPP_CTRL) ||
        has_attribute(instruction, ATTRIBUTE_DPP8))
        instruction->execute = execute_with_dpp;
}

const Operation added_operation = {.prepare = prepare_added, .execute = execute_added};
