/* What the cycle estimate needs to know of a matrix product. */
#ifndef AMDGPU_SIMULATOR_MATRIX_H
#define AMDGPU_SIMULATOR_MATRIX_H

#include "../wave/instruction.h"

typedef struct ProductShape {
    uint32_t side;  /* M and N */
    uint32_t depth; /* K, less the zeros of a sparse A */
    uint32_t blocks;
    uint32_t factor_bits; /* of the wider factor's elements */
    bool is_wmma;
} ProductShape;

/* False if the instruction is no matrix product. */
bool find_product_shape(const Instruction *, ProductShape *);

#endif
