; The distances around the matrix instructions of gfx908, for one of eight passes.
; Each kernel is one rule, written as inline assembly so that nothing else decides its registers.
; RUN: cgen -mcpu=gfx908 -O0 < %s | FileCheck %s

; CHECK-LABEL: {{^}}exec_to_matrix:
; CHECK: v_cmpx_eq_u32
; CHECK-NEXT: s_nop 3{{$}}
; CHECK-NEXT: v_mfma_f32_16x16x1f32
define amdgpu_kernel void @exec_to_matrix() {
  call void asm sideeffect "v_cmpx_eq_u32 vcc, v2, v3", ""()
  call void asm sideeffect "v_mfma_f32_16x16x1f32 a[0:15], v0, v1, a[0:15]", ""()
  ret void
}

; CHECK-LABEL: {{^}}vector_to_matrix:
; CHECK: v_mov_b32
; CHECK-NEXT: s_nop 1{{$}}
; CHECK-NEXT: v_mfma_f32_16x16x1f32
define amdgpu_kernel void @vector_to_matrix() {
  call void asm sideeffect "v_mov_b32 v0, 0", ""()
  call void asm sideeffect "v_mfma_f32_16x16x1f32 a[0:15], v0, v1, a[0:15]", ""()
  ret void
}

; CHECK-LABEL: {{^}}vector_to_accumulator_write:
; CHECK: v_mov_b32
; CHECK-NEXT: s_nop 1{{$}}
; CHECK-NEXT: v_accvgpr_write_b32
define amdgpu_kernel void @vector_to_accumulator_write() {
  call void asm sideeffect "v_mov_b32 v0, 0", ""()
  call void asm sideeffect "v_accvgpr_write_b32 a0, v0", ""()
  ret void
}

; CHECK-LABEL: {{^}}result_to_factor:
; CHECK: v_mfma_f32_16x16x1f32
; CHECK-NEXT: s_nop 3{{$}}
; CHECK-NEXT: v_mfma_f32_4x4x1f32
define amdgpu_kernel void @result_to_factor() {
  call void asm sideeffect "v_mfma_f32_16x16x1f32 a[0:15], v0, v1, a[0:15]", ""()
  call void asm sideeffect "v_mfma_f32_4x4x1f32 a[16:19], a0, v1, a[16:19]", ""()
  ret void
}

; CHECK-LABEL: {{^}}result_to_same_addend:
; CHECK: v_mfma_f32_16x16x1f32
; CHECK-NEXT: v_mfma_f32_16x16x1f32
define amdgpu_kernel void @result_to_same_addend() {
  call void asm sideeffect "v_mfma_f32_16x16x1f32 a[0:15], v0, v1, a[0:15]", ""()
  call void asm sideeffect "v_mfma_f32_16x16x1f32 a[0:15], v0, v1, a[0:15]", ""()
  ret void
}

; CHECK-LABEL: {{^}}result_to_addend:
; CHECK: v_mfma_f32_16x16x1f32
; CHECK-NEXT: s_nop 1{{$}}
; CHECK-NEXT: v_mfma_f32_4x4x1f32
define amdgpu_kernel void @result_to_addend() {
  call void asm sideeffect "v_mfma_f32_16x16x1f32 a[0:15], v0, v1, a[0:15]", ""()
  call void asm sideeffect "v_mfma_f32_4x4x1f32 a[16:19], v0, v1, a[0:3]", ""()
  ret void
}

; CHECK-LABEL: {{^}}result_read:
; CHECK: v_mfma_f32_16x16x1f32
; CHECK-NEXT: s_nop 9{{$}}
; CHECK-NEXT: v_accvgpr_read_b32
define amdgpu_kernel void @result_read() {
  call void asm sideeffect "v_mfma_f32_16x16x1f32 a[0:15], v0, v1, a[0:15]", ""()
  call void asm sideeffect "v_accvgpr_read_b32 v2, a3", ""()
  ret void
}

; CHECK-LABEL: {{^}}result_overwritten:
; CHECK: v_mfma_f32_16x16x1f32
; CHECK-NEXT: s_nop 6{{$}}
; CHECK-NEXT: v_accvgpr_write_b32
define amdgpu_kernel void @result_overwritten() {
  call void asm sideeffect "v_mfma_f32_16x16x1f32 a[0:15], v0, v1, a[0:15]", ""()
  call void asm sideeffect "v_accvgpr_write_b32 a3, 0", ""()
  ret void
}

; CHECK-LABEL: {{^}}addend_overwritten:
; CHECK: v_mfma_f32_16x16x1f32
; CHECK-NEXT: s_nop 4{{$}}
; CHECK-NEXT: v_accvgpr_write_b32
define amdgpu_kernel void @addend_overwritten() {
  call void asm sideeffect "v_mfma_f32_16x16x1f32 a[0:15], v0, v1, a[16:31]", ""()
  call void asm sideeffect "v_accvgpr_write_b32 a16, 0", ""()
  ret void
}

; CHECK-LABEL: {{^}}accumulator_written:
; CHECK: v_accvgpr_write_b32
; CHECK-NEXT: s_nop 2{{$}}
; CHECK-NEXT: v_accvgpr_read_b32
define amdgpu_kernel void @accumulator_written() {
  call void asm sideeffect "v_accvgpr_write_b32 a0, 0", ""()
  call void asm sideeffect "v_accvgpr_read_b32 v2, a0", ""()
  ret void
}

; CHECK-LABEL: {{^}}accumulator_read_to_memory:
; CHECK: v_accvgpr_read_b32
; CHECK-NEXT: s_nop 1{{$}}
; CHECK-NEXT: ds_write_b32
define amdgpu_kernel void @accumulator_read_to_memory() {
  call void asm sideeffect "v_accvgpr_read_b32 v2, a0", ""()
  call void asm sideeffect "ds_write_b32 v0, v2", ""()
  ret void
}

; CHECK-LABEL: {{^}}accumulator_move_between:
; CHECK: v_mov_b32
; CHECK-NEXT: v_accvgpr_read_b32
; CHECK-NEXT: s_nop 0{{$}}
; CHECK-NEXT: ds_write_b32
define amdgpu_kernel void @accumulator_move_between() {
  call void asm sideeffect "v_mov_b32 v2, 0", ""()
  call void asm sideeffect "v_accvgpr_read_b32 v3, a0", ""()
  call void asm sideeffect "ds_write_b32 v0, v2", ""()
  ret void
}
