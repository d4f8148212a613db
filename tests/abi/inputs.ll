; A kernel enables just the inputs that it and its callees read, whatever clang says of the ids in x.
; RUN: for cpu in gfx700 gfx802 gfx908 gfx90a; do %S/Inputs/same-bytes %s -mcpu=$cpu || exit 1; done
; RUN: cgen -mcpu=gfx900 %s -o - | FileCheck %s
; RUN: cgen -mcpu=gfx900 -amdhsa-code-object-version=4 %s -o - | FileCheck %s -check-prefix=V4

; CHECK-LABEL: .amdhsa_kernel plain
; CHECK: .amdhsa_kernarg_size 8
; CHECK: .amdhsa_user_sgpr_dispatch_ptr 0
; CHECK: .amdhsa_user_sgpr_queue_ptr 0
; CHECK: .amdhsa_user_sgpr_kernarg_segment_ptr 1
; CHECK: .amdhsa_user_sgpr_flat_scratch_init 0
; CHECK: .amdhsa_system_sgpr_private_segment_wavefront_offset 0
; CHECK: .amdhsa_system_sgpr_workgroup_id_x 1
; CHECK: .amdhsa_system_sgpr_workgroup_id_y 0
; CHECK: .amdhsa_system_vgpr_workitem_id 0
define amdgpu_kernel void @plain(ptr addrspace(1) %out) "amdgpu-no-workgroup-id-x" "amdgpu-no-workitem-id-x" {
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  store i32 %group, ptr addrspace(1) %out
  ret void
}

define internal i32 @reads_inputs() noinline {
  %z = call i32 @llvm.amdgcn.workitem.id.z()
  %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %count = load i32, ptr addrspace(4) %hidden
  %sum = add i32 %z, %count
  ret i32 %sum
}

; CHECK-LABEL: .amdhsa_kernel through_a_call
; CHECK: .amdhsa_private_segment_fixed_size 0
; CHECK: .amdhsa_kernarg_size 264
; CHECK: .amdhsa_user_sgpr_dispatch_ptr 0
; CHECK: .amdhsa_uses_dynamic_stack 0
; CHECK: .amdhsa_system_sgpr_workgroup_id_x 0
; CHECK: .amdhsa_system_vgpr_workitem_id 2
; V4-LABEL: .amdhsa_kernel through_a_call
; V4: .amdhsa_kernarg_size 64
define amdgpu_kernel void @through_a_call(ptr addrspace(1) %out) {
  %sum = call i32 @reads_inputs()
  store i32 %sum, ptr addrspace(1) %out
  ret void
}

declare void @elsewhere()

; CHECK-LABEL: .amdhsa_kernel to_another_module
; CHECK: .amdhsa_user_sgpr_dispatch_ptr 1
; CHECK: .amdhsa_user_sgpr_queue_ptr 0
; CHECK: .amdhsa_uses_dynamic_stack 1
; CHECK: .amdhsa_next_free_vgpr 64
; V4-LABEL: .amdhsa_kernel to_another_module
; V4: .amdhsa_private_segment_fixed_size 16384
define amdgpu_kernel void @to_another_module() "amdgpu-no-queue-ptr" {
  call void @elsewhere()
  ret void
}

; CHECK:      .name: through_a_call
; CHECK:      .offset: 8
; CHECK-NEXT: .size: 4
; CHECK-NEXT: .value_kind: hidden_block_count_x
; V4:         .name: through_a_call
; V4:         .offset: 8
; V4-NEXT:    .size: 8
; V4-NEXT:    .value_kind: hidden_global_offset_x
