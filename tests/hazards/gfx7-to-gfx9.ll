; The wait states that every generation before gfx10 needs.
; Each kernel is one rule, written as inline assembly so that nothing else decides its registers.
; RUN: cgen -mcpu=gfx700 -O0 < %s | FileCheck %s
; RUN: cgen -mcpu=gfx803 -O0 < %s | FileCheck %s
; RUN: cgen -mcpu=gfx900 -O0 < %s | FileCheck %s

; CHECK-LABEL: {{^}}hardware_register:
; CHECK: s_setreg_b32
; CHECK-NEXT: s_nop 1{{$}}
; CHECK-NEXT: s_getreg_b32
define amdgpu_kernel void @hardware_register() {
  call void asm sideeffect "s_setreg_b32 hwreg(HW_REG_MODE), s0", ""()
  call void asm sideeffect "s_getreg_b32 s1, hwreg(HW_REG_MODE)", ""()
  ret void
}

; CHECK-LABEL: {{^}}zero_flag_as_data:
; CHECK: v_cmp_eq_u32
; CHECK-NEXT: s_nop 4{{$}}
; CHECK-NEXT: v_mov_b32
define amdgpu_kernel void @zero_flag_as_data() {
  call void asm sideeffect "v_cmp_eq_u32 vcc, v0, v1", ""()
  call void asm sideeffect "v_mov_b32 v2, src_vccz", ""()
  ret void
}

; CHECK-LABEL: {{^}}lane_select:
; CHECK: v_readfirstlane_b32
; CHECK-NEXT: s_nop 3{{$}}
; CHECK-NEXT: v_readlane_b32
define amdgpu_kernel void @lane_select() {
  call void asm sideeffect "v_readfirstlane_b32 s0, v0", ""()
  call void asm sideeffect "v_readlane_b32 s1, v0, s0", ""()
  ret void
}

; CHECK-LABEL: {{^}}other_lane_select:
; CHECK: v_readfirstlane_b32
; CHECK-NEXT: v_readlane_b32
define amdgpu_kernel void @other_lane_select() {
  call void asm sideeffect "v_readfirstlane_b32 s0, v0", ""()
  call void asm sideeffect "v_readlane_b32 s1, v0, s2", ""()
  ret void
}

; Instructions between the two count as wait states.
; CHECK-LABEL: {{^}}divide_scale:
; CHECK: v_div_scale_f32
; CHECK-NEXT: s_mov_b32
; CHECK-NEXT: s_nop 2{{$}}
; CHECK-NEXT: v_div_fmas_f32
define amdgpu_kernel void @divide_scale() {
  call void asm sideeffect "v_div_scale_f32 v0, vcc, v1, v1, v2", ""()
  call void asm sideeffect "s_mov_b32 s0, 0", ""()
  call void asm sideeffect "v_div_fmas_f32 v0, v1, v2, v3", ""()
  ret void
}

; CHECK-LABEL: {{^}}nops_count:
; CHECK: v_div_scale_f32
; CHECK-NEXT: s_nop
; CHECK-NEXT: v_div_fmas_f32
define amdgpu_kernel void @nops_count() {
  call void asm sideeffect "v_div_scale_f32 v0, vcc, v1, v1, v2", ""()
  call void asm sideeffect "s_nop 3", ""()
  call void asm sideeffect "v_div_fmas_f32 v0, v1, v2, v3", ""()
  ret void
}

; CHECK-LABEL: {{^}}scalar_to_vector_memory:
; CHECK: v_readfirstlane_b32
; CHECK-NEXT: s_nop 4{{$}}
; CHECK-NEXT: buffer_load_dword
define amdgpu_kernel void @scalar_to_vector_memory() {
  call void asm sideeffect "v_readfirstlane_b32 s2, v0", ""()
  call void asm sideeffect "buffer_load_dword v1, off, s[0:3], 0", ""()
  ret void
}

; CHECK-LABEL: {{^}}m0_to_message:
; CHECK: s_mov_b32
; CHECK-NEXT: s_nop 0{{$}}
; CHECK-NEXT: s_sendmsg
define amdgpu_kernel void @m0_to_message() {
  call void asm sideeffect "s_mov_b32 m0, 0", ""()
  call void asm sideeffect "s_sendmsg 1", ""()
  ret void
}

; CHECK-LABEL: {{^}}wide_store_data:
; CHECK: flat_store_dwordx4
; CHECK-NEXT: s_nop 0{{$}}
; CHECK-NEXT: v_mov_b32
define amdgpu_kernel void @wide_store_data() {
  call void asm sideeffect "flat_store_dwordx4 v[0:1], v[4:7]", ""()
  call void asm sideeffect "v_mov_b32 v6, 0", ""()
  ret void
}

; CHECK-LABEL: {{^}}narrow_store_data:
; CHECK: flat_store_dwordx2
; CHECK-NEXT: v_mov_b32
define amdgpu_kernel void @narrow_store_data() {
  call void asm sideeffect "flat_store_dwordx2 v[0:1], v[6:7]", ""()
  call void asm sideeffect "v_mov_b32 v6, 0", ""()
  ret void
}

; CHECK-LABEL: {{^}}stale_vccz:
; CHECK: s_mov_b32
; CHECK-NEXT: s_mov_b64 vcc, vcc{{$}}
; CHECK-NEXT: s_cbranch_vccz
define amdgpu_kernel void @stale_vccz() {
  call void asm sideeffect "s_mov_b32 vcc_lo, 0", ""()
  call void asm sideeffect "s_cbranch_vccz 0", ""()
  ret void
}

; CHECK-LABEL: {{^}}fresh_vccz:
; CHECK: s_mov_b32
; CHECK-NEXT: s_and_b64
; CHECK-NEXT: s_cbranch_vccz
define amdgpu_kernel void @fresh_vccz() {
  call void asm sideeffect "s_mov_b32 vcc_lo, 0", ""()
  call void asm sideeffect "s_and_b64 vcc, vcc, exec", ""()
  call void asm sideeffect "s_cbranch_vccz 0", ""()
  ret void
}
