; Uniform values stay in scalar registers wherever the scalar unit can compute them, and operands are
; moved only where an instruction cannot take them.
; RUN: cgen -mcpu=gfx900 < %s | FileCheck -check-prefixes=CHECK,GFX9 %s
; RUN: cgen -mcpu=gfx1200 < %s | FileCheck -check-prefixes=CHECK,GFX12 %s

; CHECK-LABEL: {{^}}uniform_integers:
; CHECK: s_mul_i32
; CHECK: s_cmp_lt_i32
; CHECK-NEXT: s_cselect_b32
define i32 @uniform_integers(i32 inreg %a, i32 inreg %b) {
  %product = mul i32 %a, %b
  %c = icmp slt i32 %product, %b
  %chosen = select i1 %c, i32 %a, i32 7
  ret i32 %chosen
}

; CHECK-LABEL: {{^}}uniform_float:
; GFX9: v_mov_b32_e32 [[MOVED:v[0-9]+]], s
; GFX9: v_add_f32_e32 v0, s{{[0-9]+}}, [[MOVED]]
; GFX12: s_add_f32
define float @uniform_float(float inreg %a, float inreg %b) {
  %sum = fadd float %a, %b
  ret float %sum
}

; CHECK-LABEL: {{^}}literal_in_long_form:
; GFX9: s_mov{{k_i32|_b32}} [[CONSTANT:s[0-9]+]], 0x1234
; GFX9: v_mul_lo_u32 v0, {{.*}}[[CONSTANT]]
; GFX12: v_mul_lo_u32 v0, {{.*}}0x1234
define i32 @literal_in_long_form(i32 %a) {
  %product = mul i32 %a, 4660
  ret i32 %product
}

; CHECK-LABEL: {{^}}modifiers:
; CHECK: v_fma_f32 v0, -|v0|, v1, -v2
define float @modifiers(float %a, float %b, float %c) {
  %size = call float @llvm.fabs.f32(float %a)
  %negative = fneg float %size
  %product = fmul contract float %negative, %b
  %result = fsub contract float %product, %c
  ret float %result
}

; The sign of a half is not where a 32-bit instruction's modifier would look for it.
; CHECK-LABEL: {{^}}half_is_not_a_float:
; CHECK: v_xor_b32{{.*}} 0x8000
define half @half_is_not_a_float(i1 %c, half %a, half %b) {
  %negative = fneg half %a
  %chosen = select i1 %c, half %negative, half %b
  ret half %chosen
}

; CHECK-LABEL: {{^}}scalar_base:
; CHECK: global_load_{{dword|b32}} v0, v0, s[{{[0-9:]+}}] offset:16
define i32 @scalar_base(ptr addrspace(1) inreg %base, i32 %offset) {
  %wide = zext i32 %offset to i64
  %at = getelementptr i8, ptr addrspace(1) %base, i64 %wide
  %further = getelementptr i8, ptr addrspace(1) %at, i64 16
  %value = load i32, ptr addrspace(1) %further
  ret i32 %value
}
