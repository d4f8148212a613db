; Loads, stores and atomics through a buffer pointer stay within the resource's range.
; LAUNCH: through --global-size 16 --local-size 16 i32[]:{list(range(100, 120))} i32[16]
; EXPECT 0: [100 + sum(range(16))] + [2 * i for i in range(101, 113)] + list(range(113, 120))
; EXPECT 1: list(range(101, 113)) + [0] * 4

define amdgpu_kernel void @through(ptr addrspace(1) %data, ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %resource = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %data, i16 0, i64 52, i32 u0x31027000)
  %base = addrspacecast ptr addrspace(8) %resource to ptr addrspace(7)
  %element = getelementptr [1 x i32], ptr addrspace(7) %base, i32 1, i32 %id
  %old = load i32, ptr addrspace(7) %element
  %new = shl i32 %old, 1
  store i32 %new, ptr addrspace(7) %element
  atomicrmw add ptr addrspace(7) %base, i32 %id syncscope("agent") monotonic
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %old, ptr addrspace(1) %slot
  ret void
}
