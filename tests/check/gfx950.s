; The longer products of CDNA 4, whose passes may depend on their formats, and its v_permlane.
; RUN: %S/Inputs/plant %s -mcpu=gfx950

    v_mfma_f32_32x32x8_f16 v[0:15], v[40:41], v[42:43], v[0:15]
    s_nop 11                                ; NEEDED: not ready
    v_mov_b32 v20, v0
    s_endpgm

    v_mfma_f32_16x16x128_f8f6f4 v[0:3], v[40:47], v[48:55], v[0:3]
    s_nop 11                                ; NEEDED: not ready
    v_mov_b32 v5, v0
    s_endpgm

    v_mfma_f32_16x16x128_f8f6f4 v[0:3], v[40:43], v[48:51], v[0:3] cbsz:4 blgp:4
    s_nop 7                                 ; NEEDED: not ready
    v_mov_b32 v5, v0
    s_endpgm

    v_mov_b32 v1, 0
    s_nop 1                                 ; NEEDED: v_permlane reads
    v_permlane16_swap_b32 v0, v1
    s_endpgm

    v_cmpx_eq_u32 vcc, v2, v3
    s_nop 3                                 ; NEEDED: v_permlane follows
    v_permlane32_swap_b32 v0, v1
    s_endpgm
