; gfx9 reads M0 early when it is an index.
; RUN: cgen -mcpu=gfx900 -O0 < %s | FileCheck %s

; CHECK-LABEL: {{^}}m0_to_index:
; CHECK: s_mov_b32
; CHECK-NEXT: s_nop 0{{$}}
; CHECK-NEXT: s_movrels_b32
define amdgpu_kernel void @m0_to_index() {
  call void asm sideeffect "s_mov_b32 m0, 0", ""()
  call void asm sideeffect "s_movrels_b32 s0, s1", ""()
  ret void
}
