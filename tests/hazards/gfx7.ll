; A scalar load corrupts VCCZ on gfx7, so VCC is written again once the load has ended.
; RUN: cgen -mcpu=gfx700 -O0 < %s | FileCheck %s

; CHECK-LABEL: {{^}}corrupt_vccz:
; CHECK: s_load_dword
; CHECK-NEXT: v_cmp_eq_u32
; CHECK-NEXT: s_waitcnt lgkmcnt(0){{$}}
; CHECK-NEXT: s_mov_b64 vcc, vcc{{$}}
; CHECK-NEXT: s_cbranch_vccz
define amdgpu_kernel void @corrupt_vccz() {
  call void asm sideeffect "s_load_dword s0, s[2:3], 0x0", ""()
  call void asm sideeffect "v_cmp_eq_u32 vcc, v0, v1", ""()
  call void asm sideeffect "s_cbranch_vccz 0", ""()
  ret void
}
