/* What is legal on AMD GPUs, and where each instruction that is not goes. */
#include "lowering/lowering.h"

#include "program/program.h"

typedef enum TypeSet {
    I1 = 1,
    I32 = 2,
    I64 = 4,
    F16 = 8,
    F32 = 16,
    F64 = 32,
    PAIR = 64,
    INTEGER_PAIR = 128
} TypeSet;

enum { FLOATS = F16 | F32 | F64 };

/* An operator is listed by the type of its first operand; a select, by that of its result. */
static const struct {
    uint8_t types;
    const char *operation; /* that the processor must have, or NULL */
    uint8_t operators[20];
} rules[] = {
    {I1 | I32 | I64 | FLOATS | PAIR | INTEGER_PAIR, NULL, {CGEN_OP_PHI}},
    {I1 | I32 | F16 | F32 | PAIR, NULL, {CGEN_OP_SELECT}},
    {I1 | I32, NULL, {CGEN_OP_AND, CGEN_OP_OR, CGEN_OP_XOR}},
    {I32 | I64,
     NULL,
     {CGEN_OP_ADD, CGEN_OP_SUB, CGEN_OP_MUL, CGEN_OP_POINTER_ADD, CGEN_OP_SHL, CGEN_OP_LSHR,
      CGEN_OP_ASHR, CGEN_OP_ICMP}},
    {I32,
     NULL,
     {CGEN_OP_UMUL_HIGH, CGEN_OP_SMUL_HIGH, CGEN_OP_FSHR, CGEN_OP_UMIN, CGEN_OP_UMAX, CGEN_OP_SMIN,
      CGEN_OP_SMAX, CGEN_OP_ABS, CGEN_OP_CTPOP, CGEN_OP_BSWAP, CGEN_OP_BITREVERSE}},
    {I32, "v_add_nc_i32", {CGEN_OP_UADD_SAT, CGEN_OP_USUB_SAT, CGEN_OP_SADD_SAT, CGEN_OP_SSUB_SAT}},
    {INTEGER_PAIR,
     NULL,
     {CGEN_OP_ADD, CGEN_OP_SUB, CGEN_OP_MUL, CGEN_OP_SHL, CGEN_OP_LSHR, CGEN_OP_ASHR, CGEN_OP_UMIN,
      CGEN_OP_UMAX, CGEN_OP_SMIN, CGEN_OP_SMAX, CGEN_OP_UADD_SAT, CGEN_OP_USUB_SAT,
      CGEN_OP_SADD_SAT, CGEN_OP_SSUB_SAT}},
    {FLOATS | PAIR,
     NULL,
     {CGEN_OP_FADD, CGEN_OP_FABS, CGEN_OP_FMUL, CGEN_OP_FMA, CGEN_OP_FMULADD, CGEN_OP_FNEG,
      CGEN_OP_MINNUM, CGEN_OP_MAXNUM, CGEN_OP_CANONICALIZE}},
    {FLOATS,
     NULL,
     {CGEN_OP_FSUB, CGEN_OP_FLOOR, CGEN_OP_CEIL, CGEN_OP_FTRUNC, CGEN_OP_RINT, CGEN_OP_FCMP,
      CGEN_OP_IS_FPCLASS}},
    {F32 | F64, NULL, {CGEN_OP_LDEXP, CGEN_OP_FREXP_FRACTION}},
    {FLOATS | PAIR, "v_minimum_f32", {CGEN_OP_MINIMUM, CGEN_OP_MAXIMUM}},
    {PAIR, NULL, {CGEN_OP_COMPOSE, CGEN_OP_EXTRACT_ELEMENT}},
};

static __attribute__((noinline)) LoweringState *new_state(CgenContext *context) {
    LoweringState *state = family_of(context)->lowering =
        context->host->allocate(context, CGEN_LIFETIME_MODULE, sizeof *state);
    uint32_t absent = (has_feature(context, "16-bit-insts") ? 0 : F16) |
                      (has_feature(context, "vop3p") ? 0 : PAIR | INTEGER_PAIR);
    for (size_t rule = 0; rule < COUNT_OF(rules); rule++)
        if (!rules[rule].operation || has_operation(context, rules[rule].operation))
            for (const uint8_t *operation = rules[rule].operators; *operation; operation++)
                state->legal[*operation] |= rules[rule].types & ~absent;
    /* A half can be held and converted even where nothing computes with it. */
    state->legal[CGEN_OP_PHI] |= F16;
    return state;
}

LoweringState *lowering_state(CgenContext *context) {
    LoweringState *state = family_of(context)->lowering;
    return state ? state : new_state(context);
}

static inline uint32_t as_set(CgenType type) {
    switch (type) {
    case CGEN_I1:
        return I1;
    case CGEN_I32:
        return I32;
    case CGEN_I64:
        return I64;
    case CGEN_F16:
        return F16;
    case CGEN_F32:
        return F32;
    case CGEN_F64:
        return F64;
    case V2F16:
        return PAIR;
    default:
        return type == CGEN_VECTOR(CGEN_I16, 2) ? INTEGER_PAIR : 0;
    }
}

static bool is_legal(CgenContext *context, CgenOperator operation, CgenType result,
                     CgenType operand) {
    switch (operation) {
    case CGEN_OP_ZEXT:
    case CGEN_OP_SEXT:
        return operand == CGEN_I1 && result == CGEN_I32;
    case CGEN_OP_FPEXT:
        return as_set(operand) & (F16 | F32) && as_set(result) == as_set(operand) * 2;
    case CGEN_OP_FPTRUNC:
        return as_set(result) & (F16 | F32) && as_set(operand) == as_set(result) * 2;
    case CGEN_OP_FPTOUI:
    case CGEN_OP_FPTOSI:
    case CGEN_OP_FREXP_EXPONENT:
        return result == CGEN_I32 && as_set(operand) & (F32 | F64);
    case CGEN_OP_UITOFP:
    case CGEN_OP_SITOFP:
        return operand == CGEN_I32 && as_set(result) & (F32 | F64);
    case CGEN_OP_SELECT:
    case CGEN_OP_COMPOSE:
        return !CGEN_LENGTH_OF(operand) &&
               lowering_state(context)->legal[operation] & as_set(result);
    case CGEN_OP_POINTER_ADD:
        return result == operand && lowering_state(context)->legal[operation] & as_set(result);
    default:
        return operation <= CGEN_OP_IS_FPCLASS &&
               lowering_state(context)->legal[operation] & as_set(operand);
    }
}

/* The attribute reads "results,operands", or names one mode for both. */
static DenormalMode parse_denormal_mode(const char *text, DenormalMode otherwise) {
    if (!text)
        return otherwise;
    if (strstr(text, "dynamic"))
        return DENORMALS_DYNAMIC;
    const char *operands = strchr(text, ',') ? strchr(text, ',') + 1 : text;
    return (skip_prefix(&text, "ieee") ? DENORMALS_OUT : 0) |
           (skip_prefix(&operands, "ieee") ? DENORMALS_IN : 0);
}

DenormalMode denormal_mode(CgenContext *context, CgenType type) {
    LoweringState *state = lowering_state(context);
    CgenSymbol function = context->ir->function(context);
    if (state->function != function) {
        state->function = function;
        state->other_mode = parse_denormal_mode(
            context->ir->attribute(context, function, "denormal-fp-math"), DENORMALS_KEPT);
        state->single_mode = parse_denormal_mode(
            context->ir->attribute(context, function, "denormal-fp-math-f32"), state->other_mode);
    }
    return type == CGEN_F32 ? state->single_mode : state->other_mode;
}

static CgenValue rewrite_pair_subtraction(CgenContext *context, const CgenNode *node) {
    if (!CGEN_LENGTH_OF(node->type))
        return 0;
    return IR_BUILD(
        context, CGEN_OP_FADD, node->type, .flags = node->flags,
        IR_OPERANDS(node->operands[0], ir_unary(context, CGEN_OP_FNEG, node->operands[1])));
}

static CgenValue rewrite_rounding_to_bfloat(CgenContext *context, const CgenNode *node) {
    CgenValue value = node->operands[0];
    if (node->type != CGEN_BF16 || ir_type(context, value) != CGEN_F32 ||
        !has_operation(context, "v_cvt_pk_bf16_f32"))
        return 0;
    return INTRINSIC(context, CGEN_BF16, "amdgpu.cvt.pk.bf16", value, value);
}

static CgenValue rewrite(CgenContext *context, const CgenNode *node) {
    switch (node->operation) {
    case CGEN_OP_LOAD:
    case CGEN_OP_STORE:
    case CGEN_OP_ATOMIC:
    case CGEN_OP_COMPARE_SWAP:
        return rewrite_access(context, node);
    case CGEN_OP_SPACE_CAST:
        return CGEN_LENGTH_OF(node->type)
                   ? 0
                   : cast_between_spaces(context, node->type, node->operands[0], node->detail.bits,
                                         !(node->flags & CGEN_FLAG_NONZERO));
    case CGEN_OP_FSUB:
        return CGEN_ELEMENT_OF(node->type) == CGEN_F16 ? rewrite_pair_subtraction(context, node)
                                                       : rewrite_float_vector(context, node);
    case CGEN_OP_FADD:
    case CGEN_OP_FMUL:
    case CGEN_OP_FMA:
    case CGEN_OP_FMULADD:
        return rewrite_float_vector(context, node);
    case CGEN_OP_MUL:
        return rewrite_short_product(context, node);
    case CGEN_OP_FPTRUNC:
        return rewrite_rounding_to_bfloat(context, node);
    default:
        break;
    }
    if (node->operation >= CGEN_OP_COMPOSE && node->operation < CGEN_OP_INTRINSIC)
        return 0;
    CgenValue result = lower_program_node(context, node);
    return result || node->operation < CGEN_OP_INTRINSIC ? result
                                                         : rewrite_intrinsic(context, node);
}

/* The hardware's minimum and maximum order the zeros, and drop a NaN if it is quiet. */
static CgenValue lower_extremum(CgenContext *context, const CgenNode *node) {
    bool is_least = node->operation == CGEN_OP_MINIMUM || node->operation == CGEN_OP_MINIMUMNUM;
    bool has_nans = !(node->flags & CGEN_FLAG_NO_NANS);
    CgenValue left = node->operands[0];
    CgenValue right = node->operands[1];
    if (has_nans && node->operation >= CGEN_OP_MINIMUMNUM) {
        left = ir_unary(context, CGEN_OP_CANONICALIZE, left);
        right = ir_unary(context, CGEN_OP_CANONICALIZE, right);
    }
    CgenValue result = ir_binary(context, is_least ? CGEN_OP_MINNUM : CGEN_OP_MAXNUM, left, right);
    if (!has_nans || node->operation >= CGEN_OP_MINIMUMNUM)
        return result;
    uint64_t nan = node->type == CGEN_F16   ? 0x7e00
                   : node->type == CGEN_F32 ? 0x7fc00000
                                            : UINT64_C(0x7ff8) << 48;
    return ir_select(context, ir_compare(context, CGEN_UNORDERED, left, right),
                     ir_constant(context, node->type, nan), result);
}

/* The hardware's conversions saturate anyway. */
static CgenValue lower_saturating_conversion(CgenContext *context, const CgenNode *node) {
    CgenValue value = node->operands[0];
    if (node->type != CGEN_I32 || ir_type(context, value) == CGEN_F16)
        return 0;
    return INTRINSIC(context, CGEN_I32,
                     node->operation == CGEN_OP_FPTOSI_SAT ? "amdgpu.cvt.i32" : "amdgpu.cvt.u32",
                     value);
}

static CgenValue lower_float_operation(CgenContext *context, const CgenNode *node) {
    if (node->type == CGEN_F16 && !has_feature(context, "16-bit-insts"))
        return 0;
    switch (node->operation) {
    case CGEN_OP_FDIV:
        return lower_division(context, node);
    case CGEN_OP_SQRT:
        return lower_square_root(context, node);
    case CGEN_OP_MINIMUM:
    case CGEN_OP_MAXIMUM:
    case CGEN_OP_MINIMUMNUM:
    case CGEN_OP_MAXIMUMNUM:
        return lower_extremum(context, node);
    default:
        return lower_elementary_function(context, node);
    }
}

static CgenValue lower(CgenContext *context, const CgenNode *node) {
    uint32_t operation = node->operation;
    if (operation >= CGEN_OP_LOAD && operation <= CGEN_OP_COMPARE_SWAP) {
        if (node->detail.access.space == SPACE_BUFFER_POINTER)
            return lower_buffer_pointer_access(context, node);
        return operation == CGEN_OP_LOAD ? widen_constant_load(context, node) : 0;
    }
    if (operation >= CGEN_OP_UDIV && operation <= CGEN_OP_SREM)
        return lower_integer_division(context, node);
    if (operation == CGEN_OP_CTLZ || operation == CGEN_OP_CTTZ)
        return lower_bit_count(context, node);
    if (operation == CGEN_OP_FPTOUI_SAT || operation == CGEN_OP_FPTOSI_SAT)
        return lower_saturating_conversion(context, node);
    return operation >= CGEN_OP_FADD && operation <= CGEN_OP_POW
               ? lower_float_operation(context, node)
               : 0;
}

static bool passes_pairs(CgenContext *context) {
    return has_feature(context, "16-bit-insts");
}

const CgenLoweringHooks lowering_hooks = {
    .size = sizeof lowering_hooks,
    .is_legal = is_legal,
    .rewrite = rewrite,
    .lower = lower,
    .is_native_atomic = is_native_atomic,
    .is_unshared = is_unshared,
    .passes_pairs = passes_pairs,
    .result_words = 32,
};
