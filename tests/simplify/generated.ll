; IR as a JIT writes it ends up with no scratch, no flat access and no call.
; RUN: cgen -mcpu=gfx1200 %S/../execute/generated-reduction.ll -o - | FileCheck %s \
; RUN:   --implicit-check-not=flat_load --implicit-check-not=flat_store \
; RUN:   --implicit-check-not=scratch_load --implicit-check-not=s_swappc
; RUN: cgen -mcpu=gfx1200 %S/../execute/private-arrays.ll -o - | FileCheck %s

; CHECK: global_load
; CHECK: .private_segment_fixed_size: 0
