/* Control flow: nested statements, and graphs of blocks that branch to each other at will. */
#include "generator.h"

enum { MOST_DEPTH = 4, MOST_REPEATS = 8, MOST_GRAPH_BLOCKS = 8, FUEL = 3 };

static bool may_nest(Generator *g) {
    return below(g, MOST_DEPTH) >= g->context.depth - g->is_terse;
}

static int body_size(Generator *g) {
    if (g->is_terse && g->context.depth == 1 && g->context.repeats > 1)
        return ONE_OF(g, 16, 30, 50); /* room for a loop in a loop */
    return ONE_OF(g, 0, 1, 1, 8, 16, 40) / (1 + g->context.depth / 2);
}

/* A phi that is wrongly taken for uniform shows best in a branch. */
static Value test_of_phi(Generator *g) {
    for (const Block *block = g->block; block; block = block->dominator) {
        for (const Phi *phi = block->phis; phi < block->phis + block->phi_count; phi++) {
            Type type = phi->value.type;
            if (!phi->is_uniform || type.kind != INTEGER || type.length || chance(g, 30))
                continue;
            return type.bits == 1 ? phi->value : emit(g, INT(1), "trunc %V to i1", phi->value);
        }
    }
    return (Value){0};
}

static Value condition(Generator *g) {
    note(g, g->is_uniform ? TRAIT_UNIFORM_BRANCH : TRAIT_DIVERGENT_BRANCH);
    Value test = g->is_uniform && chance(g, 50) ? test_of_phi(g) : (Value){0};
    if (test.text)
        return test;
    return chance(g, 40) ? expand(g, INT(1), "(icmp.eq|icmp.ne i32:(and _ 1|2|3|4|32) 0)", 1)
                         : operand(g, INT(1), 2);
}

/* A number that is sure to be the same in all lanes, unlike those of the pool. */
static Value kernel_bits(Generator *g, int mask) {
    Value shifted = emit(g, INT(32), "lshr i32 %first, %d", below(g, 30));
    return emit(g, INT(32), "and %V, %d", shifted, mask);
}

static bool keeps_everyone(Generator *g) {
    return g->context.has_everyone && (allows(g, TRAIT_BARRIER) || allows(g, TRAIT_LANES)) &&
           chance(g, 40);
}

static void arm(Generator *g, Block *block, Block *next) {
    enter(g, block);
    statements(g, body_size(g));
    jump(g, next);
}

bool if_statement(Generator *g) {
    if (!may_nest(g))
        return false;
    Context outer = g->context;
    g->context.has_everyone = keeps_everyone(g);
    g->context.depth++;
    Value test = g->context.has_everyone ? emit(g, INT(1), "icmp ne %V, 0", kernel_bits(g, 3))
                                         : condition(g);
    Block *join = new_join(g, g->is_uniform), *first = new_block(g);
    Block *second = chance(g, 45) ? new_block(g) : join;
    bool is_swapped = chance(g, 30);
    branch(g, test, is_swapped ? second : first, is_swapped ? first : second);
    arm(g, first, join);
    if (second != join)
        arm(g, second, join);
    enter(g, join);
    g->context = outer;
    return true;
}

static Context enter_unstructured(Generator *g) {
    Context outer = g->context;
    g->context.has_everyone = g->context.is_structured = false;
    g->context.depth++;
    return outer;
}

/* The last target is the default. */
static void write_switch(Generator *g, Block **targets, int count) {
    note(g, g->is_uniform ? TRAIT_UNIFORM_BRANCH : TRAIT_DIVERGENT_BRANCH);
    Value selector = expand(g, INT(ONE_OF(g, 32, 32, 32, 8, 64)), "(and _ 7)", 1);
    const char *cases = "";
    int value = below(g, 2);
    for (int i = 0; i < count; i++) {
        bool is_default = i == count - 1;
        int labels = is_default ? 0 : ONE_OF(g, 1, 1, 2);
        add_edges(g, targets[i], labels + is_default);
        for (; labels > 0; labels--, value += ONE_OF(g, 1, 1, 2))
            cases = format(g, "%s %T %d, %B", cases, selector.type, value, targets[i]);
    }
    terminate(g, format(g, "switch %V, %B [%s ]", selector, targets[count - 1], cases));
}

bool switch_statement(Generator *g) {
    if (!may_nest(g))
        return false;
    Context outer = enter_unstructured(g);
    g->context.depth++;
    int count = 2 + below(g, 3);
    Block *targets[5];
    for (int i = 0; i < count; i++)
        targets[i] = new_block(g);
    targets[count] = new_join(g, g->is_uniform);
    write_switch(g, targets, count + chance(g, 60));
    for (int i = 0; i < count; i++)
        arm(g, targets[i], targets[chance(g, 20) ? i + 1 : count]);
    enter(g, targets[count]);
    g->context = outer;
    return true;
}

/* ---- Counted loops ---- */

typedef struct Counter {
    Value start, end;
    int step, limit;
    const char *flags, *test;
    bool is_uniform;
} Counter;

/* It takes one to four steps, up or down. One of 8 bits starts anywhere, and may wrap. */
static Counter plan_counter(Generator *g) {
    Type type = INT(g->context.has_everyone ? 32 : ONE_OF(g, 32, 32, 32, 32, 64, 16, 8));
    Counter counter = {.step = ONE_OF(g, 1, 1, 1, 2, 3), .limit = 256, .flags = "", .test = "ne"};
    Value distance = number(g, type, (int64_t)counter.step * (1 + below(g, 4)));
    if (chance(g, 70)) {
        Value more = g->context.has_everyone ? kernel_bits(g, 3) : expand(g, type, "(and _ 3)", 0);
        distance = emit(g, type, "add nuw nsw %V, 1", more);
        counter.step = 1;
    }
    bool is_from_zero = type.bits > 8 && chance(g, 60);
    counter.start = expand(g, type, is_from_zero ? "0" : type.bits > 8 ? "(and _ 15)" : "_", 0);
    counter.end = is_from_zero ? distance : emit(g, type, "add %V, %v", counter.start, distance);
    counter.is_uniform = g->is_uniform;
    if (type.bits == 8)
        return counter;
    counter.limit = is_from_zero ? 13 : 28;
    if (chance(g, 25))
        return (Counter){counter.end,           counter.start, -counter.step, counter.limit,
                         WORD_OF(g, "", "nsw"), "sgt",         g->is_uniform};
    counter.is_uniform |= is_from_zero;
    counter.flags = WORD_OF(g, "", "nsw", "nuw nsw");
    counter.test = WORD_OF(g, "ne", "ult", "slt");
    return counter;
}

/* A phi of the header, whose value `next` the latch will compute. */
static Value recurrence(Generator *g, Value start, Block *before, Value next, Block *latch) {
    return emit(g, next.type, "phi %T [%v, %s%s], [%v, %s%s]", next.type, start, "%", before->label,
                next, "%", latch->label);
}

static void write_loop(Generator *g, Counter counter, Block *header, Block *after) {
    Block *before = g->block, *latch = g->context.continue_to = new_block(g);
    Value next = new_name(g, counter.start.type), further = new_name(g, POINTER_TO(GLOBAL));
    jump(g, header);
    enter(g, header);
    g->is_uniform = counter.is_uniform;
    Value now = g->context.counter = offer(g, recurrence(g, counter.start, before, next, latch));
    g->context.counter_limit = counter.limit;
    Value cursor = {further.type, WORD_OF(g, "%in", "%row", NULL, NULL, NULL)};
    g->context.cursor = cursor.text ? recurrence(g, cursor, before, further, latch) : cursor;
    statements(g, 1 + body_size(g));
    jump(g, latch);
    enter(g, latch);
    /* Tells the host's lanes to wait for each other before the next round. */
    if (allows(g, TRAIT_LANES) && g->context.is_structured)
        emit_effect(g, "call void @llvm.amdgcn.wave.barrier()");
    if (cursor.text)
        emit_effect(g, "%v = getelementptr inbounds i8, %V, i64 %d", further, g->context.cursor,
                    ONE_OF(g, 4, 8, 12, 256));
    emit_effect(g, "%v = add %s %V, %d", next, counter.flags, now, counter.step);
    branch(g, emit(g, INT(1), "icmp %s %V, %v", counter.test, next, counter.end), header, after);
    enter(g, after);
}

/* What is uniform in the loop stays so for the pool, even if lanes leave in different rounds. */
bool loop_statement(Generator *g) {
    if (!may_nest(g) || g->context.repeats > MOST_REPEATS)
        return false;
    note(g, TRAIT_LOOP);
    Context outer = g->context;
    bool has_jumps = chance(g, 35);
    g->context.has_everyone = !has_jumps && keeps_everyone(g);
    g->context.is_structured &= !has_jumps;
    g->context.depth++;
    g->context.repeats *= 3;
    if (g->is_terse && outer.repeats > 1)
        g->is_uniform = chance(g, 25);
    Counter counter = plan_counter(g);
    Block *header = new_join(g, true), *after = has_jumps ? new_join(g, true) : new_block(g);
    g->context.break_to = has_jumps ? after : NULL;
    write_loop(g, counter, header, after);
    g->context = outer;
    return true;
}

void return_from_function(Generator *g) {
    terminate(g,
              g->is_kernel ? "ret void" : format(g, "ret %V", operand(g, g->signature.result, 1)));
}

/* A break, a continue or a return. No lane returns while others may still come to a barrier. */
bool leave_statement(Generator *g) {
    const Context *context = &g->context;
    bool is_awaited = (allows(g, TRAIT_BARRIER) || allows(g, TRAIT_LANES)) &&
                      (context->repeats > 1 || context->sharing);
    bool returns = allows(g, TRAIT_EXIT) && !is_awaited && chance(g, 25);
    if (!returns && !context->break_to)
        return false;
    Value test = condition(g);
    Block *rest = new_block(g);
    if (returns) {
        note(g, TRAIT_EXIT);
        g->has_exited = true;
        Block *exit = new_block(g);
        branch(g, emit(g, INT(1), "and %V, %v", test, condition(g)), exit, rest);
        enter(g, exit);
        return_from_function(g);
    } else {
        branch(g, test, chance(g, 60) ? context->break_to : context->continue_to, rest);
    }
    enter(g, rest);
    return true;
}

/* ---- Graphs ---- */

typedef struct Graph {
    Block *blocks[MOST_GRAPH_BLOCKS + 1];       /* the last is the way out */
    uint32_t dominators[MOST_GRAPH_BLOCKS + 1]; /* by forward edges, as sets */
    bool is_reentered[MOST_GRAPH_BLOCKS];
    int count;
    Value fuel; /* a stack object: each backward edge takes one */
} Graph;

static Block *forward_edge(Graph *graph, int from, int to) {
    graph->dominators[to] &= graph->dominators[from] | 1U << to;
    return graph->blocks[to];
}

static void branch_back(Generator *g, Graph *graph, int from, int to) {
    Value test = condition(g), fuel = emit(g, INT(32), "load i32, %V", graph->fuel);
    emit_effect(g, "store %V, %V", emit(g, INT(32), "add %V, -1", fuel), graph->fuel);
    test = emit(g, INT(1), "and %V, %v", test, emit(g, INT(1), "icmp sgt %V, 0", fuel));
    if (!(graph->dominators[from] >> to & 1))
        note(g, TRAIT_IRREDUCIBLE);
    branch(g, test, graph->blocks[to], forward_edge(graph, from, from + 1));
}

static void leave_graph_block(Generator *g, Graph *graph, int index) {
    choose_uniformity(g);
    int earlier = below(g, index + 1), room = graph->count - index - 1;
    if (graph->is_reentered[earlier] && chance(g, 70)) {
        branch_back(g, graph, index, earlier);
        return;
    }
    int later = room ? index + 2 + below(g, room) : index + 1;
    if (!room || (graph->blocks[index + 1]->dominator && chance(g, 25))) {
        jump(g, forward_edge(graph, index, later));
        return;
    }
    Block *targets[] = {forward_edge(graph, index, index + 1), forward_edge(graph, index, later)};
    int first = below(g, 2);
    if (chance(g, 15))
        write_switch(g, targets, 2);
    else
        branch(g, condition(g), targets[first], targets[!first]);
}

bool graph_statement(Generator *g) {
    if (g->context.depth > 1 || g->context.repeats > MOST_REPEATS)
        return false;
    note(g, TRAIT_GRAPH);
    Context outer = enter_unstructured(g);
    g->context.depth++;
    g->context.repeats *= FUEL;
    Graph graph = {.count = 2 + below(g, MOST_GRAPH_BLOCKS - 1)};
    Block *before = g->block;
    g->block = g->blocks->pdata[0];
    graph.fuel = emit(g, POINTER_TO(PRIVATE), "alloca i32, addrspace(5)");
    g->block = before;
    emit_effect(g, "store i32 %d, %V", FUEL, graph.fuel);
    for (int i = 0; i <= graph.count; i++) {
        graph.blocks[i] = chance(g, 50) ? new_join(g, g->is_uniform) : new_block(g);
        graph.dominators[i] = i ? ~0U : 1;
    }
    int second = 1 + below(g, graph.count);
    graph.dominators[second] = 1U << second;
    branch(g, condition(g), graph.blocks[0], graph.blocks[second]);
    for (int i = 0; i < graph.count; i++) {
        graph.is_reentered[i] = chance(g, 50);
        if (graph.is_reentered[i])
            graph.blocks[i]->dominator = before;
        enter(g, graph.blocks[i]);
        statements(g, ONE_OF(g, 0, 0, 1, 1, 8));
        leave_graph_block(g, &graph, i);
    }
    enter(g, graph.blocks[graph.count]);
    g->context = outer;
    return true;
}
