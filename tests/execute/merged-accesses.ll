; Merged loads and stores, narrow ones too, keep their order where they overlap.
; LET: a = [(i * 37 + 200) % 256 for i in range(64 * 16)]
; LET: signed = lambda x: x - 256 * (x > 127)
; LET: rows = [a[16 * i:16 * i + 16] for i in range(64)]
; LAUNCH: shuffle --global-size 64 --local-size 64 i8[]:{a} i32[64]
; EXPECT 0: [x for r in rows for x in [r[3], r[2], r[1], r[0], 7, 0, 0, 0, *r[8:12], *r[8:12]]]
; EXPECT 1: [signed(r[1]) + r[2] + 7 for r in rows]

define amdgpu_kernel void @shuffle(ptr addrspace(1) %data, ptr addrspace(1) %sums) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %at0 = getelementptr [16 x i8], ptr addrspace(1) %data, i32 %id
  %at1 = getelementptr i8, ptr addrspace(1) %at0, i32 1
  %at2 = getelementptr i8, ptr addrspace(1) %at0, i32 2
  %at3 = getelementptr i8, ptr addrspace(1) %at0, i32 3
  %at4 = getelementptr i8, ptr addrspace(1) %at0, i32 4
  %at8 = getelementptr i8, ptr addrspace(1) %at0, i32 8
  %at12 = getelementptr i8, ptr addrspace(1) %at0, i32 12
  %b0 = load i8, ptr addrspace(1) %at0, align 16
  %b1 = load i8, ptr addrspace(1) %at1
  %b2 = load i8, ptr addrspace(1) %at2
  %b3 = load i8, ptr addrspace(1) %at3
  store i32 7, ptr addrspace(1) %at4
  %third = load i32, ptr addrspace(1) %at8
  store i8 %b3, ptr addrspace(1) %at0, align 16
  store i8 %b2, ptr addrspace(1) %at1
  store i8 %b1, ptr addrspace(1) %at2
  store i8 %b0, ptr addrspace(1) %at3
  store i32 %third, ptr addrspace(1) %at12
  %second = load i32, ptr addrspace(1) %at4
  %signed = sext i8 %b1 to i32
  %plain = zext i8 %b2 to i32
  %part = add i32 %signed, %plain
  %sum = add i32 %part, %second
  %slot = getelementptr i32, ptr addrspace(1) %sums, i32 %id
  store i32 %sum, ptr addrspace(1) %slot
  ret void
}
