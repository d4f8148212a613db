; A library's variant for other processors traps, and does not stop the module from compiling.
; RUN: cgen -mcpu=gfx900 < %s 2> %t | FileCheck -check-prefix=LACKS %s
; RUN: FileCheck -check-prefix=WARNING %s < %t
; RUN: cgen -mcpu=gfx906 < %s 2>&1 | FileCheck -check-prefix=HAS --implicit-check-not=warning %s

; WARNING: warning: '@variant' needs the feature 'dot7-insts', which gfx900 lacks
; LACKS: s_trap 2
; LACKS: v_mul_lo_u32
; HAS: v_dot4_u32_u8

define i32 @caller(i32 %a, i32 %b, i1 %is.new) "target-features"="+gfx9-insts" {
  br i1 %is.new, label %new, label %old
new:
  %sum = call i32 @variant(i32 %a, i32 %b)
  ret i32 %sum
old:
  %product = call i32 @plain(i32 %a, i32 %b)
  ret i32 %product
}

define internal i32 @variant(i32 %a, i32 %b) "target-features"="+dot7-insts" {
  %sum = call i32 @llvm.amdgcn.udot4(i32 %a, i32 %b, i32 0, i1 false)
  ret i32 %sum
}

; What needs nothing of the target is compiled, whatever it declares.
define internal i32 @plain(i32 %a, i32 %b) "target-features"="+dot7-insts" {
  %product = mul i32 %a, %b
  ret i32 %product
}
