; The hazards of RDNA 3, in waves of 64 lanes.
; RUN: %S/Inputs/plant %s -mcpu=gfx1100 -mattr=+wavefrontsize64

; Five VALU instructions are too few, of which one may be transcendental. Two of those are enough.
    v_rcp_f32 v0, v1
    v_rcp_f32 v2, v1
    v_mov_b32 v3, 0
    v_mov_b32 v3, 0
    v_mov_b32 v3, 0
    v_mov_b32 v3, 0
    s_waitcnt_depctr depctr_va_vdst(0)      ; NEEDED: VALUTransUse
    v_mov_b32 v5, v0
    s_endpgm

    v_rcp_f32 v0, v1
    v_mov_b32 v3, 0
    v_mov_b32 v3, 0
    v_mov_b32 v3, 0
    v_mov_b32 v3, 0
    v_mov_b32 v3, 0
    v_mov_b32 v3, 0
    v_mov_b32 v5, v0
    s_endpgm

    v_rcp_f32 v0, v1
    v_rcp_f32 v2, v1
    v_rcp_f32 v3, v1
    v_mov_b32 v5, v0
    s_endpgm

    v_mov_b32 v0, 0
    s_mov_b64 exec, s[0:1]
    v_mov_b32 v1, 0
    s_waitcnt_depctr depctr_va_vdst(0)      ; NEEDED: VALUPartialForwarding
    v_add_f32 v2, v0, v1
    s_endpgm

    v_mov_b32 v0, 0
    s_mov_b64 exec, s[0:1]
    v_mov_b32 v1, 0
    s_waitcnt_depctr depctr_va_vdst(0)      ; WANTED: VALUPartialForwarding
    v_lshlrev_b64 v[2:3], 1, v[0:1]
    s_endpgm

    v_cndmask_b32 v0, v1, v2, s[0:1]
    s_mov_b32 s0, 0
    s_waitcnt_depctr depctr_sa_sdst(0)      ; NEEDED: VALUMaskWrite
    s_mov_b32 s2, s0
    v_readfirstlane_b32 s1, v0
    s_waitcnt_depctr depctr_va_sdst(0)      ; NEEDED: VALUMaskWrite
    s_mov_b32 s2, s1
    s_endpgm

    v_cndmask_b32 v0, v1, v2, vcc
    v_cmp_eq_u32 vcc, v0, v1
    s_waitcnt_depctr depctr_va_vcc(0)       ; NEEDED: VALUMaskWrite
    v_cndmask_b32 v0, v1, v2, vcc
    s_endpgm

    ds_store_b32 v8, v0
    s_waitcnt_depctr depctr_vm_vsrc(0)      ; NEEDED: memory has yet to read
    lds_param_load v0, attr0.x
    s_endpgm

    global_store_b32 v[8:9], v2, off
    s_nop 0                                 ; NEEDED: releases the VGPRs
    s_sendmsg sendmsg(MSG_DEALLOC_VGPRS)
    s_endpgm
