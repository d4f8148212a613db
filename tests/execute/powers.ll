; A negative base has a power only for a whole exponent, whose parity gives the sign.
; CGEN: -O2
; LET: x = [2, -2, -2, -0.5, 1, 0, 9, -1]
; LET: y = [0.5, 3, 4, -1, 1e30, 0, -1.5, 2 ** 25]
; LAUNCH: power --global-size 8 --local-size 8 f32[]:{x} f32[]:{y}
; NEAR 0: [pow(a, b) for a, b in zip(x, y)]

define amdgpu_kernel void @power(ptr addrspace(1) %bases, ptr addrspace(1) %exponents) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %base.at = getelementptr float, ptr addrspace(1) %bases, i32 %id
  %exponent.at = getelementptr float, ptr addrspace(1) %exponents, i32 %id
  %base = load float, ptr addrspace(1) %base.at
  %exponent = load float, ptr addrspace(1) %exponent.at
  %power = call float @llvm.pow.f32(float %base, float %exponent)
  store float %power, ptr addrspace(1) %base.at
  ret void
}
