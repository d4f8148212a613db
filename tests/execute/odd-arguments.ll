; Both compilers split odd types into the same words, and return a large result in the same memory.
; LINK: inputs/odd-arguments.ll
; LAUNCH: caller --global-size 1 --local-size 1 i32[40] i8:-3
; EXPECT 0: [-3, 1, 200, 6, 0x3e00, 9, 0x4100, 5] + [0] * 31 + [77]

declare hidden <40 x i32> @spread(i8 signext, i1, <3 x i8>, <3 x i16>, half, { i48, <2 x half> })

define amdgpu_kernel void @caller(ptr addrspace(1) %out, i8 %byte) {
  %all = call <40 x i32> @spread(i8 signext %byte, i1 true, <3 x i8> <i8 1, i8 2, i8 200>,
                                 <3 x i16> <i16 4, i16 5, i16 6>, half 1.5,
                                 { i48, <2 x half> } { i48 u0x900000005, <2 x half> <half 1.0, half 2.5> })
  store <40 x i32> %all, ptr addrspace(1) %out, align 4
  ret void
}
