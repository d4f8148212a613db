; Names stay names in assembly and in metadata, whatever they look like.
; RUN: %S/Inputs/same-bytes %s -mcpu=gfx1200
; RUN: cgen -mcpu=gfx1200 %s -filetype=obj -o - | llvm-readelf --notes - | FileCheck %s

; CHECK-DAG: .name: !str 'true'
; CHECK-DAG: .name: !str '12'
; CHECK-DAG: .name: 'a: b # c; d'
; CHECK-DAG: .symbol: {{.*}}say 'größe'; // now.kd

@v0 = addrspace(1) global i32 0
@exec = addrspace(1) global i32 0
@abs = addrspace(1) global i32 0
@"two\0Alines" = addrspace(1) global i32 0
@"at,\22back\5Cslash" = addrspace(1) global i32 0
@0 = internal addrspace(1) global i32 0

define amdgpu_kernel void @"say 'größe'; // now"(i32 %"true", i32 %"12", i32 %"a: b # c; d",
                                                     i32 %"\0A.end_amdgpu_metadata") {
  store volatile i32 %"true", ptr addrspace(1) @v0
  store volatile i32 %"true", ptr addrspace(1) @exec
  store volatile i32 %"true", ptr addrspace(1) @abs
  store volatile i32 %"true", ptr addrspace(1) @"two\0Alines"
  store volatile i32 %"true", ptr addrspace(1) @"at,\22back\5Cslash"
  store volatile i32 %"true", ptr addrspace(1) @0
  ret void
}
