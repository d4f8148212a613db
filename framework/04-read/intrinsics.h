/* What an intrinsic's name stands for. */
#ifndef CGEN_READ_INTRINSICS_H
#define CGEN_READ_INTRINSICS_H

#include "04-read/reader.h"

typedef enum Treatment {
    PLAIN,      /* the operator on all arguments */
    HINTED,     /* likewise, without the last, which only permits poison */
    IGNORED,    /* nothing; a result is undefined */
    IDENTITY,   /* the first argument */
    UNKNOWABLE, /* a question about the program, whose answer may always be no */
    PERMITTED,  /* likewise, yes */
    OBJECT_SIZE,
    CLASS_TEST,
    REDUCTION,
    TRANSFER,
    REGISTER,
    OVERFLOW,
    THREE_WAY,
    PAIR, /* the operator and the next one, as a structure */
    TO_INTEGER,
    HALF_BITS,
    POINTER_MASK,
    STEPS,
    MASKED,
    EXPANDED, /* by a function of its own */
    OBSOLETE, /* this and the next are the target's */
    DESCRIBED,
} Treatment;

typedef struct Generic {
    char name[36];
    uint8_t treatment, operation, argument_count;
    uint8_t is_signed;
} Generic;

typedef Value Expansion(Reader *, const Call *);

struct Intrinsic {
    Name name;
    Generic generic;
    uint32_t operation;
    const CgenObsolete *obsolete;
    Expansion *expand;
    bool is_constrained;
};

/* calls.c */
uint64_t constant_argument(Reader *reader, const Call *call, uint32_t index);

/* rearrangements.c */
Value reader_element(Reader *reader, Value vector, uint32_t index);
Expansion expand_reverse, expand_splice_left, expand_splice_right, expand_extract, expand_insert,
    expand_interleave, expand_deinterleave, expand_partial_sum;

/* masked.c */
Expansion expand_dense_access;

/* arithmetic.c */
Expansion expand_fixed_point, expand_carryless_product, expand_modf, expand_directed_truncation,
    expand_active_lanes, expand_relative_load;

#endif
