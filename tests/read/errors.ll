; Each kind of bad IR gives one located error and exit status 1.
; RUN: split-file %s cases
; RUN: for case in cases/*.ll; do \
; RUN:     not cgen -mcpu=gfx1200 -filetype=null "$case" 2> errors; \
; RUN:     test "$(grep -c error: errors)" = 1; \
; RUN:     FileCheck --strict-whitespace "$case" < errors; \
; RUN: done

;--- operand-type.ll
define i32 @f(i32 %a, ptr %p) {
  %x = add i64 %a, 1
  ret i32 0
}
; CHECK: 2:16: error: this has the type i32, where i64 is expected
; CHECK-NEXT: %x = add i64 %a, 1
; CHECK-NEXT: {{^ {15}\^$}}

;--- operator.ll
define i32 @f(i32 %a, ptr %p) {
  %x = fadd i32 %a, %a
  ret i32 0
}
; CHECK: 2:3: error: 'fadd' cannot take (i32, i32) and give i32

;--- cast.ll
define i32 @f(i32 %a, ptr %p) {
  %x = zext i32 %a to i8
  ret i32 0
}
; CHECK: 'zext' cannot take (i32) and give i8

;--- result.ll
define i32 @f(i32 %a, ptr %p) {
  ret void
}
; CHECK: in a function that gives i32

;--- opcode.ll
define i32 @f(i32 %a, ptr %p) {
  stroe i32 1, ptr %p
  ret i32 0
}
; CHECK: 2:3: error: expected an instruction, but found 'stroe'

;--- undefined-value.ll
define i32 @f(i32 %a, ptr %p) {
  %x = add i32 %y, 1
  ret i32 0
}
; CHECK: 2:16: error: this value is not defined

;--- forward-type.ll
define i32 @f(i32 %a, ptr %p) {
  %x = add i32 %y, 1
  %y = zext i32 %a to i64
  ret i32 0
}
; CHECK: 2:16: error: this has the type i64, where i32 is expected

;--- twice.ll
define i32 @f(i32 %a, ptr %p) {
  %a = add i32 1, 1
  ret i32 0
}
; CHECK: this value is defined twice

;--- own-operand.ll
define i32 @f(i32 %a, ptr %p) {
  %x = add i32 %x, 1
  ret i32 0
}
; CHECK: not defined on every path

;--- undefined-label.ll
define i32 @f(i32 %a, ptr %p) {
  br label %away
}
; CHECK: 2:12: error: this label is not defined

;--- no-terminator.ll
define i32 @f(i32 %a, ptr %p) {
  %x = add i32 1, 1
}
; CHECK: does not end in a terminator

;--- dominance.ll
define i32 @f(i32 %a, ptr %p) {
  br i1 true, label %b, label %c
b:
  %x = add i32 1, 1
  br label %c
c:
  ret i32 %x
}
; CHECK: 7:3: error: an operand is not defined on every path

;--- phi.ll
define i32 @f(i32 %a, ptr %p) {
  br i1 true, label %b, label %c
b:
  br label %c
c:
  %x = phi i32 [ 1, %b ]
  ret i32 %x
}
; CHECK: the phi lacks a value for a block that leads here

;--- to-entry.ll
define i32 @f(i32 %a, ptr %p) {
e:
  br label %e
}
; CHECK: no branch may lead to the entry block

;--- case.ll
define i32 @f(i32 %a, ptr %p) {
  switch i32 %a, label %b [ i32 1, label %b i32 1, label %b ]
b:
  ret i32 0
}
; CHECK: this switch has a case twice

;--- field.ll
define i32 @f(i32 %a, ptr %p) {
  %x = getelementptr { i32 }, ptr %p, i32 0, i32 1
  ret i32 0
}
; CHECK: must be the constant number of one of its members

;--- mask.ll
define i32 @f(i32 %a, ptr %p) {
  %x = shufflevector <2 x i8> undef, <2 x i8> undef, <1 x i32> <i32 4>
  ret i32 0
}
; CHECK: the mask names element 4 of 4

;--- ordering.ll
define i32 @f(i32 %a, ptr %p) {
  %x = load atomic i32, ptr %p release, align 4
  ret i32 0
}
; CHECK: cannot have this memory ordering

;--- alignment.ll
define i32 @f(i32 %a, ptr %p) {
  store i32 1, ptr %p, align 3
  ret i32 0
}
; CHECK: an alignment is a power of two up to 2^32, not 3

;--- inexact.ll
define i32 @f(i32 %a, ptr %p) {
  store float 0.1, ptr %p
  ret i32 0
}
; CHECK: no float has exactly this value

;--- intrinsic.ll
define i32 @f(i32 %a, ptr %p) {
  %x = call float @llvm.fabs.new.f32(float 1.0)
  ret i32 0
}
; CHECK: the intrinsic 'llvm.fabs.new.f32' is unknown

;--- arguments.ll
define i32 @f(i32 %a, ptr %p) {
  %x = call float @llvm.fma.f32(float 1.0)
  ret i32 0
}
; CHECK: 'llvm.fma.f32' takes 3 arguments, not 1

;--- signature.ll
define i32 @f(i64 %a) {
  %x = call i32 @llvm.amdgcn.readlane.i32(i32 1, i64 %a)
  ret i32 %x
}
; CHECK: argument 2 of 'llvm.amdgcn.readlane.i32' is i32, not i64

;--- private.ll
define i32 @f() {
  %x = call i32 @llvm.amdgpu.clz()
  ret i32 %x
}
; CHECK: 'llvm.amdgpu.clz' is only for the plugin's own use

;--- rounding.ll
define float @f(float %a) {
  call void @llvm.set.rounding(i32 0)
  %x = call float @llvm.experimental.constrained.sqrt.f32(float %a, metadata !"round.dynamic", metadata !"fpexcept.strict")
  ret float %x
}
; CHECK: constrained intrinsics are not supported in a module that changes

;--- symbol.ll
define i32 @f(i32 %a, ptr %p) {
  call void @g()
  ret i32 0
}
; CHECK: 2:13: error: '@g' is not declared

;--- space.ll
define i32 @f(i32 %a, ptr %p) {
  store i32 1, ptr @g
  ret i32 0
}
@g = addrspace(1) global i32 0
; CHECK: '@g' lies in address space 1, not in 0

;--- members.ll
@g = global [2 x i8] [i8 1]
; CHECK: this constant has 1 members, and its type [2 x i8] has 2

;--- recursive-type.ll
%t = type { %t }
@g = global %t zeroinitializer
; CHECK: contains itself

;--- alias-cycle.ll
@a = alias i8, ptr @b
@b = alias i8, ptr @a
; CHECK: does not lead to a definition

;--- unsupported.ll
declare fp128 @g()
; CHECK: 'fp128' is not supported

;--- variadic.ll
declare void @g(...)
define i32 @f(i32 %a, ptr %p) {
  call void (...) @g(i32 1)
  ret i32 0
}
; CHECK: calls with variable arguments are not supported

;--- triple.ll
target triple = "x86_64-pc-linux"
; CHECK: the triple 'x86_64-pc-linux' is not supported; amdgcn-amd-amdhsa is

;--- cut-short.ll
define i32 @f(i32 %a, ptr %p) {
; CHECK: expected an instruction, but the input ends

;--- not-ir.ll
__kernel void f() {}
; CHECK: expected a definition or declaration of LLVM IR, but found '__kernel'

;--- short-counter.ll
define i32 @f() {
  %now = call i32 @llvm.readsteadycounter()
  ret i32 %now
}
; CHECK: 2:3: error: 'read_steady_counter' cannot take () and give i32

;--- flat-stack.ll
define ptr @f() {
  %top = call ptr @llvm.stacksave()
  ret ptr %top
}
; CHECK: 2:3: error: 'stack_save' cannot take () and give ptr
