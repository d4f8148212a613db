; inreg arguments, narrow ones and several results agree with llc's in both directions. Where scratch
; is a buffer, llc's callers and callees disagree on inreg among themselves.
; TARGETS: gfx942 gfx1100 gfx1200 gfx1200:+wavefrontsize64
; LINK: inputs/scalar-callee.ll
; LAUNCH: in_registers --global-size 40 --local-size 40 i64[40] i32:100
; EXPECT 0: [-i + 106 + 9 + (256 - i) % 256 for i in range(40)]

declare { i64, <2 x i16>, i8 } @scalars(<6 x i32> inreg, i8 signext, <2 x i16>)

define amdgpu_kernel void @in_registers(ptr addrspace(1) %out, i32 %n) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %narrow = trunc i32 %id to i8
  %small = sub i8 0, %narrow
  %words = insertelement <6 x i32> <i32 1, i32 2, i32 3, i32 4, i32 5, i32 6>, i32 %n, i32 0
  %results = call { i64, <2 x i16>, i8 } @scalars(<6 x i32> inreg %words, i8 signext %small, <2 x i16> <i16 8, i16 9>)
  %total = extractvalue { i64, <2 x i16>, i8 } %results, 0
  %pair = extractvalue { i64, <2 x i16>, i8 } %results, 1
  %byte = extractvalue { i64, <2 x i16>, i8 } %results, 2
  %half = extractelement <2 x i16> %pair, i32 0
  %a = zext i16 %half to i64
  %b = zext i8 %byte to i64
  %c = add i64 %total, %a
  %sum = add i64 %c, %b
  %at = getelementptr i64, ptr addrspace(1) %out, i32 %id
  store i64 %sum, ptr addrspace(1) %at
  ret void
}
