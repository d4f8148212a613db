/* Comparisons. A condition is the set of relations for which it holds. */
#include <math.h>

#include "alu.h"

enum { LESS = 1, EQUAL = 2, GREATER = 4, UNORDERED = 8, ANY = 15 };

static uint32_t relation(const Lane *lane, Value a, Value b) {
    if (lane->type->kind != TYPE_FLOAT)
        return (a.i < b.i) * LESS | (a.i == b.i) * EQUAL | (a.i > b.i) * GREATER;
    if (isunordered(a.f, b.f))
        return UNORDERED;
    return (a.f < b.f) * LESS | (a.f == b.f) * EQUAL | (a.f > b.f) * GREATER;
}

/* From 0: signalling and quiet NaN; infinite, normal, denormal, zero if negative; then reversed. */
static uint32_t class_of(uint64_t bits, const Type *type) {
    double value = decode_float(bits, type);
    if (isnan(value))
        return !is_signalling(value);
    uint32_t rank = (value != 0) + (exponent_field(bits, type) != 0) + (isinf(value) != 0);
    return signbit(value) ? 5 - rank : 6 + rank;
}

DEFINE_FORMULA(compare, , , i,
               lane->flag = relation(lane, a, b) & lane->instruction->operation->variant)
DEFINE_FORMULA(classify, , , i, lane->flag = b.i >> class_of((uint64_t)a.i, lane->type) & 1)

/* The signatures of an operation that writes a mask, EXEC, or both. */
static const char *vector_signature(const Instruction *instruction, const char *const choices[3]) {
    return choices[(strstr(instruction->name, "x_") != NULL) +
                   (strstr(instruction->name, "_sdst") != NULL)];
}

static void prepare_comparison(Run *run, Instruction *instruction) {
    static const char *const signatures[] = {"m=TT", "e=TT", "me=TT"};
    const char *signature = vector_signature(instruction, signatures);
    if (instruction->name[0] == 's')
        signature = strstr(instruction->name, "cmpk") ? "c=Tk" : "c=TT";
    plan_arithmetic(run, instruction, (Arithmetic){signature, compare_formula});
}

static void prepare_classification(Run *run, Instruction *instruction) {
    static const char *const signatures[] = {"m=tw", "e=tw", "me=tw"};
    plan_arithmetic(run, instruction,
                    (Arithmetic){vector_signature(instruction, signatures), classify_formula});
}

#define COMPARISON(condition, relations)                                         \
    {                                                                            \
        .names = "{s,v}_cmp{,k,x,s,sx}_" condition "_{i,u,f}{16,32,64}{,_sdst}", \
        .prepare = prepare_comparison, .variant = (relations)                    \
    }

const Operation compare_operations[] = {
    COMPARISON("f", 0),
    COMPARISON("lt", LESS),
    COMPARISON("eq", EQUAL),
    COMPARISON("le", LESS | EQUAL),
    COMPARISON("gt", GREATER),
    COMPARISON("{lg,ne}", LESS | GREATER),
    COMPARISON("ge", GREATER | EQUAL),
    COMPARISON("o", ANY & ~UNORDERED),
    COMPARISON("u", UNORDERED),
    COMPARISON("nge", LESS | UNORDERED),
    COMPARISON("nlg", EQUAL | UNORDERED),
    COMPARISON("ngt", ANY & ~GREATER),
    COMPARISON("nle", GREATER | UNORDERED),
    COMPARISON("neq", ANY & ~EQUAL),
    COMPARISON("nlt", ANY & ~LESS),
    COMPARISON("{t,tru}", ANY),
    {.names = "v_cmp{,x}_class_f{16,32,64}{,_sdst}", .prepare = prepare_classification},
    {0},
};
