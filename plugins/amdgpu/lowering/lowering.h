/* What the files of the family's lowering share. Each `lower_` and `rewrite_` function gives 0 for
 * an instruction that it leaves to the host. */
#ifndef AMDGPU_LOWERING_LOWERING_H
#define AMDGPU_LOWERING_LOWERING_H

#include "lowering/build.h"

#include <cgen/lowering.h>

#define V2F16 CGEN_VECTOR(CGEN_F16, 2)
#define V2BF16 CGEN_VECTOR(CGEN_BF16, 2)

enum { UNEQUAL = CGEN_LESS | CGEN_GREATER, AT_LEAST = CGEN_GREATER | CGEN_EQUAL };

/* LLVM's classes of floats, which are also the hardware's. */
enum {
    CLASS_NEGATIVE_FINITE = 0x18, /* and not zero */
    CLASS_ZERO = 0x60,
    CLASS_POSITIVE_INFINITY = 0x200,
};

/* As the MODE register has it: whether denormals are kept in operands, and in results. */
typedef enum DenormalMode {
    DENORMALS_IN = 1,
    DENORMALS_OUT = 2,
    DENORMALS_KEPT = 3,
    DENORMALS_DYNAMIC = 7, /* not known until run time, so code must work when they are kept */
} DenormalMode;

typedef CgenValue (*Rewriter)(CgenContext *, const CgenNode *);

typedef struct CachedRewriter {
    uint32_t operation;
    Rewriter rewriter;
} CachedRewriter;

typedef struct LoweringState {
    uint8_t legal[CGEN_OP_IS_FPCLASS + 1]; /* by operator, a set of types */
    CgenSymbol function;                   /* the one whose modes these are */
    DenormalMode single_mode, other_mode;
    CachedRewriter rewriters[64]; /* of intrinsics */
} LoweringState;

/* hooks.c */
LoweringState *lowering_state(CgenContext *context);
DenormalMode denormal_mode(CgenContext *context, CgenType type);

/* integers.c */
CgenValue lower_integer_division(CgenContext *context, const CgenNode *node);
CgenValue rewrite_short_product(CgenContext *context, const CgenNode *node);
CgenValue lower_bit_count(CgenContext *context, const CgenNode *node);
/* Extends by zeros, or truncates. */
CgenValue resize(CgenContext *context, CgenType type, CgenValue value);

/* division.c */
CgenValue lower_division(CgenContext *context, const CgenNode *node);
CgenValue lower_square_root(CgenContext *context, const CgenNode *node);
/* Newton's steps from the hardware's estimate. */
CgenValue refined_reciprocal(CgenContext *context, CgenValue divisor, uint32_t steps);

/* elementary.c */
CgenValue lower_elementary_function(CgenContext *context, const CgenNode *node);
bool may_be_denormal(CgenContext *context, CgenValue value);
/* The value times two to the power of `exponent`, where the condition holds. */
CgenValue scaled_if(CgenContext *context, CgenValue condition, CgenValue value, int32_t exponent);

/* float_pairs.c */
CgenValue rewrite_float_vector(CgenContext *context, const CgenNode *node);

/* spaces.c */
CgenValue cast_between_spaces(CgenContext *context, CgenType type, CgenValue pointer,
                              uint64_t spaces, bool may_be_null);
CgenValue rewrite_access(CgenContext *context, const CgenNode *node);
CgenValue widen_constant_load(CgenContext *context, const CgenNode *node);
bool is_native_atomic(CgenContext *context, const CgenNode *node);
CgenValue is_unshared(CgenContext *context, const CgenNode *node);

/* intrinsics.c */
CgenValue rewrite_intrinsic(CgenContext *context, const CgenNode *node);
/* Without `amdgcn.`. */
const char *intrinsic_name(CgenContext *context, const CgenNode *node);
/* Moves `text` past the prefix, if it has that. */
bool skip_prefix(const char **text, const char *prefix);
_Noreturn void refuse_intrinsic(CgenContext *context, const CgenNode *node, const char *reason);
/* It is an error if the call has too few. */
CgenValue operand_of(CgenContext *context, const CgenNode *node, uint32_t index);
/* An operand that the intrinsic needs to be a constant. */
uint64_t immediate_operand(CgenContext *context, const CgenNode *node, uint32_t index);
CgenValue lanes_where(CgenContext *context, CgenValue condition);
uint32_t bits_in(CgenType type);
CgenType tuple_of(uint32_t words);

/* environment.c */
CgenValue read_environment(CgenContext *context, const CgenNode *node);
CgenValue write_environment(CgenContext *context, const CgenNode *node);

/* waves.c */
CgenValue reduce_wave(CgenContext *context, const CgenNode *node);
CgenValue extreme_of_floats(CgenContext *context, const CgenNode *node);
CgenValue sum_of_floats(CgenContext *context, const CgenNode *node);
CgenValue shuffle_words(CgenContext *context, const CgenNode *node);

/* matrices.c */
CgenValue rewrite_scaled_product(CgenContext *context, const CgenNode *node);
CgenValue rewrite_tied_product(CgenContext *context, const CgenNode *node);

/* data_share.c */
CgenValue rewrite_load_to_lds(CgenContext *context, const CgenNode *node);

/* buffers.c and images.c */
/* It is an error if the processor lacks it. */
uint16_t operation_named(CgenContext *context, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
/* The type in which formatted components lie in registers, and the conversions to and from it. */
CgenType component_layout(CgenContext *context, CgenType type);
CgenValue to_component_layout(CgenContext *context, CgenValue value);
CgenValue from_component_layout(CgenContext *context, CgenType type, CgenValue value);
CgenValue rewrite_buffer_intrinsic(CgenContext *context, const CgenNode *node);
CgenValue rewrite_scalar_buffer_load(CgenContext *context, const CgenNode *node);
CgenValue lower_buffer_pointer_access(CgenContext *context, const CgenNode *node);
CgenValue rewrite_image_intrinsic(CgenContext *context, const CgenNode *node);

#endif
