; Waves that wait at a global barrier or semaphore see what the others did before it.
; TARGETS: gfx900 gfx1030
; LAUNCH: barrier --global-size {3 * wave} --local-size {3 * wave} i32[1] i32[{3 * wave}] i32:3
; EXPECT 0: [3 * wave]
; EXPECT 1: [3 * wave] * (3 * wave)
; LAUNCH: semaphore --global-size {4 * wave} --local-size {4 * wave} i32[1] i32[{4 * wave}]
; EXPECT 0: [7]
; EXPECT 1: [7] * (4 * wave)

define amdgpu_kernel void @barrier(ptr addrspace(1) %count, ptr addrspace(1) %seen, i32 %resource) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  call void @llvm.amdgcn.ds.gws.init(i32 2, i32 3)
  call void @llvm.amdgcn.s.barrier()
  atomicrmw add ptr addrspace(1) %count, i32 1 seq_cst
  call void @llvm.amdgcn.ds.gws.barrier(i32 2, i32 %resource)
  %value = load atomic i32, ptr addrspace(1) %count seq_cst, align 4
  %at = getelementptr i32, ptr addrspace(1) %seen, i32 %id
  store i32 %value, ptr addrspace(1) %at
  ret void
}

; The last wave lets the other three go.
define amdgpu_kernel void @semaphore(ptr addrspace(1) %message, ptr addrspace(1) %seen) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %size = call i32 @llvm.amdgcn.wavefrontsize()
  %first = call i32 @llvm.amdgcn.readfirstlane(i32 %id)
  %wave = udiv i32 %first, %size
  %is_last = icmp eq i32 %wave, 3
  call void @llvm.amdgcn.ds.gws.init(i32 0, i32 5)
  call void @llvm.amdgcn.s.barrier()
  br i1 %is_last, label %send, label %wait
send:
  store atomic i32 7, ptr addrspace(1) %message seq_cst, align 4
  call void @llvm.amdgcn.ds.gws.sema.v(i32 5)
  call void @llvm.amdgcn.ds.gws.sema.br(i32 2, i32 5)
  br label %done
wait:
  call void @llvm.amdgcn.ds.gws.sema.p(i32 5)
  br label %done
done:
  %value = load atomic i32, ptr addrspace(1) %message seq_cst, align 4
  %at = getelementptr i32, ptr addrspace(1) %seen, i32 %id
  store i32 %value, ptr addrspace(1) %at
  ret void
}
