; A sparse product of signed nibbles in 64 lanes, of which A fills only half (RDNA4 ISA 7.12.2).
; TARGETS: gfx1200:+wavefrontsize64
; LET: from itertools import combinations
; LET: pairs = list(combinations(range(4), 2))
; LET: kept = lambda i, ks: [k for k in ks if k % 4 in pairs[(i + k // 4 * 5) % 6]]
; LET: a, b = lambda i, k: (3 * i + 5 * k) % 7 - 3, lambda k, j: (k * j + k * k + j) % 11 - 4
; LET: d = lambda i, j: 1 + sum(a(i, k) * b(k, j) for k in kept(i, range(32)))
; LET: indices = lambda i, ks: sum(k % 4 << 2 * n for n, k in enumerate(kept(i, ks)))
; LET: word = lambda nibbles: sum(value % 16 << 4 * n for n, value in enumerate(nibbles))
; LET: rows = [(lane % 16, range(lane // 16 * 16, lane // 16 * 16 + 16)) for lane in range(32)]
; LET: lanes = [(lane % 16, (0, 2, 1, 3)[lane // 16]) for lane in range(64)]
; LAUNCH: product --global-size 64 --local-size 64 i32[256] \
;         u32[]:{[word(a(i, k) for k in kept(i, ks)) for i, ks in rows] + [0] * 32} \
;         u32[]:{[word(b(8 * part + k, j) for k in range(8)) for j, part in lanes]} \
;         u32[]:{[indices(i, ks) for i, ks in rows] + [0] * 32}
; EXPECT 0: [d(4 * part + item, j) for j, part in lanes for item in range(4)]

define amdgpu_kernel void @product(ptr addrspace(1) %d, ptr addrspace(1) %a, ptr addrspace(1) %b, ptr addrspace(1) %indices) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %a.at = getelementptr i32, ptr addrspace(1) %a, i32 %id
  %b.at = getelementptr i32, ptr addrspace(1) %b, i32 %id
  %d.at = getelementptr <4 x i32>, ptr addrspace(1) %d, i32 %id
  %index.at = getelementptr i32, ptr addrspace(1) %indices, i32 %id
  %x = load i32, ptr addrspace(1) %a.at
  %y = load i32, ptr addrspace(1) %b.at
  %index = load i16, ptr addrspace(1) %index.at
  %result = call <4 x i32> @llvm.amdgcn.swmmac.i32.16x16x32.iu4(i1 true, i32 %x, i1 true, i32 %y, <4 x i32> splat (i32 1), i16 %index, i1 false)
  store <4 x i32> %result, ptr addrspace(1) %d.at
  ret void
}
