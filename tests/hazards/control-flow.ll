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
