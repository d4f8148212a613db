; Frames beyond the reach of an offset field, over-aligned objects, and allocas whose size differs
; between lanes all keep apart from each other and from their callees' frames.
; llc's address of a dynamic alloca is wrong where scratch is a buffer, so only cgen's code runs.
; CGEN: -mattr=
; LAUNCH: run --global-size 40 --local-size 40 --stack 16384 i32[40]
; EXPECT 0: [i + (i + 1) + (i + 2) + (i + 3) for i in range(40)]

define internal i32 @leaf(i32 %x) noinline {
  %aligned = alloca [4 x i32], align 256, addrspace(5)
  %more = add i32 %x, 3
  store volatile i32 %more, ptr addrspace(5) %aligned
  %back = load volatile i32, ptr addrspace(5) %aligned
  %address = ptrtoint ptr addrspace(5) %aligned to i32
  store volatile i32 %address, ptr addrspace(5) %aligned
  %seen = load volatile i32, ptr addrspace(5) %aligned
  %misplaced = and i32 %seen, 255
  %sum = add i32 %back, %misplaced
  ret i32 %sum
}

define internal i32 @growing(i32 %x) noinline {
  %count = add i32 %x, 1
  %array = alloca i32, i32 %count, addrspace(5)
  %last = getelementptr i32, ptr addrspace(5) %array, i32 %x
  %more = add i32 %x, 2
  store volatile i32 %more, ptr addrspace(5) %last
  %inner = call i32 @leaf(i32 %x)
  %back = load volatile i32, ptr addrspace(5) %last
  %sum = add i32 %inner, %back
  ret i32 %sum
}

define internal i32 @large(i32 %x) noinline {
  %array = alloca [1500 x i32], addrspace(5)
  %index = sub i32 1499, %x
  %slot = getelementptr i32, ptr addrspace(5) %array, i32 %index
  %more = add i32 %x, 1
  store volatile i32 %more, ptr addrspace(5) %slot
  %inner = call i32 @growing(i32 %x)
  %back = load volatile i32, ptr addrspace(5) %slot
  %sum = add i32 %inner, %back
  ret i32 %sum
}

define amdgpu_kernel void @run(ptr addrspace(1) %out) {
  %own = alloca i32, addrspace(5)
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  store volatile i32 %id, ptr addrspace(5) %own
  %inner = call i32 @large(i32 %id)
  %back = load volatile i32, ptr addrspace(5) %own
  %sum = add i32 %inner, %back
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %sum, ptr addrspace(1) %at
  ret void
}
