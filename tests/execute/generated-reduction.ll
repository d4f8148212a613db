; A reduction as a JIT writes it: flat arguments, variables in allocas of address space 0, and a
; helper that takes their addresses.
; CGEN: -O2
; LET: a = [i * i - 40 for i in range(64 * 5)]
; LAUNCH: row_sums --global-size 64 --local-size 64 i32[]:{a} i32[64] i32:5
; EXPECT 1: [sum(x for x in a[5 * i:5 * i + 5] if x > 0) for i in range(64)]

define internal void @accumulate(ptr %total, ptr %cursor) {
entry:
  %total.home = alloca ptr
  store ptr %total, ptr %total.home
  %at = load ptr, ptr %cursor
  %next = getelementptr i32, ptr %at, i32 1
  store ptr %next, ptr %cursor
  %value = load i32, ptr %at
  %counts = icmp sgt i32 %value, 0
  br i1 %counts, label %add, label %skip
add:
  %where = load ptr, ptr %total.home
  %old = load i32, ptr %where
  %new = add i32 %old, %value
  store i32 %new, ptr %where
  ret void
skip:
  ret void
}

define amdgpu_kernel void @row_sums(ptr %in, ptr %out, i32 %length) {
entry:
  %total = alloca i32
  %cursor = alloca ptr
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %first = mul i32 %id, %length
  %row = getelementptr i32, ptr %in, i32 %first
  %end = getelementptr i32, ptr %row, i32 %length
  store i32 0, ptr %total
  store ptr %row, ptr %cursor
  br label %test
test:
  %at = load ptr, ptr %cursor
  %more = icmp ne ptr %at, %end
  br i1 %more, label %body, label %done
body:
  call void @accumulate(ptr %total, ptr %cursor)
  br label %test
done:
  %sum = load i32, ptr %total
  %slot = getelementptr i32, ptr %out, i32 %id
  store i32 %sum, ptr %slot
  ret void
}
