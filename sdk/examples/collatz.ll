; Work-item i counts the steps that the Collatz sequence takes from first + i down to 1.
; Lanes leave the loop at different times.

define amdgpu_kernel void @collatz(ptr addrspace(1) %counts, i32 %first) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %start = add i32 %first, %id
  br label %test

test:
  %number = phi i32 [ %start, %entry ], [ %next, %step ]
  %count = phi i32 [ 0, %entry ], [ %more, %step ]
  %is_done = icmp ule i32 %number, 1
  br i1 %is_done, label %done, label %step

step:
  %is_odd = trunc i32 %number to i1
  %half = lshr i32 %number, 1
  %triple = mul i32 %number, 3
  %up = add i32 %triple, 1
  %next = select i1 %is_odd, i32 %up, i32 %half
  %more = add i32 %count, 1
  br label %test

done:
  %place = getelementptr inbounds i32, ptr addrspace(1) %counts, i32 %id
  store i32 %count, ptr addrspace(1) %place
  ret void
}
