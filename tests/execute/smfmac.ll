; Products with a sparse A on MFMA, laid out as the tables of CDNA4 ISA 7.5.1 say.
; TARGETS: gfx942 gfx950
; LET: from itertools import combinations
; LET: pairs = list(combinations(range(4), 2))
; LET: kept = lambda i, ks: [k for k in ks if k % 4 in pairs[(i + k // 4 * 5) % 6]]
; LET: a, b = lambda i, k: (3 * i + 5 * k) % 7 - 3, lambda k, j: (k * j + k * k + j) % 11 - 4
; LET: d = lambda i, j: 1 + sum(a(i, k) * b(k, j) for k in kept(i, range(32)))
; LET: indices = lambda i, ks: sum(k % 4 << 2 * n for n, k in enumerate(kept(i, ks)))
;
; Halves, 16 by 16, with the third set of indices.
; LET: lanes = [(lane % 16, range(lane // 16 * 8, lane // 16 * 8 + 8)) for lane in range(64)]
; LAUNCH: halves --global-size 64 --local-size 64 f32[256] \
;         f32[]:{[a(i, k) for i, ks in lanes for k in kept(i, ks)]} \
;         f32[]:{[b(k, j) for j, ks in lanes for k in ks]} \
;         u32[]:{[indices(i, ks) << 16 for i, ks in lanes]}
; EXPECT 0: [d(lane // 16 * 4 + item, lane % 16) for lane in range(64) for item in range(4)]
;
; Bytes, 32 by 32, where cbsz overrules the choice of a set.
; LET: lanes = [(lane % 32, range(lane // 32 * 16, lane // 32 * 16 + 16)) for lane in range(64)]
; LAUNCH: bytes --global-size 64 --local-size 64 i32[1024] \
;         i8[]:{[a(i, k) for i, ks in lanes for k in kept(i, ks)]} \
;         i8[]:{[b(k, j) for j, ks in lanes for k in ks]} \
;         u32[]:{[indices(i, ks) for i, ks in lanes]}
; EXPECT 0: [d(item // 4 * 8 + lane // 32 * 4 + item % 4, lane % 32) \
;            for lane in range(64) for item in range(16)]

define amdgpu_kernel void @halves(ptr addrspace(1) %d, ptr addrspace(1) %a, ptr addrspace(1) %b, ptr addrspace(1) %indices) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %a.at = getelementptr <4 x float>, ptr addrspace(1) %a, i32 %id
  %b.at = getelementptr <8 x float>, ptr addrspace(1) %b, i32 %id
  %d.at = getelementptr <4 x float>, ptr addrspace(1) %d, i32 %id
  %index.at = getelementptr i32, ptr addrspace(1) %indices, i32 %id
  %x = load <4 x float>, ptr addrspace(1) %a.at
  %y = load <8 x float>, ptr addrspace(1) %b.at
  %index = load i32, ptr addrspace(1) %index.at
  %x.half = fptrunc <4 x float> %x to <4 x half>
  %y.half = fptrunc <8 x float> %y to <8 x half>
  %result = call <4 x float> @llvm.amdgcn.smfmac.f32.16x16x32.f16(<4 x half> %x.half, <8 x half> %y.half, <4 x float> splat (float 1.0), i32 %index, i32 0, i32 2)
  store <4 x float> %result, ptr addrspace(1) %d.at
  ret void
}

define amdgpu_kernel void @bytes(ptr addrspace(1) %d, ptr addrspace(1) %a, ptr addrspace(1) %b, ptr addrspace(1) %indices) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %a.at = getelementptr <2 x i32>, ptr addrspace(1) %a, i32 %id
  %b.at = getelementptr <4 x i32>, ptr addrspace(1) %b, i32 %id
  %d.at = getelementptr <16 x i32>, ptr addrspace(1) %d, i32 %id
  %index.at = getelementptr i32, ptr addrspace(1) %indices, i32 %id
  %x = load <2 x i32>, ptr addrspace(1) %a.at
  %y = load <4 x i32>, ptr addrspace(1) %b.at
  %index = load i32, ptr addrspace(1) %index.at
  %result = call <16 x i32> @llvm.amdgcn.smfmac.i32.32x32x32.i8(<2 x i32> %x, <4 x i32> %y, <16 x i32> splat (i32 1), i32 %index, i32 1, i32 1)
  store <16 x i32> %result, ptr addrspace(1) %d.at
  ret void
}
