; Once a vector instruction has read a pair of SGPRs, gfx12 must wait between each later write and
; read of it, but nowhere else.
; RUN: cgen -mcpu=gfx1200 -O0 < %s | FileCheck %s

; The wait does not make the pair safe for the next write.
; CHECK-LABEL: {{^}}rewritten_by_scalar:
; CHECK: v_mov_b32
; CHECK-NEXT: s_mov_b32
; CHECK-NEXT: s_wait_alu depctr_sa_sdst(0){{$}}
; CHECK-NEXT: s_mov_b32
; CHECK-NEXT: s_mov_b32
; CHECK-NEXT: s_wait_alu depctr_sa_sdst(0){{$}}
; CHECK-NEXT: v_mov_b32
define amdgpu_kernel void @rewritten_by_scalar() {
  call void asm sideeffect "v_mov_b32 v0, s20", ""()
  call void asm sideeffect "s_mov_b32 s21, 0", ""()
  call void asm sideeffect "s_mov_b32 s24, s21", ""()
  call void asm sideeffect "s_mov_b32 s20, 0", ""()
  call void asm sideeffect "v_mov_b32 v0, s20", ""()
  ret void
}

; CHECK-LABEL: {{^}}never_read_by_vector:
; CHECK: v_mov_b32
; CHECK-NEXT: s_mov_b32
; CHECK-NEXT: v_mov_b32
define amdgpu_kernel void @never_read_by_vector() {
  call void asm sideeffect "v_mov_b32 v0, s20", ""()
  call void asm sideeffect "s_mov_b32 s22, 0", ""()
  call void asm sideeffect "v_mov_b32 v0, s22", ""()
  ret void
}

; CHECK-LABEL: {{^}}rewritten_by_vector:
; CHECK: v_mov_b32
; CHECK-NEXT: v_readfirstlane_b32
; CHECK-NEXT: s_wait_alu depctr_va_sdst(0){{$}}
; CHECK-NEXT: v_mov_b32
define amdgpu_kernel void @rewritten_by_vector() {
  call void asm sideeffect "v_mov_b32 v0, s20", ""()
  call void asm sideeffect "v_readfirstlane_b32 s20, v1", ""()
  call void asm sideeffect "v_mov_b32 v0, s20", ""()
  ret void
}

; CHECK-LABEL: {{^}}vcc_rewritten_by_vector:
; CHECK: v_add_co_ci_u32
; CHECK-NEXT: s_wait_alu depctr_va_vcc(0){{$}}
; CHECK-NEXT: v_cndmask_b32
define amdgpu_kernel void @vcc_rewritten_by_vector() {
  call void asm sideeffect "v_add_co_ci_u32 v0, vcc_lo, v1, v2, vcc_lo", ""()
  call void asm sideeffect "v_cndmask_b32 v0, v1, v2, vcc_lo", ""()
  ret void
}

; CHECK-LABEL: {{^}}one_wait_for_two:
; CHECK: v_add_co_ci_u32
; CHECK-NEXT: s_mov_b32
; CHECK-NEXT: s_wait_alu depctr_sa_sdst(0) depctr_va_vcc(0){{$}}
; CHECK-NEXT: v_cndmask_b32
define amdgpu_kernel void @one_wait_for_two() {
  call void asm sideeffect "v_add_co_ci_u32 v0, vcc_lo, s20, v2, vcc_lo", ""()
  call void asm sideeffect "s_mov_b32 s20, 0", ""()
  call void asm sideeffect "v_cndmask_b32 v0, s20, v2, vcc_lo", ""()
  ret void
}

; CHECK-LABEL: {{^}}settled_by_scalar_load:
; CHECK: v_mov_b32
; CHECK-NEXT: s_mov_b32
; CHECK-NEXT: s_load_b32
; CHECK-NEXT: v_mov_b32
define amdgpu_kernel void @settled_by_scalar_load() {
  call void asm sideeffect "v_mov_b32 v0, s20", ""()
  call void asm sideeffect "s_mov_b32 s20, 0", ""()
  call void asm sideeffect "s_load_b32 s24, s[22:23], 0x0", ""()
  call void asm sideeffect "v_mov_b32 v0, s20", ""()
  ret void
}
