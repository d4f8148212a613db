; The distances around the matrix instructions of gfx950. The narrow one here takes eight passes,
; and the single-precision one sixteen.
; Each kernel is one rule, written as inline assembly so that nothing else decides its registers.
; RUN: cgen -mcpu=gfx950 -O0 < %s | FileCheck %s

; CHECK-LABEL: {{^}}shortest_to_addend:
; CHECK: v_mfma_f32_4x4x1_16b_f32
; CHECK-NEXT: s_nop 1{{$}}
; CHECK-NEXT: v_mfma_f32_4x4x1_16b_f32
define amdgpu_kernel void @shortest_to_addend() {
  call void asm sideeffect "v_mfma_f32_4x4x1_16b_f32 a[0:3], v0, v1, a[0:3]", ""()
  call void asm sideeffect "v_mfma_f32_4x4x1_16b_f32 a[0:3], v0, v1, a[0:3]", ""()
  ret void
}

; CHECK-LABEL: {{^}}single_to_addend:
; CHECK: v_mfma_f32_32x32x2_f32
; CHECK-NEXT: s_nop 15{{$}}
; CHECK-NEXT: v_mfma_f32_4x4x1_16b_f32
define amdgpu_kernel void @single_to_addend() {
  call void asm sideeffect "v_mfma_f32_32x32x2_f32 a[0:15], v0, v1, a[0:15]", ""()
  call void asm sideeffect "v_mfma_f32_4x4x1_16b_f32 a[0:3], v0, v1, a[0:3]", ""()
  ret void
}

; CHECK-LABEL: {{^}}single_result:
; CHECK: v_mfma_f32_32x32x2_f32
; CHECK-NEXT: s_nop 15{{$}}
; CHECK-NEXT: s_nop 1{{$}}
; CHECK-NEXT: v_accvgpr_read_b32
define amdgpu_kernel void @single_result() {
  call void asm sideeffect "v_mfma_f32_32x32x2_f32 a[0:15], v0, v1, a[0:15]", ""()
  call void asm sideeffect "v_accvgpr_read_b32 v2, a3", ""()
  ret void
}

; CHECK-LABEL: {{^}}narrow_to_same_addend:
; CHECK: v_mfma_f32_32x32x8_f16
; CHECK-NEXT: v_mfma_f32_32x32x8_f16
define amdgpu_kernel void @narrow_to_same_addend() {
  call void asm sideeffect "v_mfma_f32_32x32x8_f16 a[0:15], v[0:1], v[2:3], a[0:15]", ""()
  call void asm sideeffect "v_mfma_f32_32x32x8_f16 a[0:15], v[0:1], v[2:3], a[0:15]", ""()
  ret void
}

; CHECK-LABEL: {{^}}narrow_to_addend:
; CHECK: v_mfma_f32_32x32x8_f16
; CHECK-NEXT: s_nop 9{{$}}
; CHECK-NEXT: v_mfma_f32_16x16x16_f16
define amdgpu_kernel void @narrow_to_addend() {
  call void asm sideeffect "v_mfma_f32_32x32x8_f16 a[0:15], v[0:1], v[2:3], a[0:15]", ""()
  call void asm sideeffect "v_mfma_f32_16x16x16_f16 a[0:3], v[0:1], v[2:3], a[0:3]", ""()
  ret void
}

; CHECK-LABEL: {{^}}narrow_result:
; CHECK: v_mfma_f32_32x32x8_f16
; CHECK-NEXT: s_nop 11{{$}}
; CHECK-NEXT: global_store_dword
define amdgpu_kernel void @narrow_result() {
  call void asm sideeffect "v_mfma_f32_32x32x8_f16 a[0:15], v[0:1], v[2:3], a[0:15]", ""()
  call void asm sideeffect "global_store_dword v[0:1], a3, off", ""()
  ret void
}

; CHECK-LABEL: {{^}}sparse_result:
; CHECK: v_smfmac_f32_16x16x32_f16
; CHECK-NEXT: s_nop 7{{$}}
; CHECK-NEXT: v_accvgpr_read_b32
define amdgpu_kernel void @sparse_result() {
  call void asm sideeffect "v_smfmac_f32_16x16x32_f16 a[0:3], v[0:1], v[2:5], v6", ""()
  call void asm sideeffect "v_accvgpr_read_b32 v2, a3", ""()
  ret void
}

; CHECK-LABEL: {{^}}addend_overwritten:
; CHECK: v_mfma_f32_32x32x8_f16
; CHECK-NEXT: s_nop 6{{$}}
; CHECK-NEXT: v_accvgpr_write_b32
define amdgpu_kernel void @addend_overwritten() {
  call void asm sideeffect "v_mfma_f32_32x32x8_f16 a[0:15], v[0:1], v[2:3], a[16:31]", ""()
  call void asm sideeffect "v_accvgpr_write_b32 a16, 0", ""()
  ret void
}

; CHECK-LABEL: {{^}}double_to_addend:
; CHECK: v_mfma_f64_16x16x4_f64
; CHECK-NEXT: s_nop 15{{$}}
; CHECK-NEXT: s_nop 0{{$}}
; CHECK-NEXT: v_mfma_f64_4x4x4_4b_f64
define amdgpu_kernel void @double_to_addend() {
  call void asm sideeffect "v_mfma_f64_16x16x4_f64 v[8:15], v[0:1], v[2:3], v[8:15]", ""()
  call void asm sideeffect "v_mfma_f64_4x4x4_4b_f64 v[8:9], v[0:1], v[2:3], v[8:9]", ""()
  ret void
}

; CHECK-LABEL: {{^}}double_result:
; CHECK: v_mfma_f64_16x16x4_f64
; CHECK-NEXT: s_nop 15{{$}}
; CHECK-NEXT: s_nop 2{{$}}
; CHECK-NEXT: v_mov_b32
define amdgpu_kernel void @double_result() {
  call void asm sideeffect "v_mfma_f64_16x16x4_f64 v[8:15], v[0:1], v[2:3], v[8:15]", ""()
  call void asm sideeffect "v_mov_b32 v0, v8", ""()
  ret void
}

; CHECK-LABEL: {{^}}double_to_memory:
; CHECK: v_mfma_f64_16x16x4_f64
; CHECK-NEXT: s_nop 15{{$}}
; CHECK-NEXT: s_nop 2{{$}}
; CHECK-NEXT: ds_write_b32
define amdgpu_kernel void @double_to_memory() {
  call void asm sideeffect "v_mfma_f64_16x16x4_f64 v[8:15], v[0:1], v[2:3], v[8:15]", ""()
  call void asm sideeffect "ds_write_b32 v0, v8", ""()
  ret void
}

; The same operation takes fewer passes on narrow formats, and then cannot be forwarded to.
; CHECK-LABEL: {{^}}change_of_format:
; CHECK: v_mfma_f32_16x16x128_f8f6f4
; CHECK-NEXT: s_nop 9
; CHECK-NEXT: v_mfma_f32_16x16x128_f8f6f4
; CHECK-NEXT: v_mfma_f32_16x16x128_f8f6f4
define amdgpu_kernel void @change_of_format() {
  call void asm sideeffect "v_mfma_f32_16x16x128_f8f6f4 a[0:3], v[0:7], v[0:7], a[0:3]", ""()
  call void asm sideeffect "v_mfma_f32_16x16x128_f8f6f4 a[0:3], v[0:3], v[0:3], a[0:3] cbsz:4 blgp:4", ""()
  call void asm sideeffect "v_mfma_f32_16x16x128_f8f6f4 a[0:3], v[0:3], v[0:3], a[0:3] cbsz:4 blgp:4", ""()
  ret void
}
