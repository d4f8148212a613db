; An atomic is one instruction only where all memory that it may reach can do it.
; RUN: cgen -mcpu=gfx90a %s -o - | FileCheck %s --check-prefixes=CHECK,CACHED
; RUN: cgen -mcpu=gfx942 %s -o - | FileCheck %s --check-prefixes=CHECK,ANYWHERE

; CHECK-LABEL: maybe_remote:
; CHECK: global_atomic_cmpswap
define void @maybe_remote(ptr addrspace(1) %p, i32 %x) {
  atomicrmw and ptr addrspace(1) %p, i32 %x monotonic
  ret void
}

; CHECK-LABEL: not_remote:
; CHECK: global_atomic_and
define void @not_remote(ptr addrspace(1) %p, i32 %x) {
  atomicrmw and ptr addrspace(1) %p, i32 %x monotonic, !amdgpu.no.remote.memory !{}
  ret void
}

; CHECK-LABEL: maybe_fine_grained:
; CACHED: global_atomic_cmpswap_x2
; ANYWHERE: global_atomic_add_f64
define void @maybe_fine_grained(ptr addrspace(1) %p, double %x) {
  atomicrmw fadd ptr addrspace(1) %p, double %x syncscope("agent") monotonic
  ret void
}

; CHECK-LABEL: coarse_grained:
; CHECK: global_atomic_add_f64
define void @coarse_grained(ptr addrspace(1) %p, double %x) {
  atomicrmw fadd ptr addrspace(1) %p, double %x monotonic, !amdgpu.no.fine.grained.memory !{}
  ret void
}
