; The counters that several kinds of access share.
; RUN: %S/Inputs/plant %s -mcpu=gfx900 -mattr=-xnack
; RUN: %S/Inputs/plant %s -mcpu=gfx90a -mattr=-xnack

; Loads and stores end in order.
    global_load_dword v0, v[8:9], off
    global_load_dword v1, v[8:9], off
    global_store_dword v[8:9], v2, off
    s_waitcnt vmcnt(2)                      ; NEEDED: is read before it has arrived
    v_mov_b32 v5, v0
    s_endpgm

    global_load_dword v0, v[8:9], off
    s_waitcnt vmcnt(0)                      ; NEEDED: may arrive after it is overwritten
    v_mov_b32 v0, 0
    s_endpgm

; So one load may overwrite another's result, but LDS may overtake it.
    global_load_dword v0, v[8:9], off
    global_load_dword v0, v[8:9], off
    s_waitcnt vmcnt(0)                      ; NEEDED: may arrive after it is overwritten
    ds_read_b32 v0, v8
    s_endpgm

; Scalar loads end in any order, and so prove nothing about LDS.
    s_load_dword s0, s[4:5], 0
    s_load_dword s1, s[4:5], 4
    s_waitcnt lgkmcnt(0)                    ; NEEDED: for s0
    s_mov_b32 s2, s0
    s_endpgm

    ds_read_b32 v0, v8
    ds_read_b32 v1, v8
    s_load_dword s1, s[4:5], 4
    s_waitcnt lgkmcnt(1)                    ; NEEDED: for v0
    v_mov_b32 v5, v0
    s_endpgm

; A flat load counts twice, and may end early on either counter.
    flat_load_dword v0, v[8:9]
    global_load_dword v1, v[8:9], off
    s_waitcnt vmcnt(0)                      ; NEEDED: is read before it has arrived
    s_waitcnt lgkmcnt(0)                    ; NEEDED: is read before it has arrived
    v_mov_b32 v5, v0
    s_endpgm

    global_load_dword v0, v[8:9], off
    flat_load_dword v1, v[8:9]
    s_waitcnt vmcnt(0)                      ; NEEDED: is read before it has arrived
    v_mov_b32 v5, v0
    s_endpgm

; An atomic has a result only if it asks for one.
    global_atomic_add v[8:9], v0, off
    v_mov_b32 v0, 0
    global_atomic_add v0, v[8:9], v1, off glc
    s_waitcnt vmcnt(0)                      ; NEEDED: is read before it has arrived
    v_mov_b32 v5, v0
    s_endpgm
