; Forms that do the work of several instructions are chosen, and not where they would be wrong.
; RUN: cgen -mcpu=gfx942 < %S/../execute/fused-floats.ll | FileCheck -check-prefix=FLOATS %s
; RUN: cgen -mcpu=gfx900 < %S/../execute/uniform-atomics.ll | FileCheck -check-prefix=ATOMICS %s
; RUN: cgen -mcpu=gfx1100 < %s | FileCheck %s

; FLOATS-LABEL: {{^}}pairs:
; FLOATS: v_pk_fma_f32 {{.*}} op_sel:{{.*}} neg_lo:[0,0,1] neg_hi:[0,0,1]
; FLOATS-LABEL: {{^}}singles:
; FLOATS-DAG: v_fmaak_f32
; FLOATS-DAG: v_fmamk_f32 {{.*}} 0xc1200000
; FLOATS-DAG: v_fma_mix_f32 {{.*}} op_sel:[1,0,0] op_sel_hi:[1,1,0]
; FLOATS-DAG: v_fma_f32 {{.*}} clamp
; FLOATS-DAG: v_med3_f32

; ATOMICS: v_mbcnt_hi_u32_b32
; ATOMICS: s_bcnt1_i32_b64
; ATOMICS: s_and_saveexec_b64
; ATOMICS: global_atomic_add

; CHECK-LABEL: {{^}}bounds_in_order:
; CHECK: v_med3_i32 v0, {{.*}}-3, {{.*}}9
define i32 @bounds_in_order(i32 %a) {
  %above = call i32 @llvm.smax.i32(i32 %a, i32 -3)
  %within = call i32 @llvm.smin.i32(i32 %above, i32 9)
  ret i32 %within
}

; CHECK-LABEL: {{^}}bounds_out_of_order:
; CHECK-NOT: v_med3
; CHECK: s_setpc_b64
define i32 @bounds_out_of_order(i32 %a) {
  %above = call i32 @llvm.umax.i32(i32 %a, i32 -3)
  %within = call i32 @llvm.umin.i32(i32 %above, i32 9)
  ret i32 %within
}

; CHECK-LABEL: {{^}}clamp_that_keeps_nan:
; CHECK: v_add_f32_e32
; CHECK: v_med3_f32
define float @clamp_that_keeps_nan(float %a, float %b) "amdgpu-dx10-clamp"="false" {
  %sum = fadd float %a, %b
  %above = call float @llvm.maxnum.f32(float %sum, float 0.0)
  %within = call float @llvm.minnum.f32(float %above, float 1.0)
  ret float %within
}

; CHECK-LABEL: {{^}}short_factors:
; CHECK-NOT: v_and_b32
; CHECK: v_mul_u32_u24_e32 v0, v0, v1
define i32 @short_factors(i32 %a, i32 %b) {
  %left = and i32 %a, 16777215
  %right = and i32 %b, 16777215
  %product = mul i32 %left, %right
  ret i32 %product
}

; CHECK-LABEL: {{^}}bytes_of_two_words:
; CHECK-NOT: v_and_b32
; CHECK: v_perm_b32 v0, {{.*}}, 0x{{6040c01|2000c05}}
define i32 @bytes_of_two_words(i32 %a, i32 %b) {
  %shifted = lshr i32 %a, 8
  %second = and i32 %shifted, 255
  %first = and i32 %b, 255
  %raised = shl i32 %first, 16
  %third = and i32 %b, 16711680
  %top = shl i32 %third, 8
  %upper = or i32 %raised, %top
  %word = or i32 %second, %upper
  ret i32 %word
}
