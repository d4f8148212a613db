/* Scalar loads. The hardware rounds each part of an address down to the size of what it loads, up
 * to a word, so only multiples of that are split off. */
#include "../lowering/build.h"
#include "address.h"
#include "hooks.h"

static Address split_immediate(CgenContext *context, CgenValue whole, int64_t granule) {
    Address address =
        split_constant(context, whole, 0, parameter(context, "greatest_scalar_offset"));
    return address.offset % granule ? (Address){.base = whole} : address;
}

/* `offset` is the value in the offset register, or 0. */
static bool emit_load(CgenContext *context, uint32_t operation, uint32_t flags, CgenValue load,
                      CgenValue base, CgenValue offset, int64_t constant) {
    const CgenSelectionServices *selection = context->selection;
    CgenOperand operands[] = {
        result_of(context, load), source_of(context, base),
        offset
            ? selection->move_to_bank(context, selection->source(context, offset, 0, 1), BANK_SGPR)
            : no_operand(),
        attribute(context, "offset", constant / parameter(context, "scalar_offset_unit"))};
    emit_operands(context, operation, flags, operands, COUNT_OF(operands) - (offset && !constant));
    return true;
}

bool select_scalar_access(CgenContext *context, uint32_t operation, const CgenValue *matched) {
    const CgenNode *node = ir_node(context, matched[0]);
    int64_t granule = node->detail.access.bytes < 4 ? node->detail.access.bytes : 4;
    Address address = split_immediate(context, node->operands[0], granule);
    ScalarBased based = {0};
    if (!address.offset || has_feature(context, "scalar-offset-pairs"))
        based = split_scalar_base(context, address.base);
    if (!based.offset || !is_multiple_of(context, based.offset, (uint64_t)granule))
        based = (ScalarBased){.base = address.base};
    bool is_invariant =
        node->detail.access.space == SPACE_CONSTANT || node->flags & CGEN_FLAG_INVARIANT;
    uint32_t flags = node->flags & CGEN_FLAG_VOLATILE ? CGEN_INSTRUCTION_ORDERED
                     : is_invariant                   ? CGEN_INSTRUCTION_INVARIANT
                                                      : 0;
    return emit_load(context, operation, flags, matched[0], based.base, based.offset,
                     address.offset);
}

/* The two offsets of a buffer load are not added modulo 32 bits. */
bool select_scalar_buffer_access(CgenContext *context, uint32_t operation,
                                 const CgenValue *matched) {
    const CgenValue *operands = ir_node(context, matched[0])->operands;
    Address address = split_immediate(context, operands[1], 4);
    if (address.base &&
        !(has_feature(context, "scalar-offset-pairs") && has_unsigned_base(context, address)))
        address = (Address){.base = operands[1]};
    return emit_load(context, operation, CGEN_INSTRUCTION_INVARIANT, matched[0], operands[0],
                     address.base, address.offset);
}
