; Arguments marked inreg arrive in registers, and the others still come from memory.
; TARGETS: gfx90a gfx942
; LAUNCH: sum --global-size 1 --local-size 1 i64[1] i16:-3 i8:5 i64:0x100000000 i32:70
; EXPECT 0: [-3 + 5 + 0x100000000 + 70]

define amdgpu_kernel void @sum(ptr addrspace(1) inreg %out, i16 inreg %a, i8 inreg %b, i64 inreg %c, i32 %d) {
  %a.wide = sext i16 %a to i64
  %b.wide = zext i8 %b to i64
  %d.wide = zext i32 %d to i64
  %ab = add i64 %a.wide, %b.wide
  %cd = add i64 %c, %d.wide
  %all = add i64 %ab, %cd
  store i64 %all, ptr addrspace(1) %out
  ret void
}
