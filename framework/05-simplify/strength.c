#include "05-simplify/strength.h"

#include "05-simplify/rules.h"

static Term as_product(Function *function, Value factor, Value stride) {
    Form form = form_of(function, factor);
    /* A later term may be needed where this one's promise is broken. */
    form.flags &= ~(uint32_t)CGEN_FLAG_DISJOINT;
    return form.has_constant && is_sum(function, &form)
               ? (Term){.base = form.left, .stride = stride, .step = (uint32_t)form.constant}
               : (Term){.base = factor, .stride = stride};
}

static Term as_sum(const Progressions *progressions, Value product, Value addend) {
    Term term = progressions->products[product % PROGRESSION_SLOTS];
    term.addend = addend;
    return term.value == product ? term : (Term){0};
}

static Term *latest_like(Progressions *progressions, const Term *term) {
    uint32_t hash = ((term->addend * 31 + term->base) * 31 + term->stride) * 0x9e3779b9U;
    return &progressions->latest[hash / (UINT32_MAX / PROGRESSION_SLOTS + 1)];
}

/* The term from an earlier one, if a shift of the stride is all that lies between them; or 0. */
static Value from_earlier(Function *function, const Graph *graph, const Term *term,
                          const Term *earlier) {
    if (earlier->addend != term->addend || earlier->base != term->base ||
        earlier->stride != term->stride)
        return 0;
    Value start = value_resolve(function, earlier->value);
    uint32_t distance = term->step - earlier->step;
    bool is_backward = !is_power_of_two(distance);
    distance = is_backward ? -distance : distance;
    if (!is_power_of_two(distance) ||
        !graph_dominates(graph, instruction_at(function, start)->block, function->cursor.block))
        return 0;
    /* The earlier term may now matter where it wraps. */
    node_at(function, start)->flags &=
        ~(uint32_t)(CGEN_FLAG_NO_SIGNED_WRAP | CGEN_FLAG_NO_UNSIGNED_WRAP);
    forget_facts(function, start);
    Value leap =
        build_shift(function, CGEN_OP_SHL, term->stride, (uint32_t)__builtin_ctz(distance));
    return build_binary(function, is_backward ? CGEN_OP_SUB : CGEN_OP_ADD, start, leap);
}

bool reduce_strength(Progressions *progressions, Function *function, const Graph *graph,
                     Value value) {
    Form form = form_of(function, value);
    if (form.has_constant || is_constant(function, form.left))
        return false;
    Value reduced = 0;
    for (uint32_t side = 0; side < 2 && !reduced; side++) {
        Value first = side ? form.right : form.left;
        Value second = side ? form.left : form.right;
        Term term = form.operation == CGEN_OP_MUL ? as_product(function, first, second)
                                                  : as_sum(progressions, first, second);
        if (!term.stride)
            continue;
        Term *latest = latest_like(progressions, &term);
        reduced = from_earlier(function, graph, &term, latest);
        term.value = reduced ? reduced : value;
        *latest = term;
        if (!term.addend && (!side || reduced || term.step))
            progressions->products[term.value % PROGRESSION_SLOTS] = term;
    }
    if (reduced)
        value_replace(function, value, reduced);
    return reduced;
}
