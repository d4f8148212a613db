; Before gfx9, M0 bounds the LDS: it is set before the first access, and again once it has changed.
; RUN: cgen -mcpu=gfx700 < %s | FileCheck %s
; RUN: cgen -mcpu=gfx803 < %s | FileCheck %s

; CHECK-LABEL: {{^}}local:
; CHECK: s_mov_b32 m0, -1
; CHECK-NEXT: ds_write_b32
; CHECK-NOT: m0
; CHECK: ds_write_b32
; CHECK: s_sendmsg
; CHECK: s_mov_b32 m0, -1
; CHECK-NEXT: ds_write_b32
; CHECK: s_swappc_b64
; CHECK: s_mov_b32 m0, -1
; CHECK-NEXT: ds_write_b32
declare hidden void @other()
define void @local(ptr addrspace(3) %p) {
  store volatile i32 1, ptr addrspace(3) %p
  store volatile i32 2, ptr addrspace(3) %p
  call void @llvm.amdgcn.s.sendmsg(i32 1, i32 0)
  store volatile i32 3, ptr addrspace(3) %p
  call void @other()
  store volatile i32 4, ptr addrspace(3) %p
  ret void
}

; CHECK-LABEL: {{^}}generic:
; CHECK: s_mov_b32 m0, -1
; CHECK-NEXT: flat_store_dword
define void @generic(ptr %p) {
  store i32 1, ptr %p
  ret void
}

; CHECK-LABEL: {{^}}global:
; CHECK-NOT: m0
; CHECK: s_setpc_b64
define void @global(ptr addrspace(1) %p) {
  store i32 1, ptr addrspace(1) %p
  ret void
}
