; Lanes enter a cycle at two blocks, and leave it from both at different times.
; LET: left = lambda x: x if x * 3 + 1 > 500 else right(x * 3 + 1)
; LET: right = lambda x: -x if (x + 7) % 5 == 0 else left(x + 7)
; LAUNCH: cycle --global-size 80 --local-size 80 i32[80]
; EXPECT 0: [left(i) if i & 2 else right(i) for i in range(80)]

define amdgpu_kernel void @cycle(ptr addrspace(1) %out) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %bit = and i32 %id, 2
  %starts.left = icmp ne i32 %bit, 0
  br i1 %starts.left, label %left, label %right

left:
  %x = phi i32 [ %id, %entry ], [ %y.next, %right ]
  %triple = mul i32 %x, 3
  %x.next = add i32 %triple, 1
  %is.large = icmp ugt i32 %x.next, 500
  br i1 %is.large, label %exit, label %right

right:
  %y = phi i32 [ %id, %entry ], [ %x.next, %left ]
  %y.next = add i32 %y, 7
  %rest = urem i32 %y.next, 5
  %negated = sub i32 0, %y
  %is.round = icmp eq i32 %rest, 0
  br i1 %is.round, label %exit, label %left

exit:
  %result = phi i32 [ %x, %left ], [ %negated, %right ]
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %result, ptr addrspace(1) %at
  ret void
}
