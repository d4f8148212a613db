/* Turns a matched pattern into instructions. */
#include "00-support/bits.h"
#include "10-select/draft.h"

typedef struct Expansion {
    Selector *selector;
    const Match *match;
    Operand temporaries[CGEN_MAX_PATTERN_TEMPORARIES];
    uint32_t defined_temporaries; /* a bit for each */
    Operand pieces; /* stands in for a result that is written by words and read whole */
} Expansion;

static Operand words_of(const Expansion *expansion, Operand whole,
                        const CgenPatternOperand *template) {
    return template->word_count ? part_of_tuple(expansion->selector, whole, template->first_word,
                                                template->word_count)
                                : whole;
}

static inline Operand expand_result(Expansion *expansion, const CgenPatternOperand *template) {
    Selector *selector = expansion->selector;
    Value root = expansion->match->values[0];
    Operand whole = value_result(selector, root);
    if (!template->word_count)
        return whole;
    if (!selector->homes[root].is_read_whole)
        return words_of(expansion, whole, template);
    if (!expansion->pieces.size)
        expansion->pieces = virtual_operand(
            machine_new_units(selector->machine, bank_of_value(selector, root), whole.size),
            whole.size);
    return words_of(expansion, expansion->pieces, template);
}

static Operand expand_temporary(Expansion *expansion, const CgenPatternOperand *template,
                                const CgenOperandInfo *info) {
    Selector *selector = expansion->selector;
    Operand *temporary = &expansion->temporaries[template->id];
    if (info && !(expansion->defined_temporaries >> template->id & 1)) {
        uint32_t size = target_size(selector->target, info->size);
        uint32_t bank = (uint32_t)__builtin_ctz(info->accepts);
        *temporary = virtual_operand(machine_new_units(selector->machine, bank, size), size);
        expansion->defined_temporaries |= 1U << template->id;
    }
    return expansion->defined_temporaries >> template->id & 1
               ? words_of(expansion, *temporary, template)
               : (Operand){0};
}

/* A modifier acts on the sign bit of the operand's type, which must therefore be the value's. */
static bool takes_modifiers_of(const CgenOperandInfo *info, Type type) {
    static const Type types[] = {
        [CGEN_VALUE_I32] = CGEN_F32, [CGEN_VALUE_F32] = CGEN_F32, [CGEN_VALUE_F64] = CGEN_F64,
        [CGEN_VALUE_I16] = CGEN_F16, [CGEN_VALUE_F16] = CGEN_F16,
    };
    return info->type < COUNT_OF(types) && types[info->type] == type;
}

/* Takes the negations and absolute values off a value, as far as the operand can apply them. */
static inline Value fold_modifiers(const Function *function, Value value,
                                   const CgenOperandInfo *info, uint8_t *modifiers) {
    for (const Node *node; (node = node_at(function, value))->operation == CGEN_OP_FNEG ||
                           node->operation == CGEN_OP_FABS;) {
        if (!takes_modifiers_of(info, node->type))
            break;
        if (node->operation == CGEN_OP_FNEG && info->modifiers & CGEN_MODIFIER_NEGATE)
            *modifiers ^= *modifiers & CGEN_MODIFIER_ABSOLUTE ? 0 : CGEN_MODIFIER_NEGATE;
        else if (node->operation == CGEN_OP_FABS && info->modifiers & CGEN_MODIFIER_ABSOLUTE)
            *modifiers |= CGEN_MODIFIER_ABSOLUTE;
        else
            break;
        value = node->operands[0];
    }
    return value;
}

static inline Value node_source(const Expansion *expansion, const CgenPatternOperand *template,
                                const CgenOperandInfo *info, uint8_t *modifiers) {
    Value value = expansion->match->values[template->id];
    return info && !template->word_count
               ? fold_modifiers(expansion->selector->function, value, info, modifiers)
               : value;
}

/* `info` is NULL for what is no positional operand of a real operation. */
__attribute__((always_inline)) static inline Operand
expand_operand(Expansion *expansion, const CgenPatternOperand *template,
               const CgenOperandInfo *info) {
    const Selector *selector = expansion->selector;
    uint32_t size = info ? target_size(selector->target, info->size) : 0;
    Operand operand = {
        .kind = CGEN_OPERAND_ATTRIBUTE, .id = template->id, .value = template->value};
    switch (template->kind) {

    case CGEN_TEMPLATE_RESULT:
        operand = expand_result(expansion, template);
        break;
    case CGEN_TEMPLATE_TEMPORARY:
        operand = expand_temporary(expansion, template, info);
        break;
    case CGEN_TEMPLATE_IMMEDIATE:
        return immediate_operand(template->value, size ? size : 1);
    case CGEN_TEMPLATE_REGISTER:
        return register_operand(template->id, size ? size : template->word_count);
    case CGEN_TEMPLATE_NONE:
        return (Operand){.size = template->word_count};
    case CGEN_TEMPLATE_NODE_ATTRIBUTE:
        operand.value =
            (int64_t)node_at(selector->function, expansion->match->values[template->value])
                ->detail.bits;
        if (template->word_count)
            operand.value = operand.value >> template->first_word % 64 &
                            (int64_t)low_bits(template->word_count);
        break;
    default:
        break;
    }
    operand.modifiers = template->modifiers;
    return operand;
}

static Operand fix_to_register(const Selector *selector, Operand source, uint32_t number) {
    Operand units =
        move_to_bank(selector->machine, source, (uint32_t)register_bank(selector->target, number));
    units.modifiers = source.modifiers;
    units.value = number + 1;
    units.flags |= CGEN_OPERAND_IMPLICIT;
    return units;
}

static inline Operand finished_source(Selector *selector, Value value, uint32_t first,
                                      uint32_t count, uint8_t modifiers) {
    Operand source = value_source(selector, value, first, count);
    source.modifiers = modifiers;
    return source;
}

/* With `defers`, nothing asks for the sources that are values yet. */
static void draft_instruction(Expansion *expansion, const CgenPatternInstruction *instruction,
                              const CgenPatternOperand *templates, bool defers, Draft *draft) {
    Selector *selector = expansion->selector;
    bool is_real = instruction->operation < CGEN_PSEUDO_FIRST;
    uint32_t positional =
        is_real ? target_operation(selector->target, instruction->operation)->operand_count : 0;
    const CgenOperandInfo *infos =
        is_real ? operation_operands(selector->target, instruction->operation) : NULL;
    uint32_t count = draft->count = instruction->operand_count;
    draft->operation = instruction->operation;
    for (uint32_t index = 0; index < count; index++) {
        const CgenPatternOperand *template = &templates[index];
        const CgenOperandInfo *info = index < positional ? &infos[index] : NULL;
        Operand *operand = &draft->operands[index];
        Value value = 0;
        if (template->kind == CGEN_TEMPLATE_NODE) {
            uint8_t modifiers = template->modifiers;
            value = node_source(expansion, template, info, &modifiers);
            *operand = defers ? (Operand){.size = template->word_count,
                                          .modifiers = modifiers,
                                          .id = template->first_word}
                              : finished_source(selector, value, template->first_word,
                                                template->word_count, modifiers);
        } else {
            *operand = expand_operand(expansion, template, info);
        }
        if (defers)
            draft->values[index] = value;
        else if (template->fixed)
            *operand = fix_to_register(selector, *operand, template->fixed - 1U);
    }
}

/* Most instructions have one result and just the operands of their description. They need no draft.
 */
static inline bool emit_directly(Expansion *expansion, const CgenPatternInstruction *instruction,
                                 const CgenPatternOperand *template) {
    Selector *selector = expansion->selector;
    if (instruction->operation >= CGEN_PSEUDO_FIRST)
        return false;
    const CgenOperation *record = target_operation(selector->target, instruction->operation);
    uint32_t count = instruction->operand_count;
    if (count != record->operand_count || record->result_count != 1)
        return false;
    const CgenOperandInfo *info = operation_operands(selector->target, instruction->operation);
    Operand *operands = NEW_UNSET(selector->machine->arena, Operand, count);
    for (Operand *operand = operands; operand != operands + count; operand++, template ++, info++) {
        if (template->kind == CGEN_TEMPLATE_NODE) {
            uint8_t modifiers = template->modifiers;
            Value value = node_source(expansion, template, info, &modifiers);
            *operand = value_source(selector, value, template->first_word, template->word_count);
            operand->modifiers = modifiers;
        } else {
            *operand = expand_operand(expansion, template, info);
        }
        if (RARELY(template->fixed))
            *operand = fix_to_register(selector, *operand, template->fixed - 1U);
        operand->flags |= info->flags;
    }
    machine_add(selector->machine, instruction->operation,
                instruction->flags | INSTRUCTION_LONE_RESULT, operands, count);
    return true;
}

OUT_OF_LINE static void draft_with_steps(Expansion *expansion,
                                         const CgenPatternInstruction *instruction,
                                         const CgenPatternOperand *templates, Draft *draft) {
    Selector *selector = expansion->selector;
    draft_instruction(expansion, instruction, templates, true, draft);
    absorb_steps(selector, draft, expansion->match->values[0]);
    for (uint32_t index = 0; index < draft->count; index++) {
        Operand *operand = &draft->operands[index];
        if (draft->values[index])
            *operand = finished_source(selector, draft->values[index], operand->id, operand->size,
                                       operand->modifiers);
        if (index < instruction->operand_count && templates[index].fixed)
            *operand = fix_to_register(selector, *operand, templates[index].fixed - 1U);
    }
}

static bool may_have_steps(const Selector *selector, const Match *match) {
    bool may = false;
    for (uint32_t index = 1; index < match->pattern->node_count; index++)
        may |= may_be_step(selector, node_at(selector->function, match->values[index]));
    return may;
}

/* A temporary that a copy defines is as large as its pieces, in the bank of the pattern's value. */
static void define_copied_temporary(Expansion *expansion, Draft *draft, uint32_t number) {
    Selector *selector = expansion->selector;
    uint32_t size = 0;
    for (uint32_t index = 1; index < draft->count; index++)
        size += draft->operands[index].size;
    uint32_t bank = bank_of_value(selector, expansion->match->values[0]);
    draft->operands[0] = virtual_operand(machine_new_units(selector->machine, bank, size), size);
    expansion->temporaries[number] = draft->operands[0];
    expansion->defined_temporaries |= 1U << number;
}

static void expand_instruction(Expansion *expansion, const CgenPatternInstruction *instruction) {
    Selector *selector = expansion->selector;
    const CgenPatternOperand *templates =
        TARGET_RECORDS(selector->target, CgenPatternOperand, CGEN_SECTION_PATTERN_OPERANDS) +
        instruction->first_operand;
    if (instruction->operation == CGEN_PATTERN_TEST) {
        emit_test(selector, expansion->match->values[templates[0].id]);
        return;
    }
    Draft draft;
    bool is_copy = instruction->operation == CGEN_PSEUDO_COPY;
    if (!is_copy && expansion->match->pattern->instruction_count == 1 &&
        selector->compilation->options.optimisation && may_have_steps(selector, expansion->match))
        draft_with_steps(expansion, instruction, templates, &draft);
    else if (emit_directly(expansion, instruction, templates))
        return;
    else
        draft_instruction(expansion, instruction, templates, false, &draft);
    if (is_copy && templates[0].kind == CGEN_TEMPLATE_TEMPORARY)
        define_copied_temporary(expansion, &draft, templates[0].id);
    machine_emit(selector->machine, &(MachineInstruction){.operation = draft.operation,
                                                          .flags = instruction->flags,
                                                          .operands = draft.operands,
                                                          .operand_count = draft.count});
}

static bool expand_pattern(Selector *selector, const Match *match) {
    const CgenPattern *pattern = match->pattern;
    const CgenPatternInstruction *instructions =
        TARGET_RECORDS(selector->target, CgenPatternInstruction,
                       CGEN_SECTION_PATTERN_INSTRUCTIONS) +
        pattern->first_instruction;
    Compilation *compilation = selector->compilation;
    if (pattern->hook)
        return compilation->family->selection->complete(&compilation->context, pattern->hook,
                                                        instructions[0].operation, match->values);
    Expansion expansion; /* not zeroed: this is the hottest path of selection */
    expansion.selector = selector;
    expansion.match = match;
    expansion.defined_temporaries = 0;
    expansion.pieces = (Operand){0};
    for (uint32_t index = 0; index < pattern->instruction_count; index++)
        expand_instruction(&expansion, &instructions[index]);
    if (expansion.pieces.size)
        copy_words(selector->machine, value_result(selector, match->values[0]), expansion.pieces);
    return true;
}

bool select_by_pattern(Selector *selector, Value value, CgenGoal goal) {
    Match match;
    match_begin(&selector->matcher, &match, value, goal);
    while (match_next(&selector->matcher, &match))
        if (expand_pattern(selector, &match))
            return true;
    return false;
}

/* The flag is computed anew for each reader, which costs no more than to test a saved copy. */
void emit_test(Selector *selector, Value condition) {
    MachineFunction *machine = selector->machine;
    if (node_at(selector->function, condition)->bank != CGEN_BANK_SCALAR ||
        !select_by_pattern(selector, condition, CGEN_GOAL_FLAG)) {
        Operand mask = value_source(selector, condition, 0, 0);
        EMIT_CONTROL(machine, CGEN_CONTROL_MASK_AND, new_mask(machine), mask,
                     active_lanes(machine));
    }
    LAST(*machine->output).flags |= INSTRUCTION_ONLY_TESTS;
}
