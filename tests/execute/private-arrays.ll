; Stack objects keep their meaning in registers: run-time indices, copies, fills, punning, structures
; and arguments passed by value.
; LET: a = [(i * 2654435761) % 2**32 for i in range(64)]
; LET: counts = lambda x: [sum((x >> 4 * k) % 8 == n for k in range(8)) for n in range(8)]
; LAUNCH: count_digits --global-size 64 --local-size 64 i32[]:{a} i32[512] i32[64]
; EXPECT 1: [n for x in a for n in counts(x)]
; EXPECT 2: [((x >> 8) % 65536 & 0xff00 | 0x5a) + x + 1 for x in a]

define internal i32 @spoil(ptr addrspace(5) byval({ i32, i32 }) %pair) {
  store i32 1, ptr addrspace(5) %pair
  %both = load { i32, i32 }, ptr addrspace(5) %pair
  %one = extractvalue { i32, i32 } %both, 0
  %other = extractvalue { i32, i32 } %both, 1
  %sum = add i32 %one, %other
  ret i32 %sum
}

define amdgpu_kernel void @count_digits(ptr addrspace(1) %in, ptr addrspace(1) %out,
                                        ptr addrspace(1) %punned) {
entry:
  %counts = alloca [8 x i32], addrspace(5)
  %pair = alloca { i32, i32 }, addrspace(5)
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %in, i32 %id
  %x = load i32, ptr addrspace(1) %at
  call void @llvm.memset.p5.i32(ptr addrspace(5) align 4 %counts, i8 0, i32 32, i1 false)
  br label %loop

loop:
  %shift = phi i32 [ 0, %entry ], [ %next, %loop ]
  %shifted = lshr i32 %x, %shift
  %digit = and i32 %shifted, 7
  %count.at = getelementptr inbounds i32, ptr addrspace(5) %counts, i32 %digit
  %old = load i32, ptr addrspace(5) %count.at
  %new = add i32 %old, 1
  store i32 %new, ptr addrspace(5) %count.at
  %next = add i32 %shift, 4
  %more = icmp ult i32 %next, 32
  br i1 %more, label %loop, label %done

done:
  %row = getelementptr [8 x i32], ptr addrspace(1) %out, i32 %id
  call void @llvm.memcpy.p1.p5.i32(ptr addrspace(1) align 4 %row, ptr addrspace(5) align 4 %counts,
                                   i32 32, i1 false)
  %half = insertvalue { i32, i32 } poison, i32 %x, 0
  %both = insertvalue { i32, i32 } %half, i32 %x, 1
  store { i32, i32 } %both, ptr addrspace(5) %pair
  %byte.at = getelementptr i8, ptr addrspace(5) %pair, i32 1
  store i8 90, ptr addrspace(5) %byte.at
  %spoilt = call i32 @spoil(ptr addrspace(5) byval({ i32, i32 }) %pair)
  %middle = load i16, ptr addrspace(5) %byte.at, align 1
  %wide = zext i16 %middle to i32
  %sum = add i32 %wide, %spoilt
  %slot = getelementptr i32, ptr addrspace(1) %punned, i32 %id
  store i32 %sum, ptr addrspace(1) %slot
  ret void
}
