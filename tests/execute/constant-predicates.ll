; The predicates `false` and `true` hold never and always, for NaNs too. No instruction has them.
; LAUNCH: compare --global-size 1 --local-size 1 i32[4] i32:2143289344
; EXPECT 0: [0, 1, 1, 1]

define amdgpu_kernel void @compare(ptr addrspace(1) %out, float %nan) {
  %never = fcmp false float %nan, 1.0
  %always = fcmp true float %nan, %nan
  %pair = insertelement <2 x float> zeroinitializer, float %nan, i32 0
  %both = fcmp true <2 x float> %pair, zeroinitializer
  %last = shufflevector <2 x i1> %both, <2 x i1> poison, <4 x i32> <i32 0, i32 0, i32 0, i32 1>
  %three = insertelement <4 x i1> %last, i1 %always, i32 1
  %four = insertelement <4 x i1> %three, i1 %never, i32 0
  %words = zext <4 x i1> %four to <4 x i32>
  store <4 x i32> %words, ptr addrspace(1) %out
  ret void
}
