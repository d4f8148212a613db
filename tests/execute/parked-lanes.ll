; What parked lanes need again: a uniform counter and a boolean from the iteration in which each lane
; left, and the result of a call through a pointer that differs between lanes.
; LAUNCH: leave --global-size 70 --local-size 70 i32[70]
; EXPECT 0: [(i % 7) * 3 + (1000 if i % 7 % 2 else 0) if i % 7 < 5 else -1 for i in range(70)]
; LAUNCH: dispatch --global-size 70 --local-size 70 i32[70]
; EXPECT 0: [[i + 100, i * i, -i][i % 3] for i in range(70)]

define amdgpu_kernel void @leave(ptr addrspace(1) %out) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %wanted = urem i32 %id, 7
  br label %loop

loop:
  %round = phi i32 [ 0, %entry ], [ %next, %latch ]
  %tripled = mul i32 %round, 3
  %is.odd = trunc i32 %round to i1
  %is.mine = icmp eq i32 %round, %wanted
  br i1 %is.mine, label %found, label %latch

latch:
  %next = add i32 %round, 1
  %is.over = icmp eq i32 %next, 5
  br i1 %is.over, label %exit, label %loop

found:
  %bonus = select i1 %is.odd, i32 1000, i32 0
  %sum = add i32 %tripled, %bonus
  br label %exit

exit:
  %result = phi i32 [ %sum, %found ], [ -1, %latch ]
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %result, ptr addrspace(1) %at
  ret void
}

define internal i32 @offset(i32 %x) {
  %result = add i32 %x, 100
  ret i32 %result
}

define internal i32 @square(i32 %x) {
  %result = mul i32 %x, %x
  ret i32 %result
}

define internal i32 @negate(i32 %x) {
  %result = sub i32 0, %x
  ret i32 %result
}

define amdgpu_kernel void @dispatch(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %kind = urem i32 %id, 3
  %is.first = icmp eq i32 %kind, 0
  %is.second = icmp eq i32 %kind, 1
  %other = select i1 %is.second, ptr @square, ptr @negate
  %callee = select i1 %is.first, ptr @offset, ptr %other
  %result = call i32 %callee(i32 %id)
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %result, ptr addrspace(1) %at
  ret void
}
