; Loads are in flight together, but not past a store that may touch them; and where the source's
; order would cost occupancy, it changes.
; RUN: cgen -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 %s -o - | FileCheck %s

; CHECK-LABEL: {{^}}other_space:
; CHECK: global_load_dword
; CHECK-NOT: vmcnt
; CHECK: global_load_dword
; CHECK: ds_write_b32
define i32 @other_space(ptr addrspace(1) %a, ptr addrspace(1) %b, ptr addrspace(3) %local) {
  %x = load i32, ptr addrspace(1) %a
  store i32 %x, ptr addrspace(3) %local
  %y = load i32, ptr addrspace(1) %b
  ret i32 %y
}

; CHECK-LABEL: {{^}}same_space:
; CHECK: global_load_dword
; CHECK: global_store_dword
; CHECK: global_load_dword
define i32 @same_space(ptr addrspace(1) %a, ptr addrspace(1) %b, ptr addrspace(1) %c) {
  %x = load i32, ptr addrspace(1) %a
  store i32 %x, ptr addrspace(1) %c
  %y = load i32, ptr addrspace(1) %b
  ret i32 %y
}

; CHECK-LABEL: .amdhsa_kernel loads_first
; CHECK: .amdhsa_next_free_vgpr {{(1[0-9]|2[0-4])$}}
define amdgpu_kernel void @loads_first(ptr addrspace(1) %base) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr <48 x i32>, ptr addrspace(1) %base, i32 %id
  %words = load <48 x i32>, ptr addrspace(1) %at
  %product = call i32 @llvm.vector.reduce.mul(<48 x i32> %words)
  store i32 %product, ptr addrspace(1) %at
  ret void
}
