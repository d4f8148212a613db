; Every work-item of a three-dimensional grid gets its own ids, and the sizes from the packet.
; LAUNCH: ids --global-size 10,6,8 --local-size 5,3,4 x32[480]
; EXPECT 0: [x % 5 | y % 3 << 4 | z % 4 << 8 | x // 5 << 12 | y // 3 << 16 | z // 4 << 20 | 4 << 24 \
;            for z in range(8) for y in range(6) for x in range(10)]

define amdgpu_kernel void @ids(ptr addrspace(1) %out) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %y = call i32 @llvm.amdgcn.workitem.id.y()
  %z = call i32 @llvm.amdgcn.workitem.id.z()
  %group.x = call i32 @llvm.amdgcn.workgroup.id.x()
  %group.y = call i32 @llvm.amdgcn.workgroup.id.y()
  %group.z = call i32 @llvm.amdgcn.workgroup.id.z()
  %packet = call ptr addrspace(4) @llvm.amdgcn.dispatch.ptr()
  %size.z.at = getelementptr i8, ptr addrspace(4) %packet, i64 8
  %size.z.short = load i16, ptr addrspace(4) %size.z.at, align 4
  %size.z = zext i16 %size.z.short to i32
  %items.0 = insertelement <7 x i32> poison, i32 %x, i32 0
  %items.1 = insertelement <7 x i32> %items.0, i32 %y, i32 1
  %items.2 = insertelement <7 x i32> %items.1, i32 %z, i32 2
  %items.3 = insertelement <7 x i32> %items.2, i32 %group.x, i32 3
  %items.4 = insertelement <7 x i32> %items.3, i32 %group.y, i32 4
  %items.5 = insertelement <7 x i32> %items.4, i32 %group.z, i32 5
  %items = insertelement <7 x i32> %items.5, i32 %size.z, i32 6
  %shifted = shl <7 x i32> %items, <i32 0, i32 4, i32 8, i32 12, i32 16, i32 20, i32 24>
  %value = call i32 @llvm.vector.reduce.or(<7 x i32> %shifted)
  %scaled = mul <7 x i32> %items, <i32 1, i32 10, i32 60, i32 5, i32 30, i32 240, i32 0>
  %index = call i32 @llvm.vector.reduce.add(<7 x i32> %scaled)
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %index
  store i32 %value, ptr addrspace(1) %at
  ret void
}
