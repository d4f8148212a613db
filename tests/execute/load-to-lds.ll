; A load goes straight to LDS, where each lane has a word.
; TARGETS: gfx900 gfx90a gfx942 gfx1030
; LAUNCH: reverse --global-size 32 --local-size 32 i32[32]:100,101,...
; EXPECT 0: [131 - i for i in range(32)]

@staged = internal addrspace(3) global [64 x i32] poison

define amdgpu_kernel void @reverse(ptr addrspace(1) %data) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %data, i32 %id
  call void @llvm.amdgcn.global.load.lds(ptr addrspace(1) %at, ptr addrspace(3) @staged, i32 4, i32 0, i32 0)
  %other = sub i32 31, %id
  %from = getelementptr i32, ptr addrspace(3) @staged, i32 %other
  %value = load i32, ptr addrspace(3) %from
  store i32 %value, ptr addrspace(1) %at
  ret void
}
