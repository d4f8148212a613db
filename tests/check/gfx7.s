; Scalar loads that corrupt VCCZ, flat accesses in place of global ones, and barriers.
; RUN: %S/Inputs/plant %s -mcpu=gfx700

    v_cmp_eq_u32 vcc, v0, v1
    s_load_dword s0, s[4:5], 0
    s_waitcnt lgkmcnt(0)
    s_mov_b64 vcc, vcc                      ; NEEDED: corrupts VCCZ
    s_cbranch_vccz 0
    s_endpgm

    s_load_dword s0, s[4:5], 0
    s_waitcnt lgkmcnt(0)                    ; NEEDED: in flight
    v_cmp_eq_u32 vcc, v0, v1
    s_cbranch_vccz 0
    s_endpgm

    flat_load_dword v0, v[8:9]
    flat_load_dword v1, v[8:9]
    s_waitcnt vmcnt(1)                      ; NEEDED: is read before it has arrived
    v_mov_b32 v5, v0
    s_endpgm

    flat_store_dword v[8:9], v0
    s_waitcnt vmcnt(0)                      ; NEEDED: at a barrier
    s_barrier
    s_endpgm

    v_readfirstlane_b32 s4, v0
    s_nop 4                                 ; WANTED: vector memory reads
    buffer_store_dword v0, off, s[0:3], s4
    s_endpgm
