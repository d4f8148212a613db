; A swap reads both its registers, so it waits for a transcendental's result in either.
; RUN: cgen -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 %s -o - | FileCheck %s

; CHECK-LABEL: {{^}}in_first:
; CHECK: v_exp_f32
; CHECK: depctr_va_vdst(0)
; CHECK: v_swap_b32
define { float, float } @in_first(float %a, float %b) {
  %power = call float asm "v_exp_f32 $0, $1", "={v0},{v0}"(float %a)
  %first = insertvalue { float, float } poison, float %b, 0
  %both = insertvalue { float, float } %first, float %power, 1
  ret { float, float } %both
}

; CHECK-LABEL: {{^}}in_second:
; CHECK: v_exp_f32
; CHECK: depctr_va_vdst(0)
; CHECK: v_swap_b32
define { float, float } @in_second(float %a, float %b) {
  %power = call float asm "v_exp_f32 $0, $1", "={v1},{v1}"(float %b)
  %first = insertvalue { float, float } poison, float %power, 0
  %both = insertvalue { float, float } %first, float %a, 1
  ret { float, float } %both
}
