; Values of types that no register holds, around a loop and through switches.
; LET: wide = lambda i: (3 ** (i % 8 + 1) << 60) % 2 ** 96
; LET: choice = lambda i: {1: 10, 2: 20}.get(i % 4, 30) + {0: 1, 3: 2}.get(i % 4, 3)
; LAUNCH: carry --global-size 16 --local-size 16 i32[96]
; EXPECT 0: [w for i in range(16) for w in (wide(i), wide(i) >> 32, wide(i) >> 64, \
;            (i % 8 + 1) * 0x0201 + (100 * (i % 8 + 1) % 256 << 16), i % 2 == 0, choice(i))]

%state = type { i96, [1 x <3 x i8>], i1 }

define amdgpu_kernel void @carry(ptr addrspace(1) %out) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %last = and i32 %id, 7
  br label %loop

loop:
  %round = phi i32 [ 0, %entry ], [ %round.next, %loop ]
  %state = phi %state [ { i96 1152921504606846976, [1 x <3 x i8>] zeroinitializer, i1 false }, %entry ], [ %next, %loop ]
  %wide = extractvalue %state %state, 0
  %bytes = extractvalue %state %state, 1, 0
  %flag = extractvalue %state %state, 2
  %wide.next = mul i96 %wide, 3
  %bytes.next = add <3 x i8> %bytes, <i8 1, i8 2, i8 100>
  %flag.next = add i1 %flag, true
  %next.0 = insertvalue %state poison, i96 %wide.next, 0
  %next.1 = insertvalue %state %next.0, <3 x i8> %bytes.next, 1, 0
  %next = insertvalue %state %next.1, i1 %flag.next, 2
  %round.next = add i32 %round, 1
  %again = icmp ne i32 %round, %last
  br i1 %again, label %loop, label %large.cases

large.cases:
  %id.long = zext i32 %id to i64
  %high = shl i64 %id.long, 62
  switch i64 %high, label %small.cases [ i64 u0x4000000000000000, label %one
                                         i64 u0x8000000000000000, label %two ]
one:
  br label %small.cases
two:
  br label %small.cases

small.cases:
  %tens = phi i8 [ 30, %large.cases ], [ 10, %one ], [ 20, %two ]
  %bits = trunc i32 %id to i2
  switch i2 %bits, label %done [ i2 0, label %zero
                                 i2 -1, label %three ]
zero:
  br label %done
three:
  br label %done

done:
  %ones = phi i8 [ 3, %small.cases ], [ 1, %zero ], [ 2, %three ]
  %choice = add i8 %tens, %ones
  %row = getelementptr [6 x i32], ptr addrspace(1) %out, i32 %id
  store i96 %wide.next, ptr addrspace(1) %row, align 4
  %bytes.at = getelementptr i32, ptr addrspace(1) %row, i32 3
  store <3 x i8> %bytes.next, ptr addrspace(1) %bytes.at
  %flag.at = getelementptr i32, ptr addrspace(1) %row, i32 4
  store i1 %flag.next, ptr addrspace(1) %flag.at
  %choice.at = getelementptr i32, ptr addrspace(1) %row, i32 5
  store i8 %choice, ptr addrspace(1) %choice.at
  ret void
}
