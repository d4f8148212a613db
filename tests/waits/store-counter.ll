; The waits of gfx10, where what returns nothing counts apart.
; Each kernel is one rule, written as inline assembly so that nothing else decides its registers.
; RUN: cgen -mcpu=gfx1030 -O0 < %s | FileCheck %s

; CHECK-LABEL: {{^}}stores_do_not_count:
; CHECK: global_load_dword
; CHECK-NEXT: global_atomic_add
; CHECK-NEXT: global_atomic_add
; CHECK-NEXT: global_store_dword
; CHECK-NEXT: s_waitcnt vmcnt(1){{$}}
; CHECK-NEXT: v_mov_b32
define amdgpu_kernel void @stores_do_not_count() {
  call void asm sideeffect "global_load_dword v4, v[0:1], off", ""()
  call void asm sideeffect "global_atomic_add v5, v[0:1], v2, off glc", ""()
  call void asm sideeffect "global_atomic_add v[0:1], v2, off", ""()
  call void asm sideeffect "global_store_dword v[0:1], v2, off", ""()
  call void asm sideeffect "v_mov_b32 v6, v4", ""()
  ret void
}

; CHECK-LABEL: {{^}}samples_write_out_of_order:
; CHECK: image_sample
; CHECK-NEXT: s_waitcnt vmcnt(0){{$}}
; CHECK-NEXT: global_load_dword
define amdgpu_kernel void @samples_write_out_of_order() {
  call void asm sideeffect "image_sample v4, v0, s[0:7], s[8:11] dmask:0x1 dim:SQ_RSRC_IMG_1D", ""()
  call void asm sideeffect "global_load_dword v4, v[0:1], off", ""()
  ret void
}

; CHECK-LABEL: {{^}}flat_counts_twice:
; CHECK: flat_load_dword
; CHECK-NEXT: flat_load_dword
; CHECK-NEXT: s_waitcnt vmcnt(0) lgkmcnt(0){{$}}
; CHECK-NEXT: v_mov_b32
define amdgpu_kernel void @flat_counts_twice() {
  call void asm sideeffect "flat_load_dword v4, v[0:1]", ""()
  call void asm sideeffect "flat_load_dword v5, v[0:1]", ""()
  call void asm sideeffect "v_mov_b32 v6, v4", ""()
  ret void
}

; CHECK-LABEL: {{^}}local_loads_are_ordered_until_a_message:
; CHECK: ds_read_b32
; CHECK-NEXT: ds_read_b32
; CHECK-NEXT: ds_read_b32
; CHECK-NEXT: s_waitcnt lgkmcnt(2){{$}}
; CHECK-NEXT: v_mov_b32
; CHECK-NEXT: s_sendmsg
; CHECK-NEXT: s_waitcnt lgkmcnt(0){{$}}
; CHECK-NEXT: v_mov_b32
define amdgpu_kernel void @local_loads_are_ordered_until_a_message() {
  call void asm sideeffect "ds_read_b32 v1, v0", ""()
  call void asm sideeffect "ds_read_b32 v2, v0", ""()
  call void asm sideeffect "ds_read_b32 v3, v0", ""()
  call void asm sideeffect "v_mov_b32 v4, v1", ""()
  call void asm sideeffect "s_sendmsg 1", ""()
  call void asm sideeffect "v_mov_b32 v4, v2", ""()
  ret void
}

; CHECK-LABEL: {{^}}scalar_loads_are_unordered:
; CHECK: s_load_dword
; CHECK-NEXT: s_load_dword
; CHECK-NEXT: s_waitcnt lgkmcnt(0){{$}}
; CHECK-NEXT: s_mov_b32
define amdgpu_kernel void @scalar_loads_are_unordered() {
  call void asm sideeffect "s_load_dword s4, s[0:1], 0x0", ""()
  call void asm sideeffect "s_load_dword s5, s[0:1], 0x4", ""()
  call void asm sideeffect "s_mov_b32 s6, s4", ""()
  ret void
}

; CHECK-LABEL: {{^}}sources_are_held:
; CHECK: ds_write_b32
; CHECK-NEXT: s_waitcnt expcnt(0){{$}}
; CHECK-NEXT: v_mov_b32
; CHECK-NEXT: exp
; CHECK-NEXT: s_waitcnt expcnt(0){{$}}
; CHECK-NEXT: v_mov_b32
define amdgpu_kernel void @sources_are_held() {
  call void asm sideeffect "ds_write_b32 v0, v1 gds", ""()
  call void asm sideeffect "v_mov_b32 v1, 0", ""()
  call void asm sideeffect "exp mrt0 v0, v1, v2, v3", ""()
  call void asm sideeffect "v_mov_b32 v2, 0", ""()
  ret void
}

; CHECK-LABEL: {{^}}load_into_local_memory:
; CHECK: buffer_load_dword
; CHECK-NEXT: global_load_dword
; CHECK-NEXT: s_waitcnt vmcnt(1){{$}}
; CHECK-NEXT: s_barrier
define amdgpu_kernel void @load_into_local_memory() {
  call void asm sideeffect "buffer_load_dword off, s[0:3], 0 lds", ""()
  call void asm sideeffect "global_load_dword v4, v[0:1], off", ""()
  call void asm sideeffect "s_barrier", ""()
  ret void
}

; CHECK-LABEL: {{^}}scalar_load_before_store:
; CHECK: s_load_dword
; CHECK-NEXT: s_waitcnt lgkmcnt(0){{$}}
; CHECK-NEXT: global_store_dword
define amdgpu_kernel void @scalar_load_before_store() {
  call void asm sideeffect "s_load_dword s4, s[0:1], 0x0", ""()
  call void asm sideeffect "global_store_dword v0, v1, s[0:1]", ""()
  ret void
}
