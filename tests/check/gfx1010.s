; The errata of the first RDNA.
; RUN: %S/Inputs/plant %s -mcpu=gfx1010

    buffer_store_dword v0, off, s[0:3], s4
    s_waitcnt_depctr depctr_vm_vsrc(0)      ; NEEDED: VMEMtoScalarWrite
    s_mov_b32 s4, 0
    s_endpgm

    s_load_dword s0, s[4:5], 0
    s_mov_b32 null, 0                       ; NEEDED: SMEMtoVectorWrite
    v_readfirstlane_b32 s4, v0
    s_endpgm

    v_cmpx_eq_u32 v0, v1
    v_nop
    v_mov_b32 v0, v0                        ; NEEDED: VcmpxPermlane
    v_permlane16_b32 v1, v0, s0, s1
    s_endpgm

    s_mov_b32 s0, exec_lo
    s_waitcnt_depctr depctr_sa_sdst(0)      ; NEEDED: VcmpxExecWAR
    v_cmpx_eq_u32 v0, v1
    s_endpgm

    ds_write_b32 v8, v0
    s_cbranch_scc0 0
    s_waitcnt_vscnt null, 0                 ; NEEDED: between LDS and memory
    global_load_dword v0, v[8:9], off
    s_cbranch_scc0 0
    s_waitcnt_vscnt null, 0                 ; NEEDED: between memory and LDS
    ds_write_b32 v8, v1
    s_endpgm

    image_sample_d v[4:7], [v10, v12, v14, v16, v18, v20], s[0:7], s[8:11] dmask:0xf dim:SQ_RSRC_IMG_2D
    s_nop 0                                 ; NEEDED: NSAtoVMEM
    buffer_store_dword v0, off, s[0:3], 0 offset:4
    s_endpgm

    global_atomic_fmin v[8:9], v0, off
    s_nop 2                                 ; NEEDED: FPAtomicToDenormMode
    s_denorm_mode 0
    s_endpgm
