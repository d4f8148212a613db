; Stores that count apart from loads, halves of registers, graphics, and the order of memory.
; RUN: %S/Inputs/plant %s -mcpu=gfx1100

    global_load_b32 v0, v[8:9], off
    global_store_b32 v[8:9], v2, off
    s_waitcnt vmcnt(0)                      ; NEEDED: is read before it has arrived
    v_mov_b32 v5, v0
    s_endpgm

; A sample may overtake a load, and reads every part of its address.
    global_load_b32 v4, v[8:9], off
    s_waitcnt vmcnt(0)                      ; NEEDED: may arrive after it is overwritten
    image_sample v[4:7], [v10, v12], s[0:7], s[8:11] dmask:0xf dim:SQ_RSRC_IMG_2D
    s_endpgm

    global_load_b32 v12, v[8:9], off
    s_waitcnt vmcnt(0)                      ; NEEDED: for v12
    image_sample v[4:7], [v10, v12], s[0:7], s[8:11] dmask:0xf dim:SQ_RSRC_IMG_2D
    s_endpgm

; Memory may use the other half of a register, but the VALU may not.
    global_load_d16_b16 v0, v[8:9], off
    ds_store_b16_d16_hi v8, v0
    s_waitcnt vmcnt(0)                      ; NEEDED: may arrive after it is overwritten
    v_mov_b16 v0.h, 0
    s_endpgm

    exp mrt0 v0, v1, v2, v3
    v_mov_b32 v5, v0
    s_waitcnt expcnt(0)                     ; NEEDED: overwritten before it is sent
    v_mov_b32 v0, 0
    s_endpgm

    lds_param_load v0, attr0.x
    lds_param_load v1, attr0.y
    s_waitcnt expcnt(1)                     ; NEEDED: is read before it has arrived
    v_mov_b32 v5, v0
    s_endpgm

; Whether these are faults depends on what other waves do.
    ds_store_b32 v8, v0
    s_waitcnt lgkmcnt(0)                    ; WANTED: does not wait for LDS
    s_barrier
    s_endpgm

    global_store_b32 v[8:9], v2, off
    s_waitcnt_vscnt null, 0                 ; WANTED: does not wait for memory
    s_barrier
    buffer_gl0_inv
    s_endpgm

    global_store_b32 v[8:9], v2, off dlc
    s_waitcnt_vscnt null, 0                 ; WANTED: volatile
    global_store_b32 v[8:9], v2, off dlc
    s_endpgm
