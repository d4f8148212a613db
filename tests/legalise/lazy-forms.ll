; Spare bits are cleaned once, and only where they are read; packed elements stay packed.
; RUN: cgen -mcpu=gfx1200 %s -o - | grep -v 's_wait\|s_delay' | FileCheck %s

; CHECK-LABEL: bytes:
; CHECK-NOT: v_and
; CHECK: v_and_b32_e32 v0, 0xff,
; CHECK-NEXT: s_setpc
define i32 @bytes(i8 %a, i8 %b, i8 %c) {
  %difference = sub i8 %a, %b
  %mixed = xor i8 %difference, %c
  %word = zext i8 %mixed to i32
  ret i32 %word
}

; CHECK-LABEL: extended_by_caller:
; CHECK-NOT: v_
; CHECK: s_setpc
define i32 @extended_by_caller(i16 signext %a) {
  %word = sext i16 %a to i32
  ret i32 %word
}

; CHECK-LABEL: upper_half:
; CHECK: global_load_b{{64|128}}
; CHECK-NOT: v_
; CHECK: global_store_b64
define void @upper_half(ptr addrspace(1) %from, ptr addrspace(1) %to) {
  %all = load <16 x i8>, ptr addrspace(1) %from
  %half = shufflevector <16 x i8> %all, <16 x i8> poison, <8 x i32> <i32 8, i32 9, i32 10, i32 11, i32 12, i32 13, i32 14, i32 15>
  store <8 x i8> %half, ptr addrspace(1) %to
  ret void
}

; CHECK-LABEL: pairs:
; CHECK: v_pk_add_u16
; CHECK-NEXT: v_pk_add_u16
; CHECK-NEXT: s_setpc
define <4 x i16> @pairs(<4 x i16> %a, <4 x i16> %b) {
  %sum = add <4 x i16> %a, %b
  ret <4 x i16> %sum
}
