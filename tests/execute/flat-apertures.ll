; One flat access reaches global memory, LDS and scratch in different lanes.
; LAUNCH: mixed --global-size 96 --local-size 96 i32[96]:0,1,... i32:2
; EXPECT 0: [(i, 1000 + i, 2000 + i)[i % 3] + 5 for i in range(96)]

@shared = internal addrspace(3) global [96 x i32] poison

define amdgpu_kernel void @mixed(ptr addrspace(1) %data, i32 %slot) {
  %private = alloca [40 x i32], addrspace(5)
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %global.at = getelementptr i32, ptr addrspace(1) %data, i32 %id
  %local.at = getelementptr i32, ptr addrspace(3) @shared, i32 %id
  %private.at = getelementptr i32, ptr addrspace(5) %private, i32 %slot
  %local.value = add i32 %id, 1000
  %private.value = add i32 %id, 2000
  store i32 %local.value, ptr addrspace(3) %local.at
  store i32 %private.value, ptr addrspace(5) %private.at
  %global.flat = addrspacecast ptr addrspace(1) %global.at to ptr
  %local.flat = addrspacecast ptr addrspace(3) %local.at to ptr
  %private.flat = addrspacecast ptr addrspace(5) %private.at to ptr
  %kind = urem i32 %id, 3
  %is.global = icmp eq i32 %kind, 0
  %is.local = icmp eq i32 %kind, 1
  %other = select i1 %is.local, ptr %local.flat, ptr %private.flat
  %flat = select i1 %is.global, ptr %global.flat, ptr %other
  %old = load volatile i32, ptr %flat
  %new = add i32 %old, 5
  store volatile i32 %new, ptr %flat
  %result = load volatile i32, ptr %flat
  store i32 %result, ptr addrspace(1) %global.at
  ret void
}
