/* Floating-point arithmetic. alu.h explains the signatures.
 *
 * The chip's transcendentals are within 1 ULP; these are rounded correctly. Its 64-bit reciprocal
 * and roots are only estimates, and so are these, so that a missing refinement shows. */
#include <math.h>

#include "alu.h"
#include "division.h"

enum { ESTIMATE_LOST_BITS = 26, REDUCED_TRIG_RANGE = 256 };

static const double full_turn = 6.283185307179586476925;

static double round_to(const Type *type, double value) {
    return decode_float(encode_float(value, type), type);
}

static double fused(const Lane *lane, double a, double b, double c) {
    return lane->type->bits == 32 ? fmaf((float)a, (float)b, (float)c) : fma(a, b, c);
}

/* The product is rounded, and flushed if it is denormal. */
static double unfused(const Type *type, double product, double addend) {
    return decode_float(flush_denormal(encode_float(product, type), type), type) + addend;
}

/* Direct3D 9's rule: zero times anything is zero. */
static double legacy_product(double a, double b) {
    return a == 0 || b == 0 ? 0 : a * b;
}

double minimum_number(double a, double b) {
    if (isnan(a) || isnan(b))
        return isnan(b) ? a : b;
    return a < b || (a == b && signbit(a)) ? a : b;
}

double maximum_number(double a, double b) {
    return -minimum_number(-a, -b);
}

/* In IEEE mode a signalling NaN wins over a number. */
static double least(const Lane *lane, double a, double b) {
    if (lane->wave->mode & MODE_IEEE && (is_signalling(a) || is_signalling(b)))
        return a + b;
    return minimum_number(a, b);
}

static double greatest(const Lane *lane, double a, double b) {
    return -least(lane, -a, -b);
}

static double minimum(double a, double b) {
    return isunordered(a, b) ? a + b : minimum_number(a, b);
}

static double maximum(double a, double b) {
    return -minimum(-a, -b);
}

static double median(const Lane *lane, double a, double b, double c) {
    if (isunordered(a, b) || isnan(c))
        return least(lane, least(lane, a, b), c);
    return maximum_number(minimum_number(a, b), minimum_number(maximum_number(a, b), c));
}

static double fraction(const Lane *lane, double value) {
    double almost_one = 1 - ldexp(1, -(int)lane->type->fraction_bits - 1);
    double result = value - floor(value);
    return result > almost_one ? almost_one : result;
}

static double mantissa(double value) {
    int exponent;
    return frexp(value, &exponent);
}

static int exponent_of(double value) {
    return isfinite(value) && value != 0 ? ilogb(value) + 1 : 0;
}

/* A narrow type's result stays within a double's range, so that it is rounded only once. */
static double scale(const Lane *lane, double value, Integer exponent) {
    int limit = lane->type->bits == 64 ? 4000 : 400;
    return ldexp(value, (int)fmax(-limit, fmin((double)exponent, limit)));
}

static double estimate(double value) {
    uint64_t lost = isnormal(value) ? low_bits(ESTIMATE_LOST_BITS) : 0;
    return double_of_bits(bits_of_double(value) & ~lost);
}

/* Angles are in turns, and are folded so that each quarter turn comes out exact. */
static double sine(const Lane *lane, double turns, bool is_cosine) {
    if (lane->wave->run->processor.reduced_trig_range && isfinite(turns) &&
        fabs(turns) > REDUCED_TRIG_RANGE)
        turns = 0;
    double angle = turns == 0 ? turns : remainder(turns, 1) + 0.0;
    if (is_cosine)
        angle = 0.25 - fabs(angle);
    else if (fabs(angle) > 0.25)
        angle = copysign(0.5, angle) - angle;
    return sin(full_turn * angle);
}

static double finite_or(double value, double replacement) {
    return isinf(value) ? copysign(replacement, value) : value;
}

typedef enum CubePart { CUBE_FACE, CUBE_S, CUBE_T, CUBE_MAJOR } CubePart;

static double cube(CubePart part, double x, double y, double z) {
    if (fabs(z) >= fabs(x) && fabs(z) >= fabs(y))
        return (double[]){4 + (z < 0), z < 0 ? -x : x, -y, 2 * z}[part];
    if (fabs(y) >= fabs(x))
        return (double[]){2 + (y < 0), x, y < 0 ? -z : z, 2 * y}[part];
    return (double[]){x < 0, x < 0 ? z : -z, -y, 2 * x}[part];
}

// clang-format off
#define FLOAT_OPERATIONS(X) \
    X(add, "{s,v,v_pk}_add_f{16,32,64}", "T=TT", f, a.f + b.f) \
    X(subtract, "{s,v}_sub_f{16,32}", "T=TT", f, a.f - b.f) \
    X(subtract_from, "v_subrev_f{16,32}", "T=TT", f, b.f - a.f) \
    X(multiply, "{s,v,v_pk}_mul_f{16,32,64}", "T=TT", f, a.f * b.f) \
    X(fused, "{s,v,v_pk}_fma{,ak,mk,_legacy}_f{16,32,64}", "T=TTT", f, fused(lane, a.f, b.f, c.f)) \
    X(fused_into, "{s,v,v_pk}_fmac_f{16,32,64}", "T=TTD", f, fused(lane, a.f, b.f, c.f)) \
    X(unfused, "v_mad{,ak,mk}_f{16,32} v_mad_legacy_f16", "T=TTT!", f, unfused(lane->type, a.f * b.f, c.f)) \
    X(unfused_into, "v_mac_f{16,32}", "T=TTD!", f, unfused(lane->type, a.f * b.f, c.f)) \
    X(mixed_fused, "v_fma_{mix_f32,mixlo_f16,mixhi_f16}", "T=fff", f, fmaf((float)a.f, (float)b.f, (float)c.f)) \
    X(mixed_unfused, "v_mad_{mix_f32,mixlo_f16,mixhi_f16}", "T=fff!", f, round_to(&f32_type, unfused(&f32_type, a.f * b.f, c.f))) \
    X(legacy_multiply, "v_mul_dx9_zero_f32", "T=TT", f, legacy_product(a.f, b.f)) \
    X(legacy_fused, "v_fma_dx9_zero_f32", "T=TTT!", f, a.f == 0 || b.f == 0 ? c.f : fused(lane, a.f, b.f, c.f)) \
    X(legacy_fused_into, "v_fmac_dx9_zero_f32", "T=TTD!", f, a.f == 0 || b.f == 0 ? c.f : fused(lane, a.f, b.f, c.f)) \
    X(legacy_unfused, "v_mad_legacy_f32", "T=TTT!", f, unfused(lane->type, legacy_product(a.f, b.f), c.f)) \
    X(legacy_unfused_into, "v_mac_legacy_f32", "T=TTD!", f, unfused(lane->type, legacy_product(a.f, b.f), c.f)) \
    \
    X(least, "{s,v,v_pk}_min{,_num}_f{16,32,64}", "T=TT", f, least(lane, a.f, b.f)) \
    X(greatest, "{s,v,v_pk}_max{,_num}_f{16,32,64}", "T=TT", f, greatest(lane, a.f, b.f)) \
    X(least_of_three, "v_min3{,_num}_f{16,32}", "T=TTT", f, least(lane, least(lane, a.f, b.f), c.f)) \
    X(greatest_of_three, "v_max3{,_num}_f{16,32}", "T=TTT", f, greatest(lane, greatest(lane, a.f, b.f), c.f)) \
    X(least_greatest, "v_minmax{,_num}_f{16,32}", "T=TTT", f, greatest(lane, least(lane, a.f, b.f), c.f)) \
    X(greatest_least, "v_maxmin{,_num}_f{16,32}", "T=TTT", f, least(lane, greatest(lane, a.f, b.f), c.f)) \
    X(median, "v_med3{,_num}_f{16,32}", "T=TTT", f, median(lane, a.f, b.f, c.f)) \
    X(minimum, "{s,v,v_pk}_minimum_f{16,32,64}", "T=TT", f, minimum(a.f, b.f)) \
    X(maximum, "{s,v,v_pk}_maximum_f{16,32,64}", "T=TT", f, maximum(a.f, b.f)) \
    X(minimum_of_three, "v_{,pk_}minimum3_f{16,32}", "T=TTT", f, minimum(minimum(a.f, b.f), c.f)) \
    X(maximum_of_three, "v_{,pk_}maximum3_f{16,32}", "T=TTT", f, maximum(maximum(a.f, b.f), c.f)) \
    X(minimum_maximum, "v_minimummaximum_f{16,32}", "T=TTT", f, maximum(minimum(a.f, b.f), c.f)) \
    X(maximum_minimum, "v_maximumminimum_f{16,32}", "T=TTT", f, minimum(maximum(a.f, b.f), c.f)) \
    X(legacy_minimum, "v_min_legacy_f32", "T=TT", f, a.f < b.f ? a.f : b.f) \
    X(legacy_maximum, "v_max_legacy_f32", "T=TT", f, a.f >= b.f ? a.f : b.f) \
    \
    X(floor, "{s,v}_floor_f{16,32,64}", "T=T", f, floor(a.f)) \
    X(ceiling, "{s,v}_ceil_f{16,32,64}", "T=T", f, ceil(a.f)) \
    X(truncate, "{s,v}_trunc_f{16,32,64}", "T=T", f, trunc(a.f)) \
    X(round, "{s,v}_rndne_f{16,32,64}", "T=T", f, isinf(a.f) ? a.f : copysign(a.f - remainder(a.f, 1), a.f)) \
    X(fraction, "v_fract_f{16,32,64}", "T=T", f, fraction(lane, a.f)) \
    X(mantissa, "v_frexp_mant_f{16,32,64}", "T=T", f, mantissa(a.f)) \
    X(exponent, "v_frexp_exp_i{16,32}_f{16,32,64}", "R=T", i, exponent_of(a.f)) \
    X(scale, "v_ldexp_f{32,64}", "T=Ti", f, scale(lane, a.f, b.i)) \
    X(scale_half, "v_ldexp_f16", "T=Tw", f, scale(lane, a.f, (int16_t)b.i)) \
    \
    TRANSCENDENTAL(X, rcp, 1 / a.f) \
    TRANSCENDENTAL(X, rsq, 1 / sqrt(a.f)) \
    TRANSCENDENTAL(X, sqrt, sqrt(a.f)) \
    TRANSCENDENTAL(X, exp, exp2(a.f)) \
    TRANSCENDENTAL(X, log, log2(a.f)) \
    X(sine, "v_sin_f{16,32}", "T=T", f, sine(lane, a.f, false)) \
    X(cosine, "v_cos_f{16,32}", "T=T", f, sine(lane, a.f, true)) \
    X(legacy_exponential, "v_exp_legacy_f32", "T=T!", f, exp2(a.f)) \
    X(legacy_logarithm, "v_log_legacy_f32", "T=T!", f, log2(a.f)) \
    X(legacy_reciprocal, "v_rcp_legacy_f32", "T=T!", f, finite_or(1 / a.f, 0)) \
    X(legacy_reciprocal_root, "v_rsq_legacy_f32", "T=T!", f, finite_or(1 / sqrt(a.f), 0)) \
    X(clamped_reciprocal, "v_rcp_clamp_f{32,64}", "T=T!", f, finite_or(1 / a.f, largest_float(lane->type))) \
    X(clamped_reciprocal_root, "v_rsq_clamp_f{32,64}", "T=T!", f, finite_or(1 / sqrt(a.f), largest_float(lane->type))) \
    X(clamped_logarithm, "v_log_clamp_f32", "T=T!", f, finite_or(log2(a.f), largest_float(lane->type))) \
    X(estimate_reciprocal, "v_rcp_f64", "T=T", f, estimate(1 / a.f)) \
    X(estimate_reciprocal_root, "v_rsq_f64", "T=T", f, estimate(1 / sqrt(a.f))) \
    X(estimate_root, "v_sqrt_f64", "T=T", f, estimate(sqrt(a.f))) \
    \
    X(scale_for_division, "v_div_scale_f{32,64}", "Tm=TTT", f, scale_for_division(lane->type, a.f, b.f, c.f, &lane->flag)) \
    X(finish_division, "v_div_fmas_f{32,64}", "T=TTTv~", f, d.i ? fuse_and_unscale(lane->type, a.f, b.f, c.f) : fused(lane, a.f, b.f, c.f)) \
    X(fix_quotient, "v_div_fixup{,_legacy}_f{16,32,64}", "T=TTT", f, fix_quotient(lane->type, a.f, b.f, c.f)) \
    X(two_over_pi, "v_trig_preop_f64", "T=Tu", f, part_of_two_over_pi(a.f, b.i & 31)) \
    X(cube_face, "v_cubeid_f32", "T=TTT!", f, cube(CUBE_FACE, a.f, b.f, c.f)) \
    X(cube_s, "v_cubesc_f32", "T=TTT!", f, cube(CUBE_S, a.f, b.f, c.f)) \
    X(cube_t, "v_cubetc_f32", "T=TTT!", f, cube(CUBE_T, a.f, b.f, c.f)) \
    X(cube_major, "v_cubema_f32", "T=TTT!", f, cube(CUBE_MAJOR, a.f, b.f, c.f))

#define TRANSCENDENTAL(X, word, expression) \
    X(word, "v_{,s_}" #word "{,_iflag}_f32", "T=T!", f, expression) \
    X(half_##word, "v_{,s_}" #word "_f16", "T=T", f, expression)
// clang-format on

FLOAT_OPERATIONS(DEFINE_FORMULA)

const Operation float_operations[] = {FLOAT_OPERATIONS(LIST_FORMULA){0}};
