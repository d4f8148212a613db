; A matrix stored by columns arrives laid out as WMMA's A, in 64 lanes. The figures of RDNA4
; ISA 11.6.2 say which lane loads which half of a column, and 7.12.2 where the elements end.
; TARGETS: gfx1200:+wavefrontsize64
; LET: upper = [0, 1, 2, 3, 16, 17, 18, 19, 4, 5, 6, 7, 20, 21, 22, 23]
; LET: starts = [16 * upper.index(lane & ~8) + (lane & 8) for lane in range(32)]
; LAUNCH: halves --global-size 64 --local-size 64 i16[256] i16[256]:0,1,... i32[]:{starts + [1 << 20] * 32}
; EXPECT 0: [16 * k + lane % 16 for lane in range(64) for k in range(16) if k // 4 == lane // 16]
; LET: upper = [0, 1, 2, 3, 8, 9, 10, 11, 16, 17, 18, 19, 24, 25, 26, 27]
; LET: starts = [16 * upper.index(lane & ~4) + 2 * (lane & 4) for lane in range(32)]
; LAUNCH: bytes --global-size 64 --local-size 64 u8[256] u8[256]:0,1,... i32[]:{starts + [1 << 20] * 32}
; EXPECT 0: [16 * k + lane % 16 for lane in range(64) for k in range(16) \
;            if k // 4 == (0, 2, 1, 3)[lane // 16]]

define amdgpu_kernel void @halves(ptr addrspace(1) %out, ptr addrspace(1) %matrix, ptr addrspace(1) %starts) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %start.at = getelementptr i32, ptr addrspace(1) %starts, i32 %id
  %start = load i32, ptr addrspace(1) %start.at
  %from = getelementptr i16, ptr addrspace(1) %matrix, i32 %start
  %row = call <4 x i16> @llvm.amdgcn.global.load.tr.b128.v4i16(ptr addrspace(1) %from)
  %to = getelementptr <4 x i16>, ptr addrspace(1) %out, i32 %id
  store <4 x i16> %row, ptr addrspace(1) %to
  ret void
}

define amdgpu_kernel void @bytes(ptr addrspace(1) %out, ptr addrspace(1) %matrix, ptr addrspace(1) %starts) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %start.at = getelementptr i32, ptr addrspace(1) %starts, i32 %id
  %start = load i32, ptr addrspace(1) %start.at
  %from = getelementptr i8, ptr addrspace(1) %matrix, i32 %start
  %row = call i32 @llvm.amdgcn.global.load.tr.b64.i32(ptr addrspace(1) %from)
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %row, ptr addrspace(1) %to
  ret void
}
