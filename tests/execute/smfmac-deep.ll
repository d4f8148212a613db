; A sparse product of double depth, whose B lies in two halves (CDNA4 ISA 7.5.1.3).
; TARGETS: gfx950
; LET: from itertools import combinations
; LET: pairs = list(combinations(range(4), 2))
; LET: kept = lambda i, ks: [k for k in ks if k % 4 in pairs[(i + k // 4 * 5) % 6]]
; LET: a, b = lambda i, k: (3 * i + 5 * k) % 7 - 3, lambda k, j: (k * j + k * k + j) % 11 - 4
; LET: d = lambda i, j: 1 + sum(a(i, k) * b(k, j) for k in kept(i, range(64)))
; LET: indices = lambda i, ks: sum(k % 4 << 2 * n for n, k in enumerate(kept(i, ks)))
; LET: lanes = [(lane % 16, lane // 16) for lane in range(64)]
; LAUNCH: product --global-size 64 --local-size 64 f32[256] \
;         f32[]:{[a(i, k) for i, row in lanes for k in kept(i, range(16 * row, 16 * row + 16))]} \
;         f32[]:{[b(k, j) for j, row in lanes for k in range(64) if k % 32 // 8 == row]} \
;         u32[]:{[indices(i, range(16 * row, 16 * row + 16)) << 16 for i, row in lanes]}
; EXPECT 0: [d(4 * row + item, j) for j, row in lanes for item in range(4)]

define amdgpu_kernel void @product(ptr addrspace(1) %d, ptr addrspace(1) %a, ptr addrspace(1) %b, ptr addrspace(1) %indices) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %a.at = getelementptr <8 x float>, ptr addrspace(1) %a, i32 %id
  %b.at = getelementptr <16 x float>, ptr addrspace(1) %b, i32 %id
  %d.at = getelementptr <4 x float>, ptr addrspace(1) %d, i32 %id
  %index.at = getelementptr i32, ptr addrspace(1) %indices, i32 %id
  %x = load <8 x float>, ptr addrspace(1) %a.at
  %y = load <16 x float>, ptr addrspace(1) %b.at
  %index = load i32, ptr addrspace(1) %index.at
  %x.half = fptrunc <8 x float> %x to <8 x half>
  %y.half = fptrunc <16 x float> %y to <16 x half>
  %result = call <4 x float> @llvm.amdgcn.smfmac.f32.16x16x64.f16(<8 x half> %x.half, <16 x half> %y.half, <4 x float> splat (float 1.0), i32 %index, i32 0, i32 1)
  store <4 x float> %result, ptr addrspace(1) %d.at
  ret void
}
