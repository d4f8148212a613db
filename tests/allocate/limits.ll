; The limit follows from the function's attributes, and what cannot fit it is an error.
; RUN: split-file %s parts
; RUN: cgen -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 parts/fits.ll -o - | FileCheck %s
; RUN: not cgen -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 parts/too-wide.ll 2>&1 | FileCheck --check-prefix=ERROR %s

; CHECK-LABEL: .amdhsa_kernel large_group
; CHECK: .amdhsa_private_segment_fixed_size {{[1-9]}}
; CHECK: .amdhsa_next_free_vgpr {{6[0-4]$}}
; CHECK-LABEL: .amdhsa_kernel small_group
; CHECK: .amdhsa_private_segment_fixed_size 0
; CHECK-LABEL: .amdhsa_kernel many_waves
; CHECK: .amdhsa_next_free_vgpr {{(2[89]|3[0-2])$}}
; ERROR: too-wide.ll:2:{{[0-9]+}}: error: this needs at least 16 vgpr registers at once, and the function may use 8

;--- fits.ll
define internal void @copy(ptr addrspace(1) %base) alwaysinline {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr <80 x i32>, ptr addrspace(1) %base, i32 %id
  %words = load volatile <80 x i32>, ptr addrspace(1) %at
  store volatile <80 x i32> %words, ptr addrspace(1) %at
  ret void
}

define amdgpu_kernel void @large_group(ptr addrspace(1) %base) {
  call void @copy(ptr addrspace(1) %base)
  ret void
}

define amdgpu_kernel void @small_group(ptr addrspace(1) %base) "amdgpu-flat-work-group-size"="1,64" {
  call void @copy(ptr addrspace(1) %base)
  ret void
}

define amdgpu_kernel void @many_waves(ptr addrspace(1) %base) "amdgpu-waves-per-eu"="8" {
  call void @copy(ptr addrspace(1) %base)
  ret void
}
;--- too-wide.ll
define amdgpu_kernel void @too_wide() "amdgpu-num-vgpr"="8" {
  %wide = call <16 x i32> asm sideeffect "", "=v"()
  ret void
}
