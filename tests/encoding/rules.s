; Operand rules are errors at the operand to blame, and a missing instruction names its feature.
; RUN: split-file %s %t
; RUN: not cgen-mc -mcpu=gfx900 %t/gfx900.s 2>&1 | FileCheck %t/gfx900.s --implicit-check-not=error:
; RUN: not cgen-mc -mcpu=gfx90a %t/gfx90a.s 2>&1 | FileCheck %t/gfx90a.s --implicit-check-not=error:
; RUN: not cgen-mc -mcpu=gfx1200 %t/gfx1200.s 2>&1 | FileCheck %t/gfx1200.s --implicit-check-not=error:

;--- gfx900.s
v_add_f32 v0, s0, s1
; CHECK: :[[@LINE-1]]:19: error: {{.*}}constant bus
v_add_f32 v0, s0, s0
v_writelane_b32 v0, s0, m0
v_writelane_b32 v0, s0, s1
; CHECK: :[[@LINE-1]]:25: error: {{.*}}constant bus
v_fma_f32 v0, v1, 0x1234, v2
; CHECK: :[[@LINE-1]]:19: error: literal operands are not supported
s_add_u32 s0, 0x1234, 0x1235
; CHECK: :[[@LINE-1]]:23: error: only one unique literal
s_load_dwordx4 s[2:5], s[0:1], 0
; CHECK: :[[@LINE-1]]:16: error: invalid register alignment
global_load_dword v0, v[0:1], off offset:4096
; CHECK: :[[@LINE-1]]:35: error: the value is out of range
global_load_dword v0, v[0:1], s[0:1]
; CHECK: :[[@LINE-1]]:23: error: {{.*}}size
v_add_f16 v0, 1e10, v1
; CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: the number cannot be represented
v_dot2_f32_f16 v0, v1, v2, v3
; CHECK: :[[@LINE-1]]:1: error: instruction not supported on gfx900: it needs +dot10-insts
s_waitcnt vmcnt(64)
; CHECK: :[[@LINE-1]]:17: error: expected a value from 0 to 63
v_no_such_thing v0
; CHECK: :[[@LINE-1]]:1: error: invalid instruction

;--- gfx90a.s
v_add_f64 v[1:2], v[2:3], v[4:5]
; CHECK: :[[@LINE-1]]:11: error: invalid register alignment
global_atomic_add v0, v[2:3], a0, off glc
; CHECK: :[[@LINE-1]]:31: error: {{.*}}bank
v_mfma_f32_16x16x1f32 a[0:15], v0, v1, a[2:17]
; CHECK: :[[@LINE-1]]:40: error: {{.*}}overlap

;--- gfx1200.s
v_dual_mul_f32 v0, v0, v2 :: v_dual_add_f32 v1, v1, v3
v_dual_mul_f32 v0, v0, v2 :: v_dual_add_f32 v1, v4, v3
; CHECK: :[[@LINE-1]]:1: error: {{.*}}VGPR banks
v_dual_mul_f32 v0, v0, v2 :: v_dual_add_f32 v2, v1, v3
; CHECK: :[[@LINE-1]]:1: error: {{.*}}parity
v_add_f16_e32 v128, v0, v1
; CHECK: :[[@LINE-1]]:15: error: {{.*}}first 128 registers
v_add_f16 v0.l, v0.h, v1.l
; CHECK: :[[@LINE-1]]:11: error: half a register
image_load v[0:1], [v0, v1], s[0:7] dmask:0x7 dim:SQ_RSRC_IMG_2D
; CHECK: :[[@LINE-1]]:12: error: {{.*}}dmask
