/* The numbers of registers and banks. They are the same in every generation, whatever code a
 * generation's encodings give a register; amdgpu's description declares them so. */
#ifndef AMDGPU_REGISTERS_H
#define AMDGPU_REGISTERS_H

typedef enum Bank { BANK_SGPR = 0, BANK_VGPR = 1, BANK_AGPR = 2 } Bank;

typedef enum Register {
    REGISTER_S0 = 0,
    REGISTER_VCC = 106,
    REGISTER_TTMP0 = 108,
    REGISTER_M0 = 124,
    REGISTER_NULL = 125,
    REGISTER_EXEC = 126,
    REGISTER_FLAT_SCRATCH = 128,
    REGISTER_XNACK_MASK = 130,
    REGISTER_SCRATCH_BASE = 230, /* its flat address, under globally-addressable-scratch */
    REGISTER_SHARED_BASE = 235,
    REGISTER_PRIVATE_BASE = 237,
    REGISTER_VCCZ = 251,
    REGISTER_EXECZ = 252,
    REGISTER_SCC = 253,
    REGISTER_V0 = 256,
    REGISTER_A0 = 512,
    REGISTER_COUNT = 768,
} Register;

#endif
