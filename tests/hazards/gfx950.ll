; The hazards of the conversions and swaps that gfx950 adds.
; Each kernel is one rule, written as inline assembly so that nothing else decides its registers.
; RUN: cgen -mcpu=gfx950 -O0 < %s | FileCheck %s

; CHECK-LABEL: {{^}}scaled_part_result:
; CHECK: v_cvt_scalef32_pk_fp4_f32
; CHECK-NEXT: s_nop 0{{$}}
; CHECK-NEXT: v_add_f32
define amdgpu_kernel void @scaled_part_result() {
  call void asm sideeffect "v_cvt_scalef32_pk_fp4_f32 v0, v1, v2, v3", ""()
  call void asm sideeffect "v_add_f32 v2, v0, v0", ""()
  ret void
}

; CHECK-LABEL: {{^}}exec_to_swap:
; CHECK: v_cmpx_eq_u32
; CHECK-NEXT: s_nop 3{{$}}
; CHECK-NEXT: v_permlane16_swap_b32
define amdgpu_kernel void @exec_to_swap() {
  call void asm sideeffect "v_cmpx_eq_u32 vcc, v2, v3", ""()
  call void asm sideeffect "v_permlane16_swap_b32 v0, v1", ""()
  ret void
}

; CHECK-LABEL: {{^}}vector_to_swap:
; CHECK: v_mov_b32
; CHECK-NEXT: s_nop 1{{$}}
; CHECK-NEXT: v_permlane16_swap_b32
define amdgpu_kernel void @vector_to_swap() {
  call void asm sideeffect "v_mov_b32 v1, 0", ""()
  call void asm sideeffect "v_permlane16_swap_b32 v0, v1", ""()
  ret void
}
