; A 16 by 16 matrix product on WMMA, where both halves of the wave hold all of A and B.
; TARGETS: gfx1100 gfx1151
; LET: a = [[(3 * i + 5 * k) % 7 - 3 for k in range(16)] for i in range(16)]
; LET: b = [[(k * j + j) % 5 - 1 for j in range(16)] for k in range(16)]
; LET: d = [[1 + sum(a[i][k] * b[k][j] for k in range(16)) for j in range(16)] for i in range(16)]
; LET: lanes = [(lane % 16, lane // 16) for lane in range(wave)]
; LAUNCH: product --global-size {wave} --local-size {wave} f32[{8 * wave}] \
;         f32[]:{[a[i][k] for i, group in lanes for k in range(16)]} \
;         f32[]:{[b[k][j] for j, group in lanes for k in range(16)]}
; EXPECT 0: [d[2 * item + group][j] for j, group in lanes for item in range(8)]

define amdgpu_kernel void @product(ptr addrspace(1) %d, ptr addrspace(1) %a, ptr addrspace(1) %b) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %a.at = getelementptr <16 x float>, ptr addrspace(1) %a, i32 %id
  %b.at = getelementptr <16 x float>, ptr addrspace(1) %b, i32 %id
  %d.at = getelementptr <8 x float>, ptr addrspace(1) %d, i32 %id
  %a.wide = load <16 x float>, ptr addrspace(1) %a.at
  %b.wide = load <16 x float>, ptr addrspace(1) %b.at
  %x = fptrunc <16 x float> %a.wide to <16 x half>
  %y = fptrunc <16 x float> %b.wide to <16 x half>
  %result = call <8 x float> @llvm.amdgcn.wmma.f32.16x16x16.f16.v8f32.v16f16(<16 x half> %x, <16 x half> %y, <8 x float> splat (float 1.0))
  store <8 x float> %result, ptr addrspace(1) %d.at
  ret void
}
