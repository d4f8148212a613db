; Values live across a chain of tail calls, and across a callee that saves no register.
; LAUNCH: run --global-size 40 --local-size 40 i32[40]
; EXPECT 0: [(i + 1) * 3 + 5 + i + 7 + i * i for i in range(40)]

@room = internal addrspace(3) global <32 x i32> poison

define hidden i32 @last(i32 %x, i32 %y) noinline {
  %sum = add i32 %x, %y
  ret i32 %sum
}

define internal i32 @careless(i32 %x) noinline {
  %first = load volatile <32 x i32>, ptr addrspace(3) @room
  %second = load volatile <16 x i32>, ptr addrspace(3) @room
  store volatile <32 x i32> %first, ptr addrspace(3) @room
  store volatile <16 x i32> %second, ptr addrspace(3) @room
  %product = mul i32 %x, 3
  ret i32 %product
}

define hidden i32 @first(i32 %x) noinline {
  %more = add i32 %x, 1
  %product = call i32 @careless(i32 %more)
  %sum = tail call i32 @last(i32 %product, i32 5)
  ret i32 %sum
}

define i32 @outer(i32 %x) noinline {
  %result = musttail call i32 @first(i32 %x)
  ret i32 %result
}

define amdgpu_kernel void @run(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %square = mul i32 %id, %id
  %held = call i32 asm "v_mov_b32 $0, $1", "={v40},v"(i32 %square)
  %a = call i32 @outer(i32 %id)
  %b = call i32 @last(i32 %id, i32 7)
  %c = add i32 %a, %b
  %sum = add i32 %c, %held
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %sum, ptr addrspace(1) %at
  ret void
}
