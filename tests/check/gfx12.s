; A counter for each kind of access, and the scalars that the VALU keeps copies of.
; RUN: %S/Inputs/plant %s -triple=amdgcn-amd-amdhsa -mcpu=gfx1200

    global_load_b32 v0, v[8:9], off
    image_sample v[4:7], [v10, v12], s[0:7], s[8:11] dmask:0xf dim:SQ_RSRC_IMG_2D
    s_load_b32 s20, s[22:23], 0
    ds_load_b32 v1, v8
    s_wait_loadcnt 0                        ; NEEDED: for v0
    s_wait_dscnt 0                          ; NEEDED: for v1
    s_wait_samplecnt 0                      ; NEEDED: for v4
    s_wait_kmcnt 0                          ; NEEDED: for s20
    v_fma_f32 v2, v0, v1, v4
    s_mov_b32 s21, s20
    s_endpgm

; Loads no longer write their registers in order.
    global_load_b32 v0, v[8:9], off
    s_wait_loadcnt 0                        ; NEEDED: may arrive after it is overwritten
    global_load_b32 v0, v[8:9], off
    s_endpgm

    global_wb scope:SCOPE_SYS
    s_wait_storecnt 0                       ; NEEDED: write-back
    global_store_b32 v[8:9], v2, off
    s_endpgm

; The copy is of a pair, and a wait does not drop it.
    v_mov_b32 v0, s1
    s_mov_b32 s0, 1
    s_wait_alu depctr_sa_sdst(0)            ; NEEDED: is rewritten and read too soon
    s_mov_b32 s2, s0
    s_mov_b32 s4, s2
    v_readfirstlane_b32 s1, v0
    s_wait_alu depctr_va_sdst(0)            ; NEEDED: is rewritten and read too soon
    v_mov_b32 v0, s1
    s_endpgm

    v_add_co_ci_u32 v0, vcc_lo, v0, v1, vcc_lo
    s_wait_alu depctr_va_vcc(0)             ; NEEDED: is rewritten and read too soon
    v_cndmask_b32 v0, v1, v2, vcc_lo
    s_endpgm

; A scalar load waits by itself, and a global access does not.
    v_mov_b32 v0, s0
    s_mov_b32 s0, 1
    s_load_b32 s4, s[6:7], 0
    v_mov_b32 v0, s0
    s_mov_b32 s0, 2
    global_store_b32 v[8:9], v2, off
    s_wait_alu depctr_sa_sdst(0)            ; NEEDED: is rewritten and read too soon
    v_mov_b32 v0, s0
    s_endpgm

    v_wmma_f32_16x16x16_f16 v[0:7], v[8:11], v[12:15], v[0:7]
    v_wmma_f32_16x16x16_f16 v[0:7], v[8:11], v[12:15], v[0:7]
    v_nop                                   ; NEEDED: factor
    v_wmma_f32_16x16x16_f16 v[16:23], v[0:3], v[12:15], v[16:23]
    s_endpgm

; Any scalar may have been read by the caller.
    .type callee,@function
callee:
    s_wait_kmcnt 0
    s_mov_b32 s0, 1
    s_wait_alu depctr_sa_sdst(0)            ; NEEDED: another function
    s_setpc_b64 s[30:31]
