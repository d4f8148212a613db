; One set of FLAT patterns serves flat and global memory. Where MUBUF addr64 is legal it wins
; because its patterns rank higher; +flat-for-global only switches the MUBUF patterns off.
; RUN: cgen -mtriple=amdgcn-amd-amdhsa -mcpu=gfx700 -mattr=-flat-for-global < %s | FileCheck -check-prefixes=ALL,MUBUF,OLD %s
; RUN: cgen -mtriple=amdgcn-amd-amdhsa -mcpu=gfx700 -mattr=+flat-for-global < %s | FileCheck -check-prefixes=ALL,FLAT,OLD %s
; RUN: cgen -mtriple=amdgcn-amd-amdhsa -mcpu=gfx803 < %s | FileCheck -check-prefixes=ALL,FLAT,OLD %s
; RUN: cgen -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 < %s | FileCheck -check-prefixes=ALL,GLOBAL,OLD %s
; RUN: cgen -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1030 < %s | FileCheck -check-prefixes=ALL,GLOBAL,OLD %s
; RUN: cgen -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 < %s | FileCheck -check-prefixes=ALL,NEW %s
; RUN: cgen -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1200 < %s | FileCheck -check-prefixes=ALL,NEW %s

; ALL-LABEL: {{^}}global_signed_byte:
; MUBUF: buffer_load_sbyte {{.*}} addr64
; MUBUF: buffer_store_short {{.*}} addr64
; FLAT: flat_load_sbyte
; FLAT: flat_store_short
; GLOBAL: global_load_sbyte
; GLOBAL: global_store_short
; NEW: global_load_{{(d16_)?}}i8
; NEW: global_store_b16
define void @global_signed_byte(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %byte = load i8, ptr addrspace(1) %in
  %wide = sext i8 %byte to i16
  store i16 %wide, ptr addrspace(1) %out
  ret void
}

; ALL-LABEL: {{^}}global_offset:
; MUBUF: buffer_load_dwordx4 {{.*}} addr64 offset:64
; FLAT: flat_load_dwordx4
; FLAT-NOT: offset:
; GLOBAL: global_load_dwordx4 {{.*}} offset:64
; NEW: global_load_b128 {{.*}} offset:64
define <4 x i32> @global_offset(ptr addrspace(1) %in) {
  %at = getelementptr inbounds i8, ptr addrspace(1) %in, i64 64
  %value = load <4 x i32>, ptr addrspace(1) %at, align 16
  ret <4 x i32> %value
}

; ALL-LABEL: {{^}}global_atomic:
; MUBUF: buffer_atomic_umax {{.*}} addr64 glc
; FLAT: flat_atomic_umax {{.*}} glc
; GLOBAL: global_atomic_umax {{.*}} glc
; NEW: global_atomic_max_u32 {{.*}} {{glc|th:TH_ATOMIC_RETURN}}
define i32 @global_atomic(ptr addrspace(1) %at, i32 %value) {
  %old = atomicrmw umax ptr addrspace(1) %at, i32 %value syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0
  ret i32 %old
}

; A flat pointer never uses MUBUF, whatever the features say.
; ALL-LABEL: {{^}}flat_pointer:
; OLD: flat_load_ushort
; OLD: flat_store_dword
; NEW: flat_load_u16
; NEW: flat_store_b32
define void @flat_pointer(ptr %in, ptr %out) {
  %half = load i16, ptr %in
  %wide = zext i16 %half to i32
  store i32 %wide, ptr %out
  ret void
}

; ALL-LABEL: {{^}}fraction:
; ALL: v_fract_f32
; ALL-NOT: v_floor_f32
define float @fraction(float nofpclass(nan inf) %x) {
  %floor = call float @llvm.floor.f32(float %x)
  %rest = fsub float %x, %floor
  %below_one = call float @llvm.minnum.f32(float %rest, float 0x3FEFFFFFE0000000)
  ret float %below_one
}

!0 = !{}
