; A flat atomic on two words works whether its lane points into scratch or into global memory.
; LAUNCH: either --global-size 8 --local-size 8 i64[]:0xffffffff i64[8]
; EXPECT 0: [0xffffffff + 4 * 2 ** 33]
; EXPECT 1: [7 + i % 2 * 2 ** 33 for i in range(8)]

define amdgpu_kernel void @either(ptr addrspace(1) %shared, ptr addrspace(1) %out) {
  %own = alloca i64, addrspace(5)
  store i64 7, ptr addrspace(5) %own
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %is.odd = trunc i32 %id to i1
  %own.flat = addrspacecast ptr addrspace(5) %own to ptr
  %shared.flat = addrspacecast ptr addrspace(1) %shared to ptr
  %target = select i1 %is.odd, ptr %own.flat, ptr %shared.flat
  atomicrmw add ptr %target, i64 u0x200000000 syncscope("agent") seq_cst
  %result = load volatile i64, ptr addrspace(5) %own
  %slot = getelementptr i64, ptr addrspace(1) %out, i32 %id
  store i64 %result, ptr addrspace(1) %slot
  ret void
}
