; Every path counts, and a function has duties to its callers.
; RUN: %S/Inputs/plant %s -triple=amdgcn-amd-amdhsa -mcpu=gfx900 -mattr=-xnack

; The path with the fewer later loads decides.
    global_load_dword v0, v[8:9], off
    global_load_dword v1, v[8:9], off
    s_cbranch_scc0 .Ljoin
    global_load_dword v2, v[8:9], off
.Ljoin:
    s_waitcnt vmcnt(1)                      ; NEEDED: is read before it has arrived
    v_mov_b32 v5, v0
    s_endpgm

; Around a loop.
.Lloop:
    s_waitcnt vmcnt(0)                      ; NEEDED: is read before it has arrived
    v_mov_b32 v5, v0
    global_load_dword v0, v[8:9], off
    s_cbranch_scc0 .Lloop
    s_endpgm

; Wait states across a branch, which is one of them.
    v_cmp_eq_u32 vcc, v0, v1
    s_cbranch_scc0 .Lshort
    s_nop 7
.Lshort:
    s_nop 2                                 ; NEEDED: v_div_fmas
    v_div_fmas_f32 v0, v1, v2, v3
    s_endpgm

; Across a jump of any reach, and over data that looks like the start of an instruction.
    global_load_dword v0, v[8:9], off
    s_getpc_b64 s[0:1]
.Lhere:
    s_add_u32 s0, s0, (.Lfar-.Lhere)&4294967295
    s_addc_u32 s1, s1, (.Lfar-.Lhere)>>32
    s_setpc_b64 s[0:1]
.Lfar:
    s_branch .Lpast
    .long 0xdc508000
.Lpast:
    s_waitcnt vmcnt(0)                      ; NEEDED: is read before it has arrived
    v_mov_b32 v5, v0
    s_endpgm

; A callee waits for its caller's loads, and leaves none of its own.
    global_load_dword v0, v[8:9], off
    s_swappc_b64 s[30:31], s[4:5]
    v_mov_b32 v5, v0
    s_endpgm

    .type callee,@function
callee:
    s_waitcnt expcnt(0) lgkmcnt(0)
    s_waitcnt vmcnt(0)                      ; NEEDED: what the caller has started
    v_mov_b32 v5, v0
    ds_read_b32 v0, v0
    s_waitcnt lgkmcnt(0)                    ; NEEDED: returns only when
    s_setpc_b64 s[30:31]
