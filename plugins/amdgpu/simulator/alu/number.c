/* Every float is worked on as a double. It has more than twice the precision of the smaller types,
 * so rounding a sum, product, quotient or root a second time gives what rounding once would. */
#include "number.h"

#include <fenv.h>
#include <math.h>

#define INTEGER(text, sign, width) \
    { .name = (text), .kind = (sign), .bits = (width) }

const Type u16_type = INTEGER("u16", TYPE_UNSIGNED, 16);
const Type i16_type = INTEGER("i16", TYPE_SIGNED, 16);
const Type u32_type = INTEGER("u32", TYPE_UNSIGNED, 32);
const Type i32_type = INTEGER("i32", TYPE_SIGNED, 32);
const Type u64_type = INTEGER("u64", TYPE_UNSIGNED, 64);
const Type i64_type = INTEGER("i64", TYPE_SIGNED, 64);
const Type f16_type = {"f16", TYPE_FLOAT, 16, 10, 15, SPECIALS_IEEE};
const Type bf16_type = {"bf16", TYPE_FLOAT, 16, 7, 127, SPECIALS_IEEE};
const Type f32_type = {"f32", TYPE_FLOAT, 32, 23, 127, SPECIALS_IEEE};
const Type f64_type = {"f64", TYPE_FLOAT, 64, 52, 1023, SPECIALS_IEEE};

static const Type *const common_types[] = {&u16_type, &i16_type, &u32_type,  &i32_type, &u64_type,
                                           &i64_type, &f16_type, &bf16_type, &f32_type, &f64_type};

static const Type other_types[] = {
    INTEGER("u4", TYPE_UNSIGNED, 4),
    INTEGER("i4", TYPE_SIGNED, 4),
    INTEGER("iu4", TYPE_UNSIGNED, 4),
    INTEGER("u8", TYPE_UNSIGNED, 8),
    INTEGER("i8", TYPE_SIGNED, 8),
    INTEGER("iu8", TYPE_UNSIGNED, 8),
    INTEGER("b8", TYPE_UNSIGNED, 8),
    INTEGER("b16", TYPE_UNSIGNED, 16),
    INTEGER("u24", TYPE_UNSIGNED, 24),
    INTEGER("i24", TYPE_SIGNED, 24),
    INTEGER("b32", TYPE_UNSIGNED, 32),
    INTEGER("b64", TYPE_UNSIGNED, 64),
    {"fp8", TYPE_FLOAT, 8, 3, 7, SPECIALS_TOP_IS_NAN},
    {"bf8", TYPE_FLOAT, 8, 2, 15, SPECIALS_IEEE},
    {"fp6", TYPE_FLOAT, 6, 3, 1, SPECIALS_NONE},
    {"bf6", TYPE_FLOAT, 6, 2, 3, SPECIALS_NONE},
    {"fp4", TYPE_FLOAT, 4, 1, 1, SPECIALS_NONE},
};

static const Type one_zero_types[] = {
    {"fp8", TYPE_FLOAT, 8, 3, 8, SPECIALS_NEGATIVE_ZERO_IS_NAN},
    {"bf8", TYPE_FLOAT, 8, 2, 16, SPECIALS_NEGATIVE_ZERO_IS_NAN},
};

static bool is_named(const Type *type, const char *name, size_t length) {
    return strncmp(type->name, name, length) == 0 && !type->name[length];
}

const Type *find_type(const Processor *processor, const char *name, size_t length) {
    for (size_t i = 0; i < COUNT_OF(common_types); i++)
        if (is_named(common_types[i], name, length))
            return common_types[i];
    for (size_t i = 0; processor->fp8_has_one_zero && i < COUNT_OF(one_zero_types); i++)
        if (is_named(&one_zero_types[i], name, length))
            return &one_zero_types[i];
    for (size_t i = 0; i < COUNT_OF(other_types); i++)
        if (is_named(&other_types[i], name, length))
            return &other_types[i];
    return NULL;
}

const Type *type_in_name(const Processor *processor, const char *name, uint32_t from_last) {
    const char *end = name + strlen(name);
    for (const char *word = end; word > name; word--) {
        if (word[-1] != '_')
            continue;
        const Type *type = find_type(processor, word, (size_t)(end - word));
        if (type && from_last-- == 0)
            return type;
        end = word - 1;
    }
    return NULL;
}

static uint64_t largest_magnitude(const Type *type) {
    uint64_t all_ones = sign_bit(type) - 1;
    if (type->specials == SPECIALS_IEEE)
        return all_ones - ((uint64_t)1 << type->fraction_bits);
    return all_ones - (type->specials == SPECIALS_TOP_IS_NAN);
}

double decode_float(uint64_t bits, const Type *type) {
    if (type->bits == 64)
        return double_of_bits(bits);
    uint64_t sign = (bits & sign_bit(type)) << (64 - type->bits);
    uint64_t magnitude = bits & (sign_bit(type) - 1);
    uint64_t widened = magnitude << (52 - type->fraction_bits);
    if (magnitude > largest_magnitude(type))
        return double_of_bits(sign | bits_of_double(INFINITY) | widened);
    if (exponent_field(bits, type))
        return double_of_bits(sign | (widened + ((uint64_t)(f64_type.bias - type->bias) << 52)));
    if (type->specials == SPECIALS_NEGATIVE_ZERO_IS_NAN && sign && !magnitude)
        return -NAN;
    double denormal = ldexp((double)magnitude, 1 - type->bias - (int)type->fraction_bits);
    return sign ? -denormal : denormal;
}

double largest_float(const Type *type) {
    return decode_float(largest_magnitude(type), type);
}

double decode_scale(uint32_t exponent) {
    return exponent == UINT8_MAX ? NAN : ldexp(1, (int)exponent - f32_type.bias);
}

static uint64_t encode_nan(double value, const Type *type) {
    uint64_t sign = signbit(value) ? sign_bit(type) : 0;
    if (type->specials == SPECIALS_NEGATIVE_ZERO_IS_NAN)
        return sign_bit(type);
    uint64_t payload =
        bit_field(bits_of_double(value), 52 - type->fraction_bits, type->fraction_bits);
    return sign | (largest_magnitude(type) + 1) | payload | 1ULL << (type->fraction_bits - 1);
}

static uint64_t encode_overflow(double value, const Type *type) {
    int mode = fegetround();
    uint64_t sign = value < 0 ? sign_bit(type) : 0;
    if (!isinf(value) && mode != FE_TONEAREST && mode != (sign ? FE_DOWNWARD : FE_UPWARD))
        return sign | largest_magnitude(type);
    if (type->specials != SPECIALS_IEEE)
        return encode_nan(value, type);
    return sign | (largest_magnitude(type) + 1);
}

static uint64_t encode_small_float(double value, const Type *type) {
    if (isinf(value))
        return encode_overflow(value, type);
    int least = 1 - type->bias;
    int exponent = value != 0 && ilogb(value) > least ? ilogb(value) : least;
    double units = nearbyint(ldexp(value, (int)type->fraction_bits - exponent));
    /* A normal number's leading one adds the last 1 to its exponent. */
    uint64_t magnitude =
        (uint64_t)fabs(units) + ((uint64_t)(exponent - least) << type->fraction_bits);
    if (magnitude > largest_magnitude(type))
        return encode_overflow(value, type);
    bool is_signed = magnitude || type->specials != SPECIALS_NEGATIVE_ZERO_IS_NAN;
    return magnitude | (is_signed && signbit(value) ? sign_bit(type) : 0);
}

uint64_t encode_float(double value, const Type *type) {
    if (isnan(value))
        return encode_nan(value, type);
    if (type->bits == 64)
        return bits_of_double(value);
    if (type->bits != 32)
        return encode_small_float(value, type);
    float narrow = (float)value;
    uint32_t bits;
    memcpy(&bits, &narrow, sizeof bits);
    return bits;
}
