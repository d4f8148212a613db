; IR as JITs write it: no triple, layout or declarations, typed pointers, allocas in address space 0,
; loose suffixes, types defined late, and values and blocks without names.
; RUN: cgen -mcpu=gfx1200 -print-after=read -stop-after=read %s 2>&1 | FileCheck %s

; CHECK: define amdgpu_kernel void @kernel(ptr data, ptr addrspace(1))
; CHECK: [[SLOT:%[0-9]+]]: ptr addrspace(5) = alloca 16 space 5 align 8
; CHECK: [[FLAT:%[0-9]+]]: ptr = space_cast [[SLOT]]
; CHECK: [[X:%[0-9]+]]: float = load [[FLAT]]
; CHECK: exp2 [[X]]
; CHECK: amdgcn.workitem.id.x
; CHECK: call @helper, %1
define amdgpu_kernel void @kernel(float* %data, %node addrspace(1)*) {
  %slot = alloca %node
  %first = bitcast %node* %slot to float*
  load float, float* %first
  br label %3
  %y = call float @llvm.exp2.float(float %2)
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  call void bitcast (void (i8*)* @helper to void (float*)*)(float* %data)
  ret void
}

define internal void @helper(i8* %p) { ret void }

%node = type { float, %node* }
