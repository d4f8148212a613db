; A pair whose halves were born apart is gathered once, however often an instruction reads it. Two
; different pairs of scalars would be one too many for this processor.
; RUN: cgen -O0 -mcpu=gfx900 %s -o - | FileCheck %s

; CHECK: v_cmp_lt_i64{{.*}}, s[[PAIR:\[[0-9:]+\]]], s[[PAIR]]
define amdgpu_kernel void @twice(ptr addrspace(1) %out, i32 %first, i16 %narrow) {
  store i16 %narrow, ptr addrspace(1) %out
  %wide = zext i32 %first to i64
  %is_less = icmp slt i64 %wide, %wide
  %chosen = select i1 %is_less, float 1.0, float 2.0
  store float %chosen, ptr addrspace(1) %out
  ret void
}
