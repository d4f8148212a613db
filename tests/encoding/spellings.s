; What people write beside the printed forms: aliases, either case, sugar and symbolic immediates.
; RUN: split-file %s %t
; RUN: %S/../assembler/Inputs/as-llvm-mc %t/gfx900.s -mcpu=gfx900
; RUN: %S/../assembler/Inputs/as-llvm-mc %t/gfx1100.s -mcpu=gfx1100

;--- gfx900.s
V_ADD_F32 v0, neg(abs(v1)), -1.0
v_add_f32_e32 v0, -|2.0|, v1
v_add_f64 v[0:1], 0.15915494309189532, [v2,v3]
v_ceil_f64 v[0:1], 1.5
v_add_f16 v0, 1.1, v1
v_add_u16 v0, -17, v1
v_mov_b32 v[1+1], lit(1)
v_cmp_eq_u32 v0, v1
v_cndmask_b32 v0, v1, v2
v_mov_b32 v0, v1 row_bcast:31 bound_ctrl:0
v_mov_b32 v0, sext(v1) src0_sel:BYTE_1
s_mov_b64 s[0:1], 0xffffffff
s_mov_b32 s0, 017 + 0b11
s_movk_i32 s0, -1
s_waitcnt vmcnt_sat(100) & lgkmcnt(1)
s_getreg_b32 s0, hwreg(HW_REG_MODE, 4, 2)
s_sendmsg sendmsg(MSG_GS, GS_OP_EMIT, 1)
ds_swizzle_b32 v0, v1 offset:swizzle(BITMASK_PERM, "01pip")
ds_swizzle_b32 v0, v1 offset:swizzle(BROADCAST, 8, 3)
tbuffer_load_format_x v0, off, s[0:3], 0 format:[BUF_NUM_FORMAT_UINT, BUF_DATA_FORMAT_32]

;--- gfx1100.s
s_load_dwordx2 s[0:1], s[2:3]
global_load_dword v0, v1, s[0:1]
s_andn2_b32 s0, s1, s2
v_add_f16 v0.h, v1.l, v200.h
v_add_f16 v0, v1, v2
s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(SALU_CYCLE_1)
s_waitcnt_depctr depctr_va_vdst(0)
image_load v0, [v4, v1], s[0:7] dmask:1 dim:2D
