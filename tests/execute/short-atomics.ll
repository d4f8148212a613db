; Lanes update the bytes and halves of the same words at once, and leave their neighbours alone.
; LAUNCH: update --global-size 64 --local-size 64 i8[]:1,2,3,4,5,6,7,8 i16[]:5,5,5,5
; EXPECT 0: [1, 2 + sum(range(0, 64, 4)), 3 + sum(range(1, 64, 4)), 4 + sum(range(2, 64, 4)), \
;            5 + sum(range(3, 64, 4)), 6, 77, 8]
; EXPECT 1: [5, -62, -63, 0x5420]

define amdgpu_kernel void @update(ptr addrspace(1) %bytes, ptr addrspace(1) %halves) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %id.byte = trunc i32 %id to i8
  %quarter = and i32 %id, 3
  %byte = getelementptr [1 x i8], ptr addrspace(1) %bytes, i32 1, i32 %quarter
  atomicrmw add ptr addrspace(1) %byte, i8 %id.byte syncscope("agent") monotonic
  %lock = getelementptr i8, ptr addrspace(1) %bytes, i32 6
  cmpxchg ptr addrspace(1) %lock, i8 7, i8 77 syncscope("agent") monotonic monotonic
  cmpxchg ptr addrspace(1) %lock, i8 7, i8 99 syncscope("agent") monotonic monotonic

  %id.half = trunc i32 %id to i16
  %negative = sub i16 0, %id.half
  %parity = and i32 %id, 1
  %half = getelementptr [1 x i16], ptr addrspace(1) %halves, i32 1, i32 %parity
  atomicrmw min ptr addrspace(1) %half, i16 %negative syncscope("agent") monotonic
  ; From a tiny number, which the first sum loses, up to 66.
  %real = getelementptr half, ptr addrspace(1) %halves, i32 3
  %is.first = icmp eq i32 %id, 0
  %step = select i1 %is.first, half 3.0, half 1.0
  atomicrmw fadd ptr addrspace(1) %real, half %step syncscope("agent") monotonic
  ret void
}
