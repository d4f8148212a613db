; A text that comes again is not read again. The code must be that of texts that all differ, which
; they do here by the spaces at their ends.
; RUN: awk '{ sub(/", "=/, sprintf("%%" NR "s", "") "&") } 1' %s > apart.ll && not cmp -s apart.ll %s
; RUN: for cpu in gfx900 gfx90a gfx1200; do \
; RUN:   cgen -mcpu=$cpu < %s > together.s; cgen -mcpu=$cpu < apart.ll | diff - together.s; done
; RUN: FileCheck %s < together.s

; The first use cannot tell its sources apart, and the third has a scalar.
; CHECK-LABEL: {{^}}sources:
; CHECK:      v_sub_f32_e32 [[A:v[0-9]+]], v0, v0
; CHECK:      v_sub_f32_e32 [[B:v[0-9]+]], v1, [[A]]
; CHECK:      v_sub_f32_e32 [[C:v[0-9]+]], s{{[0-9]+}}, [[B]]
; CHECK:      v_sub_f32_e32 [[D:v[0-9]+]], [[C]], v2
; CHECK:      v_sub_f32_e32 v0, [[D]], [[D]]
define float @sources(float %x, float %y, float %z, float inreg %s) {
  %a = call float asm "v_sub_f32 $0, $1, $2", "=v,v,v"(float %x, float %x)
  %b = call float asm "v_sub_f32 $0, $1, $2", "=v,v,v"(float %y, float %a)
  %c = call float asm "v_sub_f32 $0, $1, $2", "=v,s,v"(float %s, float %b)
  %d = call float asm "v_sub_f32 $0, $1, $2", "=v,v,v"(float %c, float %z)
  %e = call float asm "v_sub_f32 $0, $1, $2", "=v,v,v"(float %d, float %d)
  ret float %e
}

; A register that the text names stays, though the first use has an operand there too.
; CHECK-LABEL:   {{^}}named:
; CHECK-COUNT-3: v_xor_b32_e32 v{{[0-9]+}}, v{{[0-9]+}}, v1{{$}}
define i32 @named(i32 %x, i32 %y, i32 %z) {
  %a = call i32 asm sideeffect "v_xor_b32 $0, $1, v1", "=&v,v"(i32 %y)
  %b = call i32 asm sideeffect "v_xor_b32 $0, $1, v1", "=&v,v"(i32 %z)
  %c = call i32 asm sideeffect "v_xor_b32 $0, $1, v1", "=&v,v"(i32 %x)
  %ab = add i32 %a, %b
  %sum = add i32 %ab, %c
  ret i32 %sum
}

; CHECK-LABEL: {{^}}constants:
; CHECK:       v_alignbit_b32 v{{[0-9]+}}, v0, v1, 3
; CHECK:       v_alignbit_b32 v{{[0-9]+}}, v2, v{{[0-9]+}}, 3
; CHECK:       v_alignbit_b32 v{{[0-9]+}}, v{{[0-9]+}}, v1, 5
define i32 @constants(i32 %x, i32 %y, i32 %z) {
  %a = call i32 asm "v_alignbit_b32 $0, $1, $2, $3", "=&v,v,v,I"(i32 %x, i32 %y, i32 3)
  %b = call i32 asm "v_alignbit_b32 $0, $1, $2, $3", "=&v,v,v,I"(i32 %z, i32 %a, i32 3)
  %c = call i32 asm "v_alignbit_b32 $0, $1, $2, $3", "=&v,v,v,I"(i32 %b, i32 %y, i32 5)
  ret i32 %c
}
