; Values that change places use a swap where the chip has one, and a spare register elsewhere.
; RUN: cgen -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 %s -o - | FileCheck --check-prefix=SWAP %s
; RUN: cgen -mtriple=amdgcn-amd-amdhsa -mcpu=gfx803 %s -o - | FileCheck --check-prefix=SPARE %s

; SWAP: v_swap_b32 {{v0, v1|v1, v0}}
; SWAP-NEXT: s_setpc_b64
; SPARE: v_mov_b32_e32 v2, v0
; SPARE-NEXT: v_mov_b32_e32 v0, v1
; SPARE-NEXT: v_mov_b32_e32 v1, v2
define { i32, i32 } @exchange(i32 %a, i32 %b) {
  %first = insertvalue { i32, i32 } poison, i32 %b, 0
  %both = insertvalue { i32, i32 } %first, i32 %a, 1
  ret { i32, i32 } %both
}
