/* The types of operands, and floats of every size to and from the host's double. */
#ifndef AMDGPU_SIMULATOR_NUMBER_H
#define AMDGPU_SIMULATOR_NUMBER_H

#include <string.h>

#include "../run.h"

typedef enum TypeKind { TYPE_UNSIGNED, TYPE_SIGNED, TYPE_FLOAT } TypeKind;

/* Which of a float's encodings are not numbers. */
typedef enum Specials {
    SPECIALS_IEEE,
    SPECIALS_TOP_IS_NAN,           /* no infinity; all ones are NaN */
    SPECIALS_NEGATIVE_ZERO_IS_NAN, /* no infinity, and one zero */
    SPECIALS_NONE,                 /* only a number in range may be encoded */
} Specials;

typedef struct Type {
    const char *name; /* as in the names of operations */
    TypeKind kind;
    uint32_t bits;
    uint32_t fraction_bits;
    int32_t bias;
    Specials specials;
} Type;

extern const Type u16_type, i16_type, u32_type, i32_type, u64_type, i64_type;
extern const Type f16_type, bf16_type, f32_type, f64_type;

/* The type that the first `length` characters name, or NULL. */
const Type *find_type(const Processor *, const char *name, size_t length);
/* The last type that an operation's name has, or an earlier one; NULL if there are too few. */
const Type *type_in_name(const Processor *, const char *name, uint32_t from_last);

/* Exact. A signalling NaN stays one. */
double decode_float(uint64_t bits, const Type *);
/* Rounds in the host's current mode, and quiets a NaN. */
uint64_t encode_float(double value, const Type *);
double largest_float(const Type *);
/* The power of two that a block of small floats shares, from its 8 bits. */
double decode_scale(uint32_t exponent);

static inline uint64_t bits_of_double(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline double double_of_bits(uint64_t bits) {
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline uint64_t sign_bit(const Type *type) {
    return (uint64_t)1 << (type->bits - 1);
}

static inline uint32_t exponent_field(uint64_t bits, const Type *type) {
    return (uint32_t)((bits & (sign_bit(type) - 1)) >> type->fraction_bits);
}

static inline uint64_t flush_denormal(uint64_t bits, const Type *type) {
    return exponent_field(bits, type) ? bits : bits & sign_bit(type);
}

static inline bool is_signalling(double value) {
    return value != value && !(bits_of_double(value) >> 51 & 1);
}

#endif
