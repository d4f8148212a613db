; Hazards survive branches and back edges, and gfx12's survive calls.
; RUN: cgen -mcpu=gfx900 < %s | FileCheck %s --check-prefix=GFX9
; RUN: cgen -mcpu=gfx1200 < %s | FileCheck %s --check-prefix=GFX12

; GFX9-LABEL: {{^}}around_a_loop:
; GFX9: s_nop
; GFX9-NEXT: global_load_dword v20
define amdgpu_kernel void @around_a_loop(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  call void asm sideeffect "global_load_dword v20, v0, s[20:21]", "~{v20}"()
  call void asm sideeffect "v_readfirstlane_b32 s20, v0", "~{s20}"()
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; The caller may have read any SGPR with a vector instruction, and will not know of our writes.
; GFX12-LABEL: {{^}}callee:
; GFX12: s_mov_b32 s20, 0
; GFX12-NEXT: s_wait_alu depctr_sa_sdst(0)
; GFX12: s_mov_b32 s22, s20
; GFX12-NEXT: s_wait_alu depctr_sa_sdst(0)
; GFX12-NEXT: s_setpc_b64
define void @callee() {
  call void asm sideeffect "s_mov_b32 s20, 0\0As_mov_b32 s22, s20", "~{s20},~{s22}"()
  ret void
}

; A loop that ends with a branch and a jump: the way back does not run the jump, so it has only
; two of the five wait states.
; GFX9-LABEL: {{^}}branch_then_jump:
; GFX9: s_nop 2
; GFX9: v_readfirstlane_b32
; GFX9-NEXT: s_cmp
; GFX9-NEXT: s_cbranch
; GFX9-NEXT: s_branch
define amdgpu_kernel void @branch_then_jump(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %latch]
  call void asm sideeffect "global_load_dword v20, v0, s[20:21]", "~{v20}"()
  %leaves = icmp eq i32 %i, 77
  br i1 %leaves, label %early, label %latch
latch:
  %next = add i32 %i, 1
  call void asm sideeffect "v_readfirstlane_b32 s20, v0", "~{s20}"()
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %exit
early:
  call void asm sideeffect "s_sleep 1", ""()
  ret void
exit:
  call void asm sideeffect "s_sleep 2", ""()
  ret void
}
