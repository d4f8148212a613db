/* Rules for arithmetic, logic and shifts on scalar integers of up to 64 bits. */
#include "05-simplify/rules.h"

enum { WRAP_FLAGS = CGEN_FLAG_NO_SIGNED_WRAP | CGEN_FLAG_NO_UNSIGNED_WRAP, BYPASS_LIMIT = 4 };

static uint64_t all_bits(const Form *form) {
    return low_bits(CGEN_WIDTH_OF(form->type));
}

static bool is_legal(const Function *function) {
    return function->folder->is_legal;
}

/* Whether a rule may bring in another of the plain operations on this type. */
static bool may_change_operation(const Function *function, const Form *form) {
    return form->type == CGEN_I32 || (is_legal(function) && form->type == CGEN_I64);
}

static Value add_constants(Function *function, const Form *outer, const Form *inner) {
    uint32_t width = CGEN_WIDTH_OF(outer->type);
    uint32_t flags = outer->flags & (inner->operation == CGEN_OP_OR ? WRAP_FLAGS : inner->flags);
    int64_t total;
    if (__builtin_add_overflow(sign_extend(outer->constant, width),
                               sign_extend(inner->constant, width), &total) ||
        total != sign_extend((uint64_t)total, width))
        flags &= ~(uint32_t)CGEN_FLAG_NO_SIGNED_WRAP;
    return build_flagged(function, CGEN_OP_ADD, inner->left,
                         value_constant(function, outer->type, (uint64_t)total), flags);
}

static Value fold_add(Function *function, const Form *add) {
    Form left = form_of(function, add->left);
    if (add->has_constant) {
        if (is_with_constant(&left, CGEN_OP_ADD) ||
            (is_with_constant(&left, CGEN_OP_OR) && left.flags & CGEN_FLAG_DISJOINT))
            return add_constants(function, add, &left);
        if (left.operation == CGEN_OP_SUB && is_constant(function, left.left))
            return build_binary(function, CGEN_OP_SUB,
                                build_binary(function, CGEN_OP_ADD, left.left, add->right),
                                left.right);
        return 0;
    }
    Form right = form_of(function, add->right);
    if (right.operation == CGEN_OP_SUB && is_number(function, right.left, 0))
        return build_binary(function, CGEN_OP_SUB, add->left, right.right);
    if (left.operation == CGEN_OP_SUB && is_number(function, left.left, 0))
        return build_binary(function, CGEN_OP_SUB, add->right, left.right);
    if (left.operation == CGEN_OP_SUB && left.right == add->right)
        return left.left;
    return right.operation == CGEN_OP_SUB && right.right == add->left ? right.left : 0;
}

static Value fold_subtract(Function *function, const Form *subtract) {
    if (subtract->has_constant && may_change_operation(function, subtract)) {
        bool is_least = subtract->constant == all_bits(subtract) / 2 + 1;
        return build_flagged(function, CGEN_OP_ADD, subtract->left,
                             value_constant(function, subtract->type, -subtract->constant),
                             is_least ? 0 : subtract->flags & CGEN_FLAG_NO_SIGNED_WRAP);
    }
    Form left = form_of(function, subtract->left);
    Form right = form_of(function, subtract->right);
    if (right.operation == CGEN_OP_ZEXT && is_number(function, subtract->left, 0) &&
        type_of(function, right.left) == CGEN_I1)
        return build_unary(function, CGEN_OP_SEXT, subtract->type, right.left);
    if (left.operation == CGEN_OP_ADD && left.right == subtract->right)
        return left.left;
    if (left.operation == CGEN_OP_ADD && left.left == subtract->right)
        return left.right;
    return right.operation == CGEN_OP_SUB && right.left == subtract->left ? right.right : 0;
}

static Value fold_multiply(Function *function, const Form *multiply) {
    if (!multiply->has_constant)
        return 0;
    if (multiply->constant == 1)
        return multiply->left;
    Form left = form_of(function, multiply->left);
    if (is_with_constant(&left, CGEN_OP_MUL))
        return build_with_constant(function, CGEN_OP_MUL, left.left,
                                   left.constant * multiply->constant);
    if (!may_change_operation(function, multiply))
        return 0;
    if (multiply->constant == all_bits(multiply))
        return build_binary(function, CGEN_OP_SUB, value_constant(function, multiply->type, 0),
                            multiply->left);
    if (!is_power_of_two(multiply->constant))
        return 0;
    Value amount =
        value_constant(function, CGEN_I32, (uint64_t)__builtin_ctzll(multiply->constant));
    return build_flagged(function, CGEN_OP_SHL, multiply->left, amount,
                         multiply->constant <= all_bits(multiply) / 2 ? multiply->flags : 0);
}

/* The operand that decides these bits of the result alone, or 0. */
static Value deciding_operand(Function *function, const Form *form, uint64_t bits) {
    if (form->operation == CGEN_OP_ASHR && form->has_constant) {
        Form inner = form_of(function, form->left);
        bool is_extension = inner.operation == CGEN_OP_SHL && inner.right == form->right &&
                            form->constant < CGEN_WIDTH_OF(form->type);
        return is_extension && bits <= all_bits(form) >> form->constant ? inner.left : 0;
    }
    if (form->operation == CGEN_OP_ADD)
        bits = bits ? UINT64_MAX >> __builtin_clzll(bits) : 0;
    else if (form->operation < CGEN_OP_AND || form->operation > CGEN_OP_XOR)
        return 0;
    Facts left = facts_of(function, form->left);
    Facts right = facts_of(function, form->right);
    uint64_t left_decides = right.zeros;
    uint64_t right_decides = left.zeros;
    if (form->operation == CGEN_OP_AND) {
        left_decides = right.ones | left.zeros;
        right_decides = left.ones | right.zeros;
    } else if (form->operation == CGEN_OP_OR) {
        left_decides |= left.ones;
        right_decides |= right.ones;
    }
    if (!(bits & ~left_decides))
        return form->left;
    return bits & ~right_decides ? 0 : form->right;
}

Value simplest_in_bits(Function *function, Value value, uint64_t bits) {
    for (uint32_t step = 0; step < BYPASS_LIMIT; step++) {
        Form form = form_of(function, value);
        Value operand = deciding_operand(function, &form, bits);
        if (!operand)
            break;
        value = operand;
    }
    return value;
}

/* A value that is some of another's bits, where they were. */
typedef struct Masked {
    Value source;
    uint64_t mask;
} Masked;

static Masked as_masked(const Function *function, Value value) {
    Form form = form_of(function, value);
    return is_with_constant(&form, CGEN_OP_AND) ? (Masked){form.left, form.constant}
                                                : (Masked){value, UINT64_MAX};
}

static Value fold_logic_with_constant(Function *function, const Form *logic) {
    if (logic->constant == all_bits(logic) && logic->operation != CGEN_OP_XOR)
        return logic->operation == CGEN_OP_AND ? logic->left : logic->right;
    Form left = form_of(function, logic->left);
    if (is_with_constant(&left, logic->operation))
        return build_flagged(function, logic->operation, left.left,
                             build_binary(function, logic->operation, left.right, logic->right),
                             logic->flags & left.flags);
    if (logic->type == CGEN_I1)
        return fold_not(function, logic->left);
    if (logic->operation != CGEN_OP_AND || !is_legal(function))
        return 0;
    if (left.operation == CGEN_OP_SEXT && logic->constant == 1 &&
        type_of(function, left.left) == CGEN_I1)
        return build_unary(function, CGEN_OP_ZEXT, logic->type, left.left);
    Value simplest = simplest_in_bits(function, logic->left, logic->constant);
    return simplest != logic->left ? build_binary(function, CGEN_OP_AND, simplest, logic->right)
                                   : 0;
}

static Value fold_logic(Function *function, const Form *logic) {
    Value result = is_legal(function) ? deciding_operand(function, logic, all_bits(logic)) : 0;
    if (result || logic->has_constant)
        return result ? result : fold_logic_with_constant(function, logic);
    if (logic->type == CGEN_I1 && is_legal(function) && (result = join_nan_tests(function, logic)))
        return result;
    if (is_legal(function) && (result = join_widened_conditions(function, logic)))
        return result;
    if (logic->operation == CGEN_OP_OR) {
        Masked left = as_masked(function, logic->left);
        Masked right = as_masked(function, logic->right);
        if (left.source == right.source)
            return build_with_constant(function, CGEN_OP_AND, left.source, left.mask | right.mask);
    }
    Form left = form_of(function, logic->left);
    if (left.operation != logic->operation ||
        (left.left != logic->right && left.right != logic->right))
        return 0;
    if (logic->operation != CGEN_OP_XOR)
        return logic->left;
    return left.left == logic->right ? left.right : left.left;
}

static Value shift_by(Function *function, const Form *shift, Value value, uint64_t amount,
                      uint32_t flags) {
    return build_flagged(function, shift->operation, value,
                         value_constant(function, type_of(function, shift->right), amount), flags);
}

/* A shift that undoes another, perhaps with a mask between them, is a mask. */
static Value fold_opposite_shifts(Function *function, const Form *shift) {
    bool is_up = shift->operation == CGEN_OP_SHL;
    Masked masked = as_masked(function, shift->left);
    Form inner = form_of(function, masked.source);
    bool is_opposite = is_up ? inner.operation == CGEN_OP_LSHR || inner.operation == CGEN_OP_ASHR
                             : inner.operation == CGEN_OP_SHL;
    if (!is_opposite || inner.right != shift->right)
        return 0;
    uint64_t mask = masked.mask & all_bits(shift);
    return build_with_constant(function, CGEN_OP_AND, inner.left,
                               is_up ? mask << shift->constant : mask >> shift->constant);
}

static Value fold_signed_shift(Function *function, const Form *shift, const Form *inner) {
    if (is_not_negative(function, shift->left))
        return build_binary(function, CGEN_OP_LSHR, shift->left, shift->right);
    if (sign_bits(function, shift->left) == CGEN_WIDTH_OF(shift->type))
        return shift->left;
    bool is_extension = inner->operation == CGEN_OP_SHL && inner->right == shift->right;
    return is_extension && sign_bits(function, inner->left) > shift->constant ? inner->left : 0;
}

static Value fold_shift(Function *function, const Form *shift) {
    uint32_t width = CGEN_WIDTH_OF(shift->type);
    if (is_number(function, shift->left, 0))
        return shift->left;
    if (!shift->has_constant)
        return 0;
    if (shift->constant >= width)
        return shift_by(function, shift, shift->left, shift->constant % width, 0);
    Form inner = form_of(function, shift->left);
    if (is_with_constant(&inner, shift->operation) && inner.constant < width) {
        uint64_t total = inner.constant + shift->constant;
        if (total >= width && shift->operation != CGEN_OP_ASHR)
            return value_constant(function, shift->type, 0);
        return shift_by(function, shift, inner.left, total < width ? total : width - 1,
                        shift->flags & inner.flags);
    }
    if (!is_legal(function))
        return 0;
    Value result = 0;
    if (shift->operation == CGEN_OP_ASHR)
        result = fold_signed_shift(function, shift, &inner);
    else if (shift->type == CGEN_I32)
        result = fold_opposite_shifts(function, shift);
    if (result)
        return result;
    uint64_t used = shift->operation == CGEN_OP_SHL ? all_bits(shift) >> shift->constant
                                                    : all_bits(shift) << shift->constant;
    Value simplest = simplest_in_bits(function, shift->left, used & all_bits(shift));
    return simplest != shift->left ? shift_by(function, shift, simplest, shift->constant, 0) : 0;
}

static Value fold_funnel(Function *function, const Form *funnel, Value amount_value) {
    if (!is_constant(function, amount_value))
        return 0;
    uint32_t width = CGEN_WIDTH_OF(funnel->type);
    uint32_t amount = (uint32_t)(constant_bits(function, amount_value) % width);
    if (!amount)
        return funnel->operation == CGEN_OP_FSHL ? funnel->left : funnel->right;
    if (amount != constant_bits(function, amount_value))
        return build_ternary(function, funnel->operation, funnel->left, funnel->right,
                             value_constant(function, type_of(function, amount_value), amount));
    if (funnel->type != CGEN_I32 || !is_legal(function))
        return 0;
    uint32_t down = funnel->operation == CGEN_OP_FSHR ? amount : width - amount;
    if (!(~facts_of(function, funnel->left).zeros & low_bits(down)))
        return build_shift(function, CGEN_OP_LSHR, funnel->right, down);
    if (!((uint32_t)~facts_of(function, funnel->right).zeros >> down))
        return build_shift(function, CGEN_OP_SHL, funnel->left, width - down);
    return 0;
}

/* An undefined operand is given the value that makes the least work. */
static Value fold_undefined(Function *function, const Form *form) {
    if (form->operation == CGEN_OP_ADD || form->operation == CGEN_OP_SUB)
        return value_undef(function, form->type);
    if (form->operation == CGEN_OP_OR || form->operation == CGEN_OP_XOR)
        return is_undef(function, form->left) ? form->right : form->left;
    bool can_be_zero = form->operation >= CGEN_OP_MUL && form->operation <= CGEN_OP_ASHR;
    return can_be_zero ? value_constant(function, form->type, 0) : 0;
}

static Value fold_with_zero(const Form *form) {
    switch (form->operation) {
    case CGEN_OP_MUL:
    case CGEN_OP_UMUL_HIGH:
    case CGEN_OP_SMUL_HIGH:
    case CGEN_OP_AND:
    case CGEN_OP_UMIN:
        return form->right;
    case CGEN_OP_SMIN:
    case CGEN_OP_SMAX:
        return 0;
    default:
        return form->left;
    }
}

static Value fold_with_itself(Function *function, const Form *form) {
    if (form->operation == CGEN_OP_SUB || form->operation == CGEN_OP_XOR)
        return value_constant(function, form->type, 0);
    bool is_idempotent = form->operation == CGEN_OP_AND || form->operation == CGEN_OP_OR ||
                         (form->operation >= CGEN_OP_UMIN && form->operation <= CGEN_OP_SMAX);
    return is_idempotent ? form->left : 0;
}

Value fold_integer(Function *function, const Node *node) {
    Form form = form_of_node(function, node);
    if (node->operand_count != 2)
        return node->operand_count == 3 ? fold_funnel(function, &form, node->operands[2]) : 0;
    Value result = 0;
    if (form.has_constant && !form.constant)
        return fold_with_zero(&form);
    if (is_undef(function, form.left) || is_undef(function, form.right))
        return fold_undefined(function, &form);
    if (form.left == form.right && (result = fold_with_itself(function, &form)))
        return result;
    switch (form.operation) {
    case CGEN_OP_ADD:
        return fold_add(function, &form);
    case CGEN_OP_SUB:
        return fold_subtract(function, &form);
    case CGEN_OP_MUL:
        return fold_multiply(function, &form);
    case CGEN_OP_AND:
    case CGEN_OP_OR:
    case CGEN_OP_XOR:
        return fold_logic(function, &form);
    case CGEN_OP_SHL:
    case CGEN_OP_LSHR:
    case CGEN_OP_ASHR:
        return fold_shift(function, &form);
    default:
        return 0;
    }
}
