; Masked accesses touch only the elements that are on. The buffers end within the last lane's vector.
; LAUNCH: copy --global-size 16 --local-size 16 i32[62] i32[]:{list(range(100, 161))}
; EXPECT 0: list(range(100, 161)) + [-1]

define amdgpu_kernel void @copy(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %first = shl i32 %id, 2
  %one = insertelement <4 x i32> poison, i32 %first, i32 0
  %all = shufflevector <4 x i32> %one, <4 x i32> poison, <4 x i32> zeroinitializer
  %indices = add <4 x i32> %all, <i32 0, i32 1, i32 2, i32 3>
  %readable = icmp ult <4 x i32> %indices, splat (i32 61)
  %writable = icmp ult <4 x i32> %indices, splat (i32 62)
  %from = getelementptr i32, ptr addrspace(1) %in, i32 %first
  %values = call <4 x i32> @llvm.masked.load.v4i32.p1(ptr addrspace(1) align 4 %from, <4 x i1> %readable, <4 x i32> splat (i32 -1))
  %to = getelementptr i32, ptr addrspace(1) %out, <4 x i32> %indices
  call void @llvm.masked.scatter.v4i32.v4p1(<4 x i32> %values, <4 x ptr addrspace(1)> align 4 %to, <4 x i1> %writable)
  ret void
}
