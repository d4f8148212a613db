; Dot products of packed bytes and halves, with and without saturation.
; TARGETS: gfx906 gfx90a gfx942 gfx1030 gfx1100 gfx1200
; LAUNCH: dots --global-size 1 --local-size 1 i32[3] u8[]:200,3,255,7 u8[]:100,50,255,2 x16[]:0x4200,0xc500
; EXPECT 0: [200 * 100 + 150 + 255 * 255 + 14 + 9, 0xffffffff, 3 * 3 + 5 * 5 + 2]

define amdgpu_kernel void @dots(ptr addrspace(1) %out, ptr addrspace(1) %a, ptr addrspace(1) %b, ptr addrspace(1) %h) {
  %x = load i32, ptr addrspace(1) %a
  %y = load i32, ptr addrspace(1) %b
  %halves = load <2 x half>, ptr addrspace(1) %h
  %plain = call i32 @llvm.amdgcn.udot4(i32 %x, i32 %y, i32 9, i1 false)
  %saturated = call i32 @llvm.amdgcn.udot4(i32 %x, i32 %y, i32 -9, i1 true)
  %real = call float @llvm.amdgcn.fdot2(<2 x half> %halves, <2 x half> %halves, float 2.0, i1 false)
  %whole = fptosi float %real to i32
  %r0 = insertelement <3 x i32> poison, i32 %plain, i32 0
  %r1 = insertelement <3 x i32> %r0, i32 %saturated, i32 1
  %r2 = insertelement <3 x i32> %r1, i32 %whole, i32 2
  store <3 x i32> %r2, ptr addrspace(1) %out
  ret void
}
