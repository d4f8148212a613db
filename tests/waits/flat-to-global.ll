; A flat load that is known to go to global memory ends in order, and leaves the LDS counter alone.
; RUN: cgen -mcpu=gfx803 < %s | FileCheck %s

; CHECK: flat_load_dword
; CHECK: flat_load_dword
; CHECK-NEXT: s_waitcnt vmcnt(1){{$}}
define float @two_loads(ptr addrspace(1) %p, ptr addrspace(1) %q) {
  %x = load float, ptr addrspace(1) %p
  %y = load float, ptr addrspace(1) %q
  %square = fmul float %x, %x
  %r = fmul float %square, %y
  ret float %r
}
