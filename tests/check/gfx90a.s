; Matrix and dot products among other instructions. The one on halves takes 16 passes.
; RUN: %S/Inputs/plant %s -mcpu=gfx90a

    v_accvgpr_write_b32 a0, 0
    s_nop 1                                 ; NEEDED: product reads
    v_mfma_f32_32x32x8f16 a[0:15], v[40:41], v[42:43], a[0:15]
    v_mfma_f32_32x32x8f16 a[0:15], v[40:41], v[42:43], a[0:15]
    s_nop 15
    s_nop 2                                 ; NEEDED: not ready
    ds_write_b32 v8, a0
    s_endpgm

    v_cmpx_eq_u32 vcc, v2, v3
    s_nop 3                                 ; NEEDED: write to EXEC
    v_mfma_f32_32x32x8f16 a[0:15], v[40:41], v[42:43], a[0:15]
    s_nop 15                                ; NEEDED: sum overlaps
    v_mfma_f32_32x32x8f16 a[32:47], v[40:41], v[42:43], a[4:19]
    s_endpgm

    v_mfma_f32_32x32x8f16 v[0:15], v[40:41], v[42:43], v[16:31]
    s_nop 14                                ; NEEDED: sum is overwritten
    v_mov_b32 v16, 0
    s_endpgm

    v_mfma_f64_16x16x4f64 v[0:7], v[40:41], v[42:43], v[0:7]
    s_nop 10                                ; NEEDED: not ready
    v_mov_b32 v5, v0
    s_nop 5                                 ; NEEDED: not ready
    ds_write_b32 v8, v1
    s_endpgm

    v_mfma_f64_4x4x4f64 v[0:1], v[40:41], v[42:43], v[0:1]
    s_nop 3                                 ; NEEDED: short product
    v_mfma_f64_4x4x4f64 v[0:1], v[40:41], v[42:43], v[0:1]
    s_nop 1                                 ; NEEDED: FMA of doubles
    v_fma_f64 v[4:5], v[4:5], v[4:5], v[4:5]
    s_endpgm

    v_mov_b32 v9, 0
    v_mfma_f64_4x4x4f64 v[0:1], v[40:41], v[42:43], v[0:1]
    s_nop 0                                 ; NEEDED: hides
    ds_write_b32 v8, v9
    s_endpgm

    v_dot2_f32_f16 v0, v1, v2, v0
    v_dot2_f32_f16 v0, v1, v2, v0
    s_nop 2                                 ; NEEDED: dot product
    v_mov_b32 v5, v0
    s_endpgm

    buffer_wbl2
    s_waitcnt vmcnt(0)                      ; NEEDED: write-back
    global_store_dword v[8:9], v2, off
    s_endpgm
