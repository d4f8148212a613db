    .text
    .p2align 8
    .globl kernel
    .type kernel,@function
kernel:
    s_load_b32 s0, s[0:1], 0
    v_cndmask_b32 v0, v1, v2, s[4:5]
    s_mov_b32 s5, s0
    s_mov_b32 s6, s5
    s_endpgm
    .rodata
    .p2align 6
    .amdhsa_kernel kernel
    .amdhsa_next_free_vgpr 3
    .amdhsa_next_free_sgpr 7
    .amdhsa_wavefront_size32 0
    .end_amdhsa_kernel
