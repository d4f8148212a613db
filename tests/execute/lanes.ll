; Ballots, lane reads, permutes and swizzles.
; SKIP: gfx700
; LET: lanes = range(wave)
; LAUNCH: lanes --global-size {wave} --local-size {wave} i32[{4 * wave}]
; EXPECT 0: [x for i in lanes for x in (0x49249249, 15, 3 * (i ^ 5), 3 * (i ^ 16))]

define amdgpu_kernel void @lanes(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %value = mul i32 %id, 3
  %rest = urem i32 %id, 3
  %votes = icmp eq i32 %rest, 0
  %ballot = call i64 @llvm.amdgcn.ballot.i64(i1 %votes)
  %low = trunc i64 %ballot to i32
  %fifth = call i32 @llvm.amdgcn.readlane.i32(i32 %value, i32 5)
  %other = xor i32 %id, 5
  %address = shl i32 %other, 2
  %permuted = call i32 @llvm.amdgcn.ds.bpermute(i32 %address, i32 %value)
  %swizzled = call i32 @llvm.amdgcn.ds.swizzle(i32 %value, i32 16415)
  %r0 = insertelement <4 x i32> poison, i32 %low, i32 0
  %r1 = insertelement <4 x i32> %r0, i32 %fifth, i32 1
  %r2 = insertelement <4 x i32> %r1, i32 %permuted, i32 2
  %r3 = insertelement <4 x i32> %r2, i32 %swizzled, i32 3
  %at = getelementptr <4 x i32>, ptr addrspace(1) %out, i32 %id
  store <4 x i32> %r3, ptr addrspace(1) %at
  ret void
}
