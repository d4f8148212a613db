; Tuples, phis and sums that accumulate in place are born where they are needed.
; RUN: cgen -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1200 %s -o - | FileCheck %s

; CHECK-LABEL: {{^}}tuple:
; CHECK-NOT: mov_b32
; CHECK: global_store_b128
define void @tuple(ptr addrspace(1) %out, i32 %a, i32 %b) {
  %x = xor i32 %a, %b
  %y = mul i32 %x, %a
  %z = sub i32 %y, %b
  %w = or i32 %z, %x
  %1 = insertelement <4 x i32> poison, i32 %w, i32 0
  %2 = insertelement <4 x i32> %1, i32 %x, i32 1
  %3 = insertelement <4 x i32> %2, i32 %z, i32 2
  %4 = insertelement <4 x i32> %3, i32 %y, i32 3
  store <4 x i32> %4, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: {{^}}products:
; CHECK: [[LOOP:\.LBB[0-9_]+]]:
; CHECK-NOT: v_{{(dual_)?}}mov_b32
; CHECK: v_wmma_f32_16x16x16_f16 [[SUM:v\[[0-9:]+\]]], v[{{[0-9:]+}}], v[{{[0-9:]+}}], [[SUM]]
; CHECK-NOT: v_{{(dual_)?}}mov_b32
; CHECK: s_cbranch_{{.*}} [[LOOP]]
define <8 x float> @products(<8 x float> %start, <8 x half> %a, <8 x half> %b, i32 inreg %count) {
entry:
  br label %loop
loop:
  %sum = phi <8 x float> [%start, %entry], [%next, %loop]
  %i = phi i32 [0, %entry], [%i.next, %loop]
  %next = call <8 x float> @llvm.amdgcn.wmma.f32.16x16x16.f16(<8 x half> %a, <8 x half> %b, <8 x float> %sum)
  %i.next = add i32 %i, 1
  %again = icmp ult i32 %i.next, %count
  br i1 %again, label %loop, label %done
done:
  ret <8 x float> %next
}

; A value that lives across a call is born in a register that the call keeps.
; CHECK-LABEL: {{^}}across_call:
; CHECK: v_mul_lo_u32 v40,
; CHECK: s_swappc_b64
; CHECK: v_xor_b32_e32 v0, {{v0, v40|v40, v0}}
declare i32 @outside(i32)
define i32 @across_call(i32 %a, i32 %b) {
  %kept = mul i32 %a, %b
  %got = call i32 @outside(i32 %a)
  %both = xor i32 %got, %kept
  ret i32 %both
}
