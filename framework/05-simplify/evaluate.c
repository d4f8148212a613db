/* Operations on constants. Floats are folded only where every machine and mode would agree: in
 * single and double precision, when no operand or result is a NaN or a denormal. */
#include "05-simplify/passes.h"
#include "05-simplify/rules.h"

#include <math.h>

bool integers_compare(uint32_t predicate, uint32_t width, uint64_t left, uint64_t right) {
    uint64_t bias = predicate & CGEN_SIGNED ? UINT64_C(1) << (width - 1) : 0;
    if (left == right)
        return predicate & CGEN_EQUAL;
    return predicate & ((left ^ bias) < (right ^ bias) ? CGEN_LESS : CGEN_GREATER);
}

static uint64_t reverse_bits(uint64_t bits) {
    uint64_t reversed = 0;
    for (uint32_t bit = 0; bit < 64; bit++)
        reversed = reversed << 1 | (bits >> bit & 1);
    return reversed;
}

static bool evaluate_unary(uint32_t operation, uint32_t width, uint64_t bits, uint64_t *result) {
    switch (operation) {
    case CGEN_OP_TRUNC:
    case CGEN_OP_ZEXT:
        return *result = bits, true;
    case CGEN_OP_SEXT:
        return *result = (uint64_t)sign_extend(bits, width), true;
    case CGEN_OP_ABS:
        return *result = sign_extend(bits, width) < 0 ? -bits : bits, true;
    case CGEN_OP_CTPOP:
        return *result = (uint64_t)__builtin_popcountll(bits), true;
    case CGEN_OP_CTLZ:
        return *result = bits ? (uint64_t)__builtin_clzll(bits) - (64 - width) : width, true;
    case CGEN_OP_CTTZ:
        return *result = bits ? (uint64_t)__builtin_ctzll(bits) : width, true;
    case CGEN_OP_BSWAP:
        return *result = __builtin_bswap64(bits) >> (64 - width), true;
    case CGEN_OP_BITREVERSE:
        return *result = reverse_bits(bits) >> (64 - width), true;
    default:
        return false;
    }
}

static bool evaluate_division(uint32_t operation, uint32_t width, uint64_t left, uint64_t right,
                              uint64_t *result) {
    int64_t dividend = sign_extend(left, width);
    int64_t divisor = sign_extend(right, width);
    if (divisor == 0 || divisor == -1)
        return false;
    if (operation == CGEN_OP_UDIV || operation == CGEN_OP_UREM)
        *result = operation == CGEN_OP_UDIV ? left / right : left % right;
    else
        *result = (uint64_t)(operation == CGEN_OP_SDIV ? dividend / divisor : dividend % divisor);
    return true;
}

static bool evaluate_binary(uint32_t operation, uint32_t width, uint64_t left, uint64_t right,
                            uint64_t *result) {
    int64_t signed_left = sign_extend(left, width);
    int64_t signed_right = sign_extend(right, width);
    switch (operation) {
    case CGEN_OP_ADD:
        return *result = left + right, true;
    case CGEN_OP_SUB:
        return *result = left - right, true;
    case CGEN_OP_MUL:
        return *result = left * right, true;
    case CGEN_OP_UMUL_HIGH:
        return width <= 32 && (*result = left * right >> width, true);
    case CGEN_OP_SMUL_HIGH:
        return width <= 32 && (*result = (uint64_t)(signed_left * signed_right >> width), true);
    case CGEN_OP_UDIV:
    case CGEN_OP_SDIV:
    case CGEN_OP_UREM:
    case CGEN_OP_SREM:
        return evaluate_division(operation, width, left, right, result);
    case CGEN_OP_AND:
        return *result = left & right, true;
    case CGEN_OP_OR:
        return *result = left | right, true;
    case CGEN_OP_XOR:
        return *result = left ^ right, true;
    case CGEN_OP_SHL:
        return *result = left << right % width, true;
    case CGEN_OP_LSHR:
        return *result = left >> right % width, true;
    case CGEN_OP_ASHR:
        return *result = (uint64_t)(signed_left >> right % width), true;
    case CGEN_OP_UMIN:
    case CGEN_OP_UMAX:
        return *result = (left < right) == (operation == CGEN_OP_UMIN) ? left : right, true;
    case CGEN_OP_SMIN:
    case CGEN_OP_SMAX:
        *result = (signed_left < signed_right) == (operation == CGEN_OP_SMIN) ? left : right;
        return true;
    default:
        return false;
    }
}

static uint64_t evaluate_funnel(uint32_t operation, uint32_t width, const uint64_t bits[3]) {
    uint32_t amount = (uint32_t)(bits[2] % width);
    if (!amount)
        return bits[operation == CGEN_OP_FSHR];
    uint32_t up = operation == CGEN_OP_FSHL ? amount : width - amount;
    return bits[0] << up | bits[1] >> (width - up);
}

Value evaluate_integers(Function *function, const Node *node) {
    Type source = type_of(function, node->operands[0]);
    if (!is_small_integer(node->type) || !is_small_integer(source))
        return 0;
    uint32_t width = CGEN_WIDTH_OF(source);
    uint64_t bits[3] = {0};
    for (uint32_t index = 0; index < node->operand_count; index++)
        bits[index] = constant_bits(function, node->operands[index]);
    uint64_t result = 0;
    if (node->operand_count == 3)
        result = evaluate_funnel(node->operation, width, bits);
    else if (node->operand_count == 2
                 ? !evaluate_binary(node->operation, width, bits[0], bits[1], &result)
                 : !evaluate_unary(node->operation, width, bits[0], &result))
        return 0;
    return value_constant(function, node->type, result);
}

typedef union Single {
    float number;
    uint32_t bits;
} Single;

typedef union Double {
    double number;
    uint64_t bits;
} Double;

static bool is_ordinary(int class) {
    return class != FP_NAN && class != FP_SUBNORMAL;
}

/* NaN stands for whatever is not to be folded. */
static double number_of(const Function *function, const Node *node, uint32_t index) {
    if (index >= node->operand_count)
        return 0;
    const Node *constant = node_at(function, node->operands[index]);
    float single = (Single){.bits = (uint32_t)constant->detail.bits}.number;
    double number = (Double){.bits = constant->detail.bits}.number;
    if (constant->type == CGEN_F32 && is_ordinary(fpclassify(single)))
        return single;
    return constant->type == CGEN_F64 && is_ordinary(fpclassify(number)) ? number : NAN;
}

static Value float_constant(Function *function, Type type, double number) {
    float single = (float)number;
    if (type == CGEN_F32 && is_ordinary(fpclassify(single)))
        return value_constant(function, type, (Single){single}.bits);
    if (type == CGEN_F64 && is_ordinary(fpclassify(number)))
        return value_constant(function, type, (Double){number}.bits);
    return 0;
}

/* Double precision is wide enough that rounding these again to single does no harm. */
static double evaluate_arithmetic(uint32_t operation, double left, double right) {
    switch (operation) {
    case CGEN_OP_FADD:
        return left + right;
    case CGEN_OP_FSUB:
        return left - right;
    case CGEN_OP_FMUL:
        return left * right;
    case CGEN_OP_FDIV:
        return left / right;
    case CGEN_OP_FPTRUNC:
    case CGEN_OP_FPEXT:
    case CGEN_OP_CANONICALIZE:
        return left;
    case CGEN_OP_FLOOR:
        return floor(left);
    case CGEN_OP_CEIL:
        return ceil(left);
    case CGEN_OP_FTRUNC:
        return trunc(left);
    default:
        return NAN;
    }
}

static Value convert_integer(Function *function, const Node *node) {
    const Node *constant = node_at(function, node->operands[0]);
    if (!is_small_integer(constant->type) || CGEN_WIDTH_OF(constant->type) > 32)
        return 0;
    int64_t number = node->operation == CGEN_OP_SITOFP
                         ? sign_extend(constant->detail.bits, CGEN_WIDTH_OF(constant->type))
                         : (int64_t)constant->detail.bits;
    return float_constant(function, node->type, (double)number);
}

/* What does not fit is left to the machine, since lowering may count on how it saturates. */
static Value convert_to_integer(Function *function, const Node *node, double number) {
    if (!is_small_integer(node->type))
        return 0;
    double limit = ldexp(1, (int)CGEN_WIDTH_OF(node->type) - 1);
    if (number >= limit || number < (node->operation == CGEN_OP_FPTOSI ? -limit : 0))
        return 0;
    return value_constant(function, node->type, (uint64_t)(int64_t)number);
}

Value evaluate_floats(Function *function, const Node *node) {
    if (has_strict_floats(function))
        return 0;
    if (node->operation == CGEN_OP_UITOFP || node->operation == CGEN_OP_SITOFP)
        return convert_integer(function, node);
    double left = number_of(function, node, 0);
    double right = number_of(function, node, 1);
    if (isnan(left) || isnan(right))
        return 0;
    if (node->operation == CGEN_OP_FPTOUI || node->operation == CGEN_OP_FPTOSI)
        return convert_to_integer(function, node, left);
    if (node->operation != CGEN_OP_FCMP)
        return float_constant(function, node->type,
                              evaluate_arithmetic(node->operation, left, right));
    uint32_t outcome = left == right ? CGEN_EQUAL : left < right ? CGEN_LESS : CGEN_GREATER;
    return value_constant(function, CGEN_I1, (node->detail.predicate & outcome) != 0);
}
