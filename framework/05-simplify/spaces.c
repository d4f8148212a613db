/* Address-space inference. Each generic pointer has the set of spaces that it may have come from.
 * One that has a single space gets a twin in that space, which accesses then use; the original is
 * left to its other users, if it has any. */
#include "05-simplify/passes.h"
#include "05-simplify/pointers.h"
#include "05-simplify/rules.h"

#define ANY_SPACE UINT64_MAX

typedef struct Inference {
    Function *function;
    Type generic;
    bool is_kernel;
    uint64_t *spaces; /* by Value */
    Value *twins;     /* likewise */
    Ids sources, derived, users;
} Inference;

static uint64_t only(uint32_t space) {
    return space < 64 ? UINT64_C(1) << space : ANY_SPACE;
}

static uint64_t spaces_of_source(const Inference *inference, const Node *node) {
    const Function *function = inference->function;
    if (node->operation == CGEN_OP_SPACE_CAST)
        return only(CGEN_SPACE_OF(type_of(function, node->operands[0])));
    /* What the program's caller hands over cannot point to anything of the kernel's own. */
    bool comes_from_outside = node->operation == CGEN_OP_PARAMETER ||
                              (node->operation == CGEN_OP_LOAD &&
                               memory_of(function)->is_constant(node->detail.access.space));
    return inference->is_kernel && comes_from_outside
               ? only(function->compilation->module->global_space)
               : ANY_SPACE;
}

static void classify(Inference *inference, Value value) {
    Function *function = inference->function;
    const Node *node = node_at(function, value);
    if (is_address_operand(node, 0) || is_bulk_access(node) || node->operation == CGEN_OP_ICMP)
        PUSH(scratch_of(function), inference->users, value);
    if (node->type != inference->generic)
        return;
    if (node->operation == CGEN_OP_SPACE_CAST ||
        !(passes_pointer(node, 0) || passes_pointer(node, 1))) {
        inference->spaces[value] = spaces_of_source(inference, node);
        PUSH(scratch_of(function), inference->sources, value);
        return;
    }
    PUSH(scratch_of(function), inference->derived, value);
    for (uint32_t index = 0; index < node->operand_count; index++) {
        Value operand = node->operands[index];
        if (!instruction_at(function, operand)->block && !is_undef(function, operand) &&
            passes_pointer(node, index))
            inference->spaces[value] = ANY_SPACE;
    }
}

/* The type of the value's twin, or 0 if it gets none. */
static Type twin_type(const Inference *inference, Value value) {
    uint64_t spaces = inference->spaces[value];
    return is_power_of_two(spaces) ? CGEN_POINTER(__builtin_ctzll(spaces)) : 0;
}

static void make_twin_of_source(Inference *inference, Value value) {
    Function *function = inference->function;
    Type type = twin_type(inference, value);
    if (type && is_operation(function, value, CGEN_OP_SPACE_CAST)) {
        inference->twins[value] = operand_of(function, value, 0);
    } else if (type) {
        cursor_after(function, value);
        inference->twins[value] = build_unary(function, CGEN_OP_SPACE_CAST, type, value);
    }
}

static void make_twin_of_derived(Inference *inference, Value value) {
    Function *function = inference->function;
    Node twin = *node_at(function, value);
    twin.type = twin_type(inference, value);
    if (!twin.type)
        return;
    cursor_before(function, value);
    Value operands[2];
    if (twin.operation == CGEN_OP_POINTER_ADD) {
        uint32_t bits = function->compilation->module->spaces[CGEN_SPACE_OF(twin.type)].index_bits;
        operands[0] = twin.operands[0];
        operands[1] = build_unary(function, CGEN_OP_TRUNC, CGEN_INTEGER(bits), twin.operands[1]);
        twin.operands = operands;
    }
    inference->twins[value] = value_insert(function, &twin);
}

static void link_twin(const Inference *inference, Value value) {
    if (!inference->twins[value])
        return;
    Node twin = *node_at(inference->function, inference->twins[value]);
    for (uint32_t index = 0; index < twin.operand_count; index++) {
        if (passes_pointer(&twin, index)) {
            Value operand = inference->twins[twin.operands[index]];
            twin.operands[index] = operand ? operand : value_undef(inference->function, twin.type);
        }
    }
}

static void use_twins(const Inference *inference, Node *user) {
    Value *operands = user->operands;
    Value first = inference->twins[operands[0]];
    Value second = user->operand_count > 1 ? inference->twins[operands[1]] : 0;
    if (user->operation == CGEN_OP_ICMP) {
        if (first && inference->spaces[operands[0]] == inference->spaces[operands[1]]) {
            operands[0] = first;
            operands[1] = second;
        }
        return;
    }
    if (second && is_bulk_access(user))
        operands[1] = second;
    if (first) {
        operands[0] = first;
        user->detail.access.space = (uint8_t)CGEN_SPACE_OF(type_of(inference->function, first));
    }
}

static bool has_generic_access(const Function *function, Type generic) {
    for (Value value = 1; value < function->values.count; value++) {
        const Node *node = node_at(function, value);
        if (is_bulk_access(node) ||
            (is_address_operand(node, 0) && node->detail.access.space == CGEN_SPACE_OF(generic)))
            return true;
    }
    return false;
}

bool infer_spaces(Function *function, const Graph *graph) {
    const CgenMemoryHooks *memory = memory_of(function);
    if (memory->generic_space == CGEN_NO_SPACE ||
        !has_generic_access(function, CGEN_POINTER(memory->generic_space)))
        return false;
    Inference inference = {
        .function = function,
        .generic = CGEN_POINTER(memory->generic_space),
        .is_kernel = memory->is_kernel(&function->compilation->context, function->symbol),
        .spaces = NEW_ARRAY(scratch_of(function), uint64_t, function->values.count),
        .twins = NEW_ARRAY(scratch_of(function), Value, function->values.count)};
    for (uint32_t position = 0; position < graph->order.count; position++) {
        FOR_EACH_VALUE(function, graph->order.items[position], value) {
            classify(&inference, value);
        }
    }
    if (!spread_sets(function, &inference.derived, inference.spaces))
        return false;
    for (uint32_t index = 0; index < inference.sources.count; index++)
        make_twin_of_source(&inference, inference.sources.items[index]);
    for (uint32_t index = 0; index < inference.derived.count; index++)
        make_twin_of_derived(&inference, inference.derived.items[index]);
    for (uint32_t index = 0; index < inference.derived.count; index++)
        link_twin(&inference, inference.derived.items[index]);
    for (uint32_t index = 0; index < inference.users.count; index++)
        use_twins(&inference, node_at(function, inference.users.items[index]));
    return true;
}
