/* These follow the manuals' pseudocode, but for two errors that would make the division which the
 * manuals describe come out wrong. A huge denominator is scaled down, not up. And v_div_fmas undoes
 * the whole scaling, upward for a large quotient and downward for a small one. */
#include "division.h"

#include <fenv.h>
#include <float.h>
#include <math.h>

static int scaling_of(const Type *type) {
    return type->bits == 32 ? 64 : 128;
}

static int biased_exponent(const Type *type, double value) {
    return (int)exponent_field(encode_float(value, type), type);
}

static bool is_tiny(const Type *type, long double value) {
    return fabsl(value) < ldexpl(1, 1 - type->bias);
}

double scale_for_division(const Type *type, double value, double denominator, double numerator,
                          bool *flag) {
    int scaling = scaling_of(type);
    int huge_difference = type->bits == 32 ? 96 : 768;
    int tiny_exponent = type->bits == 32 ? 23 : 53;
    *flag = false;
    if (numerator == 0 || denominator == 0)
        return NAN;
    if (biased_exponent(type, numerator) - biased_exponent(type, denominator) >= huge_difference) {
        *flag = true;
        return value == denominator ? ldexp(value, scaling) : value;
    }
    if (is_tiny(type, denominator))
        return ldexp(value, scaling);
    *flag = is_tiny(type, (long double)numerator / denominator);
    if (is_tiny(type, 1.0L / denominator))
        return !*flag || value == denominator ? ldexp(value, -scaling) : value;
    if (*flag)
        return value == numerator ? ldexp(value, scaling) : value;
    return biased_exponent(type, numerator) <= tiny_exponent ? ldexp(value, scaling) : value;
}

/* An inexact result is made odd, so that rounding it again to fewer bits is as rounding once. */
static long double fuse_to_odd(double a, double b, double c) {
    int rounding = fegetround();
    fesetround(FE_DOWNWARD);
    volatile long double below = fmal(a, b, c);
    fesetround(FE_UPWARD);
    volatile long double above = fmal(a, b, c);
    fesetround(rounding);
    int exponent;
    return fmodl(ldexpl(frexpl(below, &exponent), LDBL_MANT_DIG), 2) != 0 ? below : above;
}

double fuse_and_unscale(const Type *type, double a, double b, double quotient) {
    int scaling = fabs(quotient) >= 1 ? scaling_of(type) : -scaling_of(type);
    long double result = ldexpl(fuse_to_odd(a, b, quotient), scaling);
    return type->bits == 32 ? (float)result : (double)result;
}

double fix_quotient(const Type *type, double quotient, double denominator, double numerator) {
    if (isunordered(numerator, denominator))
        return isnan(numerator) ? numerator : denominator;
    if (numerator == 0 || denominator == 0 || isinf(numerator) || isinf(denominator))
        return numerator / denominator;
    int difference = biased_exponent(type, numerator) - biased_exponent(type, denominator);
    if (type->bits > 16 && difference < -type->bias - (int)type->fraction_bits)
        quotient = 0;
    else if (type->bits > 16 && isnan(quotient))
        quotient = INFINITY; /* the steps before overflowed */
    return copysign(quotient, signbit(numerator) != signbit(denominator) ? -1 : 1);
}

double part_of_two_over_pi(double angle, uint32_t segment) {
    enum { SEGMENT_BITS = 53, FIRST_SKIPPING_EXPONENT = 1077, FIRST_SCALED_EXPONENT = 1968 };
    /* The first 1201 bits after the point. */
    static const uint64_t words[] = {
        0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561,
        0xb7246e3a424dd2e0, 0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484,
        0xe99c7026b45f7e41, 0x3991d639835339f4, 0x9c845f8bbdf9283b, 0x1ff897ffde05980f,
        0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d, 0x7527bac7ebe5f17b,
        0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b0000};
    uint32_t exponent = exponent_field(bits_of_double(angle), &f64_type);
    uint32_t first = segment * SEGMENT_BITS;
    first += exponent > FIRST_SKIPPING_EXPONENT ? exponent - FIRST_SKIPPING_EXPONENT : 0;
    uint64_t bits = 0;
    for (uint32_t at = first; at < first + SEGMENT_BITS; at++)
        bits = bits << 1 | (at / 64 < COUNT_OF(words) ? words[at / 64] >> (63 - at % 64) & 1 : 0);
    int scale = (exponent >= FIRST_SCALED_EXPONENT ? 128 : 0) - SEGMENT_BITS - (int)first;
    int rounding = fegetround();
    fesetround(FE_TOWARDZERO);
    volatile double result = ldexp((double)bits, scale);
    fesetround(rounding);
    return result;
}
