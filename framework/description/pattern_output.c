/* The right side of a pattern: the instructions that it emits. */
#include "description/pattern.h"

#include <cgen/machine.h>
#include <glib.h>
#include <stdlib.h>

enum { MOST_INSTRUCTIONS = 32, MOST_OPERANDS = 16 };

typedef struct Output {
    Description *description;
    const PatternTree *tree;
    CgenPattern *pattern;
    CgenPatternInstruction instructions[MOST_INSTRUCTIONS];
    const char *temporaries[CGEN_MAX_PATTERN_TEMPORARIES];
    uint32_t temporary_count;
    bool is_bound; /* the description has all its operations */
} Output;

static const CgenOperation *operation_record(const Output *output, uint32_t operation) {
    return &RECORDS(output->description, CgenOperation, CGEN_SECTION_OPERATIONS)[operation];
}

static int32_t find_temporary(Output *output, const Line *line, const char *name, bool is_result) {
    for (uint32_t index = 0; index < output->temporary_count && !g_str_equal(name, "_"); index++)
        if (g_str_equal(output->temporaries[index], name))
            return (int32_t)index;
    if (!is_result)
        line_fail(line, "'%s' is not matched, not written before, and not a register", name);
    if (output->temporary_count == CGEN_MAX_PATTERN_TEMPORARIES)
        line_fail(line, "a pattern has at most %d temporaries", CGEN_MAX_PATTERN_TEMPORARIES);
    output->temporaries[output->temporary_count] = name;
    return (int32_t)output->temporary_count++;
}

/* Takes the modifiers and word numbers off a token such as `-|a|` or `a.2..3`. */
static const char *take_decorations(const Output *output, const char *token,
                                    CgenPatternOperand *operand) {
    if (token[0] == '-') {
        operand->modifiers |= CGEN_MODIFIER_NEGATE;
        token++;
    }
    if (token[0] == '|') {
        operand->modifiers |= CGEN_MODIFIER_ABSOLUTE;
        token++;
    }
    size_t length = strcspn(token, ".|");
    if (token[length] == '.') {
        char *rest = NULL;
        operand->first_word = (uint8_t)strtoul(token + length + 1, &rest, 10);
        size_t last =
            g_str_has_prefix(rest, "..") ? strtoul(rest + 2, NULL, 10) : operand->first_word;
        operand->word_count = (uint8_t)(last - operand->first_word + 1);
    }
    return arena_text(description_arena(output->description), token, length);
}

/* The number of a register that is written as its file's prefix and an index, or CGEN_NOT_FOUND. */
static int32_t find_numbered_register(Description *description, const char *name) {
    size_t length = strcspn(name, "0123456789");
    int64_t index;
    int32_t id = description_find(description, CGEN_NAME_REGISTER_NAME,
                                  arena_text(description_arena(description), name, length));
    if (id == CGEN_NOT_FOUND || !token_is_number(name + length, &index))
        return CGEN_NOT_FOUND;
    CgenRegisterName file = RECORDS(description, CgenRegisterName, CGEN_SECTION_REGISTER_NAMES)[id];
    bool is_allocated =
        RECORDS(description, CgenRegister, CGEN_SECTION_REGISTERS)[file.number].group <
        description_count(description, CGEN_SECTION_BANKS);
    return file.is_file && !is_allocated && index < file.size ? file.number + (int32_t)index
                                                              : CGEN_NOT_FOUND;
}

static CgenPatternOperand read_value(Output *output, const Line *line, const char *token,
                                     bool is_result) {
    CgenPatternOperand operand = {.kind = CGEN_TEMPLATE_IMMEDIATE};
    if (token_is_number(token, &operand.value))
        return operand;
    const char *name = take_decorations(output, token, &operand);
    int32_t id = pattern_node_named(output->tree, name);
    int32_t named = description_find(output->description, CGEN_NAME_REGISTER_NAME, name);
    const CgenRegisterName *registers =
        RECORDS(output->description, CgenRegisterName, CGEN_SECTION_REGISTER_NAMES);
    if (id != CGEN_NOT_FOUND) {
        operand.kind = CGEN_TEMPLATE_NODE;
    } else if (g_str_equal(name, "r")) {
        operand.kind = CGEN_TEMPLATE_RESULT;
    } else if (g_str_equal(name, "off") || g_str_equal(name, "undef")) {
        operand.kind = CGEN_TEMPLATE_NONE;
        operand.word_count = g_str_equal(name, "undef");
    } else if (named != CGEN_NOT_FOUND && !registers[named].is_file) {
        operand.kind = CGEN_TEMPLATE_REGISTER;
        id = registers[named].number;
        operand.word_count = (uint8_t)registers[named].size;
    } else if ((id = find_numbered_register(output->description, name)) != CGEN_NOT_FOUND) {
        operand.kind = CGEN_TEMPLATE_REGISTER;
        operand.word_count = 1;
    } else {
        operand.kind = CGEN_TEMPLATE_TEMPORARY;
        id = find_temporary(output, line, name, is_result);
    }
    operand.id = (uint16_t)id;
    return operand;
}

static CgenPatternOperand read_attribute(const Output *output, Line *line) {
    CgenPatternOperand operand = {.kind = CGEN_TEMPLATE_ATTRIBUTE};
    const char *name = line_take(line, "an attribute");
    int32_t id = description_find(output->description, CGEN_NAME_ATTRIBUTE, name);
    if (id == CGEN_NOT_FOUND && output->is_bound)
        line_fail(line, "unknown attribute '%s'", name);
    operand.id = (uint16_t)id;
    line_expect(line, ":");
    const char *value = line_take(line, "the attribute's value");
    if (token_is_number(value, &operand.value))
        return operand;
    operand.kind = CGEN_TEMPLATE_NODE_ATTRIBUTE;
    operand.value = pattern_node_named(output->tree, take_decorations(output, value, &operand));
    if (operand.value < 0 || output->tree->nodes[operand.value].operation != CGEN_OP_CONSTANT)
        line_fail(line, "'%s' is neither a number nor a matched constant, such as k:const", value);
    if (operand.modifiers || operand.first_word + operand.word_count > 32)
        line_fail(line, "an attribute takes a constant, or some of its lowest 32 bits");
    return operand;
}

static bool is_followed_by(const Line *line, const char *token) {
    return line->cursor + 1 < line->token_count &&
           g_str_equal(line->tokens[line->cursor + 1], token);
}

static CgenPatternOperand read_operand(Output *output, Line *line, bool is_result) {
    if (is_followed_by(line, ":"))
        return read_attribute(output, line);
    uint32_t fixed = 0;
    if (is_followed_by(line, "=")) {
        uint32_t name = line_take_name(line, CGEN_NAME_REGISTER_NAME);
        fixed = RECORDS(output->description, CgenRegisterName, CGEN_SECTION_REGISTER_NAMES)[name]
                    .number +
                1U;
        line_expect(line, "=");
    }
    CgenPatternOperand operand = read_value(output, line, line_take(line, "an operand"), is_result);
    operand.fixed = (uint16_t)fixed;
    return operand;
}

static uint32_t read_operation(Output *output, Line *line) {
    if (line_accept(line, "copy"))
        return CGEN_PSEUDO_COPY;
    if (line_accept(line, "test"))
        return CGEN_PATTERN_TEST;
    uint32_t operation = line_take_name(line, CGEN_NAME_OPERATION);
    if (operation_record(output, operation)->form_count)
        output->pattern->requirement =
            (uint16_t)requirement_both(output->description, output->pattern->requirement,
                                       operation_requirement(output->description, operation));
    else
        output->is_bound = false;
    return operation;
}

static bool touches_register(const Output *output, const CgenPatternInstruction *instruction,
                             uint32_t number, bool is_written) {
    if (instruction->operation >= CGEN_PSEUDO_FIRST)
        return false;
    const CgenOperation *record = operation_record(output, instruction->operation);
    const CgenImplicit *implicits =
        RECORDS(output->description, CgenImplicit, CGEN_SECTION_IMPLICITS) + record->first_implicit;
    for (uint32_t index = 0; index < record->implicit_count; index++)
        if (implicits[index].number == number && implicits[index].is_written == is_written)
            return true;
    return false;
}

/* Whether the second instruction reads a register, outside the operands, that the first wrote. */
static bool feeds(const Output *output, const CgenPatternInstruction *first,
                  const CgenPatternInstruction *second) {
    if (first->operation == CGEN_PATTERN_TEST)
        return second == first + 1;
    const CgenPatternOperand *operands =
        RECORDS(output->description, CgenPatternOperand, CGEN_SECTION_PATTERN_OPERANDS);
    if (first->operand_count && operands[first->first_operand].kind == CGEN_TEMPLATE_REGISTER &&
        touches_register(output, second, operands[first->first_operand].id, false))
        return true;
    uint32_t count = description_count(output->description, CGEN_SECTION_REGISTERS);
    for (uint32_t number = 0; number < count; number++)
        if (touches_register(output, first, number, true) &&
            touches_register(output, second, number, false))
            return true;
    return false;
}

static void glue_to_writers(Output *output, uint32_t last) {
    CgenPatternInstruction *instructions = output->instructions;
    for (uint32_t writer = last; writer--;) {
        if (feeds(output, &instructions[writer], &instructions[last])) {
            for (uint32_t index = writer + 1; index <= last; index++)
                instructions[index].flags |= CGEN_INSTRUCTION_GLUED;
            return;
        }
    }
}

static void read_operands(Output *output, Line *line, CgenPatternInstruction *instruction) {
    const CgenOperation *record = instruction->operation < CGEN_PSEUDO_FIRST
                                      ? operation_record(output, instruction->operation)
                                      : NULL;
    uint32_t result_count =
        record ? record->result_count : instruction->operation == CGEN_PSEUDO_COPY;
    uint32_t positional = 0;
    while (!line_at_end(line) && !line_accept(line, ";")) {
        CgenPatternOperand operand = read_operand(output, line, positional < result_count);
        positional += operand.kind < CGEN_TEMPLATE_ATTRIBUTE && !operand.fixed;
        APPEND_RECORD(output->description, CGEN_SECTION_PATTERN_OPERANDS, operand);
        if (++instruction->operand_count > MOST_OPERANDS)
            line_fail(line, "an instruction has at most %d operands", MOST_OPERANDS);
        line_accept(line, ",");
    }
    if (record && positional != record->operand_count)
        line_fail(line, "'%s' takes %u operands, not %u",
                  description_text(output->description, record->name), record->operand_count,
                  positional);
}

static void read_instructions(Output *output, Line *line) {
    while (!line_at_end(line)) {
        if (output->pattern->instruction_count == MOST_INSTRUCTIONS)
            line_fail(line, "a pattern has at most %d instructions", MOST_INSTRUCTIONS);
        uint32_t index = output->pattern->instruction_count++;
        CgenPatternInstruction *instruction = &output->instructions[index];
        instruction->first_operand =
            description_count(output->description, CGEN_SECTION_PATTERN_OPERANDS);
        instruction->operation = (uint16_t)read_operation(output, line);
        if (!index && line_accept(line, "via")) {
            output->pattern->hook = line_take_name(line, NAME_PATTERN_HOOK);
            line_expect_end(line);
            return;
        }
        read_operands(output, line, instruction);
        glue_to_writers(output, index);
    }
}

bool read_pattern_instructions(Line *line, const PatternTree *tree, CgenPattern *pattern) {
    Output output = {
        .description = line->description, .tree = tree, .pattern = pattern, .is_bound = true};
    if (line_accept(line, "->"))
        read_instructions(&output, line);
    line_expect_end(line);
    for (Line *child = line->children; child; child = child->next)
        read_instructions(&output, child);
    if (!pattern->instruction_count)
        line_fail(line, "the pattern has no instructions: give them after '->' or below it");
    pattern->first_instruction = description_append(
        output.description, CGEN_SECTION_PATTERN_INSTRUCTIONS, output.instructions,
        sizeof *output.instructions, pattern->instruction_count);
    return output.is_bound;
}
