; Arguments narrower than a word, of odd sizes, in a structure and by reference.
; LAUNCH: mixed --global-size 1 --local-size 1 i8:-3 i8:1 i16:500 i8:1,2,3,0 i16:4,5,6,0 \
;         bytes:070000000800000009000a00 i32:11,12 i32[8]
; EXPECT 7: [-3, 1, 500, 3, 6, 8, 10, 12]

define amdgpu_kernel void @mixed(i8 %a, i1 %b, i16 %c, <3 x i8> %d, <3 x i16> %e,
                                 { i8, i32, [2 x i16] } %f, ptr addrspace(4) byref([2 x i32]) %g,
                                 ptr addrspace(1) %out) {
  %d2 = extractelement <3 x i8> %d, i32 2
  %e2 = extractelement <3 x i16> %e, i32 2
  %f2 = extractvalue { i8, i32, [2 x i16] } %f, 2, 1
  %g1 = getelementptr i32, ptr addrspace(4) %g, i32 1
  %w0 = sext i8 %a to i32
  %w1 = zext i1 %b to i32
  %w2 = zext i16 %c to i32
  %w3 = zext i8 %d2 to i32
  %w4 = zext i16 %e2 to i32
  %w5 = extractvalue { i8, i32, [2 x i16] } %f, 1
  %w6 = zext i16 %f2 to i32
  %w7 = load i32, ptr addrspace(4) %g1
  %v0 = insertelement <8 x i32> poison, i32 %w0, i32 0
  %v1 = insertelement <8 x i32> %v0, i32 %w1, i32 1
  %v2 = insertelement <8 x i32> %v1, i32 %w2, i32 2
  %v3 = insertelement <8 x i32> %v2, i32 %w3, i32 3
  %v4 = insertelement <8 x i32> %v3, i32 %w4, i32 4
  %v5 = insertelement <8 x i32> %v4, i32 %w5, i32 5
  %v6 = insertelement <8 x i32> %v5, i32 %w6, i32 6
  %v7 = insertelement <8 x i32> %v6, i32 %w7, i32 7
  store <8 x i32> %v7, ptr addrspace(1) %out
  ret void
}
