; A half among the hidden arguments is read with the word around it, and never by the lanes.
; RUN: cgen -mcpu=gfx900 < %s | FileCheck -implicit-check-not=global_load %s

; CHECK: s_lshr_b32 s{{[0-9]+}}, s{{[0-9]+}}, 16
define amdgpu_kernel void @group_height(ptr addrspace(1) %out) {
  %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %place = getelementptr inbounds i8, ptr addrspace(4) %hidden, i64 14
  %height = load i16, ptr addrspace(4) %place, align 2
  %wide = zext i16 %height to i32
  store i32 %wide, ptr addrspace(1) %out
  ret void
}
