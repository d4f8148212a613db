; Copies, overlapping moves and fills, of fixed and of run-time length, at odd addresses.
; LET: data = [i * 7 % 251 for i in range(1400)]
; LET: move = lambda d, to, start, n: d[:to] + d[start:start + n] + d[to + n:]
; LAUNCH: variable --global-size 1 --local-size 1 i8[]:{data} i32:9 i32:2 i64:101
; EXPECT 0: move(data, 9, 2, 101)
; LAUNCH: variable --global-size 1 --local-size 1 i8[]:{data} i32:3 i32:8 i64:45
; EXPECT 0: move(data, 3, 8, 45)
; LAUNCH: variable --global-size 1 --local-size 1 i8[]:{data} i32:3 i32:8 i64:0
; LAUNCH: fixed --global-size 1 --local-size 1 i8[]:{data} i32:12
; EXPECT 0: move(move(move(data, 12, 0, 701), 0, 12, 131), 12, 0, 23)
; LAUNCH: through_lds --global-size 1 --local-size 1 i8[]:{data} i32:37 i8:200
; EXPECT 0: data[:1] + [200] * 37 + data[37:55] + data[56:]

@shared = internal addrspace(3) global [64 x i8] poison, align 2

define amdgpu_kernel void @variable(ptr addrspace(1) %data, i32 %to, i32 %from, i64 %length) {
  %target = getelementptr i8, ptr addrspace(1) %data, i32 %to
  %source = getelementptr i8, ptr addrspace(1) %data, i32 %from
  call void @llvm.memmove(ptr addrspace(1) %target, ptr addrspace(1) %source, i64 %length, i1 false)
  ret void
}

define amdgpu_kernel void @fixed(ptr addrspace(1) %low, i32 %distance) {
  %high = getelementptr i8, ptr addrspace(1) %low, i32 %distance
  call void @llvm.memmove(ptr addrspace(1) align 4 %high, ptr addrspace(1) align 4 %low, i64 701, i1 false)
  call void @llvm.memmove(ptr addrspace(1) align 4 %low, ptr addrspace(1) align 4 %high, i64 131, i1 false)
  call void @llvm.memmove(ptr addrspace(1) align 4 %high, ptr addrspace(1) align 4 %low, i64 23, i1 false)
  ret void
}

define amdgpu_kernel void @through_lds(ptr addrspace(1) %data, i32 %length, i8 %byte) {
  call void @llvm.memcpy(ptr addrspace(3) align 2 @shared, ptr addrspace(1) align 2 %data, i32 55, i1 false)
  call void @llvm.memset(ptr addrspace(3) align 2 @shared, i8 %byte, i32 %length, i1 false)
  %next = getelementptr i8, ptr addrspace(1) %data, i32 1
  call void @llvm.memcpy(ptr addrspace(1) %next, ptr addrspace(3) @shared, i32 55, i1 false)
  ret void
}
