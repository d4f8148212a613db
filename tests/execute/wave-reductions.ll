; Each reduction over a wave sees the active lanes alone.
; CGEN: -O2
; LET: a = [(i * 2654435761 >> 3 | 0x110) % 2 ** 31 - (i % 3 == 0) * 2 ** 31 for i in range(21)]
; LET: fold = lambda f: __import__("functools").reduce(f, a)
; LAUNCH: reduce --global-size 21 --local-size 21 i32[]:{a} i32[9]
; EXPECT 1: [sum(a), -sum(a), min(a), max(a), min(x % 2 ** 32 for x in a), max(x % 2 ** 32 for x in a), \
;            fold(int.__and__), fold(int.__or__), fold(int.__xor__)]

define amdgpu_kernel void @reduce(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %slot = getelementptr i32, ptr addrspace(1) %in, i32 %id
  %x = load i32, ptr addrspace(1) %slot
  %add = call i32 @llvm.amdgcn.wave.reduce.add.i32(i32 %x, i32 0)
  %add.at = getelementptr i32, ptr addrspace(1) %out, i32 0
  store i32 %add, ptr addrspace(1) %add.at
  %sub = call i32 @llvm.amdgcn.wave.reduce.sub.i32(i32 %x, i32 0)
  %sub.at = getelementptr i32, ptr addrspace(1) %out, i32 1
  store i32 %sub, ptr addrspace(1) %sub.at
  %min = call i32 @llvm.amdgcn.wave.reduce.min.i32(i32 %x, i32 0)
  %min.at = getelementptr i32, ptr addrspace(1) %out, i32 2
  store i32 %min, ptr addrspace(1) %min.at
  %max = call i32 @llvm.amdgcn.wave.reduce.max.i32(i32 %x, i32 0)
  %max.at = getelementptr i32, ptr addrspace(1) %out, i32 3
  store i32 %max, ptr addrspace(1) %max.at
  %umin = call i32 @llvm.amdgcn.wave.reduce.umin.i32(i32 %x, i32 0)
  %umin.at = getelementptr i32, ptr addrspace(1) %out, i32 4
  store i32 %umin, ptr addrspace(1) %umin.at
  %umax = call i32 @llvm.amdgcn.wave.reduce.umax.i32(i32 %x, i32 0)
  %umax.at = getelementptr i32, ptr addrspace(1) %out, i32 5
  store i32 %umax, ptr addrspace(1) %umax.at
  %and = call i32 @llvm.amdgcn.wave.reduce.and.i32(i32 %x, i32 0)
  %and.at = getelementptr i32, ptr addrspace(1) %out, i32 6
  store i32 %and, ptr addrspace(1) %and.at
  %or = call i32 @llvm.amdgcn.wave.reduce.or.i32(i32 %x, i32 0)
  %or.at = getelementptr i32, ptr addrspace(1) %out, i32 7
  store i32 %or, ptr addrspace(1) %or.at
  %xor = call i32 @llvm.amdgcn.wave.reduce.xor.i32(i32 %x, i32 0)
  %xor.at = getelementptr i32, ptr addrspace(1) %out, i32 8
  store i32 %xor, ptr addrspace(1) %xor.at
  ret void
}
