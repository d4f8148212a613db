; Each kind of constraint puts its operand where the text expects it.
; RUN: cgen -mcpu=gfx90a -verify-machineinstrs < %s | FileCheck %s

; CHECK-LABEL: {{^}}banks:
; CHECK: v_add_u32_e32 v{{[0-9]+}}, s{{[0-9]+}}, v{{[0-9]+}}
; CHECK: v_accvgpr_read_b32 v{{[0-9]+}}, a{{[0-9]+}}
define i32 @banks(i32 %x) {
  %sum = call i32 asm "V_ADD_U32 $0, $1, $2;", "=v,s,v"(i32 1234, i32 %x)
  %back = call i32 asm "v_accvgpr_read_b32 $0, $1", "=v,a"(i32 %sum)
  ret i32 %back
}

; CHECK-LABEL: {{^}}named:
; CHECK: v_lshlrev_b64 v[10:11], v7, s[20:21]
define i64 @named(i32 %x) {
  %r = call i64 asm "v_lshlrev_b64 $0, $1, $2", "={v10},{v7},{s[20:21]}"(i32 %x, i64 99)
  ret i64 %r
}

; CHECK-LABEL: {{^}}constants:
; CHECK: s_mov_b32 s20, -16
; CHECK: s_mov_b32 s20, 0x7fff
; CHECK: s_mov_b32 s20, 2.0
; CHECK: s_mov_b32 s20, -5
; CHECK: s_mov_b32 s20, 0xdeadbeef
define void @constants() {
  call void asm sideeffect "s_mov_b32 s20, $0", "I,~{s20}"(i32 -16)
  call void asm sideeffect "s_mov_b32 s20, ${0}", "J,~{s20}"(i16 32767)
  call void asm sideeffect "s_mov_b32 s20, $0", "A,~{s20}"(float 2.0)
  call void asm sideeffect "s_mov_b32 s20, ${0:n}", "n,~{s20}"(i32 5)
  call void asm sideeffect "s_mov_b32 s20, ${0:x}", "si,~{s20}"(i32 -559038737)
  ret void
}

; The inputs match the outputs in the other order.
; CHECK-LABEL: {{^}}matching:
; CHECK-NOT: v_mov
; CHECK: v_sub_u32_e32 v1, v1, v0
define {i32, i32} @matching(i32 %x, i32 %y) {
  %r = call {i32, i32} asm "v_sub_u32 $1, $2, $3", "=v,=v,1,0"(i32 %y, i32 %x)
  ret {i32, i32} %r
}

; CHECK-LABEL: {{^}}early_clobber:
; CHECK: v_not_b32_e32 v{{[1-9][0-9]*}}, v0
define i32 @early_clobber(i32 %x) {
  %r = call i32 asm "v_not_b32 $0, $1", "=&v,{v0}"(i32 %x)
  ret i32 %r
}

; CHECK-LABEL: {{^}}lane_mask:
; CHECK: v_cmp_class_f32{{.*}} [[MASK:vcc|s\[[0-9:]+\]]], v0, v1
; CHECK: v_cndmask_b32{{.*}}, [[MASK]]
define i32 @lane_mask(float %x, i32 %class) {
  %is = call i1 asm "v_cmp_class_f32 $0, $1, $2", "=s,v,v"(float %x, i32 %class)
  %r = select i1 %is, i32 3, i32 7
  ret i32 %r
}

; CHECK-LABEL: {{^}}carry_among_outputs:
; CHECK: v_add_co_u32{{.*}} v{{[0-9]+}}, [[CARRY:vcc|s\[[0-9:]+\]]], v0, v1
; CHECK: v_cndmask_b32{{.*}} 0, 1, [[CARRY]]
define {i32, i1} @carry_among_outputs(i32 %x, i32 %y) {
  %r = call {i32, i1} asm "v_add_co_u32 $0, $1, $2, $3", "=v,=s,v,v"(i32 %x, i32 %y)
  ret {i32, i1} %r
}

; CHECK-LABEL: {{^}}through_m0:
; CHECK: s_mov_b32 m0, 7
; CHECK: s_add_u32 s20, m0, 1
define void @through_m0() {
  call void asm sideeffect "s_add_u32 s20, $0, 1", "{m0},~{s20},~{scc}"(i32 7)
  ret void
}

; CHECK-LABEL: {{^}}clobber:
; CHECK: v_mov_b32_e32 [[KEPT:v[0-9]+]], v0
; CHECK: v_mov_b32_e32 v0, 0
; CHECK: v_mov_b32_e32 v0, [[KEPT]]
define i32 @clobber(i32 %x) {
  call void asm sideeffect "v_mov_b32 v0, 0", "~{v0},~{vcc},~{memory},~{dirflag}"()
  ret i32 %x
}

; CHECK-LABEL: {{^}}through_scc:
; CHECK: s_cmp_lg_u32 s{{[0-9]+}}, 0
; CHECK-NEXT: s_addc_u32 s{{[0-9]+}}, 1, 2
; CHECK-NEXT: s_mov_b32 s{{[0-9]+}}, src_scc
define i32 @through_scc(i32 inreg %carry) {
  %r = call {i32, i32} asm "s_addc_u32 $0, 1, 2", "=s,={scc},{scc}"(i32 %carry)
  %out = extractvalue {i32, i32} %r, 1
  ret i32 %out
}
