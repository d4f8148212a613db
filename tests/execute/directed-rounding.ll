; Truncation to half in each direction, from the smallest denormal to past the largest number.
; CGEN: -O2
; LET: a = [1, 1.0001, 1.0009, -1.0001, -1.0009, 1e-10, -1e-10, 1e6, -1e6]
; LAUNCH: round --global-size 9 --local-size 9 f32[]:{a} u16[36]
; EXPECT 1: [0x3c00, 0x3c00, 0x3c00, 0x3c00, \
;            0x3c01, 0x3c00, 0x3c00, 0x3c00, 0x3c01, 0x3c00, 0x3c00, 0x3c01, \
;            0xbc00, 0xbc01, 0xbc00, 0xbc00, 0xbc00, 0xbc01, 0xbc00, 0xbc01, \
;            1, 0, 0, 0, 0x8000, 0x8001, 0x8000, 0x8000, \
;            0x7c00, 0x7bff, 0x7bff, 0x7c00, 0xfbff, 0xfc00, 0xfbff, 0xfc00]

define amdgpu_kernel void @round(ptr addrspace(1) %in, ptr addrspace(1) %rows) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %slot = getelementptr float, ptr addrspace(1) %in, i32 %id
  %x = load float, ptr addrspace(1) %slot
  %out = getelementptr [4 x half], ptr addrspace(1) %rows, i32 %id
  %upward = call half @llvm.fptrunc.round.f16.f32(float %x, metadata !"round.upward")
  %upward.at = getelementptr half, ptr addrspace(1) %out, i32 0
  store half %upward, ptr addrspace(1) %upward.at
  %downward = call half @llvm.fptrunc.round.f16.f32(float %x, metadata !"round.downward")
  %downward.at = getelementptr half, ptr addrspace(1) %out, i32 1
  store half %downward, ptr addrspace(1) %downward.at
  %towardzero = call half @llvm.fptrunc.round.f16.f32(float %x, metadata !"round.towardzero")
  %towardzero.at = getelementptr half, ptr addrspace(1) %out, i32 2
  store half %towardzero, ptr addrspace(1) %towardzero.at
  %tonearest = call half @llvm.fptrunc.round.f16.f32(float %x, metadata !"round.tonearest")
  %tonearest.at = getelementptr half, ptr addrspace(1) %out, i32 3
  store half %tonearest, ptr addrspace(1) %tonearest.at
  ret void
}
