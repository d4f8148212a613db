; Reads an image between its pixels through a filter, and at its pixels, and writes another.
; SKIP: gfx90a gfx942
; LET: p = [x * x + 10 * y for y in range(3) for x in range(4)]
; LAUNCH: blend --global-size 4,3 --local-size 4,3 image:r32f:4x3:f32[]:{p} \
;         sampler:linear,clamp-to-edge image:rg16i:4x3:i16[24]
; EXPECT 2: [v for i in range(12) for v in (p[i] + p[i + (i % 4 < 3)], -p[i])]

define amdgpu_kernel void @blend(ptr addrspace(4) %in, ptr addrspace(4) %filter, ptr addrspace(4) %out) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %y = call i32 @llvm.amdgcn.workitem.id.y()
  %source = load <8 x i32>, ptr addrspace(4) %in
  %sampler = load <4 x i32>, ptr addrspace(4) %filter
  %target = load <8 x i32>, ptr addrspace(4) %out
  %x.real = uitofp i32 %x to float
  %y.real = uitofp i32 %y to float
  %s = fadd float %x.real, 1.0
  %t = fadd float %y.real, 0.5
  %mean = call float @llvm.amdgcn.image.sample.lz.2d.f32.f32.v8i32.v4i32(i32 1, float %s, float %t, <8 x i32> %source, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  %pixel = call float @llvm.amdgcn.image.load.2d.f32.i32.v8i32(i32 1, i32 %x, i32 %y, <8 x i32> %source, i32 0, i32 0)
  %r0 = insertelement <2 x float> poison, float %mean, i32 0
  %r1 = insertelement <2 x float> %r0, float %pixel, i32 1
  %scaled = fmul <2 x float> %r1, <float 2.0, float -1.0>
  %integers = fptosi <2 x float> %scaled to <2 x i32>
  %bits = bitcast <2 x i32> %integers to <2 x float>
  call void @llvm.amdgcn.image.store.2d.v2f32.i32.v8i32(<2 x float> %bits, i32 3, i32 %x, i32 %y, <8 x i32> %target, i32 0, i32 0)
  ret void
}
