; Pairs of floats in one instruction, with swapped, splat and negated sources; literals and halves in
; a multiply-add; clamps and medians.
; LET: xs = [(i - 60) / 16 for i in range(128)]
; LET: rows = [xs[i:i + 4] for i in range(0, 128, 4)]
; LET: clamp = lambda x, low, high: min(max(x, low), high)
; LAUNCH: pairs --global-size 32 --local-size 32 f32[]:{xs} f32[128] f32:1.5
; EXPECT 1: [y for a, b, c, d in rows for y in (b * 1.5 - c + 2, a * 1.5 - c + 2, d * 1.5 - a + 3, 9 + 1.5 * a - d)]
; LAUNCH: singles --global-size 32 --local-size 32 f32[]:{xs} f32[128]
; EXPECT 1: [y for a, b, c, d in rows for y in (c * d + 9 - 10 * a, b * -abs(c) + d, clamp(a * -b + 1.0, 0, 1), clamp(d, -1, 2.5))]

define amdgpu_kernel void @pairs(ptr addrspace(1) %in, ptr addrspace(1) %out, float %scale) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr <4 x float>, ptr addrspace(1) %in, i32 %id
  %row = load <4 x float>, ptr addrspace(1) %from
  %mixed = shufflevector <4 x float> %row, <4 x float> poison, <4 x i32> <i32 1, i32 0, i32 3, i32 0>
  %other = shufflevector <4 x float> %row, <4 x float> poison, <4 x i32> <i32 2, i32 2, i32 0, i32 3>
  %first = insertelement <4 x float> poison, float %scale, i32 0
  %scales = shufflevector <4 x float> %first, <4 x float> poison, <4 x i32> zeroinitializer
  %product = fmul contract <4 x float> %mixed, %scales
  %difference = fsub contract <4 x float> %product, %other
  %sum = fadd <4 x float> %difference, <float 2.0, float 2.0, float 3.0, float 9.0>
  %to = getelementptr <4 x float>, ptr addrspace(1) %out, i32 %id
  store <4 x float> %sum, ptr addrspace(1) %to
  ret void
}

define amdgpu_kernel void @singles(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr <4 x float>, ptr addrspace(1) %in, i32 %id
  %row = load <4 x float>, ptr addrspace(1) %from
  %a = extractelement <4 x float> %row, i32 0
  %b = extractelement <4 x float> %row, i32 1
  %c = extractelement <4 x float> %row, i32 2
  %d = extractelement <4 x float> %row, i32 3
  %plus.literal = call float @llvm.fma.f32(float %c, float %d, float 9.0)
  %minus.a = fneg float %a
  %times.literal = call float @llvm.fma.f32(float %minus.a, float 10.0, float %plus.literal)

  %halves = fptrunc <4 x float> %row to <4 x half>
  %bits = bitcast <4 x half> %halves to i64
  %hidden = call i64 asm "", "=v,0"(i64 %bits)
  %opaque = bitcast i64 %hidden to <4 x half>
  %b.half = extractelement <4 x half> %opaque, i32 1
  %c.half = extractelement <4 x half> %opaque, i32 2
  %c.size = call half @llvm.fabs.f16(half %c.half)
  %b.wide = fpext half %b.half to float
  %c.wide = fpext half %c.size to float
  %c.minus = fneg float %c.wide
  %from.halves = call float @llvm.fma.f32(float %b.wide, float %c.minus, float %d)

  %minus.b = fneg float %b
  %unbounded = call float @llvm.fma.f32(float %a, float %minus.b, float 1.0)
  %positive = call float @llvm.maxnum.f32(float %unbounded, float 0.0)
  %clamped = call float @llvm.minnum.f32(float %positive, float 1.0)
  %above = call float @llvm.maxnum.f32(float %d, float -1.0)
  %median = call float @llvm.minnum.f32(float %above, float 2.5)

  %one = insertelement <4 x float> poison, float %times.literal, i32 0
  %two = insertelement <4 x float> %one, float %from.halves, i32 1
  %three = insertelement <4 x float> %two, float %clamped, i32 2
  %four = insertelement <4 x float> %three, float %median, i32 3
  %to = getelementptr <4 x float>, ptr addrspace(1) %out, i32 %id
  store <4 x float> %four, ptr addrspace(1) %to
  ret void
}
