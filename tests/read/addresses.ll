; Addresses become additions of bytes: variable terms first, then one constant.
; RUN: cgen -mcpu=gfx1200 -print-after=read -stop-after=read %s 2>&1 | FileCheck %s
; RUN: llvm-as %s -o - | cgen -mcpu=gfx1200 -print-after=read -stop-after=read 2>&1 | FileCheck %s

%pair = type { i8, [4 x <3 x float>] }
%packed = type <{ i8, i64 }>

; CHECK-LABEL: @member
; CHECK: [[WIDE:%[0-9]+]]: i64 = sext %2
; CHECK-NEXT: [[SCALED:%[0-9]+]]: i64 = mul [[WIDE]], 80 nsw
; CHECK-NEXT: [[BASE:%[0-9]+]]: ptr addrspace(1) = pointer_add %1, [[SCALED]] nsw
; CHECK-NEXT: pointer_add [[BASE]], 52 nsw
define ptr addrspace(1) @member(ptr addrspace(1) %p, i32 %i) {
  %a = getelementptr inbounds %pair, ptr addrspace(1) %p, i32 %i, i32 1, i32 2, i32 1
  ret ptr addrspace(1) %a
}

; With the constant moved behind it, a negative index may leave the object, so nsw must go.
; CHECK-LABEL: @reordered
; CHECK: i32 = trunc %2
; CHECK: pointer_add %1, %{{[0-9]+$}}
; CHECK-NEXT: pointer_add %{{[0-9]+}}, -64{{$}}
define ptr addrspace(3) @reordered(ptr addrspace(3) %p, i64 %i) {
  %a = getelementptr inbounds %pair, ptr addrspace(3) %p, i8 -1, i32 1, i64 %i
  ret ptr addrspace(3) %a
}

; CHECK-LABEL: @packed
; CHECK: pointer_add %1, 10
define ptr @packed(ptr %p) {
  %a = getelementptr %packed, ptr %p, i64 1, i32 1
  ret ptr %a
}

; CHECK-LABEL: @vector
; CHECK: [[BASES:%[0-9]+]]: <2 x ptr> = compose %1, %1
; CHECK: [[OFFSETS:%[0-9]+]]: <2 x i64> = shl
; CHECK: pointer_add [[BASES]], [[OFFSETS]]
define <2 x ptr> @vector(ptr %p, <2 x i64> %i) {
  %a = getelementptr i32, ptr %p, <2 x i64> %i
  ret <2 x ptr> %a
}

; CHECK-LABEL: @as_integer
; CHECK: [[BITS:%[0-9]+]]: i32 = bitcast %1
; CHECK-NEXT: i64 = zext [[BITS]]
define i64 @as_integer(ptr addrspace(5) %p) {
  %a = ptrtoint ptr addrspace(5) %p to i64
  ret i64 %a
}
