; The descriptor's mode decides whether a denormal survives.
; LAUNCH: keeps --global-size 1 --local-size 1 f32[]:{2 ** -126}
; EXPECT 0: [2 ** -128]
; LAUNCH: flushes --global-size 1 --local-size 1 f32[]:{2 ** -126}
; EXPECT 0: [0]

define amdgpu_kernel void @keeps(ptr addrspace(1) %at) {
  %x = load float, ptr addrspace(1) %at
  %quarter = fmul float %x, 0.25
  store float %quarter, ptr addrspace(1) %at
  ret void
}

define amdgpu_kernel void @flushes(ptr addrspace(1) %at) "denormal-fp-math-f32"="preserve-sign,preserve-sign" {
  %x = load float, ptr addrspace(1) %at
  %quarter = fmul float %x, 0.25
  %result = call float @llvm.canonicalize.f32(float %quarter)
  store float %result, ptr addrspace(1) %at
  ret void
}
