; A scan within each row of 16 lanes by DPP shifts, then a mirror that leaves one bank alone.
; SKIP: gfx700
; LET: a = [i * i + 3 for i in range(64)]
; LET: scan = [sum(a[i - i % 16:i + 1]) for i in range(64)]
; LAUNCH: scan --global-size 64 --local-size 64 i32[]:{a}
; EXPECT 0: [scan[i ^ 15] if i % 16 < 12 else -1 for i in range(64)]

define amdgpu_kernel void @scan(ptr addrspace(1) %data) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %data, i32 %id
  %s0 = load i32, ptr addrspace(1) %at
  %t0 = call i32 @llvm.amdgcn.update.dpp.i32(i32 0, i32 %s0, i32 273, i32 15, i32 15, i1 false)
  %s1 = add i32 %s0, %t0
  %t1 = call i32 @llvm.amdgcn.update.dpp.i32(i32 9, i32 %s1, i32 274, i32 15, i32 15, i1 true)
  %s2 = add i32 %s1, %t1
  %t2 = call i32 @llvm.amdgcn.update.dpp.i32(i32 0, i32 %s2, i32 276, i32 15, i32 14, i1 false)
  %s3 = add i32 %s2, %t2
  %t3 = call i32 @llvm.amdgcn.update.dpp.i32(i32 0, i32 %s3, i32 280, i32 15, i32 12, i1 false)
  %s4 = add i32 %s3, %t3
  %mirrored = call i32 @llvm.amdgcn.update.dpp.i32(i32 -1, i32 %s4, i32 320, i32 15, i32 7, i1 false)
  store i32 %mirrored, ptr addrspace(1) %at
  ret void
}
