; The waits of gfx12, where each kind of event has a counter.
; Each kernel is one rule, written as inline assembly so that nothing else decides its registers.
; RUN: cgen -mcpu=gfx1200 -O0 < %s | FileCheck %s

; CHECK-LABEL: {{^}}stores_do_not_count:
; CHECK: global_load_b32
; CHECK-NEXT: global_load_b32
; CHECK-NEXT: global_store_b32
; CHECK-NEXT: s_wait_loadcnt 0x1{{$}}
; CHECK-NEXT: v_mov_b32
define amdgpu_kernel void @stores_do_not_count() {
  call void asm sideeffect "global_load_b32 v4, v[0:1], off", ""()
  call void asm sideeffect "global_load_b32 v5, v[0:1], off", ""()
  call void asm sideeffect "global_store_b32 v[0:1], v2, off", ""()
  call void asm sideeffect "v_mov_b32 v6, v4", ""()
  ret void
}

; CHECK-LABEL: {{^}}scalar_loads_leave_local_ones_ordered:
; CHECK: ds_load_b32
; CHECK-NEXT: ds_load_b32
; CHECK-NEXT: s_load_b32
; CHECK-NEXT: s_wait_dscnt 0x1{{$}}
; CHECK-NEXT: v_mov_b32
; CHECK-NEXT: s_wait_kmcnt 0x0{{$}}
; CHECK-NEXT: v_mov_b32
define amdgpu_kernel void @scalar_loads_leave_local_ones_ordered() {
  call void asm sideeffect "ds_load_b32 v1, v0", ""()
  call void asm sideeffect "ds_load_b32 v2, v0", ""()
  call void asm sideeffect "s_load_b32 s4, s[0:1], 0x0", ""()
  call void asm sideeffect "v_mov_b32 v3, v1", ""()
  call void asm sideeffect "v_mov_b32 v3, s4", ""()
  ret void
}

; CHECK-LABEL: {{^}}two_counters_in_one_wait:
; CHECK: global_load_b32
; CHECK-NEXT: global_load_b32
; CHECK-NEXT: ds_load_b32
; CHECK-NEXT: s_wait_loadcnt_dscnt 0x100{{$}}
; CHECK-NEXT: v_add_f32
define amdgpu_kernel void @two_counters_in_one_wait() {
  call void asm sideeffect "global_load_b32 v4, v[0:1], off", ""()
  call void asm sideeffect "global_load_b32 v5, v[0:1], off", ""()
  call void asm sideeffect "ds_load_b32 v2, v0", ""()
  call void asm sideeffect "v_add_f32 v3, v2, v4", ""()
  ret void
}

; CHECK-LABEL: {{^}}flat_counts_twice:
; CHECK: flat_load_b32
; CHECK-NEXT: flat_load_b32
; CHECK-NEXT: s_wait_loadcnt_dscnt 0x0{{$}}
; CHECK-NEXT: v_mov_b32
define amdgpu_kernel void @flat_counts_twice() {
  call void asm sideeffect "flat_load_b32 v4, v[0:1]", ""()
  call void asm sideeffect "flat_load_b32 v5, v[0:1]", ""()
  call void asm sideeffect "v_mov_b32 v6, v4", ""()
  ret void
}

; CHECK-LABEL: {{^}}rays_count_apart:
; CHECK: image_bvh_intersect_ray
; CHECK-NEXT: s_wait_bvhcnt 0x0{{$}}
; CHECK-NEXT: v_mov_b32
define amdgpu_kernel void @rays_count_apart() {
  call void asm sideeffect "image_bvh_intersect_ray v[0:3], [v4, v5, v[6:8], v[9:11], v[12:14]], s[0:3]", ""()
  call void asm sideeffect "v_mov_b32 v6, v1", ""()
  ret void
}

; CHECK-LABEL: {{^}}export_holds_its_sources:
; CHECK: export
; CHECK-NEXT: s_wait_expcnt 0x0{{$}}
; CHECK-NEXT: v_mov_b32
define amdgpu_kernel void @export_holds_its_sources() {
  call void asm sideeffect "export mrt0 v0, v1, v2, v3", ""()
  call void asm sideeffect "v_mov_b32 v1, 0", ""()
  ret void
}

; CHECK-LABEL: {{^}}samples_count_apart:
; CHECK: image_sample
; CHECK-NEXT: global_load_b32
; CHECK-NEXT: s_wait_samplecnt 0x0{{$}}
; CHECK-NEXT: v_mov_b32
define amdgpu_kernel void @samples_count_apart() {
  call void asm sideeffect "image_sample v4, v0, s[0:7], s[8:11] dmask:0x1 dim:SQ_RSRC_IMG_1D", ""()
  call void asm sideeffect "global_load_b32 v5, v[0:1], off", ""()
  call void asm sideeffect "v_mov_b32 v6, v4", ""()
  ret void
}

; CHECK-LABEL: {{^}}scalar_load_before_store:
; CHECK: s_load_b32
; CHECK-NEXT: s_wait_kmcnt 0x0{{$}}
; CHECK-NEXT: global_store_b32
define amdgpu_kernel void @scalar_load_before_store() {
  call void asm sideeffect "s_load_b32 s4, s[0:1], 0x0", ""()
  call void asm sideeffect "global_store_b32 v0, v1, s[0:1]", ""()
  ret void
}

; CHECK-LABEL: {{^}}loads_overwrite_out_of_order:
; CHECK: global_load_b32
; CHECK-NEXT: s_wait_loadcnt 0x0{{$}}
; CHECK-NEXT: global_load_b32
define amdgpu_kernel void @loads_overwrite_out_of_order() {
  call void asm sideeffect "global_load_b32 v4, v[0:1], off", ""()
  call void asm sideeffect "global_load_b32 v4, v[2:3], off", ""()
  ret void
}
