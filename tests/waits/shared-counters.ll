; The waits of gfx9, where several kinds of event share each counter.
; Each kernel is one rule, written as inline assembly so that nothing else decides its registers.
; RUN: cgen -mcpu=gfx900 -O0 < %s | FileCheck %s

; CHECK-LABEL: {{^}}later_accesses_run_on:
; CHECK: global_load_dword
; CHECK-NEXT: global_load_dword
; CHECK-NEXT: s_mov_b32
; CHECK-NEXT: global_store_dword
; CHECK-NEXT: s_waitcnt vmcnt(2){{$}}
; CHECK-NEXT: v_mov_b32
; CHECK-NEXT: s_waitcnt vmcnt(1){{$}}
; CHECK-NEXT: v_mov_b32
; CHECK-NEXT: v_mov_b32
define amdgpu_kernel void @later_accesses_run_on() {
  call void asm sideeffect "global_load_dword v4, v[0:1], off", ""()
  call void asm sideeffect "global_load_dword v5, v[0:1], off", ""()
  call void asm sideeffect "s_mov_b32 s0, 0", ""()
  call void asm sideeffect "global_store_dword v[0:1], v2, off", ""()
  call void asm sideeffect "v_mov_b32 v6, v4", ""()
  call void asm sideeffect "v_mov_b32 v6, v5", ""()
  call void asm sideeffect "v_mov_b32 v6, v4", ""()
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

; CHECK-LABEL: {{^}}local_loads_are_ordered:
; CHECK: ds_read_b32
; CHECK-NEXT: ds_read_b32
; CHECK-NEXT: s_waitcnt lgkmcnt(1){{$}}
; CHECK-NEXT: v_mov_b32
define amdgpu_kernel void @local_loads_are_ordered() {
  call void asm sideeffect "ds_read_b32 v1, v0", ""()
  call void asm sideeffect "ds_read_b32 v2, v0", ""()
  call void asm sideeffect "v_mov_b32 v3, v1", ""()
  ret void
}

; CHECK-LABEL: {{^}}mixed_kinds_are_unordered:
; CHECK: ds_read_b32
; CHECK-NEXT: ds_read_b32
; CHECK-NEXT: s_load_dword
; CHECK-NEXT: s_waitcnt lgkmcnt(0){{$}}
; CHECK-NEXT: v_mov_b32
define amdgpu_kernel void @mixed_kinds_are_unordered() {
  call void asm sideeffect "ds_read_b32 v1, v0", ""()
  call void asm sideeffect "ds_read_b32 v2, v0", ""()
  call void asm sideeffect "s_load_dword s4, s[0:1], 0x0", ""()
  call void asm sideeffect "v_mov_b32 v3, v1", ""()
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

; CHECK-LABEL: {{^}}write_after_load:
; CHECK: global_load_dword
; CHECK-NEXT: s_waitcnt vmcnt(0){{$}}
; CHECK-NEXT: v_mov_b32
define amdgpu_kernel void @write_after_load() {
  call void asm sideeffect "global_load_dword v4, v[0:1], off", ""()
  call void asm sideeffect "v_mov_b32 v4, 0", ""()
  ret void
}

; CHECK-LABEL: {{^}}loads_overwrite_in_order:
; CHECK: global_load_dword
; CHECK-NEXT: global_load_dword
define amdgpu_kernel void @loads_overwrite_in_order() {
  call void asm sideeffect "global_load_dword v4, v[0:1], off", ""()
  call void asm sideeffect "global_load_dword v4, v[2:3], off", ""()
  ret void
}

; CHECK-LABEL: {{^}}other_kinds_do_not:
; CHECK: global_load_dword
; CHECK-NEXT: s_waitcnt vmcnt(0){{$}}
; CHECK-NEXT: ds_read_b32
define amdgpu_kernel void @other_kinds_do_not() {
  call void asm sideeffect "global_load_dword v4, v[0:1], off", ""()
  call void asm sideeffect "ds_read_b32 v4, v0", ""()
  ret void
}

; CHECK-LABEL: {{^}}global_share_holds_its_sources:
; CHECK: ds_write_b32
; CHECK-NEXT: v_mov_b32
; CHECK-NEXT: s_waitcnt expcnt(0){{$}}
; CHECK-NEXT: v_mov_b32
define amdgpu_kernel void @global_share_holds_its_sources() {
  call void asm sideeffect "ds_write_b32 v0, v1 gds", ""()
  call void asm sideeffect "v_mov_b32 v2, v1", ""()
  call void asm sideeffect "v_mov_b32 v1, 0", ""()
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

; CHECK-LABEL: {{^}}load_into_local_memory:
; CHECK: buffer_load_dword
; CHECK-NEXT: s_waitcnt vmcnt(0){{$}}
; CHECK-NEXT: ds_read_b32
define amdgpu_kernel void @load_into_local_memory() {
  call void asm sideeffect "buffer_load_dword off, s[0:3], 0 lds", ""()
  call void asm sideeffect "ds_read_b32 v1, v0", ""()
  ret void
}

; CHECK-LABEL: {{^}}samples_write_out_of_order:
; CHECK: image_sample
; CHECK-NEXT: s_waitcnt vmcnt(0){{$}}
; CHECK-NEXT: global_load_dword
define amdgpu_kernel void @samples_write_out_of_order() {
  call void asm sideeffect "image_sample v4, v[0:1], s[0:7], s[8:11] dmask:0x1", ""()
  call void asm sideeffect "global_load_dword v4, v[0:1], off", ""()
  ret void
}

; CHECK-LABEL: {{^}}messages_are_unordered:
; CHECK: ds_read_b32
; CHECK-NEXT: ds_read_b32
; CHECK-NEXT: s_sendmsg
; CHECK-NEXT: s_waitcnt lgkmcnt(0){{$}}
; CHECK-NEXT: v_mov_b32
define amdgpu_kernel void @messages_are_unordered() {
  call void asm sideeffect "ds_read_b32 v1, v0", ""()
  call void asm sideeffect "ds_read_b32 v2, v0", ""()
  call void asm sideeffect "s_sendmsg 1", ""()
  call void asm sideeffect "v_mov_b32 v3, v1", ""()
  ret void
}

; CHECK-LABEL: {{^}}export_holds_its_sources:
; CHECK: exp
; CHECK-NEXT: s_waitcnt expcnt(0){{$}}
; CHECK-NEXT: v_mov_b32
define amdgpu_kernel void @export_holds_its_sources() {
  call void asm sideeffect "exp mrt0 v0, v1, v2, v3", ""()
  call void asm sideeffect "v_mov_b32 v1, 0", ""()
  ret void
}

; CHECK-LABEL: {{^}}barrier_cannot_back_off:
; CHECK: global_store_dword
; CHECK-NEXT: s_waitcnt vmcnt(0){{$}}
; CHECK-NEXT: s_barrier
define amdgpu_kernel void @barrier_cannot_back_off() {
  call void asm sideeffect "global_store_dword v0, v1, s[0:1]", ""()
  call void asm sideeffect "s_barrier", ""()
  ret void
}

; CHECK-LABEL: {{^}}own_wait_is_enough:
; CHECK: global_load_dword
; CHECK-NEXT: s_waitcnt
; CHECK-NEXT: v_mov_b32
define amdgpu_kernel void @own_wait_is_enough() {
  call void asm sideeffect "global_load_dword v4, v[0:1], off", ""()
  call void asm sideeffect "s_waitcnt vmcnt(0)", ""()
  call void asm sideeffect "v_mov_b32 v6, v4", ""()
  ret void
}
