; An instruction reads a byte or a half of a source by itself, wherever it has a form for that.
; RUN: cgen -mcpu=gfx900 < %s | FileCheck -check-prefixes=CHECK,SDWA %s
; RUN: cgen -mcpu=gfx1200 < %s | FileCheck -check-prefixes=CHECK,PLAIN %s

; CHECK-LABEL: {{^}}table_index:
; SDWA: v_lshlrev_b32_sdwa v0, 2, v0 {{.*}} src1_sel:BYTE_1
; PLAIN: v_bfe_u32 v0, v0, 8, 8
define i32 @table_index(i32 %word, i32 %other) {
  %shifted = lshr i32 %word, 8
  %byte = and i32 %shifted, 255
  %index = shl i32 %byte, 2
  ret i32 %index
}

; CHECK-LABEL: {{^}}signed_parts:
; SDWA: v_sub_u32_sdwa v0, sext(v0), v1 {{.*}} src0_sel:WORD_1 src1_sel:BYTE_3
define i32 @signed_parts(i32 %a, i32 %b) {
  %half = ashr i32 %a, 16
  %byte = lshr i32 %b, 24
  %difference = sub i32 %half, %byte
  ret i32 %difference
}

; A field that straddles two bytes is no byte.
; CHECK-LABEL: {{^}}unaligned_field:
; CHECK: v_bfe_u32 v0, v0, 4, 8
define i32 @unaligned_field(i32 %word, i32 %other) {
  %shifted = lshr i32 %word, 4
  %field = and i32 %shifted, 255
  %difference = sub i32 %field, %other
  ret i32 %difference
}

; CHECK-LABEL: {{^}}upper_half:
; SDWA-NOT: v_lshrrev
; SDWA: v_add_f16_sdwa v0, v0, v1 {{.*}} src0_sel:WORD_1
; PLAIN: v_lshrrev_b32
define half @upper_half(<2 x half> %pair, half %other) {
  %upper = extractelement <2 x half> %pair, i32 1
  %sum = fadd half %upper, %other
  ret half %sum
}

; A lane that has no source keeps %old, which an instruction with DPP could not read.
; CHECK-LABEL: {{^}}lane_move_with_old_value:
; CHECK: v_mov_b32_dpp
define i32 @lane_move_with_old_value(i32 %old, i32 %x, i32 %y) {
  %moved = call i32 @llvm.amdgcn.update.dpp.i32(i32 %old, i32 %x, i32 273, i32 15, i32 15, i1 false)
  %sum = add i32 %moved, %y
  ret i32 %sum
}

; Only an operation on floats can negate a half.
; CHECK-LABEL: {{^}}negated_bits:
; CHECK: v_xor_b32{{.*}} 0x80008000
; CHECK: v_pk_add_u16
; CHECK-NOT: neg_
define <2 x i16> @negated_bits(<2 x half> %a, <2 x i16> %b) {
  %negated = fneg <2 x half> %a
  %bits = bitcast <2 x half> %negated to <2 x i16>
  %sum = add <2 x i16> %bits, %b
  ret <2 x i16> %sum
}
