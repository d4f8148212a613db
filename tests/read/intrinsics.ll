; Generic intrinsics become operators, hints vanish, and metadata becomes flags.
; RUN: cgen -mcpu=gfx1200 -print-after=read -stop-after=read %s 2>&1 | FileCheck %s
; RUN: llvm-as %s -o - | cgen -mcpu=gfx1200 -print-after=read -stop-after=read 2>&1 | FileCheck %s

; CHECK-LABEL: @overflow
; CHECK: [[SUM:%[0-9]+]]: i32 = add %1, %2
; CHECK: [[DOWN:%[0-9]+]]: i1 = icmp [[SUM]], %1 slt
; CHECK: [[NEGATIVE:%[0-9]+]]: i1 = icmp %2, 0 slt
; CHECK: [[FLAG:%[0-9]+]]: i1 = xor [[DOWN]], [[NEGATIVE]]
; CHECK: compose [[SUM]], [[FLAG]]
define { i32, i1 } @overflow(i32 %a, i32 %b) {
  %r = call { i32, i1 } @llvm.sadd.with.overflow.i32(i32 %a, i32 %b)
  ret { i32, i1 } %r
}

; CHECK-LABEL: @hints
; CHECK: parameter #1
; CHECK-NEXT: ctlz %1 nonzero
; CHECK-NEXT: return
define i32 @hints(i32 %a, i1 %c) {
  call void @llvm.assume(i1 %c)
  %e = call i32 @llvm.expect.i32(i32 %a, i32 1)
  %r = call i32 @llvm.ctlz.i32(i32 %e, i1 true)
  ret i32 %r
}

; CHECK: ; !reqd_work_group_size = 64;1;1
; CHECK-LABEL: @memory
; CHECK: load %1 space 1 align 4 nontemporal invariant
; CHECK: fdiv {{.*}} ulp 2.5 arcp
; CHECK: atomic {{.*}} usub_sat space 0 align 4 monotonic "agent" !some.mark !noalias.addrspace.5
; CHECK: [[OLD:%[0-9]+]]: i32 = compare_swap %1, 1, 2 space 1 align 4 acq_rel ""
; CHECK: icmp [[OLD]], 1 eq
; CHECK: memcpy %1, %2, 9 space 1 align 2 volatile
; CHECK: read_register "name"
define void @memory(ptr addrspace(1) %p, ptr %q) !reqd_work_group_size !3 {
  %v = load float, ptr addrspace(1) %p, !invariant.load !{}, !nontemporal !0
  %d = fdiv arcp float 1.0, %v, !fpmath !1
  %a = atomicrmw usub_sat ptr %q, i32 1 syncscope("agent") monotonic, !noalias.addrspace !2, !some.mark !{}
  %c = cmpxchg ptr addrspace(1) %p, i32 1, i32 2 release acquire
  call void @llvm.memcpy.p1.p0.i32(ptr addrspace(1) align 8 %p, ptr align 2 %q, i32 9, i1 true)
  %r = call i32 @llvm.read_register.i32(metadata !4)
  ret void
}

; CHECK-LABEL: @obsolete
; CHECK: atomic %1, 7 uinc_wrap space 1 align 4 acquire "agent" {{.*}}!amdgpu.no.fine.grained.memory{{.*}} volatile
; CHECK: float = ldexp %2,
define float @obsolete(ptr addrspace(1) %p, float %x) {
  %n = call i32 @llvm.amdgcn.atomic.inc.i32.p1(ptr addrspace(1) %p, i32 7, i32 4, i32 0, i1 true)
  %r = call float @llvm.amdgcn.ldexp.f32(float %x, i32 %n)
  ret float %r
}

; Only the elements that the mask has on are touched, and a later phi names the new last block.
; CHECK-LABEL: @masked
; CHECK: [[ON:%[0-9]+]]: i1 = extract_element %2, 1
; CHECK-NEXT: branch [[ON]] to [[GUARDED:b[0-9]+]], [[AFTER:b[0-9]+]]
; CHECK: [[GUARDED]]:
; CHECK-NEXT: [[PLACE:%[0-9]+]]: ptr = pointer_add %1, 2
; CHECK-NEXT: [[LOADED:%[0-9]+]]: i16 = load [[PLACE]] space 0 align 2
; CHECK: [[AFTER]]:
; CHECK-NEXT: phi [[LOADED]],
define <2 x i16> @masked(ptr %p, <2 x i1> %mask) {
entry:
  %v = call <2 x i16> @llvm.masked.load.v2i16.p0(ptr align 4 %p, <2 x i1> %mask, <2 x i16> poison)
  br label %next
next:
  %r = phi <2 x i16> [ %v, %entry ]
  ret <2 x i16> %r
}

!0 = !{i32 1}
!1 = !{float 2.5}
!2 = !{i32 5, i32 6}
!3 = !{i32 64, i32 1, i32 1}
!4 = !{!"name"}
