; Small floats with a scale: which bytes are read and kept, ties, saturation, and interleaving.
; Only a scale's exponent counts, so 5 scales by 4.
; TARGETS: gfx950
; LET: fp4 = [0, 0.5, 1, 1.5, 2, 3, 4, 6]
; LET: fp6 = [n / 8 for n in range(16)] + [2 + n / 4 for n in range(8)] + [4 + n / 2 for n in range(8)]
; LET: words = lambda codes: [sum(c << 6 * n for n, c in enumerate(codes)) >> 32 * w & 0xffffffff \
;                             for w in range(6)]
;
; As fp8, 0x38 is 1, 0xc4 is -3 and 0x01 is 2 to the -9. As bf8, 0xc4 is -4.
; LAUNCH: widen --global-size 1 --local-size 1 f32[8] x32:0x01c438d3 f32:5
; EXPECT 0: [4 * x for x in (-3, 2 ** -9, -fp4[5], 1, fp4[3], -fp4[5], -4)] + [0]
;
; 10 and -100 become 2.5 and -25. Ties go to 2 in fp4 and to -24 in fp8; fp4 ends at -6.
; LAUNCH: narrow --global-size 1 --local-size 1 x32[4] f32:10 f32:-100 f32:5
; EXPECT 0: [0xdc421111, 0x11f41111, 0x1111ce41, 0xf4111111]
;
; LAUNCH: widen_many --global-size 1 --local-size 1 f32[32] u32[]:{words(range(1, 64, 2))} f32:0.5
; EXPECT 0: [sign * x / 2 for sign in (1, -1) for x in fp6[1::2]]
; LAUNCH: narrow_many --global-size 1 --local-size 1 u32[6] \
;         f32[]:{[4 * x for x in fp6[:16]] + [-4 * x for x in fp6[16:]]} f32:5
; EXPECT 0: words([code for n in range(16) for code in (n, 48 + n)])

define amdgpu_kernel void @widen(ptr addrspace(1) %out, i32 %bits, float %scale) {
  %pair = call <2 x float> @llvm.amdgcn.cvt.scalef32.pk.f32.fp8(i32 %bits, float %scale, i1 true)
  %nibbles = call <2 x half> @llvm.amdgcn.cvt.scalef32.pk.f16.fp4(i32 %bits, float %scale, i32 0)
  %halves = call <2 x half> @llvm.amdgcn.cvt.scalef32.f16.fp8(<2 x half> %nibbles, i32 %bits, float %scale, i32 1, i1 false)
  %one = call float @llvm.amdgcn.cvt.scalef32.f32.bf8(i32 %bits, float %scale, i32 2)
  %four = shufflevector <2 x half> %halves, <2 x half> %nibbles, <4 x i32> <i32 1, i32 0, i32 2, i32 3>
  %wide = fpext <4 x half> %four to <4 x float>
  %second = getelementptr float, ptr addrspace(1) %out, i32 2
  %third = getelementptr float, ptr addrspace(1) %out, i32 6
  store <2 x float> %pair, ptr addrspace(1) %out
  store <4 x float> %wide, ptr addrspace(1) %second, align 4
  store float %one, ptr addrspace(1) %third
  ret void
}

define amdgpu_kernel void @narrow(ptr addrspace(1) %out, float %a, float %b, float %scale) {
  %low = insertelement <2 x float> poison, float %a, i32 0
  %both = insertelement <2 x float> %low, float %b, i32 1
  %halves = fptrunc <2 x float> %both to <2 x half>
  %brains = fptrunc <2 x float> %both to <2 x bfloat>
  %fp8 = call <2 x i16> @llvm.amdgcn.cvt.scalef32.pk.fp8.f32(<2 x i16> splat (i16 u0x1111), float %a, float %b, float %scale, i1 true)
  %fp4 = call i32 @llvm.amdgcn.cvt.scalef32.pk.fp4.f32(i32 u0x11111111, float %a, float %b, float %scale, i32 2)
  %bf8 = call <2 x i16> @llvm.amdgcn.cvt.scalef32.pk.bf8.f16(<2 x i16> splat (i16 u0x1111), <2 x half> %halves, float %scale, i1 false)
  %last = call i32 @llvm.amdgcn.cvt.scalef32.pk.fp4.bf16(i32 u0x11111111, <2 x bfloat> %brains, float %scale, i32 3)
  %second = getelementptr i32, ptr addrspace(1) %out, i32 1
  %third = getelementptr i32, ptr addrspace(1) %out, i32 2
  %fourth = getelementptr i32, ptr addrspace(1) %out, i32 3
  store <2 x i16> %fp8, ptr addrspace(1) %out
  store i32 %fp4, ptr addrspace(1) %second
  store <2 x i16> %bf8, ptr addrspace(1) %third
  store i32 %last, ptr addrspace(1) %fourth
  ret void
}

define amdgpu_kernel void @widen_many(ptr addrspace(1) %out, ptr addrspace(1) %in, float %scale) {
  %bits = load <6 x i32>, ptr addrspace(1) %in, align 4
  %wide = call <32 x float> @llvm.amdgcn.cvt.scalef32.pk32.f32.fp6(<6 x i32> %bits, float %scale)
  store <32 x float> %wide, ptr addrspace(1) %out, align 4
  ret void
}

define amdgpu_kernel void @narrow_many(ptr addrspace(1) %out, ptr addrspace(1) %in, float %scale) {
  %rest = getelementptr float, ptr addrspace(1) %in, i32 16
  %even = load <16 x float>, ptr addrspace(1) %in, align 4
  %odd = load <16 x float>, ptr addrspace(1) %rest, align 4
  %bits = call <6 x i32> @llvm.amdgcn.cvt.scalef32.2xpk16.fp6.f32(<16 x float> %even, <16 x float> %odd, float %scale)
  store <6 x i32> %bits, ptr addrspace(1) %out, align 4
  ret void
}
