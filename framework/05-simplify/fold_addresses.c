/* Addresses are brought to the form (base + index) + constant. Neighbouring accesses then share
 * all but the constant, which instructions take for free. */
#include "05-simplify/rules.h"

enum { SPLIT_DEPTH = 6 };

/* How a word of an index is widened on its way into the address. The values are the flags by which
 * an operation promises to give the same result in the wider type. */
typedef enum Widening {
    NOT_WIDENED = 0,
    BY_ZEROS = CGEN_FLAG_NO_UNSIGNED_WRAP,
    BY_SIGN = CGEN_FLAG_NO_SIGNED_WRAP,
} Widening;

/* An index as the sum of two parts. */
typedef struct Split {
    Value rest;
    uint64_t constant; /* widened already */
} Split;

static Split split_index(Function *function, Value index, Widening widening, uint32_t depth);

static uint64_t widen(uint64_t bits, Widening widening) {
    return widening == BY_SIGN ? (uint64_t)sign_extend(bits, 32) : bits;
}

static uint64_t largest(Function *function, Value word) {
    return (uint32_t)~facts_of(function, word).zeros;
}

static bool cannot_wrap(Function *function, const Form *form, Widening widening) {
    if (!widening || form->flags & widening || form->operation == CGEN_OP_OR)
        return true;
    uint64_t left = largest(function, form->left);
    uint64_t right = largest(function, form->right);
    if (widening == BY_ZEROS && form->flags & CGEN_FLAG_NO_SIGNED_WRAP &&
        (left | right) <= INT32_MAX)
        return true;
    uint64_t most = form->operation == CGEN_OP_ADD   ? left + right
                    : form->operation == CGEN_OP_MUL ? left * right
                                                     : left << right % 32;
    return most <= (widening == BY_SIGN ? INT32_MAX : UINT32_MAX);
}

bool is_sum(Function *function, const Form *form) {
    if (form->operation != CGEN_OP_OR)
        return form->operation == CGEN_OP_ADD;
    uint64_t zeros = facts_of(function, form->left).zeros | facts_of(function, form->right).zeros;
    return form->flags & CGEN_FLAG_DISJOINT || zeros == low_bits(CGEN_WIDTH_OF(form->type));
}

/* Without its constant, an operation that did not wrap still cannot if it is unsigned. A signed one
 * cannot pass the top if the constant was positive, nor the bottom if an addend is not negative. */
static Split split_sum(Function *function, Value sum, const Form *form, Widening widening,
                       uint32_t depth) {
    Split left = split_index(function, form->left, widening, depth);
    if (form->has_constant)
        return (Split){left.rest, left.constant + widen(form->constant, widening)};
    Split right = split_index(function, form->right, widening, depth);
    uint64_t constant = left.constant + right.constant;
    if (!constant || (widening == BY_SIGN &&
                      ((int64_t)constant < 0 || !(is_not_negative(function, left.rest) ||
                                                  is_not_negative(function, right.rest)))))
        return (Split){sum, 0};
    return (Split){build_flagged(function, CGEN_OP_ADD, left.rest, right.rest, widening), constant};
}

static Split split_product(Function *function, Value product, const Form *form, Widening widening,
                           uint32_t depth) {
    Split inner = split_index(function, form->left, widening, depth);
    if (!inner.constant || (widening == BY_SIGN && ((int64_t)inner.constant < 0 ||
                                                    !is_not_negative(function, inner.rest))))
        return (Split){product, 0};
    uint64_t factor = form->operation == CGEN_OP_SHL ? UINT64_C(1) << form->constant % 64
                                                     : widen(form->constant, widening);
    return (Split){build_flagged(function, form->operation, inner.rest, form->right, widening),
                   inner.constant * factor};
}

static Split split_widened(Function *function, Value pair, const Form *form, uint32_t depth) {
    Form high = form_of(function, form->right);
    bool is_signed =
        is_with_constant(&high, CGEN_OP_ASHR) && high.constant == 31 && high.left == form->left;
    if (type_of(function, form->left) != CGEN_I32 ||
        !(is_signed || is_number(function, form->right, 0)))
        return (Split){pair, 0};
    Split low = split_index(function, form->left, is_signed ? BY_SIGN : BY_ZEROS, depth);
    if (!low.constant)
        return (Split){pair, 0};
    Value upper = is_signed ? build_shift(function, CGEN_OP_ASHR, low.rest, 31) : form->right;
    return (Split){build_pair(function, low.rest, upper), low.constant};
}

static Split split_index(Function *function, Value index, Widening widening, uint32_t depth) {
    Form form = form_of(function, index);
    if (!depth--)
        return (Split){index, 0};
    if (form.operation == CGEN_OP_PACK && form.type == CGEN_I64 && form.right)
        return split_widened(function, index, &form, depth);
    if (is_sum(function, &form) && cannot_wrap(function, &form, widening))
        return split_sum(function, index, &form, widening, depth);
    if ((is_with_constant(&form, CGEN_OP_SHL) || is_with_constant(&form, CGEN_OP_MUL)) &&
        cannot_wrap(function, &form, widening))
        return split_product(function, index, &form, widening, depth);
    return (Split){index, 0};
}

static Value add_to_offset(Function *function, const Form *outer, const Form *inner) {
    Type type = type_of(function, outer->right);
    uint32_t flags = outer->flags & inner->flags;
    if (sign_extend(outer->constant ^ inner->constant, CGEN_WIDTH_OF(type)) < 0)
        flags = 0;
    return build_flagged(function, CGEN_OP_POINTER_ADD, inner->left,
                         value_constant(function, type, outer->constant + inner->constant), flags);
}

static Value move_constants_out(Function *function, const Form *add, const Form *base) {
    Split index = split_index(function, add->right, NOT_WIDENED, SPLIT_DEPTH);
    Value address = index.rest;
    if (base->operation == CGEN_OP_CONSTANT && !index.constant)
        return build_flagged(function, CGEN_OP_POINTER_ADD, add->right, add->left,
                             add->flags & CGEN_FLAG_NO_UNSIGNED_WRAP);
    if (base->operation == CGEN_OP_CONSTANT) {
        index.constant += constant_bits(function, add->left);
    } else if (is_with_constant(base, CGEN_OP_POINTER_ADD)) {
        index.constant += base->constant;
        address = build_binary(function, CGEN_OP_POINTER_ADD, base->left, index.rest);
    } else if (index.constant) {
        address = build_binary(function, CGEN_OP_POINTER_ADD, add->left, index.rest);
    } else {
        return 0;
    }
    return build_with_constant(function, CGEN_OP_POINTER_ADD, address, index.constant);
}

Value fold_pointer_add(Function *function, const Node *node) {
    Form add = form_of_node(function, node);
    Form base = form_of(function, add.left);
    Type index_type = type_of(function, add.right);
    if (!is_small_integer(index_type) || type_is_vector(node->type))
        return 0;
    if (!add.has_constant)
        return function->folder->is_legal && index_type == node->type
                   ? move_constants_out(function, &add, &base)
                   : 0;
    if (!add.constant)
        return add.left;
    if (base.operation == CGEN_OP_CONSTANT && index_type == node->type)
        return value_constant(function, node->type,
                              constant_bits(function, add.left) + add.constant);
    return is_with_constant(&base, CGEN_OP_POINTER_ADD) ? add_to_offset(function, &add, &base) : 0;
}
