; Values leave loops and enter branches, but what depends on the active lanes stays and is not reused.
; RUN: cgen -mcpu=gfx900 -print-after=optimise -stop-after=optimise %s -o /dev/null 2>&1 | FileCheck %s

; CHECK-LABEL: @hoisted
; CHECK: = mul
; CHECK: = phi
; CHECK: readfirstlane
define void @hoisted(ptr addrspace(3) %p, i32 %a, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %square = mul i32 %a, %a
  %first = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %square)
  store volatile i32 %first, ptr addrspace(3) %p
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @sunk
; CHECK: readfirstlane
; CHECK: branch
; CHECK: = xor
; CHECK: readfirstlane
define void @sunk(ptr addrspace(3) %p, i32 %a, i1 %c) {
  %flipped = xor i32 %a, 85
  %outer = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %a)
  store volatile i32 %outer, ptr addrspace(3) %p
  br i1 %c, label %then, label %exit
then:
  %inner = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %a)
  store volatile i32 %inner, ptr addrspace(3) %p
  store volatile i32 %flipped, ptr addrspace(3) %p
  br label %exit
exit:
  ret void
}

; CHECK-LABEL: @small_branch
; CHECK-NOT: branch %
; CHECK: = select
; CHECK-NEXT: return
define i32 @small_branch(i32 %a, i1 %c) {
entry:
  br i1 %c, label %then, label %exit
then:
  %more = add i32 %a, 7
  br label %exit
exit:
  %result = phi i32 [ %a, %entry ], [ %more, %then ]
  ret i32 %result
}

; A value that one user takes out of two loops at once stays ahead of a user that follows later.
; CHECK-LABEL: @two_loops
; CHECK: = xor
; CHECK: = mul
; CHECK: br
define void @two_loops(ptr addrspace(3) %p, i32 %a, i1 %again, i1 %more) {
entry:
  br label %outer
outer:
  store volatile i32 0, ptr addrspace(3) %p
  br label %inner
inner:
  %shared = xor i32 %a, 77
  %product = mul i32 %shared, %a
  store volatile i32 %product, ptr addrspace(3) %p
  br i1 %again, label %inner, label %latch
latch:
  %late = lshr i32 %shared, %a
  store volatile i32 %late, ptr addrspace(3) %p
  br i1 %more, label %outer, label %exit
exit:
  ret void
}
