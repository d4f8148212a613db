/* Taking addresses apart into what an instruction can add up by itself. */
#ifndef AMDGPU_SELECTION_ADDRESS_H
#define AMDGPU_SELECTION_ADDRESS_H

#include "../family.h"

typedef struct Address {
    CgenValue base; /* 0 if the address is the constant alone */
    int64_t offset;
    uint32_t flags; /* of the addition that the offset was taken from */
} Address;

/* Splits off a constant from `least` to `greatest`, or else leaves the address whole. */
Address split_constant(CgenContext *context, CgenValue address, int64_t least, int64_t greatest);

/* A 64-bit address as a scalar base and an unsigned 32-bit offset. */
typedef struct ScalarBased {
    CgenValue base;   /* 0 if the address is not of that form */
    CgenValue offset; /* an integer whose upper word is 0; or 0 if there is none */
    bool is_scaled;   /* the offset counts elements, not bytes */
} ScalarBased;

ScalarBased split_scalar_base(CgenContext *context, CgenValue address);
/* Likewise for a vector access of so many bytes, whose offset may have a sign and be scaled. */
ScalarBased split_vector_offset(CgenContext *context, CgenValue address, uint32_t bytes);

/* Whether hardware that takes the base of a 32-bit address as unsigned gets the right sum. */
bool has_unsigned_base(CgenContext *context, Address address);

bool is_multiple_of(CgenContext *context, CgenValue value, uint64_t power_of_two);

#endif
