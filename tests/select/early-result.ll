; On gfx1100 a 64-bit multiply-add may write its result before it has read its sources.
; RUN: cgen -mcpu=gfx1100 < %s | FileCheck -check-prefix=APART %s
; RUN: cgen -mcpu=gfx1200 < %s | FileCheck -check-prefix=IN-PLACE %s

; APART: v_mad_u64_u32 v[{{[4-9]:[0-9]+}}], null, v0, v1, v[2:3]
; IN-PLACE: v_mad_co_u64_u32 v[0:1], null, v0, v1, v[2:3]
define i64 @multiply_add(i32 %a, i32 %b, i64 %c) {
  %wide.a = zext i32 %a to i64
  %wide.b = zext i32 %b to i64
  %product = mul i64 %wide.a, %wide.b
  %sum = add i64 %product, %c
  ret i64 %sum
}
