; Buffer loads past the end give zero word by word, and stores there are dropped.
; LAUNCH: shift --global-size 8 --local-size 8 i32[16]:1,2,...
; EXPECT 0: [3, 4, 5, 6, 7, 8, 9, 0, 0] + list(range(10, 17))

define amdgpu_kernel void @shift(ptr addrspace(1) %data) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %buffer = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %data, i16 0, i64 36, i32 822243328)
  %offset = shl i32 %id, 3
  %next = add i32 %offset, 8
  %pair = call <2 x i32> @llvm.amdgcn.raw.ptr.buffer.load.v2i32(ptr addrspace(8) %buffer, i32 %next, i32 0, i32 0)
  call void @llvm.amdgcn.raw.ptr.buffer.store.v2i32(<2 x i32> %pair, ptr addrspace(8) %buffer, i32 %offset, i32 0, i32 0)
  ret void
}
