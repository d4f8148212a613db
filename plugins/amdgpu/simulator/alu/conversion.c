/* Conversions, and dot products of packed elements. alu.h explains the signatures. */
#include <fenv.h>
#include <math.h>

#include "alu.h"

/* Toward zero, saturating; NaN gives 0. */
static Integer to_integer(double value, const Type *type) {
    return isnan(value) ? 0 : saturate((Integer)fmax(-0x1p64, fmin(value, 0x1p64)), type);
}

static uint64_t pack_floats(const Type *type, double low, double high) {
    return encode_float(low, type) | encode_float(high, type) << type->bits;
}

static uint64_t pack_toward_zero(double low, double high) {
    fesetround(FE_TOWARDZERO);
    uint64_t bits = pack_floats(&f16_type, low, high);
    fesetround(FE_TONEAREST);
    return bits;
}

static uint32_t pack_integers(const Type *type, double low, double high) {
    return (uint16_t)to_integer(low, type) | (uint32_t)to_integer(high, type) << 16;
}

static double normalise(const Type *type, double value) {
    double most = (double)saturate(UINT32_MAX, type);
    return isnan(value) ? 0 : nearbyint(fmax(value, -1) * most);
}

static uint32_t pack_normalised(const Type *type, double low, double high) {
    return pack_integers(type, normalise(type, low), normalise(type, high));
}

static uint32_t replace_byte(Integer word, Integer index, uint64_t byte) {
    uint32_t shift = 8 * (uint32_t)(index & 3);
    return ((uint32_t)word & ~(0xffU << shift)) | (uint32_t)byte << shift;
}

/* Forms without byte_sel have op_sel in its place, with the two bits swapped. */
static uint32_t selected_byte(const Lane *lane) {
    const int32_t *attributes = lane->instruction->attributes;
    return (uint32_t)(attributes[ATTRIBUTE_BYTE_SEL] | (attributes[ATTRIBUTE_OP_SEL] & 1) << 1 |
                      (attributes[ATTRIBUTE_OP_SEL] >> 1 & 1));
}

static double byte_float(const Lane *lane, Integer word, uint32_t index) {
    return decode_float(bit_field((uint64_t)word, 8 * index, 8), lane->type);
}

/* Adds random bits below those that are kept, and truncates. */
static uint32_t round_stochastically(const Lane *lane, double value, uint32_t random, Integer old) {
    const Type *type = lane->earlier_type;
    const int32_t *attributes = lane->instruction->attributes;
    int least = 1 - type->bias;
    if (isfinite(value) && value != 0) {
        int unit = (ilogb(value) > least ? ilogb(value) : least) - (int)type->fraction_bits;
        double units = floor(ldexp(fabs(value), -unit) + ldexp(random, -32));
        value = copysign(ldexp(units, unit), value);
    }
    return replace_byte(old, attributes[ATTRIBUTE_BYTE_SEL] | attributes[ATTRIBUTE_OP_SEL] >> 2,
                        encode_float(value, type));
}

static bool has_bit(const Lane *lane, Attribute attribute, uint32_t bit) {
    return lane->instruction->attributes[attribute] >> bit & 1;
}

/* Element `index` of source `position`. Pairs are selected and negated as in packed arithmetic;
 * for the `iu` types neg_lo says that a source is signed. */
static double element(const Lane *lane, const Type *type, Integer word, uint32_t position,
                      uint32_t index) {
    bool is_pair = type->bits == 16;
    bool is_negated =
        is_pair && has_bit(lane, index ? ATTRIBUTE_NEG_HI : ATTRIBUTE_NEG_LO, position);
    if (is_pair && has_attribute(lane->instruction, ATTRIBUTE_OP_SEL_HI))
        index = has_bit(lane, index ? ATTRIBUTE_OP_SEL_HI : ATTRIBUTE_OP_SEL, position);
    uint64_t bits = bit_field((uint64_t)word, index * type->bits, type->bits);
    if (type->kind == TYPE_FLOAT)
        return decode_float(is_negated ? bits ^ sign_bit(type) : bits, type);
    bool is_signed = type->name[1] == 'u' ? has_bit(lane, ATTRIBUTE_NEG_LO, position)
                                          : type->kind == TYPE_SIGNED;
    return is_signed ? (double)sign_extend(bits, type->bits) : (double)bits;
}

/* Exact for integers. */
static double dot(const Lane *lane, Integer a, Integer b) {
    const Type *first = lane->earlier_type->bits == 8 ? lane->earlier_type : lane->type;
    double sum = -0.0;
    for (uint32_t i = 0; i < 32 / lane->type->bits; i++)
        sum += element(lane, first, a, 0, i) * element(lane, lane->type, b, 1, i);
    return sum;
}

static double addend(const Lane *lane, double value) {
    return has_bit(lane, ATTRIBUTE_NEG_LO, 2) ? -value : value;
}

// clang-format off
#define CONVERSIONS(X) \
    X(resize, "{s,v}_cvt_f{16,32,64}_{f16,f32,f64,bf16}", "R=T", f, a.f) \
    X(widen_high, "s_cvt_hi_f32_f16", "R=u", f, decode_float((uint64_t)a.i >> 16, &f16_type)) \
    X(from_integer, "{s,v}_cvt_f{16,32,64}_{i,u}{16,32}", "R=T", f, (double)(int64_t)a.i) \
    X(to_integer, "{s,v}_cvt_{i,u}{16,32}_f{16,32,64}", "R=T", i, to_integer(a.f, lane->result_type)) \
    X(to_nearest, "v_cvt_nearest_i32_f32", "R=T", i, to_integer(floor(a.f + 0.5), &i32_type)) \
    X(to_floor, "v_cvt_floor_i32_f32", "R=T", i, to_integer(floor(a.f), &i32_type)) \
    X(from_byte, "v_cvt_f32_ubyte{0,1,2,3}", "f=u", f, (uint8_t)(a.i >> 8 * (strrchr(lane->instruction->name, 'e')[1] - '0'))) \
    X(from_sixteenths, "v_cvt_off_f32_i4", "R=T", f, (double)a.i / 16) \
    X(to_byte, "v_cvt_pk_u8_f32", "u=fuu", i, replace_byte(c.i, b.i, (uint64_t)to_integer(nearbyint(a.f), lane->earlier_type))) \
    X(to_normalised, "v_cvt_norm_{i,u}16_f16", "R=T", i, to_integer(normalise(lane->result_type, a.f), lane->result_type)) \
    X(pack, "v_pack_b32_f16", "u=TT", i, pack_floats(&f16_type, a.f, b.f)) \
    X(pack_nearest, "v_cvt_pk_{f16,bf16}_f32", "u=TT", i, pack_floats(lane->earlier_type, a.f, b.f)) \
    X(pack_toward_zero, "{s,v}_cvt_pk_rtz_f16_f32", "u=TT", i, pack_toward_zero(a.f, b.f)) \
    X(pack_integers, "v_cvt_pk_{i,u}16_f32", "u=TT", i, pack_integers(lane->earlier_type, a.f, b.f)) \
    X(pack_normalised, "v_cvt_pk_norm_{i,u}16_f{16,32}", "u=TT", i, pack_normalised(lane->earlier_type, a.f, b.f)) \
    X(from_byte_float, "v_cvt_f32_{fp8,bf8}", "R=u", f, byte_float(lane, a.i, selected_byte(lane))) \
    X(from_byte_floats, "v_cvt_pk_f32_{fp8,bf8}", "U=w", i, pack_floats(&f32_type, byte_float(lane, a.i, 0), byte_float(lane, a.i, 1))) \
    X(to_byte_floats, "v_cvt_pk_{fp8,bf8}_f32", "w=TT", i, pack_floats(lane->earlier_type, a.f, b.f)) \
    X(to_random_byte_float, "v_cvt_sr_{fp8,bf8}_f32", "u=TuD", i, round_stochastically(lane, a.f, (uint32_t)b.i, c.i)) \
    \
    X(integer_dot, "v_dot{2,4,8}_{i,u}32_{i,u,iu}{4,8,16}", "R=uuR", i, (Integer)dot(lane, a.i, b.i) + c.i) \
    X(integer_dot_into, "v_dot{2,4,8}c_i32_i{4,8,16}", "R=uuD", i, (Integer)dot(lane, a.i, b.i) + c.i) \
    X(float_dot, "v_dot2_{f32,f16,bf16}_{f16,bf16}", "R=uuR", f, dot(lane, a.i, b.i) + addend(lane, c.f)) \
    X(float_dot_into, "v_dot2{c,acc}_f32_{f16,bf16}", "R=uuD", f, dot(lane, a.i, b.i) + c.f) \
    X(byte_float_dot, "v_dot4_f32_{fp8,bf8}_{fp8,bf8}", "f=uuf", f, dot(lane, a.i, b.i) + addend(lane, c.f))
// clang-format on

CONVERSIONS(DEFINE_FORMULA)

const Operation conversion_operations[] = {CONVERSIONS(LIST_FORMULA){0}};
