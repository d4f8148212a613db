; Each bad line gets its own error, the good ones are still listed, and no file is written.
; RUN: not cgen-mc -mcpu=gfx900 -filetype=obj %s -o %t.o 2>&1 | FileCheck %s --implicit-check-not=error:
; RUN: test ! -e %t.o
; RUN: not cgen-mc -mcpu=gfx900 -show-encoding %s 2>/dev/null | FileCheck %s -check-prefix=LISTED

.frobnicate 1
; CHECK: :[[@LINE-1]]:1: error: unknown directive '.frobnicate'
.byte 256
; CHECK: :[[@LINE-1]]:7: error: 256 does not fit in 1 bytes
.long 1 / 0
; CHECK: :[[@LINE-1]]:9: error: division by zero
twice: s_nop 0
twice: s_nop 1
; CHECK: :[[@LINE-1]]:1: error: symbol 'twice' is defined twice
.amdgcn_target "amdgcn-amd-amdhsa--gfx1200"
; CHECK: :[[@LINE-1]]:16: error: this is for amdgcn-amd-amdhsa--gfx1200, but the options choose amdgcn-amd-amdhsa--gfx900
.amdhsa_kernel twice
.amdhsa_wavefront_size32 1
; CHECK: :[[@LINE-1]]:26: error: gfx900 has no .amdhsa_wavefront_size32
.amdhsa_next_free_vgpr 257
; CHECK: :[[@LINE-1]]:24: error: .amdhsa_next_free_vgpr is 257, and can be at most 256
.end_amdhsa_kernel
; CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: a kernel needs .amdhsa_next_free_sgpr
.amdgpu_metadata
amdhsa.version: [ 1, 2 }
.end_amdgpu_metadata
; CHECK: :[[@LINE-2]]:24: error: in the metadata: expected a comma or a closing bracket
.bss
.quad twice
; CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: section .bss can hold only zeros
.text
s_branch nowhere
; CHECK: :[[@LINE-1]]:1: error: label 'nowhere' is not defined
; LISTED: s_branch nowhere ; encoding: [A,A,0x82,0xbf]
