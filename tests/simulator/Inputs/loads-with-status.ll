; A load that asks for a status gets its data, and a status of zero.
; TARGETS: gfx900 gfx1200
; LAUNCH: pixel --global-size 1 --local-size 1 image:r32i:2x2:i32[]:5,6,7,8 i32[]:-1,-1
; EXPECT 1: [8, 0]
; LAUNCH: word --global-size 1 --local-size 1 i32[]:5,6,7,8 i32[]:-1,-1
; EXPECT 1: [7, 0]

define amdgpu_kernel void @pixel(ptr addrspace(4) %in, ptr addrspace(1) %out) {
  %image = load <8 x i32>, ptr addrspace(4) %in
  %both = call { float, i32 } @llvm.amdgcn.image.load.2d.sl_f32i32s.i32.v8i32(i32 1, i32 1, i32 1, <8 x i32> %image, i32 1, i32 0)
  store { float, i32 } %both, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @word(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %buffer = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %in, i16 4, i64 4, i32 u0x10000000)
  %both = call { i32, i32 } @llvm.amdgcn.struct.ptr.buffer.load.sl_i32i32s(ptr addrspace(8) %buffer, i32 2, i32 0, i32 0, i32 0)
  store { i32, i32 } %both, ptr addrspace(1) %out
  ret void
}
