; The interlocks that CDNA 3 lacks, and its faster products.
; RUN: %S/Inputs/plant %s -mcpu=gfx942

    v_cmp_eq_u32 vcc, v0, v1
    s_nop 1                                 ; NEEDED: reads a scalar
    v_cndmask_b32 v0, v1, v2, vcc
    s_endpgm

    v_cmpx_eq_u32 vcc, v0, v1
    s_nop 3                                 ; NEEDED: lane is accessed
    v_readfirstlane_b32 s0, v0
    s_endpgm

    v_mov_b32 v0, 0
    s_nop 0                                 ; NEEDED: lane is read
    v_readfirstlane_b32 s0, v0
    s_endpgm

    v_rcp_f32 v0, v1
    v_rcp_f32 v0, v0
    s_nop 0                                 ; NEEDED: transcendental
    v_mov_b32 v5, v0
    s_endpgm

    v_mov_b32_sdwa v0, v1 dst_sel:WORD_1
    s_nop 0                                 ; NEEDED: moved within
    v_fma_f16 v0, v0, v1, v2 op_sel:[0,0,0,1]
    s_nop 0                                 ; NEEDED: moved within
    v_mov_b32 v5, v0
    s_endpgm

    global_store_dwordx4 v[8:9], v[0:3], off
    s_nop 1                                 ; NEEDED: wide store
    v_mov_b32 v3, 0
    s_endpgm

    v_mfma_f32_32x32x8_f16 v[0:15], v[40:41], v[42:43], v[0:15]
    v_mfma_f32_32x32x8_f16 v[0:15], v[40:41], v[42:43], v[0:15]
    s_nop 10                                ; NEEDED: not ready
    v_mov_b32 v20, v0
    s_endpgm

    v_mfma_f32_32x32x8_f16 a[0:15], v[40:41], v[42:43], a[0:15]
    s_nop 8                                 ; NEEDED: sum overlaps
    v_mfma_f32_32x32x8_f16 a[32:47], v[40:41], v[42:43], a[4:19]
    s_endpgm

    v_mfma_f32_16x16x4_f32 v[0:3], v40, v41, v[0:3]
    s_nop 9                                 ; NEEDED: factor
    v_mfma_f32_32x32x8_f16 a[0:15], v[0:1], v[42:43], a[0:15]
    s_endpgm

    v_mfma_f32_4x4x4_16b_f16 a[0:3], v[40:41], v[42:43], a[0:3]
    s_nop 1                                 ; NEEDED: short product
    v_mfma_f32_4x4x4_16b_f16 a[0:3], v[40:41], v[42:43], a[0:3]
    s_endpgm
