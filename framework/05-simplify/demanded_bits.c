/* A walk backward that knows which bits of each integer its users read. Masks and extensions that
 * change only other bits go, and so does the upper half of an i64 that nothing looks at. */
#include "05-simplify/passes.h"
#include "05-simplify/rules.h"

typedef struct Demand {
    uint64_t bits; /* all or none, for what is not a small integer */
    Value user;    /* the only one, or SEVERAL */
} Demand;

#define SEVERAL UINT32_MAX

typedef struct Trimmer {
    Function *function;
    ARRAY(Demand) demands; /* by Value */
    bool has_narrowed;
} Trimmer;

static void cover_new_values(Trimmer *trimmer) {
    EXTEND(scratch_of(trimmer->function), trimmer->demands, trimmer->function->values.count);
}

static void demand(Trimmer *trimmer, Value value, uint64_t bits, Value user) {
    Demand *entry = &trimmer->demands.items[value];
    entry->bits |= bits;
    entry->user = user | SEVERAL * !!entry->user;
}

static uint64_t up_to_highest(uint64_t bits) {
    return bits ? UINT64_MAX >> __builtin_clzll(bits) : 0;
}

static uint64_t demand_of_shift(const Form *shift, uint64_t bits) {
    uint32_t width = CGEN_WIDTH_OF(shift->type);
    uint32_t amount = (uint32_t)(shift->constant % width);
    if (shift->operation == CGEN_OP_SHL)
        return shift->has_constant ? bits >> amount : up_to_highest(bits);
    if (!shift->has_constant)
        return UINT64_MAX;
    bool reads_sign = shift->operation == CGEN_OP_ASHR && bits > low_bits(width - amount);
    return bits << amount | (uint64_t)reads_sign << (width - 1);
}

/* Which bits of an operand decide these bits of the result. */
static uint64_t demand_on(const Function *function, const Node *node, const Form *form,
                          uint32_t index, uint64_t bits) {
    switch (node->operation) {
    case CGEN_OP_AND:
        return form->has_constant ? bits & form->constant : bits;
    case CGEN_OP_OR: /* a disjoint one may be taken for a sum */
        return form->has_constant && !(node->flags & CGEN_FLAG_DISJOINT) ? bits & ~form->constant
                                                                         : bits;
    case CGEN_OP_XOR:
    case CGEN_OP_PHI:
        return bits;
    case CGEN_OP_SELECT:
        return index ? bits : 1;
    case CGEN_OP_ADD:
    case CGEN_OP_SUB:
    case CGEN_OP_MUL:
        return up_to_highest(bits);
    case CGEN_OP_SHL:
    case CGEN_OP_LSHR:
    case CGEN_OP_ASHR:
        return index ? CGEN_WIDTH_OF(node->type) - 1 : demand_of_shift(form, bits);
    case CGEN_OP_FSHL:
    case CGEN_OP_FSHR:
        return index == 2 ? CGEN_WIDTH_OF(node->type) - 1 : UINT64_MAX;
    case CGEN_OP_PART:
        return node->detail.index == 1 ? bits << 32 : bits;
    case CGEN_OP_PACK:
        return node->type == CGEN_I64 && index ? bits >> 32 : bits;
    case CGEN_OP_BITCAST:
        return low_bits(type_bits(function->compilation->module, node->type));
    case CGEN_OP_STORE:
        return index ? low_bits(node->detail.access.bytes * 8U) : UINT64_MAX;
    default:
        return UINT64_MAX;
    }
}

static Value narrow_to_word(Function *function, const Form *form, uint64_t bits) {
    bool is_shift = form->operation == CGEN_OP_SHL || form->operation == CGEN_OP_LSHR;
    bool is_arithmetic = form->operation >= CGEN_OP_ADD && form->operation <= CGEN_OP_MUL;
    if (!is_arithmetic && !(is_shift && form->has_constant && form->constant < 32))
        return 0;
    if (form->operation == CGEN_OP_LSHR && bits << form->constant >> 32)
        return 0;
    Value left = build_word(function, form->left, 0);
    Value right = is_shift ? form->right : build_word(function, form->right, 0);
    Value low = build_binary(function, form->operation, left, right);
    return build_pair(function, low, value_undef(function, CGEN_I32));
}

/* A value that agrees with this one in the demanded bits, which are not all of them. */
static Value trim(Trimmer *trimmer, Value value, uint64_t bits) {
    Function *function = trimmer->function;
    if (!bits)
        return value_undef(function, type_of(function, value));
    Value simplest = simplest_in_bits(function, value, bits);
    Form form = form_of(function, value);
    if (simplest != value || form.type != CGEN_I64 || bits >> 32)
        return simplest;
    cursor_before(function, value);
    Value narrow = narrow_to_word(function, &form, bits);
    trimmer->has_narrowed |= narrow != 0;
    return narrow ? narrow : value;
}

/* A narrow load whose one use extends its sign can do that itself. */
static void absorb_extension(const Trimmer *trimmer, Value load) {
    Function *function = trimmer->function;
    uint32_t bytes = node_at(function, load)->detail.access.bytes;
    Value up = trimmer->demands.items[load].user;
    if (bytes >= 4 || !up || up == SEVERAL || !is_operation(function, up, CGEN_OP_SHL))
        return;
    Value down = trimmer->demands.items[up].user;
    Value amount = operand_of(function, up, 1);
    if (down == SEVERAL || !is_operation(function, down, CGEN_OP_ASHR) ||
        operand_of(function, down, 1) != amount || !is_number(function, amount, 32 - bytes * 8))
        return;
    node_at(function, load)->flags |= CGEN_FLAG_SIGNED;
    forget_facts(function, load);
    value_replace(function, down, load);
}

/* The bits that are not demanded may come to differ, so nothing is promised about them any more. */
static void forget(Function *function, Value value) {
    node_at(function, value)->flags &=
        ~(uint32_t)(CGEN_FLAG_NO_SIGNED_WRAP | CGEN_FLAG_NO_UNSIGNED_WRAP | CGEN_FLAG_DISJOINT |
                    CGEN_FLAG_EXACT);
    forget_facts(function, value);
}

static void demand_operands(Trimmer *trimmer, Value value, uint64_t bits) {
    Function *function = trimmer->function;
    Node *node = node_at(function, value);
    resolve_operands(function, node);
    bool is_bitwise = node->operation >= CGEN_OP_AND && node->operation <= CGEN_OP_ASHR;
    Form form = is_bitwise ? form_of_node(function, node) : (Form){0};
    /* A shift's flags speak of the bits that it drops. */
    if (node->operation >= CGEN_OP_SHL && node->operation <= CGEN_OP_ASHR)
        node->flags = 0;
    if (node->operation >= CGEN_OP_FADD) {
        for (uint32_t index = 0; index < node->operand_count; index++)
            demand(trimmer, node->operands[index], UINT64_MAX, value);
        return;
    }
    for (uint32_t index = 0; index < node->operand_count; index++) {
        Value operand = node->operands[index];
        bool has_bits = is_small_integer(type_of(function, operand));
        demand(trimmer, operand,
               has_bits ? demand_on(function, node, &form, index, bits) : UINT64_MAX, value);
    }
    if (node->operation == CGEN_OP_LOAD)
        absorb_extension(trimmer, value);
}

/* Returns the instruction to visit next, which may have been built just now. */
static Value visit(Trimmer *trimmer, Value value) {
    Function *function = trimmer->function;
    const Node *node = node_at(function, value);
    Demand wanted = trimmer->demands.items[value];
    uint64_t all = is_small_integer(node->type) ? low_bits(CGEN_WIDTH_OF(node->type)) : UINT64_MAX;
    uint64_t bits = wanted.bits & all;
    bool is_used = wanted.user || node_has_effects(function->compilation, node);
    bool may_trim = wanted.user && bits != all &&
                    (node->operation == CGEN_OP_PHI || is_movable(function, node));
    Value trimmed = may_trim ? trim(trimmer, value, bits) : value;
    Value previous = instruction_at(function, value)->previous;
    if (trimmed != value) {
        cover_new_values(trimmer);
        demand(trimmer, trimmed, is_small_integer(type_of(function, trimmed)) ? bits : UINT64_MAX,
               SEVERAL);
        value_replace(function, value, trimmed);
    } else if (is_used) {
        if (may_trim)
            forget(function, value);
        demand_operands(trimmer, value, bits);
    }
    return previous;
}

/* What comes round a loop is passed before the phi that takes it. */
static void demand_carried_values(Trimmer *trimmer, const Graph *graph, Block block) {
    Function *function = trimmer->function;
    FOR_EACH_VALUE(function, block, value) {
        const Node *phi = node_at(function, value);
        if (phi->operation != CGEN_OP_PHI)
            break;
        for (uint32_t index = 0; index < phi->operand_count; index++)
            if (graph->blocks[node_blocks(phi)[index]].position >= graph->blocks[block].position)
                demand(trimmer, operand_of(function, value, index), UINT64_MAX, SEVERAL);
    }
}

static void fold_parts_again(Function *function) {
    for (Value value = 1; value < function->values.count; value++) {
        if (is_operation(function, value, CGEN_OP_PART) && instruction_at(function, value)->block) {
            resolve_operands(function, node_at(function, value));
            cursor_before(function, value);
            fold_value(function, value);
        }
    }
}

void trim_undemanded_bits(Function *function, const Graph *graph) {
    ArenaMark mark = arena_mark(scratch_of(function));
    Trimmer trimmer = {.function = function};
    RESERVE(scratch_of(function), trimmer.demands,
            function->values.count + function->values.count / 8);
    cover_new_values(&trimmer);
    for (uint32_t position = 0; position < graph->order.count; position++)
        demand_carried_values(&trimmer, graph, graph->order.items[position]);
    for (uint32_t position = graph->order.count; position--;)
        for (Value value = terminator_of(function, graph->order.items[position]); value;)
            value = visit(&trimmer, value);
    if (trimmer.has_narrowed)
        fold_parts_again(function);
    arena_release(scratch_of(function), mark);
}
