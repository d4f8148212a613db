; Variables, aliases and functions of every linkage give the same object directly and through
; assembly, and a loadable object with the relocations that a loader takes.
; RUN: for cpu in gfx700 gfx802 gfx900 gfx90a gfx942 gfx1030 gfx1100 gfx1200 gfx12-generic; do \
; RUN:   %S/Inputs/same-bytes %s -mcpu=$cpu || exit 1; done
; RUN: %S/Inputs/same-bytes %s -mcpu=gfx90a -mattr=+xnack,-sramecc
; RUN: cgen -mcpu=gfx900 %s -o - | FileCheck %s
; RUN: cgen -mcpu=gfx900 %s -filetype=hsaco -o %t.hsaco
; RUN: llvm-readelf --file-header --relocs --dyn-syms %t.hsaco | FileCheck %s -check-prefix=LOADABLE

; CHECK-DAG: outside@gotpcrel32@lo+4
; CHECK-DAG: helper@rel32@lo+4
; CHECK-DAG: .Ltable@rel32@hi+12
; CHECK:     .section .data.rel.ro
; CHECK:     .quad counter+4
; CHECK:     .section mixed,"aw"
; CHECK:     .set second, counter+4

; LOADABLE:     Type: DYN
; LOADABLE-DAG: R_AMDGPU_RELATIVE64
; LOADABLE-DAG: R_AMDGPU_ABS64 {{.*}} outside + 0
; LOADABLE:     Symbol table '.dynsym'
; LOADABLE-NOT: helper
; LOADABLE-DAG: FUNC GLOBAL PROTECTED {{.*}} run
; LOADABLE-DAG: 64 OBJECT GLOBAL DEFAULT {{.*}} run.kd

@table = private addrspace(4) constant [5 x i8] c"\01\02\03\04\05"
@counter = addrspace(1) global [2 x i32] [i32 1, i32 2]
@cleared = weak protected addrspace(1) global [1000 x i32] zeroinitializer, align 64
@pointers = addrspace(4) constant { i32, ptr addrspace(1) } { i32 7, ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @counter, i64 4) }
@fixed = addrspace(1) constant i32 1, section "mixed"
@changing = addrspace(1) global i32 2, section "mixed"
@outside = external addrspace(1) global i32
@second = alias i32, ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @counter, i64 4)

define internal i32 @helper(i32 %index) noinline {
  %at = getelementptr i8, ptr addrspace(4) @table, i32 %index
  %byte = load i8, ptr addrspace(4) %at
  %word = zext i8 %byte to i32
  ret i32 %word
}

define amdgpu_kernel void @run() {
  %index = load i32, ptr addrspace(1) @outside
  %word = call i32 @helper(i32 %index)
  store i32 %word, ptr addrspace(1) @second
  store i32 %word, ptr addrspace(1) @cleared
  ret void
}
