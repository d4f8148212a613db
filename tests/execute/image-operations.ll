; Gathers, offsets and derivatives take their places in an address, and atomics reach pixels.
; SKIP: gfx90a gfx942
; LAUNCH: gather --global-size 1 --local-size 1 image:r32f:4x4:f32[16]:0,1,... sampler:repeat f32[5]
; EXPECT 2: [9, 10, 6, 5, 4 * 0 + 3]
; LAUNCH: count --global-size 10 --local-size 10 image:r32i:2x2:i32[]:0,0,0,5 i32[10]
; EXPECT 0: [0, 0, 0, 5 + sum(range(10))]
; EXPECT 1: [5 + sum(range(i)) for i in range(10)]

define amdgpu_kernel void @gather(ptr addrspace(4) %in, ptr addrspace(4) %filter, ptr addrspace(1) %out) {
  %image = load <8 x i32>, ptr addrspace(4) %in
  %sampler = load <4 x i32>, ptr addrspace(4) %filter
  %four = call <4 x float> @llvm.amdgcn.image.gather4.lz.2d.v4f32.f32.v8i32.v4i32(i32 1, float 2.0, float 2.0, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  store <4 x float> %four, ptr addrspace(1) %out
  ; Offsets of 2 and -2 from pixel 1, 2.
  %one = call float @llvm.amdgcn.image.sample.d.o.2d.f32.f32.f32.v8i32.v4i32(i32 1, i32 15874, float 0.5, float 0.0, float 0.25, float 4.0, float 1.5, float 2.5, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  %last = getelementptr float, ptr addrspace(1) %out, i32 4
  store float %one, ptr addrspace(1) %last
  ret void
}

define amdgpu_kernel void @count(ptr addrspace(4) %in, ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %image = load <8 x i32>, ptr addrspace(4) %in
  %old = call i32 @llvm.amdgcn.image.atomic.add.2d.i32.i32.v8i32(i32 %id, i32 1, i32 1, <8 x i32> %image, i32 0, i32 0)
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %old, ptr addrspace(1) %at
  ret void
}
