/* Atomics and barriers. Where lanes meet in a word, they all apply one operation whose order does
 * not matter. What such an atomic returns does depend on the order, so only a sum of it is kept:
 * that of new² - old² over all lanes, in which all but the first and the last value cancel. */
#include "generator.h"

#include <string.h>

/* The shared slice of the output: words to exchange, then two sums, then counters. */
enum { SUMS = MOST_LANES * 4, COUNTERS = SUMS + 16, COUNTER_BYTES = 32 };

static const char *const commuting[] = {"add", "add",  "sub",  "and", "or",
                                        "xor", "umin", "umax", "min", "max"};

static const char *any_scope(Generator *g) {
    return WORD_OF(g, "", "syncscope(\"agent\")", "syncscope(\"workgroup\")");
}

static const char *any_ordering(Generator *g) {
    const char *scope = any_scope(g);
    return format(g, "%s %s", scope,
                  WORD_OF(g, "monotonic", "monotonic", "monotonic", "acq_rel", "seq_cst"));
}

static Value compare_and_swap(Generator *g, Value place, Value value) {
    Value seen = emit(g, value.type, "load %T, %V", value.type, place);
    Value expected = emit(g, value.type, "xor %V, %v", seen, expand(g, value.type, "(and _ 1)", 0));
    Value both = emit(g, value.type, "cmpxchg %V, %V, %V %s monotonic", place, expected, value,
                      any_ordering(g));
    offer(g, emit(g, INT(1), "extractvalue {%T, i1} %v, 1", value.type, both));
    return emit(g, value.type, "extractvalue {%T, i1} %v, 0", value.type, both);
}

bool own_atomic_statement(Generator *g) {
    note(g, TRAIT_ATOMIC);
    Value value = operand(g, INT(ONE_OF(g, 32, 32, 32, 32, 64, 64, 16, 8)), 1);
    Value place = own_place(g, value.type.bits / 8, value.type.bits / 8);
    const char *name = chance(g, 50) ? PICK(g, commuting)
                                     : WORD_OF(g, "xchg", "nand", "uinc_wrap", "udec_wrap",
                                               "usub_cond", "usub_sat");
    g->is_uniform = false;
    Value old = chance(g, 20) ? compare_and_swap(g, place, value)
                              : emit(g, value.type, "atomicrmw %s %V, %V %s", name, place, value,
                                     any_ordering(g));
    if (chance(g, 70))
        offer(g, old);
    return true;
}

static Value shared_place(Generator *g, int offset) {
    return emit(g, POINTER_TO(GLOBAL), "getelementptr inbounds i8, ptr addrspace(1) %out, i32 %d",
                offset);
}

static void add_to_sum(Generator *g, const char *name, Value old, Value value) {
    Type type = old.type;
    bool is_extreme = strstr(name, "m");
    Value new = is_extreme ? emit(g, type, "call %T @llvm.%s%s.%M(%V, %V)", type,
                                  *name == 'm' ? "s" : "", name, type, old, value)
                           : emit(g, type, "%s %V, %v", name, old, value);
    Value sum = emit(g, type, "add %V, %v", new, old);
    Value change = emit(g, type, "mul %V, %v", sum, emit(g, type, "sub %V, %v", new, old));
    emit(g, type, "atomicrmw add %V, %V monotonic", shared_place(g, SUMS + type.bits / 64 * 8),
         change);
}

/* One of four elements from `base` on: a fixed one, a uniform one, or any. */
static Value contended_place(Generator *g, Value base, Type type) {
    choose_uniformity(g);
    Value index = expand(g, INT(32), chance(g, 50) ? "0|1|2|3" : "(and _ 3)", 0);
    return emit(g, base.type, "getelementptr inbounds %T, %V, %V", type, base, index);
}

/* All updates of a word must be summed or none, so each operation comes in two kinds. */
enum { CONTENTIONS = 2 * G_N_ELEMENTS(commuting) };

static void contend(Generator *g, Value base, Type type, int contention) {
    const char *name = commuting[contention / 2];
    note(g, TRAIT_ATOMIC);
    Value value = chance(g, 20) ? number(g, type, 1) : operand(g, type, 1);
    Value place = contended_place(g, base, type);
    Value old = emit(g, type, "atomicrmw %s %V, %V %s", name, place, value, any_ordering(g));
    if (contention % 2)
        add_to_sum(g, name, old, value);
}

static void read_exchange(Generator *g) {
    Value base = g->context.exchange;
    Value index = expand(g, INT(32), format(g, "(urem _ %d)", g->program->lanes), 0);
    Value place = emit(g, base.type, "getelementptr inbounds i32, %V, %V", base, index);
    offer(g, emit(g, INT(32), "load i32, %V", place));
}

bool shared_statement(Generator *g) {
    if (g->context.sharing == SHARING_READS) {
        read_exchange(g);
    } else if (g->context.sharing == SHARING_ATOMICS) {
        contend(g, g->context.exchange, INT(32), g->context.contention);
    } else if (allows(g, TRAIT_ATOMIC)) {
        int contention = below(g, CONTENTIONS), is_wide = chance(g, 25);
        Value base = shared_place(g, COUNTERS + (2 * contention + is_wide) * COUNTER_BYTES);
        contend(g, base, INT(32 << is_wide), contention);
    } else {
        return false;
    }
    return true;
}

static void barrier(Generator *g) {
    emit_effect(g, "fence syncscope(\"workgroup\") release");
    emit_effect(g, "call void @llvm.amdgcn.s.barrier()");
    emit_effect(g, "fence syncscope(\"workgroup\") acquire");
}

/* Each lane writes its word. Between two barriers, all may then read or update any. */
bool barrier_statement(Generator *g) {
    Context outer = g->context;
    if (!outer.has_everyone || g->has_exited || outer.sharing)
        return false;
    note(g, TRAIT_BARRIER);
    Value base = {POINTER_TO(GLOBAL), "%out"};
    if (chance(g, 70)) {
        note(g, TRAIT_LDS);
        base = (Value){POINTER_TO(LOCAL), format(g, "@exchange%N")};
    }
    g->is_uniform = false;
    Value word = emit(g, base.type, "getelementptr inbounds i32, %V, i32 %id", base);
    emit_effect(g, "store %V, %V", operand(g, INT(32), 1), word);
    barrier(g);
    g->context.depth++;
    g->context.exchange = base;
    g->context.sharing = ONE_OF(g, SHARING_READS, SHARING_READS, SHARING_ATOMICS);
    g->context.contention = below(g, CONTENTIONS);
    choose_uniformity(g);
    shared_statement(g);
    statements(g, below(g, 25));
    barrier(g);
    g->is_uniform = false;
    if (g->context.sharing == SHARING_ATOMICS)
        offer(g, emit(g, INT(32), "load i32, %V", word));
    g->context = outer;
    return true;
}
