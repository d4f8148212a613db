; The distances around the matrix instructions of gfx90a, for one of eight passes.
; Each kernel is one rule, written as inline assembly so that nothing else decides its registers.
; RUN: cgen -mcpu=gfx90a -O0 < %s | FileCheck %s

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
; CHECK-NEXT: s_nop 8{{$}}
; CHECK-NEXT: v_mfma_f64_4x4x4f64
define amdgpu_kernel void @result_to_addend() {
  call void asm sideeffect "v_mfma_f32_16x16x1f32 a[0:15], v0, v1, a[0:15]", ""()
  call void asm sideeffect "v_mfma_f64_4x4x4f64 a[16:17], v[0:1], v[2:3], a[0:1]", ""()
  ret void
}

; CHECK-LABEL: {{^}}result:
; CHECK: v_mfma_f32_16x16x1f32
; CHECK-NEXT: s_nop 10{{$}}
; CHECK-NEXT: v_accvgpr_read_b32
define amdgpu_kernel void @result() {
  call void asm sideeffect "v_mfma_f32_16x16x1f32 a[0:15], v0, v1, a[0:15]", ""()
  call void asm sideeffect "v_accvgpr_read_b32 v2, a3", ""()
  ret void
}

; CHECK-LABEL: {{^}}addend_overwritten:
; CHECK: v_mfma_f32_16x16x1f32
; CHECK-NEXT: s_nop 6{{$}}
; CHECK-NEXT: v_accvgpr_write_b32
define amdgpu_kernel void @addend_overwritten() {
  call void asm sideeffect "v_mfma_f32_16x16x1f32 a[0:15], v0, v1, a[16:31]", ""()
  call void asm sideeffect "v_accvgpr_write_b32 a16, 0", ""()
  ret void
}

; CHECK-LABEL: {{^}}double_between:
; CHECK: v_mov_b32
; CHECK-NEXT: v_mfma_f64_16x16x4f64
; CHECK-NEXT: s_nop 0{{$}}
; CHECK-NEXT: ds_write_b32
define amdgpu_kernel void @double_between() {
  call void asm sideeffect "v_mov_b32 v20, 0", ""()
  call void asm sideeffect "v_mfma_f64_16x16x4f64 v[8:15], v[0:1], v[2:3], v[8:15]", ""()
  call void asm sideeffect "ds_write_b32 v0, v20", ""()
  ret void
}

; CHECK-LABEL: {{^}}dot_result:
; CHECK: v_dot2_f32_f16
; CHECK-NEXT: s_nop 2{{$}}
; CHECK-NEXT: v_mov_b32
define amdgpu_kernel void @dot_result() {
  call void asm sideeffect "v_dot2_f32_f16 v0, v1, v2, v0", ""()
  call void asm sideeffect "v_mov_b32 v3, v0", ""()
  ret void
}

; CHECK-LABEL: {{^}}dot_accumulation:
; CHECK: v_dot2_f32_f16
; CHECK-NEXT: v_dot2_f32_f16
define amdgpu_kernel void @dot_accumulation() {
  call void asm sideeffect "v_dot2_f32_f16 v0, v1, v2, v0", ""()
  call void asm sideeffect "v_dot2_f32_f16 v0, v1, v2, v0", ""()
  ret void
}

; CHECK-LABEL: {{^}}double_to_fma:
; CHECK: v_mfma_f64_16x16x4f64
; CHECK-NEXT: s_nop 1{{$}}
; CHECK-NEXT: v_fma_f64
define amdgpu_kernel void @double_to_fma() {
  call void asm sideeffect "v_mfma_f64_16x16x4f64 v[8:15], v[0:1], v[2:3], v[8:15]", ""()
  call void asm sideeffect "v_fma_f64 v[4:5], v[0:1], v[0:1], v[0:1]", ""()
  ret void
}

; CHECK-LABEL: {{^}}small_double_to_addend:
; CHECK: v_mfma_f64_4x4x4f64
; CHECK-NEXT: s_nop 3{{$}}
; CHECK-NEXT: v_mfma_f64_4x4x4f64
define amdgpu_kernel void @small_double_to_addend() {
  call void asm sideeffect "v_mfma_f64_4x4x4f64 v[8:9], v[0:1], v[2:3], v[8:9]", ""()
  call void asm sideeffect "v_mfma_f64_4x4x4f64 v[8:9], v[0:1], v[2:3], v[8:9]", ""()
  ret void
}

; CHECK-LABEL: {{^}}small_double_result:
; CHECK: v_mfma_f64_4x4x4f64
; CHECK-NEXT: s_nop 5{{$}}
; CHECK-NEXT: v_mov_b32
define amdgpu_kernel void @small_double_result() {
  call void asm sideeffect "v_mfma_f64_4x4x4f64 v[8:9], v[0:1], v[2:3], v[8:9]", ""()
  call void asm sideeffect "v_mov_b32 v0, v8", ""()
  ret void
}

; CHECK-LABEL: {{^}}small_double_to_memory:
; CHECK: v_mfma_f64_4x4x4f64
; CHECK-NEXT: s_nop 8{{$}}
; CHECK-NEXT: ds_write_b32
define amdgpu_kernel void @small_double_to_memory() {
  call void asm sideeffect "v_mfma_f64_4x4x4f64 v[8:9], v[0:1], v[2:3], v[8:9]", ""()
  call void asm sideeffect "ds_write_b32 v0, v8", ""()
  ret void
}

; CHECK-LABEL: {{^}}double_to_same_addend:
; CHECK: v_mfma_f64_16x16x4f64
; CHECK-NEXT: v_mfma_f64_16x16x4f64
define amdgpu_kernel void @double_to_same_addend() {
  call void asm sideeffect "v_mfma_f64_16x16x4f64 v[8:15], v[0:1], v[2:3], v[8:15]", ""()
  call void asm sideeffect "v_mfma_f64_16x16x4f64 v[8:15], v[0:1], v[2:3], v[8:15]", ""()
  ret void
}

; CHECK-LABEL: {{^}}double_to_addend:
; CHECK: v_mfma_f64_16x16x4f64
; CHECK-NEXT: s_nop 8{{$}}
; CHECK-NEXT: v_mfma_f64_4x4x4f64
define amdgpu_kernel void @double_to_addend() {
  call void asm sideeffect "v_mfma_f64_16x16x4f64 v[8:15], v[0:1], v[2:3], v[8:15]", ""()
  call void asm sideeffect "v_mfma_f64_4x4x4f64 v[8:9], v[0:1], v[2:3], v[8:9]", ""()
  ret void
}

; CHECK-LABEL: {{^}}double_result:
; CHECK: v_mfma_f64_16x16x4f64
; CHECK-NEXT: s_nop 10{{$}}
; CHECK-NEXT: v_mov_b32
define amdgpu_kernel void @double_result() {
  call void asm sideeffect "v_mfma_f64_16x16x4f64 v[8:15], v[0:1], v[2:3], v[8:15]", ""()
  call void asm sideeffect "v_mov_b32 v0, v8", ""()
  ret void
}

; CHECK-LABEL: {{^}}double_to_memory:
; CHECK: v_mfma_f64_16x16x4f64
; CHECK-NEXT: s_nop 15{{$}}
; CHECK-NEXT: s_nop 1{{$}}
; CHECK-NEXT: ds_write_b32
define amdgpu_kernel void @double_to_memory() {
  call void asm sideeffect "v_mfma_f64_16x16x4f64 v[8:15], v[0:1], v[2:3], v[8:15]", ""()
  call void asm sideeffect "ds_write_b32 v0, v8", ""()
  ret void
}
