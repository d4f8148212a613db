; An A of fp8 times a B of fp6, each block of 32 with a scale, laid out as CDNA4 ISA 7.1.5.1 and 7.2.1
; say. The codes of 1, 2, -1.5 and 0.5 come from its table of formats.
; TARGETS: gfx950
; LET: values, fp8, fp6 = [1, 2, -1.5, 0.5], [0x38, 0x40, 0xbc, 0x30], [0x08, 0x10, 0x2c, 0x04]
; LET: a, b = lambda i, k: (i + k * k // 7) % 4, lambda k, j: (k * j + k // 5) % 4
; LET: left, right = lambda i, block: (i + block) % 3 - 1, lambda j, block: j * block % 4
; LET: d = lambda i, j: 1 + sum(values[a(i, k)] * values[b(k, j)] \
;                               * 2 ** (left(i, k // 32) + right(j, k // 32)) for k in range(128))
; LET: lanes = [(lane % 16, lane // 16) for lane in range(64)]
; LET: bits = lambda j, row: sum(fp6[b(32 * row + n, j)] << 6 * n for n in range(32))
; LAUNCH: product --global-size 64 --local-size 64 f32[256] \
;         u8[]:{[fp8[a(i, k)] for i, row in lanes for k in range(128) if k % 64 // 16 == row]} \
;         u8[]:{[byte for j, row in lanes for byte in bits(j, row).to_bytes(32, "little")]} \
;         u8[]:{[byte for n, row in lanes for byte in (0, 127 + left(n, row), 127 + right(n, row), 0)]}
; EXPECT 0: [d(4 * row + item, j) for j, row in lanes for item in range(4)]

define amdgpu_kernel void @product(ptr addrspace(1) %d, ptr addrspace(1) %a, ptr addrspace(1) %b, ptr addrspace(1) %scales) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %a.at = getelementptr <8 x i32>, ptr addrspace(1) %a, i32 %id
  %b.at = getelementptr <8 x i32>, ptr addrspace(1) %b, i32 %id
  %d.at = getelementptr <4 x float>, ptr addrspace(1) %d, i32 %id
  %scale.at = getelementptr i32, ptr addrspace(1) %scales, i32 %id
  %x = load <8 x i32>, ptr addrspace(1) %a.at
  %y = load <6 x i32>, ptr addrspace(1) %b.at
  %scale = load i32, ptr addrspace(1) %scale.at
  %result = call <4 x float> @llvm.amdgcn.mfma.scale.f32.16x16x128.f8f6f4.v8i32.v6i32(<8 x i32> %x, <6 x i32> %y, <4 x float> splat (float 1.0), i32 0, i32 2, i32 1, i32 %scale, i32 2, i32 %scale)
  store <4 x float> %result, ptr addrspace(1) %d.at
  ret void
}
