; Waves exchange values through LDS across a barrier, in a loop.
; LET: a = [i * 7 + 1 for i in range(256)]
; LAUNCH: prefix_sums --global-size 256 --local-size 256 i32[]:{a}
; EXPECT 0: [sum(a[:i + 1]) for i in range(256)]

@sums = internal addrspace(3) global [256 x i32] poison

define amdgpu_kernel void @prefix_sums(ptr addrspace(1) %data) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %data, i32 %id
  %first = load i32, ptr addrspace(1) %at
  %own = getelementptr i32, ptr addrspace(3) @sums, i32 %id
  br label %loop

loop:
  %step = phi i32 [ 1, %entry ], [ %next, %join ]
  %sum = phi i32 [ %first, %entry ], [ %new, %join ]
  store i32 %sum, ptr addrspace(3) %own
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %has.left = icmp uge i32 %id, %step
  br i1 %has.left, label %add, label %join

add:
  %left = sub i32 %id, %step
  %left.at = getelementptr i32, ptr addrspace(3) @sums, i32 %left
  %other = load i32, ptr addrspace(3) %left.at
  %added = add i32 %sum, %other
  br label %join

join:
  %new = phi i32 [ %sum, %loop ], [ %added, %add ]
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %next = shl i32 %step, 1
  %more = icmp ult i32 %next, 256
  br i1 %more, label %loop, label %exit

exit:
  store i32 %new, ptr addrspace(1) %at
  ret void
}
