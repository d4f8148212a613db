; Two chains that the source computes one after the other run side by side, and so are issued in pairs.
; RUN: cgen -mcpu=gfx1100 -verify-machineinstrs < %s | FileCheck %s

; CHECK-COUNT-5: v_dual_{{.*}} :: v_dual_
define <2 x float> @chains(float %a0, float %b0) {
  %a1 = fadd float %a0, %a0
  %a2 = fmul float %a1, %a0
  %a3 = fadd float %a2, %a0
  %a4 = fmul float %a3, %a0
  %a5 = fadd float %a4, %a0
  %a6 = fmul float %a5, %a0
  %a7 = fadd float %a6, %a0
  %a8 = fmul float %a7, %a0
  %a9 = fadd float %a8, %a0
  %a10 = fmul float %a9, %a0
  %b1 = fadd float %b0, %b0
  %b2 = fmul float %b1, %b0
  %b3 = fadd float %b2, %b0
  %b4 = fmul float %b3, %b0
  %b5 = fadd float %b4, %b0
  %b6 = fmul float %b5, %b0
  %b7 = fadd float %b6, %b0
  %b8 = fmul float %b7, %b0
  %b9 = fadd float %b8, %b0
  %b10 = fmul float %b9, %b0
  %first = insertelement <2 x float> poison, float %a10, i32 0
  %both = insertelement <2 x float> %first, float %b10, i32 1
  ret <2 x float> %both
}
