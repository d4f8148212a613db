; A product with a sparse A on WMMA (RDNA4 ISA 7.12.3). llc takes the shift for a choice of indices.
; TARGETS: gfx1200
; LET: from itertools import combinations
; LET: pairs = list(combinations(range(4), 2))
; LET: kept = lambda i, ks: [k for k in ks if k % 4 in pairs[(i + k // 4 * 5) % 6]]
; LET: a, b = lambda i, k: (3 * i + 5 * k) % 7 - 3, lambda k, j: (k * j + k * k + j) % 11 - 4
; LET: d = lambda i, j: 1 + sum(a(i, k) * b(k, j) for k in kept(i, range(32)))
; LET: indices = lambda i, ks: sum(k % 4 << 2 * n for n, k in enumerate(kept(i, ks)))
; LET: lanes = [(lane % 16, [k for k in range(32) if k // 8 % 2 == lane // 16]) for lane in range(32)]
; LAUNCH: product --global-size 32 --local-size 32 f32[256] \
;         f32[]:{[a(i, k) for i, ks in lanes for k in kept(i, ks)]} \
;         f32[]:{[b(k, j) for j, ks in lanes for k in ks]} \
;         u32[]:{[indices(i, ks) << 16 for i, ks in lanes]}
; EXPECT 0: [d(lane // 16 * 8 + item, lane % 16) for lane in range(32) for item in range(8)]

define amdgpu_kernel void @product(ptr addrspace(1) %d, ptr addrspace(1) %a, ptr addrspace(1) %b, ptr addrspace(1) %indices) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %a.at = getelementptr <8 x float>, ptr addrspace(1) %a, i32 %id
  %b.at = getelementptr <16 x float>, ptr addrspace(1) %b, i32 %id
  %d.at = getelementptr <8 x float>, ptr addrspace(1) %d, i32 %id
  %index.at = getelementptr i32, ptr addrspace(1) %indices, i32 %id
  %x = load <8 x float>, ptr addrspace(1) %a.at
  %y = load <16 x float>, ptr addrspace(1) %b.at
  %sets = load i32, ptr addrspace(1) %index.at
  %second = lshr i32 %sets, 16
  %index = trunc i32 %second to i16
  %x.half = fptrunc <8 x float> %x to <8 x half>
  %y.half = fptrunc <16 x float> %y to <16 x half>
  %result = call <8 x float> @llvm.amdgcn.swmmac.f32.16x16x32.f16(<8 x half> %x.half, <16 x half> %y.half, <8 x float> splat (float 1.0), i16 %index)
  store <8 x float> %result, ptr addrspace(1) %d.at
  ret void
}
