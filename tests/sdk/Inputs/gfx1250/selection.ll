; CHECK-LABEL: scaled:
; CHECK: s_setreg_imm32_b32 hwreg(HW_REG_WAVE_MODE, 25, 1), {{(0x)?}}1
; CHECK: global_store_b32 v{{[0-9]+}}, v{{[0-9]+}}, s[{{.*}}] scale_offset
; CHECK-NOT: .amdhsa_workgroup_processor_mode
; CHECK: .amdhsa_named_barrier_count 0
define amdgpu_kernel void @scaled(ptr addrspace(1) %words) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %place = getelementptr i32, ptr addrspace(1) %words, i32 %id
  store i32 %id, ptr addrspace(1) %place
  ret void
}

; The chip would take an offset of 2 GiB or more as negative.
; CHECK-LABEL: unsigned_offset:
; CHECK: global_load_u8 v{{[0-9]+}}, v[{{.*}}], off
define i8 @unsigned_offset(ptr addrspace(1) inreg %bytes, i32 %index) {
  %offset = zext i32 %index to i64
  %place = getelementptr i8, ptr addrspace(1) %bytes, i64 %offset
  %byte = load i8, ptr addrspace(1) %place
  ret i8 %byte
}

; CHECK-LABEL: wide:
; CHECK: v_mul_u64
; CHECK: v_add_nc_u64_e32 v[0:1], 0x123456789,
define i64 @wide(i64 %a, i64 %b) {
  %product = mul i64 %a, %b
  store volatile i64 %product, ptr addrspace(3) null
  %sum = add i64 %product, 4886718345
  ret i64 %sum
}

; The store may be replayed, so its data must last.
; CHECK-LABEL: replayed:
; CHECK: global_store_b32 v[2:3], v0
; CHECK: s_wait_xcnt 0x0
; CHECK-NEXT: v_mov_b32_e32 v0, 7
define i32 @replayed(i32 %word, i32, ptr addrspace(1) %place) {
  store i32 %word, ptr addrspace(1) %place
  ret i32 7
}

; A load that has ended has been translated too.
; CHECK-LABEL: translated:
; CHECK-NOT: s_wait_xcnt
; CHECK: s_set_pc_i64
define i32 @translated(ptr addrspace(1) %place) {
  %word = load i32, ptr addrspace(1) %place
  %next = add i32 %word, 1
  ret i32 %next
}

; The copy does not count as a load, so the wait cannot leave one outstanding.
; CHECK-LABEL: copy:
; CHECK: global_load_b32
; CHECK: global_load_async_to_lds_b32 v2, v[0:1], off offset:16 th:TH_LOAD_NT scope:SCOPE_DEV
; CHECK: s_wait_loadcnt 0x0
define i32 @copy(ptr addrspace(1) %from, ptr addrspace(3) %to) {
  %word = load i32, ptr addrspace(1) %from
  call void @llvm.amdgcn.global.load.async.to.lds.b32(ptr addrspace(1) %from, ptr addrspace(3) %to, i32 16, i32 17)
  call void @llvm.amdgcn.s.wait.asynccnt(i16 0)
  ret i32 %word
}

; CHECK-LABEL: transcendental:
; CHECK: v_tanh_f32
; CHECK-NEXT: v_nop
; CHECK: v_add_f32
define float @transcendental(float %x) {
  %y = call float @llvm.amdgcn.tanh.f32(float %x)
  %sum = fadd float %y, 1.0
  ret float %sum
}

; CHECK-LABEL: product:
; CHECK: v_wmma_f32_16x16x32_f16 {{.*}} neg_lo:[0,0,1]
; CHECK-COUNT-4: v_nop
; CHECK: v_add_f32
define float @product(<8 x float> %c, <16 x half> %a, <16 x half> %b) {
  %d = call <8 x float> @llvm.amdgcn.wmma.f32.16x16x32.f16(i1 0, <16 x half> %a, i1 0, <16 x half> %b, i16 1, <8 x float> %c, i1 0, i1 0)
  %first = extractelement <8 x float> %d, i32 0
  %sum = fadd float %first, 1.0
  ret float %sum
}

; CHECK-LABEL: release:
; CHECK: global_wb scope:SCOPE_DEV
; CHECK: s_wait_storecnt 0x0
; CHECK: global_store_b32 {{.*}} scope:SCOPE_DEV
define void @release(ptr addrspace(1) %flag) {
  store atomic i32 1, ptr addrspace(1) %flag syncscope("agent") release, align 4
  ret void
}
