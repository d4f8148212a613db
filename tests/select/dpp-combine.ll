; A cross-lane move folds into its user wherever that user has a DPP variant.
; RUN: cgen -mtriple=amdgcn-amd-amdhsa -mcpu=gfx803 < %s | FileCheck %s
; RUN: cgen -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 < %s | FileCheck %s
; RUN: cgen -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1030 < %s | FileCheck %s
; RUN: cgen -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 < %s | FileCheck -check-prefixes=CHECK,VOP3 %s
; RUN: cgen -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1200 < %s | FileCheck -check-prefixes=CHECK,VOP3 %s

; CHECK-LABEL: {{^}}into_add:
; CHECK-NOT: v_mov_b32_dpp
; CHECK: v_add_f32_dpp {{.*}} row_shr:1
define float @into_add(float %x, float %y) {
  %moved = call float @llvm.amdgcn.update.dpp.f32(float poison, float %x, i32 273, i32 15, i32 15, i1 true)
  %sum = fadd float %moved, %y
  ret float %sum
}

; CHECK-LABEL: {{^}}into_three_operands:
; VOP3: v_med3_{{(num_)?}}f32_e64_dpp {{.*}} row_shr:1
define float @into_three_operands(float %x, float %y, float %z) {
  %moved = call float @llvm.amdgcn.update.dpp.f32(float poison, float %x, i32 273, i32 15, i32 15, i1 true)
  %median = call float @llvm.amdgcn.fmed3.f32(float %moved, float %y, float %z)
  ret float %median
}
