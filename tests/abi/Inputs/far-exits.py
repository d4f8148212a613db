"""Prints a kernel that looks for its input among 1 to 6, and leaves early with ten times that.

72 KB of code lie between the third test and the fourth, and 144 KB follow the last.
"""

PADDING = {3: 9000, 6: 18000}

print("""
define amdgpu_kernel void @exits(ptr addrspace(1) %data) {
entry:
  %id = call i32 @llvm.amdgcn.workgroup.id.x()
  %at = getelementptr i32, ptr addrspace(1) %data, i32 %id
  br label %test1""")
for number in range(1, 7):
    print(f"""
test{number}:
  %input{number} = load volatile i32, ptr addrspace(1) %at
  %found{number} = icmp eq i32 %input{number}, {number}
  br i1 %found{number}, label %exit, label %onward{number}

onward{number}:""")
    if number in PADDING:
        code = r"v_xor_b32 $0, 0x12345, $0\0A" * PADDING[number]
        print(f'  call i32 asm sideeffect "{code}", "=v,0"(i32 0)')
    print(f"  br label %test{number + 1}")
edges = ", ".join(f"[ {number * 10}, %test{number} ]" for number in range(1, 8))
print(f"""
test7:
  br label %exit

exit:
  %result = phi i32 {edges}
  store i32 %result, ptr addrspace(1) %at
  ret void
}}""")
