; Each scalar-load addressing form is a pattern guarded by the subtargets that have it.
; RUN: cgen -mtriple=amdgcn-amd-amdhsa -mcpu=gfx700 < %s | FileCheck -check-prefixes=ALL,GFX7,BEFORE9,BEFORE12 %s
; RUN: cgen -mtriple=amdgcn-amd-amdhsa -mcpu=gfx803 < %s | FileCheck -check-prefixes=ALL,BYTES,BEFORE9,BEFORE12 %s
; RUN: cgen -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 < %s | FileCheck -check-prefixes=ALL,BYTES,FROM9,BEFORE12 %s
; RUN: cgen -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1030 < %s | FileCheck -check-prefixes=ALL,BYTES,FROM9,BEFORE12 %s
; RUN: cgen -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 < %s | FileCheck -check-prefixes=ALL,BYTES,FROM9,BEFORE12 %s
; RUN: cgen -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1200 < %s | FileCheck -check-prefixes=ALL,BYTES,FROM9,GFX12 %s

; gfx7 counts the offset in dwords, later generations in bytes.
; ALL-LABEL: {{^}}small_offset:
; GFX7: s_buffer_load_dword s{{[0-9]+}}, s[{{[0-9:]+}}], 0x4{{$}}
; BYTES: s_buffer_load_{{dword|b32}} s{{[0-9]+}}, s[{{[0-9:]+}}], 0x10{{$}}
define i32 @small_offset(<4 x i32> inreg %buffer) {
  %value = call i32 @llvm.amdgcn.s.buffer.load.i32(<4 x i32> %buffer, i32 16, i32 0)
  ret i32 %value
}

; Only gfx7 has the 32-bit literal offset.
; ALL-LABEL: {{^}}literal_offset:
; GFX7: s_buffer_load_dword s{{[0-9]+}}, s[{{[0-9:]+}}], 0x4000000{{$}}
; BYTES: s_{{mov|brev}}_b32 [[OFFSET:s[0-9]+]],
; BYTES: s_buffer_load_{{dword|b32}} s{{[0-9]+}}, s[{{[0-9:]+}}], [[OFFSET]]
define i32 @literal_offset(<4 x i32> inreg %buffer) {
  %value = call i32 @llvm.amdgcn.s.buffer.load.i32(<4 x i32> %buffer, i32 268435456, i32 0)
  ret i32 %value
}

; A register and an immediate go together from gfx9 on.
; ALL-LABEL: {{^}}register_plus_offset:
; BEFORE9: s_add_{{[iu]}}32 [[SUM:s[0-9]+]],
; BEFORE9: s_buffer_load_dword s{{[0-9]+}}, s[{{[0-9:]+}}], [[SUM]]{{$}}
; FROM9: s_buffer_load_{{dword|b32}} s{{[0-9]+}}, s[{{[0-9:]+}}], s{{[0-9]+}} offset:0x20
define i32 @register_plus_offset(<4 x i32> inreg %buffer, i32 inreg %base) {
  %offset = add nuw i32 %base, 32
  %value = call i32 @llvm.amdgcn.s.buffer.load.i32(<4 x i32> %buffer, i32 %offset, i32 0)
  ret i32 %value
}

; Scalar loads narrower than a dword exist from gfx12 on.
; ALL-LABEL: {{^}}narrow_loads:
; BEFORE12-NOT: s_load_{{[iu](8|16)}}
; GFX12-DAG: s_load_i8
; GFX12-DAG: s_load_u16
; ALL: s_setpc_b64
define i32 @narrow_loads(ptr addrspace(4) inreg %a, ptr addrspace(4) inreg %b) {
  %byte = load i8, ptr addrspace(4) %a, align 1
  %half = load i16, ptr addrspace(4) %b, align 2
  %signed = sext i8 %byte to i32
  %unsigned = zext i16 %half to i32
  %sum = add i32 %signed, %unsigned
  ret i32 %sum
}
