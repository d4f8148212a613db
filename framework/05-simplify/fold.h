/* Building instructions through the algebraic simplifier, and what is known about values' bits.
 *
 * Folding keeps legal IR legal: all that a rule adds is the operation that it was given, on the
 * same type; plain arithmetic, logic and comparisons on i32 and i1; PACK, PART and BITCAST; and
 * COMPOSE or FADD where the type has a BITCAST or an FMA. It looks at operands' own operands, so
 * what is passed in must be well formed, phis apart. A shift whose width is a power of two takes
 * its amount modulo that width, as an integer of any type. */
#ifndef CGEN_SIMPLIFY_FOLD_H
#define CGEN_SIMPLIFY_FOLD_H

#include "03-ir/function.h"

/* Adds the instruction at the cursor, or returns a value that equals it, which it may build there.
 * Interns constants, undef and symbols. A constant operand goes to the right where it can. */
Value fold_build(Function *function, const Node *node);

/* Also for conversions. */
Value build_unary(Function *function, CgenOperator operation, Type type, Value operand);
/* These three give the type of their first operand. */
Value build_binary(Function *function, CgenOperator operation, Value left, Value right);
Value build_ternary(Function *function, CgenOperator operation, Value first, Value second,
                    Value third);
/* The constant has the type of `left` too; the amount of a shift of legal IR does not. */
Value build_with_constant(Function *function, CgenOperator operation, Value left, uint64_t right);
/* ICMP or FCMP, as the operands' type demands. */
Value build_compare(Function *function, uint32_t predicate, Value left, Value right);
Value build_select(Function *function, Value condition, Value chosen, Value otherwise);
Value build_part(Function *function, Type type, Value whole, uint32_t first_word);
Value build_pack(Function *function, Type type, const Value *parts, uint32_t count);

static inline bool is_constant(const Function *function, Value value) {
    return node_at(function, value)->operation == CGEN_OP_CONSTANT;
}

static inline uint64_t constant_bits(const Function *function, Value value) {
    return node_at(function, value)->detail.bits;
}

typedef struct KnownBits {
    uint64_t zeros, ones; /* both within the type's width */
} KnownBits;

/* These two take bounded time, and may be called from any pass. They know nothing of a value that
 * is not a scalar integer of at most 64 bits. */
KnownBits known_bits(Function *function, Value value);
/* How many of the upper bits equal the sign, the sign included. */
uint32_t sign_bits(Function *function, Value value);
/* For a value whose node changes. */
void forget_facts(Function *function, Value value);

/* Resolves all operands, and removes what no effect depends on. Uses the scratch arena. */
void remove_dead_values(Function *function);

#endif
