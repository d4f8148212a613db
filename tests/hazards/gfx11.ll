; The errata of gfx11, of which the last four are in wave64 only.
; Each kernel is one rule, written as inline assembly so that nothing else decides its registers.
; RUN: cgen -mcpu=gfx1100 -mattr=+wavefrontsize64 -O0 < %s | FileCheck %s

; CHECK-LABEL: {{^}}matrix_result:
; CHECK: v_wmma_f32_16x16x16_f16
; CHECK-NEXT: s_mov_b32
; CHECK-NEXT: v_nop{{$}}
; CHECK-NEXT: v_wmma_f32_16x16x16_f16
define amdgpu_kernel void @matrix_result() {
  call void asm sideeffect "v_wmma_f32_16x16x16_f16 v[16:19], v[0:7], v[8:15], v[16:19]", ""()
  call void asm sideeffect "s_mov_b32 s0, 0", ""()
  call void asm sideeffect "v_wmma_f32_16x16x16_f16 v[24:27], v[16:23], v[8:15], v[24:27]", ""()
  ret void
}

; CHECK-LABEL: {{^}}matrix_accumulation:
; CHECK: v_wmma_f32_16x16x16_f16
; CHECK-NEXT: v_wmma_f32_16x16x16_f16
define amdgpu_kernel void @matrix_accumulation() {
  call void asm sideeffect "v_wmma_f32_16x16x16_f16 v[16:19], v[0:7], v[8:15], v[16:19]", ""()
  call void asm sideeffect "v_wmma_f32_16x16x16_f16 v[16:19], v[0:7], v[8:15], v[16:19]", ""()
  ret void
}

; CHECK-LABEL: {{^}}transcendental_result:
; CHECK: v_exp_f32
; CHECK-NEXT: v_mov_b32
; CHECK-NEXT: s_waitcnt_depctr depctr_va_vdst(0){{$}}
; CHECK-NEXT: v_add_f32
define amdgpu_kernel void @transcendental_result() {
  call void asm sideeffect "v_exp_f32 v0, v1", ""()
  call void asm sideeffect "v_mov_b32 v3, 0", ""()
  call void asm sideeffect "v_add_f32 v2, v0, v0", ""()
  ret void
}

; CHECK-LABEL: {{^}}partial_forwarding:
; CHECK: v_mov_b32
; CHECK-NEXT: s_mov_b64
; CHECK-NEXT: v_mov_b32
; CHECK-NEXT: s_waitcnt_depctr depctr_va_vdst(0){{$}}
; CHECK-NEXT: v_add_f32
define amdgpu_kernel void @partial_forwarding() {
  call void asm sideeffect "v_mov_b32 v0, 0", ""()
  call void asm sideeffect "s_mov_b64 exec, -1", ""()
  call void asm sideeffect "v_mov_b32 v1, 0", ""()
  call void asm sideeffect "v_add_f32 v2, v0, v1", ""()
  ret void
}

; CHECK-LABEL: {{^}}mask_rewritten_by_scalar:
; CHECK: v_cndmask_b32
; CHECK-NEXT: s_mov_b64
; CHECK-NEXT: s_waitcnt_depctr depctr_sa_sdst(0){{$}}
; CHECK-NEXT: s_mov_b32
define amdgpu_kernel void @mask_rewritten_by_scalar() {
  call void asm sideeffect "v_cndmask_b32 v0, v1, v2, s[2:3]", ""()
  call void asm sideeffect "s_mov_b64 s[2:3], 0", ""()
  call void asm sideeffect "s_mov_b32 s4, s2", ""()
  ret void
}

; CHECK-LABEL: {{^}}mask_rewritten_by_vector:
; CHECK: v_cndmask_b32
; CHECK-NEXT: v_readfirstlane_b32
; CHECK-NEXT: s_waitcnt_depctr depctr_va_sdst(0){{$}}
; CHECK-NEXT: s_mov_b32
define amdgpu_kernel void @mask_rewritten_by_vector() {
  call void asm sideeffect "v_cndmask_b32 v0, v1, v2, s[2:3]", ""()
  call void asm sideeffect "v_readfirstlane_b32 s3, v1", ""()
  call void asm sideeffect "s_mov_b32 s4, s3", ""()
  ret void
}

; CHECK-LABEL: {{^}}vcc_rewritten_by_vector:
; CHECK: v_cndmask_b32
; CHECK-NEXT: v_cmp_eq_u32
; CHECK-NEXT: s_waitcnt_depctr depctr_va_vcc(0){{$}}
; CHECK-NEXT: v_cndmask_b32
define amdgpu_kernel void @vcc_rewritten_by_vector() {
  call void asm sideeffect "v_cndmask_b32 v0, v1, v2, vcc", ""()
  call void asm sideeffect "v_cmp_eq_u32 vcc, v1, v2", ""()
  call void asm sideeffect "v_cndmask_b32 v0, v1, v2, vcc", ""()
  ret void
}
