; The comparison of random programs catches faults that are planted in the code of this kernel,
; which stands in for that of seed 2, and it says how to repeat them.
; RUN: flags=$(random-programs --first 2 --print | sed -n '1s/;\|-O.//gp')
; RUN: cgen $flags %s -o right.s
; RUN: build() { cgen-mc $flags -filetype=obj -o code.o - && ld.lld -shared code.o -o code.hsaco; }
; RUN: judge() { random-programs --first 2 --source %s --code code.hsaco; }

; RUN: build < right.s && judge | FileCheck %s --check-prefix=RIGHT
; RIGHT: 1 passed, 0 failed

; RUN: sed 's/v_xor_b32/v_or_b32/' right.s | build
; RUN: not judge | FileCheck %s --check-prefix=WRONG
; WRONG: seed 2 ({{.*}}): difference: slice {{.*}} where the host has
; WRONG-NEXT: llc's code: as on the host
; WRONG-NEXT: random-programs --scale 1 --first 2
; WRONG-NEXT: 0 passed, 1 failed

; RUN: sed '/s_wait/d' right.s | build
; RUN: not judge | FileCheck %s --check-prefix=HASTY
; HASTY: seed 2 ({{.*}}): simulator:

define amdgpu_kernel void @kernel2(ptr addrspace(1) %in, ptr addrspace(1) %out, i32 %first,
                                   i32 %second, i64 %wide, i16 %narrow) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %mixed = xor i32 %id, -559038737
  %place = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %mixed, ptr addrspace(1) %place
  ret void
}
