; The interlocks and forwarding paths that gfx942 and gfx950 lack.
; Each kernel is one rule, written as inline assembly so that nothing else decides its registers.
; RUN: cgen -mcpu=gfx942 -O0 < %s | FileCheck %s
; RUN: cgen -mcpu=gfx950 -O0 < %s | FileCheck %s

; CHECK-LABEL: {{^}}wide_store_data:
; CHECK: global_store_dwordx4
; CHECK-NEXT: s_nop 1{{$}}
; CHECK-NEXT: v_mov_b32
define amdgpu_kernel void @wide_store_data() {
  call void asm sideeffect "global_store_dwordx4 v[0:1], v[4:7], off", ""()
  call void asm sideeffect "v_mov_b32 v6, 0", ""()
  ret void
}

; CHECK-LABEL: {{^}}transcendental_result:
; CHECK: v_exp_f32
; CHECK-NEXT: s_nop 0{{$}}
; CHECK-NEXT: v_add_f32
define amdgpu_kernel void @transcendental_result() {
  call void asm sideeffect "v_exp_f32 v0, v1", ""()
  call void asm sideeffect "v_add_f32 v2, v0, v0", ""()
  ret void
}

; CHECK-LABEL: {{^}}transcendental_to_transcendental:
; CHECK: v_exp_f32
; CHECK-NEXT: v_log_f32
define amdgpu_kernel void @transcendental_to_transcendental() {
  call void asm sideeffect "v_exp_f32 v0, v1", ""()
  call void asm sideeffect "v_log_f32 v2, v0", ""()
  ret void
}

; CHECK-LABEL: {{^}}selected_part_result:
; CHECK: v_mov_b32_sdwa
; CHECK-NEXT: s_nop 0{{$}}
; CHECK-NEXT: v_add_f32
define amdgpu_kernel void @selected_part_result() {
  call void asm sideeffect "v_mov_b32_sdwa v0, v1 dst_sel:WORD_1 dst_unused:UNUSED_PAD src0_sel:DWORD", ""()
  call void asm sideeffect "v_add_f32 v2, v0, v0", ""()
  ret void
}

; CHECK-LABEL: {{^}}upper_half_result:
; CHECK: v_fma_f16
; CHECK-NEXT: s_nop 0{{$}}
; CHECK-NEXT: v_add_f32
define amdgpu_kernel void @upper_half_result() {
  call void asm sideeffect "v_fma_f16 v0, v1, v2, v3 op_sel:[0,0,0,1]", ""()
  call void asm sideeffect "v_add_f32 v2, v0, v0", ""()
  ret void
}

; CHECK-LABEL: {{^}}byte_result:
; CHECK: v_cvt_sr_fp8_f32
; CHECK-NEXT: s_nop 0{{$}}
; CHECK-NEXT: v_add_f32
define amdgpu_kernel void @byte_result() {
  call void asm sideeffect "v_cvt_sr_fp8_f32 v0, v1, v2 op_sel:[0,0,1,0]", ""()
  call void asm sideeffect "v_add_f32 v2, v0, v0", ""()
  ret void
}

; CHECK-LABEL: {{^}}scalar_to_vector_alu:
; CHECK: v_readfirstlane_b32
; CHECK-NEXT: s_nop 1{{$}}
; CHECK-NEXT: v_add_f32
define amdgpu_kernel void @scalar_to_vector_alu() {
  call void asm sideeffect "v_readfirstlane_b32 s0, v0", ""()
  call void asm sideeffect "v_add_f32 v2, s0, v1", ""()
  ret void
}

; CHECK-LABEL: {{^}}exec_as_data:
; CHECK: v_cmpx_eq_u32
; CHECK-NEXT: s_nop 1{{$}}
; CHECK-NEXT: v_mov_b32
define amdgpu_kernel void @exec_as_data() {
  call void asm sideeffect "v_cmpx_eq_u32 vcc, v2, v3", ""()
  call void asm sideeffect "v_mov_b32 v0, exec_lo", ""()
  ret void
}

; CHECK-LABEL: {{^}}exec_to_lane_access:
; CHECK: v_cmpx_eq_u32
; CHECK-NEXT: s_nop 3{{$}}
; CHECK-NEXT: v_readfirstlane_b32
define amdgpu_kernel void @exec_to_lane_access() {
  call void asm sideeffect "v_cmpx_eq_u32 vcc, v2, v3", ""()
  call void asm sideeffect "v_readfirstlane_b32 s0, v0", ""()
  ret void
}

; CHECK-LABEL: {{^}}vector_to_lane_read:
; CHECK: v_mov_b32
; CHECK-NEXT: s_nop 0{{$}}
; CHECK-NEXT: v_readfirstlane_b32
define amdgpu_kernel void @vector_to_lane_read() {
  call void asm sideeffect "v_mov_b32 v0, 0", ""()
  call void asm sideeffect "v_readfirstlane_b32 s0, v0", ""()
  ret void
}
