; Clauses, delays, and the early release of VGPRs, none of which -O0 has.
; RUN: cgen -mcpu=gfx1151 < %s | FileCheck %s
; RUN: cgen -mcpu=gfx1200 < %s | FileCheck %s
; RUN: cgen -mcpu=gfx1200 -O0 < %s | FileCheck %s --check-prefix=PLAIN
; PLAIN-NOT: {{s_clause|s_delay_alu|s_sendmsg}}

; CHECK-LABEL: {{^}}clause:
; CHECK: s_clause 0x1
; CHECK-NEXT: global_load_b32
; CHECK-NEXT: global_load_b32
define i32 @clause(ptr addrspace(1) %p, ptr addrspace(1) %q) {
  %x = load i32, ptr addrspace(1) %p
  %y = load i32, ptr addrspace(1) %q
  %r = xor i32 %x, %y
  ret i32 %r
}

; CHECK-LABEL: {{^}}delay:
; CHECK: v_mul_f32
; CHECK-NEXT: s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(TRANS32_DEP_1)
; CHECK-NEXT: v_rcp_f32
define float @delay(float %x) {
  %square = fmul float %x, %x
  %inverse = call float @llvm.amdgcn.rcp.f32(float %square)
  %r = call float @llvm.floor.f32(float %inverse)
  ret float %r
}

; CHECK-LABEL: {{^}}many_registers:
; CHECK: s_nop 0
; CHECK-NEXT: s_sendmsg sendmsg(MSG_DEALLOC_VGPRS)
; CHECK-NEXT: s_endpgm
define amdgpu_kernel void @many_registers(ptr addrspace(1) %p) {
  %x = call i32 asm "v_mov_b32 $0, 0", "={v120}"()
  store i32 %x, ptr addrspace(1) %p
  ret void
}

; CHECK-LABEL: {{^}}few_registers:
; CHECK-NOT: s_sendmsg
define amdgpu_kernel void @few_registers(ptr addrspace(1) %p) {
  store i32 0, ptr addrspace(1) %p
  ret void
}

; CHECK-LABEL: {{^}}private_store_pending:
; CHECK-NOT: s_sendmsg
define amdgpu_kernel void @private_store_pending(ptr addrspace(1) %p, ptr addrspace(5) %q) {
  %x = call i32 asm "v_mov_b32 $0, 0", "={v120}"()
  store i32 %x, ptr addrspace(5) %q
  store i32 %x, ptr addrspace(1) %p
  ret void
}
