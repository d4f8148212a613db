; What the semantics of the gfx1250 example make of the new operations.
; TARGETS: gfx1250

; LET: a = [(i - 16) * 0x1234567890abc for i in range(32)]
; LAUNCH: wide --global-size 32 --local-size 32 i64[128] i64[]:{a}
; EXPECT 0: [y for x in a for y in (x * x, x + 0x123456789, max(x, 99), min(x % 2**64, 2**50))]
define amdgpu_kernel void @wide(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %x.at = getelementptr i64, ptr addrspace(1) %in, i32 %id
  %x = load i64, ptr addrspace(1) %x.at
  %a = mul i64 %x, %x
  %b = add i64 %x, 4886718345
  %c = call i64 @llvm.smax.i64(i64 %x, i64 99)
  %d = call i64 @llvm.umin.i64(i64 %x, i64 1125899906842624)
  %v0 = insertelement <4 x i64> poison, i64 %a, i32 0
  %v1 = insertelement <4 x i64> %v0, i64 %b, i32 1
  %v2 = insertelement <4 x i64> %v1, i64 %c, i32 2
  %all = insertelement <4 x i64> %v2, i64 %d, i32 3
  %out.at = getelementptr <4 x i64>, ptr addrspace(1) %out, i32 %id
  store <4 x i64> %all, ptr addrspace(1) %out.at
  ret void
}

; LET: a = [(i - 16) * 0x7654321 for i in range(32)]
; LET: nibbles = lambda x: sum((min(max(((x >> 8 * n) + 128) % 256 - 128, -8), 7) & 15) << 4 * n for n in range(4))
; LAUNCH: words --global-size 32 --local-size 32 i32[128] i32[]:{a}
; EXPECT 0: [y for i, x in enumerate(a) \
;            for y in (max(min(x + 2**30, 2**31 - 1), 5), x * x + i, nibbles(x), a[i ^ 3])]
define amdgpu_kernel void @words(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %x.at = getelementptr i32, ptr addrspace(1) %in, i32 %id
  %x = load i32, ptr addrspace(1) %x.at
  %a = call i32 @llvm.amdgcn.add.max.i32(i32 %x, i32 1073741824, i32 5, i1 0)
  %square = mul i32 %x, %x
  %b = add i32 %square, %id
  %short = call i16 @llvm.amdgcn.sat.pk4.i4.i8(i32 %x)
  %c = zext i16 %short to i32
  %d = call i32 @llvm.amdgcn.permlane.xor(i32 %x, i32 3, i32 8)
  %v0 = insertelement <4 x i32> poison, i32 %a, i32 0
  %v1 = insertelement <4 x i32> %v0, i32 %b, i32 1
  %v2 = insertelement <4 x i32> %v1, i32 %c, i32 2
  %all = insertelement <4 x i32> %v2, i32 %d, i32 3
  %out.at = getelementptr <4 x i32>, ptr addrspace(1) %out, i32 %id
  store <4 x i32> %all, ptr addrspace(1) %out.at
  ret void
}

; 0x38, 0x40 and 0xc4 are 1, 2 and -3 in FP8.
; LET: a = [(i + 1) / 8 for i in range(32)]
; LAUNCH: floats --global-size 32 --local-size 32 f32[128] f32[]:{a}
; NEAR 0: [y for i, x in enumerate(a) for y in (tanh(x), 2.0 ** -(i % 4), [1, 2, -3, 0][i % 4], 2 * x + 4)]
define amdgpu_kernel void @floats(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %x.at = getelementptr float, ptr addrspace(1) %in, i32 %id
  %x = load float, ptr addrspace(1) %x.at
  %a = call float @llvm.amdgcn.tanh.f32(float %x)
  %n = and i32 %id, 3
  %power = shl i32 1, %n
  %narrow = uitofp i32 %power to bfloat
  %reciprocal = call bfloat @llvm.amdgcn.rcp.bf16(bfloat %narrow)
  %b = fpext bfloat %reciprocal to float
  %shift = shl i32 %n, 3
  %bytes = lshr i32 12861496, %shift
  %half = call half @llvm.amdgcn.cvt.f16.fp8(i32 %bytes, i32 0)
  %c = fpext half %half to float
  %short = fptrunc float %x to bfloat
  %twice = fmul bfloat %short, 2.0
  %sum = fadd bfloat %twice, 4.0
  %d = fpext bfloat %sum to float
  %v0 = insertelement <4 x float> poison, float %a, i32 0
  %v1 = insertelement <4 x float> %v0, float %b, i32 1
  %v2 = insertelement <4 x float> %v1, float %c, i32 2
  %all = insertelement <4 x float> %v2, float %d, i32 3
  %out.at = getelementptr <4 x float>, ptr addrspace(1) %out, i32 %id
  store <4 x float> %all, ptr addrspace(1) %out.at
  ret void
}

; Entry N of the table is 15 - N.
; LET: a = [0x0123456789abcdef * i % 2**64 for i in range(32)]
; LAUNCH: table --global-size 32 --local-size 32 i64[32] u64[]:{a}
; EXPECT 0: [~x for x in a]
define amdgpu_kernel void @table(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %x.at = getelementptr <2 x i32>, ptr addrspace(1) %in, i32 %id
  %x = load <2 x i32>, ptr addrspace(1) %x.at
  %y = call <2 x i32> @llvm.amdgcn.perm.pk16.b4.u4(i32 u0x01234567, i32 u0x89abcdef, <2 x i32> %x)
  %out.at = getelementptr <2 x i32>, ptr addrspace(1) %out, i32 %id
  store <2 x i32> %y, ptr addrspace(1) %out.at
  ret void
}

; The scale counts as 4, which leaves 0, 0.5, 1, 1.5, 2, 3, 4 and, saturated, 6.
; LAUNCH: block --global-size 32 --local-size 32 x32[32] f32[256]:0,2,4,6,8,12,16,100
; EXPECT 0: [0x76543210] * 32
define amdgpu_kernel void @block(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %x.at = getelementptr <8 x float>, ptr addrspace(1) %in, i32 %id
  %x = load <8 x float>, ptr addrspace(1) %x.at
  %y = call i32 @llvm.amdgcn.cvt.scalef32.pk8.fp4.f32(<8 x float> %x, float 5.0)
  %out.at = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %y, ptr addrspace(1) %out.at
  ret void
}

@tile = addrspace(3) global [32 x i32] poison

; LAUNCH: copy --global-size 32 --local-size 32 i32[32] i32[32]:100,101,...
; EXPECT 0: [131 - i for i in range(32)]
define amdgpu_kernel void @copy(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr i32, ptr addrspace(1) %in, i32 %id
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %id
  %own = getelementptr i32, ptr addrspace(3) @tile, i32 %id
  %mirror = sub i32 31, %id
  %other = getelementptr i32, ptr addrspace(3) @tile, i32 %mirror
  %from.next = getelementptr i32, ptr addrspace(1) %from, i32 1
  %own.next = getelementptr i32, ptr addrspace(3) %own, i32 1
  call void @llvm.amdgcn.global.load.async.to.lds.b32(ptr addrspace(1) %from.next, ptr addrspace(3) %own.next, i32 -4, i32 0)
  call void @llvm.amdgcn.s.wait.asynccnt(i16 0)
  call void @llvm.amdgcn.global.store.async.from.lds.b32(ptr addrspace(1) %to, ptr addrspace(3) %other, i32 0, i32 0)
  call void @llvm.amdgcn.s.wait.asynccnt(i16 0)
  ret void
}

; The layouts are those of CDNA5 ISA 7.12.2.
; LET: A = lambda m, k: (m * 7 + k * 3) % 11 - 5
; LET: B = lambda k, n: (k * 5 + n * n) % 7 - 3
; LET: depth = lambda lane, e: e // 8 * 16 + lane // 16 * 8 + e % 8
; LET: a = [A(lane % 16, depth(lane, e)) for lane in range(32) for e in range(16)]
; LET: b = [B(depth(lane, e), lane % 16) for lane in range(32) for e in range(16)]
; LAUNCH: product --global-size 32 --local-size 32 f32[256] f32[]:{a} f32[]:{b}
; EXPECT 0: [sum(A(lane // 16 * 8 + e, k) * B(k, lane % 16) for k in range(32)) - 1 \
;            for lane in range(32) for e in range(8)]
define amdgpu_kernel void @product(ptr addrspace(1) %out, ptr addrspace(1) %left, ptr addrspace(1) %right) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %x.at = getelementptr <16 x float>, ptr addrspace(1) %left, i32 %id
  %x = load <16 x float>, ptr addrspace(1) %x.at
  %y.at = getelementptr <16 x float>, ptr addrspace(1) %right, i32 %id
  %y = load <16 x float>, ptr addrspace(1) %y.at
  %a = fptrunc <16 x float> %x to <16 x half>
  %b = fptrunc <16 x float> %y to <16 x half>
  %d = call <8 x float> @llvm.amdgcn.wmma.f32.16x16x32.f16(i1 0, <16 x half> %a, i1 0, <16 x half> %b, i16 1, <8 x float> splat (float 1.0), i1 0, i1 0)
  %out.at = getelementptr <8 x float>, ptr addrspace(1) %out, i32 %id
  store <8 x float> %d, ptr addrspace(1) %out.at
  ret void
}

; llc does this with packed operations on bfloats, which take inline constants.
; LAUNCH: pairs --global-size 32 --local-size 32 f32[64] f32[64]:0,1,...
; EXPECT 0: [max(i * 0.5 + 1, 4) for i in range(64)]
define amdgpu_kernel void @pairs(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %x.at = getelementptr <2 x float>, ptr addrspace(1) %in, i32 %id
  %x = load <2 x float>, ptr addrspace(1) %x.at
  %short = fptrunc <2 x float> %x to <2 x bfloat>
  %half = fmul <2 x bfloat> %short, splat (bfloat 0.5)
  %sum = fadd <2 x bfloat> %half, splat (bfloat 1.0)
  %most = call <2 x bfloat> @llvm.maxnum.v2bf16(<2 x bfloat> %sum, <2 x bfloat> splat (bfloat 4.0))
  %y = fpext <2 x bfloat> %most to <2 x float>
  %out.at = getelementptr <2 x float>, ptr addrspace(1) %out, i32 %id
  store <2 x float> %y, ptr addrspace(1) %out.at
  ret void
}
