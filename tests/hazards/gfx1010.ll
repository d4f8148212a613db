; The errata of gfx10.1.
; Each kernel is one rule, written as inline assembly so that nothing else decides its registers.
; RUN: cgen -mcpu=gfx1010 -O0 < %s | FileCheck %s

; CHECK-LABEL: {{^}}float_atomic_to_mode:
; CHECK: global_atomic_fmax
; CHECK-NEXT: s_nop 2{{$}}
; CHECK-NEXT: s_denorm_mode
define amdgpu_kernel void @float_atomic_to_mode() {
  call void asm sideeffect "global_atomic_fmax v[0:1], v2, off", ""()
  call void asm sideeffect "s_denorm_mode 0", ""()
  ret void
}

; CHECK-LABEL: {{^}}memory_to_scalar_write:
; CHECK: global_load_dword
; CHECK-NEXT: s_mov_b32
; CHECK-NEXT: s_waitcnt_depctr depctr_vm_vsrc(0){{$}}
; CHECK-NEXT: s_mov_b32
define amdgpu_kernel void @memory_to_scalar_write() {
  call void asm sideeffect "global_load_dword v1, v0, s[0:1]", ""()
  call void asm sideeffect "s_mov_b32 s2, 0", ""()
  call void asm sideeffect "s_mov_b32 s1, 0", ""()
  ret void
}

; CHECK-LABEL: {{^}}vector_instruction_between:
; CHECK: global_load_dword
; CHECK-NEXT: v_mov_b32
; CHECK-NEXT: s_mov_b32
define amdgpu_kernel void @vector_instruction_between() {
  call void asm sideeffect "global_load_dword v1, v0, s[0:1]", ""()
  call void asm sideeffect "v_mov_b32 v2, 0", ""()
  call void asm sideeffect "s_mov_b32 s1, 0", ""()
  ret void
}

; CHECK-LABEL: {{^}}scalar_load_to_vector_write:
; CHECK: s_load_dword
; CHECK-NEXT: s_mov_b32 null, 0{{$}}
; CHECK-NEXT: v_readfirstlane_b32
define amdgpu_kernel void @scalar_load_to_vector_write() {
  call void asm sideeffect "s_load_dword s2, s[0:1], 0x0", ""()
  call void asm sideeffect "v_readfirstlane_b32 s0, v0", ""()
  ret void
}

; CHECK-LABEL: {{^}}compare_to_permute:
; CHECK: v_cmpx_eq_u32
; CHECK-NEXT: v_nop
; CHECK-NEXT: v_mov_b32_e32 v1, v1{{$}}
; CHECK-NEXT: v_permlane16_b32
define amdgpu_kernel void @compare_to_permute() {
  call void asm sideeffect "v_cmpx_eq_u32 v2, v3", ""()
  call void asm sideeffect "v_nop", ""()
  call void asm sideeffect "v_permlane16_b32 v0, v1, s0, s1", ""()
  ret void
}

; CHECK-LABEL: {{^}}exec_read_to_compare:
; CHECK: s_mov_b32
; CHECK-NEXT: s_waitcnt_depctr depctr_sa_sdst(0){{$}}
; CHECK-NEXT: v_cmpx_eq_u32
define amdgpu_kernel void @exec_read_to_compare() {
  call void asm sideeffect "s_mov_b32 s0, exec_lo", ""()
  call void asm sideeffect "v_cmpx_eq_u32 v2, v3", ""()
  ret void
}

; CHECK-LABEL: {{^}}local_branch_memory:
; CHECK: ds_write_b32
; CHECK-NEXT: s_cbranch_scc0
; CHECK-NEXT: s_waitcnt_vscnt null, 0x0{{$}}
; CHECK-NEXT: global_load_dword
define amdgpu_kernel void @local_branch_memory() {
  call void asm sideeffect "ds_write_b32 v0, v1", ""()
  call void asm sideeffect "s_cbranch_scc0 0", ""()
  call void asm sideeffect "global_load_dword v2, v[0:1], off", ""()
  ret void
}

; CHECK-LABEL: {{^}}memory_branch_local:
; CHECK: global_load_dword
; CHECK-NEXT: s_cbranch_scc0
; CHECK-NEXT: s_waitcnt_vscnt null, 0x0{{$}}
; CHECK-NEXT: ds_write_b32
define amdgpu_kernel void @memory_branch_local() {
  call void asm sideeffect "global_load_dword v2, v[0:1], off", ""()
  call void asm sideeffect "s_cbranch_scc0 0", ""()
  call void asm sideeffect "ds_write_b32 v0, v1", ""()
  ret void
}

; CHECK-LABEL: {{^}}no_branch_between:
; CHECK: global_load_dword
; CHECK-NEXT: ds_write_b32
define amdgpu_kernel void @no_branch_between() {
  call void asm sideeffect "global_load_dword v2, v[0:1], off", ""()
  call void asm sideeffect "ds_write_b32 v0, v1", ""()
  ret void
}

; CHECK-LABEL: {{^}}scattered_image_to_buffer:
; CHECK: image_sample_d
; CHECK-NEXT: s_nop 0{{$}}
; CHECK-NEXT: buffer_load_dword
define amdgpu_kernel void @scattered_image_to_buffer() {
  call void asm sideeffect "image_sample_d v[0:3], [v4, v6, v8, v10, v12, v14], s[0:7], s[8:11] dmask:0xf dim:SQ_RSRC_IMG_2D", ""()
  call void asm sideeffect "buffer_load_dword v20, off, s[0:3], 0 offset:4", ""()
  ret void
}
