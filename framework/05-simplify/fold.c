#include "05-simplify/fold.h"

Value fold_build(Function *function, const Node *node) {
    if (node->operation == CGEN_OP_CONSTANT)
        return value_constant(function, node->type, node->detail.bits);
    if (node->operation <= CGEN_OP_SYMBOL)
        return value_intern(function, node->operation, node->type, node->detail.bits);
    return value_insert(function, node);
}

KnownBits known_bits(Function *function, Value value) {
    (void)function, (void)value;
    return (KnownBits){0};
}

uint32_t sign_bits(Function *function, Value value) {
    (void)function, (void)value;
    return 1;
}
