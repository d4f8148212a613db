; Functions pay for no frame that they do not need.
; RUN: cgen -mcpu=gfx1100 %s -o - | FileCheck %s

@room = internal addrspace(3) global <32 x i32> poison

; CHECK-LABEL: {{^}}callers_are_known:
; CHECK-NOT: scratch_
; CHECK: s_setpc_b64 s[30:31]
define internal void @callers_are_known() noinline {
  %first = load volatile <32 x i32>, ptr addrspace(3) @room
  %second = load volatile <16 x i32>, ptr addrspace(3) @room
  store volatile <32 x i32> %first, ptr addrspace(3) @room
  store volatile <16 x i32> %second, ptr addrspace(3) @room
  ret void
}

; CHECK-LABEL: {{^}}has_assembly:
; CHECK: scratch_store_b32 off, v40, s32
; CHECK: scratch_load_b32 v40, off, s32
; CHECK: s_setpc_b64 s[30:31]
define internal void @has_assembly() noinline {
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
; CHECK: .amdhsa_next_free_vgpr {{4[89]|5[0-9]}}
define amdgpu_kernel void @kernel1() {
  call void @callers_are_known()
  ret void
}

define amdgpu_kernel void @kernel2() {
  call void @has_assembly()
  ret void
}
