; All work-items of several groups update the same words, natively and through exchange loops.
; LAUNCH: count --global-size 512 --local-size 128 i32[4] f32[1] i64[1]:0xfffffff0
; EXPECT 0: [512, 127, 4 * sum(range(128)), 512 % 11]
; EXPECT 1: [2 * sum(range(128))]
; EXPECT 2: [0xfffffff0 + 4 * sum(range(128))]

@tickets = internal addrspace(3) global i32 poison

define amdgpu_kernel void @count(ptr addrspace(1) %words, ptr addrspace(1) %real, ptr addrspace(1) %wide) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  store i32 0, ptr addrspace(3) @tickets
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %ticket = atomicrmw add ptr addrspace(3) @tickets, i32 1 syncscope("workgroup") monotonic
  %greatest = getelementptr i32, ptr addrspace(1) %words, i32 1
  %sum = getelementptr i32, ptr addrspace(1) %words, i32 2
  %ring = getelementptr i32, ptr addrspace(1) %words, i32 3
  atomicrmw add ptr addrspace(1) %words, i32 1 seq_cst
  atomicrmw umax ptr addrspace(1) %greatest, i32 %id syncscope("agent") monotonic
  atomicrmw add ptr addrspace(1) %sum, i32 %ticket syncscope("agent") acq_rel
  atomicrmw uinc_wrap ptr addrspace(1) %ring, i32 10 syncscope("agent") monotonic
  %id.real = uitofp i32 %id to float
  %half = fmul float %id.real, 0.5
  atomicrmw fadd ptr addrspace(1) %real, float %half monotonic
  %id.wide = zext i32 %id to i64
  atomicrmw add ptr addrspace(1) %wide, i64 %id.wide syncscope("agent") monotonic
  ret void
}
