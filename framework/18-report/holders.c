/* From units back to the input's names. The passes keep no names, but every instruction keeps the
 * place of the one that it stems from, and the reader has listed the name at each place. */
#include "18-report/findings.h"

#include "03-ir/operators.h"

#include <stdlib.h>

enum { PHI_STEP_LIMIT = 8 };

typedef struct Tracer {
    Compilation *compilation;
    const Function *function;
    Holder *holders;              /* by Unit */
    const InputName **parameters; /* by Value: the parameter that it has taken the place of */
    const Operand **results;      /* by Value: its widest result */
} Tracer;

static int compare_names(const void *left, const void *right) {
    const InputName *first = left, *second = right;
    if (first->location != second->location)
        return first->location < second->location ? -1 : 1;
    return (first->order > second->order) - (first->order < second->order);
}

void sort_input_names(Module *module) {
    if (module->input_names.count)
        qsort(module->input_names.items, module->input_names.count, sizeof(InputName),
              compare_names);
}

const InputName *input_name_at(const Module *module, CgenLocation location) {
    uint32_t low = 0, high = module->input_names.count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (module->input_names.items[middle].location <= location)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? &module->input_names.items[low - 1] : NULL;
}

/* Parameters share the function's place, but are the first values, and so tell what replaced them.
 */
static void find_parameters(const Tracer *tracer) {
    const Function *function = tracer->function;
    const Module *module = tracer->compilation->module;
    uint32_t count = symbol_at(module, function->symbol)->signature.parameter_count;
    if (!count)
        return;
    const InputName *name = input_name_at(module, instruction_at(function, 1)->location);
    while (name->kind != NAME_OF_PARAMETER)
        name--;
    for (Value parameter = count; parameter; parameter--, name--) {
        Value value = value_resolve(function, parameter);
        const Node *node = node_at(function, value);
        tracer->parameters[value] = name;
        bool joins_parts = node->operation == CGEN_OP_PACK || node->operation == CGEN_OP_BITCAST;
        if (joins_parts && instruction_at(function, value)->block)
            for (uint32_t index = 0; index < node->operand_count; index++)
                tracer->parameters[node->operands[index]] = name;
    }
}

/* The last operand that is computed, which in a loop is the one that goes round; or 0. */
static Value incoming_value(const Function *function, const Node *phi) {
    for (uint32_t index = phi->operand_count; index--;)
        if (instruction_at(function, phi->operands[index])->block)
            return phi->operands[index];
    return 0;
}

/* A phi that the compiler added has the place of a neighbour, so it goes by what flows into it. */
static Holder holder_of_value(const Tracer *tracer, Value value) {
    for (uint32_t steps = 0; value && steps < PHI_STEP_LIMIT; steps++) {
        const Instruction *instruction = instruction_at(tracer->function, value);
        const InputName *name = input_name_at(tracer->compilation->module, instruction->location);
        if (tracer->parameters[value])
            return (Holder){HOLDER_VALUE, tracer->parameters[value]};
        if (instruction->node.operation == CGEN_OP_PHI && (!name || name->kind != NAME_OF_PHI))
            value = incoming_value(tracer->function, &instruction->node);
        else if (name && name->kind == NAME_OF_PARAMETER)
            return (Holder){HOLDER_INPUT, NULL};
        else if (name && name->kind != NAME_OF_BLOCK && name->text)
            return (Holder){HOLDER_VALUE, name};
        else
            break;
    }
    return (Holder){HOLDER_TEMPORARY, NULL};
}

/* Whether the value is one that arrives in a register, such as a parameter or a lane's number. */
static bool arrives(const Tracer *tracer, Value value) {
    return value && !node_at(tracer->function, value)->operand_count &&
           type_of(tracer->function, value) != CGEN_VOID;
}

/* A copy holds what its source does. The copy that fetches an input gives that its name. */
static void trace_copy(const Tracer *tracer, const MachineInstruction *copy) {
    Unit unit = copy->operands[0].id;
    for (uint32_t index = 1; index < copy->operand_count; index++) {
        const Operand *source = &copy->operands[index];
        uint32_t size = copy->operand_count == 2 ? copy->operands[0].size : source->size;
        for (uint32_t word = 0; word < size; word++, unit++) {
            Holder *from = is_virtual(source) ? &tracer->holders[source->id + word] : NULL;
            if (from && from->kind == HOLDER_INPUT && arrives(tracer, copy->origin))
                *from = holder_of_value(tracer, copy->origin);
            if (tracer->holders[unit].kind)
                continue;
            if (from && from->kind)
                tracer->holders[unit] = *from;
            else if (from || source->kind == CGEN_OPERAND_REGISTER)
                tracer->holders[unit] = holder_of_value(tracer, copy->origin);
            else
                tracer->holders[unit].kind = HOLDER_CONSTANT;
        }
    }
}

static void trace_results(const Tracer *tracer, const MachineInstruction *instruction) {
    bool is_entry = instruction->operation == CGEN_PSEUDO_MARK && !instruction->origin;
    FOR_EACH_OPERAND(instruction, result) {
        if (!is_virtual_result(result) || tracer->holders[result->id].kind)
            continue;
        Holder holder =
            is_entry ? (Holder){HOLDER_INPUT, NULL} : holder_of_value(tracer, instruction->origin);
        for (uint32_t word = 0; word < result->size; word++)
            tracer->holders[result->id + word] = holder;
        const Operand **widest = &tracer->results[instruction->origin];
        if (!*widest || (*widest)->size <= result->size)
            *widest = result;
    }
}

/* A load that was merged has become a PART of one that is younger than itself. */
static void trace_merged_load(const Tracer *tracer, Value load) {
    const Function *function = tracer->function;
    uint32_t first = 0,
             count = (type_bits(tracer->compilation->module, type_of(function, load)) + 31) / 32;
    Value whole = load;
    for (const Node *node;
         (node = node_at(function, whole))->operation == CGEN_OP_PART && node->operands[0] > whole;
         whole = node->operands[0])
        first += node->detail.index;
    const Operand *result = tracer->results[whole];
    if (whole == load || !result || first + count > result->size ||
        !(operator_properties(tracer->compilation, node_at(function, whole)->operation) &
          CGEN_OPERATOR_READS_MEMORY))
        return;
    for (uint32_t word = first; word < first + count; word++)
        tracer->holders[result->id + word] = holder_of_value(tracer, load);
}

static bool is_copy(const MachineInstruction *instruction) {
    return instruction->operation == CGEN_PSEUDO_COPY && is_virtual(instruction->operands);
}

static void trace_code(const Tracer *tracer, bool copies) {
    const MachineFunction *machine = tracer->compilation->machine;
    for (uint32_t block = 0; block < machine->blocks.count; block++) {
        const Code *code = &machine->blocks.items[block].code;
        for (uint32_t index = 0; index < code->count; index++)
            if (is_copy(&code->items[index]) == copies)
                (copies ? trace_copy : trace_results)(tracer, &code->items[index]);
    }
}

void find_holders(Compilation *compilation) {
    Findings *findings = current_findings(compilation);
    const Function *function = compilation->function;
    while (findings->holders.count < compilation->machine->unit_banks.count)
        PUSH(&compilation->function_arena, findings->holders, (Holder){0});
    Tracer tracer = {compilation, function, findings->holders.items,
                     NEW_ARRAY(&compilation->scratch, const InputName *, function->values.count),
                     NEW_ARRAY(&compilation->scratch, const Operand *, function->values.count)};
    find_parameters(&tracer);
    trace_code(&tracer, false);
    for (Value value = function->values.count; --value;)
        if (instruction_at(function, value)->block &&
            node_at(function, value)->operation == CGEN_OP_PART)
            trace_merged_load(&tracer, value);
    trace_code(&tracer, true);
}
