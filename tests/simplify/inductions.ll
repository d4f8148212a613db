; A product of a loop's counter becomes a counter, and the test for the last round looks at the
; advanced counter, so that the way back needs no move.
; RUN: cgen -mcpu=gfx900 -verify-machineinstrs < %s | FileCheck %s

; CHECK-LABEL: {{^}}strided:
; CHECK: [[LOOP:.LBB[0-9_]+]]:
; CHECK-NOT: {{v_mul_lo|v_mad_u64|s_mov_b32}}
; CHECK: s_cbranch_scc{{[01]}} [[LOOP]]
define void @strided(ptr addrspace(3) %out, i32 %row, i32 %width, i32 inreg %last) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %line = add i32 %row, %i
  %index = mul i32 %line, %width
  %place = getelementptr i32, ptr addrspace(3) %out, i32 %index
  store i32 %row, ptr addrspace(3) %place
  %next = add nsw i32 %i, 1
  %is.last = icmp eq i32 %i, %last
  br i1 %is.last, label %done, label %loop

done:
  ret void
}
