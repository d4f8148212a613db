; Matrix products on accumulators of their own. This one takes 16 passes.
; RUN: %S/Inputs/plant %s -mcpu=gfx908

    v_mov_b32 v40, 0
    s_nop 1                                 ; NEEDED: matrix unit reads
    v_mfma_f32_32x32x8f16 a[0:15], v[40:41], v[42:43], a[0:15]
    v_mfma_f32_32x32x8f16 a[0:15], v[40:41], v[42:43], a[0:15]
    s_nop 7
    s_nop 7
    s_nop 1                                 ; NEEDED: not ready
    v_accvgpr_read_b32 v0, a0
    s_nop 1                                 ; NEEDED: memory reads
    ds_write_b32 v8, v0
    s_endpgm

    v_mfma_f32_32x32x8f16 a[0:15], v[40:41], v[42:43], a[0:15]
    s_nop 1                                 ; NEEDED: sum overlaps
    v_mfma_f32_32x32x8f16 a[32:47], v[40:41], v[42:43], a[4:19]
    s_endpgm

    v_mfma_f32_32x32x8f16 a[0:15], v[40:41], v[42:43], a[0:15]
    s_nop 3                                 ; NEEDED: factor
    v_mfma_f32_32x32x8f16 a[32:47], a[0:1], v[42:43], a[32:47]
    s_endpgm

    v_mfma_f32_32x32x8f16 a[0:15], v[40:41], v[42:43], a[16:31]
    s_nop 7
    s_nop 4                                 ; NEEDED: sum is overwritten
    v_accvgpr_write_b32 a16, 0
    s_nop 2                                 ; NEEDED: just written
    v_accvgpr_read_b32 v0, a16
    s_endpgm
