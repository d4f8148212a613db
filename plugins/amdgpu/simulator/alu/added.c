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
    const CgenSemantics *semantics = instruction->addition->semantics;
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
    const CgenSemantics *semantics = instruction->addition->semantics;
    const CgenOperand *source = &instruction->operands[semantics->result_count];
    int8_t from[MOST_LANES];
    uint64_t moved[MOST_LANES];
    uint64_t lanes = route_lanes(wave, instruction, from);
    FOR_EACH_LANE(lane, lanes)
        moved[lane] = from[lane] == NO_LANE ? 0 : read_lane(wave, source, (uint64_t)from[lane]);
    FOR_EACH_LANE(lane, lanes)
        compute_lane(wave, instruction, lane, &moved[lane]);
}

static void execute_for_wave(Wave *wave, const Instruction *instruction) {
    Execution execution = begin_execution(wave, instruction);
    instruction->addition->semantics->execute(&execution.public);
}

/* What modifiers do depends on types, which `compute` and `execute` do not state. */
static bool has_operand_modifiers(const Instruction *instruction) {
    enum { PLAIN = CGEN_MODIFIER_LITERAL | CGEN_MODIFIER_WIDE_LITERAL | CGEN_MODIFIER_LOW_HALF };
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        if (instruction->operands[i].modifiers & ~PLAIN)
            return true;
    return false;
}

static bool has_modifiers(const Instruction *instruction) {
    const int32_t *attributes = instruction->attributes;
    if (has_attribute(instruction, ATTRIBUTE_OP_SEL_HI) &&
        __builtin_popcount(attributes[ATTRIBUTE_OP_SEL_HI]) + 1U < instruction->operand_count)
        return true;
    return has_operand_modifiers(instruction) || attributes[ATTRIBUTE_CLAMP] ||
           attributes[ATTRIBUTE_OMOD] || attributes[ATTRIBUTE_OP_SEL] ||
           attributes[ATTRIBUTE_NEG_LO] || attributes[ATTRIBUTE_NEG_HI] ||
           has_attribute(instruction, ATTRIBUTE_SRC0_SEL);
}

static void prepare_added(Run *run, Instruction *instruction) {
    bool has_dpp = has_attribute(instruction, ATTRIBUTE_DPP_CTRL) ||
                   has_attribute(instruction, ATTRIBUTE_DPP8);
    bool is_for_wave = instruction->addition->semantics->execute;
    if (is_for_wave ? has_dpp || has_operand_modifiers(instruction) : has_modifiers(instruction))
        fail(run, "the semantics that a plugin gives %s cannot take modifiers", instruction->name);
    instruction->execute = is_for_wave ? execute_for_wave
                           : has_dpp   ? execute_with_dpp
                                       : execute_added;
}

static uint64_t added_formula(Lane state, uint64_t lanes, Value values[][MOST_LANES]) {
    const Instruction *instruction = state.instruction;
    const Part *part = ((const Plan *)instruction->plan)->parts;
    Execution execution = begin_execution(state.wave->run->wave, instruction);
    FOR_EACH_LANE(lane, lanes) {
        double sources[MOST_SOURCES] = {0};
        for (uint32_t i = 0; i < part->source_count; i++)
            sources[i] = part->sources[i].type->kind == TYPE_FLOAT ? values[i][lane].f
                                                                   : (double)values[i][lane].i;
        double result = instruction->addition->semantics->formula(&execution.public, sources);
        values[0][lane] = state.result_type->kind == TYPE_FLOAT ? (Value){.f = result}
                                                                : (Value){.i = (Integer)result};
    }
    return 0;
}

static const Operation *model_operation(Run *run, const CgenSemantics *semantics) {
    const Operation *model = find_operation(semantics->like);
    if (!model || (semantics->formula && model->prepare != prepare_arithmetic))
        fail(run, "a plugin says that %s is like %s, which is no such operation",
             semantics->operations, semantics->like);
    if (!semantics->formula)
        return model;
    Arithmetic *arithmetic = allocate(run, sizeof *arithmetic);
    *arithmetic = (Arithmetic){((const Arithmetic *)model->detail)->signature, added_formula};
    Operation *operation = allocate(run, sizeof *operation);
    *operation = (Operation){.prepare = prepare_arithmetic, .detail = arithmetic};
    return operation;
}

static const CgenSemantics *find_semantics(Run *run, const char *name) {
    const CgenSemanticsTable *table;
    for (uint32_t index = 0; (table = run->host->semantics(run->host, index)); index++)
        for (uint32_t entry = 0; entry < table->count; entry++)
            if (name_matches(table->entries[entry].operations, name))
                return &table->entries[entry];
    return NULL;
}

const Operation *find_added_operation(Run *run, Instruction *instruction,
                                      const CgenInstruction *decoded) {
    static const Operation own = {.prepare = prepare_added};
    const CgenSemantics *semantics = find_semantics(run, instruction->name);
    if (!semantics)
        return NULL;
    Addition *addition = allocate(run, sizeof *addition);
    addition->semantics = semantics;
    for (uint32_t i = 0; i < decoded->operand_count; i++)
        if (decoded->operands[i].kind == CGEN_OPERAND_ATTRIBUTE)
            addition->attributes[addition->attribute_count++] = decoded->operands[i];
    instruction->addition = addition;
    return semantics->like ? model_operation(run, semantics) : &own;
}
