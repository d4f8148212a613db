; A flat access goes to the memory that its base lies in. Only `inbounds` promises that this is the
; memory of the whole address; under `nusw` the base may lie before the start of LDS.
; LAUNCH: detour --global-size 1 --local-size 1 i32[1] i64:-16 i32:1
; EXPECT 0: [5]

@word = internal addrspace(3) global i32 poison

define amdgpu_kernel void @detour(ptr %out, i64 %back, i32 %is.local) {
  store i32 5, ptr addrspace(3) @word
  %chosen = trunc i32 %is.local to i1
  %start = select i1 %chosen, ptr addrspacecast (ptr addrspace(3) @word to ptr), ptr %out
  %before = getelementptr i8, ptr %start, i64 %back
  %again = getelementptr nusw i8, ptr %before, i64 16
  %value = load i32, ptr %again
  store i32 %value, ptr %out
  ret void
}
