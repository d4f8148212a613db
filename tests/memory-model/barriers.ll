; A barrier is split on gfx12 and left out where a workgroup is one wave. The fences around it
; wait only for what is outstanding.
; RUN: cgen -mcpu=gfx900 < %s | FileCheck %s --check-prefixes=CHECK,GFX9
; RUN: cgen -mcpu=gfx1200 < %s | FileCheck %s --check-prefixes=CHECK,GFX12

; CHECK-LABEL: {{^}}fenced:
; CHECK: ds_{{write|store}}_b32
; GFX9-NEXT: s_waitcnt lgkmcnt(0)
; GFX9-NEXT: s_barrier
; GFX12-NEXT: s_wait_dscnt 0x0
; GFX12-NEXT: s_barrier_signal -1
; GFX12-NEXT: s_barrier_wait {{-1|0xffff}}
; GFX12-NEXT: global_inv scope:SCOPE_SE
; CHECK-NEXT: s_endpgm
define amdgpu_kernel void @fenced(ptr addrspace(3) %p) {
  store i32 1, ptr addrspace(3) %p
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  ret void
}

; CHECK-LABEL: {{^}}one_wave:
; CHECK-NOT: s_barrier
; CHECK: s_endpgm
define amdgpu_kernel void @one_wave() "amdgpu-flat-work-group-size"="1,32" {
  call void @llvm.amdgcn.s.barrier()
  ret void
}

declare void @llvm.amdgcn.s.barrier()
