/* Finds the loads of a kernel that no write can precede, and those that no write can touch at all.
 *
 * The memory that a kernel shares with the outside is divided into regions, one for each `noalias`
 * parameter and one for all the rest. A pointer has the set of regions that it may point into.
 * Barriers and fences write nothing themselves. But other waves may have taken another path, so
 * each hands over whatever can have been written before any of them. */
#include "05-simplify/passes.h"
#include "05-simplify/pointers.h"

/* The second stands for a pointer that was loaded or computed, which may point to the rest, or into
 * a region whose address has escaped. */
enum { THE_REST = 1 << 0, UNTRACED = 1 << 1, FIRST_OWN_REGION = 2 };

typedef struct Clobbers {
    Function *function;
    const Graph *graph;
    uint64_t *regions; /* by Value */
    bool has_own_regions;
    uint64_t escaped;
    uint64_t *written; /* by Block: on some path from the entry to its end */
    uint64_t written_anywhere;
    uint64_t handed_over;
    Ids derived;
    Ids accesses; /* all that reads or writes shared memory, in the graph's order */
} Clobbers;

static bool is_shared_space(const Function *function, uint32_t space) {
    return memory_of(function)->may_alias(space, function->compilation->module->global_space);
}

static uint64_t regions_of(const Clobbers *clobbers, Value pointer) {
    uint64_t regions = clobbers->regions[pointer] ? clobbers->regions[pointer] : UNTRACED;
    return regions & UNTRACED ? regions | THE_REST | clobbers->escaped : regions;
}

static uint64_t regions_of_parameter(const Function *function, uint32_t index) {
    bool is_apart = function->signature->parameters[index].passing & CGEN_PASS_NO_ALIAS;
    return is_apart && index < 64 - FIRST_OWN_REGION ? UINT64_C(1) << (index + FIRST_OWN_REGION)
                                                     : THE_REST;
}

static void classify(Clobbers *clobbers, Value value) {
    Function *function = clobbers->function;
    const Node *node = node_at(function, value);
    uint32_t properties = operator_properties(function->compilation, node->operation);
    if (properties & (CGEN_OPERATOR_READS_MEMORY | CGEN_OPERATOR_WRITES_MEMORY))
        PUSH(scratch_of(function), clobbers->accesses, value);
    if (CGEN_KIND_OF(node->type) != CGEN_KIND_POINTER)
        return;
    if (node->operation == CGEN_OP_PARAMETER) {
        clobbers->regions[value] = regions_of_parameter(function, node->detail.index);
        clobbers->has_own_regions |= clobbers->regions[value] != THE_REST;
    } else if (passes_pointer(node, 0) || passes_pointer(node, 1)) {
        PUSH(scratch_of(function), clobbers->derived, value);
        for (uint32_t index = 0; index < node->operand_count; index++)
            if (passes_pointer(node, index) &&
                !instruction_at(function, node->operands[index])->block)
                clobbers->regions[value] = UNTRACED;
    } else {
        clobbers->regions[value] = UNTRACED;
    }
}

static uint64_t find_escaped(const Clobbers *clobbers) {
    const Function *function = clobbers->function;
    uint64_t escaped = 0;
    for (Value value = 1; value < function->values.count; value++) {
        const Node *node = node_at(function, value);
        if (!instruction_at(function, value)->block || node->operation == CGEN_OP_ICMP ||
            is_bulk_access(node))
            continue;
        for (uint32_t index = 0; index < node->operand_count; index++)
            if (clobbers->regions[node->operands[index]] && !is_address_operand(node, index) &&
                !passes_pointer(node, index))
                escaped |= clobbers->regions[node->operands[index]];
    }
    return escaped;
}

/* An intrinsic that takes pointers writes only where they point. */
static bool intrinsic_writes_shared_memory(const Function *function, const Node *node) {
    bool has_pointer = false;
    for (uint32_t index = 0; index < node->operand_count; index++) {
        Type type = type_of(function, node->operands[index]);
        if (CGEN_KIND_OF(type) == CGEN_KIND_POINTER &&
            is_shared_space(function, CGEN_SPACE_OF(type)))
            return true;
        has_pointer |= CGEN_KIND_OF(type) == CGEN_KIND_POINTER;
    }
    return !has_pointer && node->operand_count > 1;
}

/* Whether other waves may hand over what they wrote, on a path that this one does not take. */
static bool may_synchronise(const Node *access) {
    uint32_t ordering = access->detail.access.ordering;
    return access->operation == CGEN_OP_LOAD
               ? ordering >= CGEN_ORDER_MONOTONIC
               : access->operation != CGEN_OP_STORE && ordering >= CGEN_ORDER_ACQUIRE &&
                     ordering != CGEN_ORDER_RELEASE;
}

/* A barrier, a fence, or an access that acts as one. */
static bool hands_over(const Function *function, const Node *node) {
    if (is_address_operand(node, 0))
        return node->detail.access.ordering >= CGEN_ORDER_ACQUIRE;
    uint32_t barrier = CGEN_OPERATOR_CONVERGENT | CGEN_OPERATOR_HAS_EFFECTS;
    return node->operation == CGEN_OP_FENCE || node->operation == CGEN_OP_CALL ||
           node->operation == CGEN_OP_INLINE_ASSEMBLY ||
           (operator_properties(function->compilation, node->operation) & barrier) == barrier;
}

static uint64_t regions_written(const Clobbers *clobbers, const Node *node) {
    const Function *function = clobbers->function;
    uint64_t untraced = THE_REST | clobbers->escaped;
    if (is_address_operand(node, 0) || is_bulk_access(node)) {
        if (!is_shared_space(function, CGEN_SPACE_OF(type_of(function, node->operands[0]))))
            return may_synchronise(node) ? untraced : 0;
        /* An atomic may learn that another agent has written. */
        if (node->detail.access.ordering || node->flags & CGEN_FLAG_VOLATILE)
            return regions_of(clobbers, node->operands[0]) | untraced;
        return node->operation == CGEN_OP_LOAD ? 0 : regions_of(clobbers, node->operands[0]);
    }
    if (node->operation == CGEN_OP_FENCE ||
        !(operator_properties(function->compilation, node->operation) &
          CGEN_OPERATOR_WRITES_MEMORY))
        return 0;
    if (node->operation == CGEN_OP_INLINE_ASSEMBLY && !(node->flags & CGEN_FLAG_SIDE_EFFECTS))
        return strstr(node->detail.call->constraints, "memory") ? untraced : 0;
    return node->operation < CGEN_OP_INTRINSIC || intrinsic_writes_shared_memory(function, node)
               ? untraced
               : 0;
}

static uint64_t written_before(const Clobbers *clobbers, Block block) {
    const Ids *predecessors = &clobbers->graph->blocks[block].predecessors;
    uint64_t written = 0;
    for (uint32_t index = 0; index < predecessors->count; index++)
        written |= clobbers->written[predecessors->items[index]];
    return written;
}

static bool spread_writes(Clobbers *clobbers) {
    enum { ROUND_LIMIT = 12 };
    for (uint32_t round = 0; round < ROUND_LIMIT; round++) {
        bool has_grown = false;
        for (uint32_t position = 0; position < clobbers->graph->order.count; position++) {
            Block block = clobbers->graph->order.items[position];
            uint64_t arriving = written_before(clobbers, block);
            has_grown |= (arriving & ~clobbers->written[block]) != 0;
            clobbers->written[block] |= arriving;
        }
        if (!has_grown)
            return true;
    }
    return false;
}

static bool spread_handed_over(Clobbers *clobbers) {
    Ids blocks = {0};
    Block block = 0;
    uint64_t written = 0;
    for (uint32_t index = 0; index < clobbers->accesses.count; index++) {
        const Instruction *access =
            instruction_at(clobbers->function, clobbers->accesses.items[index]);
        if (access->block != block)
            written = written_before(clobbers, block = access->block);
        written |= regions_written(clobbers, &access->node);
        if (hands_over(clobbers->function, &access->node)) {
            clobbers->handed_over |= written;
            PUSH(scratch_of(clobbers->function), blocks, block);
        }
    }
    for (uint32_t index = 0; index < blocks.count; index++)
        clobbers->written[blocks.items[index]] |= clobbers->handed_over;
    return !clobbers->handed_over || spread_writes(clobbers);
}

static void mark_unclobbered(const Clobbers *clobbers) {
    Block block = 0;
    uint64_t written = 0;
    for (uint32_t index = 0; index < clobbers->accesses.count; index++) {
        Instruction *access = instruction_at(clobbers->function, clobbers->accesses.items[index]);
        Node *node = &access->node;
        if (access->block != block)
            written = written_before(clobbers, block = access->block);
        if (node->operation != CGEN_OP_LOAD || !is_plain_access(node)) {
            written |= regions_written(clobbers, node) |
                       (hands_over(clobbers->function, node) ? clobbers->handed_over : 0);
        } else if (node->detail.access.space ==
                   clobbers->function->compilation->module->global_space) {
            uint64_t regions = regions_of(clobbers, node->operands[0]);
            node->flags |= (regions & written ? 0 : CGEN_FLAG_UNCLOBBERED) |
                           (regions & clobbers->written_anywhere ? 0 : CGEN_FLAG_INVARIANT);
        }
    }
}

static void mark_constant_loads(Function *function) {
    for (Value value = 1; value < function->values.count; value++) {
        Node *node = node_at(function, value);
        if (node->operation == CGEN_OP_LOAD && is_plain_access(node) &&
            memory_of(function)->is_constant(node->detail.access.space))
            node->flags |= CGEN_FLAG_INVARIANT;
    }
}

void mark_loads(Function *function, const Graph *graph) {
    mark_constant_loads(function);
    if (!memory_of(function)->is_kernel(&function->compilation->context, function->symbol))
        return;
    Clobbers clobbers = {
        .function = function,
        .graph = graph,
        .regions = NEW_ARRAY(scratch_of(function), uint64_t, function->values.count),
        .written = NEW_ARRAY(scratch_of(function), uint64_t, function->blocks.count)};
    for (uint32_t position = 0; position < graph->order.count; position++) {
        FOR_EACH_VALUE(function, graph->order.items[position], value) {
            classify(&clobbers, value);
        }
    }
    if (!spread_sets(function, &clobbers.derived, clobbers.regions))
        return;
    clobbers.escaped = clobbers.has_own_regions ? find_escaped(&clobbers) : 0;
    for (uint32_t index = 0; index < clobbers.accesses.count; index++) {
        const Instruction *access = instruction_at(function, clobbers.accesses.items[index]);
        clobbers.written[access->block] |= regions_written(&clobbers, &access->node);
        clobbers.written_anywhere |= clobbers.written[access->block];
    }
    if (spread_writes(&clobbers) && spread_handed_over(&clobbers))
        mark_unclobbered(&clobbers);
}
