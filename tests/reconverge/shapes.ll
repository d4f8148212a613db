; Only divergent branches touch the lane mask, and the end of an `if` or a loop needs one saved mask.
; RUN: cgen -mcpu=gfx1200 < %s | FileCheck %s

; CHECK-LABEL: {{^}}uniform_if:
; CHECK-NOT: exec
; CHECK: s_cbranch_scc
; CHECK-NOT: exec
; CHECK: s_setpc_b64
define void @uniform_if(ptr addrspace(1) %out, i32 inreg %n) {
  %c = icmp eq i32 %n, 0
  br i1 %c, label %then, label %end
then:
  store i32 1, ptr addrspace(1) %out
  br label %end
end:
  ret void
}

; CHECK-LABEL: {{^}}divergent_if:
; CHECK: s_and_saveexec_b32 [[SAVED:s[0-9]+|vcc_lo]],
; CHECK-NOT: exec_lo
; CHECK: s_cbranch_execz
; CHECK: global_store_b32
; CHECK: s_mov_b32 exec_lo, [[SAVED]]
define void @divergent_if(ptr addrspace(1) %out, i32 %n) {
  %c = icmp eq i32 %n, 0
  br i1 %c, label %then, label %end
then:
  store i32 1, ptr addrspace(1) %out
  br label %end
end:
  ret void
}

; The counter is uniform inside the loop, and lanes see different values of it afterwards.
; CHECK-LABEL: {{^}}counter_leaves_loop:
; CHECK: s_mov_b32 [[SAVED:s[0-9]+]], exec_lo
; CHECK: [[LOOP:.L[A-Za-z0-9_]+]]:
; CHECK: s_add_co_i32 [[NEXT:s[0-9]+]],
; CHECK: v_mov_b32{{.*}} v{{[0-9]+}}, [[NEXT]]
; CHECK: s_cbranch_execnz [[LOOP]]
; CHECK: s_mov_b32 exec_lo, [[SAVED]]
define i32 @counter_leaves_loop(i32 %limit) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %next = add i32 %i, 3
  %more = icmp ult i32 %next, %limit
  br i1 %more, label %loop, label %end
end:
  ret i32 %next
}

; A uniform loop within a divergent `if` keeps its counter and its branch scalar.
; CHECK-LABEL: {{^}}uniform_loop_under_mask:
; CHECK: s_and_saveexec_b32
; CHECK: [[LOOP:.L[A-Za-z0-9_]+]]:
; CHECK-NOT: exec
; CHECK: s_cbranch_scc1 [[LOOP]]
define void @uniform_loop_under_mask(ptr addrspace(1) %out, i32 %id, i32 inreg %n) {
entry:
  %c = icmp eq i32 %id, 0
  br i1 %c, label %loop, label %end
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  store volatile i32 %i, ptr addrspace(1) %out
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %end
end:
  ret void
}

; A callee that differs between lanes is called once for each of its values.
; CHECK-LABEL: {{^}}divergent_callee:
; CHECK: [[LOOP:.L[A-Za-z0-9_]+]]:
; CHECK: v_readfirstlane_b32
; CHECK: s_and_saveexec_b32
; CHECK: s_swappc_b64
; CHECK: s_cbranch_execnz [[LOOP]]
define i32 @divergent_callee(ptr %callee) {
  %result = call i32 %callee()
  %more = add i32 %result, 1
  ret i32 %more
}

; A short block is run without lanes rather than jumped over, unless it could write a parked lane.
; CHECK-LABEL: {{^}}short_block:
; CHECK-NOT: s_cbranch
; CHECK-LABEL: {{^}}short_block_writing_a_lane:
; CHECK: s_cbranch_execz
; CHECK: v_writelane_b32
define float @short_block(i32 %n, float %x) {
entry:
  %c = icmp eq i32 %n, 0
  br i1 %c, label %then, label %end
then:
  %a = call float @llvm.floor.f32(float %x)
  %b = fmul float %a, %x
  %d = fadd float %b, %a
  %e = fmul float %d, %b
  %f = fadd float %e, %d
  br label %end
end:
  %result = phi float [%x, %entry], [%f, %then]
  ret float %result
}

define i32 @short_block_writing_a_lane(i32 %n, i32 %x) {
entry:
  %c = icmp eq i32 %n, 0
  br i1 %c, label %then, label %end
then:
  %written = call i32 @llvm.amdgcn.writelane.i32(i32 7, i32 3, i32 %x)
  br label %end
end:
  %result = phi i32 [%x, %entry], [%written, %then]
  ret i32 %result
}
