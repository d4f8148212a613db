/* The rules of control flow, and the verifier that applies all rules. */
#include "03-ir/check.h"

#include "00-support/bits.h"
#include "03-ir/operators.h"
#include "03-ir/print.h"

typedef struct Flow {
    const Function *function;
    const Graph *graph;
    /* By Value, once the walk has passed it: where its block's subtree ends. As the walk is in
     * preorder, it is available in any block that starts before that. */
    uint32_t *reaches;
    uint32_t *claim; /* by Block: the phi that has yet to name it */
} Flow;

static bool is_available(const Flow *flow, Value value, Block block) {
    const Instruction *instruction = instruction_at(flow->function, value);
    if (!instruction->block) {
        bool is_constant = instruction->node.operation >= CGEN_OP_CONSTANT &&
                           instruction->node.operation <= CGEN_OP_SYMBOL;
        flow->reaches[value] = is_constant ? UINT32_MAX : 0;
        return is_constant;
    }
    return flow->reaches[value] &&
           (instruction->block == block || graph_dominates(flow->graph, instruction->block, block));
}

typedef struct Standpoint {
    const uint32_t *reaches;
    uint32_t start; /* of its block's subtree */
} Standpoint;

static bool may_be_out_of_reach(const void *standpoint, Value value) {
    const Standpoint *here = standpoint;
    return here->reaches[value] <= here->start;
}

static bool has_available_operands(const Flow *flow, const Node *node, Block block) {
    for (uint32_t index = 0; index < node->operand_count; index++) {
        Value operand = node->operands[index] =
            value_resolve(flow->function, node->operands[index]);
        if (node->operation != CGEN_OP_PHI && !is_available(flow, operand, block))
            return false;
    }
    return true;
}

/* A phi's operands are checked when the walk has passed all values. */
static Fault check_uses(const Flow *flow, Block block) {
    const Function *function = flow->function;
    const GraphBlock *place = &flow->graph->blocks[block];
    const Standpoint here = {flow->reaches, place->tree_start};
    FOR_EACH_VALUE(function, block, value) {
        const Node *node = node_at(function, value);
        if (any_operand(node, may_be_out_of_reach, &here) &&
            !has_available_operands(flow, node, block))
            return (Fault){value, "an operand is not defined on every path to this use"};
        flow->reaches[value] = place->tree_end;
    }
    return (Fault){0};
}

static const char *check_phi(const Flow *flow, Value value, const Ids *predecessors) {
    const Node *phi = node_at(flow->function, value);
    uint32_t named = 0;
    for (uint32_t index = 0; index < predecessors->count; index++)
        flow->claim[predecessors->items[index]] = value;
    for (uint32_t index = 0; index < phi->operand_count; index++) {
        Block source = node_blocks(phi)[index];
        if (flow->graph->blocks[source].position == UNREACHABLE_BLOCK)
            continue;
        if (flow->claim[source] != value)
            return "the phi names a block that does not lead here, or names one twice";
        if (!is_available(flow, phi->operands[index], source))
            return "an operand of the phi is not defined on every path to the block it comes from";
        flow->claim[source] = 0;
        named++;
    }
    return named < predecessors->count ? "the phi lacks a value for a block that leads here" : NULL;
}

static Fault check_phis(const Flow *flow, Block block) {
    FOR_EACH_VALUE(flow->function, block, value) {
        if (node_at(flow->function, value)->operation != CGEN_OP_PHI)
            break;
        const char *cause = check_phi(flow, value, &flow->graph->blocks[block].predecessors);
        if (cause)
            return (Fault){value, cause};
    }
    return (Fault){0};
}

Fault check_flow(const Function *function, const Graph *graph) {
    const Ids *to_entry = &graph->blocks[ENTRY_BLOCK].predecessors;
    if (to_entry->count)
        return (Fault){terminator_of(function, to_entry->items[0]),
                       "no branch may lead to the entry block"};
    Arena *scratch = &function->compilation->scratch;
    Flow flow = {function, graph, NEW_ARRAY(scratch, uint32_t, function->values.count),
                 NEW_ARRAY(scratch, uint32_t, function->blocks.count)};
    const Block *preorder = dominator_preorder(graph, scratch);
    Fault fault = {0};
    for (uint32_t index = 0; index < graph->order.count && !fault.value; index++)
        fault = check_uses(&flow, preorder[index]);
    for (uint32_t index = 0; index < graph->order.count && !fault.value; index++)
        fault = check_phis(&flow, graph->order.items[index]);
    return fault;
}

static const char *check_place(const Function *function, Block block, Value value) {
    const Instruction *instruction = instruction_at(function, value);
    const Node *node = &instruction->node;
    uint32_t properties = operator_properties(function->compilation, node->operation);
    Value last = instruction->next ? instruction_at(function, instruction->next)->previous
                                   : terminator_of(function, block);
    if (instruction->block != block || last != value)
        return "the block's list is broken";
    if (!instruction->next != !!(properties & CGEN_OPERATOR_TERMINATOR))
        return "a block has one terminator, which ends it";
    if (node->operation == CGEN_OP_PHI && instruction->previous &&
        node_at(function, instruction->previous)->operation != CGEN_OP_PHI)
        return "phis come first in a block";
    if (!function_may_have(function, node->operation))
        return "its operator has not been noted";
    if (node->operation < CGEN_OP_PARAMETER || node->operation == OP_REPLACED)
        return "this cannot lie in a block";
    for (uint32_t index = 0; index < node->operand_count; index++)
        if (node_at(function, node->operands[index])->operation == OP_REPLACED)
            return "an operand has been replaced";
    for (uint32_t index = 0; node->operation != CGEN_OP_PHI && index < node_block_count(node);
         index++)
        if (!terminator_of(function, node_blocks(node)[index]))
            return "it leads to a removed block";
    return node->operation < CGEN_OP_INTRINSIC ? check_types(function, node, false) : NULL;
}

static _Noreturn void fail_with(const Function *function, Fault fault) {
    Compilation *compilation = function->compilation;
    Text text = {0};
    print_ir_instruction((Writer){&compilation->scratch, &text}, function, fault.value);
    fail(compilation, instruction_at(function, fault.value)->location,
         "internal error: bad IR in '%s' at `%.*s`: %s",
         symbol_at(compilation->module, function->symbol)->name, (int)text.count, text.items,
         fault.cause);
}

void verify_function(const Function *function) {
    for (Block block = ENTRY_BLOCK; block < function->blocks.count; block++) {
        FOR_EACH_VALUE(function, block, value) {
            const char *cause = check_place(function, block, value);
            if (cause)
                fail_with(function, (Fault){value, cause});
        }
    }
    Arena *scratch = &function->compilation->scratch;
    ArenaMark mark = arena_mark(scratch);
    Graph graph = graph_build(function, scratch);
    Fault fault = check_flow(function, &graph);
    if (fault.value)
        fail_with(function, fault);
    arena_release(scratch, mark);
}
