; Functions pay for no frame that they do not need.
; RUN: cgen -mcpu=gfx1100 %s -o - | FileCheck %s

; CHECK-LABEL: {{^}}callers_are_known:
; CHECK-NOT: scratch_
; CHECK: s_setpc_b64 s[30:31]
define internal void @callers_are_known() noinline {
  call void asm sideeffect "", "~{v40},~{s34}"()
  ret void
}

; CHECK-LABEL: {{^}}callers_are_unknown:
; CHECK: scratch_store_b32 off, v40, s32
; CHECK: scratch_load_b32 v40, off, s32
; CHECK: s_setpc_b64 s[30:31]
define void @callers_are_unknown() noinline {
  call void asm sideeffect "", "~{v40}"()
  ret void
}

declare hidden i32 @elsewhere(i32)

; CHECK-LABEL: {{^}}in_tail_position:
; CHECK-NOT: {{scratch_|s_swappc_b64}}
; CHECK: s_setpc_b64
define i32 @in_tail_position(i32 %x) {
  %more = add i32 %x, 1
  %result = tail call i32 @elsewhere(i32 %more)
  ret i32 %result
}

; CHECK-LABEL: {{^}}kernel1:
; CHECK: .amdhsa_private_segment_fixed_size 0
; CHECK: .amdhsa_next_free_vgpr 41
define amdgpu_kernel void @kernel1() {
  call void @callers_are_known()
  ret void
}
