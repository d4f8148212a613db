; Where rounding may change, a float is neither reused nor worked out beforehand.
; RUN: cgen -mcpu=gfx900 < %s | FileCheck %s

; CHECK-LABEL: {{^}}both_ways:
; CHECK: v_add_f32
; CHECK: s_setreg
; CHECK: v_add_f32
define float @both_ways() strictfp {
  %nearest = call float @llvm.experimental.constrained.fadd.f32(
      float 1.0, float 0x3E78000000000000, metadata !"round.dynamic", metadata !"fpexcept.strict")
  call void @llvm.amdgcn.s.setreg(i32 2049, i32 3) ; single precision rounds toward zero
  %truncated = call float @llvm.experimental.constrained.fadd.f32(
      float 1.0, float 0x3E78000000000000, metadata !"round.dynamic", metadata !"fpexcept.strict")
  %gap = call float @llvm.experimental.constrained.fsub.f32(
      float %nearest, float %truncated, metadata !"round.dynamic", metadata !"fpexcept.strict")
  ret float %gap
}
