; A value that is uniform in a loop differs between lanes that leave the loop in different rounds.
; It is then no scalar callee, and no operand that one lane may apply for all, and makes the phi of an
; enclosing loop divergent.
; LAUNCH: adds --global-size 4 --local-size 4 i32[1]
; EXPECT 0: [0 + 1 + 2 + 3]
; LAUNCH: calls --global-size 4 --local-size 4 i32[4]
; EXPECT 0: [10, 20, 10, 20]
; LAUNCH: carried --global-size 4 --local-size 4 i32[4] i32:2
; EXPECT 0: [0, 1, 2, 3]

define amdgpu_kernel void @adds(ptr addrspace(1) %sum) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  br label %loop
loop:
  %round = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %round, 1
  %more = icmp ult i32 %round, %id
  br i1 %more, label %loop, label %exit
exit:
  atomicrmw add ptr addrspace(1) %sum, i32 %round monotonic
  ret void
}

define internal i32 @ten() noinline {
  ret i32 10
}

define internal i32 @twenty() noinline {
  ret i32 20
}

define amdgpu_kernel void @calls(ptr addrspace(1) %out) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  br label %loop
loop:
  %round = phi i32 [ 0, %entry ], [ %next, %loop ]
  %callee = phi ptr [ @ten, %entry ], [ %other, %loop ]
  %other = phi ptr [ @twenty, %entry ], [ %callee, %loop ]
  %next = add i32 %round, 1
  %more = icmp ult i32 %round, %id
  br i1 %more, label %loop, label %exit
exit:
  %result = call i32 %callee()
  %place = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %result, ptr addrspace(1) %place
  ret void
}

define amdgpu_kernel void @carried(ptr addrspace(1) %out, i32 %passes) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %place = getelementptr i32, ptr addrspace(1) %out, i32 %id
  br label %outer
outer:
  %pass = phi i32 [ 1, %entry ], [ %next.pass, %latch ]
  %last = phi i32 [ 0, %entry ], [ %round, %latch ]
  %squared = mul i32 %last, %last
  %is.small = icmp ult i32 %squared, 2
  br i1 %is.small, label %small, label %large
small:
  store volatile i32 %squared, ptr addrspace(1) %place
  br label %loop
large:
  store volatile i32 %last, ptr addrspace(1) %place
  br label %loop
loop:
  %round = phi i32 [ 0, %small ], [ 0, %large ], [ %next, %loop ]
  %next = add i32 %round, 1
  %more = icmp ult i32 %round, %id
  br i1 %more, label %loop, label %latch
latch:
  %next.pass = add i32 %pass, 1
  %again = icmp ult i32 %pass, %passes
  br i1 %again, label %outer, label %exit
exit:
  ret void
}
