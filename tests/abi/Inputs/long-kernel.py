"""Prints a kernel that adds 18,001 to a sum, in 144 KB of code, as often as its input says."""

STEPS = 18001

print("""
define amdgpu_kernel void @long(ptr addrspace(1) %data) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %data, i32 %id
  %count = load i32, ptr addrspace(1) %at
  %is.idle = icmp eq i32 %count, 0
  br i1 %is.idle, label %exit, label %loop

loop:
  %left = phi i32 [ %count, %entry ], [ %fewer, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]""")
padding = r"v_xor_b32 $0, 0x12345, $0\0A" * (STEPS - 1)
print(f'  %same = call i32 asm "{padding}", "=v,0"(i32 %sum)')
print(f"""  %more = add i32 %same, {STEPS}
  %fewer = sub i32 %left, 1
  %is.done = icmp eq i32 %fewer, 0
  br i1 %is.done, label %store, label %loop

store:
  store i32 %more, ptr addrspace(1) %at
  br label %exit

exit:
  ret void
}}""")
