/* Arithmetic, scalar and vector alike.
 *
 * An operation is a formula on exact numbers and a signature. All the rest is common: selecting
 * bytes, halves and lanes, modifiers, denormals, clamping, rounding and packing.
 *
 * A signature is "results=sources", one letter each:
 *   T, R       an operand of the last type in the operation's name, or of the type before that
 *   w u U      u16, u32 and u64 operands
 *   i I h f    i32, i64, f16 and f32 operands
 *   t          the bits of an operand of type T, as they are
 *   k          a 16-bit constant that extends as T does
 *   m          a lane mask operand: one bit of it as a source, the formula's flag as a result
 *   c          SCC: as a result, the flag
 *   z          (result) SCC, set if the result is not zero
 *   e          EXEC, whole. As a result it takes the value, or the flags of a vector operation
 *   x          (result) an operand that takes the old EXEC
 *   D, v       (sources) what the first result holds now; one bit of VCC
 * After them, ! flushes denormals whatever the mode, and ~ flushes no source. */
#ifndef AMDGPU_SIMULATOR_ALU_H
#define AMDGPU_SIMULATOR_ALU_H

#include "../wave/wave.h"
#include "number.h"

enum { MOST_SOURCES = 4 };

/* Wide enough that no integer operation overflows before its result is clamped. */
__extension__ typedef __int128 Integer;

typedef union Value {
    Integer i;
    double f;
} Value;

/* What a formula may know beside its sources. */
typedef struct Lane {
    const Wave *wave;
    const Instruction *instruction;
    const Type *type;         /* T */
    const Type *earlier_type; /* R, or NULL */
    const Type *result_type;
    uint32_t index;
    bool flag;
} Lane;

/* Works on some lanes, replaces their first source with the result, and returns their flags. */
typedef uint64_t Formula(Lane lane, uint64_t lanes, Value values[MOST_SOURCES][MOST_LANES]);

typedef struct Arithmetic {
    const char *signature;
    Formula *formula;
} Arithmetic;

/* A list of X(function, names, signature, result's member of Value, expression) gives both the
 * formulas and their table. An expression knows `lane`, and the sources as `a` to `d`. */
#define DEFINE_FORMULA(function, pattern, signature, member, ...)                                \
    static uint64_t function##_formula(Lane state, uint64_t lanes, Value values[][MOST_LANES]) { \
        Lane *lane = &state;                                                                     \
        uint64_t flags = 0;                                                                      \
        FOR_EACH_LANE(index, lanes) {                                                            \
            __attribute__((unused)) Value a = values[0][index], b = values[1][index],            \
                                          c = values[2][index], d = values[3][index];            \
            lane->index = (uint32_t)index;                                                       \
            values[0][index].member = (__VA_ARGS__);                                             \
            flags |= (uint64_t)lane->flag << index;                                              \
        }                                                                                        \
        return flags;                                                                            \
    }
#define LIST_FORMULA(function, pattern, signature, ...) \
    {.names = (pattern),                                \
     .prepare = prepare_arithmetic,                     \
     .detail = &(const Arithmetic){signature, function##_formula}},

typedef enum SourceKind { SOURCE_VALUE, SOURCE_MASK_BIT } SourceKind;

typedef struct Source {
    CgenOperand operand;
    SourceKind kind;
    const Type *type;
    uint8_t shift, bits; /* the field that is selected; it is extended to the type */
    bool is_signed_field;
    bool absolute, negate;
} Source;

/* What becomes of the rest of a register that a result fills in part. Numbered as SDWA does. */
typedef enum Fill { FILL_ZERO, FILL_SIGN, FILL_PRESERVE } Fill;

typedef struct Result {
    CgenOperand operand;
    const Type *type; /* NULL if there is only a flag */
    uint8_t shift, bits;
    Fill fill;
} Result;

/* One application of the formula to all lanes. Packed and dual instructions have two. */
typedef struct Part {
    const Instruction *instruction;
    Formula *formula;
    const Type *type, *earlier_type;
    Source sources[MOST_SOURCES];
    uint32_t source_count;
    Result result;
    CgenOperand flags;    /* takes the formula's flags, unless it is left out */
    CgenOperand old_exec; /* likewise */
    bool sets_exec, tests_result;
    bool flushes_always, keeps_denormal_sources;
} Part;

typedef struct Plan {
    Part parts[2];
    uint32_t part_count;
    bool is_scalar;
} Plan;

void prepare_arithmetic(Run *, Instruction *);
void plan_arithmetic(Run *, Instruction *, Arithmetic);
void execute_arithmetic(Wave *, const Instruction *);
/* Makes the first do the work of both. */
void pair_instructions(Run *, Instruction *first, const Instruction *second);

/* The semantics that a plugin gives an instruction, and all of that instruction's attributes. */
typedef struct Addition {
    const CgenSemantics *semantics;
    CgenOperand attributes[CGEN_DECODED_OPERANDS];
    uint32_t attribute_count;
} Addition;

/* NULL if no plugin has the operation. Otherwise it also sets the instruction's `addition`. */
const Operation *find_added_operation(Run *, Instruction *, const CgenInstruction *decoded);

typedef struct Execution {
    CgenExecution public;
    Wave *wave;
    const Instruction *instruction;
} Execution;

Execution begin_execution(Wave *, const Instruction *);

/* Saturates if the type has no infinity, or if the wave's mode says so. */
uint64_t encode_element(Wave *, int lane, double value, const Type *);

/* DPP: the lane that each lane takes its first source from, or NO_LANE for zero. Returns the lanes
 * that go on to write. */
uint64_t route_lanes(const Wave *, const Instruction *, int8_t from[MOST_LANES]);

/* The nearest value that an integer type has. */
static inline Integer saturate(Integer value, const Type *type) {
    Integer least = type->kind == TYPE_SIGNED ? -(Integer)sign_bit(type) : 0;
    Integer most = least + low_bits(type->bits);
    if (value < least)
        return least;
    return value > most ? most : value;
}

/* IEEE minimumNumber and maximumNumber, in which -0 is less than +0. */
double minimum_number(double a, double b);
double maximum_number(double a, double b);

#endif
