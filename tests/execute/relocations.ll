; The loader fills in the addresses that a table holds, and lanes call different functions from it.
; LAUNCH: dispatch --global-size 64 --local-size 64 i32[64]
; EXPECT 0: [i * 2 if i % 2 else i + 41 for i in range(64)]

@bias = addrspace(1) global i32 41
@functions = addrspace(4) constant [2 x ptr] [ptr @add, ptr @double]

define internal i32 @add(i32 %x) {
  %bias = load i32, ptr addrspace(1) @bias
  %sum = add i32 %x, %bias
  ret i32 %sum
}

define internal i32 @double(i32 %x) {
  %twice = shl i32 %x, 1
  ret i32 %twice
}

define amdgpu_kernel void @dispatch(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %which = and i32 %id, 1
  %slot = getelementptr ptr, ptr addrspace(4) @functions, i32 %which
  %function = load ptr, ptr addrspace(4) %slot
  %result = call i32 %function(i32 %id)
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %result, ptr addrspace(1) %at
  ret void
}
