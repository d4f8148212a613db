; Helpers are inlined and dropped; noinline, interposable and recursive functions stay.
; RUN: cgen -mcpu=gfx900 %s -o - | FileCheck %s --implicit-check-not=helper --implicit-check-not=unused

; CHECK-DAG: kept@rel32
; CHECK-DAG: replaceable@gotpcrel32
; CHECK-DAG: {{^}}recursive:

define internal i32 @helper(i32 %x) {
  %y = mul i32 %x, %x
  ret i32 %y
}

define internal i32 @unused(i32 %x) noinline {
  ret i32 %x
}

define internal i32 @kept(i32 %x) noinline {
  ret i32 %x
}

define weak i32 @replaceable(i32 %x) {
  ret i32 %x
}

define internal i32 @recursive(i32 %x) {
  %y = call i32 @recursive(i32 %x)
  %z = add i32 %y, 1
  ret i32 %z
}

define amdgpu_kernel void @kernel(ptr addrspace(1) %p, i32 %x) {
  %a = call i32 @helper(i32 %x)
  %b = call i32 @kept(i32 %a)
  %c = call i32 @replaceable(i32 %b)
  %d = call i32 @recursive(i32 %c)
  store i32 %d, ptr addrspace(1) %p
  ret void
}
