/* Intrinsics that name a place in LDS or GDS through M0: loads straight into LDS, and the global
 * wave synchronisation and ordered counters. */
#include "lowering/lowering.h"
#include "lowering/select.h"

enum { AFTER_M0 = CGEN_INSTRUCTION_GLUED | CGEN_INSTRUCTION_ORDERED };

/* The operands of amdgcn.global.load.lds. */
enum { SOURCE, TARGET, BYTES, OFFSET, POLICY };

CgenValue rewrite_load_to_lds(CgenContext *context, const CgenNode *node) {
    const CgenValue *operands = node->operands;
    if (node->detail.access.space != SPACE_BUFFER_POINTER &&
        ir_type(context, operands[SOURCE]) != CGEN_I64)
        refuse_intrinsic(context, node, "loads from global memory or a buffer");
    if (node->detail.access.space != SPACE_BUFFER_POINTER)
        return INTRINSIC(context, CGEN_VOID, "amdgcn.global.load.lds", operands[SOURCE],
                         operands[TARGET], operands[BYTES], operands[OFFSET], operands[POLICY]);
    return INTRINSIC(context, CGEN_VOID, "amdgcn.raw.buffer.load.lds",
                     ir_part(context, tuple_of(4), operands[SOURCE], 1), operands[TARGET],
                     operands[BYTES], ir_part(context, CGEN_I32, operands[SOURCE], 0),
                     ir_word(context, 0), operands[OFFSET], operands[POLICY]);
}

void emit_after_m0(CgenContext *context, CgenValue m0, uint32_t operation, OperandList *list) {
    EMIT(context, "s_mov_b32", physical(REGISTER_M0, 1), source_of(context, m0));
    emit_operands(context, operation, AFTER_M0, list->items, list->count);
}

void select_load_to_lds(CgenContext *context, CgenValue value, const CgenNode *node) {
    static const char *const names[][2] = {
        [1] = {"global_load_lds_ubyte", "global_load_u8_lds"},
        [2] = {"global_load_lds_ushort", "global_load_u16_lds"},
        [4] = {"global_load_lds_dword", "global_load_b32_lds"},
        [12] = {"global_load_lds_dwordx3", "global_load_lds_dwordx3"},
        [16] = {"global_load_lds_dwordx4", "global_load_lds_dwordx4"}};
    uint64_t bytes = immediate_operand(context, node, BYTES);
    if (bytes >= COUNT_OF(names) || !names[bytes][0])
        FAIL(context, context->ir->location(context, value),
             "a load into LDS moves 1, 2, 4, 12 or 16 bytes");
    const char *name = names[bytes][!has_operation(context, names[bytes][0])];
    OperandList list = {{source_of(context, node->operands[SOURCE]), no_operand()}, 2};
    add_attribute(context, &list, "offset",
                  (uint64_t)(int32_t)immediate_operand(context, node, OFFSET));
    add_cache_policy(context, &list, immediate_operand(context, node, POLICY), POLICY_OF_LOAD);
    emit_after_m0(context, node->operands[TARGET],
                  required_name(context, CGEN_NAME_OPERATION, name), &list);
}

/* The resource's number goes in the upper half of M0. A wait must follow at once, or the hardware
 * cannot replay the instruction after a context switch. */
void select_wave_synchronisation(CgenContext *context, const CgenNode *node, const char *name) {
    OperandList list = {0};
    if (node->operand_count > 1)
        add_operand(&list, context->selection->move_to_bank(
                               context, source_of(context, node->operands[0]), BANK_VGPR));
    add_attribute(context, &list, "gds", 1);
    EMIT(context, "s_lshl_b32", physical(REGISTER_M0, 1),
         source_of(context, node->operands[node->operand_count - 1]), immediate(16));
    emit_operands(context, required_name(context, CGEN_NAME_OPERATION, name), AFTER_M0, list.items,
                  list.count);
    EMIT_FLAGGED(context, AFTER_M0 | CGEN_INSTRUCTION_VERBATIM, "s_waitcnt", immediate(0));
}

/* The instruction's offset is a set of fields: which counter, release, done, swap, and how many
 * words less one. */
void select_ordered_count(CgenContext *context, CgenValue value, const CgenNode *node) {
    uint64_t counter = immediate_operand(context, node, 5);
    uint64_t words = counter >> 24 & 15;
    uint64_t fields = (counter & 63) << 2 | immediate_operand(context, node, 6) << 8 |
                      immediate_operand(context, node, 7) << 9 |
                      (uint64_t)is_intrinsic(context, node, "amdgcn.ds.ordered.swap") << 12 |
                      (words ? words - 1 : 0) << 14;
    OperandList list = {{result_of(context, value), source_of(context, node->operands[1])}, 2};
    add_attribute(context, &list, "offset", fields);
    add_attribute(context, &list, "gds", 1);
    emit_after_m0(context, node->operands[0],
                  required_name(context, CGEN_NAME_OPERATION, "ds_ordered_count"), &list);
}
