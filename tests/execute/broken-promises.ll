; A flag that does not hold makes one value poison, and must not spoil those that share its work.
; LET: a = [i * 37 + 1 for i in range(64)]
; LAUNCH: shared_value --global-size 64 --local-size 64 i32[]:{a}
; EXPECT 0: [(x & 255) - i if x & 255 >= i else 0xffff for i, x in enumerate(a)]
; LAUNCH: progression --global-size 64 --local-size 64 i32[]:{a} i32:100
; EXPECT 0: [(x + 2) * 100 if x & 1 else (x + 1) * 100 for x in a]

define amdgpu_kernel void @shared_value(ptr addrspace(1) %data) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %data, i32 %id
  %x = load i32, ptr addrspace(1) %at
  %byte = and i32 %x, 255
  %other = sub i32 %byte, %id
  %promised = sub nuw i32 %byte, %id
  %top = lshr i32 %other, 16
  %fits = icmp uge i32 %byte, %id
  %result = select i1 %fits, i32 %promised, i32 %top
  store i32 %result, ptr addrspace(1) %at
  ret void
}

define amdgpu_kernel void @progression(ptr addrspace(1) %data, i32 %stride) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %data, i32 %id
  %x = load i32, ptr addrspace(1) %at
  %next = or disjoint i32 %x, 1
  %first = mul i32 %next, %stride
  %after = add i32 %x, 2
  %second = mul i32 %after, %stride
  %is.odd = trunc i32 %x to i1
  %result = select i1 %is.odd, i32 %second, i32 %first
  store i32 %result, ptr addrspace(1) %at
  ret void
}
