; Reductions of floats see the active lanes alone, add from the lowest up, and order past a NaN.
; A shuffle reads another lane.
; CGEN: -O2
; LET: a = [(i * 37 % 23 - 14) / 4 for i in range(21)]
; LAUNCH: reduce --global-size 21 --local-size 21 f32[]:{a} f32[7]
; EXPECT 1: [sum(a), -sum(a), min(a), max(a), min(a[1:]), max(x for x in a if x < 0), a[5]]

define amdgpu_kernel void @reduce(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %slot = getelementptr float, ptr addrspace(1) %in, i32 %id
  %x = load float, ptr addrspace(1) %slot
  %is.first = icmp eq i32 %id, 0
  %rest = select i1 %is.first, float 0x7FF8000000000000, float %x
  %is.negative = fcmp olt float %x, 0.0
  %negative = select i1 %is.negative, float %x, float 0x7FF8000000000000
  %sum = call float @llvm.amdgcn.wave.reduce.fadd.f32(float %x, i32 0)
  %sum.at = getelementptr float, ptr addrspace(1) %out, i32 0
  store float %sum, ptr addrspace(1) %sum.at
  %difference = call float @llvm.amdgcn.wave.reduce.fsub.f32(float %x, i32 0)
  %difference.at = getelementptr float, ptr addrspace(1) %out, i32 1
  store float %difference, ptr addrspace(1) %difference.at
  %min = call float @llvm.amdgcn.wave.reduce.fmin.f32(float %x, i32 0)
  %min.at = getelementptr float, ptr addrspace(1) %out, i32 2
  store float %min, ptr addrspace(1) %min.at
  %max = call float @llvm.amdgcn.wave.reduce.fmax.f32(float %x, i32 0)
  %max.at = getelementptr float, ptr addrspace(1) %out, i32 3
  store float %max, ptr addrspace(1) %max.at
  %later = call float @llvm.amdgcn.wave.reduce.fmin.f32(float %rest, i32 0)
  %later.at = getelementptr float, ptr addrspace(1) %out, i32 4
  store float %later, ptr addrspace(1) %later.at
  %below = call float @llvm.amdgcn.wave.reduce.fmax.f32(float %negative, i32 0)
  %below.at = getelementptr float, ptr addrspace(1) %out, i32 5
  store float %below, ptr addrspace(1) %below.at
  %fifth = call float @llvm.amdgcn.wave.shuffle.f32(float %x, i32 5)
  %fifth.at = getelementptr float, ptr addrspace(1) %out, i32 6
  store float %fifth, ptr addrspace(1) %fifth.at
  ret void
}
