; One lane does an atomic for all that have the same address and operand. Each lane must still find
; what it would have in its turn, also where only some lanes are active.
; LET: lanes = [i for i in range(32) if i % 3]
; LET: turns = lambda found: [found(lanes.index(i)) if i in lanes else 0 for i in range(32)]
; LAUNCH: turns --global-size 32 --local-size 32 i32[]:{[100,100,100,100,100]} i64[1]:0xfffffff0 \
; i32[32] i32[32] i32[32] i32[32] i32[32] i64[32] i32:7
; EXPECT 0: [100 + 7 * 21, 100 - 7 * 21, 100 ^ 7, 100 & 7, 7]
; EXPECT 1: [0xfffffff0 + 0x700000007 * 21]
; EXPECT 2: turns(lambda n: 100 + 7 * n)
; EXPECT 3: turns(lambda n: 100 - 7 * n)
; EXPECT 4: turns(lambda n: 100 ^ 7 * (n % 2))
; EXPECT 5: turns(lambda n: 100 & 7 if n else 100)
; EXPECT 6: turns(lambda n: 7 if n else 100)
; EXPECT 7: turns(lambda n: 0xfffffff0 + 0x700000007 * n)

define amdgpu_kernel void @turns(ptr addrspace(1) %words, ptr addrspace(1) %wide,
    ptr addrspace(1) %add, ptr addrspace(1) %sub, ptr addrspace(1) %xor, ptr addrspace(1) %and,
    ptr addrspace(1) %min, ptr addrspace(1) %long, i32 %operand) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %rest = urem i32 %id, 3
  %takes.part = icmp ne i32 %rest, 0
  br i1 %takes.part, label %update, label %done

update:
  %add.word = getelementptr i32, ptr addrspace(1) %words, i32 0
  %add.old = atomicrmw add ptr addrspace(1) %add.word, i32 %operand syncscope("agent") monotonic
  %add.out = getelementptr i32, ptr addrspace(1) %add, i32 %id
  store i32 %add.old, ptr addrspace(1) %add.out
  %sub.word = getelementptr i32, ptr addrspace(1) %words, i32 1
  %sub.old = atomicrmw sub ptr addrspace(1) %sub.word, i32 %operand syncscope("agent") monotonic
  %sub.out = getelementptr i32, ptr addrspace(1) %sub, i32 %id
  store i32 %sub.old, ptr addrspace(1) %sub.out
  %xor.word = getelementptr i32, ptr addrspace(1) %words, i32 2
  %xor.old = atomicrmw xor ptr addrspace(1) %xor.word, i32 %operand syncscope("agent") monotonic
  %xor.out = getelementptr i32, ptr addrspace(1) %xor, i32 %id
  store i32 %xor.old, ptr addrspace(1) %xor.out
  %and.word = getelementptr i32, ptr addrspace(1) %words, i32 3
  %and.old = atomicrmw and ptr addrspace(1) %and.word, i32 %operand syncscope("agent") monotonic
  %and.out = getelementptr i32, ptr addrspace(1) %and, i32 %id
  store i32 %and.old, ptr addrspace(1) %and.out
  %min.word = getelementptr i32, ptr addrspace(1) %words, i32 4
  %min.old = atomicrmw min ptr addrspace(1) %min.word, i32 %operand syncscope("agent") monotonic
  %min.out = getelementptr i32, ptr addrspace(1) %min, i32 %id
  store i32 %min.old, ptr addrspace(1) %min.out
  %widened = zext i32 %operand to i64
  %twice = mul i64 %widened, 4294967297
  %long.old = atomicrmw add ptr addrspace(1) %wide, i64 %twice syncscope("agent") monotonic
  %long.out = getelementptr i64, ptr addrspace(1) %long, i32 %id
  store i64 %long.old, ptr addrspace(1) %long.out
  br label %done

done:
  ret void
}
