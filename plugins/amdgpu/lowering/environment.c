/* The floating-point environment, which lies in the MODE and TRAPSTS registers. */
#include "lowering/lowering.h"

enum { MODE = 1, TRAP_STATUS = 3 };
enum { ROUNDING_BITS = 4, MODE_BITS = 24, ENVIRONMENT_BITS = 23, EXCEPTION_BITS = 5 };

/* Of MODE: rounding, denormals, clamping, IEEE mode and enabled exceptions; from gfx9 on, also
 * the overflow of halves. */
enum { FLOAT_MODES = 0x7f3ff, HALF_OVERFLOW = 1 << 23 };

static CgenValue low_bits_of(CgenContext *context, uint32_t number, uint32_t count) {
    return ir_word(context, number | (count - 1) << 11);
}

static CgenValue read_bits(CgenContext *context, uint32_t number, uint32_t count) {
    return INTRINSIC(context, CGEN_I32, "amdgcn.s.getreg", low_bits_of(context, number, count));
}

static CgenValue write_bits(CgenContext *context, uint32_t number, uint32_t count, CgenValue bits) {
    return INTRINSIC(context, CGEN_VOID, "amdgcn.s.setreg", low_bits_of(context, number, count),
                     INTRINSIC(context, CGEN_I32, "amdgcn.readfirstlane", bits));
}

/* C's four modes are the hardware's plus one. The twelve in which single precision differs from
 * the others are numbered from 8 on; here they follow straight after. */
static uint64_t rounding_number(uint32_t bits) {
    uint32_t single = bits & 3;
    uint32_t others = bits >> 2;
    return single == others ? (single + 1) % 4 : 4 + 3 * single + others - (others > single);
}

static CgenValue look_up(CgenContext *context, uint64_t table, CgenValue index) {
    CgenValue shifted = ir_binary(context, CGEN_OP_LSHR, ir_constant(context, CGEN_I64, table),
                                  ir_with(context, CGEN_OP_SHL, index, 2));
    return ir_with(context, CGEN_OP_AND, resize(context, CGEN_I32, shifted), 15);
}

static CgenValue get_rounding(CgenContext *context) {
    uint64_t table = 0;
    for (uint32_t bits = 0; bits < 16; bits++)
        table |= rounding_number(bits) << 4 * bits;
    CgenValue number = look_up(context, table, read_bits(context, MODE, ROUNDING_BITS));
    return ir_select(context, ir_compare(context, CGEN_LESS, number, ir_word(context, 4)), number,
                     ir_with(context, CGEN_OP_ADD, number, 4));
}

static CgenValue set_rounding(CgenContext *context, CgenValue number) {
    uint64_t table = 0;
    for (uint32_t bits = 0; bits < 16; bits++)
        table |= (uint64_t)bits << 4 * rounding_number(bits);
    number = ir_binary(context, CGEN_OP_UMIN, number, ir_with(context, CGEN_OP_SUB, number, 4));
    return write_bits(context, MODE, ROUNDING_BITS, look_up(context, table, number));
}

CgenValue read_environment(CgenContext *context, const CgenNode *node) {
    if (is_intrinsic(context, node, "get.rounding"))
        return get_rounding(context);
    if (is_intrinsic(context, node, "get.fpmode"))
        return ir_with(context, CGEN_OP_AND, read_bits(context, MODE, MODE_BITS),
                       FLOAT_MODES |
                           (has_feature(context, "fp16-overflow-mode") ? HALF_OVERFLOW : 0));
    CgenValue mode = read_bits(context, MODE, ENVIRONMENT_BITS);
    return ir_pack(context, CGEN_I64, mode, read_bits(context, TRAP_STATUS, EXCEPTION_BITS));
}

CgenValue write_environment(CgenContext *context, const CgenNode *node) {
    CgenValue value = node->operands[0];
    if (is_intrinsic(context, node, "set.rounding"))
        return set_rounding(context, value);
    write_bits(context, MODE, ENVIRONMENT_BITS, ir_part(context, CGEN_I32, value, 0));
    return write_bits(context, TRAP_STATUS, EXCEPTION_BITS, ir_part(context, CGEN_I32, value, 1));
}
