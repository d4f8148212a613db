; DPP reads past the forwarding paths, and XNACK replays runs of memory instructions.
; Each kernel is one rule, written as inline assembly so that nothing else decides its registers.
; RUN: cgen -mcpu=gfx801 -O0 < %s | FileCheck %s
; RUN: cgen -mcpu=gfx900 -O0 < %s | FileCheck %s

; CHECK-LABEL: {{^}}dpp_source:
; CHECK: v_mov_b32
; CHECK-NEXT: s_nop 1{{$}}
; CHECK-NEXT: v_mov_b32_dpp
define amdgpu_kernel void @dpp_source() {
  call void asm sideeffect "v_mov_b32 v1, 0", ""()
  call void asm sideeffect "v_mov_b32_dpp v0, v1 quad_perm:[0,0,0,0] row_mask:0xf bank_mask:0xf", ""()
  ret void
}

; CHECK-LABEL: {{^}}dpp_exec:
; CHECK: v_cmpx_eq_u32
; CHECK-NEXT: s_nop 4{{$}}
; CHECK-NEXT: v_mov_b32_dpp
define amdgpu_kernel void @dpp_exec() {
  call void asm sideeffect "v_cmpx_eq_u32 vcc, v2, v3", ""()
  call void asm sideeffect "v_mov_b32_dpp v0, v1 row_shr:1 row_mask:0xf bank_mask:0xf", ""()
  ret void
}

; CHECK-LABEL: {{^}}scalar_replay:
; CHECK: s_load_dword
; CHECK-NEXT: s_nop 0{{$}}
; CHECK-NEXT: s_load_dword
define amdgpu_kernel void @scalar_replay() {
  call void asm sideeffect "s_load_dword s4, s[0:1], 0x0", ""()
  call void asm sideeffect "s_load_dword s0, s[2:3], 0x0", ""()
  ret void
}

; CHECK-LABEL: {{^}}scalar_replay_own_source:
; CHECK: s_load_dword
; CHECK-NEXT: s_nop 0{{$}}
; CHECK-NEXT: s_load_dword
define amdgpu_kernel void @scalar_replay_own_source() {
  call void asm sideeffect "s_load_dword s0, s[0:1], 0x0", ""()
  call void asm sideeffect "s_load_dword s4, s[2:3], 0x0", ""()
  ret void
}

; CHECK-LABEL: {{^}}vector_replay:
; CHECK: flat_load_dword
; CHECK-NEXT: flat_load_dword
; CHECK-NEXT: s_nop 0{{$}}
; CHECK-NEXT: flat_load_dword
define amdgpu_kernel void @vector_replay() {
  call void asm sideeffect "flat_load_dword v4, v[0:1]", ""()
  call void asm sideeffect "flat_load_dword v5, v[2:3]", ""()
  call void asm sideeffect "flat_load_dword v0, v[2:3]", ""()
  ret void
}

; CHECK-LABEL: {{^}}vector_replay_own_source:
; CHECK: flat_load_dword
; CHECK-NEXT: s_nop 0{{$}}
; CHECK-NEXT: flat_load_dword
define amdgpu_kernel void @vector_replay_own_source() {
  call void asm sideeffect "flat_load_dword v0, v[0:1]", ""()
  call void asm sideeffect "flat_load_dword v4, v[2:3]", ""()
  ret void
}

; CHECK-LABEL: {{^}}vector_replay_after_load:
; CHECK: flat_load_dword
; CHECK-NEXT: s_nop 0{{$}}
; CHECK-NEXT: flat_store_dword
define amdgpu_kernel void @vector_replay_after_load() {
  call void asm sideeffect "flat_load_dword v4, v[0:1]", ""()
  call void asm sideeffect "flat_store_dword v[0:1], v2", ""()
  ret void
}

; CHECK-LABEL: {{^}}run_is_broken:
; CHECK: flat_load_dword
; CHECK-NEXT: s_mov_b32
; CHECK-NEXT: flat_load_dword
define amdgpu_kernel void @run_is_broken() {
  call void asm sideeffect "flat_load_dword v4, v[0:1]", ""()
  call void asm sideeffect "s_mov_b32 s0, 0", ""()
  call void asm sideeffect "flat_load_dword v0, v[2:3]", ""()
  ret void
}
