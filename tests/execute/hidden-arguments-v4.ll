; A version 4 code object has its global offset first among the hidden arguments, and takes the
; apertures from the queue.
; LAUNCH: offsets --global-size 1,1 --local-size 1,1 --global-offset 7,0x500000009 i64[3] local:8
; EXPECT 0: [7, 0x500000009, 11]

define amdgpu_kernel void @offsets(ptr addrspace(1) %out, ptr addrspace(3) align 8 %shared) {
  %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %both = load <2 x i64>, ptr addrspace(4) %hidden, align 8
  store <2 x i64> %both, ptr addrspace(1) %out
  %flat = addrspacecast ptr addrspace(3) %shared to ptr
  store volatile i64 11, ptr %flat
  %back = load volatile i64, ptr addrspace(3) %shared
  %last = getelementptr i64, ptr addrspace(1) %out, i32 2
  store i64 %back, ptr addrspace(1) %last
  ret void
}

!llvm.module.flags = !{!0}
!0 = !{i32 1, !"amdhsa_code_object_version", i32 400}
