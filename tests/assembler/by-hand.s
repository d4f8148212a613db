; A kernel as people write them: comments, constants, labels, data, counted registers and metadata.
; RUN: %S/Inputs/as-llvm-mc %s -mcpu=gfx900
; RUN: sed 's/$/\r/' %s | cgen-mc -mcpu=gfx900 -filetype=hsaco -o %t.hsaco
; RUN: cgen-run %t.hsaco triangle --global-size 1 --local-size 1 'i32[1]' | FileCheck %s

; CHECK: argument 0: 55

.amdgcn_target "amdgcn-amd-amdhsa--gfx900"
count = 2 + 1 << 3 // the shift binds tighter
/* A comment
   of two lines. */
.text
.globl triangle
.p2align 8
.type triangle,@function
triangle: s_load_dwordx2 s[2:3], s[0:1], 0
    s_mov_b32 s4, count
    v_mov_b32 v1, 0
.Lagain:
    v_add_u32 v1, s4, v1
    s_sub_u32 s4, s4, 1
    s_cmp_eq_u32 s4, 0
    s_cbranch_scc1 .Ldone
    s_branch .Lagain
.Ldone:
    v_mov_b32 v0, 0
    s_waitcnt lgkmcnt(0)
    global_store_dword v0, v1, s[2:3]
    s_endpgm
.size triangle, . - triangle

.rodata
.p2align 6
.amdhsa_kernel triangle
    .amdhsa_kernarg_size 8
    .amdhsa_user_sgpr_kernarg_segment_ptr 1
    .amdhsa_next_free_vgpr .amdgcn.next_free_vgpr
    .amdhsa_next_free_sgpr .amdgcn.next_free_sgpr
.end_amdhsa_kernel
table:
.byte 1, -1, 0b101, 017
.short later, ~0 & 0xff0
.long .Lend - table, 7 / 2 % 2, 3 > 2, triangle - .
.asciz "a;b\t\101\x42"
.fill 3, 2, 0x1234
.balign 4, 0xee
.float 1.5
.Lend:
.set later, max(3, count, 4)

.amdgpu_metadata
---
amdhsa.version: [ 1, 2 ]
amdhsa.kernels:
- .name: triangle   # a list as far left as its key
  .symbol: 'triangle.kd'
  .kernarg_segment_size: 8
  .kernarg_segment_align: 0x8
  .group_segment_fixed_size: 0
  .private_segment_fixed_size: 0
  .wavefront_size: 64
  .sgpr_count: 11
  .vgpr_count: 2
  .max_flat_workgroup_size: 256
  .args:
    - { .name: "r\u00e9sultat", .size: 8, .offset: 0, .value_kind: global_buffer,
        .address_space: global, .is_const: false }
...
.end_amdgpu_metadata
