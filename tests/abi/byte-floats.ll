; A sign extension is not folded into a conversion from fp8, whose source takes no such modifier.
; RUN: %S/Inputs/same-bytes %s -mcpu=gfx942

define float @from_high_half(i32 %word) {
  %half = ashr i32 %word, 16
  %value = call float @llvm.amdgcn.cvt.f32.fp8(i32 %half, i32 0)
  ret float %value
}
