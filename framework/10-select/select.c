/* Walks the function backward, so that a value is selected only once a user has asked for it, and
 * what a pattern folded in costs nothing. Each value's instructions form a group; a block's groups
 * are then fitted in reverse, which is the order of the program. */
#include "10-select/select.h"

#include "03-ir/operators.h"
#include "07-uniformity/uniformity.h"

#include "10-select/draft.h"
#include "10-select/inline_assembly.h"
#include "10-select/phis.h"

enum { USUAL_GROUP = 32 }; /* few have more instructions */

typedef struct Walk {
    Selector selector;
    Phis *phis;
    Fitter *fitter;
    Code groups;
    Ids group_starts;
} Walk;

static inline void count_operands(uint32_t *counts, const Node *user) {
    uint32_t count = user->operand_count;
    if (has_few_operands(user)) {
        counts[user->operands[0]]++;
        counts[user->operands[count / 2]] += count > 1;
        counts[user->operands[count - 1]] += count > 2;
        return;
    }
    while (count)
        counts[user->operands[--count]]++;
}

static uint32_t *count_uses(const Function *function, Arena *arena) {
    uint32_t *counts = NEW_ARRAY(arena, uint32_t, function->values.count);
    for (Block block = ENTRY_BLOCK; block < function->blocks.count; block++) {
        FOR_EACH_VALUE(function, block, value) {
            count_operands(counts, node_at(function, value));
        }
    }
    return counts;
}

/* One COPY from the words of all the operands. */
static void select_copy(Selector *selector, Value value, const Node *node) {
    Operand operands[1 + UINT8_MAX];
    uint16_t count = 0;
    operands[count++] = value_result(selector, value);
    for (uint32_t index = 0; index < node->operand_count; index++) {
        uint32_t size = words_in(selector, type_of(selector->function, node->operands[index]));
        for (uint32_t word = 0; word < size; word++)
            operands[count++] = value_source(selector, node->operands[index], word, 1);
    }
    emit_copy(selector->machine, operands, count);
}

static bool is_negation(const Function *function, const Node *node) {
    if (node->operation != CGEN_OP_XOR)
        return false;
    const Node *right = node_at(function, node->operands[1]);
    return right->operation == CGEN_OP_CONSTANT && right->detail.bits;
}

static uint32_t loop_depth_of(const Function *function, Value value) {
    const LanePlan *plan = function->lane_plan;
    Block block = instruction_at(function, value)->block;
    return block ? plan->blocks[plan->position_of[block]].loop_depth : 0;
}

/* A condition from outside a loop stays there as one mask, and not as the operands of a test. */
static bool branches_on_mask(const Selector *selector, Value branch, Value condition) {
    const Function *function = selector->function;
    return control_operation(selector->machine, CGEN_CONTROL_BRANCH_IF_MASK) != CGEN_NOT_FOUND &&
           (node_at(function, condition)->bank == CGEN_BANK_MASK ||
            loop_depth_of(function, condition) < loop_depth_of(function, branch));
}

/* A per-lane comparison leaves 0 for the lanes that were inactive. */
static void branch_on_mask(Selector *selector, Value branch, Value condition, bool is_negated) {
    MachineFunction *machine = selector->machine;
    const Instruction *definition = instruction_at(selector->function, condition);
    Operand mask = value_source(selector, condition, 0, 0);
    bool is_exact = (definition->node.operation == CGEN_OP_ICMP ||
                     definition->node.operation == CGEN_OP_FCMP) &&
                    definition->block == instruction_at(selector->function, branch)->block;
    if (!is_exact)
        mask = EMIT_CONTROL(machine, CGEN_CONTROL_MASK_AND, new_mask(machine), mask,
                            active_lanes(machine))
                   ->operands[0];
    mask.flags = CGEN_OPERAND_IMPLICIT;
    mask.value = selector->compilation->family->selection->tested_mask + 1;
    EMIT_CONTROL(machine,
                 is_negated ? CGEN_CONTROL_BRANCH_UNLESS_MASK : CGEN_CONTROL_BRANCH_IF_MASK,
                 block_operand(0), mask);
}

static void select_branch(Selector *selector, Value value, const Node *branch) {
    MachineFunction *machine = selector->machine;
    Value condition = branch->operands[0];
    bool is_negated = is_negation(selector->function, node_at(selector->function, condition));
    if (is_negated)
        condition = node_at(selector->function, condition)->operands[0];
    if (branch->divergent) {
        Operand mask = move_to_bank(machine, value_source(selector, condition, 0, 0),
                                    selector->target->mask_bank);
        mask.modifiers = is_negated ? CGEN_MODIFIER_NEGATE : 0;
        machine_emit(machine, &(MachineInstruction){.operation = CGEN_PSEUDO_MARK,
                                                    .operands = &mask,
                                                    .operand_count = 1});
        return;
    }
    if (branches_on_mask(selector, value, condition)) {
        branch_on_mask(selector, value, condition, is_negated);
        return;
    }
    emit_test(selector, condition);
    CgenControl control =
        is_negated ? CGEN_CONTROL_BRANCH_UNLESS_FLAG : CGEN_CONTROL_BRANCH_IF_FLAG;
    EMIT_CONTROL(machine, control, block_operand(0))->flags |= CGEN_INSTRUCTION_GLUED;
}

static bool select_mask_from_flag(Selector *selector, Value value) {
    if (!select_by_pattern(selector, value, CGEN_GOAL_FLAG))
        return false;
    Operand mask = value_result(selector, value);
    EMIT_CONTROL(selector->machine, CGEN_CONTROL_MASK_SELECT, mask,
                 immediate_operand(-1, mask.size), immediate_operand(0, mask.size))
        ->flags |= CGEN_INSTRUCTION_GLUED;
    return true;
}

static void require_intrinsic(const Selector *selector, uint32_t operation) {
    const Target *target = selector->target;
    uint32_t requirement = target_intrinsic(target, operation - CGEN_OP_INTRINSIC)->requirement;
    if (target->holds[requirement])
        return;
    bool is_unwanted = false;
    const char *feature = target_missing_feature(target, requirement, &is_unwanted);
    if (!feature)
        fail(selector->compilation, selector->machine->location, "%s does not have 'llvm.%s'",
             target_processor_name(target), operator_name(selector->compilation, operation));
    fail(selector->compilation, selector->machine->location,
         "'llvm.%s' needs a processor %s the feature '%s', which %s is not",
         operator_name(selector->compilation, operation), is_unwanted ? "without" : "with", feature,
         target_processor_name(target));
}

static void select_operation(Selector *selector, Value value, const Node *node) {
    Compilation *compilation = selector->compilation;
    if (node->operation >= CGEN_OP_INTRINSIC)
        require_intrinsic(selector, node->operation);
    if (select_by_pattern(selector, value,
                          selector->target->lanes == 1 ? CGEN_GOAL_SCALAR : (CgenGoal)node->bank))
        return;
    bool is_scalar = node->bank == CGEN_BANK_SCALAR;
    if (is_scalar && node->type == CGEN_I1 && select_mask_from_flag(selector, value))
        return;
    if (compilation->family->selection->select(&compilation->context, value))
        return;
    fail(compilation, selector->machine->location,
         "%s has no instruction for '%s%s' on these types", target_processor_name(selector->target),
         node->operation >= CGEN_OP_INTRINSIC ? "llvm." : "",
         operator_name(compilation, node->operation));
}

static void select_value(Selector *selector, Value value) {
    const Node *node = node_at(selector->function, value);
    switch (node->operation) {
    case CGEN_OP_PHI:
    case CGEN_OP_JUMP:
        break;
    case CGEN_OP_BRANCH:
        if (selector->compilation->family->selection->opposite_branch)
            select_operation(selector, value, node);
        else
            select_branch(selector, value, node);
        break;
    case CGEN_OP_PACK:
        (splits_register(selector, node) ? select_operation : select_copy)(selector, value, node);
        break;
    case CGEN_OP_COPY:
        select_copy(selector, value, node);
        break;
    case CGEN_OP_INLINE_ASSEMBLY:
        select_inline_assembly(selector->compilation, value);
        break;
    default:
        select_operation(selector, value, node);
    }
}

static void open_group(Walk *walk, Value value) {
    MachineFunction *machine = walk->selector.machine;
    /* Or they would grow in the function's arena, and stay there. */
    RESERVE(&walk->selector.compilation->scratch, walk->groups, walk->groups.count + USUAL_GROUP);
    machine->output = &walk->groups;
    machine->origin = value;
    machine->location = instruction_at(walk->selector.function, value)->location;
    PUSH(&walk->selector.compilation->scratch, walk->group_starts, walk->groups.count);
}

static void finish_block(Walk *walk, Code *code) {
    MachineFunction *machine = walk->selector.machine;
    machine->output = code;
    RESERVE(machine->arena, *code, code->count + walk->groups.count + walk->groups.count / 4);
    fit_groups(walk->fitter, walk->groups, walk->group_starts);
    walk->groups.count = walk->group_starts.count = 0;
}

static void select_block(Walk *walk, Position position) {
    Selector *selector = &walk->selector;
    Compilation *compilation = selector->compilation;
    Function *function = selector->function;
    Block block = function->lane_plan->blocks[position].block;
    Value terminator = terminator_of(function, block);
    FOR_EACH_VALUE_BACKWARD(function, block, value) {
        if (value != terminator && !selector->homes[value].first &&
            !node_has_effects(compilation, node_at(function, value)))
            continue;
        open_group(walk, value);
        select_value(selector, value);
        if (value == terminator) {
            open_group(walk, value);
            feed_phis(walk->phis, position);
        }
    }
    if (!position) {
        open_group(walk, 0);
        compilation->family->selection->enter(&compilation->context);
    }
    finish_block(walk, &selector->machine->blocks.items[position].code);
}

void select_instructions(Compilation *compilation) {
    Function *function = compilation->function;
    Arena *scratch = &compilation->scratch;
    MachineFunction *machine = compilation->machine = machine_new(compilation);
    Walk walk = {.selector = {.compilation = compilation,
                              .function = function,
                              .target = compilation->target,
                              .machine = machine,
                              .matcher = matcher_new(function, count_uses(function, scratch)),
                              .homes = NEW_ARRAY(scratch, Home, function->values.count)}};
    compilation->selector = &walk.selector;
    list_step_operators(&walk.selector);
    RESERVE(machine->arena, machine->blocks, function->lane_plan->count);
    for (Position position = 0; position < function->lane_plan->count; position++)
        PUSH(machine->arena, machine->blocks, (MachineBlock){.kind = BLOCK_LANE});
    walk.selector.stand_ins[0] = machine_new_units(machine, compilation->target->scalar_bank, 2);
    walk.selector.stand_ins[1] = machine_new_units(machine, compilation->target->vector_bank, 2);
    walk.fitter = fitter_new(&walk.selector);
    walk.phis = create_phis(&walk.selector);
    for (Position position = function->lane_plan->count; position--;)
        select_block(&walk, position);
    compilation->selector = NULL;
}
