; The table of wait states, and clauses that may be replayed.
; RUN: %S/Inputs/plant %s -mcpu=gfx900

    s_setreg_b32 hwreg(HW_REG_MODE), s0
    s_getreg_b32 s1, hwreg(HW_REG_STATUS)
    s_nop 0                                 ; NEEDED: s_setreg
    s_getreg_b32 s1, hwreg(HW_REG_MODE)
    s_endpgm

    s_setreg_b32 hwreg(HW_REG_MODE), s0
    s_nop 1                                 ; NEEDED: s_setreg
    s_setreg_b32 hwreg(HW_REG_MODE), s1
    s_endpgm

    s_setreg_b32 hwreg(HW_REG_TRAPSTS), s0
    s_nop 0                                 ; NEEDED: s_rfe
    s_rfe_b64 s[2:3]
    s_endpgm

    v_cmp_eq_u32 vcc, v0, v1
    s_nop 4                                 ; NEEDED: VCCZ or EXECZ
    v_mov_b32 v0, vccz
    s_endpgm

    v_readfirstlane_b32 s0, v0
    s_nop 3                                 ; NEEDED: selects a lane
    v_readlane_b32 s1, v1, s0
    s_endpgm

    v_cmp_eq_u32 vcc, v0, v1
    s_nop 3                                 ; NEEDED: v_div_fmas
    v_div_fmas_f32 v0, v1, v2, v3
    s_endpgm

    global_store_dwordx3 v[8:9], v[0:2], off
    s_nop 0                                 ; NEEDED: wide store
    v_mov_b32 v2, 0
    buffer_store_dwordx4 v[0:3], off, s[0:3], s4
    v_mov_b32 v2, 0
    s_endpgm

    v_readfirstlane_b32 s4, v0
    s_nop 4                                 ; NEEDED: vector memory reads
    buffer_store_dword v0, off, s[0:3], s4
    s_endpgm

    s_mov_b32 m0, 0
    s_nop 0                                 ; NEEDED: a message
    s_sendmsg sendmsg(MSG_INTERRUPT)
    s_endpgm

    s_mov_b32 m0, 0
    s_nop 0                                 ; NEEDED: an address
    s_movrels_b32 s0, s1
    s_endpgm

    v_mov_b32 v0, 0
    s_nop 1                                 ; NEEDED: DPP reads
    v_mov_b32_dpp v1, v0 row_shr:1
    s_endpgm

    v_cmpx_eq_u32 vcc, v2, v3
    s_nop 4                                 ; NEEDED: DPP follows
    v_mov_b32_dpp v1, v0 row_shr:1
    s_endpgm

    s_mov_b32 vcc_lo, 0
    s_mov_b64 vcc, vcc                      ; NEEDED: half of VCC
    s_cbranch_vccz 0
    s_endpgm

    s_load_dword s0, s[4:5], 0
    s_nop 0                                 ; NEEDED: replayed
    s_load_dword s4, s[6:7], 0
    s_endpgm

    s_load_dword s4, s[4:5], 0
    s_nop 0                                 ; NEEDED: replayed
    s_load_dword s0, s[6:7], 0
    s_endpgm

    global_load_dword v0, v[8:9], off
    s_nop 0                                 ; NEEDED: replayed
    global_load_dword v10, v[10:11], off
    s_endpgm

    global_load_dword v0, v[8:9], off
    s_nop 0                                 ; NEEDED: a store may change
    global_store_dword v[8:9], v1, off
    s_endpgm

    global_load_dword v0, v[8:9], off
    global_load_dword v1, v[10:11], off
    global_load_dword v2, v[10:11], off
    global_load_dword v3, v[10:11], off
    global_load_dword v4, v[10:11], off
    global_load_dword v5, v[10:11], off
    s_nop 0                                 ; WANTED: replayed
    global_load_dword v8, v[10:11], off
    s_endpgm
