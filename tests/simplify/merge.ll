; Constants leave an index only where it cannot wrap, and neighbours merge only past what they may.
; RUN: cgen -mcpu=gfx900 -print-after=merge -stop-after=merge %s -o /dev/null 2>&1 | FileCheck %s

; CHECK-LABEL: @cannot_wrap
; CHECK: <2 x i32> = load
; CHECK-NOT: = load
define i32 @cannot_wrap(ptr addrspace(1) %p, i32 %i) {
  %j = add nsw i32 %i, 1
  %at.i = getelementptr inbounds i32, ptr addrspace(1) %p, i32 %i
  %at.j = getelementptr inbounds i32, ptr addrspace(1) %p, i32 %j
  %a = load i32, ptr addrspace(1) %at.i
  %b = load i32, ptr addrspace(1) %at.j
  %sum = add i32 %a, %b
  ret i32 %sum
}

; CHECK-LABEL: @may_wrap
; CHECK-COUNT-2: : i32 = load
define i32 @may_wrap(ptr addrspace(1) %p, i32 %i) {
  %j = add i32 %i, 1
  %at.i = getelementptr inbounds i32, ptr addrspace(1) %p, i32 %i
  %at.j = getelementptr inbounds i32, ptr addrspace(1) %p, i32 %j
  %a = load i32, ptr addrspace(1) %at.i
  %b = load i32, ptr addrspace(1) %at.j
  %sum = add i32 %a, %b
  ret i32 %sum
}

; CHECK-LABEL: @store_between
; CHECK: : i32 = load
; CHECK: store
; CHECK: : i32 = load
define i32 @store_between(ptr addrspace(1) %p, ptr addrspace(1) %q) {
  %next = getelementptr i32, ptr addrspace(1) %p, i32 1
  %a = load i32, ptr addrspace(1) %p
  store i32 0, ptr addrspace(1) %q
  %b = load i32, ptr addrspace(1) %next
  %sum = add i32 %a, %b
  ret i32 %sum
}

; CHECK-LABEL: @lds_pair
; CHECK: amdgpu.ds.load2st64.b32 %{{[0-9]+}}, 0, 8
define i32 @lds_pair(ptr addrspace(3) %p) {
  %far = getelementptr i32, ptr addrspace(3) %p, i32 512
  %a = load i32, ptr addrspace(3) %p
  %b = load i32, ptr addrspace(3) %far
  %sum = add i32 %a, %b
  ret i32 %sum
}

; CHECK-LABEL: @arguments
; CHECK: <8 x i32> = load
; CHECK-NOT: = load
; CHECK: store {{.*}} bytes 16
define amdgpu_kernel void @arguments(ptr addrspace(1) %p, i64 %a, i64 %b) {
  %next = getelementptr i64, ptr addrspace(1) %p, i32 1
  store i64 %b, ptr addrspace(1) %p
  store i64 %a, ptr addrspace(1) %next
  ret void
}
