; A load is unclobbered if no write that may alias comes first, and invariant if none comes at all.
; RUN: cgen -mcpu=gfx900 -print-after=simplify -stop-after=simplify %s -o /dev/null 2>&1 | FileCheck %s

; CHECK-LABEL: @before_and_after
; CHECK: load {{.*}} align 4 unclobbered{{$}}
; CHECK: load {{.*}} align 4{{$}}
; CHECK: load {{.*}} invariant unclobbered{{$}}
define amdgpu_kernel void @before_and_after(ptr addrspace(1) %p, ptr addrspace(1) %q,
                                            ptr addrspace(1) noalias %apart) {
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  %before = load i32, ptr addrspace(1) %p
  store i32 %before, ptr addrspace(1) %q
  %after = load i32, ptr addrspace(1) %p
  %own = load i32, ptr addrspace(1) %apart
  %sum = add i32 %after, %own
  store i32 %sum, ptr addrspace(1) %q
  ret void
}

; CHECK-LABEL: @round_a_loop
; CHECK: load {{.*}} align 4{{$}}
define amdgpu_kernel void @round_a_loop(ptr addrspace(1) %p, ptr addrspace(1) %q) {
  br label %loop
loop:
  %value = load i32, ptr addrspace(1) %p
  store i32 0, ptr addrspace(1) %q
  %more = icmp ne i32 %value, 0
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @escaped
; CHECK: load {{.*}} align 4{{$}}
define amdgpu_kernel void @escaped(ptr addrspace(1) noalias %p, ptr addrspace(3) %out, i64 %step) {
  %number = ptrtoint ptr addrspace(1) %p to i64
  %moved = add i64 %number, %step
  %again = inttoptr i64 %moved to ptr addrspace(1)
  store i32 1, ptr addrspace(1) %again
  %value = load i32, ptr addrspace(1) %p
  store i32 %value, ptr addrspace(3) %out
  ret void
}

; A flag in another memory tells one wave that another has written.
; CHECK-LABEL: @handed_over
; CHECK: load {{.*}} acquire
; CHECK: load {{.*}} align 4{{$}}
define amdgpu_kernel void @handed_over(ptr addrspace(1) %p, ptr addrspace(3) %flag) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %produces = icmp ult i32 %id, 64
  br i1 %produces, label %produce, label %wait
produce:
  store i32 7, ptr addrspace(1) %p
  store atomic i32 1, ptr addrspace(3) %flag syncscope("workgroup") release, align 4
  ret void
wait:
  %state = load atomic i32, ptr addrspace(3) %flag syncscope("workgroup") acquire, align 4
  %is.early = icmp eq i32 %state, 0
  br i1 %is.early, label %wait, label %consume
consume:
  %value = load i32, ptr addrspace(1) %p
  store i32 %value, ptr addrspace(3) %flag
  ret void
}

; The first wave meets the others at a barrier that lies on another path.
; CHECK-LABEL: @sibling_barrier
; CHECK: load {{.*}} align 4{{$}}
; CHECK: load {{.*}} invariant unclobbered{{$}}
define amdgpu_kernel void @sibling_barrier(ptr addrspace(1) noalias %p, ptr addrspace(1) %q,
                                           ptr addrspace(3) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %first = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %id)
  %produces = icmp eq i32 %first, 0
  br i1 %produces, label %produce, label %consume
produce:
  store i32 7, ptr addrspace(1) %p
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  ret void
consume:
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %value = load i32, ptr addrspace(1) %p
  %other = load i32, ptr addrspace(1) %q
  %sum = add i32 %value, %other
  store i32 %sum, ptr addrspace(3) %out
  ret void
}
