; The other half of ../calls-across-compilers.ll.

%record = type { i32, [5 x i8], i64 }

declare i32 @called_back(i32, i32)

; The last two words and the structure travel on the stack.
define i32 @many(<32 x i32> %vector, i32 %last, ptr addrspace(5) byval(%record) align 8 %record) {
  %first = extractelement <32 x i32> %vector, i32 0
  %on.stack = extractelement <32 x i32> %vector, i32 31
  %at = getelementptr %record, ptr addrspace(5) %record, i32 0, i32 1, i32 4
  %byte = load i8, ptr addrspace(5) %at
  store volatile i32 -1, ptr addrspace(5) %record
  %field = zext i8 %byte to i32
  %a = add i32 %first, %on.stack
  %b = add i32 %a, %last
  %c = add i32 %b, %field
  ret i32 %c
}

define void @place(ptr addrspace(5) sret(<4 x i32>) %result) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %y = call i32 @llvm.amdgcn.workitem.id.y()
  %group = call i32 @llvm.amdgcn.workgroup.id.y()
  %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %at = getelementptr i8, ptr addrspace(4) %hidden, i64 12
  %size = load i16, ptr addrspace(4) %at
  %wide = zext i16 %size to i32
  %a = insertelement <4 x i32> poison, i32 %x, i32 0
  %b = insertelement <4 x i32> %a, i32 %y, i32 1
  %c = insertelement <4 x i32> %b, i32 %group, i32 2
  %d = insertelement <4 x i32> %c, i32 %wide, i32 3
  store <4 x i32> %d, ptr addrspace(5) %result
  ret void
}

; Keeps values across calls, and destroys registers that it must give back.
define i32 @calls_back(i32 %x, i32 %y) {
  call void asm sideeffect "v_mov_b32 v40, 0\0Av_mov_b32 v41, 0\0As_mov_b64 s[34:35], 0\0As_mov_b64 s[36:37], 0",
                           "~{v40},~{v41},~{s34},~{s35},~{s36},~{s37}"()
  %a = call i32 @called_back(i32 %x, i32 %y)
  %b = call i32 @called_back(i32 %a, i32 %y)
  %c = add i32 %b, %x
  %d = add i32 %c, %y
  ret i32 %d
}
