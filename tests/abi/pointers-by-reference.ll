; A runtime must know that an argument is a buffer, also where the kernel takes it by reference.
; RUN: cgen -mcpu=gfx900 < %s | FileCheck %s
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 < %s | FileCheck %s

; CHECK: .value_kind: global_buffer
; CHECK: .value_kind: dynamic_shared_pointer
; CHECK: .value_kind: by_value
define amdgpu_kernel void @kernel(ptr addrspace(4) byref(ptr addrspace(1)) %buffer,
                                  ptr addrspace(4) byref(ptr addrspace(3)) %shared,
                                  ptr addrspace(4) byref(i64) %number) {
  ret void
}
