; Recursion to a different depth in each lane, with a value that lives across a call.
; LET: fibonacci = lambda n: n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)
; LAUNCH: each --global-size 70 --local-size 70 i32[70]:0,1,2,3,4,5,6,7,8,9,10
; EXPECT 0: [fibonacci(i % 11) for i in range(70)]

define internal i32 @fibonacci(i32 %n) noinline {
entry:
  %is.small = icmp ult i32 %n, 2
  br i1 %is.small, label %exit, label %recurse

recurse:
  %one = sub i32 %n, 1
  %two = sub i32 %n, 2
  %a = call i32 @fibonacci(i32 %one)
  %b = call i32 @fibonacci(i32 %two)
  %sum = add i32 %a, %b
  br label %exit

exit:
  %result = phi i32 [ %n, %entry ], [ %sum, %recurse ]
  ret i32 %result
}

define amdgpu_kernel void @each(ptr addrspace(1) %data) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %data, i32 %id
  %n = load i32, ptr addrspace(1) %at
  %result = call i32 @fibonacci(i32 %n)
  store i32 %result, ptr addrspace(1) %at
  ret void
}
