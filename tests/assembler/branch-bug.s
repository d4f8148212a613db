; A branch over 0x3f words goes astray on gfx10.1, so it gets a no-op after it, as from llvm-mc.
; RUN: %S/Inputs/as-llvm-mc %s -mcpu=gfx1010
; RUN: %S/Inputs/as-llvm-mc %s -mcpu=gfx1030

s_cbranch_scc0 .Ltarget
.fill 0x3f, 4, 0xbf800001
.Ltarget:
s_endpgm
