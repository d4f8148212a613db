/* What the files of the legaliser share.
 *
 * All goes through one function, `legalise`, which takes an instruction of any type and gives a
 * value that equals it. Expansions build through it too, so each is written once, at the type where
 * it is simplest, and is legalised in turn.
 *
 * A value whose type is not legal has a stand-in, which lies in no block and lists what it is made
 * of: a COMPOSE of its members, or a PACK of its bits. Either is turned into the other only where a
 * use asks, so a vector of bytes that is merely moved stays in its words. */
#ifndef CGEN_LEGALISE_LEGALISER_H
#define CGEN_LEGALISE_LEGALISER_H

#include "00-support/bits.h"
#include "05-simplify/fold.h"

#include <cgen/lowering.h>

enum { WORD_BITS = 32, WORD_BYTES = 4 };

/* What the bits above a value hold in its last word. A stand-in's flags are a set of these. */
typedef enum Extension {
    EXTENSION_JUNK = 0,
    EXTENSION_ZEROS = CGEN_FLAG_NO_UNSIGNED_WRAP,
    EXTENSION_SIGNS = CGEN_FLAG_NO_SIGNED_WRAP,
} Extension;

/* A phi of the input, whose operands are filled in once all blocks are legal. */
typedef struct OpenPhi {
    const Value *operands;
    Ids pieces; /* the legal phis that it has become */
} OpenPhi;

/* What a division gave, and the block from which on that is known. */
typedef struct Quotient {
    uint32_t operation;
    Value dividend, divisor;
    Block block;
    Value value;
} Quotient;

typedef struct LegalTypes {
    Type result, operand;
} LegalTypes;

typedef struct Legaliser {
    CgenIrServices services; /* first, so that a hook's context leads back here */
    Compilation *compilation;
    CgenContext *context;
    const CgenLoweringHooks *hooks;
    const Module *module;
    Function *function;
    Arena *arena;
    ARRAY(OpenPhi) phis;
    Value result_address; /* of a result that does not fit in registers; else 0 */
    Quotient quotient;    /* the latest that `divide_by_size` made */
    LegalTypes legal_types[CGEN_OP_IS_FPCLASS + 1]; /* by operator: the latest that were found so */
    bool is_dividing_in_full;
    uint32_t depth; /* of expansions that are building their results */
} Legaliser;

static inline uint32_t smaller(uint32_t first, uint32_t second) {
    return first < second ? first : second;
}

/* legalise.c */

Value legalise(Legaliser *self, const Node *node);
/* For an instruction whose types are legal: the family's `lower`, or else the instruction. */
Value lower_or_keep(Legaliser *self, const Node *node);
/* What an operand of the input has become. A symbol's address is built at the cursor. */
Value legal_operand(Legaliser *self, Value operand);
_Noreturn void fail_to_legalise(Legaliser *self, const Node *node);

#define OPERANDS(...)                   \
    .operands = (Value[]){__VA_ARGS__}, \
    .operand_count = sizeof((Value[]){__VA_ARGS__}) / sizeof(Value)
#define BUILD(self, operator, result, ...) \
    legalise(self, &(Node){.operation = (uint16_t)(operator), .type = (result), __VA_ARGS__})

/* The same instruction on another type and other operands. */
static inline Value rebuild(Legaliser *self, const Node *node, Type type, Value *operands) {
    Node copy = *node;
    copy.type = type;
    copy.operands = operands;
    return legalise(self, &copy);
}

static inline Type type_at(const Legaliser *self, Value value) {
    return type_of(self->function, value);
}

static inline Value constant(Legaliser *self, Type type, uint64_t bits) {
    return value_constant(self->function, type, bits);
}

static inline Value word(Legaliser *self, uint32_t bits) {
    return value_intern(self->function, CGEN_OP_CONSTANT, CGEN_I32, bits);
}

static inline Value convert(Legaliser *self, CgenOperator operation, Type type, Value value) {
    return BUILD(self, operation, type, OPERANDS(value));
}

static inline Value unary(Legaliser *self, CgenOperator operation, Value value) {
    return convert(self, operation, type_at(self, value), value);
}

static inline Value binary(Legaliser *self, CgenOperator operation, Value left, Value right) {
    return BUILD(self, operation, type_at(self, left), OPERANDS(left, right));
}

static inline Value ternary(Legaliser *self, CgenOperator operation, Value first, Value second,
                            Value third) {
    return BUILD(self, operation, type_at(self, first), OPERANDS(first, second, third));
}

static inline Value with_constant(Legaliser *self, CgenOperator operation, Value left,
                                  uint64_t right) {
    return binary(self, operation, left, constant(self, type_at(self, left), right));
}

static inline Value negated(Legaliser *self, Value value) {
    return binary(self, CGEN_OP_SUB, constant(self, type_at(self, value), 0), value);
}

static inline Value compare(Legaliser *self, uint32_t predicate, Value left, Value right) {
    bool is_integer = CGEN_KIND_OF(type_at(self, left)) == CGEN_KIND_INTEGER;
    return BUILD(self, is_integer ? CGEN_OP_ICMP : CGEN_OP_FCMP, CGEN_I1, OPERANDS(left, right),
                 .detail.bits = predicate);
}

static inline Value compare_with(Legaliser *self, uint32_t predicate, Value left, uint64_t right) {
    return compare(self, predicate, left, constant(self, type_at(self, left), right));
}

static inline Value choose(Legaliser *self, Value condition, Value chosen, Value otherwise) {
    return BUILD(self, CGEN_OP_SELECT, type_at(self, chosen),
                 OPERANDS(condition, chosen, otherwise));
}

enum { UNEQUAL = CGEN_LESS | CGEN_GREATER, AT_LEAST = CGEN_GREATER | CGEN_EQUAL };

/* values.c: types, and the two forms of a stand-in */

static inline bool is_legal(Legaliser *self, CgenOperator operation, Type result, Type operand) {
    return self->hooks->is_legal(self->context, operation, result, operand);
}

static inline bool is_legal_type(Legaliser *self, Type type) {
    return type == CGEN_I32 || type == CGEN_I64 || type == CGEN_I1 ||
           is_legal(self, CGEN_OP_PHI, type, type);
}

static inline bool is_aggregate(Type type) {
    return CGEN_KIND_OF(type) == CGEN_KIND_AGGREGATE;
}

static inline uint32_t bits_of(const Legaliser *self, Type type) {
    return type_bits(self->module, type);
}

static inline uint32_t words_of(const Legaliser *self, Type type) {
    return (bits_of(self, type) + WORD_BITS - 1) / WORD_BITS;
}

static inline Value *new_values(Legaliser *self, size_t count) {
    return NEW_UNSET(self->arena, Value, count);
}

Type without_pointers(const Legaliser *self, Type type);
/* An i32 for one word. */
Type tuple_type(Legaliser *self, uint32_t words);
uint32_t member_count(Legaliser *self, Type type);
Type member_type(const Legaliser *self, Type type, uint32_t index);
/* Whether values of the type are kept apart by member, and not by word, in phis and selects. */
bool splits_by_member(Type type);

/* Keeps the array. */
Value from_members(Legaliser *self, Type type, Value *members);
Value member_at(Legaliser *self, Value whole, uint32_t index);
Value *members_of(Legaliser *self, Value whole);
bool is_held_as_members(const Legaliser *self, Value value);

/* Each chunk is a legal value or a tuple, of whole words. */
Value from_chunks(Legaliser *self, Type type, const Value *chunks, uint32_t count,
                  uint32_t extension);
Value from_words(Legaliser *self, Type type, const Value *words);
/* Whole words of a scalar's or vector's bits, as a legal type or a tuple. */
Value words_as(Legaliser *self, Type type, Value whole, uint32_t first);
Value word_at(Legaliser *self, Value whole, uint32_t index);
Value *all_words(Legaliser *self, Value whole);
/* A value of any type but an aggregate, from the bits that start at `offset`. */
Value bits_as(Legaliser *self, Type type, Value whole, uint32_t offset);
/* A set of Extension. */
uint32_t extension_of(const Legaliser *self, Value value);
/* The last word of a scalar or vector, extended. */
Value last_word(Legaliser *self, Value value, Extension extension);

/* vectors.c */

Value legalise_structure(Legaliser *self, const Node *node);
Value split_vector_operation(Legaliser *self, const Node *node);
Value split_select(Legaliser *self, const Node *node);

/* narrow.c */

/* An integer as one of any other width. */
Value resized(Legaliser *self, Type type, Value value, Extension extension);
Value promote_operation(Legaliser *self, const Node *node);

/* integers.c, wide.c and division.c; each gives 0 for an instruction that is not its kind */

Value all_ones(Legaliser *self, Type type);
Value sign_mask(Legaliser *self, Value value);
/* Negates the value where the mask is all ones, and keeps it where it is zero. */
Value negated_if(Legaliser *self, Value mask, Value value);
Value expand_integer_operation(Legaliser *self, const Node *node);
Value split_wide_operation(Legaliser *self, const Node *node);
Value divide_by_constant(Legaliser *self, const Node *node);
/* Tests at run time whether both operands of an i64 division fit a word, as they mostly do. */
Value divide_by_size(Legaliser *self, const Node *node);
Value expand_division(Legaliser *self, const Node *node);

/* floats.c and conversions.c; likewise */

/* Of f32 or f64. */
Value real(Legaliser *self, Type type, double number);
/* FNEG, FABS or COPYSIGN, also on a vector of 16-bit elements. */
Value change_sign(Legaliser *self, const Node *node);
Value expand_float_operation(Legaliser *self, const Node *node);
Value expand_conversion(Legaliser *self, const Node *node);

/* memory.c and atomics.c */

/* A MEMCPY or MEMMOVE has two spaces, and no use for a scope. */
#define SOURCE_SPACE(access) ((access).scope)

Value legalise_load(Legaliser *self, const Node *node);
Value legalise_store(Legaliser *self, const Node *node);
Value expand_block_transfer(Legaliser *self, const Node *node);
Value legalise_atomic(Legaliser *self, const Node *node);

/* calls.c */

/* Leaves the cursor at the first instruction of the input that is not a parameter. */
void legalise_parameters(Legaliser *self);
Value legalise_call(Legaliser *self, const Node *node);
void legalise_return(Legaliser *self, Value value);
/* An intrinsic or the like, which takes and gives the packed bits of what is not legal. */
Value legalise_opaque(Legaliser *self, const Node *node);

/* control.c */

void open_phi(Legaliser *self, Value value);
/* `exits` gives the block in which each block of the input now ends. */
void close_phis(Legaliser *self, const Block *exits);
void legalise_switch(Legaliser *self, Value value);

typedef Value Expansion(Legaliser *self, const Node *node);

/* Branches on the condition, and merges the values of the two expansions. */
Value expand_both_ways(Legaliser *self, const Node *node, Value condition, Expansion *chosen,
                       Expansion *otherwise);

enum { LOOP_VARIABLE_LIMIT = 4 };

typedef struct Loop {
    Block body, exit;
    uint32_t count;
    Value variables[LOOP_VARIABLE_LIMIT];
    Ids pieces[LOOP_VARIABLE_LIMIT];
} Loop;

/* Moves the cursor into a new loop, whose variables start with the values given. It runs at least
 * once if `guard` is 0, and else only if that holds. */
Loop begin_loop(Legaliser *self, Value guard, const Value *initial, uint32_t count);
/* Repeats it with the next values while `again` holds, and moves the cursor past it. */
void end_loop(Legaliser *self, const Loop *loop, Value again, const Value *next);

#endif
