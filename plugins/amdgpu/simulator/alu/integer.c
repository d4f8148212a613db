/* Integer and bit operations. alu.h explains the signatures. */
#include "alu.h"

/* Sets the flag if the result's type cannot hold the value: a carry, a borrow or an overflow. */
static Integer overflows(Lane *lane, Integer value) {
    lane->flag = saturate(value, lane->result_type) != value;
    return value;
}

/* Sets the flag if the first is chosen. */
static Integer choose(Lane *lane, bool is_first, Integer first, Integer second) {
    lane->flag = is_first;
    return is_first ? first : second;
}

static Integer least(Integer a, Integer b) {
    return a < b ? a : b;
}

static Integer greatest(Integer a, Integer b) {
    return a > b ? a : b;
}

static Integer magnitude(Integer value) {
    return value < 0 ? -value : value;
}

static uint32_t shift_amount(const Lane *lane, Integer amount) {
    return (uint32_t)amount & (lane->type->bits - 1);
}

static uint64_t shift_left(const Lane *lane, Integer value, Integer amount) {
    return (uint64_t)value << shift_amount(lane, amount);
}

static Integer extract(const Lane *lane, Integer value, Integer offset, uint32_t width) {
    uint64_t field = (uint64_t)(value >> shift_amount(lane, offset)) & low_bits(width);
    bool extends = lane->type->kind == TYPE_SIGNED && width && width < 64;
    return extends ? (Integer)sign_extend(field, width) : field;
}

static uint64_t reverse_bits(const Lane *lane, uint64_t value) {
    uint64_t result = 0;
    FOR_EACH_LANE(bit, value)
        result |= sign_bit(lane->type) >> bit;
    return result;
}

static int count_ones(const Lane *lane, Integer value) {
    return __builtin_popcountll((uint64_t)value & low_bits(lane->type->bits));
}

static int trailing_zeros(const Lane *lane, Integer value) {
    return __builtin_ffsll((long long)((uint64_t)value & low_bits(lane->type->bits))) - 1;
}

static int leading_zeros(const Lane *lane, Integer value) {
    return value ? __builtin_clzll((uint64_t)value) - (64 - (int)lane->type->bits) : -1;
}

/* Turns each group of `from` bits into `to` bits, all ones if any was set. */
static uint64_t regroup(uint64_t value, uint32_t from, uint32_t to) {
    uint64_t result = 0;
    FOR_EACH_LANE(bit, value)
        result |= low_bits(to) << bit / from * to;
    return result;
}

static uint64_t join(Integer high, Integer low) {
    return (uint64_t)high << 32 | (uint32_t)low;
}

static uint32_t pack(Integer low, Integer high) {
    return (uint32_t)high << 16 | (uint16_t)low;
}

/* Saturates to the type before the last in the operation's name. */
static Integer narrow(const Lane *lane, Integer value) {
    return saturate(value, lane->earlier_type);
}

static uint32_t pack_bytes(const Lane *lane, Integer low, Integer high) {
    return (uint8_t)narrow(lane, low) | (uint32_t)(uint8_t)narrow(lane, high) << 8;
}

static uint32_t permute_bytes(uint64_t data, uint32_t selectors) {
    enum { FIRST_SIGN = 8, ZERO = 12 };
    uint32_t result = 0;
    for (uint32_t shift = 0; shift < 32; shift += 8) {
        uint32_t selector = selectors >> shift & 0xff;
        uint32_t byte = selector == ZERO ? 0 : 0xff;
        if (selector < FIRST_SIGN)
            byte = (uint8_t)(data >> 8 * selector);
        else if (selector < ZERO)
            byte *= data >> (16 * (selector - FIRST_SIGN) + 15) & 1;
        result |= byte << shift;
    }
    return result;
}

/* A masked sum leaves out the elements that are 0 in the reference, `b`. */
static Integer sum_differences(Integer a, Integer b, uint32_t bits, bool is_masked) {
    Integer sum = 0;
    for (uint32_t shift = 0; shift < 32; shift += bits) {
        Integer reference = bit_field((uint64_t)b, shift, bits);
        if (reference || !is_masked)
            sum += magnitude(bit_field((uint64_t)a, shift, bits) - reference);
    }
    return sum;
}

static uint64_t sum_four_windows(Integer a, Integer b, Integer sums, bool is_masked) {
    uint64_t result = 0;
    for (uint32_t i = 0; i < 4; i++)
        result |=
            (uint64_t)(uint16_t)(sum_differences(a >> 8 * i, b, 8, is_masked) + (sums >> 16 * i))
            << 16 * i;
    return result;
}

static uint32_t average_bytes(uint64_t a, uint64_t b, uint64_t rounding) {
    uint64_t result = 0;
    for (uint32_t at = 0; at < 32; at += 8)
        result |= (bit_field(a, at, 8) + bit_field(b, at, 8) + bit_field(rounding, at, 1)) / 2
                  << at;
    return (uint32_t)result;
}

static Integer apply_truth_table(const Lane *lane, Integer a, Integer b, Integer c) {
    Integer result = 0;
    FOR_EACH_LANE(row, (uint8_t)lane->instruction->attributes[ATTRIBUTE_BITOP3])
        result |= (row & 4 ? a : ~a) & (row & 2 ? b : ~b) & (row & 1 ? c : ~c);
    return result;
}

// clang-format off
#define INTEGER_OPERATIONS(X) \
    X(move, "{s,v}_mov_b{16,32,64} v_accvgpr_{read,write,mov}{,_b32}", "T=T", i, a.i) \
    X(move_short, "s_movk_i32", "T=k", i, a.i) \
    X(move_if, "s_cmov_b{32,64}", "T=TDc", i, c.i ? a.i : b.i) \
    X(move_short_if, "s_cmovk_i32", "T=kDc", i, c.i ? a.i : b.i) \
    X(scalar_select, "s_cselect_b{32,64}", "T=TTc", i, c.i ? a.i : b.i) \
    X(select, "v_cndmask_b{16,32}", "T=TTm", i, c.i ? b.i : a.i) \
    X(extend, "s_sext_i32_i{8,16} v_cvt_{i32_i16,u32_u16}", "R=T", i, a.i) \
    \
    X(add, "{s,v}_add_nc_{i,u}{16,32,64} v_pk_add_{i,u}16", "T=TT", i, a.i + b.i) \
    X(subtract, "{s,v}_sub_nc_{i,u}{16,32,64} v_pk_sub_{i,u}16", "T=TT", i, a.i - b.i) \
    X(subtract_from, "v_subrev_{,nc_}u{16,32}", "T=TT", i, b.i - a.i) \
    X(scalar_add, "s_add_co_{i,u}32", "Tc=TT", i, overflows(lane, a.i + b.i)) \
    X(scalar_add_short, "s_addk_co_i32", "Tc=kD", i, overflows(lane, a.i + b.i)) \
    X(scalar_subtract, "s_sub_co_{i,u}32", "Tc=TT", i, overflows(lane, a.i - b.i)) \
    X(scalar_add_carry, "s_add_co_ci_u32", "Tc=TTc", i, overflows(lane, a.i + b.i + c.i)) \
    X(scalar_subtract_borrow, "s_sub_co_ci_u32", "Tc=TTc", i, overflows(lane, a.i - b.i - c.i)) \
    X(add_out, "v_add_co_u32", "Tm=TT", i, overflows(lane, a.i + b.i)) \
    X(subtract_out, "v_sub_co_u32", "Tm=TT", i, overflows(lane, a.i - b.i)) \
    X(subtract_from_out, "v_subrev_co_u32", "Tm=TT", i, overflows(lane, b.i - a.i)) \
    X(add_carry, "v_add_co_ci_u32", "Tm=TTm", i, overflows(lane, a.i + b.i + c.i)) \
    X(subtract_borrow, "v_sub_co_ci_u32", "Tm=TTm", i, overflows(lane, a.i - b.i - c.i)) \
    X(subtract_from_borrow, "v_subrev_co_ci_u32", "Tm=TTm", i, overflows(lane, b.i - a.i - c.i)) \
    X(add_three, "v_add3_u32", "T=TTT", i, (uint32_t)(a.i + b.i + c.i)) \
    X(xor_add, "v_xad_u32", "T=TTT", i, (uint32_t)((a.i ^ b.i) + c.i)) \
    X(shift_add, "v_lshl_add_u32", "T=TTT", i, (uint32_t)(shift_left(lane, a.i, b.i) + c.i)) \
    X(wide_shift_add, "v_lshl_add_u64", "T=TuT", i, (uint64_t)((a.i << ((b.i & 7) > 4 ? 0 : b.i & 7)) + c.i)) \
    X(add_shift, "v_add_lshl_u32", "T=TTT", i, (uint32_t)shift_left(lane, a.i + b.i, c.i)) \
    X(scale_add, "s_lshl{1,2,3,4}_add_u32", "Tc=TT", i, overflows(lane, (a.i << (lane->instruction->name[6] - '0')) + b.i)) \
    X(absolute, "s_abs_i32", "Tz=T", i, magnitude(a.i)) \
    X(difference, "s_absdiff_i32", "Tz=TT", i, magnitude((int32_t)(a.i - b.i))) \
    \
    X(multiply, "s_mul_{i32,u64} v_{,pk_}mul_lo_{i,u}{16,32}", "T=TT", i, (uint64_t)a.i * (uint64_t)b.i) \
    X(multiply_short, "s_mulk_i32", "T=kD", i, a.i * b.i) \
    X(multiply_high, "{s,v}_mul_hi_{i,u}32", "T=TT", i, a.i * b.i >> 32) \
    X(multiply_24, "v_mul_{i32_i24,u32_u24}", "R=TT", i, a.i * b.i) \
    X(multiply_high_24, "v_mul_hi_{i32_i24,u32_u24}", "R=TT", i, a.i * b.i >> 32) \
    X(multiply_add, "v_{,pk_}mad_{,legacy_}{i,u}16", "T=TTT", i, a.i * b.i + c.i) \
    X(widening_multiply_add, "v_mad_{i32_i24,u32_u24,i32_i16,u32_u16}", "R=TTR", i, a.i * b.i + c.i) \
    X(wide_multiply_add, "v_mad_co_u64_u32", "Rm=TTR", i, overflows(lane, a.i * b.i + c.i)) \
    X(signed_wide_multiply_add, "v_mad_co_i64_i32", "Rm=TTR", i, (lane->flag = a.i * b.i + c.i < 0, a.i * b.i + c.i)) \
    \
    X(scalar_minimum, "s_min_{i,u}32", "Tc=TT", i, choose(lane, a.i < b.i, a.i, b.i)) \
    X(scalar_maximum, "s_max_{i,u}32", "Tc=TT", i, choose(lane, a.i >= b.i, a.i, b.i)) \
    X(minimum, "v_{,pk_}min_{i,u}{16,32}", "T=TT", i, least(a.i, b.i)) \
    X(maximum, "v_{,pk_}max_{i,u}{16,32}", "T=TT", i, greatest(a.i, b.i)) \
    X(minimum_of_three, "v_min3_{i,u}{16,32}", "T=TTT", i, least(least(a.i, b.i), c.i)) \
    X(maximum_of_three, "v_max3_{i,u}{16,32}", "T=TTT", i, greatest(greatest(a.i, b.i), c.i)) \
    X(median, "v_med3_{i,u}{16,32}", "T=TTT", i, greatest(least(a.i, b.i), least(greatest(a.i, b.i), c.i))) \
    X(minimum_maximum, "v_minmax_{i,u}32", "T=TTT", i, greatest(least(a.i, b.i), c.i)) \
    X(maximum_minimum, "v_maxmin_{i,u}32", "T=TTT", i, least(greatest(a.i, b.i), c.i)) \
    \
    X(not, "v_not_b{16,32}", "T=T", i, ~a.i) \
    X(and, "v_and_b{16,32}", "T=TT", i, a.i & b.i) \
    X(or, "v_or_b{16,32}", "T=TT", i, a.i | b.i) \
    X(xor, "v_xor_b{16,32}", "T=TT", i, a.i ^ b.i) \
    X(xnor, "v_xnor_b32", "T=TT", i, ~(a.i ^ b.i)) \
    X(or_three, "v_or3_b32", "T=TTT", i, a.i | b.i | c.i) \
    X(xor_three, "v_xor3_b32", "T=TTT", i, a.i ^ b.i ^ c.i) \
    X(and_or, "v_and_or_b32", "T=TTT", i, (a.i & b.i) | c.i) \
    X(shift_or, "v_lshl_or_b32", "T=TTT", i, shift_left(lane, a.i, b.i) | c.i) \
    X(insert_field, "v_bfi_b32", "T=TTT", i, (a.i & b.i) | (~a.i & c.i)) \
    X(truth_table, "v_bitop3_b{16,32}", "T=TTT", i, apply_truth_table(lane, a.i, b.i, c.i)) \
    X(scalar_not, "s_not_b{32,64}", "Tz=T", i, ~a.i) \
    SCALAR_LOGIC(X, and, a.i & b.i) \
    SCALAR_LOGIC(X, or, a.i | b.i) \
    SCALAR_LOGIC(X, xor, a.i ^ b.i) \
    SCALAR_LOGIC(X, nand, ~(a.i & b.i)) \
    SCALAR_LOGIC(X, nor, ~(a.i | b.i)) \
    SCALAR_LOGIC(X, xnor, ~(a.i ^ b.i)) \
    SCALAR_LOGIC(X, and_not0, ~a.i & b.i) \
    SCALAR_LOGIC(X, or_not0, ~a.i | b.i) \
    SCALAR_LOGIC(X, and_not1, a.i & ~b.i) \
    SCALAR_LOGIC(X, or_not1, a.i | ~b.i) \
    X(enable_others, "s_and_not0_wrexec_b{32,64}", "Tez=Te", i, ~a.i & b.i) \
    X(enable_inactive, "s_and_not1_wrexec_b{32,64}", "Tez=Te", i, a.i & ~b.i) \
    \
    X(scalar_shift_left, "s_lshl_b{32,64}", "Tz=Tu", i, shift_left(lane, a.i, b.i)) \
    X(scalar_shift_right, "s_{lshr_b,ashr_i}{32,64}", "Tz=Tu", i, a.i >> shift_amount(lane, b.i)) \
    X(shift_left, "v_lshl_b{32,64}", "T=Tu", i, shift_left(lane, a.i, b.i)) \
    X(shift_right, "v_{lshr_b,ashr_i}{32,64}", "T=Tu", i, a.i >> shift_amount(lane, b.i)) \
    X(shift_half_left_by, "v_{,pk_}lshlrev_b16", "T=wT", i, shift_left(lane, b.i, a.i)) \
    X(shift_half_right_by, "v_{,pk_}{lshrrev_b,ashrrev_i}16", "T=wT", i, b.i >> shift_amount(lane, a.i)) \
    X(shift_left_by, "v_lshlrev_b{32,64}", "T=uT", i, shift_left(lane, b.i, a.i)) \
    X(shift_right_by, "v_{lshrrev_b,ashrrev_i}{32,64}", "T=uT", i, b.i >> shift_amount(lane, a.i)) \
    X(align_bits, "v_alignbit_b32", "T=TTw", i, join(a.i, b.i) >> (c.i & 31)) \
    X(align_bytes, "v_alignbyte_b32", "T=TTw", i, join(a.i, b.i) >> 8 * (c.i & 3)) \
    X(permute, "v_perm_b32", "T=TTT", i, permute_bytes(join(a.i, b.i), (uint32_t)c.i)) \
    X(scalar_extract, "s_bfe_{i,u}{32,64}", "Tz=Tu", i, extract(lane, a.i, b.i, b.i >> 16 & 127)) \
    X(extract, "v_bfe_{i,u}32", "T=Tuu", i, extract(lane, a.i, b.i, c.i & 31)) \
    X(field_mask, "{s,v}_bfm_b{32,64}", "T=uu", i, shift_left(lane, low_bits(shift_amount(lane, a.i)), b.i)) \
    X(clear_bit, "s_bitset0_b{32,64}", "T=uD", i, b.i & ~shift_left(lane, 1, a.i)) \
    X(set_bit, "s_bitset1_b{32,64}", "T=uD", i, b.i | shift_left(lane, 1, a.i)) \
    X(is_bit_clear, "s_bitcmp0_b{32,64}", "c=Tu", i, lane->flag = !(a.i & shift_left(lane, 1, b.i))) \
    X(is_bit_set, "s_bitcmp1_b{32,64}", "c=Tu", i, lane->flag = a.i & shift_left(lane, 1, b.i)) \
    X(reverse, "{s_brev,v_bfrev}_b{32,64}", "T=T", i, reverse_bits(lane, (uint64_t)a.i)) \
    X(pack_low_low, "s_pack_ll_b32_b16", "u=uu", i, pack(a.i, b.i)) \
    X(pack_low_high, "s_pack_lh_b32_b16", "u=uu", i, pack(a.i, b.i >> 16)) \
    X(pack_high_low, "s_pack_hl_b32_b16", "u=uu", i, pack(a.i >> 16, b.i)) \
    X(pack_high_high, "s_pack_hh_b32_b16", "u=uu", i, pack(a.i >> 16, b.i >> 16)) \
    X(pack_saturated, "v_cvt_pk_{i16_i32,u16_u32}", "u=TT", i, pack(narrow(lane, a.i), narrow(lane, b.i))) \
    X(shift_and_pack, "v_ashr_pk_{i8,u8}_i32", "w=TTu", i, pack_bytes(lane, a.i >> (c.i & 31), b.i >> (c.i & 31))) \
    X(next_random, "v_prng_b32", "T=T", i, a.i << 1 ^ (a.i >> 31 ? 197 : 0)) \
    X(pack_bytes, "v_sat_pk_u8_i16", "w=i", i, pack_bytes(lane, (int16_t)a.i, a.i >> 16)) \
    \
    X(scalar_count_zeros, "s_bcnt0_i32_b{32,64}", "Rz=T", i, count_ones(lane, ~a.i)) \
    X(scalar_count_ones, "s_bcnt1_i32_b{32,64}", "Rz=T", i, count_ones(lane, a.i)) \
    X(count_ones, "v_bcnt_u32_b32", "T=TT", i, count_ones(lane, a.i) + b.i) \
    X(count_low_lanes, "v_mbcnt_lo_u32_b32", "T=TT", i, count_ones(lane, a.i & low_bits(lane->index)) + b.i) \
    X(count_high_lanes, "v_mbcnt_hi_u32_b32", "T=TT", i, count_ones(lane, a.i & low_bits(lane->index) >> 32) + b.i) \
    X(first_zero, "s_ff0_i32_b{32,64}", "R=T", i, trailing_zeros(lane, ~a.i)) \
    X(first_one, "{s,v}_ctz_i32_b{32,64}", "R=T", i, trailing_zeros(lane, a.i)) \
    X(leading_zeros, "{s,v}_clz_i32_u{32,64}", "R=T", i, leading_zeros(lane, a.i)) \
    X(leading_signs, "{s,v}_cls_i32{,_i64}", "i=T", i, leading_zeros(lane, a.i < 0 ? ~a.i : a.i)) \
    X(whole_quads, "s_wqm_b{32,64}", "Tz=T", i, regroup((uint64_t)a.i, 4, 4)) \
    X(quad_mask, "s_quadmask_b{32,64}", "Tz=T", i, regroup((uint64_t)a.i, 4, 1)) \
    X(replicate, "s_bitreplicate_b64_b32", "R=T", i, regroup((uint64_t)a.i, 1, 2)) \
    \
    X(differences, "v_sad_u{8,16,32}", "u=uuu", i, sum_differences(a.i, b.i, lane->type->bits, false) + c.i) \
    X(high_differences, "v_sad_hi_u8", "u=uuu", i, (sum_differences(a.i, b.i, 8, false) << 16) + c.i) \
    X(masked_differences, "v_msad_u8", "u=uuu", i, sum_differences(a.i, b.i, 8, true) + c.i) \
    X(four_differences, "v_qsad_pk_u16_u8", "U=UuU", i, sum_four_windows(a.i, b.i, c.i, false)) \
    X(four_masked_differences, "v_mqsad_pk_u16_u8", "U=UuU", i, sum_four_windows(a.i, b.i, c.i, true)) \
    X(average, "v_lerp_u8", "u=uuu", i, average_bytes((uint64_t)a.i, (uint64_t)b.i, (uint64_t)c.i))

#define SCALAR_LOGIC(X, word, expression) \
    X(scalar_##word, "s_" #word "_b{32,64}", "Tz=TT", i, expression) \
    X(save_exec_##word, "s_" #word "_saveexec_b{32,64}", "xez=Te", i, expression)
// clang-format on

INTEGER_OPERATIONS(DEFINE_FORMULA)

/* Its sums and its result are wider than a formula's values. */
static void sum_four_wide_windows(Wave *wave, const Instruction *instruction) {
    const CgenOperand *operands = instruction->operands;
    FOR_EACH_LANE(lane, active_lanes(wave)) {
        uint64_t data = read_lane(wave, &operands[1], lane);
        uint64_t reference = read_lane(wave, &operands[2], lane);
        for (uint32_t i = 0; i < 4; i++) {
            Integer sum = sum_differences(data >> 8 * i, reference, 8, true) +
                          vector_register(wave, operands[3].id + i)[lane];
            vector_register(wave, operands[0].id + i)[lane] =
                (uint32_t)(instruction->attributes[ATTRIBUTE_CLAMP] ? saturate(sum, &u32_type)
                                                                    : sum);
        }
    }
}

const Operation integer_operations[] = {
    INTEGER_OPERATIONS(LIST_FORMULA){.names = "v_mqsad_u32_u8", .execute = sum_four_wide_windows},
    {0},
};
