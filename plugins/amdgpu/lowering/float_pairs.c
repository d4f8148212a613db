/* Arithmetic on vectors of floats, two elements at a time, where the processor can do that. The
 * intrinsics take the operands of the first element and then those of the second, each as a float,
 * so that selection sees where every one comes from. */
#include "lowering/lowering.h"

typedef struct Terms {
    CgenOperator operation; /* FADD, FMUL or FMA */
    uint32_t count;
    CgenValue operands[2][3];
} Terms;

static CgenValue element_at(CgenContext *context, CgenValue vector, uint32_t index) {
    return IR_BUILD(context, CGEN_OP_EXTRACT_ELEMENT, CGEN_F32,
                    IR_OPERANDS(vector, ir_word(context, index)));
}

/* Sets the factors of an element, if it is half of a product that may be fused with a sum. */
static bool find_factors(CgenContext *context, CgenValue element, CgenValue factors[2]) {
    const CgenNode *node = ir_node(context, element);
    bool is_negated = node->operation == CGEN_OP_FNEG;
    if (is_negated)
        node = ir_node(context, node->operands[0]);
    if (node->operation == CGEN_OP_BITCAST)
        node = ir_node(context, node->operands[0]);
    if (node->operation != CGEN_OP_PART)
        return false;
    const CgenNode *product = ir_node(context, node->operands[0]);
    if (!is_intrinsic(context, product, "amdgpu.pair.mul") ||
        !(product->flags & CGEN_FLAG_CONTRACT))
        return false;
    memcpy(factors, &product->operands[node->detail.index ? 2 : 0], 2 * sizeof *factors);
    if (is_negated)
        factors[0] = ir_unary(context, CGEN_OP_FNEG, factors[0]);
    return true;
}

static Terms fused(CgenContext *context, Terms sum) {
    for (uint32_t side = 0; side < 2; side++) {
        Terms terms = {
            CGEN_OP_FMA, 3, {{[2] = sum.operands[0][!side]}, {[2] = sum.operands[1][!side]}}};
        if (find_factors(context, sum.operands[0][side], terms.operands[0]) &&
            find_factors(context, sum.operands[1][side], terms.operands[1]))
            return terms;
    }
    return sum;
}

static Terms terms_at(CgenContext *context, const CgenNode *node, uint32_t first) {
    Terms terms = {node->operand_count == 3          ? CGEN_OP_FMA
                   : node->operation == CGEN_OP_FMUL ? CGEN_OP_FMUL
                                                     : CGEN_OP_FADD,
                   node->operand_count,
                   {{0}}};
    for (uint32_t half = 0; half < 2; half++) {
        CgenValue *operands = terms.operands[half];
        for (uint32_t index = 0; index < terms.count; index++)
            operands[index] = element_at(context, node->operands[index], first + half);
        if (node->operation == CGEN_OP_FSUB)
            operands[1] = ir_unary(context, CGEN_OP_FNEG, operands[1]);
    }
    return terms.operation == CGEN_OP_FADD && node->flags & CGEN_FLAG_CONTRACT
               ? fused(context, terms)
               : terms;
}

static CgenValue compute_pair(CgenContext *context, const CgenNode *node, uint32_t first) {
    Terms terms = terms_at(context, node, first);
    CgenValue operands[6];
    memcpy(operands, terms.operands[0], terms.count * sizeof *operands);
    memcpy(operands + terms.count, terms.operands[1], terms.count * sizeof *operands);
    const char *name = terms.operation == CGEN_OP_FMA    ? "amdgpu.pair.fma"
                       : terms.operation == CGEN_OP_FMUL ? "amdgpu.pair.mul"
                                                         : "amdgpu.pair.add";
    return IR_BUILD(context, intrinsic_operator(context, name), tuple_of(2), .flags = node->flags,
                    .operands = operands, .operand_count = 2 * terms.count);
}

CgenValue rewrite_float_vector(CgenContext *context, const CgenNode *node) {
    uint32_t length = CGEN_LENGTH_OF(node->type);
    if (CGEN_ELEMENT_OF(node->type) != CGEN_F32 || !length || length % 2 ||
        !has_operation(context, "v_pk_fma_f32"))
        return 0;
    CgenValue *members =
        context->host->allocate(context, CGEN_LIFETIME_FUNCTION, length * sizeof *members);
    for (uint32_t first = 0; first < length; first += 2) {
        CgenValue pair = compute_pair(context, node, first);
        for (uint32_t half = 0; half < 2; half++)
            members[first + half] =
                ir_bitcast(context, CGEN_F32, ir_part(context, CGEN_I32, pair, half));
    }
    return IR_BUILD(context, CGEN_OP_COMPOSE, node->type, .operands = members,
                    .operand_count = length);
}
