; Waits follow the wave's edges, and calls keep LLVM's convention.
; RUN: cgen -mcpu=gfx900 < %s | FileCheck %s --check-prefixes=CHECK,GFX9
; RUN: cgen -mcpu=gfx1200 < %s | FileCheck %s --check-prefixes=CHECK,GFX12

; One path issues two more loads and the other just one, so only one may run on.
; CHECK-LABEL: {{^}}shortest_path:
; CHECK: {{vmcnt\(1\)|s_wait_loadcnt 0x1}}
; CHECK-NEXT: v_mov_b32_e32 v20, v10
define amdgpu_kernel void @shortest_path(i32 %n) {
  call void asm sideeffect "global_load_dword v10, v[0:1], off", "~{v10}"()
  call void asm sideeffect "global_load_dword v11, v[0:1], off", "~{v11}"()
  %more = icmp eq i32 %n, 0
  br i1 %more, label %then, label %join
then:
  call void asm sideeffect "global_load_dword v12, v[0:1], off", "~{v12}"()
  br label %join
join:
  call void asm sideeffect "v_mov_b32 v20, v10", "~{v20}"()
  ret void
}

; The load at the end of one round is read at the start of the next.
; CHECK-LABEL: {{^}}around_a_loop:
; CHECK: {{vmcnt\(1\)|s_wait_loadcnt 0x1}}
; CHECK-NEXT: v_mov_b32_e32 v20, v10
; CHECK: global_load_{{.*}} v10
define amdgpu_kernel void @around_a_loop(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  call void asm sideeffect "v_mov_b32 v20, v10", "~{v20}"()
  call void asm sideeffect "global_load_dword v10, v[0:1], off", "~{v10}"()
  call void asm sideeffect "global_load_dword v11, v[0:1], off", "~{v11}"()
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; A function waits for all but stores when it starts and before it returns.
; CHECK-LABEL: {{^}}callee:
; GFX9: s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX12-DAG: s_wait_loadcnt_dscnt 0x0
; GFX12-DAG: s_wait_expcnt 0x0
; GFX12-DAG: s_wait_samplecnt 0x0
; GFX12-DAG: s_wait_bvhcnt 0x0
; GFX12-DAG: s_wait_kmcnt 0x0
; CHECK: global_load
; CHECK-NOT: storecnt
; CHECK: {{vmcnt\(0\)|s_wait_loadcnt 0x0}}
; CHECK-NOT: storecnt
; CHECK: s_setpc_b64
define i32 @callee(ptr addrspace(1) %p, ptr addrspace(1) %q) noinline {
  %x = load i32, ptr addrspace(1) %p
  store i32 0, ptr addrspace(1) %q
  ret i32 %x
}

; So its caller need not wait for an argument.
; CHECK-LABEL: {{^}}caller:
; CHECK: global_load_{{.*}} v0,
; CHECK-NOT: {{vmcnt|loadcnt}}
; CHECK: s_swappc_b64
declare hidden void @takes(i32)
define void @caller(ptr addrspace(1) %p) {
  %x = load i32, ptr addrspace(1) %p
  call void @takes(i32 %x)
  ret void
}

; A scalar load is awaited before a loop, or each round would wait for both of its LDS loads.
; CHECK-LABEL: {{^}}before_a_loop:
; CHECK: s_load_{{.*}} s20
; CHECK: {{lgkmcnt\(0\)|s_wait_kmcnt 0x0}}
; CHECK: {{^}}.L{{.*}}:
; CHECK: {{lgkmcnt\(1\)|s_wait_dscnt 0x1}}
; CHECK-NEXT: v_add_f32_e32 v20, s20, v10
define amdgpu_kernel void @before_a_loop() {
entry:
  call void asm sideeffect "s_load_dword s20, s[0:1], 0x0", "~{s20}"()
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  call void asm sideeffect "ds_read_b32 v10, v0\0Ads_read_b32 v11, v0", "~{v[10:11]}"()
  call void asm sideeffect "v_add_f32 v20, s20, v10\0Av_mov_b32 v20, v11", "~{v20}"()
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, 1000
  br i1 %again, label %loop, label %exit
exit:
  ret void
}
