; The waits of the memory model that LLVM 22 leaves out.
; RUN: cgen -mcpu=gfx942 < %s | FileCheck %s --check-prefix=GFX942
; RUN: cgen -mcpu=gfx1200 < %s | FileCheck %s --check-prefix=GFX12

; GFX942-LABEL: {{^}}write_back:
; GFX942: buffer_wbl2 sc1
; GFX942-NEXT: s_waitcnt vmcnt(0)
define amdgpu_kernel void @write_back() {
  fence syncscope("agent") release
  ret void
}

; GFX12-LABEL: {{^}}system_store:
; GFX12: global_store_b32
; GFX12-NEXT: s_wait_storecnt 0x0
; GFX12-NEXT: global_store_b32 {{.*}} scope:SCOPE_SYS
define void @system_store(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %x) {
  store i32 %x, ptr addrspace(1) %p
  store atomic i32 %x, ptr addrspace(1) %q monotonic, align 4
  ret void
}
