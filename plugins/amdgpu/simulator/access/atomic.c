/* What each atomic makes of the value in memory. */
#include "../alu/alu.h"
#include "access.h"

typedef enum AtomicKind {
    ATOMIC_COMPARE_SECOND, /* stores the data if memory equals the second */
    ATOMIC_COMPARE_FIRST,  /* stores the second if memory equals the data */
    ATOMIC_MASK_OR,
    ATOMIC_EXCHANGE,
    ATOMIC_ADD,
    ATOMIC_SUBTRACT,
    ATOMIC_SUBTRACT_FROM,
    ATOMIC_SUBTRACT_OR_ZERO,
    ATOMIC_SUBTRACT_IF_ENOUGH,
    ATOMIC_INCREMENT,
    ATOMIC_DECREMENT,
    ATOMIC_MINIMUM,
    ATOMIC_MAXIMUM,
    ATOMIC_AND,
    ATOMIC_OR,
    ATOMIC_XOR,
} AtomicKind;

typedef struct Atomic {
    const char *word;
    AtomicKind kind;
} Atomic;

/* The first whose word is in the name counts. */
static const Atomic atomics[] = {
    {"cmpswap", ATOMIC_COMPARE_SECOND},
    {"_cmpstore", ATOMIC_COMPARE_SECOND},
    {"_cmpst", ATOMIC_COMPARE_FIRST},
    {"_mskor", ATOMIC_MASK_OR},
    {"_swap", ATOMIC_EXCHANGE},
    {"xchg", ATOMIC_EXCHANGE},
    {"_add_", ATOMIC_ADD},
    {"_sub_clamp", ATOMIC_SUBTRACT_OR_ZERO},
    {"_cond_sub", ATOMIC_SUBTRACT_IF_ENOUGH},
    {"_sub", ATOMIC_SUBTRACT},
    {"_rsub", ATOMIC_SUBTRACT_FROM},
    {"_inc", ATOMIC_INCREMENT},
    {"_dec", ATOMIC_DECREMENT},
    {"_min", ATOMIC_MINIMUM},
    {"_max", ATOMIC_MAXIMUM},
    {"_and", ATOMIC_AND},
    {"_or", ATOMIC_OR},
    {"_xor", ATOMIC_XOR},
};

const Atomic *find_atomic(const char *name) {
    for (size_t i = 0; i < COUNT_OF(atomics); i++)
        if (strstr(name, atomics[i].word))
            return &atomics[i];
    return NULL;
}

bool takes_second_data(const Atomic *atomic) {
    return atomic->kind <= ATOMIC_MASK_OR;
}

bool commutes(const Atomic *atomic, const Type *type) {
    bool is_sum = atomic->kind == ATOMIC_ADD || atomic->kind == ATOMIC_SUBTRACT;
    return is_sum ? type->kind != TYPE_FLOAT : atomic->kind >= ATOMIC_MINIMUM;
}

static uint64_t apply_to_float(AtomicKind kind, const Type *type, uint64_t old, uint64_t data) {
    double a = decode_float(old & low_bits(type->bits), type);
    double b = decode_float(data & low_bits(type->bits), type);
    if (kind == ATOMIC_ADD)
        return encode_float(a + b, type);
    return encode_float(kind == ATOMIC_MINIMUM ? minimum_number(a, b) : maximum_number(a, b), type);
}

static bool are_equal(const Type *type, uint64_t a, uint64_t b) {
    return type->kind == TYPE_FLOAT ? decode_float(a, type) == decode_float(b, type) : a == b;
}

uint64_t apply_atomic(const Atomic *atomic, const Type *type, uint64_t old, uint64_t data,
                      uint64_t second_data) {
    AtomicKind kind = atomic->kind;
    if (type->kind == TYPE_FLOAT && !takes_second_data(atomic)) {
        uint64_t high = type->bits == 16 ? apply_to_float(kind, type, old >> 16, data >> 16) : 0;
        return apply_to_float(kind, type, old, data) | high << 16;
    }
    uint64_t bias = type->kind == TYPE_SIGNED ? sign_bit(type) : 0;
    bool is_less = (old ^ bias) < (data ^ bias);
    const uint64_t results[] = {
        [ATOMIC_COMPARE_SECOND] = are_equal(type, old, second_data) ? data : old,
        [ATOMIC_COMPARE_FIRST] = are_equal(type, old, data) ? second_data : old,
        [ATOMIC_MASK_OR] = (old & ~data) | second_data,
        [ATOMIC_EXCHANGE] = data,
        [ATOMIC_ADD] = old + data,
        [ATOMIC_SUBTRACT] = old - data,
        [ATOMIC_SUBTRACT_FROM] = data - old,
        [ATOMIC_SUBTRACT_OR_ZERO] = is_less ? 0 : old - data,
        [ATOMIC_SUBTRACT_IF_ENOUGH] = is_less ? old : old - data,
        [ATOMIC_INCREMENT] = is_less ? old + 1 : 0,
        [ATOMIC_DECREMENT] = old == 0 || old > data ? data : old - 1,
        [ATOMIC_MINIMUM] = is_less ? old : data,
        [ATOMIC_MAXIMUM] = is_less ? data : old,
        [ATOMIC_AND] = old & data,
        [ATOMIC_OR] = old | data,
        [ATOMIC_XOR] = old ^ data,
    };
    return results[kind];
}
