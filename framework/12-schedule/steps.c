/* Stores keep their order, so a load needs just two bounds: the nearest store before it and after
 * it that may touch the same memory. Only so many are looked at, and the next counts as a bound. */
#include "12-schedule/steps.h"

#include "03-ir/function.h"

#include <cgen/memory.h>

enum { STORES_PASSED = 16 };

/* Bytes at a constant distance from some value. */
typedef struct Extent {
    Value base;
    int64_t start, end;
} Extent;

/* The IR's plain access that the step makes, or NULL if it is not known to make just one. */
static const Node *access_of(const MachineFunction *machine, const Step *step) {
    const MachineInstruction *last = step->end - 1;
    const Node *node = node_at(machine->compilation->function, last->origin);
    if (!last->origin || step->first->origin != last->origin ||
        node->operation != (step->kind == STEP_LOAD ? CGEN_OP_LOAD : CGEN_OP_STORE))
        return NULL;
    FOR_EACH_IN_STEP(step, instruction) {
        if (instruction->flags & CGEN_INSTRUCTION_ORDERED)
            return NULL;
    }
    return node;
}

static Extent extent_of(const Function *function, const Node *access) {
    Extent extent = {value_resolve(function, access->operands[0]), 0, 0};
    const Node *address = node_at(function, extent.base);
    if (address->operation == CGEN_OP_POINTER_ADD) {
        const Node *offset = node_at(function, value_resolve(function, address->operands[1]));
        if (offset->operation == CGEN_OP_CONSTANT) {
            extent.base = value_resolve(function, address->operands[0]);
            extent.start = (int32_t)offset->detail.bits;
        }
    }
    extent.end = extent.start + access->detail.access.bytes;
    return extent;
}

static bool may_conflict(const MachineFunction *machine, const Node *load, const Step *step) {
    const Compilation *compilation = machine->compilation;
    const Node *store = load ? access_of(machine, step) : NULL;
    if (!store)
        return true;
    uint32_t space = load->detail.access.space, other_space = store->detail.access.space;
    if (space != other_space)
        return compilation->family->memory->may_alias(space, other_space);
    Extent read = extent_of(compilation->function, load);
    Extent written = extent_of(compilation->function, store);
    return read.base != written.base || (read.start < written.end && written.start < read.end);
}

static bool is_invariant(const Step *load, const Node *access) {
    return load->first->flags & CGEN_INSTRUCTION_INVARIANT ||
           (access && access->flags & CGEN_FLAG_INVARIANT);
}

static bool is_ordered(const Step *step) {
    return (step->first->flags | step->end[-1].flags) & CGEN_INSTRUCTION_ORDERED;
}

static uint32_t store_before(const Steps *steps, const Step *load) {
    const Node *access = steps->stores.count ? access_of(steps->machine, load) : NULL;
    bool is_safe = is_invariant(load, access) || (access && access->flags & CGEN_FLAG_UNCLOBBERED);
    for (uint32_t index = steps->stores.count; index-- > 0;) {
        const Step *store = &steps->items[steps->stores.items[index]];
        if (steps->stores.count - index > STORES_PASSED || is_ordered(store) ||
            (!is_safe && may_conflict(steps->machine, access, store)))
            return steps->stores.items[index];
    }
    return NO_STEP;
}

uint32_t store_after(const Steps *steps, const Step *load, uint32_t store) {
    const Node *access = access_of(steps->machine, load);
    if (is_invariant(load, access))
        return NO_STEP;
    for (uint32_t index = store; index < steps->stores.count; index++)
        if (index - store == STORES_PASSED ||
            may_conflict(steps->machine, access, &steps->items[steps->stores.items[index]]))
            return steps->stores.items[index];
    return NO_STEP;
}

/* Whether others may depend on a write to this register without naming a unit or being glued. */
static bool is_lasting(const MachineFunction *machine, uint32_t number) {
    const CgenRegisterRules *rules = &machine->allocation->rules;
    return !set_has(&rules->fleeting, number) && !set_has(&rules->usable, number);
}

static StepKind kind_of_operation(const MachineFunction *machine, uint32_t operation) {
    enum {
        CONTROL = 1 << CGEN_TRAIT_BRANCH | 1 << CGEN_TRAIT_CALL | 1 << CGEN_TRAIT_RETURN,
        EFFECTS = 1 << CGEN_TRAIT_WRITES_MEMORY | 1 << CGEN_TRAIT_HAS_EFFECTS,
    };
    const Target *target = machine->compilation->target;
    const CgenOperation *record = target_operation(target, operation);
    const CgenImplicit *implicits = operation_implicits(target, operation);
    for (uint32_t index = 0; index < record->implicit_count; index++)
        if (implicits[index].is_written && is_lasting(machine, implicits[index].number))
            return STEP_BARRIER;
    uint64_t traits = record->traits.words[0];
    if (traits & (CONTROL | EFFECTS))
        return traits & CONTROL ? STEP_BARRIER : STEP_STORE;
    return traits & 1 << CGEN_TRAIT_READS_MEMORY ? STEP_LOAD : STEP_PLAIN;
}

uint32_t latency_of(const MachineFunction *machine, const MachineInstruction *instruction) {
    if (is_pseudo(instruction))
        return 1;
    const CgenTraitSet *traits =
        &target_operation(machine->compilation->target, instruction->operation)->traits;
    const CgenLatency *latencies = machine->allocation->rules.latencies;
    for (uint32_t index = 0; index < CGEN_LATENCY_LIMIT && latencies[index].instructions; index++)
        if (cgen_has_trait(traits, latencies[index].trait))
            return latencies[index].instructions;
    return 1;
}

/* Notes fixed operands, and returns whether any other is a lasting write. */
static bool survey_operands(const MachineFunction *machine, Step *step,
                            const MachineInstruction *instruction) {
    bool lasts = false;
    FOR_EACH_OPERAND(instruction, operand) {
        if (is_virtual(operand))
            step->has_fixed_operand |= is_fixed(operand);
        else if (destroys_registers(operand))
            lasts |= is_lasting(machine, operand->id);
    }
    return lasts;
}

static void add_to_step(const MachineFunction *machine, Step *step,
                        MachineInstruction *instruction) {
    StepKind kind =
        is_pseudo(instruction) ? STEP_PLAIN : kind_of_operation(machine, instruction->operation);
    if (instruction->flags & CGEN_INSTRUCTION_ORDERED && kind < STEP_STORE)
        kind = STEP_STORE;
    if (instruction->flags & CGEN_INSTRUCTION_BARRIER || is_phi(instruction) ||
        (instruction->operation == CGEN_PSEUDO_MARK && instruction->operand_count))
        kind = STEP_BARRIER;
    if (!(instruction->flags & INSTRUCTION_PLAIN) && survey_operands(machine, step, instruction))
        kind = STEP_BARRIER;
    /* Two accesses in one step are not told apart. */
    if (kind == STEP_LOAD && step->kind == STEP_LOAD)
        kind = STEP_STORE;
    step->kind = kind > step->kind ? kind : step->kind;
    step->end = instruction + 1;
}

static void order_with_stores(Steps *steps, uint32_t index) {
    Step *step = &steps->items[index];
    if (step->kind == STEP_LOAD) {
        step->after = store_before(steps, step);
    } else if (step->kind == STEP_STORE) {
        step->after = steps->stores.count ? LAST(steps->stores) : NO_STEP;
        PUSH(&steps->machine->compilation->scratch, steps->stores, index);
    }
}

Steps find_steps(MachineFunction *machine, MachineBlock *block) {
    Steps steps = {.machine = machine,
                   .block = block,
                   .items = NEW_UNSET(&machine->compilation->scratch, Step, block->code.count)};
    MachineInstruction *end = block->code.items + block->code.count;
    for (MachineInstruction *instruction = block->code.items; instruction != end;) {
        Step *step = &steps.items[steps.count];
        *step = (Step){.first = instruction, .after = NO_STEP};
        do
            add_to_step(machine, step, instruction++);
        while (instruction != end && instruction->flags & CGEN_INSTRUCTION_GLUED);
        order_with_stores(&steps, steps.count++);
    }
    return steps;
}

uint32_t *order_by_places(const Steps *steps, const uint32_t *places) {
    Arena *arena = scratch_of(steps->machine);
    uint32_t count = steps->count;
    uint32_t *ends = NEW_ARRAY(arena, uint32_t, count), *order = NEW_UNSET(arena, uint32_t, count);
    for (uint32_t step = 0; step < count; step++)
        ends[places[step] == NO_STEP ? step : places[step]]++;
    for (uint32_t step = 1; step < count; step++)
        ends[step] += ends[step - 1];
    for (uint32_t step = 0; step < count; step++)
        if (places[step] == NO_STEP)
            order[--ends[step]] = step;
    for (uint32_t step = count; step-- > 0;)
        if (places[step] != NO_STEP)
            order[--ends[places[step]]] = step;
    return order;
}

void reorder_steps(const Steps *steps, const uint32_t *order) {
    Code *code = &steps->block->code;
    MachineInstruction *sorted =
        NEW_UNSET(&steps->machine->compilation->scratch, MachineInstruction, code->count);
    MachineInstruction *next = sorted;
    for (uint32_t index = 0; index < steps->count; index++) {
        FOR_EACH_IN_STEP(&steps->items[order[index]], instruction) {
            *next++ = *instruction;
        }
    }
    memcpy(code->items, sorted, code->count * sizeof *sorted);
}
