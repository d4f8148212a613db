/* A word that masks, shifts and ORs put together from whole bytes of two others is one permute. */
#include "../lowering/build.h"
#include "hooks.h"

/* A selector's byte names one of the eight bytes of the two sources, or a zero. */
enum { BYTES = 4, ZERO_BYTE = 0x0c, ALL_ZERO = 0x0c0c0c0c, DEPTH_LIMIT = 6 };

typedef struct Permute {
    CgenContext *context;
    CgenValue sources[2];
    uint32_t absorbed; /* the instructions that it would replace, beside the root */
    bool enters_ors, has_failed;
} Permute;

static uint32_t byte_at(uint64_t word, uint32_t index) {
    return word >> 8 * index & UINT8_MAX;
}

/* All ones in each byte that has the given value. */
static uint32_t bytes_equal_to(uint64_t word, uint32_t value) {
    uint32_t mask = 0;
    for (uint32_t index = 0; index < BYTES; index++)
        mask |= byte_at(word, index) == value ? (uint32_t)UINT8_MAX << 8 * index : 0;
    return mask;
}

static uint32_t keep_bytes(uint32_t selector, uint32_t mask) {
    return (selector & mask) | (ALL_ZERO & ~mask);
}

static uint32_t as_source(Permute *permute, CgenValue value) {
    uint32_t number = permute->sources[0] && permute->sources[0] != value;
    permute->has_failed |= permute->sources[number] && permute->sources[number] != value;
    permute->sources[number] = value;
    uint64_t zeros;
    uint64_t ones;
    permute->context->ir->known_bits(permute->context, value, &zeros, &ones);
    return keep_bytes(number ? 0x07060504 : 0x03020100, ~bytes_equal_to(zeros, UINT8_MAX));
}

/* Whether it masks or shifts by whole bytes. */
static bool moves_bytes(CgenContext *context, const CgenNode *node, uint64_t *constant) {
    bool is_shift = node->operation == CGEN_OP_SHL || node->operation == CGEN_OP_LSHR;
    if ((!is_shift && node->operation != CGEN_OP_AND) ||
        !ir_is_constant(context, node->operands[1], constant))
        return false;
    return is_shift ? *constant % 8 == 0 && *constant < 32
                    : bytes_equal_to(*constant, UINT8_MAX) == *constant;
}

static uint32_t trace(Permute *permute, CgenValue value, uint32_t depth);

static uint32_t trace_or(Permute *permute, const CgenNode *node, uint32_t depth) {
    uint32_t left = trace(permute, node->operands[0], depth + 1);
    uint32_t right = trace(permute, node->operands[1], depth + 1);
    uint32_t gaps = bytes_equal_to(left, ZERO_BYTE);
    permute->has_failed |= (gaps | bytes_equal_to(right, ZERO_BYTE)) != UINT32_MAX;
    return (left & ~gaps) | (right & gaps);
}

static uint32_t trace(Permute *permute, CgenValue value, uint32_t depth) {
    CgenContext *context = permute->context;
    const CgenNode *node = ir_node(context, value);
    /* The OR may lie in a loop that has since gone on to change a scalar. */
    bool is_or = node->operation == CGEN_OP_OR && permute->enters_ors &&
                 ir_node(context, node->operands[0])->bank == CGEN_BANK_VECTOR &&
                 ir_node(context, node->operands[1])->bank == CGEN_BANK_VECTOR;
    uint64_t constant = 0;
    if (permute->has_failed)
        return ALL_ZERO;
    if (depth == DEPTH_LIMIT || node->bank != CGEN_BANK_VECTOR ||
        !(is_or || moves_bytes(context, node, &constant)) ||
        !context->selection->has_one_use(context, value))
        return as_source(permute, value);
    permute->absorbed++;
    if (is_or)
        return trace_or(permute, node, depth);
    uint64_t inner = trace(permute, node->operands[0], depth + 1);
    if (node->operation == CGEN_OP_AND)
        return keep_bytes((uint32_t)inner, (uint32_t)constant);
    return node->operation == CGEN_OP_SHL
               ? keep_bytes((uint32_t)(inner << constant), UINT32_MAX << constant)
               : keep_bytes((uint32_t)(inner >> constant), UINT32_MAX >> constant);
}

bool select_permute(CgenContext *context, uint32_t operation, const CgenValue *matched) {
    const CgenNode *root = ir_node(context, matched[0]);
    uint64_t constant;
    if (!moves_bytes(context, ir_node(context, matched[1]), &constant) &&
        !moves_bytes(context, ir_node(context, matched[2]), &constant))
        return false;
    for (uint32_t attempt = 0; attempt < 2; attempt++) {
        Permute permute = {context, .enters_ors = !attempt};
        uint32_t selector = trace_or(&permute, root, 0);
        /* Other instructions take in one mask or shift, and need no constant for it. */
        if (permute.has_failed || permute.absorbed < 2)
            continue;
        CgenOperand result = result_of(context, matched[0]);
        CgenOperand high = source_of(context, permute.sources[permute.sources[1] != 0]);
        emit_operands(context, operation, 0,
                      OPERANDS(result, high, source_of(context, permute.sources[0]),
                               immediate((int32_t)selector)));
        return true;
    }
    return false;
}
