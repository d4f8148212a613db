; A division costs no more than its flags, its tolerance and the denormal mode demand.
; RUN: cgen -mcpu=gfx1030 %s -o - | FileCheck %s

; CHECK-LABEL: exact:
; CHECK-NOT: s_denorm_mode
; CHECK: v_div_fixup_f32
define float @exact(float %a, float %b) {
  %quotient = fdiv float %a, %b
  ret float %quotient
}

; The residuals need denormals even where results are flushed.
; CHECK-LABEL: flushing:
; CHECK: s_denorm_mode 15
; CHECK: v_fma
; CHECK: s_denorm_mode 12
; CHECK: v_div_fmas_f32
define float @flushing(float %a, float %b) "denormal-fp-math-f32"="preserve-sign,preserve-sign" {
  %quotient = fdiv float %a, %b
  ret float %quotient
}

; CHECK-LABEL: tolerant:
; CHECK-NOT: v_div
; CHECK: v_ldexp_f32
define float @tolerant(float %a, float %b) {
  %quotient = fdiv float %a, %b, !fpmath !{float 2.5}
  ret float %quotient
}

; CHECK-LABEL: approximate:
; CHECK: v_rcp_f32
; CHECK-NEXT: v_mul_f32
; CHECK-NEXT: s_setpc
define float @approximate(float %a, float %b) {
  %quotient = fdiv afn float %a, %b
  ret float %quotient
}
