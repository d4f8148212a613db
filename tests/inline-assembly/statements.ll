; The text may have comments, several statements, labels, repetitions and encoded instructions.
; RUN: cgen -mcpu=gfx900 < %s | FileCheck %s

; CHECK-LABEL: {{^}}comments:
; CHECK: s_mov_b32 s20, 1
; CHECK-NEXT: s_mov_b32 s21, 2
; CHECK-NEXT: s_mov_b32 s22, 3
; CHECK-NEXT: s_endpgm
define amdgpu_kernel void @comments() {
  call void asm sideeffect "# first\0A s_mov_b32 s20, 1 ; s_nop 0\0D\0A\09S_MOV_B32 s21, /* a\0Ab */ 2 // $$\0A\0As_mov_b32 s22, 3 ${:comment} last", "~{s[20:23]}"()
  ret void
}

; The wait for the loop's input goes before it, since the distances within are fixed.
; CHECK-LABEL: {{^}}labels:
; CHECK: s_waitcnt lgkmcnt(0)
; CHECK: s_mov_b32 s20, 0
; CHECK-NEXT: s_add_u32 s20, s20, 0x100
; CHECK-NEXT: s_cmp_lt_u32 s20, s{{[0-9]+}}
; CHECK-NEXT: s_cbranch_scc0 1
; CHECK-NEXT: s_branch {{65531|-5}}
define amdgpu_kernel void @labels(i32 %n) {
  call void asm sideeffect "s_mov_b32 s20, 0\0Aagain${:uid}: s_add_u32 s20, s20, 256\0As_cmp_lt_u32 s20, $0\0As_cbranch_scc0 .Ldone\0As_branch again${:uid}\0A.Ldone:", "s,~{s20},~{scc}"(i32 %n)
  ret void
}

; CHECK-LABEL: {{^}}numeric_labels:
; CHECK: s_branch 1
; CHECK-NEXT: s_branch {{65534|-2}}
define amdgpu_kernel void @numeric_labels() {
  call void asm sideeffect "1: s_branch 1f\0As_branch 1b\0A1:", ""()
  ret void
}

; CHECK-LABEL: {{^}}directives:
; CHECK: s_sleep 1
; CHECK-NEXT: s_sleep 1
; CHECK-NEXT: s_mov_b32 s20, 0x12345
; CHECK-NEXT: s_endpgm
define amdgpu_kernel void @directives() {
  call void asm sideeffect ".rept 2\0As_sleep 1\0A.endr\0A.long 0xbe9400ff\0A.long 0x12345", "~{s20}"()
  ret void
}
