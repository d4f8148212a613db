; What inline assembly can do and selection does not.
; RUN: cgen -mcpu=gfx1010 < %s | FileCheck %s

; Every part of an address list is a source.
; CHECK-LABEL: {{^}}address_list:
; CHECK: s_waitcnt vmcnt(0)
; CHECK-NEXT: image_sample
define amdgpu_kernel void @address_list() {
  call void asm sideeffect "global_load_dword v12, v[8:9], off", ""()
  call void asm sideeffect "image_sample v4, [v10, v12], s[0:7], s[8:11] dmask:1 dim:2D", ""()
  ret void
}

; Neither an image atomic without a result nor a scalar atomic counts as a later vector load.
; CHECK-LABEL: {{^}}no_later_load:
; CHECK: s_waitcnt vmcnt(0)
; CHECK-NEXT: v_mov_b32_e32 v1, v0
define amdgpu_kernel void @no_later_load() {
  call void asm sideeffect "global_load_dword v0, v[8:9], off", ""()
  call void asm sideeffect "image_atomic_add v4, v5, s[0:7] dmask:1 dim:1D", ""()
  call void asm sideeffect "s_atomic_add s12, s[14:15], 0 glc", ""()
  call void asm sideeffect "v_mov_b32 v1, v0", ""()
  ret void
}
