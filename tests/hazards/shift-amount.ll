; On gfx90a, a 64-bit shift whose amount lies in v7 goes wrong unless the wave also has v8.
; RUN: cgen -mcpu=gfx90a < %s | FileCheck %s -DCOUNT=9
; RUN: cgen -mcpu=gfx942 < %s | FileCheck %s -DCOUNT=8

; CHECK: .amdhsa_next_free_vgpr [[COUNT]]{{$}}
define amdgpu_kernel void @shift() {
  call void asm sideeffect "v_lshlrev_b64 v[0:1], v7, v[0:1]", ""()
  ret void
}
