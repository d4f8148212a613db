/* The constants that an instruction can name without a literal. */
#ifndef AMDGPU_CONSTANTS_H
#define AMDGPU_CONSTANTS_H

#include <cgen/instruction.h>

static inline bool is_inline_integer(int64_t value) {
    return value >= -16 && value <= 64;
}

/* Plus or minus 0.5, 1, 2 or 4, for a float with so many bits of fraction and of exponent. */
static inline bool is_inline_float(uint64_t bits, uint32_t fraction_bits, uint32_t exponent_bits) {
    uint64_t exponent = bits >> fraction_bits & ((1u << exponent_bits) - 1);
    uint64_t half = (1u << (exponent_bits - 1)) - 2;
    return !(bits << (64 - fraction_bits)) && exponent - half < 4;
}

static inline bool is_inline_word(CgenOperand operand) {
    return operand.kind == CGEN_OPERAND_IMMEDIATE &&
           (is_inline_integer((int32_t)operand.value) ||
            is_inline_float((uint32_t)operand.value, 23, 8));
}

#endif
