;--- float.ll
define float @f(float %a) {
  %b = fadd float %a, %a
  ret float %b
}
;--- atomic.ll
define i32 @f(ptr %a) {
  %b = load atomic i32, ptr %a acquire, align 4
  ret i32 %b
}
;--- update.ll
define i32 @f(ptr %a) {
  %b = atomicrmw add ptr %a, i32 1 monotonic
  ret i32 %b
}
;--- dynamic.ll
define ptr @f(i64 %a) {
  %b = alloca i8, i64 %a
  ret ptr %b
}
;--- assembly.ll
define void @f() {
  call void asm "ecall", ""()
  ret void
}
;--- call.ll
define void @f(ptr %a) {
  call void %a(ptr byval(i64) %a)
  ret void
}
;--- vector.ll
; The place is the function's.
define void @f(<2 x i64> %a) {
  ret void
}
