; A loop over a divergent scalar operand does not make an atomic return what nothing reads.
; RUN: cgen -mcpu=gfx908 < %s | FileCheck %s

; CHECK-LABEL: {{^}}unused_atomic:
; CHECK: v_readfirstlane_b32
; CHECK: buffer_atomic_add_f32 {{.*}} offen{{$}}
define void @unused_atomic(float %value, <4 x i32> %buffer, i32 %at) {
  call float @llvm.amdgcn.raw.buffer.atomic.fadd.f32(float %value, <4 x i32> %buffer, i32 %at,
                                                     i32 0, i32 0)
  ret void
}
