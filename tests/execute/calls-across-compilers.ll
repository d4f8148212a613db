; Calls link and run with llc's code in both directions: arguments on the stack, byval, sret,
; the implicit inputs, and callee-saved registers.
; LINK: inputs/convention-callees.ll
; LAUNCH: on_stack --global-size 40 --local-size 40 i32[40]
; EXPECT 0: [i + 2 * i + 1000 + 7 + 5 for i in range(40)]
; LAUNCH: inputs --global-size 3,4 --local-size 3,2 i32[48]
; EXPECT 0: [v for g in range(2) for y in range(2) for x in range(3) for v in (x, y, g, 3)]
; LAUNCH: round_trip --global-size 40 --local-size 40 i32[40] i32:3
; EXPECT 0: [i * 9 + i + 3 + i + 3 if i % 3 else i for i in range(40)]

%record = type { i32, [5 x i8], i64 }

declare i32 @many(<32 x i32>, i32, ptr addrspace(5) byval(%record) align 8)
declare void @place(ptr addrspace(5) sret(<4 x i32>))
declare i32 @calls_back(i32, i32)

define amdgpu_kernel void @on_stack(ptr addrspace(1) %out) {
  %record = alloca %record, align 8, addrspace(5)
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %twice = shl i32 %id, 1
  store i32 5, ptr addrspace(5) %record
  %byte = getelementptr %record, ptr addrspace(5) %record, i32 0, i32 1, i32 4
  store i8 7, ptr addrspace(5) %byte
  %some = insertelement <32 x i32> zeroinitializer, i32 %id, i32 0
  %vector = insertelement <32 x i32> %some, i32 %twice, i32 31
  %result = call i32 @many(<32 x i32> %vector, i32 1000, ptr addrspace(5) byval(%record) align 8 %record)
  %kept = load volatile i32, ptr addrspace(5) %record
  %sum = add i32 %result, %kept
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %sum, ptr addrspace(1) %at
  ret void
}

define amdgpu_kernel void @inputs(ptr addrspace(1) %out) {
  %result = alloca <4 x i32>, addrspace(5)
  call void @place(ptr addrspace(5) sret(<4 x i32>) %result)
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %y = call i32 @llvm.amdgcn.workitem.id.y()
  %group = call i32 @llvm.amdgcn.workgroup.id.y()
  %at = getelementptr [2 x [3 x <4 x i32>]], ptr addrspace(1) %out, i32 %group, i32 %y, i32 %x
  %place = load <4 x i32>, ptr addrspace(5) %result
  store <4 x i32> %place, ptr addrspace(1) %at
  ret void
}

; llc gives a kernel that calls another module the registers of the largest function in its own.
define i32 @called_back(i32 %x, i32 %y) {
  call void asm sideeffect "", "~{v63},~{s79}"()
  %product = mul i32 %x, %y
  ret i32 %product
}

define amdgpu_kernel void @round_trip(ptr addrspace(1) %out, i32 %n) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %rest = urem i32 %id, 3
  %stays = icmp eq i32 %rest, 0
  br i1 %stays, label %exit, label %call

call:
  %result = call i32 @calls_back(i32 %id, i32 %n)
  %a = add i32 %result, %id
  %b = add i32 %a, %n
  br label %exit

exit:
  %value = phi i32 [ %id, %entry ], [ %b, %call ]
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %value, ptr addrspace(1) %at
  ret void
}
