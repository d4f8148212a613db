; Operations pair only if they are independent and their registers lie in different banks.
; RUN: cgen -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 %s -o - | FileCheck %s

; CHECK-LABEL: {{^}}accumulate:
; CHECK: v_dual_fmac_f32 v{{[01]}}, {{.*}} :: v_dual_fmac_f32 v{{[01]}},
define { float, float } @accumulate(float %x, float %y, float %a, float %b, float %c, float %d) {
  %first = call float @llvm.fma.f32(float %a, float %c, float %x)
  %second = call float @llvm.fma.f32(float %b, float %d, float %y)
  %one = insertvalue { float, float } poison, float %first, 0
  %both = insertvalue { float, float } %one, float %second, 1
  ret { float, float } %both
}

; CHECK-LABEL: {{^}}same_bank:
; CHECK-NOT: v_dual_
define { float, float } @same_bank(float %a, float %b, float %c, float %d, float %e) {
  %first = fadd float %a, %e
  %second = fmul float %e, %e
  %one = insertvalue { float, float } poison, float %second, 1
  %both = insertvalue { float, float } %one, float %first, 0
  ret { float, float } %both
}

; CHECK-LABEL: {{^}}dependent:
; CHECK-NOT: v_dual_
; CHECK: s_setpc_b64
define { float, float } @dependent(float %a, float %b, float %c) {
  %first = fadd float %a, %c
  %second = fmul float %b, %first
  %one = insertvalue { float, float } poison, float %first, 0
  %both = insertvalue { float, float } %one, float %second, 1
  ret { float, float } %both
}
