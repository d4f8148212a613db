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
    OBSOLETE, /* this and the next are the target's */
    DESCRIBED,
} Treatment;

typedef struct Generic {
    char name[36];
    uint8_t treatment, operation, argument_count;
    uint8_t is_signed;
} Generic;

struct Intrinsic {
    Name name;
    Generic generic;
    uint32_t operation;
    const CgenObsolete *obsolete;
    bool is_constrained;
};

#endif
