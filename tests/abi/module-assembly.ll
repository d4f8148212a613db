; A module's own assembly can define a function that its kernels call.
; RUN: %S/Inputs/same-bytes %s -mcpu=gfx900
; RUN: cgen -mcpu=gfx900 %s -filetype=hsaco -o %t.hsaco
; RUN: cgen-run %t.hsaco run --global-size 1 --local-size 1 'i32[1]' | FileCheck %s

; CHECK: argument 0: 42

module asm ".set answer, 6 * 7"
module asm ".globl by_hand"
module asm ".p2align 2"
module asm "by_hand: s_waitcnt 0"
module asm "  v_mov_b32 v0, answer"
module asm "  s_setpc_b64 s[30:31]"

declare hidden i32 @by_hand()

define amdgpu_kernel void @run(ptr addrspace(1) %out) {
  %answer = call i32 @by_hand()
  store i32 %answer, ptr addrspace(1) %out
  ret void
}
