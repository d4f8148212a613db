/* One walk down the dominator tree that folds each instruction, after all that it depends on. In a
 * legal function it also numbers values, and lets a load reuse what was last loaded or stored. */
#include "05-simplify/numbering.h"
#include "05-simplify/passes.h"
#include "05-simplify/rules.h"
#include "05-simplify/strength.h"

enum { RECENT_ACCESSES = 64 };

typedef struct RecentAccess {
    Value access;
    uint32_t era;
} RecentAccess;

typedef struct Walk {
    Function *function;
    const Graph *graph;
    uint32_t era;                         /* advances wherever memory may change */
    RecentAccess recent[RECENT_ACCESSES]; /* by address */
    Progressions progressions;
    bool has_known_branch;
} Walk;

/* Undef may stand for the other operand only if that is there on every path. */
static Value only_operand(const Walk *walk, Value phi) {
    Function *function = walk->function;
    const Node *node = node_at(function, phi);
    Value only = 0;
    bool has_undef = false;
    for (uint32_t index = 0; index < node->operand_count; index++) {
        Value operand = node->operands[index];
        if (is_undef(function, operand))
            has_undef = true;
        else if (operand != phi && operand != only && only)
            return 0;
        else if (operand != phi)
            only = operand;
    }
    if (!only)
        return value_undef(function, node->type);
    Block home = instruction_at(function, only)->block;
    Block here = instruction_at(function, phi)->block;
    return !has_undef || !home || (home != here && graph_dominates(walk->graph, home, here)) ? only
                                                                                             : 0;
}

static void fold_phi(const Walk *walk, Value phi) {
    Value only = only_operand(walk, phi);
    if (only)
        value_replace(walk->function, phi, only);
}

static void fold_branch(Walk *walk, const Node *branch) {
    Form condition = form_of(walk->function, branch->operands[0]);
    walk->has_known_branch |= condition.operation == CGEN_OP_CONSTANT;
    if (branch->operation == CGEN_OP_BRANCH && is_with_constant(&condition, CGEN_OP_XOR) &&
        condition.constant) {
        Block *targets = node_blocks(branch);
        Block first = targets[0];
        targets[0] = targets[1];
        targets[1] = first;
        branch->operands[0] = condition.left;
    }
}

/* What a load must give after an earlier access, or 0. */
static Value forwarded(const Function *function, Value earlier, const Node *load) {
    const Node *access = node_at(function, earlier);
    if (access->operands[0] != load->operands[0] ||
        access->detail.access.space != load->detail.access.space ||
        access->detail.access.bytes != load->detail.access.bytes)
        return 0;
    Value value = access->operation == CGEN_OP_LOAD ? earlier : access->operands[1];
    bool is_whole = load->detail.access.bytes == type_words(function, load->type) * 4;
    bool extends_alike = value == earlier && !((access->flags ^ load->flags) & CGEN_FLAG_SIGNED);
    return type_of(function, value) == load->type && (is_whole || extends_alike) ? value : 0;
}

static void pass_access(Walk *walk, Value value) {
    const Node *node = node_at(walk->function, value);
    RecentAccess *recent = &walk->recent[node->operands[0] % RECENT_ACCESSES];
    walk->era += node->operation == CGEN_OP_STORE;
    Value known = recent->era == walk->era ? forwarded(walk->function, recent->access, node) : 0;
    if (known)
        value_replace(walk->function, value, known);
    else
        *recent = (RecentAccess){value, walk->era};
}

static void visit(Walk *walk, Value value) {
    Function *function = walk->function;
    const Node *node = node_at(function, value);
    resolve_operands(function, node);
    if (node->operation == CGEN_OP_PHI) {
        fold_phi(walk, value);
    } else if (node->operation == CGEN_OP_BRANCH || node->operation == CGEN_OP_SWITCH) {
        fold_branch(walk, node);
    } else if (is_plain_access(node) && !is_invariant_load(node)) {
        if (function->folder->is_legal)
            pass_access(walk, value);
    } else {
        walk->era += node_has_effects(function->compilation, node);
        cursor_before(function, value);
        bool may_progress = function->folder->is_legal && node->type == CGEN_I32 &&
                            (node->operation == CGEN_OP_ADD || node->operation == CGEN_OP_MUL);
        if (!may_progress || !reduce_strength(&walk->progressions, function, walk->graph, value))
            fold_value(function, value);
    }
}

bool fold_function(Function *function, const Graph *graph) {
    ArenaMark mark = arena_mark(scratch_of(function));
    Numbering numbering = {.graph = graph};
    Folder *folder = folder_of(function);
    folder->numbering = folder->is_legal ? &numbering : NULL;
    folder->facts.count = 0;
    Walk walk = {.function = function, .graph = graph};
    const Block *order = dominator_preorder(graph, scratch_of(function));
    for (uint32_t position = 0; position < graph->order.count; position++) {
        walk.era++;
        FOR_EACH_VALUE(function, order[position], value) {
            visit(&walk, value);
        }
    }
    folder->numbering = NULL;
    arena_release(scratch_of(function), mark);
    return walk.has_known_branch;
}
