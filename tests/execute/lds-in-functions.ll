; A function finds its LDS, static and dynamic, in kernels that hold different other variables.
; LAUNCH: small --global-size 64 --local-size 64 --dynamic-lds 256 i32[64]
; EXPECT 0: [(63 - i) * 3 for i in range(64)]
; LAUNCH: large --global-size 64 --local-size 64 --dynamic-lds 256 i32[64]
; EXPECT 0: [(63 - i) * 3 + 1000 + i for i in range(64)]

@shared = internal addrspace(3) global [64 x i32] poison
@own = internal addrspace(3) global [64 x i32] poison, align 16
@dynamic = external addrspace(3) global [0 x i32], align 8

define internal i32 @mirror(i32 %id) noinline {
  %twice = shl i32 %id, 1
  %a = getelementptr i32, ptr addrspace(3) @shared, i32 %id
  %b = getelementptr i32, ptr addrspace(3) @dynamic, i32 %id
  store i32 %id, ptr addrspace(3) %a
  store i32 %twice, ptr addrspace(3) %b
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %other = sub i32 63, %id
  %c = getelementptr i32, ptr addrspace(3) @shared, i32 %other
  %d = getelementptr i32, ptr addrspace(3) @dynamic, i32 %other
  %x = load i32, ptr addrspace(3) %c
  %y = load i32, ptr addrspace(3) %d
  %sum = add i32 %x, %y
  ret i32 %sum
}

define amdgpu_kernel void @small(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %result = call i32 @mirror(i32 %id)
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %result, ptr addrspace(1) %at
  ret void
}

define amdgpu_kernel void @large(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %slot = getelementptr i32, ptr addrspace(3) @own, i32 %id
  %marked = add i32 %id, 1000
  store volatile i32 %marked, ptr addrspace(3) %slot
  %result = call i32 @mirror(i32 %id)
  %kept = load volatile i32, ptr addrspace(3) %slot
  %sum = add i32 %result, %kept
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %sum, ptr addrspace(1) %at
  ret void
}
