; permlane64 swaps the halves of a wave of 64, and gives a wave of 32 its operand back.

; RUN: cgen -mcpu=gfx1100 -filetype=hsaco %s -o narrow.hsaco
; RUN: cgen-run narrow.hsaco swap --global-size 32 --local-size 32 'i32[32]' | FileCheck %s --check-prefix=NARROW
; NARROW: argument 0: 0 2 4 6
; RUN: cgen -mcpu=gfx1100 -mattr=+wavefrontsize64 -filetype=hsaco %s -o wide.hsaco
; RUN: cgen-run wide.hsaco swap --global-size 64 --local-size 64 'i32[64]' | FileCheck %s --check-prefix=WIDE
; WIDE: argument 0: 32 34 36 38

define amdgpu_kernel void @swap(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %other = call i32 @llvm.amdgcn.permlane64.i32(i32 %id)
  %sum = add i32 %id, %other
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %sum, ptr addrspace(1) %at
  ret void
}
