/* Many instructions can do a little to a source as they read it: take it from another lane, or take
 * only some of its bits. The family knows what such a step looks like and which attributes ask for
 * it. Whether an operation has a form with those attributes is for the description to say, so a
 * step is absorbed wherever the instruction then fits without a move. */
#include "10-select/draft.h"

#include <glib.h>

static uint32_t first_source(const Selector *selector, const Draft *draft) {
    return target_operation(selector->target, draft->operation)->result_count;
}

static bool fits(Selector *selector, const Draft *draft) {
    Operand operands[MAX_OPERANDS];
    for (uint32_t index = 0; index < draft->count; index++) {
        operands[index] = draft->operands[index];
        if (draft->values[index]) {
            operands[index] =
                value_stand_in(selector, draft->values[index], draft->operands[index].id,
                               draft->operands[index].size);
            operands[index].modifiers = draft->operands[index].modifiers;
        }
    }
    MachineInstruction trial = {
        .operation = draft->operation, .operands = operands, .operand_count = draft->count};
    return find_misfit(selector, &trial) == OPERANDS_FIT;
}

/* An attribute that has a bit for each source may be there already. */
static void add_attribute(Draft *draft, Operand attribute) {
    for (uint32_t index = 0; index < draft->count; index++) {
        Operand *known = &draft->operands[index];
        if (!draft->values[index] && known->kind == CGEN_OPERAND_ATTRIBUTE &&
            known->id == attribute.id) {
            known->value |= attribute.value;
            return;
        }
    }
    draft->values[draft->count] = 0;
    draft->operands[draft->count++] = attribute;
}

static bool swap_sources(const Selector *selector, Draft *draft) {
    const CgenOperation *record = target_operation(selector->target, draft->operation);
    if (!record->swapped || draft->count > record->operand_count ||
        !operation_is_available(selector->target, record->swapped))
        return false;
    uint32_t first = record->result_count;
    Operand operand = draft->operands[first];
    Value value = draft->values[first];
    draft->operands[first] = draft->operands[first + 1];
    draft->values[first] = draft->values[first + 1];
    draft->operands[first + 1] = operand;
    draft->values[first + 1] = value;
    draft->operation = record->swapped;
    return true;
}

static bool absorb_as(Selector *selector, Draft *draft, uint32_t number,
                      const CgenSourceStep *step) {
    Draft trial = *draft;
    if (step->needs_first_source && number && (number > 1 || !swap_sources(selector, &trial)))
        return false;
    uint32_t position = first_source(selector, draft) + (step->needs_first_source ? 0 : number);
    trial.values[position] = step->input;
    trial.operands[position].modifiers |= step->modifiers;
    for (uint32_t index = 0; index < step->attribute_count; index++)
        add_attribute(&trial, step->attributes[index]);
    if (!fits(selector, &trial))
        return false;
    *draft = trial;
    return true;
}

void list_step_operators(Selector *selector) {
    const uint16_t *listed = selector->compilation->family->selection->step_operators;
    memset(selector->may_be_step, !listed, sizeof selector->may_be_step);
    for (; listed && *listed; listed++)
        selector->may_be_step[MIN(*listed, CGEN_OP_INTRINSIC)] = true;
    /* A step may lie behind a modifier. */
    selector->may_be_step[CGEN_OP_FNEG] = selector->may_be_step[CGEN_OP_FABS] = true;
}

void absorb_steps(Selector *selector, Draft *draft, Value user) {
    Compilation *compilation = selector->compilation;
    const Function *function = selector->function;
    uint32_t first = first_source(selector, draft);
    uint32_t end = target_operation(selector->target, draft->operation)->operand_count;
    for (uint32_t position = first; position < end; position++) {
        const Instruction *source = instruction_at(function, draft->values[position]);
        if (!may_be_step(selector, &source->node) ||
            source->block != instruction_at(function, user)->block ||
            draft->operands[position].size)
            continue;
        CgenSourceStep steps[CGEN_MAX_SOURCE_STEPS];
        uint32_t count = compilation->family->selection->steps(
            &compilation->context, draft->values[position], position - first, steps);
        for (uint32_t index = 0; index < count; index++)
            if (absorb_as(selector, draft, position - first, &steps[index]))
                break;
    }
}
