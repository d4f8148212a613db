/* Gives each operand of inline assembly the place that its constraint asks for. The text is not
 * looked at until registers have been assigned. */
#include "10-select/inline_assembly.h"

#include "00-support/bits.h"
#include "01-target/target.h"
#include "03-ir/constraints.h"
#include "09-machine/machine.h"

#include <cgen/inline_assembly.h>
#include <cgen/selection.h>

typedef struct Call {
    Compilation *compilation;
    CgenContext *context;
    const Target *target;
    const CgenInlineAssemblyHooks *hooks;
    Value value;
    Constraints constraints;
    ARRAY(Operand) operands;
    ARRAY(Operand) settings; /* pairs of a register that is no bank's and what it must be set to */
} Call;

static CgenLocation location_of(const Call *call) {
    return instruction_at(call->compilation->function, call->value)->location;
}

_Noreturn static void refuse(const Call *call, const Constraint *constraint, const char *why) {
    fail(call->compilation, location_of(call), "the constraint '%.*s' %s", constraint->length,
         constraint->text, why);
}

static void add_operand(Call *call, Operand operand, uint32_t flags) {
    operand.flags |= (uint8_t)flags;
    PUSH(&call->compilation->scratch, call->operands, operand);
}

static void emit(const Call *call, uint32_t operation, uint32_t flags, Operand *operands,
                 uint32_t count) {
    machine_emit(call->compilation->machine, &(MachineInstruction){.operation = (uint16_t)operation,
                                                                   .flags = (uint16_t)flags,
                                                                   .operands = operands,
                                                                   .operand_count = (uint16_t)count,
                                                                   .location = location_of(call),
                                                                   .origin = call->value});
}

static void emit_copy(const Call *call, uint32_t flags, Operand result, Operand source) {
    emit(call, CGEN_PSEUDO_COPY, flags, (Operand[]){as_result(result), source}, 2);
}

static Operand new_units(const Call *call, uint32_t bank, uint32_t size) {
    return virtual_operand(machine_new_units(call->compilation->machine, bank, size), size);
}

static uint32_t bank_of(const Call *call, Operand units) {
    return call->compilation->machine->unit_banks.items[units.id];
}

static bool is_outside_banks(const Constraint *constraint) {
    return constraint->named.kind && !constraint->banks;
}

/* The first of a constraint's banks that suits a value, else just the first. */
static uint32_t choose_bank(const Call *call, const Constraint *constraint, bool is_divergent) {
    const Target *target = call->target;
    uint32_t chosen = UINT32_MAX;
    for (uint32_t bank = target->bank_count; bank-- > 0;) {
        if (!(constraint->banks >> bank & 1) || !target->holds[target->banks[bank].requirement])
            continue;
        if (chosen == UINT32_MAX || !is_divergent || bank_is_per_lane(target, bank))
            chosen = bank;
    }
    if (chosen == UINT32_MAX)
        refuse(call, constraint,
               constraint->banks ? "asks for registers that this processor lacks"
                                 : "takes neither a register nor this value as a constant");
    return chosen;
}

static uint32_t size_in_bank(const Call *call, const Constraint *constraint, uint32_t bank) {
    if (constraint->type == CGEN_I1 && constraint->banks && bank == call->target->mask_bank)
        return call->target->mask_size;
    uint32_t size = (type_bits(call->compilation->module, constraint->type) + 31) / 32;
    if (size > CGEN_MAX_TUPLE)
        refuse(call, constraint, "is for a value that is wider than any tuple of registers");
    return size;
}

/* The name of one register stands for a tuple that starts with it. */
static Operand fix_to_named(const Call *call, const Constraint *constraint, Operand units) {
    Operand named = constraint->named;
    if (!named.kind)
        return units;
    const CgenBank *bank = &call->target->banks[bank_of(call, units)];
    uint32_t offset = named.id - bank->first;
    if ((named.size != 1 && named.size != units.size) || offset + units.size > bank->count)
        refuse(call, constraint, "names registers of another size than its value's");
    if (offset % bank_alignment(call->target, bank_of(call, units), units.size))
        refuse(call, constraint, "names a tuple that is not aligned as the processor needs");
    units.value = named.id + 1;
    return units;
}

static Operand place_output(const Call *call, const Constraint *constraint) {
    if (is_outside_banks(constraint))
        return constraint->named;
    uint32_t bank = choose_bank(call, constraint, false);
    Operand units = new_units(call, bank, size_in_bank(call, constraint, bank));
    return fix_to_named(call, constraint, units);
}

static bool takes_constant(const Call *call, const Constraint *constraint, int64_t value,
                           uint32_t bits) {
    uint32_t codes = constraint->constants;
    for (uint32_t index = 0; codes & ~ANY_CONSTANT; codes &= ~(1u << index++))
        if (codes >> index & 1 && call->hooks->codes[index].takes(value, bits))
            return true;
    return codes & ANY_CONSTANT;
}

/* A constant of several words has been split into a PACK. */
static bool is_constant(const Function *function, Value value, uint64_t *bits) {
    const Node *node = node_at(function, value);
    *bits = node->detail.bits;
    if (node->operation != CGEN_OP_PACK || node->operand_count != 2)
        return node->operation == CGEN_OP_CONSTANT;
    const Node *low = node_at(function, node->operands[0]);
    const Node *high = node_at(function, node->operands[1]);
    *bits = low->detail.bits | high->detail.bits << 32;
    return low->operation == CGEN_OP_CONSTANT && high->operation == CGEN_OP_CONSTANT;
}

static bool place_constant(const Call *call, const Constraint *constraint, Value input,
                           Operand *operand) {
    uint32_t width = type_bits(call->compilation->module, constraint->type);
    uint64_t bits = 0;
    if (!constraint->constants || width > 64 ||
        !is_constant(call->compilation->function, input, &bits))
        return false;
    int64_t value = width == 1 ? (int64_t)(bits & 1) : sign_extend(bits, width);
    *operand = immediate_operand(value, (width + 31) / 32);
    return takes_constant(call, constraint, value, width);
}

static Operand source_in_bank(const Call *call, Value input, uint32_t bank) {
    const CgenSelectionServices *selection = call->context->selection;
    Operand source = selection->source(call->context, input, 0, 0);
    if (type_of(call->compilation->function, input) != CGEN_I1 ||
        !bank_is_per_lane(call->target, bank))
        return selection->move_to_bank(call->context, source, bank);
    Operand lanes = new_units(call, call->target->vector_bank, 1);
    call->hooks->mask_to_lanes(
        call->context, lanes,
        selection->move_to_bank(call->context, source, call->target->mask_bank));
    return selection->move_to_bank(call->context, lanes, bank);
}

static Value input_of(const Call *call, uint32_t number) {
    const Node *node = node_at(call->compilation->function, call->value);
    return node->operands[number - call->constraints.output_count];
}

/* `place` is the constraint that says where: the input's own, or that of its output. */
static Operand place_input(Call *call, uint32_t number, const Constraint *place) {
    Value input = input_of(call, number);
    Operand operand = {0};
    if (place_constant(call, place, input, &operand))
        return operand;
    if (!is_outside_banks(place)) {
        bool is_divergent = place == &call->constraints.all.items[number] &&
                            node_at(call->compilation->function, input)->divergent;
        operand = source_in_bank(call, input, choose_bank(call, place, is_divergent));
        return fix_to_named(call, place, operand);
    }
    operand = call->context->selection->source(call->context, input, 0, 0);
    if (operand.kind != CGEN_OPERAND_IMMEDIATE)
        operand = source_in_bank(call, input, call->target->scalar_bank);
    if (type_of(call->compilation->function, input) == CGEN_I1 && place->named.size == 1)
        operand.size = 1; /* a uniform mask is all ones or all zeros */
    if (operand.size != place->named.size)
        refuse(call, place, "names registers of another size than its value's");
    PUSH(&call->compilation->scratch, call->settings, place->named);
    PUSH(&call->compilation->scratch, call->settings, operand);
    return place->named;
}

static void add_inputs(Call *call) {
    const Constraint *all = call->constraints.all.items;
    uint32_t outputs = call->constraints.output_count;
    for (uint32_t number = outputs; number < outputs + call->constraints.input_count; number++)
        if (all[number].partner == CGEN_NOT_FOUND)
            add_operand(call, place_input(call, number, &all[number]), 0);
    for (uint32_t output = 0; output < outputs; output++) {
        if (all[output].partner == CGEN_NOT_FOUND)
            continue;
        Operand input = place_input(call, (uint32_t)all[output].partner, &all[output]);
        if (input.size != call->operands.items[output].size)
            refuse(call, &all[all[output].partner], "matches an output of another size");
        uint32_t tie = is_outside_banks(&all[output]) ? 0 : CGEN_OPERAND_TIED;
        call->operands.items[output].flags |= (uint8_t)tie;
        add_operand(call, input, tie);
    }
}

static void add_clobbers(Call *call) {
    Constraints constraints = call->constraints;
    for (uint32_t index = constraints.output_count + constraints.input_count;
         index < constraints.all.count; index++) {
        const Constraint *clobber = &constraints.all.items[index];
        bool is_reserved = false;
        for (uint32_t offset = 0; offset < clobber->named.size; offset++)
            is_reserved |= call->hooks->is_reserved(call->context, clobber->named.id + offset);
        if (is_reserved)
            report(call->compilation, SEVERITY_WARNING, location_of(call),
                   "'%.*s' clobbers a reserved register, which nothing will restore",
                   clobber->length, clobber->text);
        add_operand(call, register_operand(clobber->named.id, clobber->named.size),
                    CGEN_OPERAND_CLOBBER);
    }
}

/* Takes the outputs from the registers that are no bank's, before anything else can write them. */
static void collect_outputs(Call *call) {
    for (uint32_t index = 0; index < call->constraints.output_count; index++) {
        Operand *output = &call->operands.items[index];
        if (output->kind == CGEN_OPERAND_VIRTUAL) {
            *output = virtual_operand(output->id, output->size);
            continue;
        }
        Operand named = register_operand(output->id, output->size);
        *output = new_units(call, call->target->scalar_bank, named.size);
        emit_copy(call, CGEN_INSTRUCTION_GLUED, *output, named);
    }
}

/* A lone i1 is a lane mask, and one among other outputs is a word. */
static Operand convert_output(const Call *call, const Constraint *constraint, Operand output) {
    const Target *target = call->target;
    bool is_mask = constraint->banks && !bank_is_per_lane(target, bank_of(call, output));
    if (constraint->type != CGEN_I1 || is_mask == (call->constraints.output_count == 1))
        return output;
    Operand converted = is_mask ? new_units(call, target->vector_bank, 1)
                                : new_units(call, target->mask_bank, target->mask_size);
    if (is_mask)
        call->hooks->mask_to_lanes(call->context, converted, output);
    else
        call->hooks->lanes_to_mask(
            call->context, converted,
            call->context->selection->move_to_bank(call->context, output, target->vector_bank));
    return converted;
}

static void define_result(Call *call) {
    uint32_t count = call->constraints.output_count;
    collect_outputs(call);
    Operand *copy = NEW_UNSET(&call->compilation->scratch, Operand, count + 1);
    copy[0] = as_result(call->context->selection->result(call->context, call->value));
    for (uint32_t index = 0; index < count; index++)
        copy[index + 1] =
            convert_output(call, &call->constraints.all.items[index], call->operands.items[index]);
    emit(call, CGEN_PSEUDO_COPY, 0, copy, count + 1);
}

void select_inline_assembly(Compilation *compilation, Value value) {
    Call call = {.compilation = compilation,
                 .context = &compilation->context,
                 .target = compilation->target,
                 .hooks = compilation->family->inline_assembly,
                 .value = value,
                 .constraints = read_constraints(compilation->function, value)};
    if (!call.hooks)
        fail(compilation, location_of(&call), "this target has no inline assembly");
    for (uint32_t index = 0; index < call.constraints.output_count; index++) {
        const Constraint *output = &call.constraints.all.items[index];
        add_operand(&call, place_output(&call, output),
                    CGEN_OPERAND_DEFINE | (output->is_early ? CGEN_OPERAND_EARLY : 0));
    }
    add_inputs(&call);
    add_clobbers(&call);
    uint32_t flags = 0;
    for (uint32_t index = 0; index < call.settings.count; index += 2) {
        call.hooks->set_register(call.context, call.settings.items[index],
                                 call.settings.items[index + 1], flags);
        flags = CGEN_INSTRUCTION_GLUED;
    }
    if (call.constraints.clobbers_memory ||
        node_at(compilation->function, value)->flags & CGEN_FLAG_SIDE_EFFECTS)
        flags |= CGEN_INSTRUCTION_ORDERED;
    emit(&call, CGEN_PSEUDO_ASSEMBLY, flags, call.operands.items, call.operands.count);
    if (call.constraints.output_count && call.context->selection->is_used(call.context, value))
        define_result(&call);
}
