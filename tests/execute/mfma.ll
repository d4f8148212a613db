; A 16 by 16 matrix product on MFMA.
; TARGETS: gfx908 gfx90a gfx942 gfx950
; LET: a = [[(3 * i + 5 * k) % 7 - 3 for k in range(16)] for i in range(16)]
; LET: b = [[(k * j + j) % 5 - 1 for j in range(16)] for k in range(16)]
; LET: d = [[1 + sum(a[i][k] * b[k][j] for k in range(16)) for j in range(16)] for i in range(16)]
; LET: lanes = [(lane % 16, lane // 16) for lane in range(wave)]
; LAUNCH: product --global-size {wave} --local-size {wave} f32[{4 * wave}] \
;         f32[]:{[a[i][k] for i, group in lanes for k in range(4 * group, 4 * group + 4)]} \
;         f32[]:{[b[k][j] for j, group in lanes for k in range(4 * group, 4 * group + 4)]}
; EXPECT 0: [d[4 * group + item][j] for j, group in lanes for item in range(4)]

define amdgpu_kernel void @product(ptr addrspace(1) %d, ptr addrspace(1) %a, ptr addrspace(1) %b) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %a.at = getelementptr <4 x float>, ptr addrspace(1) %a, i32 %id
  %b.at = getelementptr <4 x float>, ptr addrspace(1) %b, i32 %id
  %d.at = getelementptr <4 x float>, ptr addrspace(1) %d, i32 %id
  %a.wide = load <4 x float>, ptr addrspace(1) %a.at
  %b.wide = load <4 x float>, ptr addrspace(1) %b.at
  %x = fptrunc <4 x float> %a.wide to <4 x half>
  %y = fptrunc <4 x float> %b.wide to <4 x half>
  %result = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x16f16(<4 x half> %x, <4 x half> %y, <4 x float> splat (float 1.0), i32 0, i32 0, i32 0)
  store <4 x float> %result, ptr addrspace(1) %d.at
  ret void
}
