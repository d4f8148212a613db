; Coarse derivatives come before the coordinates, as fine ones do.
; TARGETS: gfx900 gfx1030
; LAUNCH: sample --global-size 1 --local-size 1 image:r32f:4x4:f32[16]:0,1,... sampler:repeat f32[1]
; EXPECT 2: [4 * 2 + 1]

define amdgpu_kernel void @sample(ptr addrspace(4) %in, ptr addrspace(4) %filter, ptr addrspace(1) %out) {
  %image = load <8 x i32>, ptr addrspace(4) %in
  %sampler = load <4 x i32>, ptr addrspace(4) %filter
  %one = call float @llvm.amdgcn.image.sample.cd.2d.f32.f32.f32.v8i32.v4i32(i32 1, float 0.5, float 0.0, float 0.25, float 3.0, float 1.5, float 2.5, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  store float %one, ptr addrspace(1) %out
  ret void
}
