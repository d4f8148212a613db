/* Values that advance by the same amount in every round of a loop. One that takes a multiplication
 * to compute becomes a counter of its own, and a test of a counter for its last value looks at the
 * advanced one, so that the old one need not outlive it. All arithmetic here may wrap. */
#include "05-simplify/passes.h"
#include "05-simplify/rules.h"

/* A new counter holds a register throughout, and unrolled loops have too many candidates. */
enum { NEW_COUNTER_LIMIT = 3, INDUCTION_LIMIT = 32 };

typedef struct Induction {
    Value value;
    Value start, step; /* outside the loop; 0 until they are needed */
    uint8_t varying;   /* the operand that is the induction before it in the chain */
    uint8_t earlier;   /* that one's index; a counter's own */
    bool multiplies, is_needed;
} Induction;

typedef struct Loop {
    Function *function;
    const Graph *graph;
    Block header, entry, latch;
    Induction inductions[INDUCTION_LIMIT];
    uint32_t count;
    uint8_t *numbers; /* by Value: one more than its index, if it is an induction of its loop */
} Loop;

static bool is_invariant(const Loop *loop, Value value) {
    Block block = instruction_at(loop->function, value)->block;
    return !block || (block != loop->header && graph_dominates(loop->graph, block, loop->header));
}

static Induction *induction_of(Loop *loop, Value value) {
    uint32_t index = loop->numbers[value] - 1U;
    return index < loop->count && loop->inductions[index].value == value ? &loop->inductions[index]
                                                                         : NULL;
}

static bool may_be_induction(const void *data, Value value) {
    const Loop *loop = data;
    return loop->numbers[value] | is_replaced(loop->function, value);
}

static void add_induction(Loop *loop, Induction induction) {
    loop->inductions[loop->count++] = induction;
    loop->numbers[induction.value] = (uint8_t)loop->count;
}

static Value incoming(const Loop *loop, Value phi, Block source) {
    return operand_of(loop->function, phi, node_blocks(node_at(loop->function, phi))[0] != source);
}

static void note_counter(Loop *loop, Value phi) {
    Form next = form_of(loop->function, incoming(loop, phi, loop->latch));
    Value step = next.left == phi ? next.right : next.right == phi ? next.left : 0;
    if (next.operation == CGEN_OP_ADD && step && is_invariant(loop, step))
        add_induction(loop, (Induction){.value = phi,
                                        .start = incoming(loop, phi, loop->entry),
                                        .step = step,
                                        .earlier = (uint8_t)loop->count});
}

static bool note_derived(Loop *loop, Value value) {
    Form form = form_of(loop->function, value);
    bool is_linear = form.operation >= CGEN_OP_ADD && form.operation <= CGEN_OP_MUL;
    if (!is_linear && form.operation != CGEN_OP_SHL)
        return false;
    uint8_t varying = is_linear && is_invariant(loop, form.left);
    const Induction *earlier = induction_of(loop, varying ? form.right : form.left);
    if (!earlier || !is_invariant(loop, varying ? form.left : form.right))
        return false;
    add_induction(loop,
                  (Induction){.value = value,
                              .varying = varying,
                              .earlier = (uint8_t)(earlier - loop->inductions),
                              .multiplies = earlier->multiplies || form.operation == CGEN_OP_MUL});
    return true;
}

static void note_uses(Loop *loop, Value user) {
    for (uint32_t index = 0; index < node_at(loop->function, user)->operand_count; index++) {
        Induction *used = induction_of(loop, operand_of(loop->function, user, index));
        if (used)
            used->is_needed = true;
    }
}

/* Returns false if the loop has too many. */
static bool find_inductions(Loop *loop, const Ids *blocks) {
    for (uint32_t index = 0; index < blocks->count; index++) {
        FOR_EACH_VALUE(loop->function, blocks->items[index], value) {
            bool is_word = type_of(loop->function, value) == CGEN_I32;
            if (loop->count == INDUCTION_LIMIT)
                return false;
            if (!index && is_operation(loop->function, value, CGEN_OP_PHI)) {
                if (is_word)
                    note_counter(loop, value);
            } else if (!loop->count) {
                return true;
            } else if (!any_operand(node_at(loop->function, value), may_be_induction, loop)) {
                continue;
            } else if (!is_word || !note_derived(loop, value)) {
                note_uses(loop, value);
            }
        }
    }
    return true;
}

/* Builds its first value and its step, at the cursor. */
static void work_out(Loop *loop, Induction *induction) {
    Function *function = loop->function;
    Induction *earlier = &loop->inductions[induction->earlier];
    if (induction->start)
        return;
    work_out(loop, earlier);
    Form form = form_of(function, induction->value);
    Value operands[2] = {form.left, form.right};
    operands[induction->varying] = earlier->start;
    induction->start = build_binary(function, form.operation, operands[0], operands[1]);
    if (form.operation == CGEN_OP_ADD || form.operation == CGEN_OP_SUB)
        operands[!induction->varying] = value_constant(function, CGEN_I32, 0);
    operands[induction->varying] = earlier->step;
    induction->step = build_binary(function, form.operation, operands[0], operands[1]);
}

static Value new_counter(const Loop *loop, const Induction *induction) {
    Function *function = loop->function;
    cursor_before(function, function->blocks.items[loop->header].first);
    Value phi =
        value_insert(function, &(Node){.operation = CGEN_OP_PHI,
                                       .type = CGEN_I32,
                                       .operand_count = 2,
                                       .operands = (Value[]){induction->start, induction->start,
                                                             loop->entry, loop->latch}});
    cursor_before(function, terminator_of(function, loop->latch));
    Value next = value_insert(function, &(Node){.operation = CGEN_OP_ADD,
                                                .type = CGEN_I32,
                                                .operand_count = 2,
                                                .operands = (Value[]){phi, induction->step}});
    node_at(function, phi)->operands[1] = next;
    return phi;
}

static bool replace_products(Loop *loop) {
    Induction *chosen[INDUCTION_LIMIT];
    uint32_t count = 0;
    for (uint32_t index = 0; index < loop->count; index++)
        if (loop->inductions[index].multiplies && loop->inductions[index].is_needed)
            chosen[count++] = &loop->inductions[index];
    if (!count || count > NEW_COUNTER_LIMIT)
        return false;
    cursor_before(loop->function, terminator_of(loop->function, loop->entry));
    for (uint32_t index = 0; index < count; index++)
        work_out(loop, chosen[index]);
    for (uint32_t index = 0; index < count; index++)
        value_replace(loop->function, chosen[index]->value, new_counter(loop, chosen[index]));
    return true;
}

static bool test_advanced_counter(Loop *loop) {
    Function *function = loop->function;
    Value branch = terminator_of(function, loop->latch);
    if (!is_operation(function, branch, CGEN_OP_BRANCH))
        return false;
    Value condition = operand_of(function, branch, 0);
    Form test = form_of(function, condition);
    uint32_t predicate = node_at(function, condition)->detail.predicate;
    if (test.operation != CGEN_OP_ICMP ||
        (predicate != CGEN_EQUAL && predicate != (CGEN_LESS | CGEN_GREATER)))
        return false;
    const Induction *counter = induction_of(loop, test.left);
    if (!counter || !is_operation(function, test.left, CGEN_OP_PHI) ||
        !is_invariant(loop, test.right))
        return false;
    cursor_before(function, terminator_of(function, loop->entry));
    Value end = build_binary(function, CGEN_OP_ADD, test.right, counter->step);
    Value next = incoming(loop, counter->value, loop->latch);
    /* It now matters in the last round too, where it may wrap. */
    node_at(function, next)->flags = 0;
    forget_facts(function, next);
    cursor_before(function, branch);
    Value advanced = value_insert(function, &(Node){.operation = CGEN_OP_ICMP,
                                                    .type = CGEN_I1,
                                                    .operand_count = 2,
                                                    .operands = (Value[]){next, end},
                                                    .detail.predicate = predicate});
    node_at(function, branch)->operands[0] = advanced;
    return true;
}

bool reduce_inductions(Function *function, const Graph *graph) {
    Arena *scratch = scratch_of(function);
    Ids *members = NULL; /* by header: the blocks of its loop that are in no inner one */
    for (uint32_t position = 0; position < graph->order.count; position++) {
        Block block = graph->order.items[position];
        if (!graph->blocks[block].loop)
            continue;
        members = members ? members : NEW_ARRAY(scratch, Ids, function->blocks.count);
        PUSH(scratch, members[graph->blocks[block].loop], block);
    }
    if (!members || graph->is_irreducible)
        return false;
    ARRAY(uint8_t) numbers = {0};
    bool has_changed = false;
    for (uint32_t position = 0; position < graph->order.count; position++) {
        Block header = graph->order.items[position];
        const Ids *predecessors = &graph->blocks[header].predecessors;
        if (!members[header].count || predecessors->count != 2)
            continue;
        EXTEND(scratch, numbers, function->values.count);
        Loop loop = {function,
                     graph,
                     header,
                     predecessors->items[0],
                     predecessors->items[1],
                     .numbers = numbers.items};
        bool is_whole = find_inductions(&loop, &members[header]);
        has_changed |= test_advanced_counter(&loop);
        has_changed |= is_whole && replace_products(&loop);
    }
    return has_changed;
}
