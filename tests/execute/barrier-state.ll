; The workgroup's barrier is valid, has three members, and counts the waves as they come in turn.
; TARGETS: gfx1200
; LAUNCH: state --global-size 96 --local-size 96 x32[96]
; EXPECT 0: [0x31] * 32 + [0x10031] * 32 + [0x20031] * 32

define amdgpu_kernel void @state(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %state = call i32 @llvm.amdgcn.s.get.barrier.state(i32 -1)
  call void @llvm.amdgcn.s.barrier.signal(i32 -1)
  call void @llvm.amdgcn.s.barrier.wait(i16 -1)
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %state, ptr addrspace(1) %at
  ret void
}
