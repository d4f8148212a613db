; A constant that needs a register is set once, and outside loops.
; RUN: cgen -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 %s -o - | FileCheck %s

; CHECK-LABEL: {{^}}repeated:
; CHECK: v_mov_b32_e32 [[K:v[0-9]+]], 0x12345
; CHECK-NOT: 0x12345
; CHECK: {{^}}.LBB{{[0-9_]+}}:
; CHECK-NOT: 0x12345
; CHECK: global_store_dword v[0:1], [[K]], off
; CHECK-NOT: 0x12345
; CHECK: global_store_dword v[0:1], [[K]], off
define void @repeated(ptr addrspace(1) %out, i32 inreg %count) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  store volatile i32 74565, ptr addrspace(1) %out
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %count
  br i1 %again, label %loop, label %done
done:
  store volatile i32 74565, ptr addrspace(1) %out
  ret void
}
